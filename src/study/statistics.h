/* Rank tests, the area under a ROC curve, and intervals for scores from overlapping splits. */
#ifndef PZ_STUDY_STATISTICS_H
#define PZ_STUDY_STATISTICS_H

#include <stddef.h>

typedef struct {
    double statistic; /* with two classes, Mann and Whitney's U of the first; with more, Kruskal and Wallis's
                         H */
    double criterion; /* from 0 to 1: |2 AUC - 1|, or H / (cases - 1) */
    double p;         /* two-sided and asymptotic, corrected for ties and, with two classes, for continuity */
} pz_rank_test;

/* A case whose value is NaN is left out, and so is a class with no case. */
pz_rank_test pz_rank_test_of(const double *value, const int *label, size_t cases, int classes);

/* The chance that a case of `class` has a higher value than one of another, a tie counting half. NaN when
 * either kind is absent. A case's value is value[case * stride]. */
double pz_auc(const double *value, size_t stride, const int *label, size_t cases, int class);

typedef struct {
    double mean, sd; /* the deviation has the divisor n - 1, and is 0 for one value */
} pz_spread;

/* Of the values that are not NaN. */
pz_spread pz_spread_of(const double *value, size_t count);

typedef struct {
    double mean, low, high; /* the limits and p are NaN for fewer than two splits */
    double p;               /* two-sided, against a true mean of 0 */
} pz_interval;

/* Nadeau and Bengio's 95% interval. `overlap` is the ratio of tested cases to training cases. */
pz_interval pz_interval_of(const double *value, size_t splits, double overlap);

#endif
