#include "backend/cpu/tile.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TERMS = 1 << 21 }; /* in the lists of all rows, should they keep every case */

pz_tile *pz_tile_new(const pz_work *work, const pz_kernels *kernels, int side) {
    pz_view *view = pz_view_new(work->problem, kernels, work->margin);
    int strip = 2 * view->pairs * kernels->lanes, room = view->padded + 2 * kernels->lanes;
    uint64_t rows = 1, columns = 1;
    for (const pz_sheet *sheet = work->space->sheets; sheet < work->space->sheets + work->space->sheet_count;
         sheet++) {
        rows = MAX(rows, sheet->row_count);
        columns = MAX(columns, sheet->column_count);
    }
    rows = MIN(rows, (uint64_t)CLAMP(MOST_TERMS / room, 16, side));
    columns = (MIN(columns, (uint64_t)MIN(side, PZ_MAX_STRIPS * strip)) + strip - 1) / strip * strip;
    size_t half = MIN(work->space->max_size, PZ_MAX_HALF) + 1, terms = rows * room * sizeof(int32_t);

    pz_tile *tile = g_new(pz_tile, 1);
    *tile = (pz_tile){
        .work = work,
        .view = view,
        .strip = strip,
        .most_rows = (int)rows,
        .most_columns = (int)columns,
        .row = g_new(pz_slots, rows),
        .column = g_new(pz_slots, columns),
        .row_slots = g_new(int, rows *half),
        .column_slots = g_new(int, columns *half),
        .budget = pz_vectors_new(rows * columns * sizeof(int16_t)),
        .live = g_new(uint64_t, rows),
        .live_rows = g_new(int, rows),
        .terms = {g_new(pz_list, rows), pz_vectors_new(terms), pz_vectors_new(terms), pz_vectors_new(terms)},
        .panel = pz_vectors_new((view->padded + 1) * sizeof(float) * (strip + kernels->lanes)),
    };
    return tile;
}

void pz_tile_free(pz_tile *tile) {
    if (!tile)
        return;
    pz_view_free(tile->view);
    g_free(tile->row);
    g_free(tile->column);
    g_free(tile->row_slots);
    g_free(tile->column_slots);
    pz_vectors_free(tile->budget);
    g_free(tile->live);
    g_free(tile->live_rows);
    g_free(tile->terms.list);
    pz_vectors_free(tile->terms.offset);
    pz_vectors_free(tile->terms.value);
    pz_vectors_free(tile->terms.split);
    pz_vectors_free(tile->panel);
    g_free(tile);
}

/* A row's features are the first of its subsets', so they mostly settle which side of the pivot those are. */
static int limit_of(const pz_sheet *sheet, const pz_bar *bars, const pz_half *row, int size) {
    if (size < sheet->min_size || size > sheet->max_size)
        return -1;
    const pz_bar *bar = &bars[size];
    for (int q = 0; q < row->size; q++)
        if (row->feature[q] != bar->pivot[q])
            return row->feature[q] > bar->pivot[q] ? bar->late_limit : bar->limit;
    return bar->limit;
}

int pz_tile_limit(const pz_tile *tile, const pz_bar *bars, int row, int size) {
    pz_half half;
    half.size = tile->row[row][0];
    for (int q = 0; q < half.size; q++)
        half.feature[q] = tile->view->feature_at[tile->row[row][q + 1]];
    return limit_of(tile->sheet, bars, &half, size);
}

/* A limit above what all the cases cost together would only make budgets coarse. */
static void read_bars(pz_tile *tile, const pz_batch *batch) {
    int total = 0, highest = 0;
    for (int at = 0; at < batch->case_count; at++)
        total += tile->work->cost[tile->work->problem->label[batch->cases[at]]];
    batch->read_bars(batch, tile->bars);
    for (pz_bar *bar = tile->bars + tile->sheet->min_size; bar <= tile->bars + tile->sheet->max_size; bar++) {
        bar->limit = MIN(bar->limit, total);
        bar->late_limit = MIN(bar->late_limit, total);
        highest = MAX(highest, bar->limit);
    }
    for (tile->shift = 0; highest >> tile->shift >= INT16_MAX;)
        tile->shift++;
}

/* Columns of one size. */
typedef struct {
    int size, first, end;
} column_run;

