#include "bench/workload.h"

#include <math.h>

enum { FACTORS = 6, MOST_SAMPLES = 1000 };
#define SAMPLED_PAIRS 2e7

static double normal(GRand *random) {
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * M_PI * g_rand_double(random));
}

pz_table *pz_generated_table(int cases, int features, int seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree double *values = g_new(double, (size_t)cases *features);
    g_autofree const char **labels = g_new(const char *, cases);
    for (int i = 0; i < cases; i++) {
        bool second = i % 5 < 2;
        double shared[FACTORS];
        labels[i] = second ? "b" : "a";
        for (int k = 0; k < FACTORS; k++)
            shared[k] = normal(random);
        for (int f = 0; f < features; f++)
            values[i * features + f] =
                0.8 * normal(random) + 0.6 * shared[f % FACTORS] + second * 0.15 * (f % 5);
    }
    return pz_table_new(cases, features, values, NULL, labels, NULL, NULL);
}

/* Each feature in turn is taken with the chance that makes all subsets of `size` equally likely. */
static void draw_subset(GRand *random, int pool, int size, int *features) {
    for (int f = 0, taken = 0; taken < size; f++)
        if (g_rand_int_range(random, 0, pool - f) < size - taken)
            features[taken++] = f;
}

static int cases_until_abandoned(pz_sweep *sweep, pz_reference *reference, const int *features, int size) {
    pz_bar bar;
    pz_ranking_bar(sweep->ranking, size, &bar);
    const int *cases = pz_sweep_cases(sweep, pz_sweep_sheet_of(sweep, size));
    int at = 0;
    for (int budget = pz_bar_limit(&bar, features, size) - sweep->fixed_cost;
         budget >= 0 && at < sweep->case_count; at++) {
        int label = sweep->problem->label[cases[at]];
        budget -= pz_reference_classify(reference, features, size, cases[at]) == label
                      ? 0
                      : sweep->work.cost[label];
    }
    return at;
}

double pz_needed_products(pz_sweep *sweep, int seed) {
    const pz_space *space = sweep->space;
    double cases = sweep->problem->cases, samples = CLAMP(SAMPLED_PAIRS / cases / cases, 1, MOST_SAMPLES),
           needed = 0;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(pz_reference) reference = pz_reference_new(sweep->problem);
    for (int size = space->min_size; size <= space->max_size; size++) {
        double subsets = (double)pz_count_subsets(space->features, size, size);
        int count = (int)ceil(samples * subsets / (double)space->subsets), features[PZ_MAX_SIZE];
        for (int s = 0; s < count; s++) {
            draw_subset(random, space->features, size, features);
            needed += cases_until_abandoned(sweep, reference, features, size) * cases * subsets / count;
        }
    }
    return needed;
}

char *pz_ranking_checksum(const pz_sweep *sweep) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) entries = pz_ranking_entries(sweep->ranking);
    for (guint e = 0; e < entries->len; e++) {
        const pz_entry *entry = entries->pdata[e];
        g_checksum_update(checksum, (const guchar *)entry->feature,
                          (gssize)((entry->size + sweep->problem->classes) * sizeof(int)));
    }
    return g_strdup(g_checksum_get_string(checksum));
}
