#include "bench/bench.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/observer.h"
#include "base/text.h"
#include "bench/workload.h"

#define ENOUGH_SECONDS 1.0 /* a shorter search is run again, and its best time counts */
enum { MOST_RUNS = 5 };

typedef struct {
    const char *name;
    const pz_table *table;
    pz_table *generated;
    pz_options *options;
    pz_plan plan;
    char *checksum; /* of the first ranking */
    const char *first_devices;
    double needed, rate_of_parts;
} workload;

typedef struct {
    pz_bench *bench;
    const pz_observer *observer;
    GArray *workloads;
    double peak_of_parts;
} bench_run;

static void workload_clear(void *data) {
    workload *load = data;
    pz_table_free(load->generated);
    pz_options_free(load->options);
    pz_plan_clear(&load->plan);
    g_free(load->checksum);
}

static bool add_workload(bench_run *run, workload load, pz_error *error) {
    bool planned = pz_plan_pool(&load.plan, load.table, load.options, run->observer, error) &&
                   pz_plan_sizes(&load.plan, load.table, load.options, error);
    g_autofree char *name = g_strdup_printf("%zu x %d to size %d at sigma %s", load.table->cases,
                                            load.plan.features + load.plan.kept, load.plan.max_size,
                                            pz_number_text("%g", load.options->sigma).text);
    load.name = g_string_chunk_insert(run->bench->texts, name);
    g_array_append_val(run->workloads, load);
    return planned;
}

static bool add_generated(bench_run *run, const pz_options *options, int cases, int features, int size,
                          double sigma, pz_error *error) {
    workload load = {.generated = pz_generated_table(cases, features, options->seed),
                     .options = pz_options_copy(options)};
    load.table = load.generated;
    load.options->sigma = sigma;
    load.options->max_size = options->max_size ? options->max_size : size;
    return add_workload(run, load, error);
}

static pz_device_times times_of(const pz_pool *pool) {
    pz_device_times most = {0};
    const pz_worker *worker = NULL;
    for (size_t w = 0; (worker = pz_pool_worker(pool, w)); w++) {
        pz_device_times times = worker->device.backend->times(worker->handle);
        most.transfer = MAX(most.transfer, times.transfer / worker->device.lanes);
        most.compute = MAX(most.compute, times.compute / worker->device.lanes);
    }
    return most;
}

static bool search_once(const bench_run *run, pz_pool *pool, workload *load, pz_timing *timing,
                        pz_error *error) {
    pz_device_times before = times_of(pool);
    double began = pz_now();
    g_autoptr(pz_sweep) sweep =
        pz_search_prepare(&load->plan, load->table, load->options, pz_pool_threads(pool), NULL);
    if (!pz_dispatch(pool, (pz_job *[]){&sweep->job}, 1, run->observer, error))
        return false;
    double seconds = pz_now() - began;
    if (seconds < timing->seconds) {
        pz_device_times after = times_of(pool);
        timing->seconds = seconds;
        timing->on = (pz_device_times){after.transfer - before.transfer, after.compute - before.compute};
    }
    g_autofree char *checksum = pz_ranking_checksum(sweep);
    if (!load->checksum) {
        load->checksum = g_strdup(checksum);
        load->first_devices = timing->devices;
        load->needed = pz_needed_products(sweep, load->options->seed);
    }
    return strcmp(checksum, load->checksum) == 0 ||
           pz_fail(error, PZ_FAILED, "%s: the ranking on %s differs from that on %s", load->name,
                   timing->devices, load->first_devices);
}

static bool time_workload(const bench_run *run, pz_pool *pool, workload *load, pz_timing timing, bool in_mix,
                          pz_error *error) {
    pz_notify(run->observer, "Timing %s on %s.", load->name, timing.devices);
    timing.workload = load->name;
    timing.subsets = (double)load->plan.subsets;
    timing.seconds = INFINITY;
    double began = pz_now();
    for (int count = 0; count < MOST_RUNS && pz_now() - began < ENOUGH_SECONDS; count++)
        if (!search_once(run, pool, load, &timing, error))
            return false;
    double rate = timing.subsets / timing.seconds;
    timing.needed = load->needed;
    timing.over_parts = pz_pool_worker(pool, 1) ? rate / load->rate_of_parts : NAN;
    load->rate_of_parts += in_mix ? rate : 0;
    g_array_append_val(run->bench->timings, timing);
    return true;
}

