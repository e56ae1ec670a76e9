/* The kernels of cl/ as nvcc compiled them: one set for each GPU shape of shapes.inc. */
#ifndef PZ_CUDA_KERNELS_H
#define PZ_CUDA_KERNELS_H

#include "half.h"

#include "job.h"

/* Handles for cudaLaunchKernel: [whether there are more than two classes][kernel]. */
typedef struct {
    const void *kernel[2][PZ_KERNEL_COUNT];
} pz_cuda_kernels;

#ifdef __cplusplus
extern "C" {
#endif
#define PZ_GPU_SHAPE(name, ...) extern const pz_cuda_kernels pz_cuda_##name;
#define PZ_CPU_SHAPE(...)
#include "shapes.inc"
#undef PZ_GPU_SHAPE
#undef PZ_CPU_SHAPE
#ifdef __cplusplus
}
#endif

#endif
