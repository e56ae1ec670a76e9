#ifndef PZ_IMAGE_MEASURE_H
#define PZ_IMAGE_MEASURE_H

#include "image/cases.h"

/* Reads one image and its region, measures them, and writes the pictures that the entry names. It fills in
 * entry->measured or entry->problem, and touches nothing that other entries share. */
void pz_measure(pz_entry *entry, const pz_options *options, pz_codecs *codecs);

#endif
