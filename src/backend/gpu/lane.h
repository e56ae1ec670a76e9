/* One queue of a device, with its buffers and the work that is loaded on it. */
#ifndef PZ_GPU_LANE_H
#define PZ_GPU_LANE_H

#include "backend/gpu/runtime.h"

/* What a lane may use of a device. */
typedef struct {
    size_t table_bytes, tile_bytes;
    int survivors;
    double launch_work; /* multiply-adds per compute unit, if no cell were ever abandoned */
} pz_budget;

typedef struct {
    const pz_runtime *runtime;
    pz_traits traits;
    pz_budget budget;
    void *queue;
    bool busy;
    pz_device_times times;
    void *buffer[PZ_BUFFER_COUNT];
    size_t size[PZ_BUFFER_COUNT];

    const pz_work *work;
    pz_job job;
    int slots;             /* of the distance table: one per case, or else a window on the batch's turns */
    int window;            /* the first turn in the table, or -1 while it is empty */
    const pz_sheet *tuned; /* the sheet that job.sharpness was chosen for */

    int stretches; /* of the network that is loaded for prediction, or 0 */
} pz_lane;

/* Makes a buffer at least this large. Its contents may be lost. */
bool pz_lane_reserve(pz_lane *lane, pz_buffer buffer, size_t bytes, pz_error *error);
/* Both wait for the launches before them. */
bool pz_lane_write(pz_lane *lane, pz_buffer buffer, const void *data, size_t bytes, pz_error *error);
bool pz_lane_read(pz_lane *lane, pz_buffer buffer, void *data, size_t bytes, pz_error *error);
/* Starts a kernel with the lane's job as it is now. */
bool pz_lane_launch(pz_lane *lane, pz_kernel kernel, int groups, pz_error *error);
bool pz_lane_finish(pz_lane *lane, pz_error *error);

/* In inputs.c: what the kernels know of the problem. */
bool pz_lane_load(pz_lane *lane, const pz_work *work, pz_error *error);
bool pz_lane_begin_batch(pz_lane *lane, const pz_batch *batch, pz_error *error);
/* Brings turn `first` into the distance table, and lowers `*end` to the first turn that is not there. */
bool pz_lane_measure(pz_lane *lane, const pz_batch *batch, int first, int *end, pz_error *error);

/* In sharpness.c: see pz_job. */
float pz_choose_sharpness(const pz_problem *problem, const pz_batch *batch);

/* In screen.c. */
bool pz_lane_screen(pz_lane *lane, const pz_batch *batch, pz_error *error);

/* In predict.c. It overwrites the job, so a search must be loaded again after it. */
bool pz_lane_predict(pz_lane *lane, const pz_queries *queries, pz_error *error);

static inline int pz_divide_up(int a, int b) {
    return (a + b - 1) / b;
}

#endif
