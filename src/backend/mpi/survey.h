/* Finds out what devices all ranks have. */
#ifndef PZ_BACKEND_MPI_SURVEY_H
#define PZ_BACKEND_MPI_SURVEY_H

#include "backend/mpi/letter.h"
#include "backend/mpi/share.h"

/* The `backend` of a sighting that stands for a rank that did not answer. */
enum { PZ_SILENT_RANK = -1 };

/* On rank 0: the pz_sighting of each device that the options mean, shared out. */
GArray *pz_survey(const pz_backend *const *backends, const pz_place *places, int ranks,
                  const pz_options *options, pz_error *error);

/* On any rank: the answer to a letter SURVEY. This may load every driver. */
GBytes *pz_survey_answer(const pz_backend *const *backends, pz_letter *question);

#endif
