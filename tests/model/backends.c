/* Every back end against the reference. The first argument is the options that choose the devices. */
#include <math.h>
#include <string.h>

#include "fixture.h"

static const char *devices = "devices=cpu";

typedef struct {
    scenario test;
    double by_reference; /* the largest share of queries that a back end may leave to the host */
} trial;

static const trial TRIALS[] = {
    {{"quick/two-classes", 90, 3, 2, 37, 0, 0.7, ""}, 0.03},
    {{"quick/wide", 75, 35, 3, 9, GAPS | UNEVEN, 0.7, ""}, 0.12},
    {{"full/one-feature", 200, 1, 2, 100, 0, 0.7, ""}, 0.02},
    {{"full/two-cases", 2, 2, 2, 20, 0, 0.7, ""}, 0.05},
    {{"full/many-classes", 700, 9, 40, 150, 0, 0.4, "priors=empirical"}, 0.02},
    {{"full/uneven", 2500, 6, 4, 300, UNEVEN, 0.5, "scale=minmax"}, 0.02},
    {{"full/wide", 1200, 131, 5, 200, 0, 0.7, ""}, 0.02},
    {{"full/wide-and-crowded", 500, 131, 3, 100, 0, 8, ""}, 0.05},
    {{"full/wide-with-gaps", 600, 47, 3, 100, GAPS, 0.5, ""}, 0.02},
    {{"full/wide-with-outliers", 600, 40, 3, 100, OUTLIERS, 0.3, "scale=none"}, 1},
    {{"full/offset", 400, 30, 3, 100, OFFSET, 0.4, ""}, 0.02},
    {{"full/outliers", 400, 4, 2, 100, OUTLIERS, 0.7, ""}, 1},
    {{"full/narrow", 500, 5, 3, 100, 0, 0.001, ""}, 0.03},
    {{"full/wide-and-narrow", 500, 64, 3, 100, 0, 0.001, ""}, 0.05},
    {{"full/narrowest", 100, 5, 3, 30, 0, 1e-30, ""}, 1},
    {{"full/flat", 300, 4, 2, 100, 0, 3000, ""}, 1},
    {{"full/flattest", 100, 30, 3, 30, 0, 1e30, ""}, 1},
    {{"full/ties", 40, 3, 3, 200, DISCRETE, 0.05, "scale=none priors=empirical"}, 1},
    {{"full/wide-ties", 200, 25, 2, 200, DISCRETE, 0.05, "scale=none priors=empirical"}, 1},
    {{"full/remote", 300, 5, 3, 96, REMOTE, 0.7, ""}, 1},
    {{"full/wide-and-remote", 600, 50, 3, 96, REMOTE, 0.5, ""}, 1},
};

static void test_trial(const void *data) {
    const trial *run = data;
    g_auto(setting) made = setting_for(&run->test);
    g_autoptr(pz_options) options = options_from(devices);
    g_autoptr(pz_predictor) predictor = pz_predictor_new(made.model, options, NULL);
    g_auto(verdicts) expected = predict_exactly(&made);
    g_auto(verdicts) found = predict_with(predictor, &made, NULL);
    assert_alike(&made, &found, &expected);
    g_test_message("%zu of %zu by the reference, %zu distances measured", predictor->by_reference, made.count,
                   predictor->measured);
    g_assert_cmpfloat(predictor->by_reference, <=, run->by_reference * made.count);

    int ties = 0;
    for (size_t q = 0; q < made.count; q++)
        ties += expected.flags[q] & PZ_FLAG_TIE;
    g_assert_true(ties > 0 || !(run->test.traits & DISCRETE));

    /* A case gets the same digits alone as in a batch. */
    size_t last = made.count - 1, row_bytes = made.model->classes * sizeof(double);
    g_autofree double *alone = g_malloc(row_bytes);
    g_assert_true(
        pz_predict(predictor, 1, made.queries + last * made.model->features, NULL, alone, NULL, NULL, NULL));
    g_assert_cmpmem(alone, row_bytes, found.probabilities + last * made.model->classes, row_bytes);
}

/* Halves the way between queries of two classes, down to the last bit, so that at some step the scores differ
 * by just what a back end cannot see. */
static void test_boundary(const void *data) {
    enum { STEPS = 50 };
    g_auto(setting) made = setting_for(data);
    g_auto(verdicts) ends = predict_exactly(&made);
    size_t features = made.model->features, other = 0;
    while (ends.classes[other] == ends.classes[0])
        other++;
    g_autofree double *from = g_memdup2(made.queries, features * sizeof(double));
    g_autofree double *to = g_memdup2(made.queries + other * features, features * sizeof(double));
    g_autoptr(pz_options) exact = options_from("exact=true"), options = options_from(devices);
    g_autoptr(pz_predictor) reference = pz_predictor_new(made.model, exact, NULL);
    for (made.count = 0; made.count < STEPS; made.count++) {
        double *middle = made.queries + made.count * features;
        for (size_t f = 0; f < features; f++)
            middle[f] = from[f] / 2 + to[f] / 2;
        int found = 0;
        g_assert_true(pz_predict(reference, 1, middle, &found, NULL, NULL, NULL, NULL));
        memcpy(found == ends.classes[0] ? from : to, middle, features * sizeof(double));
    }
    g_autoptr(pz_predictor) predictor = pz_predictor_new(made.model, options, NULL);
    g_auto(verdicts) expected = predict_exactly(&made);
    g_auto(verdicts) found = predict_with(predictor, &made, NULL);
    assert_alike(&made, &found, &expected);
    g_assert_cmpuint(predictor->by_reference, >, 0);
    g_assert_cmpuint(predictor->by_reference, <, STEPS);
}

static const scenario BOUNDARIES[] = {
    {"boundary/plain", 300, 4, 2, 50, 0, 0.5, ""},
    {"boundary/narrow", 300, 4, 2, 50, 0, 0.002, ""},
    {"boundary/wide", 800, 90, 3, 50, 0, 0.7, ""},
    {"boundary/wide-and-narrow", 800, 90, 3, 50, 0, 0.02, ""},
};

static bool has_devices(void) {
    g_auto(setting) made = setting_for(&TRIALS[0].test);
    g_autoptr(pz_options) options = options_from(devices);
    pz_error error = {0};
    g_autoptr(pz_predictor) predictor = pz_predictor_new(made.model, options, &error);
    g_assert_cmpstr(error.status == PZ_FAILED ? error.message : "", ==, "");
    if (!predictor)
        g_print("skipped: %s\n", error.message);
    return predictor;
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    devices = count > 1 ? words[1] : devices;
    if (!has_devices())
        return 77;
    for (size_t t = 0; t < G_N_ELEMENTS(TRIALS); t++) {
        g_autofree char *path = g_strconcat("/", TRIALS[t].test.name, NULL);
        g_test_add_data_func(path, &TRIALS[t], test_trial);
    }
    for (size_t b = 0; b < G_N_ELEMENTS(BOUNDARIES); b++) {
        g_autofree char *path = g_strconcat("/", BOUNDARIES[b].name, NULL);
        g_test_add_data_func(path, &BOUNDARIES[b], test_boundary);
    }
    return g_test_run();
}
