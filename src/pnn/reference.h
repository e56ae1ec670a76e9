/* The one double-precision scorer. Whatever a search reports was decided here. */
#ifndef PZ_PNN_REFERENCE_H
#define PZ_PNN_REFERENCE_H

#include "pnn/problem.h"

enum { PZ_TIE = -1 };

/* Scratch for one thread. */
typedef struct pz_reference pz_reference;

pz_reference *pz_reference_new(const pz_problem *problem);
void pz_reference_free(pz_reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_reference, pz_reference_free)

/* The class that case `held_out` gets from the `size` features given and the problem's kept ones: the one
 * whose score exceeds every other's by a factor of more than 1 + 1e-9, or PZ_TIE. */
int pz_reference_classify(pz_reference *reference, const int *features, int size, int held_out);

#endif
