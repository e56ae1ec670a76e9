/* Chooses the arithmetic and the reach for each held-out case, by trying them on a few rows now and then.
 * A shorter reach or a coarser arithmetic is quicker but is certain of fewer errors. Nothing here can
 * change a result. */
#ifndef PZ_CPU_TUNER_H
#define PZ_CPU_TUNER_H

#include "backend/cpu/tile.h"

/* Rough costs in processor cycles, for one held-out case. Only their ratios matter. */
typedef struct {
    double panel, cell; /* building a panel, judging one cell by itself */
    double visit;       /* of one row to one strip, before its terms */
    double row[PZ_ARITHMETICS], term[PZ_ARITHMETICS];
} pz_prices;

pz_prices pz_prices_for(const pz_view *view, const pz_sheet *sheet);

typedef struct pz_tuner pz_tuner;

/* A tuner serves one sheet, and rows of about one size. */
pz_tuner *pz_tuner_new(const pz_tile *tile, int row_size);
void pz_tuner_free(pz_tuner *tuner);

/* For the case that the tile's view holds out. It may overwrite the tile's terms and panel. */
pz_setting pz_tuner_choose(pz_tuner *tuner, pz_tile *tile);
/* Setting number `turn` of one arithmetic, going round all its reaches. Floats stand in for
 * an arithmetic that cannot take so many cases. */
pz_setting pz_tuner_in_turn(const pz_tuner *tuner, pz_arithmetic arithmetic, int turn);

/* Tells it what the last tile cost, by the prices: in products, and in cells judged one by one. */
void pz_tuner_review(pz_tuner *tuner, double products, double cells);

#endif
