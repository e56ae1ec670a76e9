#include "study/crew.h"

#include <math.h>

#include "base/error.h"
#include "base/observer.h"
#include "base/parallel.h"
#include "base/text.h"
#include "search/search.h"

enum { WATCH_MICROSECONDS = 100000, MILLION = 1000000 };

pz_crew *pz_crew_new(const pz_options *options, GChecksum *fingerprint, double searches,
                     const pz_observer *observer, pz_error *error) {
    g_autoptr(pz_crew) crew = g_new(pz_crew, 1);
    *crew = (pz_crew){.observer = observer, .total = searches, .remark = ""};
    if (fingerprint && !(crew->checkpoint = pz_checkpoint_open(fingerprint, options, observer, error)))
        return NULL;
    if (!(crew->pool = pz_pool_new(pz_backends, options, error)))
        return NULL;
    pz_pool_use_checkpoint(crew->pool, crew->checkpoint);
    crew->began = pz_now();
    return g_steal_pointer(&crew);
}

void pz_crew_free(pz_crew *crew) {
    if (!crew)
        return;
    pz_checkpoint_close(crew->checkpoint);
    pz_pool_free(crew->pool);
    g_free(crew);
}

void pz_crew_advance(pz_crew *crew, double searches) {
    crew->millionths += llround(searches * MILLION);
}

static bool report(const pz_crew *crew, double more, pz_error *error) {
    double done = fmin((double)crew->millionths / MILLION + more, crew->total);
    pz_progress progress = {"searches", done, crew->total, pz_now() - crew->began, crew->remark};
    if (pz_report_progress(crew->observer, &progress, error) &&
        pz_checkpoint_in_time(crew->checkpoint, error))
        return true;
    if (crew->checkpoint)
        pz_notify(crew->observer, "Stopped with %s of the searches done.",
                  pz_percent_text(done / crew->total).text);
    return false;
}

typedef struct {
    pz_crew *crew;
    size_t count;
    pz_chore chore;
    void *context;
    void (*collect)(void *context); /* called now and then on the owner's thread, and last */
    GAsyncQueue *finished;
} shift;

static void do_chore(void *context, size_t index, int worker G_GNUC_UNUSED) {
    const shift *work = context;
    size_t threads = pz_pool_threads(work->crew->pool);
    if (!work->crew->stopping)
        work->chore(work->context, index, (int)((threads + work->count - 1) / work->count));
}

static void *do_shift(void *data) {
    shift *work = data;
    pz_parallel_for(pz_pool_threads(work->crew->pool), work->count, do_chore, work);
    g_async_queue_push(work->finished, work);
    return NULL;
}

static bool watch(shift *work, pz_error *error) {
    g_autoptr(GAsyncQueue) finished = work->finished = g_async_queue_new();
    GThread *thread = g_thread_try_new("parzen-crew", do_shift, work, NULL);
    if (!thread)
        do_shift(work);
    for (bool over = false; !over;) {
        over = g_async_queue_timeout_pop(finished, WATCH_MICROSECONDS);
        if (work->collect)
            work->collect(work->context);
        if (pz_checkpoint_due(work->crew->checkpoint))
            pz_checkpoint_save(work->crew->checkpoint);
        if (!work->crew->stopping && !report(work->crew, 0, error))
            work->crew->stopping = true;
    }
    if (thread)
        g_thread_join(thread);
    return !work->crew->stopping;
}

bool pz_crew_for(pz_crew *crew, size_t count, pz_chore chore, void *context, pz_error *error) {
    return watch(&(shift){.crew = crew, .count = count, .chore = chore, .context = context}, error);
}

typedef struct {
    pz_crew *crew;
    pz_search_task task;
    void *context;
    GPtrArray *results;
    GArray *pending;       /* of size_t */
    GAsyncQueue *finished; /* of places in results->pdata */
    uint64_t first_record;
} batch;

static void do_task(void *context, size_t at, int threads) {
    const batch *tasks = context;
    size_t index = g_array_index(tasks->pending, size_t, at);
    tasks->results->pdata[index] = tasks->task(tasks->context, index, threads);
    if (!tasks->crew->stopping) /* or else it may have been cut short */
        g_async_queue_push(tasks->finished, &tasks->results->pdata[index]);
}

static void record_finished(void *context) {
    const batch *tasks = context;
    for (void **result; (result = g_async_queue_try_pop(tasks->finished));)
        pz_checkpoint_record(tasks->crew->checkpoint, tasks->first_record + (result - tasks->results->pdata),
                             *result);
}

GPtrArray *pz_crew_tasks(pz_crew *crew, size_t count, pz_search_task task, void *context, pz_error *error) {
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    uint64_t first_record = pz_checkpoint_claim(crew->checkpoint, count);
    for (size_t index = 0; index < count; index++) {
        g_ptr_array_add(results, pz_checkpoint_recall(crew->checkpoint, first_record + index));
        if (results->pdata[index])
            pz_crew_advance(crew, 1);
        else
            g_array_append_val(pending, index);
    }
    batch tasks = {crew, task, context, results, pending, finished, first_record};
    if (!watch(&(shift){crew, pending->len, do_task, &tasks, record_finished, NULL}, error))
        return NULL;
    return g_steal_pointer(&results);
}

typedef struct {
    const pz_crew *crew;
    double searches;
    pz_error stop; /* why the crew wants the work stopped */
} relay;

static void relay_notice(void *context, const char *text) {
    pz_notify(((const relay *)context)->crew->observer, "%s", text);
}

static bool relay_progress(void *context, const pz_progress *progress) {
    relay *to = context;
    return report(to->crew, to->searches * progress->done / progress->total, &to->stop);
}

bool pz_crew_dispatch(pz_crew *crew, pz_job *const *jobs, size_t count, pz_error *error) {
    relay to = {crew, (double)count};
    if (!pz_dispatch(crew->pool, jobs, count, &(pz_observer){relay_notice, relay_progress, &to}, error))
        return to.stop.status && pz_fail(error, to.stop.status, "%s", to.stop.message);
    pz_crew_advance(crew, (double)count);
    return true;
}
