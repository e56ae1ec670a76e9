#include "image/mask.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"

/* A colour's label is this bit over its 24, which keeps it apart from every grey. */
enum { COLOUR = 1 << 24, MOST_LABELS_SHOWN = 8 };

static char *size_of(const pz_picture *picture) {
    return g_strdup_printf(picture->slices > 1 ? "%d x %d x %d" : "%d x %d", picture->width, picture->height,
                           picture->slices);
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The axes agree to about a degree and, where both files say so much, the grids to half a pixel. */
static bool same_place(const pz_picture *mask, const pz_picture *image) {
    int known = MIN(mask->placed, image->placed);
    const int extent[PZ_PLACED] = {image->width, image->height, image->slices - 1, 1};
    for (int row = 0; row < known; row++) {
        const double *a = mask->place[row], *b = image->place[row];
        const double gap[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
        if (row < PZ_PLACED_IN_PLANE && dot(a, b) < 0.9998 * sqrt(dot(a, a) * dot(b, b)))
            return false;
        if (row == 2 && image->slices > 1 && dot(a, b) < 0) /* the slices are in reverse order */
            return false;
        if (known == PZ_PLACED &&
            sqrt(dot(gap, gap)) * extent[row] > 0.5 * sqrt(dot(image->place[0], image->place[0])))
            return false;
    }
    return true;
}

bool pz_mask_fits(const pz_picture *mask, const pz_picture *image, pz_error *error) {
    if (mask->width == image->width && mask->height == image->height && mask->slices == image->slices)
        return same_place(mask, image) ||
               pz_fail(error, PZ_BAD_INPUT,
                       "its orientation, spacing or origin is not the image's; resample it onto the image");
    g_autofree char *mask_size = size_of(mask), *image_size = size_of(image);
    bool transposed =
        mask->width == image->height && mask->height == image->width && mask->width != mask->height;
    return pz_fail(error, PZ_BAD_INPUT, "it is %s pixels and the image is %s%s", mask_size, image_size,
                   transposed ? "; it may be transposed" : "");
}

bool pz_mask_surrounds(pz_region region, const pz_picture *mask) {
    int last_row = mask->height * mask->slices - 1, corners = 0;
    for (const pz_span *span = region.span; span < region.span + region.count; span++)
        if (span->row == 0 || span->row == last_row)
            corners += (span->start == 0) + (span->end == mask->width);
    return corners == 4 && pz_region_pixels(region) < (size_t)mask->width * (last_row + 1);
}

static uint32_t colour_label(const pz_picture *mask, size_t pixel) {
    uint32_t red = pz_picture_colour(mask, pixel, 0), green = pz_picture_colour(mask, pixel, 1),
             blue = pz_picture_colour(mask, pixel, 2);
    int spare = mask->type == PZ_U16 ? 8 : 0;
    return red == green && green == blue ? red
                                         : COLOUR | red >> spare << 16 | green >> spare << 8 | blue >> spare;
}

/* One label per pixel. Where alpha varies, what is transparent is outside; and a mask of one colour
 * throughout, or that shows only black, can only have been drawn in its alpha. */
static bool flatten(const pz_picture *mask, pz_picture *flat, pz_error *error) {
    if (!pz_picture_allocate(flat, mask->width, mask->height, mask->slices, 1, PZ_U32, error))
        return false;
    uint32_t *label = flat->pixels;
    size_t pixels = pz_picture_size(flat) / sizeof *label, step = mask->channels, last = step - 1;
    bool colour_varies = false, alpha_varies = false, shows_colour = false;
    for (size_t p = 0; p < pixels; p++) {
        label[p] = colour_label(mask, p);
        colour_varies |= label[p] != label[0];
        shows_colour |= label[p] && pz_picture_sample(mask, p * step + last);
        alpha_varies |=
            step % 2 == 0 && pz_picture_sample(mask, p * step + last) != pz_picture_sample(mask, last);
    }
    for (size_t p = 0; alpha_varies && p < pixels; p++) {
        uint32_t alpha = pz_picture_sample(mask, p * step + last);
        label[p] = !colour_varies || !shows_colour ? alpha : alpha ? label[p] : 0;
    }
    return true;
}

/* How strongly a label marks its pixels: for a colour, its brightest channel. */
static double strength(double value, bool coloured) {
    if (!coloured || value < COLOUR)
        return value;
    uint32_t bits = (uint32_t)value;
    return MAX(MAX(bits >> 16 & 255, bits >> 8 & 255), bits & 255);
}

typedef struct {
    GArray *spans, *values;
    bool coloured;
} labelled;

static double value_of(const labelled *mask, size_t label) {
    return g_array_index(mask->values, double, label);
}

/* JPEG, smooth brushes and probability maps give many values, and most pixels lie near none or all. Numbered
 * objects spread evenly instead. Returns half the top of such a mask, or 0. */
static double soft_threshold(const labelled *mask) {
    double top = 0, near_top = 0, between = 0;
    for (size_t v = 0; v < mask->values->len; v++)
        top = fmax(top, strength(value_of(mask, v), mask->coloured));
    bool full_scale = (top > 0.5 && top <= 1) || (top >= 240 && top <= UINT8_MAX) || top == UINT16_MAX;
    if (mask->values->len <= MOST_LABELS_SHOWN || !full_scale)
        return 0;
    size_t bright_values = 0;
    for (size_t v = 0; v < mask->values->len; v++)
        bright_values += mask->coloured && strength(value_of(mask, v), true) == top;
    pz_region all = pz_region_of(mask->spans);
    for (const pz_span *span = all.span; span < all.span + all.count; span++) {
        double share = strength(value_of(mask, span->label), mask->coloured) / top;
        near_top += share > 0.875 ? span->end - span->start : 0;
        between += share > 0.125 && share <= 0.875 ? span->end - span->start : 0;
    }
    /* Many colours at full strength are objects, each painted in a hue of its own. */
    return near_top > between && 4 * bright_values < mask->values->len ? top / 2 : 0;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static char *list_of_values(const labelled *mask) {
    size_t count = mask->values->len;
    g_autofree double *sorted = g_memdup2(mask->values->data, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    GString *list = g_string_new("");
    for (size_t v = 0; v < MIN(count, MOST_LABELS_SHOWN); v++)
        if (mask->coloured && sorted[v] >= COLOUR)
            g_string_append_printf(list, "%s#%06x", v ? ", " : "", (unsigned)sorted[v] - COLOUR);
        else
            g_string_append_printf(list, "%s%g", v ? ", " : "", sorted[v]);
    if (count > MOST_LABELS_SHOWN)
        g_string_append_printf(list, " and %zu more", count - MOST_LABELS_SHOWN);
    return g_string_free(list, false);
}

/* NaN, which no pixel has, for a text that is no label. */
static double parse_label(const char *text) {
    char *end = NULL;
    double value =
        *text == '#' ? (double)(COLOUR | g_ascii_strtoull(text + 1, &end, 16)) : g_ascii_strtod(text, &end);
    return *end ? NAN : value;
}

/* Drops the spans that are not wanted, and with `merge` makes one label of the rest. */
static void keep_spans(const labelled *mask, const double *only, double threshold, bool merge) {
    pz_span *span = (pz_span *)mask->spans->data;
    guint kept = 0;
    for (guint s = 0; s < mask->spans->len; s++) {
        double value = value_of(mask, span[s].label);
        if (only ? value != *only : threshold && strength(value, mask->coloured) <= threshold)
            continue;
        span[s].label = merge ? 0 : span[s].label;
        pz_span *last = kept ? &span[kept - 1] : NULL;
        if (last && last->row == span[s].row && last->end == span[s].start && last->label == span[s].label)
            last->end = span[s].end;
        else
            span[kept++] = span[s];
    }
    g_array_set_size(mask->spans, kept);
}

static bool choose(const labelled *mask, pz_mask_reading *reading, pz_error *error) {
    if (mask->spans->len == 0)
        return pz_fail(error, PZ_BAD_INPUT, "it is empty: every pixel is 0 or transparent");
    g_autofree char *values = list_of_values(mask);
    bool one = reading->label && g_ascii_strcasecmp(reading->label, "all") != 0;
    double only = one ? parse_label(reading->label) : 0,
           threshold = reading->label ? 0 : soft_threshold(mask);
    reading->soft = threshold > 0;
    if (mask->values->len > 1 && !reading->label && !reading->soft && !reading->objects)
        return pz_fail(error, PZ_BAD_INPUT,
                       "it has several values besides 0 (%s); choose one with --mask-label, or take them all "
                       "with --mask-label all",
                       values);
    keep_spans(mask, one ? &only : NULL, threshold, !reading->objects || reading->soft);
    return mask->spans->len > 0 ||
           pz_fail(error, PZ_BAD_INPUT, "no pixel has the label '%s'; it has %s", reading->label, values);
}

GArray *pz_mask_spans(const pz_picture *mask, pz_mask_reading *reading, pz_error *error) {
    g_auto(pz_picture) flat = {0};
    bool coloured = mask->channels > 1;
    if (coloured && !flatten(mask, &flat, error))
        return NULL;
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) spans = pz_spans_of_picture(coloured ? &flat : mask, values);
    return choose(&(labelled){spans, values, coloured}, reading, error) ? g_steal_pointer(&spans) : NULL;
}
