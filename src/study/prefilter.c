#include "study/prefilter.h"

#include <math.h>
#include <string.h>

#include "study/statistics.h"

#define SAME_MERIT 1e-12 /* so that of two copies of a column the first is taken, whatever their units */

typedef struct {
    double *unit; /* [cases], centred and of length 1 */
    pz_rank_test test;
    double correlations; /* summed over the features taken */
    bool taken;
} candidate;

static void describe(candidate *one, const pz_table *table, const double *column) {
    double median = pz_median(column, table->cases), largest = 0;
    for (size_t i = 0; i < table->cases; i++) {
        one->unit[i] = isnan(column[i]) ? median : column[i];
        largest = fmax(largest, fabs(one->unit[i] / 2 - median / 2));
    }
    one->test = pz_rank_test_of(one->unit, table->label, table->cases, table->classes);
    for (size_t i = 0; i < table->cases; i++) /* so that no square overflows */
        one->unit[i] = (one->unit[i] / 2 - median / 2) / largest;
    pz_spread spread = pz_spread_of(one->unit, table->cases);
    double length = spread.sd * sqrt((double)table->cases - 1);
    for (size_t i = 0; i < table->cases; i++)
        one->unit[i] = length > 0 ? (one->unit[i] - spread.mean) / length : 0;
}

static void take(candidate *all, int count, candidate *chosen, size_t cases) {
    chosen->taken = true;
    for (candidate *other = all; other < all + count; other++) {
        double correlation = 0;
        for (size_t i = 0; !other->taken && i < cases; i++)
            correlation += chosen->unit[i] * other->unit[i];
        other->correlations += fabs(correlation);
    }
}

static int best_candidate(const candidate *all, int count, int taken, const pz_options *options) {
    int best = 0;
    double most = -INFINITY;
    for (int f = 0; f < count; f++) {
        double merit = options->rank_weight * all[f].test.criterion -
                       options->correlation_weight * all[f].correlations / MAX(taken, 1);
        if (!all[f].taken && merit > most + SAME_MERIT) {
            best = f;
            most = merit;
        }
    }
    return best;
}

void pz_prefilter(pz_plan *plan, const pz_table *table, const pz_options *options, GArray *taken) {
    int count = plan->features + plan->kept, wanted = MIN(options->prefilter, plan->features), left = 0;
    g_autofree double *units = g_new(double, count * table->cases);
    g_autofree candidate *all = g_new0(candidate, count);
    for (int f = 0; f < count; f++) {
        all[f].unit = units + f * table->cases;
        describe(&all[f], table, table->column[plan->columns[f]]);
    }
    for (int f = plan->features; f < count; f++)
        take(all, plan->features, &all[f], table->cases);
    for (int before = plan->kept; before < plan->kept + wanted; before++) {
        int f = best_candidate(all, plan->features, before, options);
        pz_filtered passed = {plan->columns[f], all[f].test.criterion, all[f].test.p,
                              all[f].correlations / MAX(before, 1)};
        g_array_append_val(taken, passed);
        take(all, plan->features, &all[f], table->cases);
    }
    for (int f = 0; f < count; f++)
        if (all[f].taken)
            plan->columns[left++] = plan->columns[f];
    plan->features = wanted;
}
