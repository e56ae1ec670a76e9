/* Stands in for a back end whose headers or compiler the build did not find. */
#include "backend/backends.h"
#include "base/error.h"

#ifdef PZ_WITHOUT_CUDA
static bool list_cuda(const pz_options *options G_GNUC_UNUSED, GArray *devices G_GNUC_UNUSED,
                      pz_error *error) {
    return pz_fail(error, PZ_FAILED, "it is not part of this build, which needs nvcc and -DPARZEN_CUDA=ON");
}

const pz_backend pz_cuda_backend = {.name = "cuda", .list = list_cuda};
#endif

#ifdef PZ_WITHOUT_OPENCL
static bool list_opencl(const pz_options *options G_GNUC_UNUSED, GArray *devices G_GNUC_UNUSED,
                        pz_error *error) {
    return pz_fail(error, PZ_FAILED, "it is not part of this build, which needs the OpenCL headers");
}

const pz_backend pz_opencl_backend = {.name = "opencl", .list = list_opencl};
#endif
