/* A region of a picture, as the stretches of rows that it covers. */
#ifndef PZ_IMAGE_REGION_H
#define PZ_IMAGE_REGION_H

#include "image/picture.h"

typedef struct {
    int row;        /* counted through all slices */
    int start, end; /* the columns from start to end - 1 */
    int label;      /* tells objects apart where a region has several */
} pz_span;

/* Spans do not overlap, and are sorted by row and then by column. A region does not own them: they live in
 * a GArray of pz_span. */
typedef struct {
    const pz_span *span;
    size_t count;
} pz_region;

typedef struct {
    int left, top, width, height;
} pz_box;

GArray *pz_spans_new(void);
pz_region pz_region_of(const GArray *spans);
size_t pz_region_pixels(pz_region region);
int pz_region_slices(pz_region region, int height); /* that it touches */
pz_box pz_region_box(pz_region region);
bool pz_region_touches_edge(pz_region region, const pz_picture *slice);

/* Takes the spans of one slice, or of one label, off the front of `rest`. */
pz_region pz_region_next_slice(pz_region *rest, int height);
pz_region pz_region_next_object(pz_region *rest);

/* The stretches of equal samples that are not 0 in a picture of one channel. Equal values get equal
 * labels, which count from 0; `values`, if not NULL, receives each label's value as a double. */
GArray *pz_spans_of_picture(const pz_picture *picture, GArray *values);

/* Relabels the spans of one slice by connected object, counting from 0, and sorts them by object. Spans
 * join when they have one label and touch by a side or, with `corners`, by a corner. Returns the count. */
int pz_spans_split_objects(GArray *spans, bool corners);

/* Removes the objects that `wanted` turns down and numbers the rest afresh. Returns their count. */
int pz_spans_keep_objects(GArray *spans, bool (*wanted)(pz_region object, const void *context),
                          const void *context);

/* The root of `item` in a union-find forest. */
int pz_forest_root(int *parent, int item);

#endif
