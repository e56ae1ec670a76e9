/* The little that the device back ends need from OpenCL or CUDA. Everything else is written once. */
#ifndef PZ_GPU_RUNTIME_H
#define PZ_GPU_RUNTIME_H

#include "backend/gpu/shape.h"
#include "engine/backend.h"

#include "job.h"

typedef struct {
    pz_shape shape;
    int units;             /* multiprocessors, compute units or cores */
    size_t largest_buffer; /* in bytes */
} pz_traits;

typedef struct {
    pz_kernel kernel;
    bool many_classes;
    int groups;
    const pz_job *job;
    void *const *buffers; /* [PZ_BUFFER_COUNT]; NULL for those that the kernel does not touch */
} pz_launch;

/* A queue runs its work in order. It has its own buffers and is used by one thread at a time. */
typedef struct {
    void *(*open)(int index, pz_traits *traits, pz_error *error);
    void (*close)(void *context);
    void *(*new_queue)(void *context, pz_error *error);
    void (*free_queue)(void *queue);

    /* These four are only called on an idle queue, and leave it idle. */
    void *(*allocate)(void *queue, size_t bytes, pz_error *error);
    void (*release)(void *queue, void *buffer);
    bool (*write)(void *queue, void *buffer, const void *data, size_t bytes, pz_error *error);
    bool (*read)(void *queue, void *buffer, void *data, size_t bytes, pz_error *error);

    bool (*launch)(void *queue, const pz_launch *launch, pz_error *error);
    bool (*finish)(void *queue, pz_error *error);
} pz_runtime;

/* A device with its lanes and grain set, for a runtime's `list` to fill in. `usual` names its shape. */
pz_device pz_gpu_device(const pz_backend *backend, int index, const char *usual);
void pz_gpu_set_uuid(pz_device *device, const unsigned char bytes[16]);
void pz_gpu_set_pci(pz_device *device, unsigned domain, unsigned bus, unsigned slot);

/* The rest of a pz_backend. */
void *pz_gpu_open(const pz_runtime *runtime, const pz_device *device, pz_error *error);
bool pz_gpu_load(void *handle, int lane, const pz_work *work, pz_error *error);
bool pz_gpu_screen(void *handle, int lane, const pz_batch *batch, pz_error *error);
bool pz_gpu_predict(void *handle, int lane, const pz_queries *queries, pz_error *error);
void pz_gpu_close(void *handle);
pz_device_times pz_gpu_times(void *handle);
double pz_gpu_peak(void *handle, pz_error *error);

#define PZ_GPU_BACKEND(its_name, its_list, its_open)                                                         \
    {                                                                                                        \
        .name = (its_name), .stages = 2, .list = (its_list), .open = (its_open), .load = pz_gpu_load,        \
        .screen = pz_gpu_screen, .predict = pz_gpu_predict, .close = pz_gpu_close, .times = pz_gpu_times,    \
        .peak = pz_gpu_peak                                                                                  \
    }

#endif