/* Returns how many runs the columns form. */
static int place_columns(pz_tile *tile, column_run *runs) {
    pz_half half;
    pz_half_at(tile->work->space, tile->sheet->columns, tile->patch.column, &half);
    int *slots = tile->column_slots, count = 0;
    for (int c = 0; c < tile->patch.columns; c++, slots += slots[0] + 1) {
        if (c > 0)
            pz_half_next(tile->sheet->columns, &half);
        pz_view_assign_slots(tile->view, half.feature, half.size, slots);
        tile->column[c] = slots;
        if (count == 0 || runs[count - 1].size != half.size)
            runs[count++] = (column_run){half.size, c, c};
        runs[count - 1].end++;
    }
    for (int c = tile->patch.columns; c < tile->strips * tile->strip; c++)
        tile->column[c] = tile->column[c - 1];
    return count;
}

static void fill(int16_t *budget, int count, int16_t value) {
    enum { AT_ONCE = 16 };
    int16_t some[AT_ONCE];
    for (int c = 0; c < AT_ONCE; c++)
        some[c] = value;
    for (; count >= AT_ONCE; count -= AT_ONCE, budget += AT_ONCE)
        memcpy(budget, some, sizeof some);
    while (count > 0)
        budget[--count] = value;
}

static void give_budget(pz_tile *tile, int row, int first, int end, int16_t value) {
    for (int strip = first / tile->strip; first < end; strip++) {
        int begin = strip * tile->strip, count = MIN(end, begin + tile->strip) - first;
        int16_t *budget = pz_tile_budgets(tile, strip) + row * tile->strip;
        if (count < tile->strip && !(tile->live[row] >> strip & 1))
            fill(budget, tile->strip, -1);
        fill(budget + first - begin, count, value);
        tile->live[row] |= UINT64_C(1) << strip;
        tile->alive[strip] += count;
        first += count;
    }
}

static void place_rows(pz_tile *tile, const column_run *runs, int run_count) {
    pz_half half;
    pz_half_at(tile->work->space, tile->sheet->rows, tile->patch.row, &half);
    int *slots = tile->row_slots;
    for (int r = 0; r < (int)tile->patch.rows; r++) {
        if (r > 0)
            pz_half_next(tile->sheet->rows, &half);
        uint64_t width = pz_space_width(tile->work->space, tile->sheet, &half);
        int end =
            (int)MIN(MAX(width, tile->patch.column) - tile->patch.column, (uint64_t)tile->patch.columns);
        tile->live[r] = 0;
        for (const column_run *run = runs; run < runs + run_count; run++) {
            int limit = limit_of(tile->sheet, tile->bars, &half, half.size + run->size);
            if (limit >= 0)
                give_budget(tile, r, run->first, MIN(run->end, end), (int16_t)(limit >> tile->shift));
        }
        if (!tile->live[r])
            continue;
        pz_view_assign_slots(tile->view, half.feature, half.size, slots);
        tile->row[r] = slots;
        slots += half.size + 1;
        tile->live_rows[tile->live_count++] = r;
    }
}

void pz_tile_place(pz_tile *tile, const pz_batch *batch, pz_patch patch) {
    tile->sheet = batch->sheet;
    tile->patch = patch;
    tile->strips = (patch.columns + tile->strip - 1) / tile->strip;
    tile->live_count = 0;
    memset(tile->alive, 0, sizeof tile->alive);
    read_bars(tile, batch);
    pz_view_clear_slots(tile->view);
    column_run runs[PZ_MAX_HALF + 1];
    place_rows(tile, runs, place_columns(tile, runs));
}

int pz_tile_rows_in(const pz_tile *tile, int strip, const int *rows, int count, int *chosen) {
    int found = 0;
    for (int r = 0; r < count; r++) {
        int row = chosen[found] = rows[r];
        found += (int)(tile->live[row] >> strip & 1);
    }
    return found;
}

void pz_tile_drop_dead_rows(pz_tile *tile) {
    int kept = 0;
    for (int r = 0; r < tile->live_count; r++) {
        int row = tile->live_rows[kept] = tile->live_rows[r];
        kept += tile->live[row] != 0;
    }
    tile->live_count = kept;
}
