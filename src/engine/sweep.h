/* A sweep: the job of screening every subset of one problem, and confirming and ranking those that pass. */
#ifndef PZ_ENGINE_SWEEP_H
#define PZ_ENGINE_SWEEP_H

#include "engine/dispatch.h"
#include "engine/ranking.h"
#include "pnn/reference.h"

typedef struct {
    pz_job job;
    pz_problem *problem;
    pz_space *space;
    pz_ranking *ranking;
    pz_work work;

    /* A case with no training case of its class is wrong whatever the features, and one with no rival is
     * right. Only the others are screened. */
    int *always_wrong; /* [class] */
    int fixed_cost;    /* of those */
    int case_count;
    int *cases; /* [sheet][case_count], in the order in which they are held out */
} pz_sweep;

/* Takes over `problem`. The sizes do not count its kept features. A lane that hangs may keep a sweep, and
 * so its problem, after it was freed. */
pz_sweep *pz_sweep_new(pz_problem *problem, int min_size, int max_size, pz_metric metric, int top);
void pz_sweep_free(pz_sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_sweep, pz_sweep_free)

/* The number of the sheet that holds the subsets of `size`, and a sheet's order of cases. */
int pz_sweep_sheet_of(const pz_sweep *sweep, int size);
int *pz_sweep_cases(const pz_sweep *sweep, int sheet);

/* Scores a member of the space with the reference and ranks it. Returns at once if `known_cost`, the cost of
 * some of its errors on the screened cases, already rules it out, and gives up once `lane`, which may be
 * NULL, is abandoned. */
void pz_sweep_confirm(pz_sweep *sweep, const int *features, int size, int known_cost, pz_lane *lane);

/* What the errors of one subset on some cases cost, by the reference. */
int pz_sweep_cost_on(const pz_sweep *sweep, pz_reference *reference, const int *features, int size,
                     const int *cases, int count);

/* Screens a batch on a lane, loading the sweep first if need be. */
bool pz_sweep_screen(const pz_sweep *sweep, pz_lane *lane, const pz_batch *batch, pz_error *error);

#endif
