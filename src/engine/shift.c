#include "engine/shift.h"

#include "base/observer.h"

#define CHECK_SHARE 0.003 /* of a device's time */
#define FIRST_CHECK 2.0   /* seconds of work */
enum { IDLE_MICROSECONDS = 5000, IDLE_CROWD = 32, MOST_REMEMBERED = 1 << 14 };

typedef struct {
    GArray *ranges; /* of pz_range; they cover all that one worker did */
    guint checked;  /* how many of them a spot check has followed */
} ledger;

static void ledger_free(void *data) {
    g_array_unref(((ledger *)data)->ranges);
    g_free(data);
}

static ledger *ledger_of(pz_shift *shift, pz_worker *worker) {
    ledger *done = g_hash_table_lookup(shift->done_by, worker);
    if (!done) {
        done = g_new0(ledger, 1);
        done->ranges = g_array_new(FALSE, FALSE, sizeof(pz_range));
        g_hash_table_insert(shift->done_by, worker, done);
    }
    return done;
}

static double cost_of(pz_range range) {
    return range.job->cost(range);
}

pz_shift *pz_shift_new(void) {
    pz_shift *shift = g_atomic_rc_box_new0(pz_shift);
    g_mutex_init(&shift->lock);
    g_cond_init(&shift->changed);
    shift->schedule = pz_schedule_new(cost_of);
    shift->runners = g_ptr_array_new();
    shift->done_by = g_hash_table_new_full(NULL, NULL, NULL, ledger_free);
    shift->failures = g_ptr_array_new_with_free_func(g_free);
    return shift;
}

static void shift_clear(void *data) {
    pz_shift *shift = data;
    g_mutex_clear(&shift->lock);
    g_cond_clear(&shift->changed);
    pz_schedule_free(shift->schedule);
    g_ptr_array_unref(shift->runners);
    g_hash_table_unref(shift->done_by);
    g_ptr_array_unref(shift->failures);
}

void pz_shift_release(pz_shift *shift) {
    g_atomic_rc_box_release_full(shift, shift_clear);
}

bool pz_shift_done(const pz_shift *shift) {
    return pz_schedule_done(shift->schedule) && shift->unchecked == 0;
}

static void count_units(pz_shift *shift, pz_worker *worker, pz_job *job, double units) {
    worker->units += units;
    job->units_done += units;
    shift->units_done += units;
}

/* Joins neighbours with the gap between them, so that memory stays flat; a gap only means more to redo. */
static void coarsen(ledger *done) {
    pz_range *all = (pz_range *)done->ranges->data;
    guint kept = 0, checked = 0;
    for (guint r = 0; r < done->ranges->len; r++) {
        if (r % 2 && r != done->checked && all[r].job == all[kept - 1].job &&
            all[r].part == all[kept - 1].part) {
            all[kept - 1].first = MIN(all[kept - 1].first, all[r].first);
            all[kept - 1].end = MAX(all[kept - 1].end, all[r].end);
        } else {
            all[kept++] = all[r];
        }
        checked = r < done->checked ? kept : checked;
    }
    g_array_set_size(done->ranges, kept);
    done->checked = checked;
}

static void remember(pz_shift *shift, pz_worker *worker, pz_range range) {
    ledger *done = ledger_of(shift, worker);
    g_array_append_val(done->ranges, range);
    if (done->ranges->len % MOST_REMEMBERED == 0)
        coarsen(done);
}

static void redo_unchecked(pz_shift *shift, pz_worker *worker) {
    ledger *done = ledger_of(shift, worker);
    for (guint r = done->checked; r < done->ranges->len; r++) {
        pz_range range = g_array_index(done->ranges, pz_range, r);
        pz_schedule_add(shift->schedule, range);
        count_units(shift, worker, range.job, -range.job->units_in(range));
    }
    worker->units = MAX(worker->units, 0);
    g_array_set_size(done->ranges, done->checked);
}

void pz_shift_fail(pz_shift *shift, pz_worker *worker, const char *why) {
    if (!worker->failed)
        g_ptr_array_add(shift->failures, g_strdup_printf("%s:%d (%s) %s", worker->device.backend->name,
                                                         worker->device.index, worker->device.name, why));
    worker->failed = true;
    for (int l = 0; l < worker->device.lanes; l++)
        worker->lanes[l].seat.abandoned = true;
    if (!shift->stopping) /* a device that is slow to stop has given no cause for doubt */
        redo_unchecked(shift, worker);
}

static void set_unchecked(pz_runner *runner, bool unchecked) {
    runner->shift->unchecked += unchecked - runner->unchecked;
    runner->lane->worker->unchecked += unchecked - runner->unchecked;
    runner->unchecked = unchecked;
}

void pz_shift_dismiss(pz_runner *runner) {
    if (runner->dismissed)
        return;
    runner->dismissed = true;
    set_unchecked(runner, false);
    pz_schedule_leave(runner->shift->schedule, &runner->lane->seat);
    g_ptr_array_remove_fast(runner->shift->runners, runner);
    g_cond_broadcast(&runner->shift->changed);
}

