/* Finding nuclei: smooth the haematoxylin, threshold it, fill holes, shave threads and cut clumps. Every
 * length is a share of the one typical diameter. */
#include <math.h>
#include <string.h>

#include "image/nuclei.h"
#include "image/shape.h"
#include "image/watershed.h"

static const double BLUR = 1.0 / 16, THINNEST = 1.0 / 8, SMALLEST = 1.0 / 3;
/* The least that is taken for a whole nucleus, and not for a lobe of one, where the shape is in doubt. */
static const double WHOLE = 1.0 / 2;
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

static pz_picture blank(int width, int height) {
    return (pz_picture){width, height, 1, 1, PZ_U8, .slope = 1, .pixels = g_malloc0_n(width, height)};
}

/* `left` and `top` are where the picture lies in the region's own. */
static void set_region(pz_picture *binary, int left, int top, pz_region region) {
    for (const pz_span *span = region.span; span < region.span + region.count; span++)
        memset((uint8_t *)pz_picture_row(binary, span->row - top) + span->start - left, 1,
               span->end - span->start);
}

static double disc_area(double diameter) {
    return G_PI / 4 * diameter * diameter;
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
    g_autofree int *object = pz_watershed(binary, NULL), *area = g_new0(int, pixels + 1);
    for (size_t p = 0; p < pixels; p++)
        area[object[p]]++;
    pz_picture inverse = *binary;
    inverse.slope = -1;
    inverse.intercept = 1;
    g_autoptr(GArray) holes = pz_spans_of_picture(&inverse, NULL);
    pz_spans_split_objects(holes, false);
    double typical = disc_area(diameter);
    for (pz_region rest = pz_region_of(holes); rest.count;) {
        pz_region hole = pz_region_next_object(&rest);
        if ((double)pz_region_pixels(hole) < typical && !pz_region_touches_edge(hole, binary) &&
            !is_gap(hole, binary, object, area, disc_area(WHOLE * diameter)))
            set_region(binary, 0, 0, hole);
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

/* How many objects a connected region holds, and the area of the smallest. `object` numbers the pixels of
 * `at`. */
static guint count_objects(pz_region region, const int *object, pz_box at, size_t *smallest) {
    g_autoptr(GHashTable) areas = g_hash_table_new(NULL, NULL);
    for (const pz_span *span = region.span; span < region.span + region.count; span++)
        for (int x = span->start; x < span->end; x++) {
            gpointer key = GINT_TO_POINTER(object[(span->row - at.top) * at.width + x - at.left]);
            g_hash_table_insert(areas, key,
                                GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(areas, key)) + 1));
        }
    GHashTableIter each;
    gpointer area = NULL;
    *smallest = SIZE_MAX;
    for (g_hash_table_iter_init(&each, areas); g_hash_table_iter_next(&each, NULL, &area);)
        *smallest = MIN(*smallest, GPOINTER_TO_SIZE(area));
    return g_hash_table_size(areas);
}

/* A second look at a compact clump. It stands only if it finds three or more whole nuclei, and more than the
 * first did: two lobes are as likely one nucleus with a notch. */
static void cut_tight_clump(pz_region clump, int *object, const pz_picture *binary, double diameter) {
    double area = (double)pz_region_pixels(clump), least = disc_area(WHOLE * diameter);
    pz_box box = pz_region_box(clump);
    box = (pz_box){box.left - 1, box.top - 1, box.width + 2, box.height + 2};
    if (area < 3 * least || area < 0.4 * box.width * box.height || pz_region_touches_edge(clump, binary))
        return;
    g_auto(pz_picture) own = blank(box.width, box.height), hull = blank(box.width, box.height);
    g_autoptr(GArray) hull_spans = pz_convex_hull(clump);
    set_region(&own, box.left, box.top, clump);
    set_region(&hull, box.left, box.top, pz_region_of(hull_spans));
    g_autofree int *parts = pz_watershed(&own, &hull);
    size_t smallest = 0;
    guint before = count_objects(clump, object, (pz_box){.width = binary->width}, &smallest);
    if (count_objects(clump, parts, box, &smallest) <= MAX(before, 2) || (double)smallest < least)
        return;
    for (const pz_span *span = clump.span; span < clump.span + clump.count; span++)
        memcpy(object + span->row * binary->width + span->start,
               parts + (span->row - box.top) * box.width + span->start - box.left,
               (span->end - span->start) * sizeof *object);
}

/* Numbers differ within a clump, but may repeat between clumps. */
static int *cut_clumps(const pz_picture *binary, double diameter) {
    int *object = pz_watershed(binary, NULL);
    g_autoptr(GArray) clumps = pz_spans_of_picture(binary, NULL);
    pz_spans_split_objects(clumps, true);
    for (pz_region rest = pz_region_of(clumps); rest.count;)
        cut_tight_clump(pz_region_next_object(&rest), object, binary, diameter);
    return object;
}

static bool is_large(pz_region object, const void *least) {
    return (double)pz_region_pixels(object) >= *(const double *)least;
}

GArray *pz_find_nuclei(const float *stain, int width, int height, double diameter) {
    size_t pixels = (size_t)width * height;
    g_auto(pz_picture) binary = blank(width, height);
    uint8_t *inside = binary.pixels;
    float *smooth = blurred(stain, width, height, BLUR * diameter);
    double threshold = threshold_of(stain, pixels);
    for (size_t p = 0; p < pixels; p++)
        inside[p] = smooth[p] > threshold;
    g_free(smooth);
    fill_holes(&binary, diameter);
    open_by_disc(&binary, THINNEST * diameter);

    g_auto(pz_picture)
        objects = {width, height, 1, 1, PZ_I32, .slope = 1, .pixels = cut_clumps(&binary, diameter)};
    GArray *nuclei = pz_spans_of_picture(&objects, NULL);
    pz_spans_split_objects(nuclei, true);
    pz_spans_keep_objects(nuclei, is_large, &(double){disc_area(SMALLEST * diameter)});
    return nuclei;
}
