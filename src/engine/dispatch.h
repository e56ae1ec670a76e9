/* Runs jobs on a pool: one host thread for each lane, while the caller's thread watches. */
#ifndef PZ_ENGINE_DISPATCH_H
#define PZ_ENGINE_DISPATCH_H

#include "engine/job.h"
#include "engine/pool.h"

/* Returns when every job is done. A device that fails, hangs or gives a wrong answer is taken out with a
 * notice. The call fails when none is left, when the observer stops it, and at the checkpoint's time limit.
 * Progress has an empty unit and remark, for the caller to fill in. */
bool pz_dispatch(pz_pool *pool, pz_job *const *jobs, size_t count, const pz_observer *observer,
                 pz_error *error);

#endif
