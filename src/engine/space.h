/* The subsets of a search, laid out as matrices and cut into numbered blocks.
 *
 * A subset is a row (its lower features) joined to a column (its upper ones). A sheet is one such matrix.
 * A cell is a subset of the search when every feature of its row lies below every feature of its column
 * and their sizes add up to a size of the sheet. Each subset is exactly one cell. There are two layouts:
 *
 *   one sheet per size: a staircase          one sheet for all sizes, when features are few
 *
 *      columns, by falling first feature        columns: every set of the upper features
 *     +-----+-----+-----+--+                   +-----------+
 *     |  0  |  3  |  5  |6 |  rows, by         |     0     |  rows: every set of
 *     +-----+-----+--+--+--+  rising last      +-----------+  the lower features
 *     |  1  |  4 _|__|        feature          |     1     |
 *     +-----+---+                              +-----------+
 *     |  2 _|
 *     +---+
 *
 * Blocks run down each band of columns, so neighbours join into a taller rectangle: a patch.
 * Sizes here never count the kept features. */
#ifndef PZ_ENGINE_SPACE_H
#define PZ_ENGINE_SPACE_H

#include <glib.h>

#include "base/options.h"
#include "half.h"

#define PZ_MAX_SUBSETS UINT64_C(1000000000000000000)

enum { PZ_MAX_HALF = PZ_MAX_SIZE / 2, PZ_MAX_BAND = 2048 };

typedef struct {
    int min_size, max_size;
    pz_family rows;    /* at most PZ_MAX_HALF features each; step 1 */
    pz_family columns; /* likewise; step -1 */
    uint64_t row_count, column_count, subsets;
    uint64_t first_block, blocks;
    GArray *bands; /* private: runs of bands of one height */
} pz_sheet;

typedef struct {
    int features, min_size, max_size;
    uint64_t subsets, blocks;
    int block_rows, block_columns; /* a band is block_columns wide: at most PZ_MAX_BAND */
    int sheet_count;
    pz_sheet *sheets; /* by rising size */
    uint64_t *choose; /* [max_size + 1][stride], saturating; see half.h */
    int stride;
} pz_space;

typedef struct {
    uint64_t row, rows, column;
    int columns;
} pz_patch;

/* How many subsets of `min_size` to `max_size` features there are, or PZ_MAX_SUBSETS + 1 if more. */
uint64_t pz_count_subsets(int features, int min_size, int max_size);

/* The count must be within PZ_MAX_SUBSETS, and 0 <= min_size <= max_size <= features, PZ_MAX_SIZE. */
pz_space *pz_space_new(int features, int min_size, int max_size, int cases);
void pz_space_free(pz_space *space);

/* Takes the longest patch from the front of blocks [*first, end) of `sheet`. False when none is left. */
bool pz_space_next_patch(const pz_space *space, const pz_sheet *sheet, uint64_t *first, uint64_t end,
                         pz_patch *patch);

/* How many subsets blocks [first, end) of `sheet` hold. */
uint64_t pz_space_subsets_in(const pz_space *space, const pz_sheet *sheet, uint64_t first, uint64_t end);

/* About how much work those blocks are, in cells, from a sample of them. */
double pz_space_effort(const pz_space *space, const pz_sheet *sheet, uint64_t first, uint64_t end);

/* A member of a family. Its features are in the family's order: rising in a row, falling in a column. */
typedef struct {
    int size;
    int feature[PZ_MAX_HALF];
} pz_half;

void pz_half_at(const pz_space *space, pz_family family, uint64_t rank, pz_half *half);
/* Steps to the next member, which must exist. Much quicker than pz_half_at. */
void pz_half_next(pz_family family, pz_half *half);

/* How many columns, from the sheet's first, have all their features above those of `row`. */
uint64_t pz_space_width(const pz_space *space, const pz_sheet *sheet, const pz_half *row);

/* Whether the features of a cell make a subset of the sheet. */
bool pz_sheet_holds(const pz_sheet *sheet, const int *features, int size);

/* Writes a cell's features in rising order and returns how many there are. */
int pz_space_subset(const pz_space *space, const pz_sheet *sheet, uint64_t row, uint64_t column,
                    int *features);

#endif
