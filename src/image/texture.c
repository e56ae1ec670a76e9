#include "image/texture.h"

#include <math.h>

#include "base/error.h"
#include "base/options.h"
#include "image/matrices.h"

enum { DEFAULT_BINS = 32, MAX_LEVELS = 4096 };

#define NAMES(name) #name "_mean", #name "_range",
const char *const pz_texture_names[] = {"MV", "SD", "SKEW", "KURT", PZ_ANGULAR_FEATURES(NAMES)};

/* The second of two passes over the pixels. The first gives the mean and the extremes. */
typedef struct {
    const pz_picture *picture;
    double *values;   /* of the span in hand */
    uint16_t *levels; /* likewise */
    double mean, least, most;
    double times, over; /* a level is min(top, floor(times * (x - least) / over) + 1) */
    int top;
    double m2, m3, m4; /* the sums of powers of x - mean */
    double sum[PZ_ANGULAR], range[PZ_ANGULAR];
    int angles, slices; /* those that had a pair */
} sweep;

static int read_span(const sweep *pass, pz_span span) {
    pz_picture_values(pass->picture, span.row, span.start, span.end - span.start, pass->values);
    return span.end - span.start;
}

static void find_extremes(sweep *pass, pz_region region) {
    double least = INFINITY, most = -INFINITY, total = 0;
    const double *values = pass->values;
    for (size_t s = 0; s < region.count; s++) {
        int count = read_span(pass, region.span[s]);
        double sum = 0;
#pragma omp simd reduction(+ : sum) reduction(min : least) reduction(max : most)
        for (int i = 0; i < count; i++) {
            sum += values[i];
            least = values[i] < least ? values[i] : least;
            most = values[i] > most ? values[i] : most;
        }
        total += sum;
    }
    pass->least = least;
    pass->most = most;
    pass->mean = least == most && isfinite(total) ? least : total / (double)pz_region_pixels(region);
}

static bool choose_levels(sweep *pass, const pz_options *options, pz_error *error) {
    double range = pass->most - pass->least;
    if (!isfinite(pass->mean) || range > 1e60)
        return pz_fail(error, PZ_BAD_INPUT, "the region has pixels that are NaN, infinite or past 1e60");
    pass->top = range == 0 ? 1 : options->bins ? options->bins : DEFAULT_BINS;
    pass->times = pass->top;
    pass->over = range > 0 ? range : 1;
    if (options->bin_width == 0)
        return true;
    double levels = floor(range / options->bin_width) + 1;
    if (levels > MAX_LEVELS)
        return pz_fail(error, PZ_BAD_INPUT,
                       "--bin-width %g cuts the values %g to %g into more than %d levels", options->bin_width,
                       pass->least, pass->most, MAX_LEVELS);
    pass->top = (int)levels;
    pass->times = 1;
    pass->over = options->bin_width;
    return true;
}

static void quantise(sweep *pass, int count) {
    const double *values = pass->values;
    uint16_t *levels = pass->levels;
    const double mean = pass->mean, least = pass->least, times = pass->times, over = pass->over;
    const int top = pass->top;
    double m2 = 0, m3 = 0, m4 = 0;
#pragma omp simd reduction(+ : m2, m3, m4)
    for (int i = 0; i < count; i++) {
        double off = values[i] - mean, squared = off * off;
        m2 += squared;
        m3 += squared * off;
        m4 += squared * squared;
        /* A true division: a reciprocal would round some values into the bin below. */
        int level = (int)(times * (values[i] - least) / over) + 1;
        levels[i] = (uint16_t)MIN(level, top);
    }
    pass->m2 += m2;
    pass->m3 += m3;
    pass->m4 += m4;
}

static void add_slice(sweep *pass, pz_region slice) {
    g_autoptr(pz_matrices) matrices = pz_matrices_new(pz_region_box(slice), pass->top);
    for (size_t s = 0; s < slice.count; s++) {
        quantise(pass, read_span(pass, slice.span[s]));
        pz_matrices_add(matrices, slice.span[s], pass->levels);
    }
    double at[PZ_ANGLES][PZ_ANGULAR];
    int angles = 0;
    for (int angle = 0; angle < PZ_ANGLES; angle++)
        angles += pz_matrices_features(matrices, angle, at[angles]);
    for (int f = 0; angles && f < PZ_ANGULAR; f++) {
        double least = at[0][f], most = at[0][f];
        for (int a = 0; a < angles; a++) {
            pass->sum[f] += at[a][f];
            least = fmin(least, at[a][f]);
            most = fmax(most, at[a][f]);
        }
        pass->range[f] += most - least;
    }
    pass->angles += angles;
    pass->slices += angles > 0;
}

bool pz_texture(const pz_picture *picture, pz_region region, const pz_options *options,
                double features[PZ_TEXTURE_FEATURES], pz_error *error) {
    int width = pz_region_box(region).width;
    g_autofree double *values = g_new(double, width);
    g_autofree uint16_t *levels = g_new(uint16_t, width);
    sweep pass = {.picture = picture, .values = values, .levels = levels};
    find_extremes(&pass, region);
    if (!choose_levels(&pass, options, error))
        return false;
    for (pz_region rest = region; rest.count;)
        add_slice(&pass, pz_region_next_slice(&rest, picture->height));

    size_t pixels = pz_region_pixels(region);
    if (!pass.angles)
        return pz_fail(error, PZ_BAD_INPUT, "the region %s, so it has no texture",
                       pixels == 1 ? "is a single pixel" : "has no two neighbouring pixels");
    double n = (double)pixels, variance = pass.m2 / n;
    bool flat = variance * variance == 0;
    features[PZ_MV] = pass.mean;
    features[PZ_SD] = sqrt(variance);
    features[PZ_SKEW] = flat ? 0 : pass.m3 / n / (variance * sqrt(variance));
    features[PZ_KURT] = flat ? 0 : pass.m4 / n / (variance * variance);
    for (int f = 0; f < PZ_ANGULAR; f++) {
        features[PZ_ASM_MEAN + 2 * f] = pass.sum[f] / pass.angles;
        features[PZ_ASM_RANGE + 2 * f] = pass.range[f] / pass.slices;
    }
    return true;
}
