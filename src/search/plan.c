#include "search/plan.h"

#include <math.h>

#include "base/error.h"
#include "base/observer.h"
#include "engine/space.h"
#include "pnn/problem.h"

#define DEFAULT_WORK 1e13 /* subsets x cases^2 */
enum { DEFAULT_SIZE = 6, LEAST_DEFAULT_SIZE = 3, CASES_PER_FEATURE = 3, NAMES_SHOWN = 5 };

bool pz_is_constant(const double *column, size_t cases) {
    double seen = NAN;
    for (size_t i = 0; i < cases; i++) {
        if (islessgreater(column[i], seen))
            return false;
        seen = isnan(seen) ? column[i] : seen;
    }
    return true;
}

static void drop_constant(const pz_table *table, bool *pooled, bool *kept, const pz_observer *observer) {
    g_autoptr(GString) names = g_string_new("");
    int count = 0;
    for (size_t f = 0; f < table->features; f++)
        if ((pooled[f] || kept[f]) && pz_is_constant(table->column[f], table->cases)) {
            pooled[f] = kept[f] = false;
            if (count++ < NAMES_SHOWN)
                g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", table->feature_name[f]);
        }
    if (count > NAMES_SHOWN)
        g_string_append_printf(names, " and %d more", count - NAMES_SHOWN);
    if (count > 0)
        pz_notify(observer, "Left out, as the same in every case: %s.", names->str);
}

static bool check_limits(const pz_plan *plan, const pz_table *table, pz_error *error) {
    int features = plan->features + plan->kept;
    if (features == 0)
        return pz_fail(error, PZ_BAD_INPUT, "%s: no feature varies from case to case", table->source);
    if (table->cases > PZ_MAX_CASES)
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s: %zu cases are too many to hold out one by one; the limit is %d", table->source,
                       table->cases, PZ_MAX_CASES);
    if (table->classes > PZ_MAX_CLASSES)
        return pz_fail(error, PZ_BAD_INPUT, "%s: %d classes are past the limit of %d; is --label right?",
                       table->source, table->classes, PZ_MAX_CLASSES);
    if (table->cases * features > PZ_MAX_VALUES)
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s: %zu cases by %d features are past the limit of %d values; narrow --features",
                       table->source, table->cases, features, PZ_MAX_VALUES);
    if (table->groups == 1)
        return pz_fail(error, PZ_BAD_INPUT, "%s: all cases are in one group, so holding it out leaves none",
                       table->source);
    return true;
}

bool pz_plan_pool(pz_plan *plan, const pz_table *table, const pz_options *options,
                  const pz_observer *observer, pz_error *error) {
    g_autofree bool *pooled = g_new(bool, table->features);
    g_autofree bool *kept = g_new0(bool, table->features);
    for (size_t f = 0; f < table->features; f++)
        pooled[f] = !options->features;
    if ((options->features && !pz_table_choose(table, "features", options->features, pooled, error)) ||
        (options->keep && !pz_table_choose(table, "keep", options->keep, kept, error)))
        return false;
    drop_constant(table, pooled, kept, observer);

    *plan = (pz_plan){.columns = g_new(int, table->features)};
    for (size_t f = 0; f < table->features; f++)
        if (pooled[f] && !kept[f])
            plan->columns[plan->features++] = (int)f;
    for (size_t f = 0; f < table->features; f++)
        if (kept[f])
            plan->columns[plan->features + plan->kept++] = (int)f;
    return check_limits(plan, table, error);
}

static uint64_t count_up_to(const pz_plan *plan, int max_size) {
    return pz_count_subsets(plan->features, plan->min_size - plan->kept, max_size - plan->kept);
}

int *pz_class_sizes(const pz_table *table) {
    int *size = g_new0(int, table->classes);
    for (size_t i = 0; i < table->cases; i++)
        size[table->label[i]]++;
    return size;
}

static int smallest_class(const pz_table *table) {
    g_autofree int *size = pz_class_sizes(table);
    int smallest = (int)table->cases;
    for (int c = 0; c < table->classes; c++)
        smallest = size[c] ? MIN(smallest, size[c]) : smallest;
    return smallest;
}

