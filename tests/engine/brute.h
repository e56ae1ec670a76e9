/* Rankings as text: by scoring every subset with the reference, and from a result. */
#ifndef PZ_TESTS_BRUTE_H
#define PZ_TESTS_BRUTE_H

#include "search/plan.h"

char *ranking_by_brute_force(const pz_table *table, const pz_options *options);
char *ranking_of(const pz_result *result);

#endif
