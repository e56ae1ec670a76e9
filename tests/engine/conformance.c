/* One suite for every back end and instruction set. Paths are /conformance/BACKEND/..., and /small/BACKEND
 * for a part that suits simulators. Choose with -r. Each runs on every device of the back end, or is skipped.
 */
#include "engine/audit.h"
#include "engine/brute.h"
#include "engine/tables.h"
#include "search/result.h"
#include "search/search.h"

static const scenario scenarios[] = {
    {"small-two", 17, 9, 2, OUTLIERS, "sigma=0.3 max-size=4"},
    {"small-many", 20, 6, 3, GROUPED | DISCRETE, "metric=balanced keep=2 max-size=4"},
    {"three-cases", 3, 2, 2, 0, "max-size=2"},
    {"one-feature", 17, 1, 2, 0, "sigma=0.7"},
    {"only-kept", 17, 2, 2, 0, "keep=1,2"},
    {"wide", 17, 130, 2, 0, "sigma=0.4 max-size=2 top=50"},
    {"bands", 17, 70, 2, 0, "sigma=0.24 max-size=3"},
    {"all-sizes", 63, 13, 2, 0, "sigma=0.2 max-size=13"},
    {"middle-sizes", 17, 14, 3, 0, "min-size=6 max-size=8 priors=empirical"},
    {"staircase", 64, 22, 2, 0, "max-size=4 top=1"},
    {"outliers", 65, 65, 2, OUTLIERS, "sigma=0.3 max-size=2"},
    {"outliers-minmax", 63, 16, 4, OUTLIERS, "scale=minmax sigma=0.05 max-size=4"},
    {"offset", 64, 16, 2, OFFSET, "max-size=4"},
    {"unscaled", 17, 16, 2, OFFSET, "scale=none sigma=30 max-size=4"},
    {"ties", 64, 18, 2, DISCRETE, "max-size=4 top=300"},
    {"ties-narrow", 65, 16, 3, DISCRETE, "sigma=0.02 priors=empirical max-size=4"},
    {"flood", 17, 30, 2, SEPARABLE, "max-size=4 top=100"},
    {"tiny-sigma", 63, 16, 2, 0, "sigma=0.001 max-size=4"},
    {"absurdly-tiny-sigma", 17, 12, 2, OUTLIERS, "sigma=1e-25 max-size=4"},
    {"huge-sigma", 65, 16, 2, 0, "sigma=20 max-size=4"},
    {"absurdly-huge-sigma", 17, 12, 2, 0, "sigma=3e4 max-size=4"},
    {"groups", 65, 16, 3, GROUPED, "metric=balanced max-size=4"},
    {"loner", 63, 16, 3, LONER | GROUPED, "metric=balanced sigma=0.3 max-size=3"},
    {"kept", 64, 20, 2, 0, "keep=3,11,20 min-size=4 max-size=6 sigma=0.5"},
    {"many-cases", 300, 20, 2, 0, "sigma=0.3 max-size=3"},
    {"many-classes", 300, 12, 26, 0, "metric=balanced max-size=3 top=40"},
    {"everything-ranked", 17, 12, 2, 0, "max-size=12 top=1000000"},
};
enum { SMALL = 2 }; /* the first scenarios */

/* Classes differ here by less than a float resolves, but by more than a tie. */
static const scenario delicate = {"delicate", 17, 12, 2, 0, "sigma=2000 max-size=4"};
/* So many close neighbours of one class would overflow the CPU's integer sums. */
static const scenario crowded = {"crowded", 70000, 2, 2, LOPSIDED, "sigma=100 priors=empirical max-size=2"};

typedef struct {
    const char *path, *backend, *isa;
    pz_pool *pool;
} target;

static target targets[] = {
    {"cpu/vnni", "cpu", "avx512vnni", NULL}, {"cpu/avx512", "cpu", "avx512", NULL},
    {"cpu/avx2", "cpu", "avx2", NULL},       {"cpu/baseline", "cpu", "baseline", NULL},
    {"opencl", "opencl", "auto", NULL},      {"cuda", "cuda", "auto", NULL},
};

typedef struct {
    target *on;
    const scenario *test;
} trial;

static int tests_begun;

/* Only a missing device skips a test: one that fails to open, fails it. */
static pz_pool *pool_of(target *on) {
    tests_begun++;
    g_autoptr(pz_options) options = pz_options_new();
    pz_options_set(options, "devices", on->backend, NULL);
    pz_options_set(options, "isa", on->isa, NULL);
    pz_options_set(options, "threads", "3", NULL);
    pz_error error = {0};
    if (!on->pool)
        on->pool = pz_pool_new(pz_backends, options, &error);
    if (error.status == PZ_BAD_INPUT)
        g_test_skip(error.message);
    else
        g_assert_cmpstr(error.message, ==, "");
    return on->pool;
}

