#include "backend/cpu/predict/panels.h"

#include <math.h>
#include <string.h>

#include "backend/cpu/kernels.h"
#include "base/parallel.h"

/* The longest position, in units. A query may be twice as long before a sum of products overflows. */
#define LONGEST 32000.0
enum {
    FEWEST_FEATURES = 24, /* below this the first pass is too quick for 16 bits to pay */
    SAMPLED_PAIRS = 512,
    CROWDED_PAIRS = SAMPLED_PAIRS / 12,
    VALUES_PER_TASK = 1 << 17
};
#define NEIGHBOURHOOD 10 /* a case that is this much farther than the nearest is seldom measured again */

extern const pz_predict_kernels pz_predict_kernels_avx512, pz_predict_kernels_avx2,
    pz_predict_kernels_baseline;

static const pz_predict_kernels *kernels_for(int lanes G_GNUC_UNUSED) {
#ifdef __x86_64__
    if (lanes > 4)
        return lanes == 16 ? &pz_predict_kernels_avx512 : &pz_predict_kernels_avx2;
#endif
    return &pz_predict_kernels_baseline;
}

static int round_up(int count, int multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

typedef struct {
    pz_panels *panels;
    int *case_at; /* [slots], or -1 for padding */
    int task_slots;
    double *largest; /* [task] */
} packing;

/* Runs a task for each range of slots, and returns the largest of their results. */
static double for_slots(packing *work, int threads, pz_task task) {
    size_t tasks = (work->panels->slots + work->task_slots - 1) / work->task_slots;
    g_autofree double *largest = work->largest = g_new0(double, tasks);
    pz_parallel_for((int)MIN((size_t)threads, tasks / 2 + 1), tasks, task, work);
    for (size_t t = 1; t < tasks; t++)
        largest[0] = fmax(largest[0], largest[t]);
    return largest[0];
}

static int end_of(const packing *work, size_t task) {
    return MIN((int)(task + 1) * work->task_slots, work->panels->slots);
}

static void find_extent(void *context, size_t task, int thread G_GNUC_UNUSED) {
    const packing *work = context;
    const pz_network *network = work->panels->network;
    g_autofree double *position = pz_position_new(network);
    for (int slot = (int)task * work->task_slots; slot < end_of(work, task); slot++)
        if (work->case_at[slot] >= 0)
            work->largest[task] =
                fmax(work->largest[task], sqrt(network->locate(network, work->case_at[slot], position)));
}

/* Writes a slot's steps to `steps`, and returns how far 16-bit rounding moved it. */
static double steps_of(const packing *work, int slot, double *position, void *steps) {
    const pz_panels *panels = work->panels;
    const pz_network *network = panels->network;
    bool padding = work->case_at[slot] < 0;
    if (padding)
        memset(position, 0, network->features * sizeof *position);
    else
        network->locate(network, work->case_at[slot], position);
    if (panels->unit > 0) {
        pz_rounded rounded = panels->kernels->round(position, network->features, panels->unit, steps);
        panels->from_origin[slot] = padding ? PZ_NO_DISTANCE : (float)rounded.from_origin;
        return rounded.shift;
    }
    for (int f = 0; f < network->features; f++)
        ((float *)steps)[f] = padding && f == 0 ? PZ_NOWHERE : (float)position[f];
    return 0;
}

static void pack(void *context, size_t task, int thread G_GNUC_UNUSED) {
    const packing *work = context;
    const pz_panels *panels = work->panels;
    size_t width = panels->kernels->width, step_count = panels->steps;
    g_autofree double *position = pz_position_new(panels->network);
    g_autofree char *steps = pz_position_new(panels->network);
    for (int slot = (int)task * work->task_slots; slot < end_of(work, task); slot++) {
        work->largest[task] = fmax(work->largest[task], steps_of(work, slot, position, steps));
        int32_t *column = panels->words + (slot - slot % width) * step_count + slot % width;
        for (size_t s = 0; s < step_count; s++)
            memcpy(&column[s * width], steps + 4 * s, 4);
    }
}

/* Whether so many cases lie close together that measuring them again would cost more than 16 bits save.
 * It looks at the model alone, so a query's result never depends on the other queries. */
static bool is_crowded(const pz_network *network, double unit) {
    float shift = (float)(unit * sqrt(network->features / 3.0));
    double near = network->spacing + NEIGHBOURHOOD;
    near += 2 * pz_rounding_at((pz_rounding){.shift = shift}, (float)near);
    g_autofree double *a = pz_position_new(network), *b = pz_position_new(network);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int close = 0;
    for (int pair = 0; pair < SAMPLED_PAIRS; pair++) {
        network->locate(network, g_rand_int_range(random, 0, network->cases), a);
        network->locate(network, g_rand_int_range(random, 0, network->cases), b);
        double distance = 0;
        for (int f = 0; f < network->features; f++)
            distance += (a[f] - b[f]) * (a[f] - b[f]);
        close += distance < near;
    }
    return close > CROWDED_PAIRS;
}

static int *assign_slots(pz_panels *panels) {
    const pz_network *network = panels->network;
    const int *start = network->class_start;
    panels->first_slot = g_new0(int, network->classes + 1);
    for (int c = 0; c < network->classes; c++)
        panels->first_slot[c + 1] =
            panels->first_slot[c] + round_up(start[c + 1] - start[c], panels->kernels->lanes);
    panels->slots = round_up(panels->first_slot[network->classes], panels->kernels->width);
    int *case_at = memset(g_new(int, panels->slots), -1, panels->slots * sizeof(int));
    for (int c = 0; c < network->classes; c++)
        for (int j = start[c]; j < start[c + 1]; j++)
            case_at[panels->first_slot[c] + j - start[c]] = j;
    return case_at;
}

pz_panels *pz_panels_new(const pz_network *network, int lanes, int threads) {
    pz_panels *panels = g_new(pz_panels, 1);
    *panels = (pz_panels){.network = network, .kernels = kernels_for(lanes), .steps = network->features};
    g_autofree int *case_at = assign_slots(panels);
    int width = panels->kernels->width;
    packing work = {panels, case_at, round_up(VALUES_PER_TASK / network->features + 1, width), NULL};

    if (network->features >= FEWEST_FEATURES) {
        panels->extent = (float)for_slots(&work, threads, find_extent);
        if (panels->extent > 1 && !is_crowded(network, panels->extent / LONGEST)) {
            panels->unit = panels->extent / LONGEST;
            panels->steps = (network->features + 1) / 2;
            panels->from_origin = g_new(float, panels->slots);
        }
    }
    /* With room past the last panel, which is only prefetched. */
    size_t bytes = ((size_t)panels->slots + 2 * width) * panels->steps * sizeof(int32_t);
    panels->words = pz_vectors_new(bytes);
    panels->shift = (float)for_slots(&work, threads, pack);
    return panels;
}

void pz_panels_free(pz_panels *panels) {
    if (!panels)
        return;
    g_free(panels->first_slot);
    pz_vectors_free(panels->words);
    g_free(panels->from_origin);
    g_free(panels);
}
