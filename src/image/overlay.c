#include "image/overlay.h"

#include <math.h>
#include <string.h>

bool pz_draw_mask(const pz_picture *image, pz_region region, bool numbered, pz_picture *mask,
                  pz_error *error) {
    if (!pz_picture_allocate(mask, image->width, image->height, 1, 1, numbered ? PZ_U16 : PZ_U8, error))
        return false;
    for (const pz_span *span = region.span; span < region.span + region.count; span++) {
        void *row = pz_picture_row(mask, span->row % image->height);
        if (!numbered)
            memset((uint8_t *)row + span->start, UINT8_MAX, span->end - span->start);
        for (int x = span->start; numbered && x < span->end; x++)
            ((uint16_t *)row)[x] = (uint16_t)(span->label % UINT16_MAX + 1);
    }
    return true;
}

typedef struct {
    double black, white;
} window;

/* 8 bits are shown as they are. Deeper images show the region's values with as much again to either side,
 * within the slice's own: a CT's whole range would leave soft tissue one grey. */
static window window_of(const pz_picture *image, pz_region slice, double *values) {
    if (image->channels >= 3 || (image->type == PZ_U8 && image->slope == 1 && image->intercept == 0))
        return (window){0, pz_picture_white(image)};
    window all = {INFINITY, -INFINITY}, own = all;
    const pz_span *span = slice.span, *end = span + slice.count;
    for (int row = span->row - span->row % image->height, y = 0; y < image->height; y++, row++) {
        pz_picture_values(image, row, 0, image->width, values);
        for (int x = 0; x < image->width; x++)
            all = (window){MIN(values[x], all.black), MAX(values[x], all.white)};
        for (; span < end && span->row == row; span++)
            for (int x = span->start; x < span->end; x++)
                own = (window){MIN(values[x], own.black), MAX(values[x], own.white)};
    }
    double margin = own.white > own.black ? own.white - own.black : INFINITY;
    return (window){fmax(all.black, own.black - margin), fmin(all.white, own.white + margin)};
}

static uint8_t shade(double value, window shown) {
    double share = (value - shown.black) / (shown.white - shown.black);
    return share > 0 ? (uint8_t)lrint(UINT8_MAX * MIN(share, 1)) : 0;
}

static bool is_border(const pz_picture *labels, int x, int y, int reach) {
    const uint16_t *at = (const uint16_t *)pz_picture_row(labels, y) + x;
    ptrdiff_t down = (ptrdiff_t)reach * labels->width;
    return *at && (x < reach || y < reach || x + reach >= labels->width || y + reach >= labels->height ||
                   at[-reach] != *at || at[reach] != *at || at[-down] != *at || at[down] != *at);
}

static bool draw_slice(const pz_picture *image, pz_region slice, pz_picture *overlay, int left, int top,
                       pz_error *error) {
    static const uint8_t green[3] = {0, UINT8_MAX, 0};
    g_auto(pz_picture) labels = {0};
    if (!pz_draw_mask(image, slice, true, &labels, error))
        return false;
    g_autofree double *values = g_new(double, image->width);
    window shown = window_of(image, slice, values);
    /* A line of one pixel vanishes when a mammogram is fitted to a screen. Nuclei are seen zoomed in. */
    int thickness = slice.span[slice.count - 1].label ? 1 : 1 + MAX(image->width, image->height) / 1200;
    size_t row = slice.span->row - slice.span->row % image->height;
    for (int y = 0; y < image->height; y++, row++) {
        uint8_t(*rgb)[3] = (uint8_t(*)[3])pz_picture_row(overlay, top + y) + left;
        pz_picture_values(image, row, 0, image->width, values);
        for (int x = 0; x < image->width; x++) {
            if (image->channels < 3)
                memset(rgb[x], shade(values[x], shown), 3);
            for (int c = 0; image->channels >= 3 && c < 3; c++)
                rgb[x][c] = shade(pz_picture_colour(image, row * image->width + x, c), shown);
            if (is_border(&labels, x, y, thickness))
                memcpy(rgb[x], green, 3);
        }
    }
    return true;
}

bool pz_draw_overlay(const pz_picture *image, pz_region region, pz_picture *overlay, pz_error *error) {
    int slices = pz_region_slices(region, image->height);
    int across = MAX((int)ceil(sqrt(slices)), 1), down = (slices + across - 1) / across;
    if (!pz_picture_allocate(overlay, (int64_t)across * image->width, (int64_t)down * image->height, 1, 3,
                             PZ_U8, error))
        return false;
    for (int s = 0; s < slices; s++)
        if (!draw_slice(image, pz_region_next_slice(&region, image->height), overlay,
                        s % across * image->width, s / across * image->height, error))
            return false;
    return true;
}
