/* Distances within a binary picture, and its division into round objects. */
#ifndef PZ_IMAGE_WATERSHED_H
#define PZ_IMAGE_WATERSHED_H

#include "image/picture.h"

/* For each pixel of a PZ_U8 slice of 0 and 1, the exact Euclidean distance to the nearest one whose value
 * is `target`. What lies past the edge does not count. Free it with g_free. */
float *pz_distances(const pz_picture *binary, uint8_t target);

/* Cuts the foreground at its necks. Returns a number for each pixel that is alike within an object, and 0
 * for the background. Free it with g_free.
 *
 * In a tight clump the notches between objects are too shallow to make necks. Given the clump's convex
 * `hull`, which may be NULL, each notch counts twice as deep. */
int *pz_watershed(const pz_picture *binary, const pz_picture *hull);

/* The up to eight neighbours of a pixel, as indices. Returns how many there are. */
int pz_neighbours(const pz_picture *picture, int pixel, int neighbours[8]);

#endif
