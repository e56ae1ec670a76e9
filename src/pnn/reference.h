/* The one double-precision scorer. Whatever a search reports was decided here. */
#ifndef PZ_PNN_REFERENCE_H
#define PZ_PNN_REFERENCE_H

#include "pnn/problem.h"

enum { PZ_TIE = -1 };

/* Builds a static function for wider vectors too. */
#if defined __x86_64__ && !defined __SANITIZE_THREAD__
#define PZ_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
#else
#define PZ_EACH_PROCESSOR
#endif

/* Scratch for one thread. */
typedef struct pz_reference pz_reference;

pz_reference *pz_reference_new(const pz_problem *problem);
void pz_reference_free(pz_reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_reference, pz_reference_free)

/* The class that case `held_out` gets from the `size` features given and the problem's kept ones: the one
 * whose score exceeds every other's by a factor of more than 1 + 1e-9, or PZ_TIE. */
int pz_reference_classify(pz_reference *reference, const int *features, int size, int held_out);
/* [class], the scores behind the last classification, up to a common factor. */
const double *pz_reference_scores(const pz_reference *reference);

/* The class whose score exceeds every other's by that factor, or PZ_TIE. No score is negative. */
int pz_winner(const double *score, int classes);
int pz_winner_by(const double *score, int classes, double factor);
/* Scales scores to sum to 1, to 14 decimals. */
void pz_normalise(const double *score, int classes, double *share);

/* The reference's steps, for callers that share work between subsets. A row holds each case's exponent as
 * seen from one held-out case, and is followed by some padding. */
enum { PZ_ROW_PADDING = 4 };
/* Zeros, but infinite for the cases that are held out. */
void pz_row_begin(const pz_problem *problem, int held_out, double *distance);
/* Adds one feature. The two rows may be the same. */
void pz_row_add(pz_axis axis, int cases, const double *from, double *to);
/* Fills score[class], and leaves the row spoilt. */
void pz_row_scores(const pz_problem *problem, int held_out, double *distance, double *score);

#endif
