#ifndef PZ_SEARCH_SCOUT_H
#define PZ_SEARCH_SCOUT_H

#include "engine/sweep.h"

/* Prepares a sweep with a short beam search: it ranks good subsets, so that the bars start tight, and puts
 * the cases that are most often wrong first. This changes only the speed. Uses the options top, seed and isa.
 */
void pz_scout(pz_sweep *sweep, const pz_options *options, int threads, const atomic_bool *stop);

#endif
