#include "engine/schedule.h"

#define LONGEST_BATCH 0.1    /* seconds; sizes double, so a batch lasts between half of this and this */
#define SHORTEST_BATCH 0.002 /* below this, handing out a batch costs more than the balance gains */
#define HANDING_OUT 1e-4     /* seconds; with many seats, a batch outlasts a turn of this for each */
#define GROWTH 8             /* a rate measured on little work is trusted for this many times as much */
#define CROWD 256.0 /* with more seats batches last longer, so that no more are handed out in a second */
#define MOST_BLOCKS (UINT64_C(1) << 20)

typedef struct {
    pz_range range;
    double cost;
    double whole; /* what the range cost when it was added */
} waiting;

struct pz_schedule {
    pz_cost_function cost;
    GQueue pending; /* of waiting */
    double pending_cost;
    GPtrArray *seats;
    double rate_sum; /* of the seats that have been measured */
    int measured;
    int open_batches; /* taken, and finished by neither twin */
};

pz_schedule *pz_schedule_new(pz_cost_function cost) {
    pz_schedule *schedule = g_new(pz_schedule, 1);
    *schedule = (pz_schedule){.cost = cost, .pending = G_QUEUE_INIT, .seats = g_ptr_array_new()};
    return schedule;
}

void pz_schedule_free(pz_schedule *schedule) {
    g_queue_clear_full(&schedule->pending, g_free);
    g_ptr_array_unref(schedule->seats);
    g_free(schedule);
}

static void enqueue(pz_schedule *schedule, pz_range range, double whole, void (*push)(GQueue *, void *)) {
    if (range.first == range.end)
        return;
    waiting *item = g_new(waiting, 1);
    *item = (waiting){range, schedule->cost(range), whole};
    item->whole = MAX(item->whole, item->cost);
    schedule->pending_cost += item->cost;
    push(&schedule->pending, item);
}

void pz_schedule_add(pz_schedule *schedule, pz_range range) {
    enqueue(schedule, range, 0, g_queue_push_tail);
}

static double rate_of(const pz_seat *seat) {
    return seat->recent_cost > 0 ? seat->recent_cost / seat->recent_seconds : 0;
}

/* `sign` is 1 or -1. */
static void count_rate(pz_schedule *schedule, const pz_seat *seat, int sign) {
    schedule->rate_sum += sign * rate_of(seat);
    schedule->measured += sign * (rate_of(seat) > 0);
}

void pz_schedule_join(pz_schedule *schedule, pz_seat *seat) {
    count_rate(schedule, seat, 1);
    g_ptr_array_add(schedule->seats, seat);
}

void pz_schedule_leave(pz_schedule *schedule, pz_seat *seat) {
    if (seat->twin) {
        seat->twin->twin = NULL;
    } else if (seat->busy && !seat->overtaken) {
        enqueue(schedule, seat->range, 0, g_queue_push_head);
        schedule->open_batches--;
    }
    seat->busy = false;
    seat->twin = NULL;
    count_rate(schedule, seat, -1);
    g_ptr_array_remove_fast(schedule->seats, seat);
}

/* A seat that has not been measured counts as the mean of those that have. */
static double total_rate(const pz_schedule *schedule) {
    return schedule->measured > 0 ? schedule->rate_sum / schedule->measured * schedule->seats->len : 0;
}

double pz_schedule_seconds_left(const pz_schedule *schedule) {
    double rate = total_rate(schedule);
    return rate > 0 ? MAX(schedule->pending_cost, 0) / rate : 0;
}

static pz_range front_of(pz_range range, uint64_t blocks) {
    range.end = MIN(range.end, range.first + blocks);
    return range;
}

/* A batch grows to its time; and to the device's grain, as long as that leaves the others their share.
 * Thinner batches repeat more set-up, so that share does not dwindle at the end. */
static uint64_t blocks_for(const pz_schedule *schedule, const pz_seat *seat, const waiting *front) {
    pz_range range = front->range;
    double rate = rate_of(seat), left = pz_schedule_seconds_left(schedule);
    double crowding = MAX(1, schedule->seats->len / CROWD);
    double shortest = MAX(SHORTEST_BATCH, schedule->seats->len * HANDING_OUT);
    double timed =
        MIN(rate * CLAMP(left / 2, shortest, LONGEST_BATCH * crowding), GROWTH * seat->largest_cost);
    double share = rate > 0 ? rate / total_rate(schedule) : 1.0 / schedule->seats->len;
    double fair = share * MAX(0.75 * schedule->pending_cost, 0.6 * front->whole);
    uint64_t blocks = 1;
    for (; blocks < MIN(range.end - range.first, MOST_BLOCKS); blocks *= 2) {
        bool thin = blocks * range.block_rows < (uint64_t)seat->grain;
        if (schedule->cost(front_of(range, 2 * blocks)) > (thin ? MAX(timed, fair) : timed))
            break;
    }
    return blocks;
}

