/* What selection and validation ask of a classifier: score a case while its group is held out.
 *
 * Testing on new cases is the same thing, with all of them in one group. */
#ifndef PZ_STUDY_CLASSIFIER_H
#define PZ_STUDY_CLASSIFIER_H

#include <stdatomic.h>

#include "pnn/reference.h"

enum {
    PZ_EVERY_GROUP = -1,
    PZ_MAX_COVARIANCE = 1000 /* the most features that lda and bayes take at once */
};

/* A state serves one thread. Scores are per class and never negative; a class is a number or PZ_TIE. */
typedef struct {
    /* If only one group will be held out, `tested` names it, and it has no part in anything fitted.
     * Once `stopping` is set, the answers may be meaningless. */
    void *(*open)(const pz_problem *problem, const pz_options *options, int tested,
                  const atomic_bool *stopping);
    void (*close)(void *state);
    /* Takes up the problem's kept features and `size` more, which must stay in place. */
    void (*fit)(void *state, const int *features, int size);
    /* Quickest when the cases of a group follow each other. */
    int (*classify)(void *state, int held_out, double *score);

    /* Only where a decision depends on a row of distances alone, which similar subsets can mostly share.
     * `decide` may spoil the row, and uses `score` as scratch. */
    pz_axis (*axis)(const pz_problem *problem, int held_out, int feature);
    int (*decide)(void *state, int held_out, double *distance, double *score);
} pz_classifier;

extern const pz_classifier pz_pnn_classifier, pz_knn_classifier, pz_gaussian_classifier, pz_svm_classifier;

static inline const pz_classifier *pz_classifier_for(const pz_options *options) {
    return options->classifier == PZ_CLASSIFIER_PNN   ? &pz_pnn_classifier
           : options->classifier == PZ_CLASSIFIER_KNN ? &pz_knn_classifier
           : options->classifier == PZ_CLASSIFIER_SVM ? &pz_svm_classifier
                                                      : &pz_gaussian_classifier;
}

/* Loads LIBSVM, which must precede any use of pz_svm_classifier. */
bool pz_svm_load(pz_error *error);

/* Turns logarithms, -INFINITY for an impossible class, into scores whose largest is 1. */
void pz_scores_from_logs(double *score, int classes);

#endif
