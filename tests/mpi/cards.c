#include "cards.h"

#include <malloc.h>

#include "backend/backends.h"
#include "base/error.h"

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
#define HEAP_BYTES __sanitizer_get_current_allocated_bytes()
#else
#define HEAP_BYTES (mallinfo2().uordblks + mallinfo2().hblkhd)
#endif

typedef struct {
    habit habit;
    void *cpu;
    bool tested; /* only the self-test asks for a stage */
} card;

static bool list(const pz_options *options G_GNUC_UNUSED, GArray *devices, pz_error *error G_GNUC_UNUSED) {
    for (int index = 0; index < CARDS; index++) {
        pz_device device = {.backend = &card_backend, .index = index, .name = "posing", .lanes = 2};
        g_snprintf(device.uuid, sizeof device.uuid, "%x", index);
        g_snprintf(device.detail, sizeof device.detail, "%zu", HEAP_BYTES);
        g_array_append_val(devices, device);
    }
    return true;
}

static void *open_device(const pz_device *device, const pz_options *options, pz_error *error) {
    card opened = {device->index, pz_cpu_backend.open(device, options, error), false};
    return g_memdup2(&opened, sizeof opened);
}

static bool load(void *handle, int lane, const pz_work *work, pz_error *error) {
    const card *own = handle;
    if (own->habit == FAILS_TO_LOAD && own->tested)
        return pz_fail(error, PZ_FAILED, "out of memory");
    return pz_cpu_backend.load(own->cpu, lane, work, error);
}

static void linger(const pz_batch *batch) {
    pz_bar bars[PZ_MAX_SIZE + 1] = {0};
    for (; bars[batch->sheet->min_size].limit != AWAITED_LIMIT && !batch->abandoned(batch); g_usleep(1000))
        batch->read_bars(batch, bars);
    batch->submit(batch, &(pz_candidate){.cost = bars[batch->sheet->min_size].limit}, 1);
    while (!batch->abandoned(batch))
        g_usleep(1000);
}

static bool screen(void *handle, int lane, const pz_batch *batch, pz_error *error) {
    card *own = handle;
    if (batch->only_stage)
        own->tested = true;
    switch (batch->only_stage && own->habit != FAILS_SELF_TEST ? 0 : own->habit) {
    case FAILS_TO_SCREEN:
        return pz_fail(error, PZ_FAILED, "the card fell off the bus");
    case HANGS:
        g_usleep(3600UL * G_USEC_PER_SEC);
        return true;
    case LINGERS:
        linger(batch);
        return true;
    case FAILS_SELF_TEST:
    case DROPS:
        return true;
    default:
        return pz_cpu_backend.screen(own->cpu, lane, batch, error);
    }
}

static void close_device(void *handle) {
    pz_cpu_backend.close(((card *)handle)->cpu);
    g_free(handle);
}

const pz_backend card_backend = {.name = "card",
                                 .stages = 1,
                                 .list = list,
                                 .open = open_device,
                                 .load = load,
                                 .screen = screen,
                                 .close = close_device};
