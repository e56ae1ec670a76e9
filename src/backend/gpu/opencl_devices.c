/* Finds the OpenCL loader and describes its devices. */
#include <dlfcn.h>
#include <string.h>

#include "backend/backends.h"
#include "backend/gpu/opencl_api.h"
#include "backend/gpu/runtime.h"
#include "base/error.h"

#define LOADER "libOpenCL.so.1"

/* Queries of extensions, which older headers lack. */
enum { DEVICE_UUID = 0x106A, PCI_BUS_INFO = 0x410F, NV_BUS = 0x4008, NV_SLOT = 0x4009, NV_DOMAIN = 0x400A };
enum { MOST_PLATFORMS = 16, MOST_DEVICES = 256 };

typedef struct {
    pz_opencl cl;
    cl_device_id ids[MOST_DEVICES];
    cl_uint count;
} installation;

/* Some drivers cannot be started from two threads at once, so this runs once for the process. */
static void *find_installation(void *storage) {
    installation *found = storage;
    if (!dlopen(LOADER, RTLD_NOW | RTLD_GLOBAL))
        return NULL;
        /* The global scope is searched, so that a preloaded tool such as Oclgrind comes before the loader. */
#define LOOK_UP(name)                                                                                        \
    found->cl.name = dlsym(RTLD_DEFAULT, "cl" #name);                                                        \
    if (!found->cl.name)                                                                                     \
        return NULL;
    PZ_OPENCL_FUNCTIONS(LOOK_UP)

    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (found->cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint p = 0; p < MIN(count, MOST_PLATFORMS); p++) {
        cl_uint room = MOST_DEVICES - found->count, added = 0;
        if (found->cl.GetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, room, found->ids + found->count,
                                   &added) == CL_SUCCESS)
            found->count += MIN(added, room);
    }
    return found;
}

static const installation *installed(pz_error *error) {
    static GOnce once = G_ONCE_INIT;
    static installation storage;
    const installation *found = g_once(&once, find_installation, &storage);
    if (!found)
        pz_set_error(error, PZ_FAILED, "no OpenCL 1.2 loader (" LOADER ") is installed");
    return found;
}

const pz_opencl *pz_opencl_api(pz_error *error) {
    const installation *found = installed(error);
    return found ? &found->cl : NULL;
}

/* Answers are integers of up to 64 bits, and every OpenCL host is little-endian. A refusal gives 0. */
static uint64_t number_of(const pz_opencl *cl, cl_device_id id, cl_device_info query) {
    uint64_t number = 0;
    return cl->GetDeviceInfo(id, query, sizeof number, &number, NULL) == CL_SUCCESS ? number : 0;
}

static char *text_of(const pz_opencl *cl, cl_device_id id, cl_device_info query) {
    size_t length = 0;
    cl->GetDeviceInfo(id, query, 0, NULL, &length);
    char *text = g_malloc0(length + 1);
    cl->GetDeviceInfo(id, query, length, text, NULL);
    return g_strstrip(text);
}

static bool has_extension(const pz_opencl *cl, cl_device_id id, const char *name) {
    g_autofree char *extensions = text_of(cl, id, CL_DEVICE_EXTENSIONS);
    return strstr(extensions, name) != NULL;
}

