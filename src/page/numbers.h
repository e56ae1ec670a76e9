/* The numbers behind the figures. docs/report.md defines them. */
#ifndef PZ_PAGE_NUMBERS_H
#define PZ_PAGE_NUMBERS_H

#include "page/plot.h"
#include "study/statistics.h"
#include "table/table.h"

enum { PZ_ROC_STEPS = 500 };

/* How a table's cases were classified, once or in each repeat of a validation. */
typedef struct {
    const pz_table *table;
    int repeats;
    const int *predicted; /* [repeat][case] */
    const double *score;  /* [repeat][case][class] */
    int positive;         /* of two classes */
    bool held_out;        /* or else these cases chose the features */
} pz_calls;

/* Fills rate[0 .. PZ_ROC_STEPS] with the true positive rates of `class` at even steps of the false positive
 * rate, and returns the AUC. Both are means over the repeats, and NaN if none tested both kinds of case. */
double pz_roc(const pz_calls *calls, int class, double *rate);

typedef struct {
    double *value; /* ascending; free it with g_free */
    size_t count;
    double lower, median, upper; /* the quartiles; NaN without values */
    size_t first, last;          /* the values that the whiskers end at */
} pz_quartiles;

pz_quartiles pz_quartiles_of(const pz_table *table, int feature, int class);

typedef struct {
    pz_rank_test test;
    double q; /* Benjamini and Hochberg's adjusted p */
    int feature;
} pz_ranked;

/* [the table's features], by rising p. Free it with g_free. */
pz_ranked *pz_rank_features(const pz_table *table, int threads);

/* How many coefficients a quadratic has. */
int pz_quadratic_terms(int features);
/* Replaces point[case] by the quadratic in the table's features that comes closest in least squares. */
void pz_quadratic_fit(const pz_table *table, pz_point *point);

#endif
