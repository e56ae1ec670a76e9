#include "engine/errand.h"

typedef struct {
    GAsyncQueue *results;
    GThreadFunc call;
    void *data;
} errand;

static void *run(void *data) {
    g_autofree errand *task = data;
    g_async_queue_push(task->results, task->call(task->data));
    g_async_queue_unref(task->results);
    return NULL;
}

void pz_errand(GAsyncQueue *results, GThreadFunc call, void *data) {
    errand task = {g_async_queue_ref(results), call, data};
    g_thread_unref(g_thread_new("parzen-errand", run, g_memdup2(&task, sizeof task)));
}

void *pz_errand_within(double seconds, GThreadFunc call, void *data, GDestroyNotify release) {
    g_autoptr(GAsyncQueue) results = g_async_queue_new_full(release);
    pz_errand(results, call, data);
    return g_async_queue_timeout_pop(results, (guint64)(seconds * G_USEC_PER_SEC));
}
