/* The double-precision reference for prediction, and the rule by which a back end's rougher sums may stand in
 * for it. */
#ifndef PZ_MODEL_PROBE_H
#define PZ_MODEL_PROBE_H

#include "model/parts.h"

#define PZ_PROBABILITY_TOLERANCE 9e-5 /* which leaves room to print six decimals and stay within 1e-4 */

/* One thread's scratch, aimed at one query at a time. */
typedef struct {
    const pz_model *model;
    const double *query;
    double *anchor, *lean; /* [features] */
    double base;           /* the part of the distance that all training cases share */

    /* The last verdict. */
    int class_index, flags; /* without PZ_FLAG_MISSING */
    double *probability;    /* [classes] */
    double *slack;          /* [classes], scratch */
} pz_probe;

pz_probe pz_probe_new(const pz_model *model);
void pz_probe_clear(pz_probe *probe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_probe, pz_probe_clear)

/* `query` is [features], with NaN for a missing value. */
void pz_probe_aim(pz_probe *probe, const double *query);
/* A training case's distance from the query, less `base`. */
double pz_probe_excess(const pz_probe *probe, int training_case);

/* The reference's verdict on the query that the probe is aimed at. */
void pz_probe_judge(pz_probe *probe);
/* Gives a verdict, and returns true, only if the evidence proves that the reference has the same class and
 * flags, and probabilities within the tolerance. The probe need not be aimed. */
bool pz_probe_weigh(pz_probe *probe, const pz_evidence *evidence);

#endif
