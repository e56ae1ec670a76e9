/* Rank 0's side of the other ranks' devices: the calls of the back end `mpi`. */
#ifndef PZ_BACKEND_MPI_REMOTE_H
#define PZ_BACKEND_MPI_REMOTE_H

#include "backend/mpi/share.h"

/* Waits for as long as the rank takes, as a driver would. `crowd` is the number of lanes in the cluster. */
void *pz_remote_open(const pz_sighting *seen, int crowd, const pz_options *options, pz_error *error);
bool pz_remote_load(void *handle, int lane, const pz_work *work, pz_error *error);
bool pz_remote_screen(void *handle, int lane, const pz_batch *batch, pz_error *error);
void pz_remote_close(void *handle);

#endif
