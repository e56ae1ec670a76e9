#ifndef PZ_BENCH_WORKLOAD_H
#define PZ_BENCH_WORKLOAD_H

#include "search/search.h"

/* Two classes that overlap about as much as texture features do, with correlated features. */
pz_table *pz_generated_table(int cases, int features, int seed);

/* The multiply-adds that a finished sweep needed, from a sample of subsets: N for each case that is held out
 * before the subset's errors pass the final bar. It is the same whatever a device really did. */
double pz_needed_products(pz_sweep *sweep, int seed);

/* A checksum of everything that a finished sweep ranked. Release it with g_free. */
char *pz_ranking_checksum(const pz_sweep *sweep);

#endif
