/* Trained networks: made from a table, kept in a file, and applied to new cases. docs/models.md describes
 * the file and the arithmetic. */
#ifndef PZ_MODEL_MODEL_H
#define PZ_MODEL_MODEL_H

#include "parzen.h"

/* Mean rates on held-out cases, as fractions, and how they were held out, such as "10 folds, 5 repeats". */
typedef struct {
    const char *scheme;
    double accuracy, balanced_accuracy;
} pz_validated;

/* A model of all the table's cases over `count` of its features. Uses the options scale, priors and
 * classes. `validated` may be NULL. Fails when the model would be past a limit of size. */
pz_model *pz_model_new(const pz_table *table, const int *features, size_t count, double sigma,
                       const pz_options *options, const pz_validated *validated, pz_error *error);
/* NULL when the model was not validated. */
const pz_validated *pz_model_validated(const pz_model *model);

#endif
