/* Seeded training tables, and queries that are hard on them. */
#ifndef PZ_TESTS_MODEL_FIXTURE_H
#define PZ_TESTS_MODEL_FIXTURE_H

#include "model/predictor.h"
#include "table/table.h"

typedef enum {
    DISCRETE = 1, /* three values to a feature and labels at random, so exact ties abound */
    OFFSET = 2,   /* columns lie near 1.7e9, or are scaled to 1e-200 */
    OUTLIERS = 4, /* a few training values lie a million deviations out */
    GAPS = 8,     /* missing values, and a constant column */
    UNEVEN = 16,  /* the last class has one case, and the first has most */
    REMOTE = 32   /* queries lie from 10 to 1e290 deviations away */
} trait;

typedef struct {
    const char *name;
    int cases, features, classes, queries;
    unsigned traits;
    double sigma;
    const char *options; /* "name=value name=value" */
} scenario;

typedef struct {
    pz_table *table;
    pz_options *options;
    pz_model *model;
    size_t count;
    double *queries;
} setting;

setting setting_for(const scenario *test);
void setting_clear(setting *made);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setting, setting_clear)

pz_options *options_from(const char *text);

typedef struct {
    int *classes, *flags;
    double *probabilities;
} verdicts;

verdicts predict_with(pz_predictor *predictor, const setting *made, const pz_observer *observer);
/* By the double-precision reference. */
verdicts predict_exactly(const setting *made);
/* The same classes and flags, and probabilities within 1e-4. */
void assert_alike(const setting *made, const verdicts *found, const verdicts *expected);
void verdicts_clear(verdicts *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(verdicts, verdicts_clear)

#define assert_holds(text, part) g_assert_cmpstr(strstr(text, part) ? (part) : (text), ==, part)

#endif
