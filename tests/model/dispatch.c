/* Prediction on several devices, of which one may be slow, broken or wrong. */
#include <string.h>

#include "backend/backends.h"
#include "base/error.h"
#include "fixture.h"

static const scenario LONG = {"long", 3000, 8, 3, 4000, 0, 0.5, ""},
                      SHORT = {"short", 100, 3, 2, 50, 0, 0.7, ""};

static enum { SOUND, BROKEN, WRONG } manner;
static atomic_int listings, batches;
static pz_backend other;
static const pz_backend *const BACKENDS[] = {&pz_cpu_backend, &other, NULL};

static bool list(const pz_options *options, GArray *devices, pz_error *error) {
    listings++;
    pz_cpu_backend.list(options, devices, error);
    g_array_index(devices, pz_device, 0).backend = &other;
    g_array_index(devices, pz_device, 0).is_host = false;
    return true;
}

static bool predict(void *handle, int lane, const pz_queries *queries, pz_error *error) {
    batches++;
    const double none[3] = {0}, alike[3] = {1, 0.2, 0.3};
    for (int q = 0; manner == WRONG && q < queries->count; q++)
        queries->offer(queries, q, &(pz_evidence){.rough = none, .exact = alike});
    return manner == BROKEN ? pz_fail(error, PZ_FAILED, "it caught fire")
                            : manner == WRONG || pz_cpu_backend.predict(handle, lane, queries, error);
}

static void keep_notice(void *notices, const char *text) {
    g_string_append(notices, text);
}

/* Returns the notices. */
static char *run_on(const scenario *test, const char *devices) {
    g_auto(setting) made = setting_for(test);
    g_autoptr(pz_options) options = options_from(devices);
    listings = batches = 0;
    g_autoptr(pz_predictor) predictor = pz_predictor_on(BACKENDS, made.model, options, NULL);
    GString *notices = g_string_new("");
    g_auto(verdicts) found =
        predict_with(predictor, &made, &(pz_observer){.notice = keep_notice, .context = notices});
    g_auto(verdicts) expected = predict_exactly(&made);
    assert_alike(&made, &found, &expected);
    double cases = 0;
    for (size_t w = 0; pz_pool_worker(predictor->pool, w); w++)
        cases += pz_pool_worker(predictor->pool, w)->units;
    g_assert_cmpfloat(cases, ==, made.count);
    return g_string_free(notices, FALSE);
}

static void test_shared(void) {
    manner = SOUND;
    g_autofree char *notices = run_on(&LONG, "devices=cpu,other threads=3");
    g_assert_cmpstr(notices, ==, "");
    g_assert_cmpint(batches, >, 0);
}

static void test_broken(void) {
    manner = BROKEN;
    g_autofree char *notices = run_on(&LONG, "devices=cpu,other");
    assert_holds(notices, "it caught fire");
    g_autofree char *at_once = run_on(&SHORT, "devices=other,cpu");
    assert_holds(at_once, "it caught fire");
}

static void test_wrong(void) {
    manner = WRONG;
    g_autofree char *notices = run_on(&LONG, "devices=cpu,other");
    assert_holds(notices, "differs from the reference");
}

static void test_small_job(void) {
    manner = SOUND;
    g_free(run_on(&SHORT, "devices=auto"));
    g_assert_cmpint(listings, ==, 0);
    g_assert_cmpint(batches, ==, 0);
}

static bool refuse(void *context G_GNUC_UNUSED, const pz_progress *progress) {
    g_assert_cmpstr(progress->unit, ==, "cases");
    return false;
}

static void test_interrupted(void) {
    g_auto(setting) made = setting_for(&LONG);
    g_autoptr(pz_predictor) predictor = pz_predictor_new(made.model, NULL, NULL);
    pz_error error = {0};
    g_assert_false(pz_predict(predictor, made.count, made.queries, NULL, NULL, NULL,
                              &(pz_observer){.progress = refuse}, &error));
    g_assert_cmpint(error.status, ==, PZ_INTERRUPTED);
    made.count = 1;
    g_auto(verdicts) found = predict_with(predictor, &made, NULL), expected = predict_exactly(&made);
    assert_alike(&made, &found, &expected);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    other = pz_cpu_backend;
    other.name = "other";
    other.list = list;
    other.predict = predict;
    g_test_add_func("/shared", test_shared);
    g_test_add_func("/broken", test_broken);
    g_test_add_func("/wrong", test_wrong);
    g_test_add_func("/small-job", test_small_job);
    g_test_add_func("/interrupted", test_interrupted);
    return g_test_run();
}
