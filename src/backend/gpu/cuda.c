/* The runtime table for CUDA. Its library is linked statically and looks for a driver on the first call. */
#include <cuda_runtime_api.h>

#include "backend/backends.h"
#include "backend/gpu/runtime.h"
#include "base/error.h"
#include "kernels.h"

#define USUAL_SHAPE "gpu"
enum { OLDEST_GENERATION = 75 };

static const struct {
    pz_shape shape;
    const pz_cuda_kernels *kernels;
} COMPILED[] = {
#define PZ_GPU_SHAPE(name, ...) {{#name, __VA_ARGS__}, &pz_cuda_##name},
#define PZ_CPU_SHAPE(...)
#include "shapes.inc"
};

/* A context is a queue with no stream. */
typedef struct {
    int device, items;
    const pz_cuda_kernels *kernels;
    cudaStream_t stream;
} queue;

static bool check(cudaError_t status, const char *doing, pz_error *error) {
    return status == cudaSuccess || pz_fail(error, PZ_FAILED, "CUDA error %d while %s: %s", (int)status,
                                            doing, cudaGetErrorString(status));
}

/* The current device belongs to the calling thread, and any thread may call. */
static bool enter(const queue *self, pz_error *error) {
    return check(cudaSetDevice(self->device), "selecting the device", error);
}

static bool describe(int index, pz_device *device, pz_error *error) {
    struct cudaDeviceProp card;
    if (!check(cudaGetDeviceProperties(&card, index), "listing the devices", error))
        return false;
    *device = pz_gpu_device(&pz_cuda_backend, index, USUAL_SHAPE);
    g_strlcpy(device->name, card.name, sizeof device->name);
    g_snprintf(device->detail, sizeof device->detail,
               "%d multiprocessors, %.0f GiB, compute capability %d.%d", card.multiProcessorCount,
               (double)card.totalGlobalMem / (1 << 30), card.major, card.minor);
    if (card.major * 10 + card.minor < OLDEST_GENERATION)
        g_strlcpy(device->unusable, "CUDA needs compute capability 7.5 or later; try OpenCL",
                  sizeof device->unusable);
    pz_gpu_set_uuid(device, (const unsigned char *)card.uuid.bytes);
    pz_gpu_set_pci(device, card.pciDomainID, card.pciBusID, card.pciDeviceID);
    return true;
}

static bool list(const pz_options *options G_GNUC_UNUSED, GArray *devices, pz_error *error) {
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver)
        return pz_fail(error, PZ_FAILED, "no NVIDIA driver for CUDA %d or later is installed",
                       CUDART_VERSION / 1000);
    if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
        return pz_fail(error, PZ_FAILED, "the NVIDIA driver sees no GPU");
    if (!check(status, "looking for devices", error))
        return false;
    for (int index = 0; index < count; index++) {
        pz_device device;
        if (!describe(index, &device, error))
            return false;
        g_array_append_val(devices, device);
    }
    return true;
}

static const pz_cuda_kernels *kernels_for(const pz_shape *shape, pz_error *error) {
    for (size_t s = 0; s < G_N_ELEMENTS(COMPILED); s++)
        if (pz_shape_same_code(&COMPILED[s].shape, shape))
            return COMPILED[s].kernels;
    pz_set_error(error, PZ_BAD_INPUT, "PARZEN_SHAPE: CUDA has only the named GPU shapes, with any handover");
    return NULL;
}

static void *open_context(int index, pz_traits *traits, pz_error *error) {
    if (!pz_shape_choose(USUAL_SHAPE, &traits->shape, error))
        return NULL;
    queue self = {index, traits->shape.items, kernels_for(&traits->shape, error), NULL};
    struct cudaDeviceProp card;
    if (!self.kernels || !enter(&self, error) ||
        !check(cudaGetDeviceProperties(&card, index), "opening the device", error))
        return NULL;
    /* A waiting lane should leave its core to the CPU's threads. This is only a wish, which a program that
     * already uses the device may have overruled. */
    cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync);
    traits->units = card.multiProcessorCount;
    traits->largest_buffer = card.totalGlobalMem / 2;
    return g_memdup2(&self, sizeof self);
}

static void *new_queue(void *context, pz_error *error) {
    queue self = *(const queue *)context;
    bool created =
        enter(&self, error) &&
        check(cudaStreamCreateWithFlags(&self.stream, cudaStreamNonBlocking), "opening the device", error);
    return created ? g_memdup2(&self, sizeof self) : NULL;
}

static void free_queue(void *handle) {
    queue *self = handle;
    if (enter(self, NULL))
        cudaStreamDestroy(self->stream);
    g_free(self);
}

static void *allocate(void *handle, size_t bytes, pz_error *error) {
    void *buffer = NULL;
    return enter(handle, error) && check(cudaMalloc(&buffer, bytes), "allocating memory", error) ? buffer
                                                                                                 : NULL;
}

static void release(void *handle, void *buffer) {
    if (enter(handle, NULL))
        cudaFree(buffer);
}

static bool finish(void *handle, pz_error *error) {
    const queue *self = handle;
    return enter(self, error) && check(cudaStreamSynchronize(self->stream), "waiting for the device", error);
}

static bool copy(queue *self, void *to, const void *from, size_t bytes, enum cudaMemcpyKind way,
                 pz_error *error) {
    return enter(self, error) &&
           check(cudaMemcpyAsync(to, from, bytes, way, self->stream), "copying", error) &&
           finish(self, error);
}

static bool write_buffer(void *handle, void *buffer, const void *data, size_t bytes, pz_error *error) {
    return copy(handle, buffer, data, bytes, cudaMemcpyHostToDevice, error);
}

static bool read_buffer(void *handle, void *buffer, void *data, size_t bytes, pz_error *error) {
    return copy(handle, data, buffer, bytes, cudaMemcpyDeviceToHost, error);
}

static bool launch_kernel(void *handle, const pz_launch *launch, pz_error *error) {
    const queue *self = handle;
    void *arguments[1 + PZ_BUFFER_COUNT] = {(void *)launch->job};
    for (int b = 0; b < PZ_BUFFER_COUNT; b++)
        arguments[1 + b] = (void *)&launch->buffers[b];
    const void *kernel = self->kernels->kernel[launch->many_classes][launch->kernel];
    dim3 groups = {launch->groups, 1, 1}, items = {self->items, 1, 1};
    return enter(self, error) && check(cudaLaunchKernel(kernel, groups, items, arguments, 0, self->stream),
                                       "starting a kernel", error);
}

static const pz_runtime RUNTIME = {open_context, g_free,       new_queue,   free_queue,    allocate,
                                   release,      write_buffer, read_buffer, launch_kernel, finish};

static void *open_device(const pz_device *device, const pz_options *options G_GNUC_UNUSED, pz_error *error) {
    return pz_gpu_open(&RUNTIME, device, error);
}

const pz_backend pz_cuda_backend = PZ_GPU_BACKEND("cuda", list, open_device);
