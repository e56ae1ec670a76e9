#include "backend/mpi/server.h"

#include <string.h>

#include "backend/mpi/parcel.h"
#include "backend/mpi/post.h"
#include "backend/mpi/survey.h"
#include "base/observer.h"
#include "engine/worker.h"

enum { LONGEST_NAP = 5000 }; /* microseconds */

static struct {
    const pz_backend *const *backends;
    GMutex lock;
    GPtrArray *parcels;  /* under the lock */
    GAsyncQueue *ending; /* gets the letter END */
} server;

typedef struct {
    pz_worker *worker;
    int index;
    uint64_t number;
    GAsyncQueue *mailbox;
    pz_parcel *loaded;

    /* Of the batch in hand. */
    pz_bar bars[PZ_MAX_SIZE + 1];
    double pulse, last_pulse;
    bool abandoned, awaits_scoring;
} lane;

/* The lock must be held. Rank 0 names only what it has sent. */
static guint place_of(pz_work_name name) {
    guint at = 0;
    while (!pz_same_work(((const pz_parcel *)server.parcels->pdata[at])->name, name))
        at++;
    return at;
}

static void read_news(const pz_batch *batch, bool until_scored) {
    lane *own = batch->context;
    for (;;) {
        g_autoptr(pz_letter) letter = until_scored && own->awaits_scoring
                                          ? g_async_queue_pop(own->mailbox)
                                          : g_async_queue_try_pop(own->mailbox);
        if (!letter)
            return;
        pz_news news = PZ_TAKE(letter, pz_news);
        own->awaits_scoring &= !news.scored;
        own->abandoned |= news.abandoned;
        pz_take_bars(letter, batch->sheet, own->bars);
    }
}

static void read_bars(const pz_batch *batch, pz_bar *bars) {
    int first = batch->sheet->min_size;
    read_news(batch, false);
    memcpy(bars + first, ((const lane *)batch->context)->bars + first,
           (batch->sheet->max_size - first + 1) * sizeof *bars);
}

/* The device goes on while rank 0 scores these, and waits only if it has more before that is done. */
static void submit(const pz_batch *batch, pz_candidate *candidates, size_t count) {
    lane *own = batch->context;
    read_news(batch, true);
    GString *draft = pz_draft(PZ_LETTER_CANDIDATES, own->number);
    PZ_PUT(draft, count);
    pz_put(draft, candidates, count * sizeof *candidates);
    pz_post(0, pz_seal(draft), PZ_POST_EAGER);
    own->awaits_scoring = true;
}

static bool abandoned(const pz_batch *batch) {
    lane *own = batch->context;
    read_news(batch, false);
    if (!own->awaits_scoring && pz_now() - own->last_pulse >= own->pulse) {
        pz_post(0, pz_seal(pz_draft(PZ_LETTER_PULSE, own->number)), PZ_POST_PLAIN);
        own->last_pulse = pz_now();
    }
    return own->abandoned;
}

static bool load(lane *own, pz_work_name name, pz_error *error) {
    if (own->loaded && pz_same_work(own->loaded->name, name))
        return true;
    pz_parcel_release(own->loaded);
    g_mutex_lock(&server.lock);
    own->loaded = g_atomic_rc_box_acquire(server.parcels->pdata[place_of(name)]);
    g_mutex_unlock(&server.lock);
    if (own->worker->device.backend->load(own->worker->handle, own->index, &own->loaded->work, error))
        return true;
    g_clear_pointer(&own->loaded, pz_parcel_release);
    return false;
}

static bool screen(lane *own, pz_letter *letter, pz_error *error) {
    pz_order order = PZ_TAKE(letter, pz_order);
    own->pulse = order.pulse;
    own->last_pulse = pz_now();
    own->abandoned = own->awaits_scoring = false;
    if (!load(own, order.work, error))
        return false;
    pz_batch batch = {
        .sheet = &own->loaded->work.space->sheets[order.sheet],
        .first_block = order.first_block,
        .end_block = order.end_block,
        .cases = pz_take(letter, order.case_count * sizeof(int)),
        .case_count = order.case_count,
        .read_bars = read_bars,
        .submit = submit,
        .abandoned = abandoned,
        .context = own,
    };
    pz_take_bars(letter, batch.sheet, own->bars);
    return own->worker->device.backend->screen(own->worker->handle, own->index, &batch, error);
}

