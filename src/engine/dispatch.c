#include "engine/dispatch.h"

#include "base/error.h"
#include "base/observer.h"
#include "engine/record.h"
#include "engine/shift.h"

#define WATCH_SECONDS 0.1
/* How long a device gets to put down a batch that is no longer needed. */
#define SECONDS_WHEN_STOPPED 0.4
#define SECONDS_WHEN_DONE 10.0

typedef struct {
    pz_pool *pool;
    pz_shift *shift;
    pz_job *const *jobs;
    size_t count;
    const pz_observer *observer;
    uint64_t first_record; /* of the jobs, in the checkpoint */
    size_t workers_started;
    uint64_t blocks;
    double units, units_resumed;
} dispatch;

static gint64 in_seconds(double seconds) {
    return g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

static bool queue_jobs(dispatch *run, pz_error *error) {
    pz_checkpoint *checkpoint = pz_pool_checkpoint(run->pool);
    run->first_record = pz_checkpoint_claim(checkpoint, run->count);
    for (size_t j = 0; j < run->count; j++) {
        pz_job *job = run->jobs[j];
        g_autoptr(GBytes) record = pz_checkpoint_recall(checkpoint, run->first_record + j);
        g_autoptr(GArray) ranges = record ? pz_job_resume(job, record) : g_array_ref(job->ranges);
        if (!ranges)
            return pz_checkpoint_refuse(checkpoint, "does not fit this search", error);
        job->units_done = record ? job->units : 0;
        for (guint r = 0; r < ranges->len; r++) {
            pz_range range = g_array_index(ranges, pz_range, r);
            pz_schedule_add(run->shift->schedule, range);
            run->blocks += MIN(range.end - range.first, PZ_MAX_THREADS);
            job->units_done -= record ? job->units_in(range) : 0;
        }
        run->units += job->units;
        run->units_resumed += job->units_done;
    }
    return true;
}

/* What is left is noted before what was found, so the findings cover all that counts as done. */
static void record_jobs(const dispatch *run) {
    g_mutex_lock(&run->shift->lock);
    g_autoptr(GArray) left = pz_schedule_unfinished(run->shift->schedule);
    g_mutex_unlock(&run->shift->lock);
    for (size_t j = 0; j < run->count; j++) {
        g_autoptr(GBytes) record = pz_job_record(run->jobs[j], left);
        pz_checkpoint_record(pz_pool_checkpoint(run->pool), run->first_record + j, record);
    }
}

static void start_new_workers(dispatch *run) {
    for (pz_worker *worker; (worker = pz_pool_worker(run->pool, run->workers_started));
         run->workers_started++)
        if (!worker->failed)
            pz_shift_start(run->shift, worker, run->blocks);
}

/* A lane can be left behind only in a job that it keeps alive. */
static bool may_hang(const pz_runner *runner) {
    return runner->in_hand && runner->in_hand->hold && !runner->lane->worker->own;
}

/* Silence is counted in the watcher's own steps, so that a suspended process blames no device. */
static void dismiss_silent(const dispatch *run, double step, double patience) {
    for (guint r = run->shift->runners->len; r-- > 0;) {
        pz_runner *runner = run->shift->runners->pdata[r];
        runner->silence = atomic_exchange(&runner->lane->heard, false) ? 0 : runner->silence + step;
        if (may_hang(runner) && runner->silence >= patience) {
            pz_shift_fail(run->shift, runner->lane->worker, "does not answer");
            pz_shift_dismiss(runner);
        }
    }
}

/* Sleeps until the next report is due. False when there will be nothing more to report. */
static bool wait_a_while(pz_shift *shift) {
    gint64 until = in_seconds(WATCH_SECONDS);
    while (!pz_shift_done(shift) && shift->runners->len > 0)
        if (!g_cond_wait_until(&shift->changed, &shift->lock, until))
            return true;
    return false;
}

static void tell_failures(const dispatch *run) {
    g_mutex_lock(&run->shift->lock);
    g_autoptr(GPtrArray) failures = run->shift->failures;
    run->shift->failures = g_ptr_array_new_with_free_func(g_free);
    g_mutex_unlock(&run->shift->lock);
    for (guint f = 0; f < failures->len; f++)
        pz_notify(run->observer, "A device is out: %s.", (const char *)failures->pdata[f]);
}

static bool watch(dispatch *run, pz_error *error) {
    pz_shift *shift = run->shift;
    pz_checkpoint *checkpoint = pz_pool_checkpoint(run->pool);
    pz_progress progress = {.unit = "", .done = run->units_resumed, .total = run->units, .remark = ""};
    double began = pz_now();
    for (bool running = true; running;) {
        if (!pz_report_progress(run->observer, &progress, error) || !pz_checkpoint_in_time(checkpoint, error))
            return false;
        g_mutex_lock(&shift->lock);
        start_new_workers(run);
        running = wait_a_while(shift);
        dismiss_silent(run, WATCH_SECONDS, pz_pool_patience(run->pool));
        double step = pz_now() - began - progress.seconds, ahead = pz_schedule_seconds_left(shift->schedule);
        progress.seconds += step;
        progress.done = CLAMP(run->units_resumed + shift->units_done, 0, run->units);
        bool stranded = !running && !pz_shift_done(shift);
        g_mutex_unlock(&shift->lock);

        tell_failures(run);
        if (stranded)
            return pz_fail(error, PZ_FAILED, "no device is left to work on");
        pz_pool_update(run->pool, step, ahead, run->observer);
        if (running && pz_checkpoint_due(checkpoint)) {
            record_jobs(run);
            pz_checkpoint_save(checkpoint);
        }
    }
    progress.done = run->units;
    pz_report_progress(run->observer, &progress, NULL);
    return true;
}

static void stop(const dispatch *run, double patience) {
    pz_shift *shift = run->shift;
    g_mutex_lock(&shift->lock);
    shift->stopping = true;
    for (guint r = 0; r < shift->runners->len; r++)
        ((pz_runner *)shift->runners->pdata[r])->lane->seat.abandoned = true;
    g_cond_broadcast(&shift->changed);
    for (gint64 until = in_seconds(patience); shift->runners->len > 0;)
        if (!g_cond_wait_until(&shift->changed, &shift->lock, until)) {
            dismiss_silent(run, 0, 0);
            until = in_seconds(WATCH_SECONDS);
        }
    g_mutex_unlock(&shift->lock);
}

bool pz_dispatch(pz_pool *pool, pz_job *const *jobs, size_t count, const pz_observer *observer,
                 pz_error *error) {
    dispatch run = {
        .pool = pool, .shift = pz_shift_new(), .jobs = jobs, .count = count, .observer = observer};
    bool queued = queue_jobs(&run, error), finished = queued && watch(&run, error);
    stop(&run, finished ? MIN(pz_pool_patience(pool), SECONDS_WHEN_DONE) : SECONDS_WHEN_STOPPED);
    if (finished)
        tell_failures(&run);
    if (queued && pz_pool_checkpoint(pool))
        record_jobs(&run);
    pz_shift_release(run.shift);
    return finished;
}
