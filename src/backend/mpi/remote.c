#include "backend/mpi/remote.h"

#include <string.h>

#include "backend/mpi/parcel.h"
#include "backend/mpi/post.h"

/* A busy lane gives a sign of life this often, and hears then of new bars or that it may stop. In a crowd it
 * does so less often, to spare rank 0. */
#define SHORTEST_PULSE 0.02
#define PULSES_A_SECOND 2000.0

typedef struct {
    int rank;
    uint64_t first_mailbox;
    double pulse;
    int lane_count;
    struct remote_lane {
        GAsyncQueue *mailbox;
        pz_work_name loaded;
        const pz_sheet *sheets;
    } lanes[];
} remote;

/* What a rank keeps, for as long as one of its lanes has it loaded. */
typedef struct {
    pz_work_name name;
    int lanes;
} holding;

static struct {
    GMutex lock;
    GPtrArray *by_rank; /* of GArray of holding */
    pz_work_name packed_name;
    GBytes *packed; /* the latest parcel, which the other ranks will want too */
} store;

static holding *holding_of(int rank, pz_work_name name) {
    store.by_rank = store.by_rank ? store.by_rank : g_ptr_array_new();
    while (store.by_rank->len <= (guint)rank)
        g_ptr_array_add(store.by_rank, g_array_new(FALSE, FALSE, sizeof(holding)));
    GArray *holdings = store.by_rank->pdata[rank];
    guint at = 0;
    while (at < holdings->len && !pz_same_work(g_array_index(holdings, holding, at).name, name))
        at++;
    if (at == holdings->len)
        g_array_append_vals(holdings, &(holding){name, 0}, 1);
    return &g_array_index(holdings, holding, at);
}

static void hold(int rank, pz_work_name name) {
    if (holding_of(rank, name)->lanes++ > 0)
        return;
    if (!store.packed || !pz_same_work(store.packed_name, name)) {
        g_bytes_unref(store.packed);
        store.packed = pz_parcel_pack(name.address);
        store.packed_name = name;
    }
    pz_post(rank, g_bytes_ref(store.packed), PZ_POST_PLAIN);
}

static void let_go(int rank, pz_work_name name) {
    holding *held = name.address ? holding_of(rank, name) : NULL;
    if (!held || --held->lanes > 0)
        return;
    GArray *holdings = store.by_rank->pdata[rank];
    g_array_remove_index_fast(holdings, held - (holding *)holdings->data);
    GString *draft = pz_draft(PZ_LETTER_FORGET, 0);
    PZ_PUT(draft, name);
    pz_post(rank, pz_seal(draft), PZ_POST_PLAIN);
}

/* The device itself loads it with the next batch, which then reports any failure. */
bool pz_remote_load(void *handle, int lane, const pz_work *work, pz_error *error G_GNUC_UNUSED) {
    remote *device = handle;
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&store.lock);
    pz_work_name name = {work, work->serial};
    hold(device->rank, name);
    let_go(device->rank, device->lanes[lane].loaded);
    device->lanes[lane].loaded = name;
    device->lanes[lane].sheets = work->space->sheets;
    return true;
}

void pz_remote_close(void *handle) {
    g_autofree remote *device = handle;
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&store.lock);
    for (int lane = 0; lane < device->lane_count; lane++) {
        let_go(device->rank, device->lanes[lane].loaded);
        pz_post(device->rank, pz_seal(pz_draft(PZ_LETTER_CLOSE, device->first_mailbox + lane)),
                PZ_POST_PLAIN);
        pz_mailbox_close(device->first_mailbox + lane);
    }
    g_clear_pointer(&store.packed, g_bytes_unref);
}

void *pz_remote_open(const pz_sighting *seen, int crowd, const pz_options *options, pz_error *error) {
    remote *device = g_malloc0(sizeof *device + seen->device.lanes * sizeof device->lanes[0]);
    device->rank = seen->rank;
    device->lane_count = seen->device.lanes;
    device->first_mailbox = pz_mailbox_numbers(device->lane_count);
    device->pulse = MIN(MAX(SHORTEST_PULSE, crowd / PULSES_A_SECOND), options->device_timeout / 4);
    for (int lane = 0; lane < device->lane_count; lane++)
        device->lanes[lane].mailbox = pz_mailbox_open(device->first_mailbox + lane);

    GString *draft = pz_draft(PZ_LETTER_OPEN, 0);
    PZ_PUT(draft, device->first_mailbox);
    PZ_PUT(draft, *seen);
    pz_put_options(draft, options);
    pz_post(device->rank, pz_seal(draft), PZ_POST_EAGER);
    g_autoptr(pz_letter) answer = g_async_queue_pop(device->lanes[0].mailbox);
    if (pz_take_outcome(answer, error))
        return device;
    pz_remote_close(device);
    return NULL;
}

typedef struct {
    int rank;
    uint64_t mailbox;
    const pz_batch *batch;
    pz_bar bars[PZ_MAX_SIZE + 1]; /* as the lane knows them */
} screening;

static void send_order(screening *state, const remote *device, int lane) {
    const pz_batch *batch = state->batch;
    pz_order order = {device->lanes[lane].loaded, batch->first_block,
                      batch->end_block,           (int)(batch->sheet - device->lanes[lane].sheets),
                      batch->case_count,          device->pulse};
    GString *draft = pz_draft(PZ_LETTER_BATCH, state->mailbox);
    PZ_PUT(draft, order);
    pz_put(draft, batch->cases, batch->case_count * sizeof *batch->cases);
    batch->read_bars(batch, state->bars);
    pz_put_bars(draft, batch->sheet, state->bars);
    pz_post(state->rank, pz_seal(draft), PZ_POST_EAGER);
}

static void send_news(screening *state, bool scored) {
    const pz_batch *batch = state->batch;
    pz_news news = {scored, batch->abandoned(batch)};
    pz_bar bars[PZ_MAX_SIZE + 1];
    int first = batch->sheet->min_size;
    size_t bytes = (batch->sheet->max_size - first + 1) * sizeof *bars;
    batch->read_bars(batch, bars);
    if (!news.scored && !news.abandoned && memcmp(bars + first, state->bars + first, bytes) == 0)
        return;
    memcpy(state->bars + first, bars + first, bytes);
    GString *draft = pz_draft(PZ_LETTER_NEWS, state->mailbox);
    PZ_PUT(draft, news);
    pz_put_bars(draft, batch->sheet, bars);
    pz_post(state->rank, pz_seal(draft), PZ_POST_EAGER);
}

/* Asking whether the batch is abandoned tells the dispatcher that the device is alive. So it is asked only
 * when a letter comes, and a device that hangs, or whose rank does, is silent here too. */
bool pz_remote_screen(void *handle, int lane, const pz_batch *batch, pz_error *error) {
    const remote *device = handle;
    screening state;
    state.rank = device->rank;
    state.mailbox = device->first_mailbox + lane;
    state.batch = batch;
    send_order(&state, device, lane);
    for (;;) {
        g_autoptr(pz_letter) letter = g_async_queue_pop(device->lanes[lane].mailbox);
        if (letter->kind == PZ_LETTER_DONE)
            return pz_take_outcome(letter, error);
        if (letter->kind == PZ_LETTER_CANDIDATES) {
            size_t count = PZ_TAKE(letter, size_t);
            batch->submit(batch, pz_take(letter, count * sizeof(pz_candidate)), count);
        }
        send_news(&state, letter->kind == PZ_LETTER_CANDIDATES);
    }
}
