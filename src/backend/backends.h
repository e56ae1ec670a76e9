/* The back ends of this build. One that was left out lists no device and says why. */
#ifndef PZ_BACKEND_BACKENDS_H
#define PZ_BACKEND_BACKENDS_H

#include "engine/backend.h"

extern const pz_backend pz_cpu_backend, pz_cuda_backend, pz_opencl_backend, pz_mpi_backend;

#endif