static char *expected[G_N_ELEMENTS(scenarios)];

static void test_ranking(const void *data) {
    const trial *run = data;
    if (!pool_of(run->on))
        return;
    g_autoptr(pz_table) table = table_for(run->test);
    g_autoptr(pz_options) options = options_for(run->test);
    g_auto(pz_plan) plan = {0};
    plan_for(&plan, table, options);
    pz_error error = {0};
    g_autoptr(pz_result) result = pz_search_on(run->on->pool, &plan, table, options, NULL, &error);
    g_assert_cmpstr(error.message, ==, "");
    g_autofree char *found = ranking_of(result);
    char **wanted = &expected[run->test - scenarios];
    *wanted = *wanted ? *wanted : ranking_by_brute_force(table, options);
    g_assert_cmpstr(found, ==, *wanted);
}

/* Holds out a few cases, each by itself, and then several together. */
static pz_findings audit(const trial *run, int stage, double margin) {
    g_autoptr(pz_table) table = table_for(run->test);
    g_autoptr(pz_options) options = options_for(run->test);
    g_auto(pz_plan) plan = {0};
    plan_for(&plan, table, options);
    plan.max_size = plan.subsets > 20000 ? MAX(plan.max_size - 1, plan.min_size) : plan.max_size;
    g_autoptr(pz_sweep) sweep = pz_search_prepare(&plan, table, options, 1, NULL);
    sweep->work.margin = margin;

    pz_findings findings = {0};
    pz_error error = {0};
    const int *cases = pz_sweep_cases(sweep, 0);
    const pz_worker *worker = NULL;
    for (size_t w = 0; (worker = pz_pool_worker(run->on->pool, w)); w++) {
        for (int at = 0; at < sweep->case_count; at += sweep->case_count / 4 + 1)
            pz_audit(&worker->device, worker->handle, sweep, stage, cases + at, 1, &findings, &error);
        pz_audit(&worker->device, worker->handle, sweep, stage, cases, MIN(sweep->case_count, 3), &findings,
                 &error);
    }
    g_assert_cmpstr(error.message, ==, "");
    return findings;
}

static int stages_of(const trial *run) {
    return pz_pool_worker(run->on->pool, 0)->device.backend->stages;
}

static void test_screen(const void *data) {
    const trial *run = data;
    for (int stage = 1; pool_of(run->on) && stage <= stages_of(run); stage++) {
        pz_findings findings = audit(run, stage, 1);
        g_test_message("stage %d was certain of errors that cost %g of %g", stage, findings.found,
                       findings.cost);
        g_assert_cmpuint(findings.overcharged, ==, 0);
        g_assert_cmpuint(findings.missing, ==, 0);
        g_assert_cmpuint(findings.strays, ==, 0);
    }
}

static void test_margin_is_needed(const void *data) {
    const trial *run = data;
    if (!pool_of(run->on))
        return;
    uint64_t without = 0;
    for (int stage = 1; stage <= stages_of(run); stage++) {
        g_assert_cmpuint(audit(run, stage, 1).overcharged, ==, 0);
        without += audit(run, stage, 0).overcharged;
    }
    g_assert_cmpuint(without, >, 0);
}

static void add(const char *suite, target *on, const char *kind, const scenario *test,
                GTestDataFunc function) {
    g_autofree char *path = g_strjoin("/", suite, on->path, kind, test->name, NULL);
    g_test_add_data_func_full(path, g_memdup2(&(trial){on, test}, sizeof(trial)), function, g_free);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    for (target *on = targets; on < targets + G_N_ELEMENTS(targets); on++) {
        for (size_t s = 0; s < G_N_ELEMENTS(scenarios); s++) {
            add(s < SMALL ? "/small" : "/conformance", on, "ranking", &scenarios[s], test_ranking);
            add(s < SMALL ? "/small" : "/conformance", on, "screen", &scenarios[s], test_screen);
        }
        add("/conformance", on, "margin", &delicate, test_margin_is_needed);
        if (g_str_equal(on->backend, "cpu"))
            add("/conformance", on, "screen", &crowded, test_screen);
    }
    int status = g_test_run();
    for (size_t t = 0; t < G_N_ELEMENTS(targets); t++)
        pz_pool_free(targets[t].pool);
    if (!tests_begun)
        g_printerr("no test was run; choose a part with -r, as in -r /small/opencl\n");
    return tests_begun ? status : 1;
}
