/* Pictures of what was measured. Slices stand side by side, in rows, like the frames of a contact sheet. */
#ifndef PZ_IMAGE_OVERLAY_H
#define PZ_IMAGE_OVERLAY_H

#include "image/region.h"

/* The slices that the region touches as 8-bit RGB, with the border pixels of each object in green. */
bool pz_draw_overlay(const pz_picture *image, pz_region region, pz_picture *overlay, pz_error *error);

/* A single slice's region as 0 and 255 or, with `numbered`, its objects in 16 bits, counting from 1. */
bool pz_draw_mask(const pz_picture *image, pz_region region, bool numbered, pz_picture *mask,
                  pz_error *error);

#endif
