#include <math.h>

#include "base/error.h"
#include "image/mask.h"

typedef struct {
    double x, y;
} vertex;

typedef struct {
    pz_picture *painted;
    int left, top, right, bottom; /* the polygon's pixels within the picture, inclusive */
    int *winding;                 /* [y][x] of that box: how the winding number changes on entering a pixel */
} canvas;

static void paint(const canvas *on, int y, double from, double to) {
    uint8_t *row = pz_picture_row(on->painted, y);
    for (int x = MAX((int)ceil(from - 1e-9), on->left); x <= MIN((int)floor(to + 1e-9), on->right); x++)
        row[x] = 1;
}

static void trace_edge(const canvas *on, vertex a, vertex b) {
    double low = fmin(a.y, b.y), high = fmax(a.y, b.y);
    size_t width = on->right - on->left + 1;
    for (int y = MAX((int)ceil(low), on->top); y <= MIN((int)floor(high), on->bottom); y++) {
        if (low == high) {
            paint(on, y, fmin(a.x, b.x), fmax(a.x, b.x));
            continue;
        }
        double x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
        paint(on, y, x, x);
        int first = MAX((int)ceil(x), on->left);
        if (y < high && first <= on->right)
            on->winding[(y - on->top) * width + (first - on->left)] += a.y < b.y ? 1 : -1;
    }
}

/* Fills by winding number, so a freehand line that overshoots its start leaves no hole. */
static void fill(pz_picture *painted, const vertex *vertices, size_t count, bool *clipped) {
    vertex least = vertices[0], most = vertices[0];
    for (size_t v = 1; v < count; v++) {
        least = (vertex){fmin(least.x, vertices[v].x), fmin(least.y, vertices[v].y)};
        most = (vertex){fmax(most.x, vertices[v].x), fmax(most.y, vertices[v].y)};
    }
    *clipped |= least.x < -1 || least.y < -1 || most.x > painted->width || most.y > painted->height;
    canvas on = {painted,
                 MAX((int)ceil(least.x), 0),
                 MAX((int)ceil(least.y), 0),
                 MIN((int)floor(most.x), painted->width - 1),
                 MIN((int)floor(most.y), painted->height - 1),
                 NULL};
    if (on.left > on.right || on.top > on.bottom)
        return;
    g_autofree int *changes = g_new0(int, (size_t)(on.right - on.left + 1) * (on.bottom - on.top + 1));
    on.winding = changes;
    for (size_t v = 0; v < count; v++)
        trace_edge(&on, vertices[v], vertices[(v + 1) % count]);
    const int *change = changes;
    for (int y = on.top; y <= on.bottom; y++) {
        uint8_t *row = pz_picture_row(painted, y);
        for (int x = on.left, winding = 0; x <= on.right; x++) {
            winding += *change++;
            row[x] |= winding != 0;
        }
    }
}

GArray *pz_polygon_spans(const GPtrArray *polygons, const pz_picture *image, bool *clipped, pz_error *error) {
    if (image->slices > 1) {
        pz_set_error(error, PZ_BAD_INPUT, "it does not say on which of the %d slices it lies", image->slices);
        return NULL;
    }
    g_auto(pz_picture) painted = {0};
    if (!pz_picture_allocate(&painted, image->width, image->height, 1, 1, PZ_U8, error))
        return NULL;
    for (guint p = 0; p < polygons->len; p++) {
        size_t count = 0;
        const vertex *vertices = g_variant_get_fixed_array(polygons->pdata[p], &count, sizeof *vertices);
        if (count)
            fill(&painted, vertices, count, clipped);
    }
    g_autoptr(GArray) spans = pz_spans_of_picture(&painted, NULL);
    if (spans->len)
        return g_steal_pointer(&spans);
    pz_set_error(error, PZ_BAD_INPUT, "it covers none of the image's %d x %d pixels", image->width,
                 image->height);
    return NULL;
}
