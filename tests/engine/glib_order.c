/* GLib's locks, queues and counts are built on futexes and atomics that ThreadSanitizer cannot see. The
 * linker routes our calls through these wrappers, which tell it the order that each one guarantees. */
#include <glib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's and sanitizer's names */
void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define WRAP(type, name, ...)                                                                                \
    type __real_##name(__VA_ARGS__);                                                                         \
    type __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex) {
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex) {
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(gboolean, g_cond_wait_until, GCond *condition, GMutex *mutex, gint64 end) {
    __tsan_release(mutex);
    gboolean signalled = __real_g_cond_wait_until(condition, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

WRAP(void, g_async_queue_push, GAsyncQueue *queue, void *item) {
    __tsan_release(queue);
    __real_g_async_queue_push(queue, item);
}

WRAP(void *, g_async_queue_timeout_pop, GAsyncQueue *queue, guint64 timeout) {
    void *item = __real_g_async_queue_timeout_pop(queue, timeout);
    __tsan_acquire(queue);
    return item;
}

WRAP(void *, g_async_queue_try_pop, GAsyncQueue *queue) {
    void *item = __real_g_async_queue_try_pop(queue);
    __tsan_acquire(queue);
    return item;
}

/* The last reference frees what is still queued. */
WRAP(void, g_async_queue_unref, GAsyncQueue *queue) {
    __tsan_acquire(queue);
    __tsan_release(queue);
    __real_g_async_queue_unref(queue);
}

static _Thread_local GDestroyNotify pending_clear;

static void clear_in_order(void *box) {
    __tsan_acquire(box);
    pending_clear(box);
}

WRAP(void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear) {
    __tsan_release(box);
    pending_clear = clear;
    __real_g_atomic_rc_box_release_full(box, clear_in_order);
}

/* GLib's own copies and frees happen under those same unseen locks. */
const char *__tsan_default_suppressions(void) __attribute__((visibility("default")));
const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libglib-2.0.so\n";
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
