/* The co-occurrence and run-length counts of one slice at the four angles, and their features. */
#ifndef PZ_IMAGE_MATRICES_H
#define PZ_IMAGE_MATRICES_H

#include "image/texture.h"

enum { PZ_ANGLES = 4 };

enum {
#define PZ_AT_ANGLE(name) PZ_##name,
    PZ_ANGULAR_FEATURES(PZ_AT_ANGLE)
#undef PZ_AT_ANGLE
        PZ_ANGULAR
};

typedef struct pz_matrices pz_matrices;

/* For a slice whose region lies in `box` and has levels from 1 to `levels`. */
pz_matrices *pz_matrices_new(pz_box box, int levels);
void pz_matrices_free(pz_matrices *matrices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_matrices, pz_matrices_free)

/* Counts a span, given one level per pixel. Spans come in the region's order. */
void pz_matrices_add(pz_matrices *matrices, pz_span span, const uint16_t *levels);

/* False when no two pixels of the region are neighbours at this angle. */
bool pz_matrices_features(const pz_matrices *matrices, int angle, double features[PZ_ANGULAR]);

#endif
