#include <math.h>
#include <string.h>

#include "backend/cpu/kernels.h"
#include "backend/cpu/predict/panels.h"

enum { MOST_QUERIES = 16 * PZ_QUERY_GROUP };
#define BAND 2.0F /* how much farther each round of exact measuring goes */

/* What the first pass knows of a query. */
typedef struct {
    double offset; /* to add to its distances */
    pz_rounding rounding;
} query;

struct pz_desk {
    const pz_panels *panels;
    int most, stride; /* queries in a pass, and steps from one to the next */
    double *position;
    int32_t *steps;  /* [most][stride] */
    float *distance; /* [most][slots] */
    float *least;    /* [most][lanes] */
    query query[MOST_QUERIES];

    /* For one query's second pass. */
    pz_stretch *stretches;
    int stretch_count;
    double *rough, *exact; /* [classes] */
    int *slot, *chosen, *class_of;
    double *measured;
};

pz_desk *pz_desk_new(const pz_panels *panels) {
    const pz_network *network = panels->network;
    /* A pass's distances take a quarter of the panels' memory: more queries would push them out of the cache,
     * and fewer would wait for the panels. */
    int most = CLAMP(panels->steps / 4 / PZ_QUERY_GROUP * PZ_QUERY_GROUP, PZ_QUERY_GROUP, MOST_QUERIES);
    int lanes = panels->kernels->lanes, stride = panels->steps + lanes;
    size_t distance_bytes = (size_t)most * panels->slots * sizeof(float);
    pz_desk *desk = g_new(pz_desk, 1);
    *desk = (pz_desk){
        .panels = panels,
        .most = most,
        .stride = stride,
        .position = pz_position_new(network),
        .steps = g_new0(int32_t, (size_t)most * stride),
        .distance = pz_vectors_new(distance_bytes),
        .least = pz_vectors_new((size_t)most * lanes * sizeof(float)),
        .stretches = g_new(pz_stretch, panels->slots / lanes),
        .rough = g_new(double, network->classes),
        .exact = g_new(double, network->classes),
        .slot = g_new(int, panels->slots + lanes),
        .chosen = g_new(int, panels->slots),
        .class_of = g_new(int, panels->slots),
        .measured = g_new(double, panels->slots),
    };
    return desk;
}

void pz_desk_free(pz_desk *desk) {
    if (!desk)
        return;
    g_free(desk->position);
    g_free(desk->steps);
    pz_vectors_free(desk->distance);
    pz_vectors_free(desk->least);
    g_free(desk->stretches);
    g_free(desk->rough);
    g_free(desk->exact);
    g_free(desk->slot);
    g_free(desk->chosen);
    g_free(desk->class_of);
    g_free(desk->measured);
    g_free(desk);
}

static query place(const pz_panels *panels, const double *position, double from_origin, void *steps) {
    int features = panels->network->features;
    if (panels->unit == 0) {
        for (int f = 0; f < features; f++)
            ((float *)steps)[f] = (float)position[f];
        int runs = (features + PZ_FLOAT_RUN - 1) / PZ_FLOAT_RUN;
        return (query){0, pz_float_rounding(MIN(features, PZ_FLOAT_RUN) + runs, from_origin)};
    }
    pz_rounded rounded = panels->kernels->round(position, features, panels->unit, steps);
    double own = sqrt(rounded.from_origin), other = panels->extent + panels->shift;
    bool fits = isfinite(from_origin) && own * other < 0.999 * INT32_MAX * panels->unit * panels->unit;
    float absolute = (float)((own + other) * (own + other) * 0x1p-21);
    return (query){rounded.from_origin,
                   {0, absolute, fits ? (float)rounded.shift + panels->shift : INFINITY}};
}

/* Lists the cases up to `limit`, or up to `own_limit` in class `own`, and takes them off the stretches. */
static int choose(pz_desk *desk, const float *distance, float limit, int own, float own_limit) {
    const pz_panels *panels = desk->panels;
    int count = 0;
    for (pz_stretch *stretch = desk->stretches; stretch < desk->stretches + desk->stretch_count; stretch++) {
        int c = stretch->class_index;
        float its_limit = c == own ? own_limit : limit;
        if (stretch->least > its_limit)
            continue;
        int end = count + panels->kernels->pick(distance, its_limit, stretch, desk->slot + count);
        for (; count < end; count++) {
            desk->chosen[count] = desk->slot[count] - panels->first_slot[c] + panels->network->class_start[c];
            desk->class_of[count] = c;
        }
    }
    return count;
}

/* An error in the leading class's sum moves the probabilities only by the other classes' share of it. */
static int find_leader(const pz_desk *desk, float *advantage) {
    int leader = 0;
    double total = 0, most = 0;
    for (int c = 0; c < desk->panels->network->classes; c++) {
        double sum = desk->rough[c] + desk->exact[c];
        total += sum;
        leader = sum > most ? c : leader;
        most = MAX(most, sum);
    }
    *advantage = log2f((float)(total / MAX(total - most, 1e-9)));
    return leader;
}

