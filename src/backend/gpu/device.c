/* A pz_backend's functions, for any runtime. */
#include "backend/gpu/lane.h"

/* While one lane's host thread reads results or scores candidates, the other keeps the device busy. */
enum { LANES = 2 };

/* The slowest GPUs manage some 8 G multiply-adds a second on each compute unit, so a launch stays far below a
 * display watchdog's two seconds. A processor has no watchdog, but its memory is the host's. */
static const pz_budget GPU_BUDGET = {256 << 20, 128 << 20, 1 << 20, 2e9};
static const pz_budget CPU_BUDGET = {32 << 20, 8 << 20, 1 << 17, 1e10};

typedef struct {
    const pz_runtime *runtime;
    void *context;
    pz_lane lanes[LANES];
} gpu;

pz_device pz_gpu_device(const pz_backend *backend, int index, const char *usual) {
    pz_shape shape;
    int grain = pz_shape_choose(usual, &shape, NULL) ? shape.rows : 1; /* opening it reports a bad shape */
    return (pz_device){.backend = backend, .index = index, .lanes = LANES, .grain = grain};
}

void pz_gpu_set_uuid(pz_device *device, const unsigned char bytes[16]) {
    for (size_t b = 0; b < 16; b++)
        g_snprintf(device->uuid + 2 * b, 3, "%02x", bytes[b]);
}

void pz_gpu_set_pci(pz_device *device, unsigned domain, unsigned bus, unsigned slot) {
    g_snprintf(device->pci, sizeof device->pci, "%04x:%02x:%02x", domain, bus, slot);
}

/* PARZEN_DEVICE_BUDGET=N divides the budget by N, for a device that is short of memory or very slow. */
static pz_budget budget_for(const pz_traits *traits) {
    pz_budget budget = traits->shape.items == 1 ? CPU_BUDGET : GPU_BUDGET;
    const char *text = g_getenv("PARZEN_DEVICE_BUDGET");
    guint64 divisor = 1;
    if (text)
        g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &divisor, NULL);
    return (pz_budget){MIN(budget.table_bytes / divisor, traits->largest_buffer / 4),
                       MIN(budget.tile_bytes / divisor, traits->largest_buffer / 4),
                       budget.survivors / (int)divisor, budget.launch_work / (double)divisor};
}

void *pz_gpu_open(const pz_runtime *runtime, const pz_device *device, pz_error *error) {
    pz_traits traits;
    void *context = runtime->open(device->index, &traits, error);
    if (!context)
        return NULL;
    gpu *self = g_new(gpu, 1);
    *self = (gpu){.runtime = runtime, .context = context};
    for (pz_lane *lane = self->lanes; lane < self->lanes + LANES; lane++) {
        *lane = (pz_lane){.runtime = runtime, .traits = traits, .budget = budget_for(&traits)};
        lane->queue = runtime->new_queue(context, error);
        if (!lane->queue) {
            pz_gpu_close(self);
            return NULL;
        }
    }
    return self;
}

void pz_gpu_close(void *handle) {
    gpu *self = handle;
    for (pz_lane *lane = self->lanes; lane < self->lanes + LANES && lane->queue; lane++) {
        pz_lane_finish(lane, NULL);
        for (int b = 0; b < PZ_BUFFER_COUNT; b++)
            if (lane->buffer[b])
                self->runtime->release(lane->queue, lane->buffer[b]);
        self->runtime->free_queue(lane->queue);
    }
    self->runtime->close(self->context);
    g_free(self);
}

bool pz_gpu_load(void *handle, int lane, const pz_work *work, pz_error *error) {
    return pz_lane_load(&((gpu *)handle)->lanes[lane], work, error);
}

bool pz_gpu_screen(void *handle, int lane, const pz_batch *batch, pz_error *error) {
    return pz_lane_screen(&((gpu *)handle)->lanes[lane], batch, error);
}

bool pz_gpu_predict(void *handle, int lane, const pz_queries *queries, pz_error *error) {
    return pz_lane_predict(&((gpu *)handle)->lanes[lane], queries, error);
}

pz_device_times pz_gpu_times(void *handle) {
    const gpu *self = handle;
    pz_device_times sum = {0};
    for (int l = 0; l < LANES; l++) {
        sum.transfer += self->lanes[l].times.transfer;
        sum.compute += self->lanes[l].times.compute;
    }
    return sum;
}

/* Doubles the rounds until a launch lasts long enough to time. The first launch only warms up. */
double pz_gpu_peak(void *handle, pz_error *error) {
    pz_lane *used = ((gpu *)handle)->lanes;
    if (!pz_lane_reserve(used, PZ_BUFFER_counters, sizeof(pz_counters), error))
        return 0;
    pz_lane lane = *used; /* a copy, so that the loaded job and the times stay as they are */
    const pz_shape *shape = &lane.traits.shape;
    int groups = 4 * shape->resident * lane.traits.units;
    double per_round = (double)groups * shape->items * shape->width * PZ_PEAK_SUMS * PZ_PEAK_SUMS;
    for (lane.job = (pz_job){.sharpness = 0.5F, .lost = 1, .count = 1};; lane.job.count *= 2) {
        lane.times.compute = 0;
        if (!pz_lane_launch(&lane, PZ_KERNEL_peak, groups, error) || !pz_lane_finish(&lane, error))
            return 0;
        if ((lane.job.count > 1 && lane.times.compute > 0.03) || lane.job.count > G_MAXINT / 2)
            return per_round * lane.job.count / lane.times.compute;
    }
}
