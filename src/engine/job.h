/* Work that comes in numbered blocks. A kind of job embeds pz_job as its first member. */
#ifndef PZ_ENGINE_JOB_H
#define PZ_ENGINE_JOB_H

#include "engine/worker.h"

typedef enum { PZ_SOUND, PZ_BROKEN, PZ_WRONG } pz_health;

struct pz_job {
    GArray *ranges; /* of pz_range: what is to be done, one for each part in order */
    double units;   /* in those ranges: what progress counts, such as subsets */

    pz_cost_function cost;
    double (*units_in)(pz_range range);
    /* Does lane->seat.range, and may return early once pz_lane_abandoned says so. Calls overlap, and a
     * range may be done twice. lane->loaded is the job that the lane ran last, or NULL. */
    bool (*run)(pz_job *job, pz_lane *lane, pz_error *error);

    /* The rest are all NULL for a job that is never long. */

    /* Tests the device on some of lane->seat.range, which it has just done. */
    pz_health (*check)(pz_job *job, pz_lane *lane, pz_error *error);
    /* What has been found so far, as 32-bit integers; and adding that again, which refuses nonsense. */
    GArray *(*findings)(pz_job *job);
    bool (*restore)(pz_job *job, const int32_t *findings, size_t count);
    /* Keep the job alive for a lane that hangs, and let it go. */
    void (*hold)(pz_job *job);
    void (*release)(pz_job *job);

    double units_done; /* set by the dispatcher */
};

#endif
