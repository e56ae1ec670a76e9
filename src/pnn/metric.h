#ifndef PZ_PNN_METRIC_H
#define PZ_PNN_METRIC_H

/* The exact sign of the difference between two sums of per-class error rates. */
int pz_compare_rates(int classes, const int *class_size, const int *left, const int *right);

#endif
