/* The reference against the definition, worked out in long double straight from the table. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

typedef struct {
    long double median, spread;
} axis;

static int compare(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static long double filled(double value, axis along) {
    return isnan(value) ? along.median : value;
}

static axis axis_of(const double *column, size_t cases, pz_scale scale) {
    g_autofree double *sorted = g_new0(double, cases);
    size_t count = 0;
    for (size_t i = 0; i < cases; i++)
        if (!isnan(column[i]))
            sorted[count++] = column[i];
    qsort(sorted, count, sizeof *sorted, compare);
    axis along = {((long double)sorted[(count - 1) / 2] + sorted[count / 2]) / 2, 0};
    long double mean = 0, squares = 0, range = (long double)sorted[count - 1] - sorted[0];
    for (size_t i = 0; i < cases; i++)
        mean += filled(column[i], along) / cases;
    for (size_t i = 0; i < cases; i++)
        squares += powl(filled(column[i], along) - mean, 2);
    if (range > 0)
        along.spread = scale == PZ_SCALE_ZSCORE   ? sqrtl(squares / (cases - 1))
                       : scale == PZ_SCALE_MINMAX ? range / 2
                                                  : 1;
    return along;
}

static void assert_defined(const setting *made, const axis *axes, const double *query, const double *found) {
    const pz_table *table = made->table;
    g_autofree long double *distance = g_new0(long double, table->cases);
    g_autofree long double *score = g_new0(long double, table->classes);
    g_autofree int *size = g_new0(int, table->classes);
    long double nearest = INFINITY, total = 0;
    for (size_t j = 0; j < table->cases; j++) {
        for (size_t f = 0; f < table->features; f++) {
            long double apart = filled(query[f], axes[f]) - filled(table->column[f][j], axes[f]);
            apart = axes[f].spread > 0 ? apart / axes[f].spread / made->model->sigma : 0;
            distance[j] += apart * apart / 2;
        }
        nearest = fminl(nearest, distance[j]);
        size[table->label[j]]++;
    }
    for (size_t j = 0; j < table->cases; j++) {
        long double term = expl(nearest - distance[j]);
        term /= made->options->priors == PZ_PRIORS_EQUAL ? size[table->label[j]] : 1;
        score[table->label[j]] += term;
        total += term;
    }
    for (int c = 0; c < table->classes; c++)
        g_assert_cmpfloat_with_epsilon(found[c], (double)(score[c] / total), 1e-7);
}

static void test_definition(const void *data) {
    g_auto(setting) made = setting_for(data);
    g_auto(verdicts) found = predict_exactly(&made);
    size_t features = made.table->features, classes = made.table->classes;
    g_autofree axis *axes = g_new0(axis, features);
    for (size_t f = 0; f < features; f++)
        axes[f] = axis_of(made.table->column[f], made.table->cases, made.options->scale);
    for (size_t q = 0; q < made.count; q++) {
        const double *probabilities = found.probabilities + q * classes;
        assert_defined(&made, axes, made.queries + q * features, probabilities);
        for (size_t c = 0; c < classes; c++)
            g_assert_cmpfloat(probabilities[found.classes[q]] + 1e-9, >=, probabilities[c]);
    }
}

static const scenario SCENARIOS[] = {
    {"plain", 80, 5, 2, 40, 0, 0.7, ""},
    {"minmax", 81, 19, 4, 40, UNEVEN, 1.5, "scale=minmax"},
    {"unscaled", 80, 3, 3, 40, UNEVEN, 0.3, "scale=none priors=empirical"},
    {"gaps", 80, 9, 3, 40, GAPS, 0.7, ""},
    {"offset", 80, 4, 2, 40, OFFSET, 0.7, ""},
    {"outliers", 120, 4, 2, 40, OUTLIERS, 0.7, ""},
    {"narrow", 80, 4, 3, 40, 0, 0.001, ""},
};

/* Class a has the extremes of the first feature, and class b those of the second. */
static pz_model *cross(double sigma) {
    const double values[] = {-1, 0, 1, 0, 0, -1, 0, 1};
    g_autoptr(pz_table) table =
        pz_table_new(4, 2, values, NULL, (const char *[]){"b", "b", "a", "a"}, NULL, NULL);
    g_autoptr(pz_options) options = pz_options_new();
    return pz_model_new(table, (const int[]){0, 1}, 2, sigma, options, NULL, NULL);
}

