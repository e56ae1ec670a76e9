/* Counts the held-out errors of subsets that differ by one feature, with any classifier. For one thread. */
#ifndef PZ_STUDY_JUDGE_H
#define PZ_STUDY_JUDGE_H

#include "study/board.h"
#include "study/crew.h"

/* What a method needs to make one search. */
typedef struct {
    pz_crew *crew;
    const pz_problem *problem;
    const pz_options *options;
    int min_size, max_size; /* without the kept features */
    int sigma;              /* its number */
    bool winner_only;       /* nobody will ask for the best of each size */
    int threads;
    pz_board *board; /* which receives what is found */
} pz_brief;

/* The methods. Each counts one search of progress. */
void pz_try_all(const pz_brief *brief);
void pz_walk(const pz_brief *brief);

enum { PZ_STAY = -1 }; /* a move that adds nothing */

/* The subsets that come from adding one of `moves` to `base`, or dropping one. Both lists rise. */
typedef struct {
    const int *base;
    int size;
    const int *moves;
    int count;
    bool adding;
} pz_step;

/* Writes the subset that `move` leads to, and returns its size. */
int pz_step_subset(const pz_step *step, int move, int *features);

typedef struct pz_judge pz_judge;

pz_judge *pz_judge_new(const pz_brief *brief);
void pz_judge_free(pz_judge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_judge, pz_judge_free)

/* Gives up on a subset once its errors cost more than `limit`, in the terms of pz_board_cost. With
 * `best_only`, also on one that is sure to be worse than another of the step. */
void pz_judge_step(pz_judge *judge, const pz_step *step, double limit, bool best_only);
/* [class], the errors of the last step's move number `index`, or NULL if it was given up. */
const int *pz_judge_errors(const pz_judge *judge, int index);

#endif
