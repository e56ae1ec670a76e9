/* The steps of pz_search, for callers that run many searches on one pool. */
#ifndef PZ_SEARCH_SEARCH_H
#define PZ_SEARCH_SEARCH_H

#include "engine/sweep.h"
#include "search/plan.h"

/* The back ends of this build, in order of preference; ends with NULL. */
extern const pz_backend *const pz_backends[];

/* A scouted sweep, ready for pz_dispatch. Setting `stop`, which may be NULL, cuts the scouting short. */
pz_sweep *pz_search_prepare(const pz_plan *plan, const pz_table *table, const pz_options *options,
                            int threads, const atomic_bool *stop);

/* Writes the table's features of `entry`, the kept ones among them, ascending, and returns how many. */
int pz_search_features(const pz_problem *problem, const pz_entry *entry, int *features);
/* The same for `size` rising features of the problem. */
int pz_search_columns(const pz_problem *problem, const int *features, int size, int *columns);

/* pz_search, on a pool and a plan that the caller made. */
pz_result *pz_search_on(pz_pool *pool, const pz_plan *plan, const pz_table *table, const pz_options *options,
                        const pz_observer *observer, pz_error *error);

#endif
