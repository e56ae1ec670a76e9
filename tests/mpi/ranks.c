/* Runs as three ranks. The first makes one pool after another, and the others serve it. */
#include <string.h>

#include "backend/backends.h"
#include "backend/mpi/cluster.h"
#include "cards.h"
#include "engine/brute.h"
#include "engine/tables.h"
#include "search/result.h"
#include "search/search.h"

static const pz_backend *const backends[] = {&pz_cpu_backend, &card_backend, &pz_mpi_backend, NULL};

/* It has a block for each device. */
static const scenario wide = {"wide", 30, 60, 2, 0, "max-size=3 top=40"};

static pz_pool *pool_of(const char *devices, const char *timeout, pz_error *error) {
    g_autoptr(pz_options) options = pz_options_new();
    pz_options_set(options, "devices", devices, NULL);
    pz_options_set(options, "device-timeout", timeout, NULL);
    pz_options_set(options, "threads", "2", NULL);
    return pz_pool_new(backends, options, error);
}

/* Card 0 goes to rank 0, and the other to rank 1. */
static pz_pool *pool_with(habit remote) {
    g_autofree char *devices = g_strdup_printf("card:0,card:%d", remote);
    pz_pool *pool = pool_of(devices, remote == HANGS ? "2" : "60", NULL);
    g_assert_nonnull(pool);
    return pool;
}

static void keep_notice(void *notices, const char *text) {
    g_string_append(notices, text);
}

/* Compares a search with brute force, and returns its notices. */
static char *check_search(pz_pool *pool, const scenario *test) {
    g_autoptr(pz_table) table = table_for(test);
    g_autoptr(pz_options) options = options_for(test);
    g_auto(pz_plan) plan = {0};
    plan_for(&plan, table, options);
    pz_observer observer = {.notice = keep_notice, .context = g_string_new("")};
    pz_error error = {0};
    g_autoptr(pz_result) result = pz_search_on(pool, &plan, table, options, &observer, &error);
    g_assert_cmpstr(error.message, ==, "");
    g_autofree char *found = ranking_of(result), *expected = ranking_by_brute_force(table, options);
    g_assert_cmpstr(found, ==, expected);
    return g_string_free(observer.context, FALSE);
}

static void test_each_card_once(void) {
    const char *expected[] = {"cpu *",
                              "card posing",
                              "mpi rank 1 on *, cpu:0, *",
                              "mpi rank 1 on *, card:1, posing",
                              "mpi rank 2 on *, cpu:0, *",
                              "mpi rank 2 on *, card:2, posing"};
    g_autoptr(pz_pool) pool = pool_of("cpu,card:0,card:1,card:2", "60", NULL);
    g_autofree char *notices = check_search(pool, &wide);
    g_assert_cmpstr(notices, ==, "");
    for (size_t w = 0; w < G_N_ELEMENTS(expected); w++) {
        const pz_worker *worker = pz_pool_worker(pool, w);
        g_autofree char *name = g_strdup_printf("%s %s", worker->device.backend->name, worker->device.name);
        g_assert_true(g_pattern_match_simple(expected[w], name));
        g_assert_cmpint(worker->device.lanes, ==, 2);
        g_assert_cmpfloat(worker->seconds, >, 0);
    }
    g_assert_null(pz_pool_worker(pool, G_N_ELEMENTS(expected)));
}

/* Rank 0's own card is set aside, so that all the work travels. */
static pz_pool *remote_pool(void) {
    pz_pool *pool = pool_of("card:0,card:1,card:2", "60", NULL);
    pz_pool_worker(pool, 0)->failed = true;
    return pool;
}

/* They have too few subsets for the scout, so all that is ranked comes from the devices. */
static void test_problems_travel(void) {
    static const scenario tests[] = {
        {"grouped", 45, 9, 3, GROUPED | LONER, "max-size=4 top=80 metric=balanced"},
        {"kept", 41, 10, 2, OUTLIERS | OFFSET, "keep=2,7 max-size=5 top=50 priors=empirical"},
        {"ties", 30, 11, 2, DISCRETE | SEPARABLE, "min-size=2 max-size=11 top=300"},
        {"large", 300, 8, 4, 0, "max-size=2 top=30 sigma=0.2"}};
    g_autoptr(pz_pool) pool = remote_pool();
    for (size_t t = 0; t < G_N_ELEMENTS(tests); t++) {
        g_autofree char *notices = check_search(pool, &tests[t]);
        g_assert_cmpstr(notices, ==, "");
    }
}

