/* How far one coordinator scales:  mpirun -n 3 --oversubscribe --bind-to none build/tests/mpi/cluster_scaling
 *
 * The other ranks pose as GPUs that sleep for as long as their batches would take. First the real dispatcher
 * drives them, which gives the costs of a batch. Then the real schedule runs on a simulated clock with those
 * costs, for more GPUs than one machine can pose as. */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "backend/backends.h"
#include "backend/mpi/cluster.h"
#include "base/observer.h"
#include "engine/sweep.h"

enum { CASES = 62, FEATURES = 200, MAX_SIZE = 8, POSING = 256, PINGS = 40 };
enum { LANES = 2 }; /* as on a real GPU; but here each has half its speed, even while the other waits */
#define POSED_SECONDS 30.0 /* that the job would take if nothing were lost */
#define PING_SECONDS 0.075
#define UNEVEN 0.3 /* a batch takes up to this much more or less than its subsets suggest */

static double seconds_for(double subsets, double speed, GRand *random) {
    return subsets / speed * g_rand_double_range(random, 1 - UNEVEN, 1 + UNEVEN);
}

/* The GPUs. */

typedef struct {
    const pz_space *space;
    GRand *random;
} sleeper;

static const pz_backend sleeping_backend;

/* Rank 0 only coordinates. */
static bool list(const pz_options *options G_GNUC_UNUSED, GArray *devices, pz_error *error G_GNUC_UNUSED) {
    for (int index = 0; index < POSING && pz_launched_rank() > 0; index++)
        g_array_append_vals(devices, &(pz_device){&sleeping_backend, index, "asleep", .lanes = LANES}, 1);
    return true;
}

static void *open_device(const pz_device *device, const pz_options *options G_GNUC_UNUSED,
                         pz_error *error G_GNUC_UNUSED) {
    return g_memdup2(&(sleeper){NULL, g_rand_new_with_seed(device->index)}, sizeof(sleeper));
}

static bool load(void *handle, int lane G_GNUC_UNUSED, const pz_work *work, pz_error *error G_GNUC_UNUSED) {
    ((sleeper *)handle)->space = work->space;
    return true;
}

/* An empty batch is a ping, and is answered with how many microseconds it really lasted. */
static bool screen(void *handle, int lane G_GNUC_UNUSED, const pz_batch *batch,
                   pz_error *error G_GNUC_UNUSED) {
    const sleeper *gpu = handle;
    double began = pz_now(), speed = (double)gpu->space->subsets / POSING / LANES / POSED_SECONDS;
    double subsets =
        (double)pz_space_subsets_in(gpu->space, batch->sheet, batch->first_block, batch->end_block);
    bool ping = batch->first_block == batch->end_block;
    double until = began + seconds_for(ping ? PING_SECONDS * speed : subsets, speed, gpu->random);
    while (pz_now() < until && !batch->abandoned(batch))
        g_usleep((gulong)(fmax(fmin(until - pz_now(), 0.03), 0) * G_USEC_PER_SEC));
    if (ping)
        batch->submit(batch, &(pz_candidate){.cost = (int)((pz_now() - began) * G_USEC_PER_SEC)}, 1);
    return true;
}

static void close_device(void *handle) {
    g_rand_free(((sleeper *)handle)->random);
    g_free(handle);
}

static const pz_backend sleeping_backend = {
    .name = "gpu", .list = list, .open = open_device, .load = load, .screen = screen, .close = close_device};
static const pz_backend *const backends[] = {&pz_cpu_backend, &sleeping_backend, &pz_mpi_backend, NULL};

/* The measurements. */

typedef struct {
    double delay;   /* seconds that a GPU waits between batches, while rank 0 has nothing else to do */
    double service; /* seconds of processor time that a batch costs all threads of rank 0 together */
} costs;

static pz_sweep *sweep_new(void) {
    static double values[CASES * FEATURES];
    const char *labels[CASES];
    int columns[FEATURES];
    for (int v = 0; v < CASES * FEATURES; v++) {
        values[v] = sin(v);
        labels[v % CASES] = v % 2 ? "a" : "b";
        columns[v % FEATURES] = v % FEATURES;
    }
    g_autoptr(pz_table) table = pz_table_new(CASES, FEATURES, values, NULL, labels, NULL, NULL);
    pz_problem *problem = pz_problem_new(table, columns, FEATURES, 0, &(pz_options){.sigma = 0.7}, 1);
    pz_sweep *sweep = pz_sweep_new(problem, 1, MAX_SIZE, PZ_METRIC_ACCURACY, 1);
    sweep->job.check = NULL; /* which no sleeper would pass */
    return sweep;
}

static void no_bars(const pz_batch *batch, pz_bar *bars) {
    bars[batch->sheet->min_size] = (pz_bar){0};
}

static void add_sleep(const pz_batch *batch, pz_candidate *candidates, size_t count G_GNUC_UNUSED) {
    *(double *)batch->context += (double)candidates->cost / G_USEC_PER_SEC;
}

