#include "engine/pool.h"

#include "base/error.h"
#include "base/observer.h"
#include "base/parallel.h"
#include "engine/errand.h"

#define WORTH_A_DRIVER 0.5 /* seconds of work */
#define CLOSING_SECONDS 5.0

/* Reference-counted, as the threads that open devices may outlive the pool's user. */
struct pz_pool {
    const pz_backend *const *backends;
    pz_options *options;
    GPtrArray *workers;
    GPtrArray *notices; /* of char *, for the first update */
    pz_checkpoint *checkpoint;
    bool may_grow;
    double worked;
    GAsyncQueue *arrivals;
    atomic_bool released;
};

/* A device on its way in. It holds the pool until it has been tried. */
typedef struct {
    pz_pool *pool;
    pz_device device;
    guint place; /* among the named ones */
    pz_worker *worker;
    pz_error error;
} arrival;

static void arrival_free(void *data) {
    pz_worker_release(((arrival *)data)->worker);
    g_free(data);
}

static void pool_clear(void *data) {
    pz_pool *pool = data;
    g_async_queue_unref(pool->arrivals);
    pz_options_free(pool->options);
}

static void *open_device(void *data) {
    arrival *next = data;
    pz_pool *pool = g_steal_pointer(&next->pool);
    if (!pool->released)
        next->worker = pz_worker_open(&next->device, pool->options, next->device.backend == pool->backends[0],
                                      &next->error);
    g_atomic_rc_box_release_full(pool, pool_clear);
    return next;
}

static void begin_opening(pz_pool *pool, const pz_device *device, guint place) {
    arrival *next = g_new(arrival, 1);
    *next = (arrival){g_atomic_rc_box_acquire(pool), *device, place, NULL, {0}};
    if (device->backend == pool->backends[0])
        g_async_queue_push(pool->arrivals, open_device(next));
    else
        pz_errand(pool->arrivals, open_device, next);
}

static void *open_others(void *data) {
    pz_pool *pool = data;
    g_autoptr(GArray) devices = pz_automatic_devices(pool->backends, pool->options);
    for (guint d = 0; d < devices->len; d++)
        if (g_array_index(devices, pz_device, d).backend != pool->backends[0])
            begin_opening(pool, &g_array_index(devices, pz_device, d), 0);
    g_atomic_rc_box_release_full(pool, pool_clear);
    return NULL;
}

void pz_pool_update(pz_pool *pool, double worked, double ahead, const pz_observer *observer) {
    pool->worked += worked;
    if (pool->may_grow && pool->worked + ahead > WORTH_A_DRIVER) {
        pool->may_grow = false;
        g_thread_unref(g_thread_new("parzen-errand", open_others, g_atomic_rc_box_acquire(pool)));
    }
    for (arrival *next; (next = g_async_queue_try_pop(pool->arrivals)); g_free(next))
        if (next->worker)
            g_ptr_array_add(pool->workers, next->worker);
        else
            g_ptr_array_add(pool->notices, g_strdup(next->error.message));
    for (guint n = 0; n < pool->notices->len; n++)
        pz_notify(observer, "Going on without a device: %s.", (const char *)pool->notices->pdata[n]);
    g_ptr_array_set_size(pool->notices, 0);
}

