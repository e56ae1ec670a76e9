/* The CUDA functions that the back end calls. As on a card, work waits in its stream until someone waits for
 * it, fresh memory holds rubbish, and a buffer or a stream belongs to one device. */
#include <cuda_runtime_api.h>
#include <glib.h>
#include <string.h>

#include "kernels.h"
#include "stand_in.h"

enum { DEVICES = 2 };

typedef struct {
    int device;
    size_t bytes;
    max_align_t data[];
} allocation;

/* A launch, or else a copy. */
typedef struct {
    const void *kernel;
    unsigned groups, items;
    pz_job job;
    void *buffers[PZ_BUFFER_COUNT];
    void *to;
    const void *from;
    size_t bytes;
} command;

struct CUstream_st {
    int device;
    GArray *waiting; /* of command */
};

static __thread int current_device;
static int driver_status, calls_left = -1, resources;

void stand_in_set_driver(int status) {
    driver_status = status;
}

void stand_in_fail_after(int calls) {
    calls_left = calls;
}

int stand_in_resources(void) {
    return resources;
}

static gboolean fails(void) {
    return calls_left == 0 || (calls_left > 0 && calls_left-- == 0);
}

static allocation *allocation_of(const void *buffer) {
    allocation *found = (allocation *)((char *)buffer - offsetof(allocation, data));
    g_assert_cmpint(found->device, ==, current_device);
    return found;
}

const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorMemoryAllocation ? "out of memory" : "simulated failure";
}

cudaError_t cudaGetDeviceCount(int *count) {
    if (driver_status == cudaSuccess)
        *count = DEVICES;
    return driver_status;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    *prop = (struct cudaDeviceProp){.name = "Stand-in",
                                    .uuid = {{(char)0xAB, [15] = (char)device}},
                                    .totalGlobalMem = 1 << 30,
                                    .major = 9,
                                    .multiProcessorCount = 1 + device,
                                    .pciBusID = 0x65 + device};
    return device < DEVICES ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaSetDevice(int device) {
    current_device = device;
    return device < DEVICES ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaSetDeviceFlags(unsigned flags G_GNUC_UNUSED) {
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags G_GNUC_UNUSED) {
    if (fails())
        return cudaErrorMemoryAllocation;
    *pStream = g_new(struct CUstream_st, 1);
    **pStream = (struct CUstream_st){current_device, g_array_new(FALSE, FALSE, sizeof(command))};
    g_atomic_int_inc(&resources);
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    g_assert_cmpuint(stream->waiting->len, ==, 0);
    g_array_unref(stream->waiting);
    g_free(stream);
    g_atomic_int_add(&resources, -1);
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    if (fails())
        return cudaErrorMemoryAllocation;
    allocation *fresh = g_malloc(sizeof *fresh + size);
    fresh->device = current_device;
    fresh->bytes = size;
    *devPtr = memset(fresh->data, 0xC3, size);
    g_atomic_int_inc(&resources);
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr) {
    g_free(allocation_of(devPtr));
    g_atomic_int_add(&resources, -1);
    return cudaSuccess;
}

static cudaError_t enqueue(cudaStream_t stream, const command *next) {
    g_assert_cmpint(stream->device, ==, current_device);
    if (fails())
        return cudaErrorLaunchFailure;
    g_array_append_vals(stream->waiting, next, 1);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    g_assert_cmpuint(count, <=, allocation_of(kind == cudaMemcpyHostToDevice ? dst : src)->bytes);
    return enqueue(stream, &(command){.to = dst, .from = src, .bytes = count});
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem G_GNUC_UNUSED, cudaStream_t stream) {
    if (gridDim.x == 0 || gridDim.x > G_MAXINT || blockDim.x == 0 || blockDim.x > 1024)
        return cudaErrorInvalidConfiguration;
    command launch = {
        .kernel = func, .groups = gridDim.x, .items = blockDim.x, .job = *(const pz_job *)args[0]};
    for (int b = 0; b < PZ_BUFFER_COUNT; b++) {
        launch.buffers[b] = *(void **)args[1 + b];
        if (launch.buffers[b])
            allocation_of(launch.buffers[b]);
    }
    return enqueue(stream, &launch);
}

static void call_kernel(const void *argument) {
    const command *launch = argument;
#define AS_POINTER(type, name) , void *
#define AS_ARGUMENT(type, name) , launch->buffers[PZ_BUFFER_##name]
    ((void (*)(pz_job PZ_BUFFERS(AS_POINTER)))launch->kernel)(launch->job PZ_BUFFERS(AS_ARGUMENT));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    gboolean failed = fails();
    for (guint c = 0; c < stream->waiting->len && !failed; c++) {
        const command *next = &g_array_index(stream->waiting, command, c);
        if (next->kernel)
            stand_in_run(next->groups, next->items, call_kernel, next);
        else
            memcpy(next->to, next->from, next->bytes);
    }
    g_array_set_size(stream->waiting, 0);
    return failed ? cudaErrorLaunchFailure : cudaSuccess;
}
