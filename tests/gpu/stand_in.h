/* A stand-in for the CUDA runtime, for machines with no card. It has two devices, runs the real kernel source
 * on the host, and stops the test at any misuse that it can see. */
#ifndef PZ_TESTS_STAND_IN_H
#define PZ_TESTS_STAND_IN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For the kernels: where the calling work-item is, and __syncthreads. */
extern __thread unsigned stand_in_group, stand_in_item;
void stand_in_barrier(void);

/* For the runtime: calls `body` as each work-item of each work-group. */
void stand_in_run(unsigned groups, unsigned items, void (*body)(const void *), const void *argument);

/* For tests: what cudaGetDeviceCount returns, how many more calls succeed (negative for all), and how many
 * buffers and streams exist. */
void stand_in_set_driver(int status);
void stand_in_fail_after(int calls);
int stand_in_resources(void);

#ifdef __cplusplus
}
#endif
#endif
