#include "engine/dispatch.h"

#include "base/error.h"
#include "base/observer.h"

enum { WATCH_MICROSECONDS = 100000, IDLE_MICROSECONDS = 5000 };

typedef struct {
    pz_pool *pool;
    size_t workers_started;
    uint64_t blocks;
    GPtrArray *threads;

    GMutex lock; /* guards what follows, and the workers' tallies */
    GCond changed;
    pz_schedule *schedule;
    GPtrArray *lanes; /* those whose threads run */
    bool stopping;
    double units_done;
    GPtrArray *failures; /* of char *, not yet told to the observer */
} dispatch;

typedef struct {
    dispatch *shared;
    pz_lane *lane;
} runner;

static double cost_of(pz_range range) {
    return range.job->cost(range);
}

static bool over(const dispatch *shared) {
    return shared->stopping || pz_schedule_done(shared->schedule);
}

static void take_out(dispatch *shared, pz_worker *worker, const pz_error *cause) {
    if (!worker->failed)
        g_ptr_array_add(shared->failures,
                        g_strdup_printf("%s:%d (%s) failed: %s", worker->device.backend->name,
                                        worker->device.index, worker->device.name, cause->message));
    worker->failed = true;
}

/* Called with the lock held, which it gives up while the device works. */
static void run_batch(dispatch *shared, pz_lane *lane) {
    pz_range range = lane->seat.range;
    pz_error cause = {0};
    g_mutex_unlock(&shared->lock);
    bool succeeded = range.job->run(range.job, lane, &cause);
    lane->loaded = range.job;
    double units = range.job->units_in(range), now = pz_now();
    g_mutex_lock(&shared->lock);

    lane->worker->seconds += (now - lane->seat.started) / lane->worker->device.lanes;
    if (!succeeded) {
        take_out(shared, lane->worker, &cause);
    } else if (!shared->stopping && pz_schedule_finish(shared->schedule, &lane->seat, now)) {
        lane->worker->units += units;
        shared->units_done += units;
    }
}

static void *run_lane(void *data) {
    g_autofree runner *self = data;
    dispatch *shared = self->shared;
    pz_lane *lane = self->lane;
    g_mutex_lock(&shared->lock);
    while (!over(shared) && !lane->worker->failed)
        if (lane->seat.busy || pz_schedule_take(shared->schedule, &lane->seat, pz_now()))
            run_batch(shared, lane);
        else
            g_cond_wait_until(&shared->changed, &shared->lock, g_get_monotonic_time() + IDLE_MICROSECONDS);
    pz_schedule_leave(shared->schedule, &lane->seat);
    g_ptr_array_remove_fast(shared->lanes, lane);
    g_cond_broadcast(&shared->changed);
    g_mutex_unlock(&shared->lock);
    return NULL;
}

/* The threads wait for the caller's lock, so every named device has its first batch before any begins. */
static void start_worker(dispatch *shared, pz_worker *worker) {
    for (int l = 0; l < worker->device.lanes && (uint64_t)l < shared->blocks; l++) {
        pz_lane *lane = &worker->lanes[l];
        runner *self = g_new(runner, 1);
        *self = (runner){shared, lane};
        GThread *thread = g_thread_try_new("parzen-lane", run_lane, self, NULL);
        if (!thread) {
            g_free(self);
            return;
        }
        g_ptr_array_add(shared->threads, thread);
        g_ptr_array_add(shared->lanes, lane);
        lane->loaded = NULL;
        pz_schedule_join(shared->schedule, &lane->seat);
        if (l == 0 && worker->named && worker->units == 0)
            pz_schedule_reserve(shared->schedule, &lane->seat, pz_now());
    }
}

static void start_new_workers(dispatch *shared) {
    for (pz_worker *worker; (worker = pz_pool_worker(shared->pool, shared->workers_started));
         shared->workers_started++)
        if (!worker->failed)
            start_worker(shared, worker);
}

/* Sleeps until the next report is due. False when there will be nothing more to report. */
static bool wait_a_while(dispatch *shared) {
    gint64 until = g_get_monotonic_time() + WATCH_MICROSECONDS;
    while (!over(shared) && shared->lanes->len > 0)
        if (!g_cond_wait_until(&shared->changed, &shared->lock, until))
            return true;
    return false;
}

static bool watch(dispatch *shared, double units, const pz_observer *observer, pz_error *error) {
    double began = pz_now(), last = began;
    for (bool running = true; running;) {
        g_mutex_lock(&shared->lock);
        start_new_workers(shared);
        running = wait_a_while(shared);
        double now = pz_now(), ahead = pz_schedule_seconds_left(shared->schedule);
        pz_progress progress = {"", shared->units_done, units, now - began, ""};
        bool stranded = !running && !pz_schedule_done(shared->schedule);
        g_autoptr(GPtrArray) failures = shared->failures;
        shared->failures = g_ptr_array_new_with_free_func(g_free);
        g_mutex_unlock(&shared->lock);

        for (guint f = 0; f < failures->len; f++)
            pz_notify(observer, "%s.", (const char *)failures->pdata[f]);
        if (stranded)
            return pz_fail(error, PZ_FAILED, "no device is left to work on");
        pz_pool_update(shared->pool, now - last, ahead, observer);
        last = now;
        if (!pz_report_progress(observer, &progress, error))
            return false;
    }
    return true;
}

static void stop(dispatch *shared) {
    g_mutex_lock(&shared->lock);
    shared->stopping = true;
    for (guint l = 0; l < shared->lanes->len; l++)
        ((pz_lane *)shared->lanes->pdata[l])->seat.abandoned = true;
    g_cond_broadcast(&shared->changed);
    g_mutex_unlock(&shared->lock);
    for (guint t = 0; t < shared->threads->len; t++)
        g_thread_join(shared->threads->pdata[t]);
}

bool pz_dispatch(pz_pool *pool, pz_job *const *jobs, size_t count, const pz_observer *observer,
                 pz_error *error) {
    dispatch shared = {
        .pool = pool,
        .threads = g_ptr_array_new(),
        .schedule = pz_schedule_new(cost_of),
        .lanes = g_ptr_array_new(),
        .failures = g_ptr_array_new_with_free_func(g_free),
    };
    g_mutex_init(&shared.lock);
    g_cond_init(&shared.changed);
    double units = 0;
    for (size_t j = 0; j < count; j++) {
        units += jobs[j]->units;
        for (guint r = 0; r < jobs[j]->ranges->len; r++) {
            pz_range range = g_array_index(jobs[j]->ranges, pz_range, r);
            pz_schedule_add(shared.schedule, range);
            shared.blocks += MIN(range.end - range.first, PZ_MAX_THREADS);
        }
    }
    bool finished = watch(&shared, units, observer, error);
    stop(&shared);

    g_ptr_array_unref(shared.threads);
    g_ptr_array_unref(shared.lanes);
    g_ptr_array_unref(shared.failures);
    pz_schedule_free(shared.schedule);
    g_cond_clear(&shared.changed);
    g_mutex_clear(&shared.lock);
    return finished;
}
