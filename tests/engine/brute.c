#include "engine/brute.h"

#include <string.h>

#include "engine/tables.h"
#include "pnn/reference.h"

enum { LARGEST = 16 };

typedef struct {
    unsigned __int128 merit;
    int correct, size, feature[LARGEST]; /* the table's features */
} scored;

static int compare_ints(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static int compare_scored(const void *left, const void *right) {
    const scored *a = left, *b = right;
    int order = a->merit != b->merit ? (a->merit < b->merit ? 1 : -1) : a->size - b->size;
    for (int q = 0; !order && q < a->size; q++)
        order = a->feature[q] - b->feature[q];
    return order;
}

/* Under the balanced metric, a correct case is worth the product of the other class sizes that occur. */
static unsigned __int128 worth_of(const pz_problem *problem, int class) {
    unsigned __int128 worth = 1;
    const int *start = problem->class_start;
    for (int c = 0; c < problem->classes; c++) {
        bool counted = start[c + 1] - start[c] == start[class + 1] - start[class];
        for (int before = 0; before < c; before++)
            counted |= start[c + 1] - start[c] == start[before + 1] - start[before];
        worth *= counted ? 1 : start[c + 1] - start[c];
    }
    return worth;
}

static scored score(const pz_problem *problem, pz_reference *reference, const unsigned __int128 *worth,
                    const int *features, int size) {
    scored subset = {.size = size + problem->kept};
    for (int i = 0; i < problem->cases; i++)
        if (pz_reference_classify(reference, features, size, i) == problem->label[i]) {
            subset.correct++;
            subset.merit += worth[problem->label[i]];
        }
    for (int q = 0; q < subset.size; q++)
        subset.feature[q] = problem->column[q < size ? features[q] : problem->features + q - size];
    qsort(subset.feature, subset.size, sizeof(int), compare_ints);
    return subset;
}

static bool next_subset(int *features, int size, int pool) {
    int q = size - 1;
    while (q >= 0 && features[q] == pool - size + q)
        q--;
    for (int at = MAX(q, 0), next = q < 0 ? 0 : features[q] + 1; at < size; at++)
        features[at] = next++;
    return q >= 0;
}

static void describe(GString *text, const char *list, size_t correct, const int *features, size_t size) {
    g_string_append_printf(text, "%s %zu:", list, correct);
    for (size_t q = 0; q < size; q++)
        g_string_append_printf(text, " %d", features[q]);
    g_string_append(text, "; ");
}

char *ranking_by_brute_force(const pz_table *table, const pz_options *options) {
    g_auto(pz_plan) plan = {0};
    plan_for(&plan, table, options);
    g_assert_cmpint(plan.max_size, <=, LARGEST);
    pz_problem *problem = pz_problem_new(table, plan.columns, plan.features, plan.kept, options, 1);
    pz_reference *reference = pz_reference_new(problem);
    g_autofree unsigned __int128 *worth = g_new(unsigned __int128, problem->classes);
    for (int c = 0; c < problem->classes; c++)
        worth[c] = options->metric == PZ_METRIC_BALANCED ? worth_of(problem, c) : 1;

    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(scored));
    GString *text = g_string_new("");
    for (int size = plan.min_size - plan.kept; size <= plan.max_size - plan.kept; size++) {
        int features[LARGEST] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        scored best = score(problem, reference, worth, features, size);
        do {
            scored subset = score(problem, reference, worth, features, size);
            best = compare_scored(&subset, &best) < 0 ? subset : best;
            g_array_append_val(all, subset);
        } while (next_subset(features, size, plan.features));
        describe(text, "best", best.correct, best.feature, best.size);
    }
    g_assert_cmpuint(all->len, ==, plan.subsets);
    g_array_sort(all, compare_scored);
    for (guint rank = 0; rank < MIN(all->len, (guint)options->top); rank++) {
        const scored *subset = &g_array_index(all, scored, rank);
        describe(text, "top", subset->correct, subset->feature, subset->size);
    }
    pz_reference_free(reference);
    pz_problem_free(problem);
    return g_string_free(text, FALSE);
}

char *ranking_of(const pz_result *result) {
    GString *text = g_string_new("");
    const pz_subset *subset = NULL;
    for (size_t index = 0; (subset = pz_result_best_by_size(result, index)); index++)
        describe(text, "best", subset->correct, subset->features, subset->size);
    for (size_t rank = 0; (subset = pz_result_top(result, rank)); rank++)
        describe(text, "top", subset->correct, subset->features, subset->size);
    return g_string_free(text, FALSE);
}
