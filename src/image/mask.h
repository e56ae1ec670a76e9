/* Regions from what users outline them with: mask images and polygons. Both return a GArray of pz_span. */
#ifndef PZ_IMAGE_MASK_H
#define PZ_IMAGE_MASK_H

#include "image/region.h"

/* Fails when the mask has another size than the image, or lies elsewhere in the patient. */
bool pz_mask_fits(const pz_picture *mask, const pz_picture *image, pz_error *error);

typedef struct {
    const char *label; /* a value, a colour as #rrggbb, "all", or NULL */
    bool objects;      /* several values are several objects, which keep their labels */
    bool soft;         /* set when the mask had blurred edges and was cut at half its height */
} pz_mask_reading;

/* Fails for an empty mask, and for one whose several values leave the region in doubt. */
GArray *pz_mask_spans(const pz_picture *mask, pz_mask_reading *reading, pz_error *error);

/* Whether the region holds the mask's four corners but not all of it, as the background of a lesion does. */
bool pz_mask_surrounds(pz_region region, const pz_picture *mask);

/* The pixels whose centres lie in or on any of the polygons, each a GVariant of type "a(dd)". Sets
 * `clipped` when one reaches past the image. */
GArray *pz_polygon_spans(const GPtrArray *polygons, const pz_picture *image, bool *clipped, pz_error *error);

#endif
