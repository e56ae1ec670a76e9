#include "backend/mpi/post.h"

#include <stdatomic.h>

/* Microseconds. MPI can only wait by spinning, so the postman naps instead, the longer the less is going on.
 */
enum { SHORTEST_NAP = 20, NAP_IN_TRANSIT = 200, QUIET_PER_NAP = 4 };

typedef struct {
    int rank;
    GBytes *letter;
    pz_postage postage;
} envelope;

static struct {
    const pz_wire *wire;
    void (*reception)(pz_letter *letter);
    int longest_nap;
    GThread *postman;
    GAsyncQueue *outbox; /* of envelope */
    atomic_bool stopping, flush;
    GMutex lock;
    GHashTable *mailboxes; /* number -> GAsyncQueue, under the lock */
    atomic_uint_least64_t numbers;
} post;

uint64_t pz_mailbox_numbers(int count) {
    return atomic_fetch_add(&post.numbers, count) + 1;
}

GAsyncQueue *pz_mailbox_open(uint64_t number) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&post.lock);
    GAsyncQueue *mailbox = g_async_queue_new_full(pz_letter_free);
    g_hash_table_insert(post.mailboxes, GSIZE_TO_POINTER(number), mailbox);
    return mailbox;
}

void pz_mailbox_close(uint64_t number) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&post.lock);
    g_hash_table_remove(post.mailboxes, GSIZE_TO_POINTER(number));
}

pz_letter *pz_mailbox_wait(GAsyncQueue *mailbox, gint64 until) {
    gint64 left = until - g_get_monotonic_time();
    return g_async_queue_timeout_pop(mailbox, MAX(left, 0));
}

static void deliver(pz_letter *letter) {
    if (letter->mailbox == 0) {
        post.reception(letter);
        return;
    }
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&post.lock);
    GAsyncQueue *mailbox = g_hash_table_lookup(post.mailboxes, GSIZE_TO_POINTER(letter->mailbox));
    if (mailbox)
        g_async_queue_push(mailbox, letter);
    else
        pz_letter_free(letter);
}

static void envelope_free(void *data) {
    g_bytes_unref(((envelope *)data)->letter);
    g_free(data);
}

static void send_off(envelope *out, GHashTable *ended) {
    if (!g_hash_table_contains(ended, GINT_TO_POINTER(out->rank)))
        post.wire->send(out->rank, g_steal_pointer(&out->letter));
    if (out->postage == PZ_POST_LAST)
        g_hash_table_add(ended, GINT_TO_POINTER(out->rank));
    envelope_free(out);
}

static void *do_rounds(void *data G_GNUC_UNUSED) {
    g_autoptr(GHashTable) ended = g_hash_table_new(NULL, NULL); /* ranks that have had their last letter */
    for (gint64 eager_since = g_get_monotonic_time();;) {
        int sender = 0;
        GBytes *arrived = post.wire->receive(&sender);
        if (arrived)
            deliver(pz_letter_new(sender, arrived));
        bool busy = post.wire->busy();
        if (post.stopping && !(post.flush && (busy || g_async_queue_length(post.outbox) > 0)))
            return NULL;
        gint64 nap = (g_get_monotonic_time() - eager_since) / QUIET_PER_NAP;
        nap = CLAMP(nap, SHORTEST_NAP, busy ? NAP_IN_TRANSIT : post.longest_nap);
        envelope *out =
            arrived ? g_async_queue_try_pop(post.outbox) : g_async_queue_timeout_pop(post.outbox, nap);
        for (; out; out = g_async_queue_try_pop(post.outbox)) {
            eager_since = out->postage == PZ_POST_PLAIN ? eager_since : g_get_monotonic_time();
            send_off(out, ended);
        }
    }
}

void pz_post_start(const pz_wire *wire, void (*reception)(pz_letter *letter), int longest_nap) {
    post.wire = wire;
    post.reception = reception;
    post.longest_nap = longest_nap;
    post.outbox = g_async_queue_new_full(envelope_free);
    post.mailboxes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_async_queue_unref);
    post.postman = g_thread_new("parzen-post", do_rounds, NULL);
}

void pz_post(int rank, GBytes *letter, pz_postage postage) {
    envelope out = {rank, letter, postage};
    g_async_queue_push(post.outbox, g_memdup2(&out, sizeof out));
}

void pz_post_stop(bool flush) {
    post.flush = flush;
    post.stopping = true;
    g_thread_join(post.postman);
}