static void test_faults(void) {
    const char *told[] = {[FAILS_SELF_TEST] = "self-test",
                          [FAILS_TO_LOAD] = "failed: out of memory",
                          [FAILS_TO_SCREEN] = "failed: the card fell off the bus",
                          [HANGS] = "does not answer",
                          [DROPS] = "all its work is redone"};
    for (habit fault = FAILS_SELF_TEST; fault <= DROPS; fault++) {
        g_autoptr(pz_pool) pool = pool_with(fault);
        g_autofree char *notices = check_search(pool, &wide);
        g_test_message("%s", notices);
        g_assert_nonnull(strstr(notices, "mpi:0 (rank 1"));
        g_assert_nonnull(strstr(notices, told[fault]));
        g_assert_false(g_pattern_match_simple("*cannot be used*cannot be used*", notices));
    }
}

static void test_missing_device(void) {
    pz_error error = {0};
    g_assert_null(pool_of("card:99", "60", &error));
    g_assert_cmpint(error.status, ==, PZ_BAD_INPUT);
    g_assert_true(g_pattern_match_simple("rank 0 on *: --devices: there is no card:99*", error.message));
}

typedef struct {
    int limit, reported;
} countdown;

static void tighten(const pz_batch *batch, pz_bar *bars) {
    countdown *state = batch->context;
    state->limit = MAX(state->limit - 1, AWAITED_LIMIT);
    for (int size = batch->sheet->min_size; size <= batch->sheet->max_size; size++)
        bars[size] = (pz_bar){.limit = state->limit};
}

static void note(const pz_batch *batch, pz_candidate *candidates, size_t count G_GNUC_UNUSED) {
    ((countdown *)batch->context)->reported = candidates->cost;
}

static bool once_reported(const pz_batch *batch) {
    return ((const countdown *)batch->context)->reported > 0;
}

static pz_sweep *sweep_for(const scenario *test) {
    g_autoptr(pz_table) table = table_for(test);
    g_autoptr(pz_options) options = options_for(test);
    g_auto(pz_plan) plan = {0};
    plan_for(&plan, table, options);
    return pz_search_prepare(&plan, table, options, 1, NULL);
}

static void test_long_batch_hears_news(void) {
    g_autoptr(pz_pool) pool = pool_with(LINGERS);
    g_autoptr(pz_sweep) sweep = sweep_for(&wide);
    countdown state = {.limit = AWAITED_LIMIT + 4};
    pz_batch batch = {sweep->space->sheets, 0, 1, sweep->cases, 1, 0, tighten, note, once_reported, &state};
    g_assert_true(pz_sweep_screen(sweep, pz_pool_worker(pool, 1)->lanes, &batch, NULL));
    g_assert_cmpint(state.reported, ==, AWAITED_LIMIT);
}

enum { RANKS = 3, JOBS = 20 };

static void run_jobs(pz_pool *pool, int rounds) {
    for (int round = 0; round < rounds; round++) {
        pz_job *jobs[JOBS];
        for (int j = 0; j < JOBS; j++)
            jobs[j] = &sweep_for(&(scenario){"job", 60, 30, 2, 0, "max-size=1 top=1"})->job;
        g_assert_true(pz_dispatch(pool, jobs, JOBS, NULL, NULL));
        for (int j = 0; j < JOBS; j++)
            pz_sweep_free((pz_sweep *)jobs[j]);
    }
}

static void weigh_heaps(double *bytes) {
    g_autoptr(pz_pool) pool = remote_pool();
    for (int rank = 0; rank < RANKS; rank++)
        bytes[rank] = g_ascii_strtod(pz_pool_worker(pool, rank)->device.detail, NULL);
}

/* A problem takes 43 kB, so to keep them would cost 13 MB in all. */
static void test_memory_stays_flat(void) {
    double before[RANKS], after[RANKS];
    g_autoptr(pz_pool) pool = remote_pool();
    run_jobs(pool, 2);
    weigh_heaps(before);
    run_jobs(pool, 15);
    weigh_heaps(after);
    for (int rank = 0; rank < RANKS; rank++) {
        g_test_message("rank %d grew by %.0f bytes", rank, after[rank] - before[rank]);
        g_assert_cmpfloat(after[rank] - before[rank], <, 1e6);
    }
}

int main(int count, char **words) {
    pz_error error = {0};
    pz_cluster_join(backends, words, &error);
    g_assert_cmpstr(error.message, ==, "");
    if (pz_launched_rank() > 0)
        return 0;
    g_test_init(&count, &words, NULL);
    g_test_add_func("/ranks/each-card-once", test_each_card_once);
    g_test_add_func("/ranks/problems-travel", test_problems_travel);
    g_test_add_func("/ranks/missing-device", test_missing_device);
    g_test_add_func("/ranks/long-batch-hears-news", test_long_batch_hears_news);
    g_test_add_func("/ranks/memory-stays-flat", test_memory_stays_flat);
    g_test_add_func("/ranks/faults", test_faults);
    int status = g_test_run();
    pz_cluster_end(1);
    return status;
}
