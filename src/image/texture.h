/* The 40 texture features of a region. docs/images.md defines them. */
#ifndef PZ_IMAGE_TEXTURE_H
#define PZ_IMAGE_TEXTURE_H

#include "image/region.h"

/* What is measured at each angle. */
// clang-format off
#define PZ_ANGULAR_FEATURES(X) \
    X(ASM) X(CONTR) X(COR) X(ACOR) X(SOQ) X(IDM) X(ENTR) X(SENTR) X(SAV) X(SVAR) X(DVAR) X(DENTR) X(VAR) \
    X(GLNU) X(RLNU) X(LRE) X(SRE) X(RP)
// clang-format on

enum {
    PZ_MV,
    PZ_SD,
    PZ_SKEW,
    PZ_KURT,
#define PZ_MEAN_AND_RANGE(name) PZ_##name##_MEAN, PZ_##name##_RANGE,
    PZ_ANGULAR_FEATURES(PZ_MEAN_AND_RANGE)
#undef PZ_MEAN_AND_RANGE
        PZ_TEXTURE_FEATURES
};

extern const char *const pz_texture_names[PZ_TEXTURE_FEATURES];

/* The region is not empty. Uses the options bins and bin-width. */
bool pz_texture(const pz_picture *picture, pz_region region, const pz_options *options,
                double features[PZ_TEXTURE_FEATURES], pz_error *error);

#endif
