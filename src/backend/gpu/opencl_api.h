/* The OpenCL functions in use. The loader is opened when they are first needed, so the program runs where
 * there is none, and a search on the CPU never pays for it. */
#ifndef PZ_GPU_OPENCL_API_H
#define PZ_GPU_OPENCL_API_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "engine/backend.h"

/* clang-format off */
#define PZ_OPENCL_FUNCTIONS(X)                                                                               \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo)                                    \
    X(CreateContext) X(ReleaseContext) X(CreateCommandQueue) X(ReleaseCommandQueue)                          \
    X(CreateProgramWithSource) X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram)                      \
    X(CreateKernel) X(ReleaseKernel) X(SetKernelArg) X(CreateBuffer)                                         \
    X(ReleaseMemObject) X(EnqueueWriteBuffer) X(EnqueueReadBuffer) X(EnqueueNDRangeKernel)                   \
    X(Finish)
/* clang-format on */

typedef struct {
#define PZ_AS_POINTER(name) __typeof__(cl##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    PZ_OPENCL_FUNCTIONS(PZ_AS_POINTER)
} pz_opencl;

/* NULL, with the reason, when there is no loader. */
const pz_opencl *pz_opencl_api(pz_error *error);

bool pz_opencl_list(const pz_options *options, GArray *devices, pz_error *error);

typedef struct {
    cl_device_id id;
    const char *shape; /* the name of the one that suits it */
    int units;
    size_t largest_buffer, largest_group;
    bool takes_nvidia_options;
} pz_opencl_device;

/* Device number `index` of the list. */
bool pz_opencl_find(int index, pz_opencl_device *device, pz_error *error);

#endif
