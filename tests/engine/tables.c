#include "engine/tables.h"

#include <math.h>
#include <string.h>

static double normal(GRand *random) {
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
}

static double value_for(const scenario *test, GRand *random, int index, int label, int feature) {
    double signal = test->traits & SEPARABLE ? 6.0 * label
                                             : 0.9 * ((label + feature) % test->classes) * (feature % 3 == 0);
    double x = signal + normal(random);
    if (test->traits & DISCRETE)
        x = index < 2 ? index : fmin(fmax(round(x), -1), 1);
    if (test->traits & OUTLIERS && g_rand_int_range(random, 0, 40) == 0)
        x *= pow(10, g_rand_int_range(random, 1, 10));
    if (test->traits & OFFSET)
        x = feature % 2 ? 1.7e9 + 100 * x : 1e-12 * x;
    return test->traits & LONER && feature == 1 ? index == 5 : x;
}

/* Classes are of unequal size, and each has cases in two groups or more. */
static int label_for(const scenario *test, GRand *random, int index) {
    int common = test->classes - !!(test->traits & LONER);
    if (index == test->cases - 1 && test->traits & LONER)
        return common;
    if (index >= 2 * common && test->traits & LOPSIDED)
        return 0;
    return index < 2 * common ? index % common : (int)(common * pow(g_rand_double(random), 1.3));
}

pz_table *table_for(const scenario *test) {
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(test->name));
    g_autofree double *values = g_new(double, (size_t)test->cases * test->features);
    g_auto(GStrv) labels = g_new0(char *, test->cases + 1);
    g_auto(GStrv) groups = g_new0(char *, test->cases + 1);
    for (int i = 0; i < test->cases; i++) {
        int label = label_for(test, random, i);
        labels[i] = g_strdup_printf("c%02d", label);
        groups[i] = g_strdup_printf(
            "%d", i < 2 * test->classes ? i : g_rand_int_range(random, 0, test->cases / 3 + 1));
        for (int f = 0; f < test->features; f++)
            values[i * test->features + f] = value_for(test, random, i, label, f);
    }
    pz_error error = {0};
    pz_table *table = pz_table_new(test->cases, test->features, values, NULL, (const char *const *)labels,
                                   test->traits & GROUPED ? (const char *const *)groups : NULL, &error);
    g_assert_cmpstr(error.message, ==, "");
    return table;
}

pz_options *options_for(const scenario *test) {
    pz_options *options = pz_options_new();
    g_auto(GStrv) words = g_strsplit_set(test->options, " =", -1);
    for (char **word = words; *word; word += 2)
        g_assert_true(pz_options_set(options, word[0], word[1], NULL));
    return options;
}

void plan_for(pz_plan *plan, const pz_table *table, const pz_options *options) {
    g_assert_true(pz_plan_pool(plan, table, options, NULL, NULL) &&
                  pz_plan_sizes(plan, table, options, NULL));
}