/* Opens them all at once, and admits them in their order. */
static bool open_first(pz_pool *pool, const GArray *devices, pz_error *error) {
    g_autofree arrival **arrived = g_new0(arrival *, devices->len);
    for (guint d = 0; d < devices->len; d++)
        begin_opening(pool, &g_array_index(devices, pz_device, d), d);
    for (guint d = 0; d < devices->len; d++) {
        arrival *next =
            g_async_queue_timeout_pop(pool->arrivals, (guint64)(pz_pool_patience(pool) * G_USEC_PER_SEC));
        if (!next)
            break;
        arrived[next->place] = next;
    }
    pz_error worst = {0};
    for (guint d = 0; d < devices->len; d++) {
        const pz_device *device = &g_array_index(devices, pz_device, d);
        g_autofree arrival *next = arrived[d] ? arrived[d] : g_new0(arrival, 1);
        if (!arrived[d])
            pz_set_error(&next->error, PZ_FAILED, "%s:%d (%s) does not answer", device->backend->name,
                         device->index, device->name);
        if (next->worker) {
            next->worker->named = !pool->may_grow;
            g_ptr_array_add(pool->workers, next->worker);
        } else {
            g_ptr_array_add(pool->notices, g_strdup(next->error.message));
            worst = next->error.status > worst.status ? next->error : worst;
        }
    }
    return (pool->workers->len > 0 && worst.status != PZ_BAD_INPUT) ||
           pz_fail(error, worst.status, "%s", worst.message);
}

typedef struct {
    pz_pool *pool;
    GArray *devices;
    bool more_later;
    pz_error error;
} choice;

static void choice_free(void *data) {
    g_clear_pointer(&((choice *)data)->devices, g_array_unref);
    g_free(data);
}

static void *choose(void *data) {
    choice *made = data;
    pz_pool *pool = g_steal_pointer(&made->pool);
    made->devices = pz_first_devices(pool->backends, pool->options, &made->more_later, &made->error);
    g_atomic_rc_box_release_full(pool, pool_clear);
    return made;
}

static bool choose_and_open(pz_pool *pool, pz_error *error) {
    choice *made = g_new0(choice, 1);
    made->pool = g_atomic_rc_box_acquire(pool);
    made = pool->options->devices ? pz_errand_within(pz_pool_patience(pool), choose, made, choice_free)
                                  : choose(made);
    if (!made)
        return pz_fail(error, PZ_FAILED, "--devices: a driver does not answer when asked for its devices");
    pool->may_grow = made->more_later;
    pool->options->threads = pool->options->threads ? pool->options->threads : pz_usable_threads();
    bool opened = made->devices ? open_first(pool, made->devices, error)
                                : pz_fail(error, made->error.status, "%s", made->error.message);
    choice_free(made);
    return opened;
}

pz_pool *pz_pool_new(const pz_backend *const *backends, const pz_options *options, pz_error *error) {
    g_autoptr(pz_pool) pool = g_atomic_rc_box_new0(pz_pool);
    pool->backends = backends;
    pool->options = pz_options_copy(options);
    pool->workers = g_ptr_array_new_with_free_func(pz_worker_release);
    pool->notices = g_ptr_array_new_with_free_func(g_free);
    pool->arrivals = g_async_queue_new_full(arrival_free);
    return choose_and_open(pool, error) ? g_steal_pointer(&pool) : NULL;
}

static void *close_workers(void *workers) {
    g_ptr_array_unref(workers);
    return GINT_TO_POINTER(true);
}

void pz_pool_free(pz_pool *pool) {
    if (!pool)
        return;
    pool->released = true;
    if (pool->workers->len == 1 && pz_pool_worker(pool, 0)->own)
        close_workers(pool->workers);
    else
        pz_errand_within(MIN(pz_pool_patience(pool), CLOSING_SECONDS), close_workers, pool->workers, NULL);
    g_ptr_array_unref(pool->notices);
    g_atomic_rc_box_release_full(pool, pool_clear);
}

int pz_pool_threads(const pz_pool *pool) {
    return pool->options->threads;
}

double pz_pool_patience(const pz_pool *pool) {
    return pool->options->device_timeout;
}

pz_worker *pz_pool_worker(const pz_pool *pool, size_t index) {
    return index < pool->workers->len ? pool->workers->pdata[index] : NULL;
}

void pz_pool_use_checkpoint(pz_pool *pool, pz_checkpoint *checkpoint) {
    pool->checkpoint = checkpoint;
}

pz_checkpoint *pz_pool_checkpoint(const pz_pool *pool) {
    return pool->checkpoint;
}
