#include "image/region.h"

#include <limits.h>
#include <math.h>
#include <string.h>

GArray *pz_spans_new(void) {
    return g_array_new(false, false, sizeof(pz_span));
}

pz_region pz_region_of(const GArray *spans) {
    return (pz_region){(const pz_span *)spans->data, spans->len};
}

size_t pz_region_pixels(pz_region region) {
    size_t pixels = 0;
    for (size_t s = 0; s < region.count; s++)
        pixels += region.span[s].end - region.span[s].start;
    return pixels;
}

pz_box pz_region_box(pz_region region) {
    int left = INT_MAX, right = 0, top = region.span[0].row;
    for (size_t s = 0; s < region.count; s++) {
        left = MIN(left, region.span[s].start);
        right = MAX(right, region.span[s].end);
    }
    return (pz_box){left, top, right - left, region.span[region.count - 1].row - top + 1};
}

bool pz_region_touches_edge(pz_region region, const pz_picture *slice) {
    pz_box box = pz_region_box(region);
    return box.left == 0 || box.top == 0 || box.left + box.width == slice->width ||
           box.top + box.height == slice->height;
}

static pz_region take(pz_region *rest, size_t count) {
    pz_region front = {rest->span, count};
    *rest = (pz_region){rest->span + count, rest->count - count};
    return front;
}

pz_region pz_region_next_slice(pz_region *rest, int height) {
    int end = (rest->span[0].row / height + 1) * height;
    size_t count = 1;
    while (count < rest->count && rest->span[count].row < end)
        count++;
    return take(rest, count);
}

int pz_region_slices(pz_region region, int height) {
    int slices = 0;
    for (; region.count; slices++)
        pz_region_next_slice(&region, height);
    return slices;
}

pz_region pz_region_next_object(pz_region *rest) {
    size_t count = 1;
    while (count < rest->count && rest->span[count].label == rest->span[0].label)
        count++;
    return take(rest, count);
}

/* A row compared with itself one sample further on finds the end of a stretch whatever the samples' type. */
static int stretch_end(const uint8_t *row, size_t size, int start, int width) {
    size_t at = start * size, last = (width - 1) * size;
    while (at + 8 <= last && memcmp(row + at, row + at + size, 8) == 0)
        at += 8;
    while (at < last && row[at] == row[at + size])
        at++;
    return (int)(at / size) + 1;
}

/* Writers that scale labels to fill an integer type leave them a hair off their whole numbers. */
static double label_value(const pz_picture *picture, int row, int x) {
    double value = 0;
    pz_picture_values(picture, row, x, 1, &value);
    if (picture->slope != 1 && fabs(value - round(value)) < 1e-3)
        return round(value);
    return isfinite(value) ? value : 0;
}

static int label_of(GHashTable *labels, double value, GArray *values) {
    gpointer label = NULL;
    if (!g_hash_table_lookup_extended(labels, &value, NULL, &label)) {
        label = GUINT_TO_POINTER(g_hash_table_size(labels));
        g_hash_table_insert(labels, g_memdup2(&value, sizeof value), label);
        if (values)
            g_array_append_val(values, value);
    }
    return GPOINTER_TO_INT(label);
}

/* GLib's own hash of a double drops the fraction, which would put a map of probabilities in one bucket. */
static guint hash_of_value(gconstpointer value) {
    uint64_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    return (guint)(bits * 0x9e3779b97f4a7c15U >> 32);
}

GArray *pz_spans_of_picture(const pz_picture *picture, GArray *values) {
    GArray *spans = pz_spans_new();
    g_autoptr(GHashTable) labels = g_hash_table_new_full(hash_of_value, g_double_equal, g_free, NULL);
    size_t size = pz_sample_size(picture->type);
    for (int row = 0; row < picture->height * picture->slices; row++)
        for (pz_span span = {.row = row}; span.start < picture->width; span.start = span.end) {
            span.end = stretch_end(pz_picture_row(picture, row), size, span.start, picture->width);
            double value = label_value(picture, row, span.start);
            if (value == 0)
                continue;
            span.label = label_of(labels, value, values);
            g_array_append_val(spans, span);
        }
    return spans;
}

int pz_forest_root(int *parent, int item) {
    while (parent[item] != item)
        item = parent[item] = parent[parent[item]];
    return item;
}

static int by_label(gconstpointer a, gconstpointer b) {
    return ((const pz_span *)a)->label - ((const pz_span *)b)->label;
}

int pz_spans_split_objects(GArray *spans, bool corners) {
    pz_span *span = (pz_span *)spans->data;
    int count = (int)spans->len, objects = 0;
    g_autofree int *parent = g_new0(int, count);
    for (int s = 0, above = 0; s < count; s++) {
        parent[s] = s;
        while (span[above].row < span[s].row - 1 ||
               (span[above].row < span[s].row && span[above].end + corners <= span[s].start))
            above++;
        for (int a = above; span[a].row < span[s].row && span[a].start < span[s].end + corners; a++)
            if (span[a].label == span[s].label) {
                int one = pz_forest_root(parent, a), other = pz_forest_root(parent, s);
                parent[MAX(one, other)] = MIN(one, other);
            }
    }
    for (int s = 0; s < count; s++)
        span[s].label = parent[s] == s ? objects++ : span[parent[s]].label;
    g_array_sort(spans, by_label); /* stable, so each object keeps its rows in order */
    return objects;
}

int pz_spans_keep_objects(GArray *spans, bool (*wanted)(pz_region object, const void *context),
                          const void *context) {
    guint kept_spans = 0;
    int kept = 0;
    for (pz_region rest = pz_region_of(spans); rest.count;) {
        pz_region object = pz_region_next_object(&rest);
        if (!wanted(object, context))
            continue;
        for (const pz_span *span = object.span; span < object.span + object.count; span++)
            g_array_index(spans, pz_span, kept_spans++) = (pz_span){span->row, span->start, span->end, kept};
        kept++;
    }
    g_array_set_size(spans, kept_spans);
    return kept;
}
