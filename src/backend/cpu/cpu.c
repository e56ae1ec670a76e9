/* The processor as a device: one lane for each thread. */
#include <string.h>

#include "backend/backends.h"
#include "backend/cpu/predict/predict.h"
#include "backend/cpu/screen.h"
#include "base/error.h"
#include "base/observer.h"
#include "base/parallel.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { GRAIN = 512 };

extern const pz_kernels pz_kernels_avx512vnni, pz_kernels_avx512, pz_kernels_avx2, pz_kernels_baseline;

const pz_kernels *pz_kernels_for(pz_isa isa) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
    if (avx512 && __builtin_cpu_supports("avx512vnni") && (isa == PZ_ISA_AUTO || isa == PZ_ISA_AVX512_VNNI))
        return &pz_kernels_avx512vnni;
    if (avx512 && (isa == PZ_ISA_AUTO || isa == PZ_ISA_AVX512))
        return &pz_kernels_avx512;
    if (avx2 && (isa == PZ_ISA_AUTO || isa == PZ_ISA_AVX2))
        return &pz_kernels_avx2;
#endif
    return isa == PZ_ISA_AUTO || isa == PZ_ISA_BASELINE ? &pz_kernels_baseline : NULL;
}

static void name_processor(char *name, size_t size) {
    unsigned words[13] = {0};
#ifdef __x86_64__
    for (unsigned *part = words, leaf = 0x80000002; part < words + 12; part += 4)
        __get_cpuid(leaf++, &part[0], &part[1], &part[2], &part[3]);
#endif
    g_strlcpy(name, words[0] ? g_strstrip((char *)words) : "processor", size);
}

static bool list(const pz_options *options, GArray *devices, pz_error *error G_GNUC_UNUSED) {
    const pz_kernels *kernels = pz_kernels_for(options->isa);
    pz_device device = {
        .backend = &pz_cpu_backend,
        .is_host = true,
        .lanes = options->threads ? options->threads : pz_usable_threads(),
        .grain = GRAIN,
    };
    name_processor(device.name, sizeof device.name);
    if (kernels)
        g_snprintf(device.detail, sizeof device.detail, "%d thread%s, %s", device.lanes,
                   device.lanes == 1 ? "" : "s", kernels->name);
    else
        g_strlcpy(device.unusable, "it lacks the instruction set that --isa names", sizeof device.unusable);
    g_array_append_val(devices, device);
    return true;
}

typedef struct {
    const pz_kernels *kernels;
    int lane_count;
    pz_panels *panels; /* made by the first lane that predicts */
    struct {
        pz_screen *screen;
        pz_desk *desk;
        double seconds;
    } lanes[];
} processor;

static void *open_device(const pz_device *device, const pz_options *options, pz_error *error G_GNUC_UNUSED) {
    processor *cpu = g_malloc0(sizeof *cpu + device->lanes * sizeof cpu->lanes[0]);
    cpu->kernels = pz_kernels_for(options->isa);
    cpu->lane_count = device->lanes;
    return cpu;
}

static bool load(void *handle, int lane, const pz_work *work, pz_error *error G_GNUC_UNUSED) {
    processor *cpu = handle;
    pz_screen_free(cpu->lanes[lane].screen);
    cpu->lanes[lane].screen = pz_screen_new(work, cpu->kernels);
    return true;
}

static bool screen(void *handle, int lane, const pz_batch *batch, pz_error *error G_GNUC_UNUSED) {
    processor *cpu = handle;
    double began = pz_now();
    pz_screen_batch(cpu->lanes[lane].screen, batch);
    cpu->lanes[lane].seconds += pz_now() - began;
    return true;
}

static bool predict(void *handle, int lane, const pz_queries *queries, pz_error *error G_GNUC_UNUSED) {
    processor *cpu = handle;
    double began = pz_now();
    if (g_once_init_enter(&cpu->panels))
        g_once_init_leave(&cpu->panels,
                          pz_panels_new(queries->network, cpu->kernels->lanes, cpu->lane_count));
    if (!cpu->lanes[lane].desk)
        cpu->lanes[lane].desk = pz_desk_new(cpu->panels);
    pz_desk_predict(cpu->lanes[lane].desk, queries);
    cpu->lanes[lane].seconds += pz_now() - began;
    return true;
}

static void close_device(void *handle) {
    processor *cpu = handle;
    for (int lane = 0; lane < cpu->lane_count; lane++) {
        pz_screen_free(cpu->lanes[lane].screen);
        pz_desk_free(cpu->lanes[lane].desk);
    }
    pz_panels_free(cpu->panels);
    g_free(cpu);
}

static pz_device_times times(void *handle) {
    const processor *cpu = handle;
    pz_device_times sum = {0};
    for (int lane = 0; lane < cpu->lane_count; lane++)
        sum.compute += cpu->lanes[lane].seconds;
    return sum;
}

/* The best of many short runs, since another process may interrupt any one. */
static double peak(void *handle, pz_error *error G_GNUC_UNUSED) {
    enum { ROUNDS = 1000000, RUNS = 30 };
    const pz_kernels *kernels = ((const processor *)handle)->kernels;
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        double began = pz_now();
        kernels->spin(ROUNDS, 0.5F);
        double rate = 12.0 * kernels->lanes * ROUNDS / (pz_now() - began);
        best = MAX(best, rate);
    }
    return best;
}

const pz_backend pz_cpu_backend = {
    .name = "cpu",
    .stages = PZ_CPU_STAGES,
    .list = list,
    .open = open_device,
    .load = load,
    .screen = screen,
    .predict = predict,
    .close = close_device,
    .times = times,
    .peak = peak,
};
