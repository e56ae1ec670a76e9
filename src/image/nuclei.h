/* The nuclei of an H&E image and their 20 features. docs/images.md defines them. Nuclei are a GArray of
 * pz_span, sorted by nucleus as pz_spans_split_objects leaves them. */
#ifndef PZ_IMAGE_NUCLEI_H
#define PZ_IMAGE_NUCLEI_H

#include "image/region.h"

enum { PZ_NUCLEAR_FEATURES = 20, PZ_MAX_TISSUE_PIXELS = 1 << 27 };
extern const char *const pz_nuclear_names[PZ_NUCLEAR_FEATURES];

/* The optical density of haematoxylin at each pixel. Free it with g_free. */
float *pz_haematoxylin(const pz_picture *image, pz_error *error);

/* `diameter` is a typical nucleus's, in pixels. The result may be empty. */
GArray *pz_find_nuclei(const float *stain, int width, int height, double diameter);

/* Fills in the features, with NaN for one that these nuclei do not define. Nuclei that the edge cuts count
 * toward spacing and crowding; without `keep_cut` they are then removed. Returns how many remain. */
int pz_measure_nuclei(const pz_picture *image, const float *stain, GArray *nuclei, bool keep_cut,
                      const pz_options *options, double features[PZ_NUCLEAR_FEATURES], pz_error *error);

#endif
