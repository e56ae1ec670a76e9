/* Turns a problem into the kernels' floats. docs/gpu.md derives the allowances for rounding made here. */
#include <math.h>

#include "backend/gpu/lane.h"

#define ROUNDING 0x1p-24 /* the most that one float operation is off by, relatively */
#define STRETCH 0x1p60   /* puts values where neither their low parts nor their factors underflow */

/* Writes an array to the device and frees it. */
static bool hand_in(pz_lane *lane, pz_buffer buffer, void *data, size_t bytes, pz_error *error) {
    bool written = pz_lane_write(lane, buffer, data, bytes, error);
    g_free(data);
    return written;
}

static void split(double value, float *high, float *low) {
    *high = (float)value;
    *low = (float)(value - *high);
}

/* What is subtracted from a feature's values. Any centre is correct; a median of three leaves the bulk of
 * them the most digits, whatever the outliers. */
static double centre_of(const pz_problem *problem, size_t feature) {
    const double *value = problem->value + feature * problem->cases;
    double a = value[0], b = value[problem->cases / 2], c = value[problem->cases - 1];
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

/* The values and the groups repeat themselves, so that a slot can start at its own class and read straight
 * on. */
static bool write_values(pz_lane *lane, pz_error *error) {
    const pz_problem *problem = lane->work->problem;
    size_t cases = problem->cases, length = cases + lane->job.positions;
    size_t features = problem->features + problem->kept;
    float *values = g_new(float, 2 * length * features);
    for (size_t f = 0; f < features; f++) {
        float *high = values + 2 * length * f, *low = high + length;
        double centre = centre_of(problem, f);
        for (size_t at = 0, j = 0; at < length; at++, j = j + 1 < cases ? j + 1 : 0)
            split((problem->value[f * cases + j] - centre) * STRETCH, high + at, low + at);
    }
    return hand_in(lane, PZ_BUFFER_values, values, 2 * length * features * sizeof *values, error);
}

static bool write_groups(pz_lane *lane, pz_error *error) {
    int length = lane->job.cases + lane->job.positions, *groups = g_new(int, length);
    for (int at = 0; at < length; at++)
        groups[at] = lane->work->problem->group[at % lane->job.cases];
    return hand_in(lane, PZ_BUFFER_groups, groups, length * sizeof *groups, error);
}

/* `down` and `up` are what the factor is multiplied by. One beyond the range of floats errs on the safe side.
 */
static pz_float_axis describe_axis(const pz_problem *problem, size_t at, double own, double centre,
                                   double down, double up) {
    double nearest = problem->nearest[at] - centre, factor = problem->factor[at];
    pz_float_axis axis = {
        .factor_down = factor * down < 0x1p-120 ? 0 : (float)MIN(factor * down, 0x1p120),
        .factor_up = factor * up > 0x1p120 ? INFINITY : (float)MAX(factor * up, 0x1p-120),
    };
    split(nearest * STRETCH, &axis.nearest_high, &axis.nearest_low);
    split((2 * (own - centre) - nearest) * STRETCH, &axis.mirror_high, &axis.mirror_low);
    return axis;
}

static bool write_axes(pz_lane *lane, pz_error *error) {
    const pz_problem *problem = lane->work->problem;
    size_t cases = problem->cases, features = problem->features + problem->kept;
    double delta = lane->work->margin * (lane->work->space->max_size + problem->kept + 16) * ROUNDING;
    double down = sqrt(M_LOG2E * (1 - delta)) / STRETCH, up = sqrt(M_LOG2E * (1 + delta)) / STRETCH;
    pz_float_axis *axes = g_new(pz_float_axis, cases * features);
    for (size_t f = 0; f < features; f++) {
        double centre = centre_of(problem, f);
        for (size_t i = 0, at = f; i < cases; i++, at += features)
            axes[at] = describe_axis(problem, at, problem->value[f * cases + i], centre, down, up);
    }
    return hand_in(lane, PZ_BUFFER_axes, axes, cases * features * sizeof *axes, error);
}

static size_t slot_bytes(const pz_job *job) {
    return sizeof(float) * job->positions * job->entries;
}

bool pz_lane_load(pz_lane *lane, const pz_work *work, pz_error *error) {
    const pz_problem *problem = work->problem;
    const pz_space *space = work->space;
    int slice = lane->traits.shape.slice;
    lane->work = work;
    lane->job = (pz_job){
        .cases = problem->cases,
        .classes = problem->classes,
        .features = problem->features,
        .kept = problem->kept,
        .positions = pz_divide_up(problem->cases, slice) * slice,
        .entries = pz_divide_up(problem->features + 2, PZ_RUN) * PZ_RUN,
        .slack = (float)(work->margin * 0x1p-44),
        .lost = (float)(work->margin * problem->cases * 0x1p-70),
        .sharpness = 1,
        .choose_stride = space->stride,
    };
    size_t per_slot = slot_bytes(&lane->job) + problem->classes * sizeof(pz_segment);
    lane->slots = (int)CLAMP(lane->budget.table_bytes / per_slot, 1, (size_t)problem->cases);
    lane->window = -1;
    lane->tuned = NULL;
    size_t binomials = (size_t)(space->max_size + 1) * space->stride;
    return write_values(lane, error) && write_groups(lane, error) && write_axes(lane, error) &&
           pz_lane_write(lane, PZ_BUFFER_choose, space->choose, binomials * sizeof *space->choose, error);
}

static bool holds_every_case(const pz_lane *lane) {
    return lane->slots == lane->job.cases;
}

static int slots_in_use(const pz_lane *lane, const pz_batch *batch) {
    return holds_every_case(lane) ? lane->slots : MIN(lane->slots, batch->case_count - lane->window);
}

static int case_in(const pz_lane *lane, const pz_batch *batch, int slot) {
    return holds_every_case(lane) ? slot : batch->cases[lane->window + slot];
}

static void describe_segments(const pz_lane *lane, int held_out, double *weight, pz_segment *segments) {
    const pz_problem *problem = lane->work->problem;
    const pz_shape *shape = &lane->traits.shape;
    int own = problem->label[held_out], end = 0, additions = shape->slice / shape->width;
    double allowance = lane->work->margin * ROUNDING, sharpness = lane->job.sharpness;
    double tile_margin = exp(allowance * 1.01 * (problem->cases + 256));
    double subset_margin = 1 + allowance * (2 * additions + 40);
    pz_problem_weights(problem, held_out, weight);
    for (int s = 0; s < problem->classes; s++) {
        int c = (own + s) % problem->classes, size = problem->class_start[c + 1] - problem->class_start[c];
        double ratio = weight[c] > 0 ? weight[own] / weight[c] : 1;
        double blunted = sharpness < 1 ? pow(ratio, sharpness) * pow(MAX(size, 1), 1 - sharpness) : ratio;
        end += size;
        segments[s] =
            (pz_segment){end, s > 0, (float)(blunted * tile_margin), (float)(ratio * subset_margin)};
    }
}

static bool write_segments(pz_lane *lane, const pz_batch *batch, pz_error *error) {
    size_t classes = lane->job.classes, count = slots_in_use(lane, batch);
    pz_segment *segments = g_new(pz_segment, count * classes);
    double *weight = g_new(double, classes);
    for (size_t slot = 0; slot < count; slot++)
        describe_segments(lane, case_in(lane, batch, (int)slot), weight, segments + slot * classes);
    g_free(weight);
    return hand_in(lane, PZ_BUFFER_segments, segments, count * classes * sizeof *segments, error);
}

static bool fill_table(pz_lane *lane, const pz_batch *batch, pz_error *error) {
    const pz_problem *problem = lane->work->problem;
    const pz_shape *shape = &lane->traits.shape;
    pz_job *job = &lane->job;
    int count = slots_in_use(lane, batch);
    pz_slot *slots = g_new(pz_slot, count);
    for (int slot = 0; slot < count; slot++) {
        int held_out = case_in(lane, batch, slot);
        const int *start = problem->class_start + problem->label[held_out];
        slots[slot] = (pz_slot){held_out, start[0], start[1] - start[0]};
    }
    if (!hand_in(lane, PZ_BUFFER_slots, slots, count * sizeof *slots, error) ||
        !write_segments(lane, batch, error) ||
        !pz_lane_reserve(lane, PZ_BUFFER_table, count * slot_bytes(job), error))
        return false;
    job->splits = pz_divide_up(job->positions / shape->slice * job->entries, shape->items);
    return pz_lane_launch(lane, PZ_KERNEL_measure, count * job->splits, error);
}

bool pz_lane_measure(pz_lane *lane, const pz_batch *batch, int first, int *end, pz_error *error) {
    int window = first / lane->slots * lane->slots;
    *end = MIN(*end, window + lane->slots);
    if (window == lane->window)
        return true;
    lane->window = window;
    if (fill_table(lane, batch, error))
        return true;
    lane->window = -1;
    return false;
}

bool pz_lane_begin_batch(pz_lane *lane, const pz_batch *batch, pz_error *error) {
    const pz_work *work = lane->work;
    if (!holds_every_case(lane))
        lane->window = -1; /* this batch may order the cases differently */
    if (lane->tuned != batch->sheet) {
        float before = lane->job.sharpness;
        lane->job.sharpness = pz_choose_sharpness(work->problem, batch);
        lane->tuned = batch->sheet;
        if (lane->job.sharpness != before)
            lane->window = -1; /* the segments' ratios depend on it */
    }
    pz_turn *turns = g_new(pz_turn, batch->case_count);
    for (int t = 0; t < batch->case_count; t++)
        turns[t] = (pz_turn){holds_every_case(lane) ? batch->cases[t] : t % lane->slots,
                             work->cost[work->problem->label[batch->cases[t]]]};
    return hand_in(lane, PZ_BUFFER_turns, turns, batch->case_count * sizeof *turns, error);
}
