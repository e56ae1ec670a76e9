#ifndef PZ_IMAGE_OUTPUTS_H
#define PZ_IMAGE_OUTPUTS_H

#include "image/cases.h"

/* Before any work: makes the folders for overlays and masks, names each entry's files in them, and checks
 * that `table` (which may be NULL) can be written and that nothing would replace an input. */
bool pz_plan_outputs(pz_cases *cases, const char *table, const pz_options *options, pz_error *error);

#endif