/* The lock is given up while the device works. */
static void pick_up(pz_runner *runner, pz_job *job) {
    runner->in_hand = job;
    runner->silence = 0;
    if (job->hold)
        job->hold(job);
    g_mutex_unlock(&runner->shift->lock);
}

/* Returns whether what the device did still matters. Otherwise the job may be gone. */
static bool put_down(pz_runner *runner) {
    g_mutex_lock(&runner->shift->lock);
    pz_job *job = g_steal_pointer(&runner->in_hand);
    if (job->release)
        job->release(job);
    return !runner->dismissed && !runner->shift->stopping && !runner->lane->worker->failed;
}

static void fail_with(pz_runner *runner, const char *what, const pz_error *cause) {
    g_autofree char *why = g_strdup_printf("%s: %s", what, cause->message);
    pz_shift_fail(runner->shift, runner->lane->worker, why);
}

static void spot_check(pz_runner *runner) {
    pz_lane *lane = runner->lane;
    pz_job *job = lane->seat.range.job;
    pz_error cause = {0};
    double began = pz_now();
    lane->seat.abandoned = false;
    pick_up(runner, job);
    pz_health health = job->check(job, lane, &cause);
    if (!put_down(runner))
        return;
    lane->worker->check_seconds += (pz_now() - began) / lane->worker->device.lanes;
    set_unchecked(runner, false);
    ledger *done = ledger_of(runner->shift, lane->worker);
    if (health != PZ_BROKEN)
        done->checked = health == PZ_SOUND ? done->ranges->len : 0;
    if (health != PZ_SOUND)
        fail_with(runner, health == PZ_WRONG ? "gave a wrong answer, so all its work is redone" : "failed",
                  &cause);
}

static void run_batch(pz_runner *runner) {
    pz_lane *lane = runner->lane;
    pz_worker *worker = lane->worker;
    pz_range range = lane->seat.range;
    pz_error cause = {0};
    pick_up(runner, range.job);
    bool succeeded = range.job->run(range.job, lane, &cause);
    double units = range.job->units_in(range), now = pz_now();
    if (!put_down(runner))
        return;
    lane->loaded = range.job;
    worker->seconds += (now - lane->seat.started) / worker->device.lanes;
    if (!succeeded) {
        fail_with(runner, "failed", &cause);
    } else if (pz_schedule_finish(runner->shift->schedule, &lane->seat, now)) {
        count_units(runner->shift, worker, range.job, units);
        if (!range.job->check)
            return;
        remember(runner->shift, worker, range);
        set_unchecked(runner, !worker->own);
        if (worker->check_seconds < CHECK_SHARE * (worker->seconds - FIRST_CHECK))
            spot_check(runner);
    }
}

/* A device is checked once more when its last lane runs out of work, so that none of it counts on trust
 * alone. */
static void work_or_wait(pz_runner *runner) {
    pz_shift *shift = runner->shift;
    pz_seat *seat = &runner->lane->seat;
    bool last_call = runner->unchecked && !pz_schedule_has_pending(shift->schedule);
    if (last_call && runner->lane->worker->unchecked > 1)
        set_unchecked(runner, false);
    else if (last_call)
        spot_check(runner);
    else if (seat->busy || pz_schedule_take(shift->schedule, seat, pz_now()))
        run_batch(runner);
    else
        g_cond_wait_until(&shift->changed, &shift->lock,
                          g_get_monotonic_time() +
                              IDLE_MICROSECONDS * (1 + shift->runners->len / IDLE_CROWD));
}

static void *run_lane(void *data) {
    g_autofree pz_runner *runner = data;
    pz_shift *shift = runner->shift;
    pz_worker *worker = runner->lane->worker;
    g_mutex_lock(&shift->lock);
    while (!shift->stopping && !pz_shift_done(shift) && !worker->failed && !runner->dismissed)
        work_or_wait(runner);
    pz_shift_dismiss(runner);
    pz_worker_release(worker); /* under the lock, so that normally the pool's is the last reference */
    g_mutex_unlock(&shift->lock);
    pz_shift_release(shift);
    return NULL;
}

/* The threads wait for the caller's lock, so every named device has its first batch before any begins. */
void pz_shift_start(pz_shift *shift, pz_worker *worker, uint64_t most) {
    for (int l = 0; l < worker->device.lanes && (uint64_t)l < most; l++) {
        pz_runner *runner = g_new(pz_runner, 1);
        *runner = (pz_runner){.shift = shift, .lane = &worker->lanes[l]};
        GThread *thread = g_thread_try_new("parzen-lane", run_lane, runner, NULL);
        if (!thread) {
            g_free(runner);
            return;
        }
        g_thread_unref(thread);
        (void)g_atomic_rc_box_acquire(shift);
        (void)g_atomic_rc_box_acquire(worker);
        g_ptr_array_add(shift->runners, runner);
        runner->lane->loaded = NULL;
        pz_schedule_join(shift->schedule, &runner->lane->seat);
        if (l == 0 && worker->named && worker->units == 0)
            pz_schedule_reserve(shift->schedule, &runner->lane->seat, pz_now());
    }
}
