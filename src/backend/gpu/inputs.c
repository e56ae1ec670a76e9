/* Turns a problem into the kernels' floats. docs/gpu.md derives the allowances for rounding made here. */
#include <math.h>

#include "backend/gpu/lane.h"

#define ROUNDING 0x1p-24 /* the most that one float operation is off by, relatively */
#define STRETCH 0x1p60   /* puts values where neither their low parts nor their factors underflow */

static void split(double value, float *high, float *low) {
    *high = (float)value;
    *low = (float)(value - *high);
}

/* Any centre is correct. One among the bulk of the values leaves them the most digits, whatever the outliers.
 */
static double centre_of(const double *value, int cases) {
    double a = value[0], b = value[cases / 2], c = value[cases - 1];
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

/* Each array repeats itself, so that a slot can start at its own class and read straight on. */
static bool write_values(pz_lane *lane, const double *centre, pz_error *error) {
    const pz_problem *problem = lane->work->problem;
    size_t cases = problem->cases, length = cases + lane->job.positions;
    size_t features = problem->features + problem->kept;
    g_autofree float *values = g_new(float, 2 * length * features);
    g_autofree int *groups = g_new(int, length);
    for (size_t f = 0; f < features; f++) {
        const double *value = problem->value + f * cases;
        float *high = values + 2 * length * f, *low = high + length;
        for (size_t j = 0; j < cases; j++)
            split((value[j] - centre[f]) * STRETCH, high + j, low + j);
        for (size_t j = cases; j < length; j++) {
            high[j] = high[j - cases];
            low[j] = low[j - cases];
        }
    }
    for (size_t j = 0; j < length; j++)
        groups[j] = problem->group[j % cases];
    return pz_lane_write(lane, PZ_BUFFER_values, values, 2 * length * features * sizeof *values, error) &&
           pz_lane_write(lane, PZ_BUFFER_groups, groups, length * sizeof *groups, error);
}

static void describe_axes(const pz_lane *lane, const double *centre, int held_out, pz_float_axis *axes) {
    const pz_problem *problem = lane->work->problem;
    int features = problem->features + problem->kept;
    double delta = lane->work->margin * (lane->work->space->max_size + problem->kept + 16) * ROUNDING;
    double down = sqrt(M_LOG2E * (1 - delta)) / STRETCH, up = sqrt(M_LOG2E * (1 + delta)) / STRETCH;
    for (int f = 0; f < features; f++) {
        pz_axis axis = pz_problem_axis(problem, held_out, f);
        double own = axis.own - centre[f], nearest = axis.nearest - centre[f];
        double factor = problem->factor[(size_t)held_out * features + f];
        split(nearest * STRETCH, &axes[f].nearest_high, &axes[f].nearest_low);
        split((2 * own - nearest) * STRETCH, &axes[f].mirror_high, &axes[f].mirror_low);
        axes[f].factor_down = factor * down < 0x1p-120 ? 0 : (float)MIN(factor * down, 0x1p120);
        axes[f].factor_up = factor * up > 0x1p120 ? INFINITY : (float)MAX(factor * up, 0x1p-120);
    }
}

static bool write_axes(pz_lane *lane, const double *centre, pz_error *error) {
    size_t cases = lane->job.cases, features = lane->job.features + lane->job.kept;
    g_autofree pz_float_axis *axes = g_new(pz_float_axis, cases * features);
    for (size_t i = 0; i < cases; i++)
        describe_axes(lane, centre, (int)i, axes + i * features);
    return pz_lane_write(lane, PZ_BUFFER_axes, axes, cases * features * sizeof *axes, error);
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
    g_autofree double *centre = g_new0(double, problem->features + problem->kept);
    for (int f = 0; f < problem->features + problem->kept; f++)
        centre[f] = centre_of(problem->value + (size_t)f * problem->cases, problem->cases);
    return write_values(lane, centre, error) && write_axes(lane, centre, error) &&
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
    g_autofree pz_segment *segments = g_new(pz_segment, count * classes);
    g_autofree double *weight = g_new(double, classes);
    for (size_t slot = 0; slot < count; slot++)
        describe_segments(lane, case_in(lane, batch, (int)slot), weight, segments + slot * classes);
    return pz_lane_write(lane, PZ_BUFFER_segments, segments, count * classes * sizeof *segments, error);
}

static bool fill_table(pz_lane *lane, const pz_batch *batch, pz_error *error) {
    const pz_problem *problem = lane->work->problem;
    const pz_shape *shape = &lane->traits.shape;
    pz_job *job = &lane->job;
    int count = slots_in_use(lane, batch);
    g_autofree pz_slot *slots = g_new(pz_slot, count);
    for (int slot = 0; slot < count; slot++) {
        int held_out = case_in(lane, batch, slot);
        const int *start = problem->class_start + problem->label[held_out];
        slots[slot] = (pz_slot){held_out, start[0], start[1] - start[0]};
    }
    if (!pz_lane_write(lane, PZ_BUFFER_slots, slots, count * sizeof *slots, error) ||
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
    g_autofree pz_turn *turns = g_new(pz_turn, batch->case_count);
    for (int t = 0; t < batch->case_count; t++)
        turns[t] = (pz_turn){holds_every_case(lane) ? batch->cases[t] : t % lane->slots,
                             work->cost[work->problem->label[batch->cases[t]]]};
    return pz_lane_write(lane, PZ_BUFFER_turns, turns, batch->case_count * sizeof *turns, error);
}
