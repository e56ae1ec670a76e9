/* The size and shape of one object, by the definitions that scikit-image's regionprops uses. */
#ifndef PZ_IMAGE_SHAPE_H
#define PZ_IMAGE_SHAPE_H

#include "image/region.h"

typedef struct {
    double x, y; /* the centroid */
    double area, perimeter, eccentricity, convex_area;
} pz_shape;

/* The object is connected, and not empty. */
pz_shape pz_shape_of(pz_region object);

/* The spans of the pixels whose centres lie in the hull of the midpoints of the object's pixels' sides. */
GArray *pz_convex_hull(pz_region object);

#endif
