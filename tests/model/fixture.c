#include "fixture.h"

#include <math.h>

pz_options *options_from(const char *text) {
    pz_options *options = pz_options_new();
    g_auto(GStrv) settings = g_strsplit(text, " ", -1);
    for (char **each = settings; *each; each++) {
        g_auto(GStrv) words = g_strsplit(*each, "=", 2);
        g_assert_true(pz_options_set(options, words[0], words[1], NULL));
    }
    return options;
}

static double noise(GRand *random) {
    return g_rand_double(random) + g_rand_double(random) + g_rand_double(random) - 1.5;
}

/* Cases lie along a curve, with classes in turns along it, so that neighbours of two classes are common. */
static int draw(const scenario *test, GRand *random, double *values) {
    double along = g_rand_double(random);
    for (int f = 0; f < test->features; f++) {
        values[f] = test->traits & DISCRETE ? g_rand_int_range(random, 0, 3)
                                            : sin(along * (5 + f % 37) + f) + 0.2 * noise(random);
        if (test->traits & OFFSET)
            values[f] = f % 2 ? 1.7e9 + 100 * values[f] : 1e-200 * values[f];
        if (test->traits & GAPS)
            values[f] = g_rand_int_range(random, 0, 20) == 0 ? NAN : f == 1 ? 4 : values[f];
    }
    if (test->traits & DISCRETE)
        return g_rand_int_range(random, 0, test->classes);
    if (test->traits & UNEVEN)
        return along < 0.8 ? 0 : g_rand_int_range(random, 0, test->classes - 1);
    return (int)(along * 3 * test->classes + 2 + noise(random)) % test->classes;
}

static pz_table *table_for(const scenario *test, GRand *random) {
    g_autofree double *values = g_new0(double, (size_t)test->cases * test->features);
    g_auto(GStrv) labels = g_new0(char *, test->cases + 1);
    for (int i = 0; i < test->cases; i++) {
        int label = draw(test, random, values + (size_t)i * test->features);
        labels[i] = g_strdup_printf("%d", i < test->classes ? i : label);
        if (test->traits & OUTLIERS && i % 50 == 7)
            values[(size_t)i * test->features + i % test->features] = 1e6 * noise(random);
    }
    return pz_table_new(test->cases, test->features, values, NULL, (const char *const *)labels, NULL, NULL);
}

setting setting_for(const scenario *test) {
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(test->name));
    setting made = {table_for(test, random), options_from(test->options), NULL, test->queries,
                    g_new0(double, (size_t)test->queries * test->features)};
    g_autofree int *features = g_new(int, test->features);
    for (int f = 0; f < test->features; f++)
        features[f] = f;
    made.model = pz_model_new(made.table, features, test->features, test->sigma, made.options, NULL, NULL);
    g_assert_nonnull(made.model);
    for (int q = 0; q < test->queries; q++) {
        double *query = made.queries + (size_t)q * test->features;
        draw(test, random, query);
        if (test->traits & REMOTE)
            query[q % test->features] = noise(random) * pow(10, q % 8 == 7 ? 290 : 1 + q % 16);
    }
    return made;
}

void setting_clear(setting *made) {
    pz_table_free(made->table);
    pz_options_free(made->options);
    pz_model_free(made->model);
    g_free(made->queries);
}

verdicts predict_with(pz_predictor *predictor, const setting *made, const pz_observer *observer) {
    verdicts found = {g_new0(int, made->count), g_new0(int, made->count),
                      g_new0(double, made->count * made->model->classes)};
    pz_error error = {0};
    pz_predict(predictor, made->count, made->queries, found.classes, found.probabilities, found.flags,
               observer, &error);
    g_assert_cmpstr(error.message, ==, "");
    return found;
}

verdicts predict_exactly(const setting *made) {
    g_autoptr(pz_options) options = options_from("exact=true devices=cpu");
    g_autoptr(pz_predictor) predictor = pz_predictor_new(made->model, options, NULL);
    verdicts found = predict_with(predictor, made, NULL);
    g_assert_cmpuint(predictor->by_reference, ==, made->count);
    return found;
}

void assert_alike(const setting *made, const verdicts *found, const verdicts *expected) {
    for (size_t q = 0; q < made->count; q++) {
        g_assert_cmpint(found->classes[q], ==, expected->classes[q]);
        g_assert_cmpint(found->flags[q], ==, expected->flags[q]);
    }
    for (size_t at = 0; at < made->count * made->model->classes; at++)
        g_assert_cmpfloat_with_epsilon(found->probabilities[at], expected->probabilities[at], 1e-4);
}

void verdicts_clear(verdicts *found) {
    g_free(found->classes);
    g_free(found->flags);
    g_free(found->probabilities);
}
