/* A model's file: kept whole, and refused when it is not. */
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "fixture.h"

static const scenario SMALL = {"small", 12, 3, 2, 20, GAPS, 0.4, "scale=minmax priors=empirical"};
static const char SAMPLE[] = PZ_SOURCE_DIR "/tests/model/format-1.model";

static void test_round_trip(void) {
    g_auto(setting) made = setting_for(&SMALL);
    size_t size = 0, size_again = 0;
    g_autofree char *bytes = pz_model_encode(made.model, &size);
    g_auto(verdicts) before = predict_exactly(&made);
    pz_model_free(made.model);
    made.model = pz_model_decode(bytes, size, NULL);
    g_autofree char *again = pz_model_encode(made.model, &size_again);
    g_assert_cmpmem(bytes, size, again, size_again);
    g_auto(verdicts) after = predict_exactly(&made);
    size = made.count * SMALL.classes * sizeof(double);
    g_assert_cmpmem(before.probabilities, size, after.probabilities, size);
    g_assert_null(pz_model_validated(made.model));
}

static void assert_refused(const char *bytes, size_t size, const char *reason) {
    pz_error error = {0};
    g_assert_null(pz_model_decode(bytes, size, &error));
    g_assert_cmpint(error.status, ==, PZ_BAD_INPUT);
    assert_holds(error.message, reason);
}

static void test_damage(void) {
    g_auto(setting) made = setting_for(&SMALL);
    size_t size = 0, magic = strlen("parzen model ");
    g_autofree char *bytes = pz_model_encode(made.model, &size);
    for (size_t at = 0; at < size; at++) {
        assert_refused(bytes, at, at < magic ? "is not a Parzen model" : "is damaged");
        bytes[at] ^= 0x40;
        assert_refused(bytes, size, at < magic ? "is not a Parzen model" : "is damaged");
        bytes[at] ^= 0x40;
    }
    bytes[magic] = '2';
    assert_refused(bytes, size, "format 2, from a newer Parzen");
}

static void seal(char *bytes, size_t size) {
    uint32_t sum = (uint32_t)crc32_z(0, (const unsigned char *)bytes, size - sizeof sum);
    memcpy(bytes + size - sizeof sum, &sum, sizeof sum);
}

/* As another program might write it: the checksum is right, and the contents are not. */
static void test_wrong_contents(void) {
    static const char *const edits[][3] = {
        {"\"cases\": 4", "\"cases\": 5", "do not match"},
        {"\"cases\": 4", "\"cases\":-4", "description"},
        {"\"zscore\"", "\"linear\"", "description"},
        {"\"sigma\": 0.5", "\"sigma\": 0.0", "description"},
        {"\"features\"", "\"featurez\"", "needs cases, a feature"},
        {"\"words\": [", "\"words\": {", "description"},
        {"\"scheme\"", "\"schema\"", "description"},
    };
    size_t size = 0;
    g_autofree char *sample = NULL;
    g_assert_true(g_file_get_contents(SAMPLE, &sample, &size, NULL));
    for (size_t e = 0; e < G_N_ELEMENTS(edits); e++) {
        g_autofree char *bytes = g_memdup2(sample, size + 1);
        memcpy(strstr(bytes, edits[e][0]), edits[e][1], strlen(edits[e][0]));
        seal(bytes, size);
        assert_refused(bytes, size, edits[e][2]);
    }
    memcpy(sample + size - 12, &(double){NAN}, sizeof(double));
    seal(sample, size);
    assert_refused(sample, size, "must be finite");
}

/* format-1.model was saved by version 0.1.0, from grades.csv with --classes "low=I,II;high=III" and sigma
 * 0.5. */
static void test_format_1(void) {
    g_autoptr(pz_model) model = pz_model_load(SAMPLE, NULL);
    g_assert_nonnull(model);
    g_assert_cmpuint(pz_model_features(model), ==, 3);
    g_assert_cmpstr(pz_model_feature_name(model, 1), ==, "smoker");
    g_assert_cmpstr(model->feature[1].words[1], ==, "yes");
    g_assert_cmpstr(pz_model_class_name(model, 0), ==, "high");
    g_assert_cmpstr(model->question, ==, "low=I,II;high=III");
    g_assert_cmpstr(pz_merged_class(model->merged_label, model->merged_class, "II"), ==, "low");
    g_assert_cmpstr(model->label_name, ==, "grade");
    g_assert_cmpstr(model->id_name, ==, "patient");
    g_assert_cmpfloat(pz_model_sigma(model), ==, 0.5);
    g_assert_cmpstr(pz_model_validated(model)->scheme, ==, "a sample's figures");
    g_assert_cmpfloat(pz_model_validated(model)->balanced_accuracy, ==, 0.625);

    g_autoptr(pz_predictor) predictor = pz_predictor_new(model, NULL, NULL);
    double found[3][2];
    int flags[3];
    const double cases[] = {14, 1, 0.5, 13, 0, NAN, 90, 0, 0.1};
    g_assert_true(pz_predict(predictor, 3, cases, NULL, found[0], flags, NULL, NULL));
    g_assert_cmpfloat_with_epsilon(found[0][0], 0.949476, 1e-4);
    g_assert_cmpfloat_with_epsilon(found[1][0], 0.329916, 1e-4);
    g_assert_cmpint(flags[0], ==, 0);
    g_assert_cmpint(flags[1], ==, PZ_FLAG_MISSING);
    g_assert_cmpint(flags[2], ==, PZ_FLAG_UNLIKE);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/round-trip", test_round_trip);
    g_test_add_func("/damage", test_damage);
    g_test_add_func("/wrong-contents", test_wrong_contents);
    g_test_add_func("/format-1", test_format_1);
    return g_test_run();
}
