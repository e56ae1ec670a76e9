#include "backend/backends.h"
#include "base/error.h"

static bool list(const pz_options *options G_GNUC_UNUSED, GArray *devices G_GNUC_UNUSED, pz_error *error) {
    return pz_fail(error, PZ_FAILED, "it is not part of this build");
}

const pz_backend pz_cuda_backend = {.name = "cuda", .list = list};
const pz_backend pz_opencl_backend = {.name = "opencl", .list = list};
