/* A truth table: how the cases of each class were classified. */
#ifndef PZ_REPORT_TRUTH_H
#define PZ_REPORT_TRUTH_H

#include "report/json.h"
#include "table/table.h"

typedef struct {
    const pz_table *table;
    size_t *count; /* [true class][classes + 1]; the last of a row counts ties */
    size_t *cases; /* [class] */
} pz_truth;

/* predicted[i] is a class, PZ_TIE or PZ_UNTESTED for case i % table->cases, so several repeats may follow
 * each other. */
pz_truth pz_truth_of(const pz_table *table, const int *predicted, size_t count);
void pz_truth_clear(pz_truth *truth);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_truth, pz_truth_clear)

/* The accuracy of always naming the largest class. */
double pz_truth_majority_rate(const pz_truth *truth);

void pz_truth_print(const pz_truth *truth, GString *out);
/* Says so if a class is mostly missed, or if there are few cases for so many features. */
void pz_truth_print_cautions(const pz_truth *truth, double features, GString *out);
/* The same sentences as a list. */
json_t *pz_truth_cautions_json(const pz_truth *truth, double features);
/* A list with an object for each class. */
json_t *pz_truth_json(const pz_truth *truth);

#endif