static void begin(pz_seat *seat, pz_range range, double cost, double now) {
    seat->busy = true;
    seat->range = range;
    seat->cost = cost;
    seat->started = now;
    seat->reserved = false;
    seat->overtaken = false;
    seat->abandoned = false;
}

static void take_pending(pz_schedule *schedule, pz_seat *seat, bool one_block, double now) {
    const waiting *front = g_queue_peek_head(&schedule->pending);
    pz_range rest = front->range, batch = front_of(rest, one_block ? 1 : blocks_for(schedule, seat, front));
    double whole = front->whole;
    schedule->pending_cost -= front->cost;
    g_free(g_queue_pop_head(&schedule->pending));
    rest.first = batch.end;
    enqueue(schedule, rest, whole, g_queue_push_head);
    begin(seat, batch, schedule->cost(batch), now);
    schedule->open_batches++;
}

/* A batch that is overdue, or whose seat has no rate yet, is expected to last as long again. */
static double seconds_to_finish(const pz_seat *seat, double now) {
    double elapsed = now - seat->started, expected = rate_of(seat) > 0 ? seat->cost / rate_of(seat) : 0;
    return ABS(expected - elapsed);
}

/* Repeats the batch of another device on which the most time can be saved. */
static bool take_repeat(pz_schedule *schedule, pz_seat *seat, double now) {
    pz_seat *slowest = NULL;
    double most_saved = 0;
    for (guint s = 0; s < schedule->seats->len; s++) {
        pz_seat *other = schedule->seats->pdata[s];
        if (!other->busy || other->overtaken || other->twin || other->reserved ||
            other->device == seat->device)
            continue;
        double own_time = rate_of(seat) > 0 ? other->cost / rate_of(seat) : LONGEST_BATCH;
        double saved = seconds_to_finish(other, now) - own_time;
        if (saved > most_saved) {
            most_saved = saved;
            slowest = other;
        }
    }
    if (!slowest)
        return false;
    begin(seat, slowest->range, slowest->cost, now);
    seat->twin = slowest;
    slowest->twin = seat;
    return true;
}

bool pz_schedule_take(pz_schedule *schedule, pz_seat *seat, double now) {
    if (g_queue_is_empty(&schedule->pending))
        return take_repeat(schedule, seat, now);
    take_pending(schedule, seat, false, now);
    return true;
}

bool pz_schedule_reserve(pz_schedule *schedule, pz_seat *seat, double now) {
    if (g_queue_is_empty(&schedule->pending))
        return false;
    take_pending(schedule, seat, true, now);
    seat->reserved = true;
    return true;
}

bool pz_schedule_finish(pz_schedule *schedule, pz_seat *seat, double now) {
    seat->busy = false;
    if (seat->overtaken)
        return false;
    count_rate(schedule, seat, -1);
    seat->recent_cost = seat->recent_cost / 2 + seat->cost;
    seat->recent_seconds = seat->recent_seconds / 2 + MAX(now - seat->started, 1e-6);
    count_rate(schedule, seat, 1);
    seat->largest_cost = MAX(seat->largest_cost, seat->cost);
    if (seat->twin) {
        seat->twin->overtaken = true;
        seat->twin->abandoned = true;
        seat->twin->twin = NULL;
        seat->twin = NULL;
    }
    schedule->open_batches--;
    return true;
}

bool pz_schedule_has_pending(const pz_schedule *schedule) {
    return schedule->pending.length > 0;
}

GArray *pz_schedule_unfinished(const pz_schedule *schedule) {
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(pz_range));
    for (guint s = 0; s < schedule->seats->len; s++) {
        const pz_seat *seat = schedule->seats->pdata[s];
        if (seat->busy && !seat->overtaken && (!seat->twin || seat < seat->twin))
            g_array_append_val(ranges, seat->range);
    }
    for (const GList *item = schedule->pending.head; item; item = item->next)
        g_array_append_val(ranges, ((const waiting *)item->data)->range);
    return ranges;
}

bool pz_schedule_done(const pz_schedule *schedule) {
    return schedule->pending.length == 0 && schedule->open_batches == 0;
}
