/* Screens a batch in passes. A pass opens as many tiles as the budget allows, takes them through stage 1, and
 * then empties them into stage 2, one queue of survivors at a time. */
#include <math.h>

#include "backend/gpu/lane.h"

G_STATIC_ASSERT(sizeof(pz_bar) == PZ_BAR_INTS * sizeof(int));

/* What the kernels spend on one training case, in multiply-adds. They only bound the length of a launch. */
enum { TERM_WORK = 8, EXPONENTIAL_WORK = 32 };
enum { WAVES = 4 }; /* work-groups for each place on the device, so that uneven ones even out */

typedef struct {
    pz_lane *lane;
    pz_job *job;
    const pz_batch *batch;
    pz_error *error;
    int columns, cells; /* of a tile */
    int places;         /* work-groups that the device runs at once */
    int total_cost;     /* of all the batch's cases */
    GArray *tiles;      /* of pz_tile: the pass */
    pz_bar bars[PZ_MAX_SIZE + 1];
} screening;

static bool abandoned(const screening *s) {
    return s->batch->abandoned(s->batch);
}

/* Fetches the bars and returns the largest limit. None is left above the total cost, to save bits. */
static int read_bars(screening *s) {
    int largest = -1;
    s->batch->read_bars(s->batch, s->bars);
    for (pz_bar *bar = s->bars + s->job->min_size; bar <= s->bars + s->job->max_size; bar++) {
        bar->limit = MIN(bar->limit, s->total_cost);
        bar->late_limit = MIN(bar->late_limit, bar->limit);
        largest = MAX(largest, bar->limit);
    }
    return largest;
}

static bool write_bars(screening *s, pz_buffer buffer) {
    size_t count = s->job->max_size - s->job->min_size + 1;
    return pz_lane_write(s->lane, buffer, s->bars + s->job->min_size, count * sizeof(pz_bar), s->error);
}

static bool clear_counters(screening *s) {
    return pz_lane_write(s->lane, PZ_BUFFER_counters, &(pz_counters){0}, sizeof(pz_counters), s->error);
}

static bool read_counters(screening *s, pz_counters *counters) {
    return pz_lane_read(s->lane, PZ_BUFFER_counters, counters, sizeof *counters, s->error);
}

static size_t plane_bytes(const screening *s) {
    const pz_shape *shape = &s->lane->traits.shape;
    return sizeof(int) * shape->rows * shape->columns / shape->height / shape->vectors;
}

static size_t halves_bytes(const screening *s) {
    return sizeof(int) * s->job->half_ints * (s->lane->traits.shape.rows + s->columns);
}

static double tile_turn_work(const screening *s) {
    int halves = s->lane->traits.shape.rows + s->columns;
    return (double)s->job->positions *
           (s->cells + halves * (s->job->half_ints * TERM_WORK + EXPONENTIAL_WORK));
}

static double subset_turn_work(const screening *s) {
    return (double)s->job->positions * ((s->job->max_size + 1) * TERM_WORK + EXPONENTIAL_WORK);
}

/* How many turns each of `groups` work-groups may take in one launch. */
static int affordable_turns(const screening *s, int groups, double turn_work) {
    double turns = s->lane->budget.launch_work / (turn_work * pz_divide_up(groups, s->lane->traits.units));
    return (int)CLAMP(turns, 1, s->job->turn_count);
}

/* How many jobs of one turn each the device may take in one launch. */
static int affordable_jobs(const screening *s, double turn_work) {
    return (int)CLAMP(s->lane->budget.launch_work * s->lane->traits.units / turn_work, 1, 1 << 24);
}

/* Sets the launch's turns to those from `first` on that are in the table, `most` at most. */
static bool take_turns(screening *s, int first, int most) {
    s->job->first_turn = first;
    s->job->end_turn = MIN(s->job->turn_count, first + most);
    return pz_lane_measure(s->lane, s->batch, first, &s->job->end_turn, s->error);
}

static bool launch_tiles(screening *s, int duties, int groups) {
    s->job->duties = duties;
    return pz_lane_launch(s->lane, PZ_KERNEL_screen_tiles, groups, s->error);
}

