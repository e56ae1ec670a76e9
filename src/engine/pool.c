#include "engine/pool.h"

#include "base/error.h"
#include "base/observer.h"
#include "base/parallel.h"
#include "engine/audit.h"

#define WORTH_A_DRIVER 0.5 /* seconds of work */

/* A device that was opened in the background, or why it could not be. */
typedef struct {
    pz_worker *worker;
    pz_error error;
} arrival;

/* Reference-counted, as the thread that opens devices may outlive the pool's user. */
struct pz_pool {
    const pz_backend *const *backends;
    pz_options *options;
    GPtrArray *workers;
    bool may_grow;
    double worked;
    GAsyncQueue *arrivals;
    atomic_bool released;
};

static void worker_free(void *data) {
    pz_worker *worker = data;
    if (!worker)
        return;
    worker->device.backend->close(worker->handle);
    g_free(worker->lanes);
    g_free(worker);
}

static pz_worker *worker_open(const pz_pool *pool, const pz_device *device, pz_error *error) {
    double began = pz_now();
    pz_error cause = {0};
    void *handle = device->unusable[0] ? NULL : device->backend->open(device, pool->options, &cause);
    if (!handle || !pz_self_test(device, handle, &cause)) {
        pz_set_error(error, device->unusable[0] ? PZ_BAD_INPUT : PZ_FAILED, "%s:%d (%s) cannot be used: %s",
                     device->backend->name, device->index, device->name,
                     device->unusable[0] ? device->unusable : cause.message);
        if (handle)
            device->backend->close(handle);
        return NULL;
    }
    pz_worker *worker = g_new(pz_worker, 1);
    *worker = (pz_worker){
        .device = *device,
        .handle = handle,
        .lanes = g_new0(pz_lane, device->lanes),
        .helpers = device->backend == pool->backends[0] ? 1 : pz_pool_threads(pool),
        .start_up = pz_now() - began,
    };
    for (int l = 0; l < device->lanes; l++)
        worker->lanes[l] = (pz_lane){worker, l, .seat = {.device = worker, .grain = device->grain}};
    return worker;
}

static void arrival_free(void *data) {
    worker_free(((arrival *)data)->worker);
    g_free(data);
}

static void pool_clear(void *data) {
    pz_pool *pool = data;
    g_async_queue_unref(pool->arrivals);
    pz_options_free(pool->options);
}

typedef struct {
    pz_pool *pool;
    GPtrArray *devices;
} opening;

static void open_one(void *context, size_t index, int thread G_GNUC_UNUSED) {
    const opening *all = context;
    if (all->pool->released)
        return;
    arrival *result = g_new0(arrival, 1);
    result->worker = worker_open(all->pool, all->devices->pdata[index], &result->error);
    g_async_queue_push(all->pool->arrivals, result);
}

static void *open_others(void *data) {
    pz_pool *pool = data;
    g_autoptr(GArray) listings = pz_list_devices(pool->backends, pool->options);
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    for (guint b = 1; b < listings->len; b++) {
        GArray *listed = g_array_index(listings, pz_listing, b).devices;
        for (guint d = 0; d < listed->len; d++)
            if (!pz_auto_skips(listings, &g_array_index(listed, pz_device, d)))
                g_ptr_array_add(devices, &g_array_index(listed, pz_device, d));
    }
    pz_parallel_for((int)devices->len, devices->len, open_one, &(opening){pool, devices});
    g_atomic_rc_box_release_full(pool, pool_clear);
    return NULL;
}

void pz_pool_update(pz_pool *pool, double worked, double ahead, const pz_observer *observer) {
    pool->worked += worked;
    if (pool->may_grow && pool->worked + ahead > WORTH_A_DRIVER) {
        pool->may_grow = false;
        g_thread_unref(g_thread_new("parzen-open", open_others, g_atomic_rc_box_acquire(pool)));
    }
    for (arrival *next; (next = g_async_queue_try_pop(pool->arrivals)); g_free(next))
        if (next->worker)
            g_ptr_array_add(pool->workers, next->worker);
        else
            pz_notify(observer, "%s.", next->error.message);
}

pz_pool *pz_pool_new(const pz_backend *const *backends, const pz_options *options, pz_error *error) {
    g_autoptr(pz_pool) pool = g_atomic_rc_box_new0(pz_pool);
    pool->backends = backends;
    pool->options = pz_options_copy(options);
    pool->options->threads = options->threads ? options->threads : pz_usable_threads();
    pool->workers = g_ptr_array_new_with_free_func(worker_free);
    pool->arrivals = g_async_queue_new_full(arrival_free);

    g_autoptr(GArray) devices = pz_named_devices(backends, pool->options, error);
    if (!devices)
        return NULL;
    pool->may_grow = devices->len == 0;
    if (pool->may_grow && !backends[0]->list(pool->options, devices, error))
        return NULL;
    for (guint d = 0; d < devices->len; d++) {
        pz_worker *worker = worker_open(pool, &g_array_index(devices, pz_device, d), error);
        if (!worker)
            return NULL;
        worker->named = !pool->may_grow;
        g_ptr_array_add(pool->workers, worker);
    }
    return g_steal_pointer(&pool);
}

void pz_pool_free(pz_pool *pool) {
    if (!pool)
        return;
    pool->released = true;
    g_ptr_array_unref(pool->workers);
    g_atomic_rc_box_release_full(pool, pool_clear);
}

int pz_pool_threads(const pz_pool *pool) {
    return pool->options->threads;
}

pz_worker *pz_pool_worker(const pz_pool *pool, size_t index) {
    return index < pool->workers->len ? pool->workers->pdata[index] : NULL;
}
