/* The reference against the definitions, written out plainly in long double. */
#include "pnn/reference.h"

#include <math.h>

#include "engine/tables.h"

static bool trains(const pz_table *table, size_t held_out, size_t j) {
    return table->groups ? table->group[j] != table->group[held_out] : j != held_out;
}

/* 0 when the training values are all equal. */
static long double spread_of(const pz_table *table, const double *x, size_t held_out, int scale) {
    long double count = 0, sum = 0, squares = 0, least = INFINITY, most = -INFINITY;
    for (size_t j = 0; j < table->cases; j++)
        if (trains(table, held_out, j)) {
            count++;
            sum += x[j];
            least = fminl(least, x[j]);
            most = fmaxl(most, x[j]);
        }
    for (size_t j = 0; j < table->cases; j++)
        squares += trains(table, held_out, j) ? (x[j] - sum / count) * (x[j] - sum / count) : 0;
    if (least == most)
        return 0;
    return scale == PZ_SCALE_ZSCORE   ? sqrtl(squares / (count - 1))
           : scale == PZ_SCALE_MINMAX ? (most - least) / 2
                                      : 1;
}

static int classify_plainly(const pz_table *table, const pz_options *options, const int *features, int size,
                            size_t held_out) {
    g_autofree long double *distance = g_new0(long double, table->cases);
    g_autofree long double *score = g_new0(long double, table->classes);
    g_autofree int *count = g_new0(int, table->classes);
    for (int q = 0; q < size; q++) {
        const double *x = table->column[features[q]];
        long double width = options->sigma * spread_of(table, x, held_out, options->scale);
        for (size_t j = 0; j < table->cases && width > 0; j++)
            distance[j] += powl(((long double)x[j] - x[held_out]) / width, 2) / 2;
    }
    long double nearest = INFINITY;
    for (size_t j = 0; j < table->cases; j++)
        if (trains(table, held_out, j)) {
            nearest = fminl(nearest, distance[j]);
            count[table->label[j]]++;
        }
    for (size_t j = 0; j < table->cases; j++)
        if (trains(table, held_out, j))
            score[table->label[j]] += expl(nearest - distance[j]) /
                                      (options->priors == PZ_PRIORS_EQUAL ? count[table->label[j]] : 1);
    for (int c = 0; c < table->classes; c++) {
        int beaten = 0;
        for (int other = 0; other < table->classes; other++)
            beaten += score[c] > score[other] * (1 + 1e-9L);
        if (beaten == table->classes - 1)
            return c;
    }
    return PZ_TIE;
}

static void test_definitions(const void *data) {
    g_autoptr(pz_table) table = table_for(data);
    g_autoptr(pz_options) options = options_for(data);
    static const int columns[] = {0, 1, 2, 3, 4};
    pz_problem *problem = pz_problem_new(table, columns, 5, 0, options, 2);
    pz_reference *reference = pz_reference_new(problem);
    for (int set = 1; set < 32; set++) {
        int features[5], size = 0;
        for (int f = 0; f < 5; f++)
            if (set >> f & 1)
                features[size++] = f;
        for (int i = 0; i < problem->cases; i++)
            g_assert_cmpint(pz_reference_classify(reference, features, size, i), ==,
                            classify_plainly(table, options, features, size, problem->row[i]));
    }
    pz_reference_free(reference);
    pz_problem_free(problem);
}

int main(int count, char **words) {
    static const scenario scenarios[] = {
        {"/reference/plain", 65, 5, 2, 0, "sigma=0.7"},
        {"/reference/narrow", 63, 5, 4, 0, "sigma=0.002"},
        {"/reference/wide", 17, 5, 2, 0, "sigma=300"},
        {"/reference/ties", 64, 5, 3, DISCRETE, "priors=empirical sigma=0.05"},
        {"/reference/groups", 64, 5, 3, GROUPED | LONER, "scale=minmax sigma=0.3"},
        {"/reference/outliers", 64, 5, 2, OUTLIERS, "priors=empirical"},
        {"/reference/offset", 17, 5, 2, OFFSET, "sigma=0.2"},
        {"/reference/unscaled", 17, 5, 2, OFFSET, "scale=none sigma=50"},
    };
    g_test_init(&count, &words, NULL);
    for (size_t s = 0; s < G_N_ELEMENTS(scenarios); s++)
        g_test_add_data_func(scenarios[s].name, &scenarios[s], test_definitions);
    return g_test_run();
}
