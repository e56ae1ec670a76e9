/* What a search or a scoring found. */
#ifndef PZ_SEARCH_RESULT_H
#define PZ_SEARCH_RESULT_H

#include "engine/pool.h"
#include "search/plan.h"

typedef struct {
    pz_device device;
    double subsets, seconds, start_up;
} pz_share;

struct pz_result {
    const pz_table *table;
    pz_options *options;
    bool searched; /* or else one subset was scored, and `plan` and the shares are empty */
    pz_plan plan;
    double seconds;

    GArray *top, *best_by_size; /* of pz_subset */
    int *predicted;             /* [the table's case], by the first of `top`: a class or PZ_TIE */
    GArray *shares;             /* of pz_share */
};

pz_result *pz_result_new(const pz_table *table, const pz_options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_result, pz_result_free)

/* Appends a subset to `list`, which takes over `features`. `wrong` counts its errors in each class. */
void pz_result_add(GArray *list, const pz_problem *problem, int *features, int size, const int *wrong);

/* Fills in `predicted` from the problem's kept features and `size` more. */
void pz_result_classify(pz_result *result, const pz_problem *problem, const int *features, int size,
                        int threads);

#endif
