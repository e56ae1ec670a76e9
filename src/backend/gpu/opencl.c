/* The runtime table for OpenCL 1.2. */
#include "backend/backends.h"
#include "backend/gpu/opencl_api.h"
#include "backend/gpu/runtime.h"
#include "base/error.h"

static const char SOURCE[] = {
#include "opencl_source.inc"
    0};

#define AS_NAME(name) #name,
static const char *const KERNEL_NAMES[] = {PZ_KERNELS(AS_NAME)};

typedef struct {
    const pz_opencl *cl;
    cl_device_id id;
    cl_context context;
    pz_shape shape;
    bool takes_nvidia_options;
    GMutex lock;                           /* a kernel holds its arguments, and the queues share it */
    cl_kernel kernels[2][PZ_KERNEL_COUNT]; /* for two classes and for more, built when first needed */
} context;

typedef struct {
    context *owner;
    const pz_opencl *cl;
    cl_command_queue commands;
} queue;

static bool check(cl_int status, const char *doing, pz_error *error) {
    bool is_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    return status == CL_SUCCESS || pz_fail(error, PZ_FAILED, "OpenCL error %d%s while %s", status,
                                           is_memory ? " (out of memory)" : "", doing);
}

static void *open_context(int index, pz_traits *traits, pz_error *error) {
    pz_opencl_device device;
    if (!pz_opencl_find(index, &device, error) || !pz_shape_choose(device.shape, &traits->shape, error))
        return NULL;
    if ((size_t)traits->shape.items > device.largest_group) {
        pz_set_error(error, PZ_FAILED, "the shape has %d work-items, and the device allows %zu",
                     traits->shape.items, device.largest_group);
        return NULL;
    }
    traits->units = device.units;
    traits->largest_buffer = device.largest_buffer;
    const pz_opencl *cl = pz_opencl_api(error);
    cl_int status = CL_SUCCESS;
    cl_context created = cl->CreateContext(NULL, 1, &device.id, NULL, NULL, &status);
    if (!check(status, "opening the device", error))
        return NULL;
    context *self = g_new(context, 1);
    *self = (context){.cl = cl,
                      .id = device.id,
                      .context = created,
                      .shape = traits->shape,
                      .takes_nvidia_options = device.takes_nvidia_options};
    g_mutex_init(&self->lock);
    return self;
}

static void release_kernels(const context *self, cl_kernel *kernels) {
    for (int k = 0; k < PZ_KERNEL_COUNT; k++)
        g_clear_pointer(&kernels[k], self->cl->ReleaseKernel);
}

static void close_context(void *handle) {
    context *self = handle;
    release_kernels(self, self->kernels[0]);
    release_kernels(self, self->kernels[1]);
    self->cl->ReleaseContext(self->context);
    g_mutex_clear(&self->lock);
    g_free(self);
}

static char *options_for(const context *self, bool many_classes) {
    GString *options = g_string_new(NULL);
#define DEFINE(field) g_string_append_printf(options, "-DPZ_" #field "=%d ", self->shape.field);
    PZ_SHAPE_FIELDS(DEFINE)
    g_string_ascii_up(options);
    g_string_append_printf(options, "-DPZ_MANY=%d -cl-std=CL1.2 -cl-denorms-are-zero -w", many_classes);
    /* OpenCL C cannot say how many work-groups should share a multiprocessor's registers. */
    if (self->takes_nvidia_options)
        g_string_append_printf(options, " -cl-nv-maxrregcount=%d",
                               CLAMP(65536 / (self->shape.items * self->shape.resident) / 8 * 8, 32, 255));
    return g_string_free(options, FALSE);
}

