#include "image/watershed.h"

#include <math.h>
#include <stdlib.h>

#include "image/region.h"

/* Two peaks of the distance map are two objects when the neck between them is narrower than the lower peak
 * by this share of it, and by more than the jaggedness of a digital outline, in pixels. */
static const float NECK_SHARE = 0.08F, JAGGEDNESS = 0.9F;
/* The middle of a tight clump is a peak too. It borders the background along fewer of its radii than the
 * first figure and, unlike an object that others enclose, has their peaks within the second,
 * in radii of the larger. */
static const float LEAST_OUTLINE = 1.5F, CROWDED = 1.25F;

/* Replaces vertical distances by true ones, through the lower envelope of their parabolas (Felzenszwalb and
 * Huttenlocher). The other arrays are scratch, as long as the row. */
static void relax_row(float *row, int width, int *apex, double *from, double *squared) {
    int last = -1;
    for (int x = 0; x < width; x++) {
        squared[x] = (double)row[x] * row[x];
        /* Inside a stretch of targets, only its two ends can be nearest to anything else. */
        if (row[x] == 0 && x > 0 && x + 1 < width && row[x - 1] == 0 && row[x + 1] == 0)
            continue;
        double crossing = -INFINITY;
        for (; last >= 0; last--) {
            int a = apex[last];
            crossing = (squared[x] - squared[a] + (double)(x - a) * (x + a)) / (2.0 * (x - a));
            if (crossing > from[last])
                break;
        }
        apex[++last] = x;
        from[last] = crossing;
    }
    for (int x = 0, k = 0; x < width; x++) {
        while (k < last && from[k + 1] < x)
            k++;
        if (row[x] > 0)
            row[x] = sqrtf((float)((double)(x - apex[k]) * (x - apex[k]) + squared[apex[k]]));
    }
}

float *pz_distances(const pz_picture *binary, uint8_t target) {
    const uint8_t *value = binary->pixels;
    int width = binary->width, pixels = width * binary->height;
    float *distance = g_new0(float, pixels), far = (float)(width + binary->height);
    for (int p = 0; p < pixels; p++)
        distance[p] = value[p] == target ? 0 : p < width ? far : distance[p - width] + 1;
    for (int p = pixels - width - 1; p >= 0; p--)
        distance[p] = MIN(distance[p], distance[p + width] + 1);
    g_autofree int *apex = g_new0(int, width);
    g_autofree double *scratch = g_new0(double, 2 * width);
    for (int p = 0; p < pixels; p += width)
        relax_row(distance + p, width, apex, scratch, scratch + width);
    return distance;
}

int pz_neighbours(const pz_picture *picture, int pixel, int neighbours[8]) {
    int width = picture->width, x = pixel % width, y = pixel / width, count = 0;
    for (int dy = -(y > 0); dy <= (y + 1 < picture->height); dy++)
        for (int dx = -(x > 0); dx <= (x + 1 < width); dx++)
            if (dx || dy)
                neighbours[count++] = pixel + dy * width + dx;
    return count;
}

typedef struct {
    const pz_picture *binary;
    const float *depth;    /* the distance to the background */
    int *order, count;     /* the foreground's pixels, deepest first */
    int *basin;            /* [pixel]: its basin, from 1; 0 until it is flooded */
    GArray *parent, *peak; /* [basin], of int; a peak is a pixel. Basins are made in order of falling peak */
} flood;

static void sort_by_depth(flood *state) {
    enum { STEPS_PER_PIXEL = 32 };
    int pixels = state->binary->width * state->binary->height;
    float deepest = 0;
    for (int p = 0; p < pixels; p++)
        deepest = MAX(deepest, state->depth[p]);
    int keys = (int)(deepest * STEPS_PER_PIXEL) + 1;
    g_autofree int *next = g_new0(int, keys);
    for (int p = 0; p < pixels; p++)
        if (state->depth[p] > 0)
            next[(int)(state->depth[p] * STEPS_PER_PIXEL)]++;
    for (int key = keys - 1; key >= 0; key--) {
        state->count += next[key];
        next[key] = state->count - next[key];
    }
    state->order = g_new0(int, state->count + 1);
    for (int p = 0; p < pixels; p++)
        if (state->depth[p] > 0)
            state->order[next[(int)(state->depth[p] * STEPS_PER_PIXEL)]++] = p;
}