/* News of a batch that is over comes before the next batch, and is dropped here. */
static void *run_lane(void *data) {
    g_autofree lane *own = data;
    for (bool open = true; open;) {
        g_autoptr(pz_letter) letter = g_async_queue_pop(own->mailbox);
        open = letter->kind != PZ_LETTER_CLOSE;
        if (letter->kind != PZ_LETTER_BATCH)
            continue;
        pz_error error = {0};
        bool succeeded = screen(own, letter, &error);
        pz_post(0, pz_seal(pz_draft_done(own->number, succeeded ? NULL : &error)), PZ_POST_EAGER);
    }
    pz_mailbox_close(own->number);
    pz_worker_release(own->worker);
    pz_parcel_release(own->loaded);
    return NULL;
}

static void detach(GThreadFunc call, void *data) {
    g_thread_unref(g_thread_new("parzen-server", call, data));
}

/* Rank 0 says itself which device cannot be used, and needs only the reason. */
static pz_error *reason_alone(pz_error *error) {
    static const char lead[] = "cannot be used: ";
    const char *at = strstr(error->message, lead);
    if (at)
        memmove(error->message, at + strlen(lead), strlen(at) - strlen(lead) + 1);
    return error;
}

static void *open_device(void *data) {
    g_autoptr(pz_letter) letter = data;
    uint64_t first = PZ_TAKE(letter, uint64_t);
    pz_sighting seen = PZ_TAKE(letter, pz_sighting);
    g_autoptr(pz_options) options = pz_take_options(letter);
    pz_error error = {0};
    seen.device.backend = server.backends[seen.backend];
    pz_worker *worker = pz_worker_open(&seen.device, options, seen.backend == 0, &error);
    for (int l = 0; worker && l < worker->device.lanes; l++) {
        lane *own = g_new(lane, 1);
        *own = (lane){g_atomic_rc_box_acquire(worker), l, first + l, pz_mailbox_open(first + l)};
        detach(run_lane, own);
    }
    pz_post(0, pz_seal(pz_draft_done(first, worker ? NULL : reason_alone(&error))), PZ_POST_EAGER);
    pz_worker_release(worker);
    return NULL;
}

static void *answer_survey(void *data) {
    g_autoptr(pz_letter) question = data;
    pz_post(0, pz_survey_answer(server.backends, question), PZ_POST_EAGER);
    return NULL;
}

/* Whatever calls a driver gets a thread, so that the postman never hangs. */
static void receive(pz_letter *letter) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&server.lock);
    switch (letter->kind) {
    case PZ_LETTER_SURVEY:
        detach(answer_survey, letter);
        break;
    case PZ_LETTER_OPEN:
        detach(open_device, letter);
        break;
    case PZ_LETTER_WORK:
        g_ptr_array_add(server.parcels, pz_parcel_unpack(letter));
        break;
    case PZ_LETTER_FORGET:
        g_ptr_array_remove_index_fast(server.parcels, place_of(PZ_TAKE(letter, pz_work_name)));
        pz_letter_free(letter);
        break;
    default:
        g_async_queue_push(server.ending, letter);
    }
}

void pz_serve(const pz_wire *wire, const pz_backend *const *backends) {
    server.backends = backends;
    server.parcels = g_ptr_array_new_with_free_func(pz_parcel_release);
    server.ending = g_async_queue_new();
    pz_post_start(wire, receive, LONGEST_NAP);
    g_autoptr(pz_letter) end = g_async_queue_pop(server.ending);
    pz_post(0, pz_seal(pz_draft_done(PZ_TAKE(end, uint64_t), NULL)), PZ_POST_LAST);
    pz_post_stop(true);
}
