/* What every rank but the first does: it drives its devices for rank 0. */
#ifndef PZ_BACKEND_MPI_SERVER_H
#define PZ_BACKEND_MPI_SERVER_H

#include "backend/mpi/wire.h"
#include "engine/backend.h"

/* Returns when rank 0 says so, even if a device still hangs. */
void pz_serve(const pz_wire *wire, const pz_backend *const *backends);

#endif
