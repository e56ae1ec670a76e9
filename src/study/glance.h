#ifndef PZ_STUDY_GLANCE_H
#define PZ_STUDY_GLANCE_H

#include "pnn/reference.h"

/* The class that the reference would give for a row of exponents, if single precision makes that certain,
 * or else PZ_TIE. It takes a fraction of the time. `score` is scratch for each class. */
int pz_glance(const pz_problem *problem, int held_out, const double *distance, double *score);

#endif
