/* How cases are split for validation. Splits follow from the labels, the groups and the seed alone. */
#ifndef PZ_STUDY_SCHEME_H
#define PZ_STUDY_SCHEME_H

#include "base/options.h"
#include "table/table.h"

typedef struct {
    const pz_table *table;
    int repeats;
    int folds;      /* the splits of one repeat: 1 under a hold-out */
    double holdout; /* the share that is tested, or 0 */
    int permutations, seed;
    int positive;   /* the class that sensitivity refers to, or -1 */
    char text[256]; /* such as "10 folds, 5 repeats" */
} pz_scheme;

bool pz_scheme_init(pz_scheme *scheme, const pz_table *table, const pz_options *options,
                    const pz_observer *observer, pz_error *error);

/* Fills label[case] and fold[case] for one repeat. Permutation 0 is the table's own labels. Split k tests
 * the cases of fold k, so under a hold-out fold 1 is never tested. */
void pz_scheme_draw(const pz_scheme *scheme, int permutation, int repeat, int *label, int *fold);

/* [group], the class of its cases, or -1 where they differ. Without groups, each case is one. */
int *pz_group_classes(const pz_table *table);

#endif