/* Takes the tiles through the next turns: side by side if they are too few to fill the device. */
static bool advance_tiles(screening *s, int first, int running) {
    int tiles = (int)s->tiles->len;
    if (tiles >= s->places)
        return take_turns(s, first, affordable_turns(s, running, tile_turn_work(s))) &&
               launch_tiles(s, PZ_JUDGE | PZ_TALLY, tiles);
    int groups = MIN(WAVES * s->places, affordable_jobs(s, tile_turn_work(s)));
    size_t room = MAX(s->lane->budget.tile_bytes / (plane_bytes(s) * tiles), 1);
    if (!take_turns(s, first, (int)MIN((size_t)pz_divide_up(groups, running), room)))
        return false;
    s->job->splits = s->job->end_turn - first;
    return pz_lane_reserve(s->lane, PZ_BUFFER_verdicts, plane_bytes(s) * tiles * s->job->splits, s->error) &&
           launch_tiles(s, PZ_JUDGE, tiles * s->job->splits) && launch_tiles(s, PZ_TALLY, tiles);
}

static bool run_tiles(screening *s) {
    pz_lane *lane = s->lane;
    int tiles = (int)s->tiles->len;
    if (!pz_lane_reserve(lane, PZ_BUFFER_halves, tiles * halves_bytes(s), s->error) ||
        !pz_lane_reserve(lane, PZ_BUFFER_planes, tiles * plane_bytes(s) * (s->job->planes + 1), s->error) ||
        !pz_lane_write(lane, PZ_BUFFER_tiles, s->tiles->data, tiles * sizeof(pz_tile), s->error) ||
        !write_bars(s, PZ_BUFFER_tile_bars) || !clear_counters(s) ||
        !pz_lane_launch(lane, PZ_KERNEL_open_tiles, tiles, s->error))
        return false;
    pz_counters counters;
    for (int turn = 0; turn < s->job->turn_count && !abandoned(s); turn = s->job->end_turn) {
        if (!read_counters(s, &counters))
            return false;
        if (counters.stopped == tiles)
            break;
        if (!advance_tiles(s, turn, tiles - counters.stopped))
            return false;
    }
    return true;
}

/* Takes the survivors through the turns from `first` on, and then through a recount of those that their tiles
 * took. The later turns finish most of them off; the recount settles the cases of which stage 1 was unsure.
 * When survivors are few, several work-items share each. */
static bool sweep_survivors(screening *s, int count, int first) {
    pz_job *job = s->job;
    int items = s->lane->traits.shape.items, turns = job->turn_count;
    int shares = MIN(WAVES * s->places * items, affordable_jobs(s, subset_turn_work(s)));
    int splits = CLAMP(shares / count, 1, turns), groups = pz_divide_up(count * splits, items);
    int most =
        splits * MIN(affordable_turns(s, groups, items * subset_turn_work(s)), pz_divide_up(turns, splits));
    for (int at = first, step = 1; at < 2 * turns && !abandoned(s); step++) {
        if (!take_turns(s, at % turns, most))
            return false;
        job->splits = splits;
        job->step = step;
        job->recount = at >= turns;
        at += job->end_turn - job->first_turn;
        pz_counters counters = {.last_step = step};
        if (!pz_lane_launch(s->lane, PZ_KERNEL_screen_subsets, groups, s->error) ||
            (job->end_turn < turns && !read_counters(s, &counters)))
            return false;
        if (counters.last_step < step)
            break;
    }
    return true;
}

static bool submit(screening *s, int count) {
    g_autofree pz_survivor *found = g_new(pz_survivor, count);
    if (!pz_lane_read(s->lane, PZ_BUFFER_candidates, found, count * sizeof *found, s->error))
        return false;
    g_autofree pz_candidate *candidates = g_new(pz_candidate, count);
    for (int c = 0; c < count; c++) {
        const pz_tile *tile = &g_array_index(s->tiles, pz_tile, found[c].tile);
        candidates[c] = (pz_candidate){tile->row + found[c].cell / s->columns,
                                       tile->column + found[c].cell % s->columns, found[c].cost};
    }
    s->batch->submit(s->batch, candidates, count);
    return true;
}

static bool run_survivors(screening *s, int count, int first_turn) {
    read_bars(s);
    s->job->count = count;
    if (!write_bars(s, PZ_BUFFER_bars) ||
        !pz_lane_reserve(s->lane, PZ_BUFFER_candidates, count * sizeof(pz_survivor), s->error))
        return false;
    if (s->batch->only_stage != 1 && s->job->turn_count > 0 && !sweep_survivors(s, count, first_turn))
        return false;
    pz_counters counters;
    return pz_lane_launch(s->lane, PZ_KERNEL_collect, pz_divide_up(count, s->lane->traits.shape.items),
                          s->error) &&
           read_counters(s, &counters) && (counters.found == 0 || abandoned(s) || submit(s, counters.found));
}

