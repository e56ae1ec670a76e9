/* Injects each kind of fault at each call of the back-end interface, into a second device beside the CPU. */
#include <string.h>

#include "backend/backends.h"
#include "base/error.h"
#include "engine/brute.h"
#include "engine/tables.h"
#include "search/result.h"
#include "search/search.h"

typedef enum { FAILS, HANGS, DROPS, OVERCHARGES, DROPS_THEN_FAILS, DROPS_ONCE } fault;

/* A device that goes wrong stays wrong. A hung call waits until the test lets it go. */
static struct {
    _Atomic fault kind;
    atomic_int countdown, open_handles, hanging;
    atomic_bool struck, released;
} plot;

static bool works(pz_error *error) {
    if (--plot.countdown != 0)
        return true;
    plot.struck = true;
    plot.hanging++;
    while (plot.kind == HANGS && !plot.released)
        g_usleep(1000);
    plot.hanging--;
    return plot.kind != FAILS || pz_fail(error, PZ_FAILED, "out of memory");
}

static const pz_backend faulty_backend;

static bool list(const pz_options *options, GArray *devices, pz_error *error) {
    if (!works(error) || !pz_cpu_backend.list(options, devices, error))
        return false;
    pz_device *device = &g_array_index(devices, pz_device, devices->len - 1);
    device->backend = &faulty_backend;
    device->is_host = false;
    return true;
}

static void *open_device(const pz_device *device, const pz_options *options, pz_error *error) {
    plot.open_handles++;
    if (works(error))
        return pz_cpu_backend.open(device, options, error);
    plot.open_handles--;
    return NULL;
}

static bool load(void *handle, int lane, const pz_work *work, pz_error *error) {
    return works(error) && pz_cpu_backend.load(handle, lane, work, error);
}

typedef struct {
    pz_batch batch;
    const pz_batch *real;
} wrapped;

static void submit_wrongly(const pz_batch *batch, pz_candidate *candidates, size_t count) {
    for (size_t c = 0; c < count; c++)
        candidates[c].cost += 1000;
    const pz_batch *real = ((const wrapped *)batch)->real;
    real->submit(real, candidates, plot.kind == OVERCHARGES ? count : 0);
}

static bool screen(void *handle, int lane, const pz_batch *batch, pz_error *error) {
    if (plot.struck && plot.kind == DROPS_THEN_FAILS)
        return pz_fail(error, PZ_FAILED, "the device was lost");
    if (!works(error))
        return false;
    wrapped twisted = {*batch, batch};
    if (plot.struck && plot.kind >= DROPS)
        twisted.batch.submit = submit_wrongly;
    if (plot.kind == DROPS_ONCE)
        plot.struck = false;
    return pz_cpu_backend.screen(handle, lane, &twisted.batch, error);
}

static void close_device(void *handle) {
    works(NULL);
    pz_cpu_backend.close(handle);
    plot.open_handles--;
}

static const pz_backend faulty_backend = {.name = "faulty",
                                          .stages = 1,
                                          .list = list,
                                          .open = open_device,
                                          .load = load,
                                          .screen = screen,
                                          .close = close_device};
static const pz_backend *const backends[] = {&pz_cpu_backend, &faulty_backend, NULL};

static void keep_notice(void *notices, const char *text) {
    g_string_append(notices, text);
}

/* Returns the ranking, or NULL. */
static char *search_with(const scenario *test, fault kind, int call, GString *notices, pz_error *error) {
    plot.kind = kind;
    plot.countdown = call;
    plot.struck = plot.released = false;
    g_autoptr(pz_table) table = table_for(test);
    g_autoptr(pz_options) options = options_for(test);
    pz_options_set(options, "device-timeout", kind == HANGS ? "0.3" : "60", NULL);
    g_auto(pz_plan) plan = {0};
    plan_for(&plan, table, options);
    pz_pool *pool = pz_pool_new(backends, options, error);
    pz_observer observer = {.notice = keep_notice, .context = notices};
    g_autoptr(pz_result) result = pool ? pz_search_on(pool, &plan, table, options, &observer, error) : NULL;
    pz_pool_free(pool);

    /* What was left behind now wakes up, and must find all that it uses still there. */
    plot.released = true;
    while (plot.open_handles > 0 || plot.hanging > 0)
        g_usleep(1000);
    return result && !error->status ? ranking_of(result) : NULL;
}

/* Too few subsets for the scout, so all that is ranked comes from the devices. */
static const scenario mixed = {"mixed", 40, 9, 2, 0, "max-size=3 top=60 threads=1 devices=faulty,cpu"};
static const scenario alone = {"alone", 40, 9, 2, 0, "max-size=3 top=60 threads=1 devices=faulty"};

static void test_each_call(const void *data) {
    fault kind = GPOINTER_TO_INT(data);
    g_autoptr(pz_table) table = table_for(&mixed);
    g_autoptr(pz_options) options = options_for(&mixed);
    g_autofree char *expected = ranking_by_brute_force(table, options);
    int call = 1, told = 0;
    for (; call == 1 || plot.struck; call++) {
        g_autoptr(GString) notices = g_string_new("");
        pz_error error = {0};
        g_autofree char *found = search_with(&mixed, kind, call, notices, &error);
        if (call == 1 && kind <= HANGS) { /* a named device that cannot even be listed is missing */
            g_assert_nonnull(strstr(error.message, "--devices"));
            continue;
        }
        g_assert_cmpstr(error.message, ==, "");
        g_assert_cmpstr(found, ==, expected);
        told += strstr(notices->str, "faulty:0") != NULL;
    }
    g_assert_cmpint(call, >=, 9);
    g_assert_cmpint(told, >=, 5);
}

static void test_no_device_left(void) {
    for (fault kind = FAILS; kind <= DROPS_THEN_FAILS; kind++) {
        g_autoptr(GString) notices = g_string_new("");
        pz_error error = {0};
        g_assert_null(search_with(&alone, kind, 6, notices, &error));
        g_assert_cmpint(error.status, ==, PZ_FAILED);
        g_assert_cmpstr(error.message, ==, "no device is left to work on");
    }
}

/* The search is one batch, so a glitch there leaves nothing to rank. */
static void test_nothing_found(void) {
    g_autoptr(GString) notices = g_string_new("");
    pz_error error = {0};
    g_assert_null(search_with(&alone, DROPS_ONCE, 6, notices, &error));
    g_assert_nonnull(strstr(error.message, "rejected every subset"));
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_data_func("/faults/fails", GINT_TO_POINTER(FAILS), test_each_call);
    g_test_add_data_func("/faults/hangs", GINT_TO_POINTER(HANGS), test_each_call);
    g_test_add_data_func("/faults/drops", GINT_TO_POINTER(DROPS), test_each_call);
    g_test_add_data_func("/faults/overcharges", GINT_TO_POINTER(OVERCHARGES), test_each_call);
    g_test_add_data_func("/faults/drops-then-fails", GINT_TO_POINTER(DROPS_THEN_FAILS), test_each_call);
    g_test_add_func("/faults/no-device-left", test_no_device_left);
    g_test_add_func("/faults/nothing-found", test_nothing_found);
    return g_test_run();
}
