/* Which features and sizes a search covers. */
#ifndef PZ_SEARCH_PLAN_H
#define PZ_SEARCH_PLAN_H

#include "base/options.h"
#include "table/table.h"

enum { PZ_MAX_KEPT = 1000, PZ_MAX_CLASSES = 1000, PZ_MAX_VALUES = 200000000 };

typedef struct {
    int *columns; /* the table's features to choose from, ascending, and then the kept ones */
    int features, kept;
    int min_size, max_size;  /* the kept features count */
    const char *size_reason; /* what set max_size */
    uint64_t subsets;
} pz_plan;

/* Fills in the first three fields from the options "features" and "keep", leaving out constant columns. */
bool pz_plan_pool(pz_plan *plan, const pz_table *table, const pz_options *options,
                  const pz_observer *observer, pz_error *error);
/* Fills in the others. Only a search of every subset has a count, and limits on it. */
bool pz_plan_sizes(pz_plan *plan, const pz_table *table, const pz_options *options, pz_error *error);

/* Fails unless the options ask for a PNN of one width and every subset, with no prefilter. */
bool pz_plan_is_plain(const pz_options *options, pz_error *error);

/* Whether the values that are present are all equal. */
bool pz_is_constant(const double *column, size_t cases);
/* [class]. Free it with g_free. */
int *pz_class_sizes(const pz_table *table);

void pz_plan_clear(pz_plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_plan, pz_plan_clear)

#endif
