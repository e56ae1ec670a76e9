#include "image/shape.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static void add_moments(pz_region object, pz_box box, pz_shape *shape) {
    double n = 0, sx = 0, sy = 0, sxx = 0, syy = 0, sxy = 0;
    for (const pz_span *span = object.span; span < object.span + object.count; span++) {
        double length = span->end - span->start, y = span->row - box.top;
        double x = span->start - box.left + (length - 1) / 2;
        n += length;
        sx += length * x;
        sy += length * y;
        sxx += length * (x * x + (length * length - 1) / 12);
        syy += length * y * y;
        sxy += length * x * y;
    }
    double xx = n * sxx - sx * sx, yy = n * syy - sy * sy, xy = n * sxy - sx * sy;
    double spread = hypot(xx - yy, 2 * xy); /* between the two eigenvalues */
    shape->area = n;
    shape->x = box.left + sx / n;
    shape->y = box.top + sy / n;
    shape->eccentricity = xx + yy > 0 ? sqrt(2 * spread / (xx + yy + spread)) : 0;
}

/* The length of outline that a border pixel stands for, by its bordering neighbours at sides and corners
 * (Benkrid, Crookes and Benkrid). */
static double outline_length(int sides, int corners) {
    if ((sides == 2 || sides == 3) && corners <= 2)
        return 1;
    if ((sides == 0 && corners == 2) || (sides == 1 && corners == 3))
        return G_SQRT2;
    return sides == 1 && (corners == 1 || corners == 2) ? (1 + G_SQRT2) / 2 : 0;
}

static double perimeter_of(pz_region object, pz_box box) {
    ptrdiff_t down = box.width + 2, size = down * (box.height + 2);
    g_autofree uint8_t *inside = g_malloc0(2 * size);
    uint8_t *border = inside + size;
    for (const pz_span *span = object.span; span < object.span + object.count; span++)
        memset(inside + (span->row - box.top + 1) * down + span->start - box.left + 1, 1,
               span->end - span->start);
    for (ptrdiff_t p = down; p < size - down; p++)
        border[p] = inside[p] && !(inside[p - 1] && inside[p + 1] && inside[p - down] && inside[p + down]);
    double perimeter = 0;
    for (const uint8_t *at = border + down; at < border + size - down; at++)
        if (*at)
            perimeter += outline_length(at[-1] + at[1] + at[-down] + at[down],
                                        at[-down - 1] + at[-down + 1] + at[down - 1] + at[down + 1]);
    return perimeter;
}

/* reach[h] is how far the object reaches to one side at height h, both in half pixels; odd heights pass
 * through pixels' centres. Sets that end of each row of the convex hull. */
static void hull_side(const int *reach, int heights, int side, pz_span *rows) {
    g_autofree int *hull = g_new0(int, heights);
    int count = 0;
    for (int h = 0; h < heights; h++) {
        for (; count >= 2; count--) {
            int a = hull[count - 2], b = hull[count - 1];
            if ((int64_t)(reach[b] - reach[a]) * (h - a) > (int64_t)(reach[h] - reach[a]) * (b - a))
                break;
        }
        hull[count++] = h;
    }
    for (int c = 1; c < count; c++)
        for (int a = hull[c - 1], b = hull[c], h = a | 1; h < b; h += 2) {
            int far = (int)floor(((double)reach[a] * (b - h) + (double)reach[b] * (h - a)) / (2.0 * (b - a)));
            if (side < 0)
                rows[h / 2].start = -far;
            else
                rows[h / 2].end = far + 1;
        }
}

GArray *pz_convex_hull(pz_region object) {
    pz_box box = pz_region_box(object);
    int heights = 2 * box.height + 1;
    g_autofree int *reach = g_new(int, heights);
    GArray *rows = pz_spans_new();
    for (pz_span span = {.row = box.top}; span.row < box.top + box.height; span.row++)
        g_array_append_val(rows, span);
    for (int side = -1; side <= 1; side += 2) {
        for (int h = 0; h < heights; h++)
            reach[h] = INT_MIN;
        for (const pz_span *span = object.span; span < object.span + object.count; span++)
            for (int step = 0, h = 2 * (span->row - box.top); step < 3; step++, h++) {
                int far = 2 * (side < 0 ? -span->start : span->end - 1) + (step == 1);
                reach[h] = MAX(reach[h], far);
            }
        hull_side(reach, heights, side, (pz_span *)rows->data);
    }
    return rows;
}

pz_shape pz_shape_of(pz_region object) {
    pz_box box = pz_region_box(object);
    g_autoptr(GArray) hull = pz_convex_hull(object);
    pz_shape shape = {.perimeter = perimeter_of(object, box),
                      .convex_area = (double)pz_region_pixels(pz_region_of(hull))};
    add_moments(object, box, &shape);
    return shape;
}
