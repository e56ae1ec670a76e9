#ifndef PZ_STUDY_PREFILTER_H
#define PZ_STUDY_PREFILTER_H

#include "search/result.h"

/* Narrows the plan's features to the number that the option "prefilter" gives, taking in turn the one with
 * the best rank statistic less its mean correlation with those taken and the kept ones. No feature may be
 * constant. Appends a pz_filtered for each to `taken`. */
void pz_prefilter(pz_plan *plan, const pz_table *table, const pz_options *options, GArray *taken);

#endif
