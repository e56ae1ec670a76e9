/* A job's state as a checkpoint keeps it: the blocks still to do, and what has been found. */
#ifndef PZ_ENGINE_RECORD_H
#define PZ_ENGINE_RECORD_H

#include "engine/job.h"

/* `unfinished` holds ranges of any jobs. */
GBytes *pz_job_record(pz_job *job, const GArray *unfinished);
/* Restores the findings and returns the ranges still to do, or NULL if the record is of another job. */
GArray *pz_job_resume(pz_job *job, GBytes *record);

#endif
