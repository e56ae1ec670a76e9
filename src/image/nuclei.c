#include "image/nuclei.h"

#include <math.h>

#include "base/error.h"
#include "image/shape.h"
#include "image/texture.h"

/* What is measured on each nucleus. Those before PERIM have their spread as a feature too. */
enum { AREA, ROUND, CONCAV, OD, NEAR, PERIM, ECC, GREY_SD, ENERGY, INERTIA, ENTR, COR, SRE, LRE, MEASURES };

const char *const pz_nuclear_names[] = {"AREA_mean",  "AREA_sd",  "ROUND_mean", "ROUND_sd",    "CONCAV_mean",
                                        "CONCAV_sd",  "OD_mean",  "OD_sd",      "NEAR_mean",   "NEAR_sd",
                                        "PERIM_mean", "ECC_mean", "CHROM_mean", "ENERGY_mean", "INERTIA_mean",
                                        "ENTR_mean",  "COR_mean", "SRE_mean",   "LRE_mean",    "CROWDING"};
G_STATIC_ASSERT(PERIM + MEASURES + 1 == PZ_NUCLEAR_FEATURES);

typedef struct {
    pz_region region;
    pz_shape shape;
    bool left_out;
    double measure[MEASURES];
} nucleus;

float *pz_haematoxylin(const pz_picture *image, pz_error *error) {
    /* The first column of the inverse of Ruifrok and Johnston's haematoxylin, eosin and DAB vectors. */
    static const float unmix[3] = {1.87798274F, -0.06590806F, -0.60190736F};
    size_t pixels = (size_t)image->width * image->height;
    if (image->slices > 1 || (image->type != PZ_U8 && image->type != PZ_U16) || image->slope != 1) {
        pz_set_error(error, PZ_BAD_INPUT, "--nuclei needs a single photograph with 8 or 16 bits a channel");
        return NULL;
    }
    if (pixels > PZ_MAX_TISSUE_PIXELS) {
        pz_set_error(error, PZ_BAD_INPUT, "--nuclei takes up to %d pixels; cut the slide into tiles",
                     PZ_MAX_TISSUE_PIXELS);
        return NULL;
    }
    uint32_t white = pz_picture_white(image);
    g_autofree float *density = g_new(float, white + 1);
    for (uint32_t light = 0; light <= white; light++)
        density[light] = (float)-log10(fmax((double)light / white, 1.0 / UINT8_MAX));
    float *stain = g_new0(float, pixels);
    for (size_t p = 0; p < pixels; p++)
        for (int colour = 0; colour < 3; colour++)
            stain[p] += unmix[colour] * density[pz_picture_colour(image, p, colour)];
    return stain;
}

static bool measure_one(nucleus *one, const pz_picture *image, const float *stain, const pz_options *options,
                        pz_error *error) {
    pz_shape shape = one->shape;
    double *measure = one->measure, density = 0;
    for (const pz_span *span = one->region.span; span < one->region.span + one->region.count; span++)
        for (int x = span->start; x < span->end; x++)
            density += stain[(size_t)span->row * image->width + x];
    measure[AREA] = shape.area;
    measure[PERIM] = shape.perimeter;
    measure[ROUND] = shape.perimeter > 0 ? 4 * G_PI * shape.area / (shape.perimeter * shape.perimeter) : NAN;
    measure[ECC] = shape.eccentricity;
    measure[CONCAV] = 1 - shape.area / shape.convex_area;
    measure[OD] = density / shape.area;

    static const int source[] = {PZ_SD,       PZ_ASM_MEAN, PZ_CONTR_MEAN, PZ_ENTR_MEAN,
                                 PZ_COR_MEAN, PZ_SRE_MEAN, PZ_LRE_MEAN};
    double texture[PZ_TEXTURE_FEATURES];
    bool textured = shape.area > 1;
    if (textured && !pz_texture(image, one->region, options, texture, error))
        return false;
    for (int m = GREY_SD; m < MEASURES; m++)
        measure[m] = textured ? texture[source[m - GREY_SD]] : NAN;
    return true;
}

static int by_height(gconstpointer a, gconstpointer b) {
    double one = ((const nucleus *)a)->shape.y, other = ((const nucleus *)b)->shape.y;
    return (one > other) - (one < other);
}

/* The nuclei are sorted by height, so the look upward and downward can stop early. */
static double nearest(const nucleus *all, int count, int from) {
    double best = INFINITY;
    for (int step = -1; step <= 1; step += 2)
        for (int n = from + step; n >= 0 && n < count; n += step) {
            double dx = all[n].shape.x - all[from].shape.x, dy = all[n].shape.y - all[from].shape.y;
            if (dy * dy >= best)
                break;
            best = fmin(best, dx * dx + dy * dy);
        }
    return count > 1 ? sqrt(best) : NAN;
}

/* The mean of (measure - centre)^power over the nuclei that have the measure. */
static double moment(const nucleus *all, int count, int measure, double centre, int power) {
    double sum = 0, counted = 0;
    for (int n = 0; n < count; n++)
        if (!all[n].left_out && !isnan(all[n].measure[measure])) {
            sum += pow(all[n].measure[measure] - centre, power);
            counted++;
        }
    return counted ? sum / counted : NAN;
}

static bool is_whole(pz_region object, const void *image) {
    return !pz_region_touches_edge(object, image);
}

int pz_measure_nuclei(const pz_picture *image, const float *stain, GArray *nuclei, bool keep_cut,
                      const pz_options *options, double features[PZ_NUCLEAR_FEATURES], pz_error *error) {
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(nucleus));
    for (pz_region rest = pz_region_of(nuclei); rest.count;) {
        pz_region region = pz_region_next_object(&rest);
        nucleus one = {region, pz_shape_of(region), !keep_cut && pz_region_touches_edge(region, image), {0}};
        if (!one.left_out && !measure_one(&one, image, stain, options, error))
            return 0;
        g_array_append_val(list, one);
    }
    g_array_sort(list, by_height);
    nucleus *all = (nucleus *)list->data;
    int count = (int)list->len;
    for (int n = 0; n < count; n++)
        all[n].measure[NEAR] = nearest(all, count, n);
    for (int m = 0; m < MEASURES; m++) {
        double mean = *features++ = moment(all, count, m, 0, 1);
        if (m < PERIM)
            *features++ = sqrt(moment(all, count, m, mean, 2));
    }
    *features = 1e6 * count / image->width / image->height;

    int kept = keep_cut ? count : pz_spans_keep_objects(nuclei, is_whole, image);
    if (!kept)
        pz_set_error(error, PZ_BAD_INPUT, "%s",
                     count ? "every nucleus touches its edge; see --edge-nuclei"
                           : "no nuclei were found in it");
    return kept;
}