/* `devices` names one device, or all of those that were timed with `in_mix`. */
static bool time_devices(bench_run *run, const pz_options *options, const char *devices, bool in_mix,
                         pz_error *error) {
    pz_options chosen = *options;
    chosen.devices = g_string_chunk_insert(run->bench->texts, devices);
    double began = pz_now();
    g_autoptr(pz_pool) pool = pz_pool_new(pz_backends, &chosen, error);
    if (!pool)
        return false;
    pz_timing timing = {.devices = chosen.devices,
                        .name = "together",
                        .start_up = pz_now() - began,
                        .peak = run->peak_of_parts};
    if (!pz_pool_worker(pool, 1)) {
        const pz_worker *only = pz_pool_worker(pool, 0);
        g_autofree char *name = g_strdup_printf("%s (%s)", only->device.name, only->device.detail);
        timing.name = g_string_chunk_insert(run->bench->texts, name);
        timing.peak = only->device.backend->peak(only->handle, error);
        timing.peak *= only->device.backend == pz_backends[0] ? only->device.lanes : 1;
        run->peak_of_parts += in_mix ? timing.peak : 0;
    }
    for (guint w = 0; timing.peak > 0 && w < run->workloads->len; w++)
        if (!time_workload(run, pool, &g_array_index(run->workloads, workload, w), timing, in_mix, error))
            return false;
    return timing.peak > 0;
}

/* Under "auto" every usable device is timed, but a card that two back ends see joins the mix only once. */
static bool time_all(bench_run *run, const pz_options *options, pz_error *error) {
    g_autoptr(GArray) named = pz_named_devices(pz_backends, options, error);
    if (!named)
        return false;
    g_autoptr(GArray) listings = named->len ? NULL : pz_list_devices(pz_backends, options);
    for (guint b = 0; listings && b < listings->len; b++) {
        const GArray *listed = g_array_index(listings, pz_listing, b).devices;
        g_array_append_vals(named, listed->data, listed->len);
    }
    g_autoptr(GString) mix = g_string_new("");
    for (guint d = 0; d < named->len; d++) {
        const pz_device *device = &g_array_index(named, pz_device, d);
        if (listings && d > 0 && device->unusable[0])
            continue;
        bool in_mix = !listings || device->is_host || !pz_auto_skips(listings, device);
        g_autofree char *label = g_strdup_printf("%s:%d", device->backend->name, device->index);
        if (!time_devices(run, options, label, in_mix, error))
            return false;
        if (in_mix)
            g_string_append_printf(mix, "%s%s", mix->len ? "," : "", label);
    }
    return !strchr(mix->str, ',') || time_devices(run, options, mix->str, false, error);
}

bool pz_bench_run(pz_bench *bench, const pz_table *table, const pz_options *options,
                  const pz_observer *observer, pz_error *error) {
    *bench = (pz_bench){g_array_new(FALSE, FALSE, sizeof(pz_timing)), g_string_chunk_new(256)};
    g_autoptr(GArray) workloads = g_array_new(FALSE, FALSE, sizeof(workload));
    g_array_set_clear_func(workloads, workload_clear);
    bench_run run = {bench, observer, workloads, 0};
    if (!pz_plan_is_plain(options, error))
        return false;
    bool planned =
        table ? add_workload(&run, (workload){.table = table, .options = pz_options_copy(options)}, error)
              : add_generated(&run, options, 140, 20, 20, 0.2, error) &&
                    add_generated(&run, options, 62, 80, 6, 0.24, error);
    return planned && time_all(&run, options, error);
}

void pz_bench_clear(pz_bench *bench) {
    g_array_unref(bench->timings);
    g_string_chunk_free(bench->texts);
}
