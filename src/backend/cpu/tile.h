/* A tile: a rectangle of a sheet, cut into strips, with a budget for each cell. */
#ifndef PZ_CPU_TILE_H
#define PZ_CPU_TILE_H

#include "backend/cpu/kernels.h"
#include "engine/backend.h"

enum { PZ_MAX_STRIPS = 64, PZ_MAX_TILE_ROWS = 2048 };

typedef struct {
    const pz_work *work;
    pz_view *view;
    int strip; /* columns in one */
    int most_rows, most_columns;

    const pz_sheet *sheet;
    pz_patch patch;
    int strips;
    pz_bar bars[PZ_MAX_SIZE + 1]; /* as they were when the budgets were set */
    int shift;                    /* budgets count in units of 2^shift */
    pz_slots *row, *column;       /* the last strip is filled up with dead columns */
    int *row_slots, *column_slots;
    int16_t *budget;          /* [strip][most_rows][column of the strip] */
    uint64_t *live;           /* [row], a bit for each strip in which it has a live cell */
    int alive[PZ_MAX_STRIPS]; /* cells */
    int *live_rows, live_count;

    pz_terms terms;
    void *panel;
} pz_tile;

/* It has at most `side` rows and columns: a power of two from PZ_MAX_STRIP to PZ_MAX_TILE_ROWS. */
pz_tile *pz_tile_new(const pz_work *work, const pz_kernels *kernels, int side);
void pz_tile_free(pz_tile *tile);

/* Makes the tile cover `patch`, which must fit, and sets the budgets from the batch's bars. */
void pz_tile_place(pz_tile *tile, const pz_batch *batch, pz_patch patch);

static inline int16_t *pz_tile_budgets(const pz_tile *tile, int strip) {
    return tile->budget + (size_t)strip * tile->most_rows * tile->strip;
}

/* The limit under `bars` of the cells of `row` that have `size` features in all. */
int pz_tile_limit(const pz_tile *tile, const pz_bar *bars, int row, int size);

/* Copies those of `count` rows that are alive in `strip`, and returns how many there are. */
int pz_tile_rows_in(const pz_tile *tile, int strip, const int *rows, int count, int *chosen);
/* Takes the rows that have died out of live_rows. */
void pz_tile_drop_dead_rows(pz_tile *tile);

#endif
