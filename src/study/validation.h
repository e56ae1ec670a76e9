/* External validation: what selection and the classifier do on cases that they never saw. */
#ifndef PZ_STUDY_VALIDATION_H
#define PZ_STUDY_VALIDATION_H

#include "study/scheme.h"
#include "study/statistics.h"
#include "study/trials.h"

enum { PZ_UNTESTED = -2 }; /* beside a class or PZ_TIE */

/* Each is pooled over a repeat's held-out predictions, and is NaN where it does not apply. */
typedef enum {
    PZ_ACCURACY,
    PZ_BALANCED_ACCURACY,
    PZ_SENSITIVITY,
    PZ_SPECIFICITY,
    PZ_MCC,
    PZ_AUC,            /* with more than two classes, the mean of each against the rest */
    PZ_GROUP_ACCURACY, /* of whole groups, by their cases' mean scores, when each group has one class */
    PZ_MEASURES
} pz_measure;

enum { PZ_SPLIT_MEASURES = PZ_BALANCED_ACCURACY + 1 }; /* those that a single split has too */

typedef struct {
    int *features, size; /* that the training part chose; the table's, ascending */
    double sigma;
    double selection_score; /* their accuracy within the training part; NaN if there was no choice */
    int cases, correct;     /* held out */
    double measure[PZ_SPLIT_MEASURES];
} pz_split;

/* A case, or a group, over all the repeats that tested it. */
typedef struct {
    int first_case; /* the table's */
    int cases;
    int class;         /* -1 for a group of several */
    int tested, wrong; /* repeats; none is wrong where the class is -1 */
    int predicted;     /* what most of them said, or PZ_TIE or PZ_UNTESTED */
    double *score;     /* [class], their mean */
} pz_verdict;

struct pz_validation {
    const pz_table *table;
    pz_options *options;
    pz_scheme scheme;
    pz_plan plan;      /* its sizes, and how many features were on offer */
    char *description; /* the method and classifier in words */

    int split_count;
    pz_split *splits; /* [repeat][fold] */
    int *fold;        /* [repeat][case], the split of the repeat that tested it, or PZ_UNTESTED */
    int *predicted;   /* [repeat][case]: a class, PZ_TIE or PZ_UNTESTED */
    double *score;    /* [repeat][case][class]; each tested case's sum to 1 */

    double *by_repeat[PZ_MEASURES];          /* [repeat] */
    pz_spread measure[PZ_MEASURES];          /* over the repeats */
    pz_interval interval[PZ_SPLIT_MEASURES]; /* from the splits */
    pz_spread selection_score, size;         /* over the splits */
    int *times_selected;                     /* [the table's feature], in how many splits */
    pz_verdict *cases;                       /* [case] */
    pz_verdict *groups;                      /* [group], or NULL */

    double *shuffled; /* [permutation], the mean balanced accuracy on shuffled labels */
    double p;         /* NaN without permutations */

    GArray *shares; /* of pz_share; empty within an experiment, and for work on CPU threads alone */
    double seconds;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_validation, pz_validation_free)

/* How many searches a validation makes. */
double pz_validation_searches(const pz_recipe *recipe, const pz_scheme *scheme);
/* pz_validate, as part of a longer command. */
pz_validation *pz_validate_on(pz_crew *crew, const pz_recipe *recipe, const pz_scheme *scheme,
                              pz_error *error);
/* Does the work of the first `splits` alone and keeps nothing, so that it can be timed. */
bool pz_validation_rehearse(pz_crew *crew, const pz_recipe *recipe, const pz_scheme *scheme, int splits,
                            pz_error *error);

/* Fills in everything that follows from the splits and predictions. */
void pz_validation_summarise(pz_validation *validation);
/* The mean difference in a split's measure between two validations on the same splits: `a` less `b`,
 * which may be NULL. */
pz_interval pz_validation_difference(const pz_validation *a, const pz_validation *b, pz_measure measure);

/* The mean of correct[class] / cases[class] over the classes that have cases. */
double pz_balanced_rate(const int *correct, const int *cases, int classes);

#endif
