/* Seeded tables and options for the tests of selection and validation. */
#ifndef PZ_TESTS_STUDY_FIXTURES_H
#define PZ_TESTS_STUDY_FIXTURES_H

#include "study/select.h"
#include "study/validation.h"

typedef struct {
    int cases, features, classes;
    int per_group; /* 0 for no groups */
    double signal; /* how far the classes lie apart in every other feature */
    int levels;    /* when not 0, values are rounded to so many steps for each unit, which makes ties */
    guint32 seed;
} shape;

pz_table *random_table(shape of);
/* Deals groups, or cases, to folds in turn. */
void set_folds(pz_table *table, int folds);
/* From words such as "method=forward max-size=3". */
pz_options *options_from(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Both end the test on failure. */
pz_result *selected(const pz_table *table, const pz_options *options);
pz_validation *validated(const pz_table *table, const pz_options *options);

/* g_test_run, with a temporary folder as g_get_user_state_dir(), where stopped runs leave checkpoints. */
int run_tests_in_scratch(void);

#endif