static bool empty_tiles(screening *s) {
    int tiles = (int)s->tiles->len;
    int most = MIN(s->lane->budget.survivors, affordable_jobs(s, subset_turn_work(s)));
    s->job->capacity = CLAMP(most / s->cells, 1, tiles) * s->cells;
    if (!pz_lane_reserve(s->lane, PZ_BUFFER_survivors, s->job->capacity * sizeof(pz_survivor), s->error))
        return false;
    while (!abandoned(s)) {
        pz_counters counters;
        if (!pz_lane_launch(s->lane, PZ_KERNEL_hand_over, tiles, s->error) || !read_counters(s, &counters) ||
            (counters.queued > 0 &&
             !run_survivors(s, counters.queued, s->job->turn_count - counters.most_left)))
            return false;
        if (counters.reserved == counters.queued)
            break;
        if (!clear_counters(s))
            return false;
    }
    return true;
}

/* Where a batch has got to: its blocks not yet begun, and the patch being cut into tiles, row by row. */
typedef struct {
    uint64_t block;
    pz_patch patch;
    int column;
} cursor;

static bool next_tile(const screening *s, cursor *at, pz_tile *tile) {
    pz_patch *patch = &at->patch;
    if (patch->rows == 0 &&
        !pz_space_next_patch(s->lane->work->space, s->batch->sheet, &at->block, s->batch->end_block, patch))
        return false;
    *tile = (pz_tile){.row = patch->row,
                      .column = patch->column + at->column,
                      .rows = (int)MIN(patch->rows, (uint64_t)s->lane->traits.shape.rows),
                      .columns = MIN(patch->columns - at->column, s->columns)};
    at->column = (at->column + tile->columns) % patch->columns;
    if (at->column == 0) {
        patch->row += tile->rows;
        patch->rows -= tile->rows;
    }
    return true;
}

/* Fills the next pass. False when no tile is left, or no subset could be reported. */
static bool next_pass(screening *s, cursor *at) {
    int limit = read_bars(s);
    if (limit < 0 || abandoned(s))
        return false;
    s->job->planes = limit > 0 ? (int)g_bit_storage(limit) : 0;
    size_t most = s->lane->budget.tile_bytes / (halves_bytes(s) + plane_bytes(s) * (s->job->planes + 1));
    most = CLAMP(most, 1, (size_t)affordable_jobs(s, tile_turn_work(s)));
    g_array_set_size(s->tiles, 0);
    for (pz_tile tile; s->tiles->len < most && next_tile(s, at, &tile);)
        g_array_append_val(s->tiles, tile);
    return s->tiles->len > 0;
}

bool pz_lane_screen(pz_lane *lane, const pz_batch *batch, pz_error *error) {
    const pz_shape *shape = &lane->traits.shape;
    const pz_sheet *sheet = batch->sheet;
    g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(pz_tile));
    pz_job *job = &lane->job;
    screening s = {.lane = lane, .job = job, .batch = batch, .error = error, .tiles = tiles};
    s.columns = job->classes > 2 ? shape->columns / 2 : shape->columns;
    s.cells = shape->rows * s.columns;
    s.places = lane->traits.units * shape->resident;
    for (int t = 0; t < batch->case_count; t++)
        s.total_cost += lane->work->cost[lane->work->problem->label[batch->cases[t]]];

    job->rows = sheet->rows;
    job->columns = sheet->columns;
    job->min_size = sheet->min_size;
    job->max_size = sheet->max_size;
    job->half_ints = PZ_HALF_HEADER + MAX(sheet->rows.most, sheet->columns.most) + 1;
    job->turn_count = batch->case_count;
    job->handover = batch->only_stage == 1 ? 0 : batch->only_stage == 2 ? s.cells : shape->handover;

    if (!pz_lane_begin_batch(lane, batch, error))
        return false;
    for (cursor at = {.block = batch->first_block}; next_pass(&s, &at);)
        if (!run_tiles(&s) || !empty_tiles(&s))
            return false;
    return pz_lane_finish(lane, error);
}
