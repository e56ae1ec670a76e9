/* How the kernels are cut to fit a device. cl/shapes.inc holds the shapes and describes the fields. */
#ifndef PZ_GPU_SHAPE_H
#define PZ_GPU_SHAPE_H

#include "parzen.h"

/* The fields that the kernels are compiled with. */
#define PZ_SHAPE_FIELDS(X)                                                                                   \
    X(items) X(rows) X(columns) X(height) X(vectors) X(width) X(slice) X(across) X(resident)

typedef struct {
    const char *name;
    int items, rows, columns, height, vectors, width, slice, across, resident;
    int handover;
} pz_shape;

/* The shape called `usual`, or what PARZEN_SHAPE asks for: a name, FIELD=NUMBER or both, with commas. */
bool pz_shape_choose(const char *usual, pz_shape *shape, pz_error *error);

/* Whether two shapes compile to the same kernels. */
bool pz_shape_same_code(const pz_shape *a, const pz_shape *b);

#endif
