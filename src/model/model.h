/* Trained networks: made from a table, kept in a file, and applied to new cases. docs/models.md describes
 * the file and the arithmetic. */
#ifndef PZ_MODEL_MODEL_H
#define PZ_MODEL_MODEL_H

#include "parzen.h"

#pragma GCC visibility push(default)

/* Models. One holds its training values, but no identifiers. It never changes, so threads may share it. */

typedef struct pz_model pz_model;

/* Selects features and sigma as the options say, and keeps every case of the table. */
pz_model *pz_model_train(const pz_table *table, const pz_options *options, const pz_observer *observer,
                         pz_error *error);
/* Replaces the file in one step, so a reader finds the old model or the new one. */
bool pz_model_save(const pz_model *model, const char *path, pz_error *error);
pz_model *pz_model_load(const char *path, pz_error *error);
/* The same bytes in memory. Release them with pz_text_free. */
char *pz_model_encode(const pz_model *model, size_t *size);
pz_model *pz_model_decode(const void *bytes, size_t size, pz_error *error);
void pz_model_free(pz_model *model);

size_t pz_model_features(const pz_model *model);
size_t pz_model_classes(const pz_model *model);
/* Both return NULL past the last. Classes are in sorted order. */
const char *pz_model_feature_name(const pz_model *model, size_t feature);
const char *pz_model_class_name(const pz_model *model, size_t class_index);
double pz_model_sigma(const pz_model *model);
char *pz_model_report(const pz_model *model, pz_format format);

/* Prediction. A predictor keeps the devices open between calls, and serves one thread at a time. */

typedef struct pz_predictor pz_predictor;

typedef enum {
    PZ_FLAG_TIE = 1,    /* the best classes score alike, and the first of them is named */
    PZ_FLAG_UNLIKE = 2, /* the case lies far from every training case */
    PZ_FLAG_MISSING = 4 /* a training median stood in for a missing value */
} pz_flag;

/* The model must outlive the predictor. */
pz_predictor *pz_predictor_new(const pz_model *model, const pz_options *options, pz_error *error);
void pz_predictor_free(pz_predictor *predictor);

/* `values` is [cases][the model's features], with NaN for a missing value. Fills classes[case],
 * probabilities[case][class] and flags[case], a sum of pz_flag. Any of the three may be NULL. */
bool pz_predict(pz_predictor *predictor, size_t cases, const double *values, int *classes,
                double *probabilities, int *flags, const pz_observer *observer, pz_error *error);

typedef struct pz_tally pz_tally;

/* Streams the table at `path` through the model, and writes CSV to `output`, which appears whole or not at
 * all. The path "-" is standard input or output. Returns the counts, with a truth table if it has labels. */
pz_tally *pz_predict_file(pz_predictor *predictor, const char *path, const char *output,
                          const pz_observer *observer, pz_error *error);
char *pz_tally_report(const pz_tally *tally, pz_format format);
void pz_tally_free(pz_tally *tally);

#pragma GCC visibility pop

/* For the other layers. */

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