/* Moves cases from the rough sums to the exact ones, nearest first, until the host accepts. */
static void sharpen(pz_desk *desk, const pz_queries *queries, int index, float *distance, float least,
                    pz_evidence *evidence) {
    float advantage = 0, reach = desk->panels->network->reach;
    int leader = find_leader(desk, &advantage);
    /* The first band holds the cases whose errors would each use up a good part of the tolerance. */
    float first_band = log2f(pz_rounding_at(evidence->rounding, (float)evidence->nearest + 1) * 1e4F);
    for (int round = 0; first_band + (float)round * BAND < reach; round++) {
        float limit = least + first_band + (float)round * BAND;
        int count = choose(desk, distance, limit, leader, limit - advantage);
        if (count == 0)
            continue;
        queries->measure(queries, index, desk->chosen, count, desk->measured);
        for (int k = 0; k < count; k++) {
            desk->rough[desk->class_of[k]] -= exp2f(least - distance[desk->slot[k]]);
            desk->exact[desk->class_of[k]] += exp2(evidence->nearest - desk->measured[k]);
            distance[desk->slot[k]] = PZ_NO_DISTANCE;
        }
        if (queries->offer(queries, index, evidence))
            return;
    }
}

/* For a kernel too narrow for rough sums: every case that could be within reach is measured exactly. */
static void shortlist(pz_desk *desk, const pz_queries *queries, int index, const float *distance,
                      float limit) {
    int count = choose(desk, distance, limit, -1, 0);
    queries->measure(queries, index, desk->chosen, count, desk->measured);
    pz_evidence evidence = {.nearest = INFINITY, .rough = desk->rough, .exact = desk->exact};
    for (int k = 0; k < count; k++)
        evidence.nearest = fmin(evidence.nearest, desk->measured[k]);
    memset(desk->rough, 0, queries->network->classes * sizeof(double));
    for (int k = 0; k < count; k++)
        desk->exact[desk->class_of[k]] += exp2(evidence.nearest - desk->measured[k]);
    queries->offer(queries, index, &evidence);
}

/* A distance from which on a case surely lies `reach` beyond the nearest, or infinity. */
static double beyond_reach(pz_rounding rounding, double nearest, float reach) {
    double inner = nearest + pz_rounding_at(rounding, (float)nearest) + reach;
    double outer = inner + 2 * pz_rounding_at(rounding, (float)inner);
    return outer - pz_rounding_at(rounding, (float)outer) >= inner ? outer : INFINITY;
}

static void second_pass(pz_desk *desk, const pz_queries *queries, int index, int place_in_pass) {
    const pz_panels *panels = desk->panels;
    const query *own = &desk->query[place_in_pass];
    const float *lanes = desk->least + place_in_pass * panels->kernels->lanes;
    float *distance = desk->distance + (size_t)place_in_pass * panels->slots;
    float least = lanes[0], reach = panels->network->reach;
    for (int l = 1; l < panels->kernels->lanes; l++)
        least = MIN(least, lanes[l]);

    double nearest = least + own->offset;
    bool narrow = !(pz_rounding_at(own->rounding, (float)nearest + reach) <= PZ_ROUGHEST);
    float limit = narrow ? (float)(beyond_reach(own->rounding, nearest, reach) - own->offset) : least + reach;
    if (!(limit < PZ_NO_DISTANCE / 2))
        return;
    desk->stretch_count =
        panels->kernels->add_up(panels, distance, least, limit, desk->rough, desk->stretches);
    memset(desk->exact, 0, panels->network->classes * sizeof(double));
    pz_evidence evidence = {nearest, own->rounding, PZ_SUM_ERROR, desk->rough, desk->exact};
    if (narrow)
        shortlist(desk, queries, index, distance, limit);
    else if (!queries->offer(queries, index, &evidence))
        sharpen(desk, queries, index, distance, least, &evidence);
}

void pz_desk_predict(pz_desk *desk, const pz_queries *queries) {
    const pz_panels *panels = desk->panels;
    int passes = (queries->count + desk->most - 1) / desk->most;
    int groups = ((queries->count + PZ_QUERY_GROUP - 1) / PZ_QUERY_GROUP + passes - 1) / passes;
    for (int first = 0; first < queries->count && !queries->abandoned(queries);
         first += groups * PZ_QUERY_GROUP) {
        int count = MIN(groups * PZ_QUERY_GROUP, queries->count - first);
        for (int q = 0; q < count; q++) {
            double from_origin = queries->locate(queries, first + q, desk->position);
            desk->query[q] =
                place(panels, desk->position, from_origin, desk->steps + (size_t)q * desk->stride);
        }
        panels->kernels->measure(panels, desk->steps, desk->stride, count, desk->distance, desk->least);
        for (int q = 0; q < count; q++)
            second_pass(desk, queries, first + q, q);
    }
}
