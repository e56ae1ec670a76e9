/* Seeded random tables with the traits that break scorers. */
#ifndef PZ_TESTS_TABLES_H
#define PZ_TESTS_TABLES_H

#include "search/plan.h"

typedef enum {
    OUTLIERS = 1,   /* a few values lie up to 1e9 deviations out */
    DISCRETE = 2,   /* three values to a feature, so exact ties abound */
    OFFSET = 4,     /* columns lie near 1.7e9, or are scaled to 1e-12 */
    GROUPED = 8,    /* about three cases to a group, across classes */
    SEPARABLE = 16, /* most subsets are perfect */
    LONER = 32,     /* one class has a single case, and one feature varies in a single case */
    LOPSIDED = 64,  /* nearly all cases are of the first class */
} trait;

typedef struct {
    const char *name;
    int cases, features, classes;
    unsigned traits;
    const char *options; /* "name=value name=value"; features are named 1, 2, ... */
} scenario;

pz_table *table_for(const scenario *test);
pz_options *options_for(const scenario *test);
void plan_for(pz_plan *plan, const pz_table *table, const pz_options *options);

#endif
