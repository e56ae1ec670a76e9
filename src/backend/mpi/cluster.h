/* A process's part in a cluster. While one lasts, each pool on rank 0 whose back ends include pz_mpi_backend
 * holds the devices of all ranks. */
#ifndef PZ_BACKEND_MPI_CLUSTER_H
#define PZ_BACKEND_MPI_CLUSTER_H

#include "engine/backend.h"

/* The rank that a launcher has given this process, if it is one of several; otherwise 0. */
int pz_launched_rank(void);

/* Does nothing unless a launcher has started several ranks. Rank 0 returns at once, and any other serves it
 * until it ends the cluster. All must have been given the same `arguments`, which end with NULL. */
bool pz_cluster_join(const pz_backend *const *backends, char **arguments, pz_error *error);

/* Sends the other ranks home. If one no longer answers, MPI ends them all, this one too, with `status`. */
void pz_cluster_end(int status);

#endif
