/* Cells that have left their tile's product and are judged one by one. */
#ifndef PZ_CPU_STRAGGLERS_H
#define PZ_CPU_STRAGGLERS_H

#include "backend/cpu/tile.h"

typedef struct {
    int row, column;
    int limit;
    int joined;     /* how many of the batch's cases the product had held out */
    int early_cost; /* what the product found in those */
    int exact_cost; /* what was found cell by cell */
} pz_straggler;

/* Moves the live cells of one strip to `stragglers`, an array of pz_straggler. */
void pz_stragglers_adopt(GArray *stragglers, pz_tile *tile, int strip, int joined);
/* Judges them on the case that the view holds out, and drops those that pass their limit. */
void pz_stragglers_judge(GArray *stragglers, const pz_tile *tile);
/* Once all cases are held out: looks for the errors that the product missed, and submits the survivors.
 * Returns how many verdicts that took. */
double pz_stragglers_finish(GArray *stragglers, const pz_tile *tile, const pz_batch *batch);

#endif
