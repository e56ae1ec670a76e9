/* The inner loops of the CPU back end. kernel/kernels.c is compiled once for each instruction set.
 *
 * For one held-out case, a cell's signed score is the sum over training cases of a row's kernel value times
 * a column's. Most of a row's values are tiny, so a row is a short list of terms: the cases within `reach`
 * of its nearest rival, and one last term that bounds the rest of the own class.
 *
 *        terms of a row              panel: the columns of one strip
 *     (position, +value)  ------->  | position 0                   |
 *     (position, +value)  ---.      | position 1                   |
 *     (position, -value)     `--->  | ...                          |
 *     (padded,   -bound)  ------->  | a summary of the own class   |
 */
#ifndef PZ_CPU_KERNELS_H
#define PZ_CPU_KERNELS_H

#include "backend/cpu/view.h"

enum { PZ_VECTOR_BYTES = 64, PZ_MAX_PAIRS = 4, PZ_MAX_STRIP = 128 };

/* Aligned for any vector, and with room for one past the end. */
void *pz_vectors_new(size_t bytes);
void pz_vectors_free(void *vectors);

typedef enum {
    PZ_SUM_8,  /* sums of byte products over every training case: for wide kernels */
    PZ_SUM_16, /* sums of 16-bit products, whose kernel values span only 14 bits */
    PZ_SUM_32, /* sums of float products, spanning 86 bits in each half */
    PZ_MIN_16, /* the least sum of 16-bit distances: for kernels so narrow that the nearest case decides */
    PZ_ARITHMETICS
} pz_arithmetic;

/* With more cases a sum could overflow: of bytes, at 127 x 255 each; of 16 bits, from its rounding alone. */
enum { PZ_SUM_8_CASES = 65536, PZ_SUM_16_CASES = 8192 };
#define PZ_SUM_REACH 86.0F

typedef struct {
    pz_arithmetic arithmetic;
    float reach; /* bits; at most PZ_SUM_REACH for a sum */
    float steps; /* to a bit, for PZ_MIN_16; at most 256 */
} pz_setting;

typedef struct {
    int first, count; /* in the arrays of pz_terms */
    int rivals;       /* how many of them come before the own class's */
    int splits;       /* how many rival classes they are of, less one; 0 under PZ_MIN_16 */
} pz_list;

/* A list takes up at most `padded` + 2 vectors of the arrays. */
typedef struct {
    pz_list *list;   /* [row] */
    int32_t *offset; /* bytes into the panel */
    int32_t *value;  /* a float, or a 16-bit number twice */
    int32_t *split;  /* from a list's `first` on: where in it each further rival class begins */
} pz_terms;

/* One strip of a tile. A cell's budget is what it may still cost; below 0 it is dead and stays so. */
typedef struct {
    const int *rows;
    int count;
    int16_t *budget; /* [row][strip] */
    int16_t cost;
    uint64_t *live, bit; /* live[row] loses `bit` when the row has no live cell left here */
} pz_strip;

typedef struct {
    pz_slots lower, upper;
} pz_cell;

struct pz_kernels {
    const char *name;
    int lanes;          /* floats in a vector */
    double byte_cycles; /* roughly, for one vector of PZ_SUM_8 */

    /* Writes one feature's distances, [padded].  */
    void (*measure)(const pz_view *view, int feature, float *distance);
    /* Lists the terms of halves[rows[0 .. count - 1]]. */
    void (*list_rows)(pz_view *view, pz_setting setting, const pz_slots *halves, const int *rows, int count,
                      const pz_terms *terms);
    /* Fills a panel for one strip's `columns`. It needs room for [padded + 1][strip + lanes] floats. */
    void (*build_panel)(pz_view *view, pz_setting setting, const pz_slots *columns, void *panel);
    /* Charges each cell that is certainly wrong, and returns how many are still alive. */
    int (*multiply)(const pz_view *view, pz_setting setting, const pz_terms *terms, const void *panel,
                    const pz_strip *strip);
    /* Sets wrong[c] when cell c is certainly wrong, from its own nearest case and with a tight margin. */
    void (*judge)(pz_view *view, const pz_cell *cells, int count, bool *wrong);
    /* Does `rounds` * 12 * lanes multiply-adds as fast as it can. */
    float (*spin)(long rounds, float x);
};

/* NULL where this processor or this build lacks the instruction set. */
const pz_kernels *pz_kernels_for(pz_isa isa);

#endif
