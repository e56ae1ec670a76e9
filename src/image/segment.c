/* Finding nuclei: smooth the haematoxylin, threshold it, fill holes, shave threads and cut clumps. Every
 * length is a share of the one typical diameter. */
#include <math.h>
#include <string.h>

#include "image/nuclei.h"
#include "image/watershed.h"

static const double BLUR = 1.0 / 16, THINNEST = 1.0 / 8, SMALLEST = 1.0 / 3;
/* Optical densities of haematoxylin: up to the first is bare glass or eosin, and nuclei reach the second. */
static const double UNSTAINED = 0.05, FAINTEST_NUCLEI = 0.2;

enum { BINS = 1024, BINS_PER_DENSITY = 256 };

/* A Gaussian in two passes, with the edge's pixels repeated outward. */
static float *blurred(const float *stain, int width, int height, double sigma) {
    int radius = (int)ceil(3 * sigma), taps = 2 * radius + 1;
    g_autofree float *weight = g_new(float, taps), *line = g_new(float, width + taps);
    float total = 0, *smooth = g_new0(float, (size_t)width *height);
    for (int t = 0; t < taps; t++)
        total += weight[t] = (float)exp(-0.5 * pow((t - radius) / sigma, 2));
    for (int y = 0; y < height; y++) {
        memset(line, 0, (width + taps) * sizeof *line);
        for (int t = 0; t < taps; t++) {
            const float *row = stain + (size_t)CLAMP(y + t - radius, 0, height - 1) * width,
                        share = weight[t] / total;
            for (int x = 0; x < width; x++)
                line[radius + x] += share * row[x];
        }
        for (int x = 0; x < radius; x++) {
            line[x] = line[radius];
            line[radius + width + x] = line[radius + width - 1];
        }
        for (int t = 0; t < taps; t++) {
            float *row = smooth + (size_t)y * width, share = weight[t] / total;
            for (int x = 0; x < width; x++)
                row[x] += share * line[x + t];
        }
    }
    return smooth;
}

typedef struct {
    double threshold, pale, dark; /* the cut, and the mean density on either side of it */
    double pixels;
} division;

/* Otsu's threshold over the bins from `first` on. Across a gap in the histogram it lies midway. */
static division otsu(const double *counts, int first) {
    double pixels = 0, sum = 0, below = 0, below_sum = 0, best = 0;
    for (int b = first; b < BINS; b++) {
        pixels += counts[b];
        sum += counts[b] * (b + 0.5) / BINS_PER_DENSITY;
    }
    division found = {0, sum / fmax(pixels, 1), sum / fmax(pixels, 1), pixels};
    for (int b = first; b < BINS && below + counts[b] < pixels; b++) {
        below += counts[b];
        below_sum += counts[b] * (b + 0.5) / BINS_PER_DENSITY;
        if (below == 0)
            continue;
        double pale = below_sum / below, dark = (sum - below_sum) / (pixels - below);
        double between = below * (pixels - below) * (dark - pale) * (dark - pale);
        if (between > best)
            found = (division){(pale + dark) / 2, pale, dark, pixels};
        best = fmax(best, between);
    }
    return found;
}

/* Bare glass is left out, or the threshold would part it from the tissue and not the tissue from its nuclei.
 * It comes back in when all that is stained is alike, as in a smear of bare nuclei. */
static double threshold_of(const float *stain, size_t pixels) {
    double counts[BINS] = {0};
    for (size_t p = 0; p < pixels; p++)
        counts[CLAMP((int)(stain[p] * BINS_PER_DENSITY), 0, BINS - 1)]++;
    division all = otsu(counts, 0), tissue = otsu(counts, (int)(UNSTAINED * BINS_PER_DENSITY));
    division chosen = tissue.pale < 0.6 * tissue.dark ? tissue : all;
    return chosen.dark < FAINTEST_NUCLEI || chosen.pale > 0.8 * chosen.dark ? INFINITY : chosen.threshold;
}

static void set_region(pz_picture *binary, pz_region region) {
    for (const pz_span *span = region.span; span < region.span + region.count; span++)
        memset((uint8_t *)pz_picture_row(binary, span->row) + span->start, 1, span->end - span->start);
}

/* Whether three whole nuclei, or more, stand around the hole. */
static bool is_gap(pz_region hole, const pz_picture *binary, const int *object, const int *area,
                   double least) {
    int seen[2] = {0}, around[8];
    for (const pz_span *span = hole.span; span < hole.span + hole.count; span++)
        for (int x = span->start; x < span->end; x++)
            for (int n = pz_neighbours(binary, span->row * binary->width + x, around); n-- > 0;) {
                int other = object[around[n]];
                if (!other || other == seen[0] || other == seen[1] || area[other] < least)
                    continue;
                if (seen[1])
                    return true;
                seen[seen[0] != 0] = other;
            }
    return false;
}

/* Pale chromatin leaves holes in a nucleus. A hole larger than a nucleus is none of those. */
static void fill_holes(pz_picture *binary, double diameter) {
    size_t pixels = pz_picture_size(binary);
    g_autofree int *object = pz_watershed(binary), *area = g_new0(int, pixels + 1);
    for (size_t p = 0; p < pixels; p++)
        area[object[p]]++;
    pz_picture inverse = *binary;
    inverse.slope = -1;
    inverse.intercept = 1;
    g_autoptr(GArray) holes = pz_spans_of_picture(&inverse, NULL);
    pz_spans_split_objects(holes, false);
    double typical = G_PI / 4 * diameter * diameter;
    for (pz_region rest = pz_region_of(holes); rest.count;) {
        pz_region hole = pz_region_next_object(&rest);
        if ((double)pz_region_pixels(hole) < typical && !pz_region_touches_edge(hole, binary) &&
            !is_gap(hole, binary, object, area, typical / 3))
            set_region(binary, hole);
    }
}

/* Keeps what a disc of this radius can cover from inside. */
static void open_by_disc(pz_picture *binary, double radius) {
    uint8_t *inside = binary->pixels;
    for (uint8_t target = 0; target <= 1; target++) {
        g_autofree float *distance = pz_distances(binary, target);
        for (size_t p = 0, pixels = pz_picture_size(binary); p < pixels; p++)
            inside[p] = (distance[p] > radius) != target;
    }
}

static bool is_large(pz_region object, const void *least) {
    return (double)pz_region_pixels(object) >= *(const double *)least;
}

GArray *pz_find_nuclei(const float *stain, int width, int height, double diameter) {
    size_t pixels = (size_t)width * height;
    g_autofree uint8_t *inside = g_malloc(pixels);
    pz_picture binary = {width, height, 1, 1, PZ_U8, .slope = 1, .pixels = inside};
    float *smooth = blurred(stain, width, height, BLUR * diameter);
    double threshold = threshold_of(stain, pixels);
    for (size_t p = 0; p < pixels; p++)
        inside[p] = smooth[p] > threshold;
    g_free(smooth);
    fill_holes(&binary, diameter);
    open_by_disc(&binary, THINNEST * diameter);

    g_auto(pz_picture) objects = {width, height, 1, 1, PZ_I32, .slope = 1, .pixels = pz_watershed(&binary)};
    GArray *nuclei = pz_spans_of_picture(&objects, NULL);
    pz_spans_split_objects(nuclei, true);
    pz_spans_keep_objects(nuclei, is_large, &(double){G_PI / 4 * pow(SMALLEST * diameter, 2)});
    return nuclei;
}
