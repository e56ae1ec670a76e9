/* A table made ready for leave-one-out scoring: cases sorted by class, missing values filled, and each
 * feature's scaling refitted for every held-out case. Memory is O(cases x features).
 *
 * With case i held out, feature f adds this to the exponent of training case j:
 *
 *     (factor[i][f] (value[f][j] - value[f][i]))^2
 */
#ifndef PZ_PNN_PROBLEM_H
#define PZ_PNN_PROBLEM_H

#include "base/options.h"
#include "table/table.h"

enum {
    PZ_MAX_CASES = 100000,
    PZ_VALUE_OVERRUN = 16 /* doubles that a vector loop may read past the end of `value` */
};

typedef struct {
    int cases, classes;
    int features; /* those to choose from, in column order */
    int kept;     /* those in every subset; they follow the others in every array */
    int *column;  /* [features + kept], the table's feature */
    int *row;     /* [cases], the table's case */

    int *label;       /* [cases], ascending */
    int *class_start; /* [classes + 1] */
    pz_priors priors;

    int groups;       /* equal to `cases` when each is held out alone */
    int *group;       /* [cases] */
    int *group_start; /* [groups + 1], into `member` */
    int *member;      /* [cases], sorted by group */

    double *value;   /* [features + kept][cases], scaled by a power of two to within (-1, 1) */
    double *factor;  /* [cases][features + kept], 0 where the training values are all equal; at most 1e140 */
    double *nearest; /* [cases][features + kept], the training value closest to the case's own */
} pz_problem;

/* `columns` lists the table's features to choose from, ascending, and then the `kept` ones.
 * Uses the options sigma, scale and priors. */
pz_problem *pz_problem_new(const pz_table *table, const int *columns, int features, int kept,
                           const pz_options *options, int threads);
void pz_problem_free(pz_problem *problem);

/* Fills weight[class] with what each training case of that class counts for while `held_out` is held
 * out: in (0, 1], or 0 for a class with no training case. */
void pz_problem_weights(const pz_problem *problem, int held_out, double *weight);

/* The median of the values that are present, which stands in for the missing ones; 0 if there is none. */
double pz_median(const double *column, size_t cases);
/* For qsort: orders doubles, or structures that begin with one. */
int pz_compare_doubles(const void *left, const void *right);
/* A counting sort: returns the indexes 0 .. count - 1 in order of key, and where each key starts. */
int *pz_sort_by_key(const int *key, int count, int keys, int **starts);

/* Feature `q` of the `size + kept` that a subset of `size` features stands for. */
static inline int pz_problem_feature(const pz_problem *problem, const int *features, int size, int q) {
    return q < size ? features[q] : problem->features + q - size;
}

/* One feature's view from one held-out case. */
typedef struct {
    const double *value; /* [cases] */
    double own, nearest, scale;
} pz_axis;

static inline pz_axis pz_problem_axis(const pz_problem *problem, int held_out, int feature) {
    size_t at = (size_t)held_out * (problem->features + problem->kept) + feature;
    const double *value = problem->value + (size_t)feature * problem->cases;
    return (pz_axis){value, value[held_out], problem->nearest[at], problem->factor[at] * problem->factor[at]};
}

/* The exponent that a training value `x` (a double or a vector of them) gets from `axis`, less that of
 * the nearest one, which is common to all classes. As a difference of squares it is never negative, and
 * it keeps its precision when the held-out case is a far outlier. */
#define PZ_AXIS_DISTANCE(axis, x)                                                                            \
    (((x) - (axis).nearest) * (axis).scale * (((x) - (axis).own) + ((axis).nearest - (axis).own)))

#endif