/* A pixel joins the basin toward which it climbs most steeply. Where two basins meet, it is their neck. */
static void flood_pixel(flood *state, int pixel) {
    int *parent = (int *)state->parent->data, around[8], count = pz_neighbours(state->binary, pixel, around);
    float depth = state->depth[pixel], steepest = -INFINITY;
    int own = 0;
    for (int n = 0; n < count; n++) {
        int step = ABS(around[n] - pixel);
        float climb =
            (state->depth[around[n]] - depth) * (step == 1 || step == state->binary->width ? 1 : 0.7071F);
        if (state->basin[around[n]] && climb > steepest) {
            steepest = climb;
            own = state->basin[around[n]];
        }
    }
    state->basin[pixel] = own ? own : (int)state->parent->len;
    if (!own) {
        g_array_append_val(state->parent, state->basin[pixel]);
        g_array_append_val(state->peak, pixel);
    }
    for (int n = 0; own && n < count; n++) {
        if (!state->basin[around[n]] || state->basin[around[n]] == own)
            continue;
        int one = pz_forest_root(parent, own), other = pz_forest_root(parent, state->basin[around[n]]);
        float lower = state->depth[g_array_index(state->peak, int, MAX(one, other))];
        if (lower - depth < fmaxf(JAGGEDNESS, NECK_SHARE * lower))
            parent[MAX(one, other)] = MIN(one, other);
    }
}

/* One flag per basin. */
static bool *find_middles(const flood *state) {
    const int *peak = (const int *)state->peak->data;
    g_autofree float *outline = g_new0(float, state->peak->len);
    for (int i = 0; i < state->count; i++)
        outline[state->basin[state->order[i]]] += state->depth[state->order[i]] <= 1 ? 1 : 0;
    bool *middle = g_new0(bool, state->peak->len);
    for (int i = 0, around[8]; i < state->count; i++) {
        int own = state->basin[state->order[i]];
        float radius = state->depth[peak[own]];
        if (outline[own] >= LEAST_OUTLINE * radius)
            continue;
        for (int n = pz_neighbours(state->binary, state->order[i], around); n-- > 0;) {
            int other = state->basin[around[n]];
            div_t here = div(peak[own], state->binary->width), there = div(peak[other], state->binary->width);
            middle[own] |= other && other != own &&
                           hypot(here.quot - there.quot, here.rem - there.rem) <
                               CROWDED * state->depth[peak[MIN(own, other)]];
        }
    }
    return middle;
}

/* Hands the pixels of each middle to the nearest other basins. */
static void dissolve_middles(flood *state) {
    g_autofree bool *middle = find_middles(state);
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(int));
    int around[8];
    for (int i = 0; i < state->count; i++)
        if (middle[state->basin[state->order[i]]])
            for (int n = pz_neighbours(state->binary, state->order[i], around); n-- > 0;)
                if (state->basin[around[n]] && !middle[state->basin[around[n]]])
                    g_array_append_val(queue, around[n]);
    for (guint q = 0; q < queue->len; q++) {
        int pixel = g_array_index(queue, int, q);
        for (int n = pz_neighbours(state->binary, pixel, around); n-- > 0;)
            if (middle[state->basin[around[n]]]) {
                state->basin[around[n]] = state->basin[pixel];
                g_array_append_val(queue, around[n]);
            }
    }
}

int *pz_watershed(const pz_picture *binary, const pz_picture *hull) {
    g_autofree float *depth = pz_distances(binary, 0), *hull_depth = hull ? pz_distances(hull, 0) : NULL;
    for (int p = 0; hull && p < binary->width * binary->height; p++)
        if (depth[p] > 1) /* the outline stays at 1, and nothing else sinks to it */
            depth[p] = fmaxf(depth[p] * depth[p] / hull_depth[p], 1.1F);
    g_autoptr(GArray) parent = g_array_set_size(g_array_new(false, true, sizeof(int)), 1);
    g_autoptr(GArray) peak = g_array_set_size(g_array_new(false, true, sizeof(int)), 1);
    flood state = {binary, depth, NULL, 0, g_new0(int, binary->width * binary->height), parent, peak};
    sort_by_depth(&state);
    for (int i = 0; i < state.count; i++)
        flood_pixel(&state, state.order[i]);
    for (int i = 0; i < state.count; i++)
        state.basin[state.order[i]] = pz_forest_root((int *)parent->data, state.basin[state.order[i]]);
    dissolve_middles(&state);
    g_free(state.order);
    return state.basin;
}