static void assert_verdict(const pz_model *model, double x, double y, const char *name, double p_a,
                           int flags) {
    g_autoptr(pz_predictor) predictor = pz_predictor_new(model, NULL, NULL);
    int found = -1, found_flags = -1;
    double probabilities[2];
    g_assert_true(
        pz_predict(predictor, 1, (const double[]){x, y}, &found, probabilities, &found_flags, NULL, NULL));
    g_assert_cmpstr(pz_model_class_name(model, found), ==, name);
    g_assert_cmpfloat_with_epsilon(probabilities[0], p_a, 1e-4);
    g_assert_cmpfloat_with_epsilon(probabilities[1], 1 - p_a, 1e-4);
    g_assert_cmpint(found_flags, ==, flags);
}

static void test_extremes(void) {
    g_autoptr(pz_model) model = cross(0.7), narrow = cross(0.001);
    assert_verdict(model, 1e6, 0, "b", 0, PZ_FLAG_UNLIKE);
    assert_verdict(model, 1e6, -1e6 - 100, "a", 1, PZ_FLAG_UNLIKE);
    assert_verdict(model, 3, -DBL_MAX, "a", 1, PZ_FLAG_UNLIKE);
    assert_verdict(narrow, 0.4, 0.39, "b", 0, 0);
    assert_verdict(narrow, 0.4, -0.41, "a", 1, 0);
}

static void test_flags(void) {
    g_autoptr(pz_model) model = cross(0.7);
    assert_verdict(model, 0.3, 0.3, "a", 0.5, PZ_FLAG_TIE);
    assert_verdict(model, 0.3 + 1e-6, 0.3, "b", 0.5, 0);
    assert_verdict(model, NAN, NAN, "a", 0.5, PZ_FLAG_TIE | PZ_FLAG_MISSING);

    g_autoptr(pz_predictor) predictor = pz_predictor_new(model, NULL, NULL);
    pz_error error = {0};
    g_assert_false(
        pz_predict(predictor, 2, (const double[]){0, 0, 0, INFINITY}, NULL, NULL, NULL, NULL, &error));
    g_assert_cmpstr(error.message, ==, "feature '2' of case 2 is infinite");
}

/* Between two clusters a case is inside every feature's range, and still like no training case. */
static void test_unlike_between_clusters(void) {
    enum { CASES = 200 };
    double values[CASES][2];
    const char *labels[CASES];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < CASES; i++) {
        labels[i] = i % 2 ? "a" : "b";
        for (int f = 0; f < 2; f++)
            values[i][f] = g_rand_double(random) + 20 * (i % 2);
    }
    g_autoptr(pz_table) table = pz_table_new(CASES, 2, values[0], NULL, labels, NULL, NULL);
    g_autoptr(pz_options) options = pz_options_new();
    g_autoptr(pz_model) model = pz_model_new(table, (const int[]){0, 1}, 2, 0.1, options, NULL, NULL);
    assert_verdict(model, 18, 5, "a", 1, PZ_FLAG_UNLIKE);
    assert_verdict(model, 1.5, 1.5, "b", 0, 0);
}

static void test_class_without_cases(void) {
    g_auto(setting) made = setting_for(&SCENARIOS[1]);
    g_autoptr(pz_table) part = pz_table_subset(made.table, (const int[]){0, 2, 3}, 3, NULL, 0);
    g_autoptr(pz_model) model = pz_model_new(part, (const int[]){0, 1}, 2, 1, made.options, NULL, NULL);
    g_autoptr(pz_predictor) predictor = pz_predictor_new(model, NULL, NULL);
    double probabilities[4];
    g_assert_true(pz_predict(predictor, 1, made.queries, NULL, probabilities, NULL, NULL, NULL));
    g_assert_cmpfloat(probabilities[1], ==, 0);
    g_assert_cmpfloat_with_epsilon(probabilities[0] + probabilities[2] + probabilities[3], 1, 1e-12);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    for (size_t s = 0; s < G_N_ELEMENTS(SCENARIOS); s++) {
        g_autofree char *path = g_strconcat("/definition/", SCENARIOS[s].name, NULL);
        g_test_add_data_func(path, &SCENARIOS[s], test_definition);
    }
    g_test_add_func("/extremes", test_extremes);
    g_test_add_func("/flags", test_flags);
    g_test_add_func("/unlike-between-clusters", test_unlike_between_clusters);
    g_test_add_func("/class-without-cases", test_class_without_cases);
    return g_test_run();
}