static void cap_size(pz_plan *plan, int size, const char *reason) {
    if (size < plan->max_size) {
        plan->max_size = size;
        plan->size_reason = reason;
    }
}

static void choose_default_size(pz_plan *plan, const pz_table *table, bool exhaustive) {
    cap_size(plan, DEFAULT_SIZE, "the default");
    cap_size(plan, MAX(LEAST_DEFAULT_SIZE, smallest_class(table) / CASES_PER_FEATURE),
             "the size of the smallest class");
    double pairs = (double)table->cases * (double)table->cases;
    while (exhaustive && plan->max_size > plan->min_size &&
           (double)count_up_to(plan, plan->max_size) * pairs >= DEFAULT_WORK)
        cap_size(plan, plan->max_size - 1, "the default limit on work");
    if (plan->max_size < plan->min_size) {
        plan->max_size = plan->min_size;
        plan->size_reason = plan->min_size > plan->kept ? "--min-size" : "--keep";
    }
}

static bool workable(const pz_plan *plan, int max_size) {
    return max_size - plan->kept <= PZ_MAX_SIZE && count_up_to(plan, max_size) <= PZ_MAX_SUBSETS;
}

static bool refuse_size(const pz_plan *plan, const pz_table *table, pz_error *error) {
    pz_plan from_one = *plan;
    from_one.min_size = workable(plan, plan->min_size) ? plan->min_size : MAX(plan->kept, 1);
    int largest = from_one.min_size;
    while (largest < plan->max_size && workable(&from_one, largest + 1))
        largest++;
    from_one.max_size = largest;
    choose_default_size(&from_one, table, true);
    return pz_fail(
        error, PZ_BAD_INPUT,
        "sizes %d to %d of %d features are past the limit of 10^18 subsets, with at most %d features "
        "chosen in each. Use --max-size %d%s, or narrow --features; the largest that can be counted is %d",
        plan->min_size, plan->max_size, plan->features + plan->kept, PZ_MAX_SIZE, from_one.max_size,
        from_one.min_size < plan->min_size ? " without --min-size" : "", largest);
}

bool pz_plan_sizes(pz_plan *plan, const pz_table *table, const pz_options *options, pz_error *error) {
    int features = plan->features + plan->kept;
    bool exhaustive = options->method == PZ_METHOD_EXHAUSTIVE;
    plan->min_size = MAX(MAX(options->min_size, plan->kept), 1);
    plan->max_size = features;
    plan->size_reason = "the number of features";
    if (plan->kept > PZ_MAX_KEPT)
        return pz_fail(error, PZ_BAD_INPUT, "--keep: %d features are past the limit of %d", plan->kept,
                       PZ_MAX_KEPT);
    if (plan->min_size > features)
        return pz_fail(error, PZ_BAD_INPUT, "--min-size: %d is more than the %d features that %s offers",
                       plan->min_size, features, table->source);
    if (options->max_size && options->max_size < plan->min_size)
        return pz_fail(error, PZ_BAD_INPUT, "--max-size: %d is less than the %d that %s asks for",
                       options->max_size, plan->min_size,
                       plan->min_size > plan->kept ? "--min-size" : "--keep");
    if (options->max_size)
        cap_size(plan, options->max_size, "--max-size");
    else
        choose_default_size(plan, table, exhaustive);
    if (!exhaustive)
        return true;
    if (!workable(plan, plan->max_size))
        return refuse_size(plan, table, error);
    plan->subsets = count_up_to(plan, plan->max_size);
    return true;
}

bool pz_plan_is_plain(const pz_options *options, pz_error *error) {
    if (options->sigmas)
        return pz_fail(error, PZ_BAD_INPUT, "--sigma: one number is needed here, not '%s'", options->sigmas);
    return (options->method == PZ_METHOD_EXHAUSTIVE && options->classifier == PZ_CLASSIFIER_PNN &&
            !options->prefilter) ||
           pz_fail(error, PZ_BAD_INPUT, "another method, classifier or a prefilter needs pz_select");
}

void pz_plan_clear(pz_plan *plan) {
    g_clear_pointer(&plan->columns, g_free);
}