static bool compile(const context *self, cl_program program, bool many_classes, pz_error *error) {
    g_autofree char *options = options_for(self, many_classes);
    cl_int status = self->cl->BuildProgram(program, 1, &self->id, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return true;
    size_t length = 0;
    self->cl->GetProgramBuildInfo(program, self->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    g_autofree char *log = g_malloc0(length + 1);
    self->cl->GetProgramBuildInfo(program, self->id, CL_PROGRAM_BUILD_LOG, length, log, NULL);
    return pz_fail(error, PZ_FAILED, "OpenCL error %d while compiling the kernels: %s", status,
                   g_strstrip(log));
}

static bool build(context *self, bool many_classes, pz_error *error) {
    cl_kernel *kernels = self->kernels[many_classes];
    const char *source = SOURCE;
    cl_int status = CL_SUCCESS;
    cl_program program = self->cl->CreateProgramWithSource(self->context, 1, &source, NULL, &status);
    if (!check(status, "reading the kernels", error))
        return false;
    bool built = compile(self, program, many_classes, error);
    for (int k = 0; k < PZ_KERNEL_COUNT && built; k++) {
        kernels[k] = self->cl->CreateKernel(program, KERNEL_NAMES[k], &status);
        built = check(status, "creating a kernel", error);
    }
    self->cl->ReleaseProgram(program);
    if (!built)
        release_kernels(self, kernels);
    return built;
}

static void *new_queue(void *handle, pz_error *error) {
    context *owner = handle;
    cl_int status = CL_SUCCESS;
    queue created = {owner, owner->cl, owner->cl->CreateCommandQueue(owner->context, owner->id, 0, &status)};
    return check(status, "creating a queue", error) ? g_memdup2(&created, sizeof created) : NULL;
}

static void free_queue(void *handle) {
    queue *self = handle;
    self->cl->ReleaseCommandQueue(self->commands);
    g_free(self);
}

static void *allocate(void *handle, size_t bytes, pz_error *error) {
    const queue *self = handle;
    cl_int status = CL_SUCCESS;
    cl_mem buffer = self->cl->CreateBuffer(self->owner->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    return check(status, "allocating memory", error) ? buffer : NULL;
}

static void release(void *handle, void *buffer) {
    ((const queue *)handle)->cl->ReleaseMemObject(buffer);
}

static bool write_buffer(void *handle, void *buffer, const void *data, size_t bytes, pz_error *error) {
    const queue *self = handle;
    return check(self->cl->EnqueueWriteBuffer(self->commands, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL),
                 "copying to the device", error);
}

static bool read_buffer(void *handle, void *buffer, void *data, size_t bytes, pz_error *error) {
    const queue *self = handle;
    return check(self->cl->EnqueueReadBuffer(self->commands, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL),
                 "copying from the device", error);
}

static bool launch_kernel(void *handle, const pz_launch *launch, pz_error *error) {
    const queue *self = handle;
    context *owner = self->owner;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&owner->lock);
    if (!owner->kernels[launch->many_classes][0] && !build(owner, launch->many_classes, error))
        return false;
    cl_kernel kernel = owner->kernels[launch->many_classes][launch->kernel];
    cl_int status = self->cl->SetKernelArg(kernel, 0, sizeof *launch->job, launch->job);
    for (int b = 0; b < PZ_BUFFER_COUNT && status == CL_SUCCESS; b++)
        status = self->cl->SetKernelArg(kernel, 1 + b, sizeof(cl_mem), &launch->buffers[b]);
    size_t items = owner->shape.items, all_items = items * launch->groups;
    if (status == CL_SUCCESS)
        status = self->cl->EnqueueNDRangeKernel(self->commands, kernel, 1, NULL, &all_items, &items, 0, NULL,
                                                NULL);
    return check(status, "starting a kernel", error);
}

static bool finish(void *handle, pz_error *error) {
    const queue *self = handle;
    return check(self->cl->Finish(self->commands), "running a kernel", error);
}

static const pz_runtime RUNTIME = {open_context, close_context, new_queue,   free_queue,    allocate,
                                   release,      write_buffer,  read_buffer, launch_kernel, finish};

static void *open_device(const pz_device *device, const pz_options *options G_GNUC_UNUSED, pz_error *error) {
    return pz_gpu_open(&RUNTIME, device, error);
}

const pz_backend pz_opencl_backend = PZ_GPU_BACKEND("opencl", pz_opencl_list, open_device);
