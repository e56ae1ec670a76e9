#include "backend/gpu/lane.h"

#include "base/error.h"

static double seconds_since(gint64 start) {
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

bool pz_lane_finish(pz_lane *lane, pz_error *error) {
    if (!lane->busy)
        return true;
    gint64 start = g_get_monotonic_time();
    bool done = lane->runtime->finish(lane->queue, error);
    lane->busy = false;
    lane->times.compute += seconds_since(start);
    return done;
}

bool pz_lane_reserve(pz_lane *lane, pz_buffer buffer, size_t bytes, pz_error *error) {
    if (bytes <= lane->size[buffer])
        return true;
    if (bytes > lane->traits.largest_buffer)
        return pz_fail(error, PZ_FAILED, "the table needs a buffer of %zu MiB, and the device allows %zu MiB",
                       bytes >> 20, lane->traits.largest_buffer >> 20);
    if (!pz_lane_finish(lane, error))
        return false;
    if (lane->buffer[buffer])
        lane->runtime->release(lane->queue, lane->buffer[buffer]);
    /* Allocation can stall the whole device, so jobs of growing size must not each pay for it. */
    bytes = MAX(bytes, MIN(lane->size[buffer] * 3 / 2, lane->traits.largest_buffer));
    lane->buffer[buffer] = lane->runtime->allocate(lane->queue, bytes, error);
    lane->size[buffer] = lane->buffer[buffer] ? bytes : 0;
    return lane->buffer[buffer] != NULL;
}

bool pz_lane_write(pz_lane *lane, pz_buffer buffer, const void *data, size_t bytes, pz_error *error) {
    if (!pz_lane_finish(lane, error) || !pz_lane_reserve(lane, buffer, bytes, error))
        return false;
    gint64 start = g_get_monotonic_time();
    bool done = bytes == 0 || lane->runtime->write(lane->queue, lane->buffer[buffer], data, bytes, error);
    lane->times.transfer += seconds_since(start);
    return done;
}

bool pz_lane_read(pz_lane *lane, pz_buffer buffer, void *data, size_t bytes, pz_error *error) {
    if (!pz_lane_finish(lane, error))
        return false;
    gint64 start = g_get_monotonic_time();
    bool done = bytes == 0 || lane->runtime->read(lane->queue, lane->buffer[buffer], data, bytes, error);
    lane->times.transfer += seconds_since(start);
    return done;
}

bool pz_lane_launch(pz_lane *lane, pz_kernel kernel, int groups, pz_error *error) {
    gint64 start = g_get_monotonic_time();
    pz_launch launch = {kernel, lane->job.classes > 2, groups, &lane->job, lane->buffer};
    bool started = lane->runtime->launch(lane->queue, &launch, error);
    lane->busy = true;
    lane->times.compute += seconds_since(start);
    return started;
}
