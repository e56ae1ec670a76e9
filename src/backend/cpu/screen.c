#include "backend/cpu/screen.h"

#include <unistd.h>

#include "backend/cpu/stragglers.h"
#include "backend/cpu/tuner.h"

enum { BUCKETS = 128 };

struct pz_screen {
    pz_tile *tile;
    GArray *stragglers;
    const pz_sheet *sheet; /* the next two are for this sheet, and for rows of about this size */
    int row_size;
    pz_tuner *tuner;
    pz_prices prices;
    double products; /* what the tile in hand has cost, by those prices */
};

/* A larger tile spends less on its rows and panels, but every case runs over all its budgets: so they must
 * fit in a processor's share of the last cache, or many threads would wait for memory. */
static int tile_side(void) {
    long share = sysconf(_SC_LEVEL3_CACHE_SIZE) / g_get_num_processors();
    int side = 512;
    while (side < PZ_MAX_TILE_ROWS && 4L * side * side * (long)sizeof(int16_t) <= share * 3 / 4)
        side *= 2;
    return side;
}

pz_screen *pz_screen_new(const pz_work *work, const pz_kernels *kernels) {
    pz_screen *screen = g_new0(pz_screen, 1);
    screen->tile = pz_tile_new(work, kernels, tile_side());
    screen->stragglers = g_array_new(FALSE, FALSE, sizeof(pz_straggler));
    return screen;
}

void pz_screen_free(pz_screen *screen) {
    if (!screen)
        return;
    pz_tile_free(screen->tile);
    pz_tuner_free(screen->tuner);
    g_array_unref(screen->stragglers);
    g_free(screen);
}

/* Rows of one length follow each other, so that the processor predicts where each list ends. Returns the
 * mean length. */
static double sort_by_length(const pz_tile *tile, int *sorted) {
    int start[BUCKETS + 1] = {0};
    double terms = 0;
    for (int r = 0; r < tile->live_count; r++) {
        int count = tile->terms.list[tile->live_rows[r]].count;
        start[count % BUCKETS + 1]++;
        terms += count;
    }
    for (int b = 1; b < BUCKETS; b++)
        start[b] += start[b - 1];
    for (int r = 0; r < tile->live_count; r++)
        sorted[start[tile->terms.list[tile->live_rows[r]].count % BUCKETS]++] = tile->live_rows[r];
    return terms / tile->live_count;
}

/* Charges the case that the view holds out, number `at` of the batch, to every strip. A strip whose live
 * cells have become cheaper to judge one by one then leaves the product. */
static void multiply_tile(pz_screen *screen, const pz_batch *batch, int at) {
    pz_tile *tile = screen->tile;
    const pz_kernels *kernels = tile->view->kernels;
    const pz_prices *prices = &screen->prices;
    pz_setting setting = batch->only_stage
                             ? pz_tuner_in_turn(screen->tuner, batch->only_stage - 1, tile->view->held_out)
                             : pz_tuner_choose(screen->tuner, tile);
    int sorted[PZ_MAX_TILE_ROWS], rows[PZ_MAX_TILE_ROWS], visits[PZ_MAX_STRIPS] = {0}, all_visits = 0;
    int cost = tile->work->cost[tile->work->problem->label[tile->view->held_out]] >> tile->shift;

    kernels->list_rows(tile->view, setting, tile->row, tile->live_rows, tile->live_count, &tile->terms);
    double terms = sort_by_length(tile, sorted);
    for (int s = 0; s < tile->strips; s++) {
        if (tile->alive[s] == 0)
            continue;
        all_visits += visits[s] = pz_tile_rows_in(tile, s, sorted, tile->live_count, rows);
        pz_strip strip = {
            rows,       visits[s],       pz_tile_budgets(tile, s), (int16_t)MIN(cost, INT16_MAX),
            tile->live, UINT64_C(1) << s};
        kernels->build_panel(tile->view, setting, tile->column + s * tile->strip, tile->panel);
        tile->alive[s] = kernels->multiply(tile->view, setting, &tile->terms, tile->panel, &strip);
    }
    double visit = prices->visit + terms * prices->term[setting.arithmetic] +
                   prices->row[setting.arithmetic] * tile->live_count / MAX(all_visits, 1);
    screen->products += all_visits * visit;
    for (int s = 0; s < tile->strips && !batch->only_stage; s++)
        if (tile->alive[s] > 0 && tile->alive[s] * prices->cell < prices->panel + visits[s] * visit)
            pz_stragglers_adopt(screen->stragglers, tile, s, at + 1);
    pz_tile_drop_dead_rows(tile);
}

static void adopt_all(pz_screen *screen, int joined) {
    for (int s = 0; s < screen->tile->strips; s++)
        pz_stragglers_adopt(screen->stragglers, screen->tile, s, joined);
    screen->tile->live_count = 0;
}

static bool too_thin(const pz_screen *screen) {
    const pz_tile *tile = screen->tile;
    double saving = -screen->prices.row[PZ_SUM_16] * tile->live_count;
    for (int s = 0; s < tile->strips; s++)
        saving += MAX(tile->alive[s] * screen->prices.cell - screen->prices.panel, 0);
    return saving <= 0;
}

static void screen_tile(pz_screen *screen, const pz_batch *batch, pz_patch patch) {
    pz_tile *tile = screen->tile;
    pz_tile_place(tile, batch, patch);
    if (tile->live_count == 0)
        return;
    int row_size = tile->row[tile->live_rows[tile->live_count / 2]][0];
    if (screen->sheet != batch->sheet || screen->row_size != row_size) {
        pz_tuner_free(screen->tuner);
        screen->sheet = batch->sheet;
        screen->row_size = row_size;
        screen->tuner = pz_tuner_new(tile, row_size);
        screen->prices = pz_prices_for(tile->view, tile->sheet);
    }
    if (batch->only_stage ? batch->only_stage == PZ_CPU_STAGES : too_thin(screen))
        adopt_all(screen, 0);
    double judged = screen->products = 0;
    for (int at = 0; at < batch->case_count && (tile->live_count > 0 || screen->stragglers->len > 0); at++) {
        if (batch->abandoned(batch))
            break;
        pz_view_hold_out(tile->view, batch->cases[at]);
        judged += screen->stragglers->len;
        pz_stragglers_judge(screen->stragglers, tile);
        if (tile->live_count > 0)
            multiply_tile(screen, batch, at);
    }
    adopt_all(screen, batch->case_count);
    judged += pz_stragglers_finish(screen->stragglers, tile, batch);
    pz_tuner_review(screen->tuner, screen->products, judged * screen->prices.cell);
}

/* The length of the first of the fewest equal pieces of `length`, none longer than `most`. */
static uint64_t piece_of(uint64_t length, uint64_t most) {
    uint64_t pieces = (length + most - 1) / most;
    return (length + pieces - 1) / pieces;
}

void pz_screen_batch(pz_screen *screen, const pz_batch *batch) {
    const pz_tile *tile = screen->tile;
    uint64_t block = batch->first_block;
    for (pz_patch patch;
         pz_space_next_patch(tile->work->space, batch->sheet, &block, batch->end_block, &patch);)
        for (uint64_t row = 0, rows = 0; row < patch.rows; row += rows) {
            if (batch->abandoned(batch))
                return;
            rows = piece_of(patch.rows - row, tile->most_rows);
            for (int column = 0; column < patch.columns; column += tile->most_columns)
                screen_tile(screen, batch,
                            (pz_patch){patch.row + row, rows, patch.column + column,
                                       MIN(tile->most_columns, patch.columns - column)});
        }
}