static bool never(const pz_batch *batch G_GNUC_UNUSED) {
    return false;
}

static double measure_delay(const pz_worker *gpu, const pz_sweep *sweep) {
    double slept = 0, began = pz_now();
    pz_batch ping = {sweep->space->sheets, 0, 0, sweep->cases, CASES, 0, no_bars, add_sleep, never, &slept};
    pz_mpi_backend.load(gpu->handle, 0, &sweep->work, NULL);
    for (int sent = 0; sent < PINGS; sent++)
        pz_mpi_backend.screen(gpu->handle, 0, &ping, NULL);
    return (pz_now() - began - slept) / PINGS;
}

static atomic_int batches;
static bool (*run_batch)(pz_job *job, pz_lane *lane, pz_error *error);

static bool count_batch(pz_job *job, pz_lane *lane, pz_error *error) {
    batches++;
    return run_batch(job, lane, error);
}

static costs measure(pz_sweep *sweep) {
    g_autoptr(pz_options) options = pz_options_new();
    g_autoptr(pz_pool) pool = pz_pool_new(backends, options, NULL);
    costs found = {0};
    for (size_t w = 0; pool && pz_pool_worker(pool, w); w++) {
        pz_worker *worker = pz_pool_worker(pool, w);
        worker->failed = !g_str_has_suffix(worker->device.name, "asleep"); /* the processors sit out */
        if (!worker->failed && found.delay == 0)
            found.delay = measure_delay(worker, sweep);
    }
    run_batch = sweep->job.run;
    sweep->job.run = count_batch;
    double began = pz_now(), used = (double)clock();
    if (found.delay == 0 || !pz_dispatch(pool, (pz_job *[]){&sweep->job}, 1, NULL, NULL))
        g_error("start this with mpirun, as two or more ranks");
    found.service = ((double)clock() - used) / CLOCKS_PER_SEC / batches;
    printf("A batch waits %.0f us and costs rank 0 %.0f us.\n", found.delay * 1e6, found.service * 1e6);
    printf("The real dispatcher kept %d sleeping GPUs %.1f%% busy for %.0f s.\n", POSING,
           100 * POSED_SECONDS / (pz_now() - began), POSED_SECONDS);
    return found;
}

/* The simulation. Rank 0 is one core that serves requests in turn. */

typedef struct {
    pz_seat seat;
    double asks_at;
} simulated;

static int compare_times(const void *left, const void *right, void *data G_GNUC_UNUSED) {
    return pz_compare_doubles(&((const simulated *)left)->asks_at, &((const simulated *)right)->asks_at);
}

/* The share of the GPUs' time that went into work that counted. */
static double simulate(const pz_job *job, int gpus, double ideal_seconds, costs cost) {
    int seats = gpus * LANES;
    pz_schedule *schedule = pz_schedule_new(job->cost);
    g_autofree simulated *all = g_new0(simulated, seats);
    g_autoptr(GSequence) events = g_sequence_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint r = 0; r < job->ranges->len; r++)
        pz_schedule_add(schedule, g_array_index(job->ranges, pz_range, r));
    for (int g = 0; g < seats; g++) {
        all[g].seat.device = &all[g - g % LANES];
        pz_schedule_join(schedule, &all[g].seat);
        g_sequence_append(events, &all[g]);
    }
    double now = 0, speed = job->units / seats / ideal_seconds, idle = 0.005 * (1 + seats / 32.0);
    while (!pz_schedule_done(schedule)) {
        GSequenceIter *next = g_sequence_get_begin_iter(events);
        simulated *gpu = g_sequence_get(next);
        now = fmax(now, gpu->asks_at);
        if (gpu->seat.busy)
            pz_schedule_finish(schedule, &gpu->seat, now);
        gpu->asks_at = now + idle;
        if (pz_schedule_take(schedule, &gpu->seat, now)) {
            now += cost.service;
            gpu->asks_at = now + cost.delay + seconds_for(job->units_in(gpu->seat.range), speed, random);
        }
        g_sequence_sort_changed(next, compare_times, NULL);
    }
    pz_schedule_free(schedule);
    return ideal_seconds / now;
}

int main(int count G_GNUC_UNUSED, char **words) {
    pz_error error = {0};
    if (!pz_cluster_join(backends, words, &error))
        g_error("%s", error.message);
    if (pz_launched_rank() > 0)
        return 0;
    g_autoptr(pz_sweep) sweep = sweep_new();
    costs cost = measure(sweep);
    pz_cluster_end(1);
    printf("\n| GPUs | 10 s | 30 s | 120 s |\n");
    for (int gpus = 64; gpus <= 1024; gpus *= 4)
        printf("| %d | %.1f%% | %.1f%% | %.1f%% |\n", gpus, 100 * simulate(&sweep->job, gpus, 10, cost),
               100 * simulate(&sweep->job, gpus, 30, cost), 100 * simulate(&sweep->job, gpus, 120, cost));
    return 0;
}
