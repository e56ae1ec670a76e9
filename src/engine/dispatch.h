/* Runs jobs on a pool: one host thread for each lane, while the caller's thread watches. */
#ifndef PZ_ENGINE_DISPATCH_H
#define PZ_ENGINE_DISPATCH_H

#include "engine/pool.h"

/* Work that comes in numbered blocks. A kind of job embeds this as its first member. */
struct pz_job {
    GArray *ranges; /* of pz_range: what is to be done */
    double units;   /* in those ranges: what progress counts, such as subsets */

    pz_cost_function cost;
    double (*units_in)(pz_range range);
    /* Does lane->seat.range, and may return early once lane->seat.abandoned is set. Calls overlap, and a
     * range may be done twice. lane->loaded is the job that the lane ran last, or NULL. */
    bool (*run)(pz_job *job, pz_lane *lane, pz_error *error);
};

/* Returns when every job is done. A device that fails is taken out with a notice; the call fails when none
 * is left or the observer stops it. Progress has an empty unit and remark, for the caller to fill in. */
bool pz_dispatch(pz_pool *pool, pz_job *const *jobs, size_t count, const pz_observer *observer,
                 pz_error *error);

#endif
