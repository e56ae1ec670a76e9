#include "backend/cpu/stragglers.h"

#include <string.h>

enum { AT_ONCE = 256, FIRST_GROUP = 64, LARGEST_GROUP = 4096 };

static pz_cell cell_of(const pz_tile *tile, const pz_straggler *straggler) {
    return (pz_cell){tile->row[straggler->row], tile->column[straggler->column]};
}

static void adopt_row(GArray *stragglers, const pz_tile *tile, int strip, int row, int joined) {
    const int16_t *budget = pz_tile_budgets(tile, strip) + row * tile->strip;
    int size = -1, limit = 0;
    for (int four = 0; four < tile->strip; four += 4) {
        uint64_t signs = 0;
        memcpy(&signs, budget + four, sizeof signs);
        for (signs = ~signs & UINT64_C(0x8000800080008000); signs; signs &= signs - 1) {
            int c = four + __builtin_ctzll(signs) / 16, column = strip * tile->strip + c;
            if (size != tile->row[row][0] + tile->column[column][0]) {
                size = tile->row[row][0] + tile->column[column][0];
                limit = pz_tile_limit(tile, tile->bars, row, size);
            }
            int spent = ((limit >> tile->shift) - budget[c]) << tile->shift;
            g_array_append_vals(stragglers, &(pz_straggler){row, column, limit, joined, spent, 0}, 1);
        }
    }
}

void pz_stragglers_adopt(GArray *stragglers, pz_tile *tile, int strip, int joined) {
    int rows[PZ_MAX_TILE_ROWS];
    int count = pz_tile_rows_in(tile, strip, tile->live_rows, tile->live_count, rows);
    for (int r = 0; r < count; r++) {
        adopt_row(stragglers, tile, strip, rows[r], joined);
        tile->live[rows[r]] &= ~(UINT64_C(1) << strip);
    }
    tile->alive[strip] = 0;
}

/* Judges those that joined after case number `at`, or all if it is negative, and returns how many are left.
 * An error in a case that the product saw may be one that it counted, so it raises the total only once the
 * errors found here outnumber the product's. */
static int judge(pz_straggler *stragglers, int count, const pz_tile *tile, int at) {
    int cost = tile->work->cost[tile->work->problem->label[tile->view->held_out]], kept = 0;
    for (pz_straggler *some = stragglers, *end = stragglers + count; some < end; some += AT_ONCE) {
        pz_cell cells[AT_ONCE];
        bool wrong[AT_ONCE + 1] = {false};
        int length = (int)MIN(AT_ONCE, end - some), chosen = 0;
        for (int s = 0; s < length; s++) {
            cells[chosen] = cell_of(tile, &some[s]);
            chosen += some[s].joined > at;
        }
        tile->view->kernels->judge(tile->view, cells, chosen, wrong);
        for (int s = 0, next = 0; s < length; s++) {
            pz_straggler one = some[s];
            int charged = one.joined > at ? cost * wrong[next++] : 0;
            one.exact_cost += charged;
            one.early_cost -= at >= 0 ? MIN(charged, one.early_cost) : 0;
            stragglers[kept] = one;
            kept += one.early_cost + one.exact_cost <= one.limit;
        }
    }
    return kept;
}

void pz_stragglers_judge(GArray *stragglers, const pz_tile *tile) {
    g_array_set_size(stragglers, judge((pz_straggler *)stragglers->data, (int)stragglers->len, tile, -1));
}

/* Drops those that the bars as they are now rule out, and returns how many are left. */
static int apply_bars(pz_straggler *group, int count, const pz_tile *tile, const pz_batch *batch) {
    pz_bar bars[PZ_MAX_SIZE + 1];
    batch->read_bars(batch, bars);
    int kept = 0;
    for (int s = 0; s < count; s++) {
        pz_cell cell = cell_of(tile, &group[s]);
        group[s].limit = pz_tile_limit(tile, bars, group[s].row, cell.lower[0] + cell.upper[0]);
        if (group[s].early_cost + group[s].exact_cost <= group[s].limit)
            group[kept++] = group[s];
    }
    return kept;
}

static double finish_group(pz_straggler *group, int count, const pz_tile *tile, const pz_batch *batch) {
    count = apply_bars(group, count, tile, batch);
    int latest = 0;
    double judged = 0;
    for (int s = 0; s < count && !batch->only_stage; s++)
        latest = MAX(latest, group[s].joined);
    for (int at = 0; at < latest && count > 0 && !batch->abandoned(batch); at++) {
        pz_view_hold_out(tile->view, batch->cases[at]);
        judged += count;
        count = judge(group, count, tile, at);
    }
    if (count <= 0)
        return judged;
    g_autofree pz_candidate *candidates = g_new(pz_candidate, count);
    for (int s = 0; s < count; s++)
        candidates[s] = (pz_candidate){tile->patch.row + group[s].row, tile->patch.column + group[s].column,
                                       group[s].early_cost + group[s].exact_cost};
    batch->submit(batch, candidates, count);
    return judged;
}

static int compare_slack(const void *left, const void *right) {
    const pz_straggler *a = left, *b = right;
    return (b->limit - b->early_cost - b->exact_cost) - (a->limit - a->early_cost - a->exact_cost);
}

/* The most promising go first, in small groups, so that the bars they set spare the rest. */
double pz_stragglers_finish(GArray *stragglers, const pz_tile *tile, const pz_batch *batch) {
    g_array_sort(stragglers, compare_slack);
    double judged = 0;
    for (guint first = 0, size = FIRST_GROUP; first < stragglers->len && !batch->abandoned(batch);) {
        judged += finish_group(&g_array_index(stragglers, pz_straggler, first),
                               (int)MIN(size, stragglers->len - first), tile, batch);
        first += size;
        size = MIN(2 * size, LARGEST_GROUP);
    }
    g_array_set_size(stragglers, 0);
    return judged;
}
