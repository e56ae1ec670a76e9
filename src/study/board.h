/* The best subsets that one selection has met, of any size and over all its sigmas. For one thread.
 *
 * They rank by the metric, then the wider sigma, then fewer features, then column positions. */
#ifndef PZ_STUDY_BOARD_H
#define PZ_STUDY_BOARD_H

#include "pnn/problem.h"

typedef struct {
    int sigma;     /* its place among the ascending widths */
    int size;      /* the kept features count */
    int feature[]; /* the table's, ascending; the errors in each class follow */
} pz_found;

typedef struct {
    int classes, *class_size;
    pz_metric metric;
    guint wanted;
    uint64_t subsets;              /* that were scored */
    GPtrArray *top;                /* of pz_found; in order after pz_board_settle */
    const pz_found *last;          /* of a full top list, as of the last settling */
    GPtrArray *by_size, *by_sigma; /* of pz_found, or NULL where there is none */
} pz_board;

pz_board *pz_board_new(const pz_table *table, pz_metric metric, int top);
pz_board *pz_board_like(const pz_board *board);
void pz_board_free(pz_board *board);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_board, pz_board_free)

static inline const int *pz_found_wrong(const pz_found *found) {
    return found->feature + found->size;
}

/* Negative when the errors `left` make the better score. */
int pz_board_compare(const pz_board *board, const int *left, const int *right);
/* About what errors cost: exactly their number, unless the metric is balanced. */
double pz_board_cost(const pz_board *board, const int *wrong);

/* Adds the problem's kept features and `size` rising others. A subset is listed once, at its best sigma. */
void pz_board_add(pz_board *board, const pz_problem *problem, const int *features, int size, const int *wrong,
                  int sigma);
void pz_board_settle(pz_board *board);
const pz_found *pz_board_best_of_size(const pz_board *board, int size);

/* A board as plain bytes: the count of subsets, then pz_found after pz_found. */
GBytes *pz_board_pack(pz_board *board);
void pz_board_merge(pz_board *board, GBytes *packed);

#endif
