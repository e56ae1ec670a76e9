/* The best subsets so far, and the bars that others must pass to join them. Safe to share among threads. */
#ifndef PZ_ENGINE_RANKING_H
#define PZ_ENGINE_RANKING_H

#include "engine/backend.h"

typedef struct {
    int size;
    int cost;   /* of its errors, rounded up */
    int *wrong; /* [class] */
    int feature[];
} pz_entry;

typedef struct pz_ranking pz_ranking;

pz_ranking *pz_ranking_new(const pz_problem *problem, pz_metric metric, int top);
void pz_ranking_free(pz_ranking *ranking);

/* [class], the cost of one error, rounded down. */
const int *pz_ranking_costs(const pz_ranking *ranking);

/* Adding a subset again changes nothing. */
void pz_ranking_add(pz_ranking *ranking, const int *features, int size, const int *wrong);
/* True if the subset is in the top list at `cost`. It may also say false then. */
bool pz_ranking_holds(pz_ranking *ranking, const int *features, int size, int cost);
void pz_ranking_bar(pz_ranking *ranking, int size, pz_bar *bar);

/* The most that the subset of `size` rising `features` may cost under `bar`. */
int pz_bar_limit(const pz_bar *bar, const int *features, int size);

/* Copies, to be released with g_free and g_ptr_array_unref. An entry is NULL where there is none yet. */
pz_entry *pz_ranking_first(pz_ranking *ranking);
pz_entry *pz_ranking_best_of_size(pz_ranking *ranking, int size);
GPtrArray *pz_ranking_top(pz_ranking *ranking);
/* The top list, and then the best of each size that has one. */
GPtrArray *pz_ranking_entries(pz_ranking *ranking);

#endif
