#ifndef PZ_ENGINE_SPOT_H
#define PZ_ENGINE_SPOT_H

#include "engine/sweep.h"

/* The `check` of a sweep's job. */
pz_health pz_spot_check(pz_job *job, pz_lane *lane, pz_error *error);

#endif
