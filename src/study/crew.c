#include "study/crew.h"

#include <math.h>

#include "base/observer.h"
#include "base/parallel.h"
#include "search/search.h"

enum { WATCH_MICROSECONDS = 100000, MILLION = 1000000 };

pz_crew *pz_crew_new(const pz_options *options, double searches, const pz_observer *observer,
                     pz_error *error) {
    pz_pool *pool = pz_pool_new(pz_backends, options, error);
    if (!pool)
        return NULL;
    pz_crew *crew = g_new(pz_crew, 1);
    *crew = (pz_crew){.pool = pool, .observer = observer, .began = pz_now(), .total = searches, .remark = ""};
    return crew;
}

void pz_crew_free(pz_crew *crew) {
    if (crew)
        pz_pool_free(crew->pool);
    g_free(crew);
}

void pz_crew_advance(pz_crew *crew, double searches) {
    crew->millionths += llround(searches * MILLION);
}

static bool report(const pz_crew *crew, double more, pz_error *error) {
    double done = fmin((double)crew->millionths / MILLION + more, crew->total);
    pz_progress progress = {"searches", done, crew->total, pz_now() - crew->began, crew->remark};
    return pz_report_progress(crew->observer, &progress, error);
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
    const pz_ledger *ledger = &tasks->crew->ledger;
    for (void **result; (result = g_async_queue_try_pop(tasks->finished));)
        if (ledger->record)
            ledger->record(ledger->context, tasks->crew->next_task + (result - tasks->results->pdata),
                           *result);
}

GPtrArray *pz_crew_tasks(pz_crew *crew, size_t count, pz_search_task task, void *context, pz_error *error) {
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    const pz_ledger *ledger = &crew->ledger;
    for (size_t index = 0; index < count; index++) {
        g_ptr_array_add(results,
                        ledger->recall ? ledger->recall(ledger->context, crew->next_task + index) : NULL);
        if (results->pdata[index])
            pz_crew_advance(crew, 1);
        else
            g_array_append_val(pending, index);
    }
    batch tasks = {crew, task, context, results, pending, finished};
    if (!watch(&(shift){crew, pending->len, do_task, &tasks, record_finished, NULL}, error))
        return NULL;
    crew->next_task += count;
    return g_steal_pointer(&results);
}

typedef struct {
    const pz_crew *crew;
    double searches;
} relay;

static void relay_notice(void *context, const char *text) {
    pz_notify(((const relay *)context)->crew->observer, "%s", text);
}

static bool relay_progress(void *context, const pz_progress *progress) {
    const relay *to = context;
    return report(to->crew, to->searches * progress->done / progress->total, NULL);
}

bool pz_crew_dispatch(pz_crew *crew, pz_job *const *jobs, size_t count, pz_error *error) {
    pz_observer relaying = {relay_notice, relay_progress, &(relay){crew, (double)count}};
    if (!pz_dispatch(crew->pool, jobs, count, &relaying, error))
        return false;
    pz_crew_advance(crew, (double)count);
    return true;
}
