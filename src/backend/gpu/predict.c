/* Prediction on a device: the host's side of cl/predict.cl. */
#include <math.h>

#include "backend/gpu/lane.h"

enum { RUNS_PER_STRETCH = 8, CASE_WORK = 8 };
/* A term passes through up to 9 exponentials of 3 ulp with their products, and 64 + 2 additions. */
#define SUM_ERROR (150 * 0x1p-24F)

/* Cuts each class into runs and stretches; see PZ_BUFFERS. Returns the number of runs. */
static int list_starts(const pz_network *network, GArray *starts) {
    g_array_set_size(starts, network->classes + 1);
    int runs = 0;
    for (int c = 0; c < network->classes; c++) {
        int end = runs + pz_divide_up(network->class_start[c + 1] - network->class_start[c], PZ_RUN);
        for (; runs < end; runs = MIN(runs + RUNS_PER_STRETCH, end))
            g_array_append_val(starts, runs);
        g_array_index(starts, int, c + 1) = (int)starts->len - (network->classes + 1);
    }
    g_array_append_val(starts, runs);
    return runs;
}

static void fill_runs(const pz_network *network, pz_run_feature *run) {
    g_autofree double *position = g_new0(double, network->features);
    for (int c = 0; c < network->classes; c++)
        for (int first = network->class_start[c]; first < network->class_start[c + 1];
             first += PZ_RUN, run += network->features)
            for (int j = 0; j < PZ_RUN; j++) {
                if (first + j >= network->class_start[c + 1]) {
                    run->of_case[j] = PZ_NOWHERE;
                    continue;
                }
                network->locate(network, first + j, position);
                for (int f = 0; f < network->features; f++)
                    run[f].of_case[j] = (float)position[f];
            }
}

static bool load(pz_lane *lane, const pz_network *network, pz_error *error) {
    g_autoptr(GArray) starts = g_array_new(FALSE, TRUE, sizeof(int));
    size_t entries = (size_t)list_starts(network, starts) * network->features;
    if (!pz_lane_reserve(lane, PZ_BUFFER_training, entries * sizeof(pz_run_feature), error))
        return false;
    g_autofree pz_run_feature *runs = g_new0(pz_run_feature, entries);
    fill_runs(network, runs);
    if (!pz_lane_write(lane, PZ_BUFFER_training, runs, entries * sizeof *runs, error) ||
        !pz_lane_write(lane, PZ_BUFFER_starts, starts->data, starts->len * sizeof(int), error))
        return false;
    lane->stretches = g_array_index(starts, int, network->classes);
    return true;
}

static int tile_of(const pz_lane *lane) {
    return PZ_TILE_VECTORS(lane->traits.shape.items) * lane->traits.shape.width;
}

/* The queries of one launch. */
typedef struct {
    const pz_queries *queries;
    int first, count, padded;
    double *from_origin;   /* [query] */
    float *scores;         /* [class][least, sum][padded] */
    double *rough, *exact; /* [class] */
} portion;

static bool send_queries(pz_lane *lane, portion *part, pz_error *error) {
    size_t features = part->queries->network->features;
    size_t tile = tile_of(lane);
    g_autofree double *position = g_new0(double, features);
    g_autofree float *coordinates = g_new0(float, (size_t)part->padded *features);
    for (int q = 0; q < part->count; q++) {
        part->from_origin[q] = part->queries->locate(part->queries, part->first + q, position);
        for (size_t f = 0; f < features; f++)
            coordinates[(q / tile * features + f) * tile + q % tile] = (float)position[f];
    }
    return pz_lane_write(lane, PZ_BUFFER_queries, coordinates, part->padded * features * sizeof(float),
                         error);
}

static bool compute(pz_lane *lane, portion *part, pz_error *error) {
    const pz_network *network = part->queries->network;
    const pz_shape *shape = &lane->traits.shape;
    int vectors = part->padded / shape->width, across = PZ_TILE_VECTORS(shape->items);
    int groups = vectors / across * pz_divide_up(lane->stretches, shape->items / across);
    size_t pair_bytes = 2 * sizeof(float) * part->padded;
    lane->job = (pz_job){.classes = network->classes,
                         .features = network->features,
                         .stretches = lane->stretches,
                         .count = vectors};
    return send_queries(lane, part, error) &&
           pz_lane_reserve(lane, PZ_BUFFER_pairs, pair_bytes * lane->stretches, error) &&
           pz_lane_reserve(lane, PZ_BUFFER_scores, pair_bytes * network->classes, error) &&
           pz_lane_launch(lane, PZ_KERNEL_sum_stretches, groups, error) &&
           pz_lane_launch(lane, PZ_KERNEL_sum_classes, pz_divide_up(vectors * network->classes, shape->items),
                          error) &&
           pz_lane_read(lane, PZ_BUFFER_scores, part->scores, pair_bytes * network->classes, error);
}