/* A simulator may claim to be every type at once. */
static bool is_processor(const pz_opencl *cl, cl_device_id id) {
    return (number_of(cl, id, CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) ==
           CL_DEVICE_TYPE_CPU;
}

static const char *usual_shape(const pz_opencl *cl, cl_device_id id) {
    if (!is_processor(cl, id))
        return number_of(cl, id, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 256 ? "gpu" : "gpu_small";
    uint64_t width = number_of(cl, id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    return width >= 16 ? "cpu16" : width >= 8 ? "cpu8" : "cpu4";
}

static const char *why_unusable(const pz_opencl *cl, cl_device_id id) {
    g_autofree char *version = text_of(cl, id, CL_DEVICE_OPENCL_C_VERSION);
    uint64_t needed = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    if (!number_of(cl, id, CL_DEVICE_AVAILABLE) || !number_of(cl, id, CL_DEVICE_COMPILER_AVAILABLE))
        return "its driver says that it is not available, or has no compiler";
    if (strcmp(version, "OpenCL C 1.2") < 0)
        return "its driver is older than OpenCL 1.2";
    if ((number_of(cl, id, CL_DEVICE_SINGLE_FP_CONFIG) & needed) != needed)
        return "its arithmetic lacks infinities or rounding to nearest";
    return "";
}

static void identify(const pz_opencl *cl, cl_device_id id, pz_device *device) {
    unsigned char uuid[16] = {0};
    cl_uint pci[4] = {0};
    if (has_extension(cl, id, "cl_khr_device_uuid") &&
        cl->GetDeviceInfo(id, DEVICE_UUID, sizeof uuid, uuid, NULL) == CL_SUCCESS)
        pz_gpu_set_uuid(device, uuid);
    if (has_extension(cl, id, "cl_khr_pci_bus_info") &&
        cl->GetDeviceInfo(id, PCI_BUS_INFO, sizeof pci, pci, NULL) == CL_SUCCESS)
        pz_gpu_set_pci(device, pci[0], pci[1], pci[2]);
    else if (has_extension(cl, id, "cl_nv_device_attribute_query") &&
             cl->GetDeviceInfo(id, NV_BUS, sizeof *pci, pci, NULL) == CL_SUCCESS)
        pz_gpu_set_pci(device, number_of(cl, id, NV_DOMAIN), pci[0], number_of(cl, id, NV_SLOT) >> 3);
}

static pz_device describe(const pz_opencl *cl, cl_device_id id, int index) {
    pz_device device = pz_gpu_device(&pz_opencl_backend, index, usual_shape(cl, id));
    g_autofree char *name = text_of(cl, id, CL_DEVICE_NAME);
    g_autofree char *driver = text_of(cl, id, CL_DRIVER_VERSION);
    g_strlcpy(device.name, name, sizeof device.name);
    g_snprintf(device.detail, sizeof device.detail, "%d compute units, %.0f GiB, driver %s",
               (int)number_of(cl, id, CL_DEVICE_MAX_COMPUTE_UNITS),
               (double)number_of(cl, id, CL_DEVICE_GLOBAL_MEM_SIZE) / (1 << 30), driver);
    g_strlcpy(device.unusable, why_unusable(cl, id), sizeof device.unusable);
    device.is_host = is_processor(cl, id);
    identify(cl, id, &device);
    return device;
}

bool pz_opencl_list(const pz_options *options G_GNUC_UNUSED, GArray *devices, pz_error *error) {
    const installation *found = installed(error);
    if (!found)
        return false;
    for (cl_uint d = 0; d < found->count; d++) {
        pz_device device = describe(&found->cl, found->ids[d], (int)d);
        g_array_append_val(devices, device);
    }
    return found->count > 0 || pz_fail(error, PZ_FAILED, "no OpenCL driver with a device is installed");
}

bool pz_opencl_find(int index, pz_opencl_device *device, pz_error *error) {
    const installation *found = installed(error);
    if (!found)
        return false;
    if (index < 0 || index >= (int)found->count)
        return pz_fail(error, PZ_FAILED, "there is no OpenCL device %d", index);
    const pz_opencl *cl = &found->cl;
    cl_device_id id = found->ids[index];
    *device = (pz_opencl_device){id,
                                 usual_shape(cl, id),
                                 (int)MAX(number_of(cl, id, CL_DEVICE_MAX_COMPUTE_UNITS), 1),
                                 number_of(cl, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                 number_of(cl, id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                 has_extension(cl, id, "cl_nv_compiler_options")};
    return true;
}

#ifdef __SANITIZE_ADDRESS__
/* PoCL and its compiler leak whenever they build a kernel. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer asks for this name */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n";
}

/* The compiler gives its thread a signal stack, which the sanitizer would take for its own and unmap. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): AddressSanitizer asks for this name */
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "use_sigaltstack=0";
}
#endif