static double exact_sum(const pz_queries *queries, int query, int class_index, double nearest) {
    const int *start = queries->network->class_start + class_index;
    int count = start[1] - start[0];
    g_autofree int *cases = g_new0(int, count);
    g_autofree double *distance = g_new0(double, count);
    for (int k = 0; k < count; k++)
        cases[k] = start[0] + k;
    queries->measure(queries, query, cases, count, distance);
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += exp2(nearest - distance[k]);
    return sum;
}

/* Until the host is content, has it measure the class with the largest rough sum. */
static void offer_sums(const portion *part, int query, const pz_evidence *evidence) {
    const pz_queries *queries = part->queries;
    while (!queries->offer(queries, query, evidence)) {
        int largest = 0;
        for (int c = 0; c < queries->network->classes; c++)
            largest = part->rough[c] > part->rough[largest] ? c : largest;
        if (!(part->rough[largest] > 0))
            return;
        part->exact[largest] = exact_sum(queries, query, largest, evidence->nearest);
        part->rough[largest] = 0;
    }
}

static void offer(const portion *part, int q) {
    const pz_network *network = part->queries->network;
    const float *pair = part->scores + q;
    size_t step = 2 * (size_t)part->padded;
    int leader = 0;
    float nearest = INFINITY, rival = INFINITY;
    for (int c = 0; c < network->classes; c++) {
        float least = pair[c * step];
        rival = MIN(rival, MAX(nearest, least));
        leader = least < nearest ? c : leader;
        nearest = MIN(nearest, least);
        part->rough[c] = part->exact[c] = 0;
    }
    int additions =
        MIN(network->features, PZ_FEATURES_AT_ONCE) + pz_divide_up(network->features, PZ_FEATURES_AT_ONCE);
    pz_evidence evidence = {nearest, pz_float_rounding(additions, part->from_origin[q]), 0, part->rough,
                            part->exact};
    double gap = (double)rival - nearest - pz_rounding_at(evidence.rounding, rival) -
                 pz_rounding_at(evidence.rounding, nearest);
    if (gap > network->reach) {
        /* However rough the distances, no other class is within reach. */
        part->exact[leader] = 1;
        part->queries->offer(part->queries, part->first + q, &evidence);
    } else if (pz_rounding_at(evidence.rounding, nearest + network->reach) <= PZ_ROUGHEST) {
        for (int c = 0; c < network->classes; c++)
            part->rough[c] = pair[c * step + part->padded] * exp2((double)nearest - pair[c * step]);
        evidence.sum_error = SUM_ERROR;
        offer_sums(part, part->first + q, &evidence);
    }
}

/* Whole tiles, as many as the budget's time and memory allow. */
static int queries_per_launch(const pz_lane *lane, const pz_queries *queries, int tile) {
    const pz_network *network = queries->network;
    double work = 2.0 * network->cases * (network->features + CASE_WORK);
    double bytes = sizeof(float) * (2.0 * (lane->stretches + network->classes) + network->features);
    double most =
        fmin(lane->budget.launch_work * lane->traits.units / work, (double)lane->budget.tile_bytes / bytes);
    return MIN(pz_divide_up(queries->count, tile), MAX((int)(most / tile), 1)) * tile;
}

bool pz_lane_predict(pz_lane *lane, const pz_queries *queries, pz_error *error) {
    if (!lane->stretches && !load(lane, queries->network, error))
        return false;
    int tile = tile_of(lane), most = queries_per_launch(lane, queries, tile);
    size_t classes = queries->network->classes;
    g_autofree double *from_origin = g_new0(double, most), *sums = g_new0(double, 2 * classes);
    g_autofree float *scores = g_new0(float, 2 * classes * most);
    for (int first = 0; first < queries->count && !queries->abandoned(queries); first += most) {
        int count = MIN(most, queries->count - first);
        portion part = {queries,     first,  count, pz_divide_up(count, tile) * tile,
                        from_origin, scores, sums,  sums + classes};
        if (!compute(lane, &part, error))
            return false;
        for (int q = 0; q < count; q++)
            offer(&part, q);
    }
    return true;
}
