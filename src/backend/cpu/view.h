/* The training cases as seen from one held-out case, in single precision and rounded in its favour.
 *
 * Distances are in bits: a case at distance d has a kernel value of 2^-d. Cases are rotated so that the
 * own class comes last, and an index into that order is a position:
 *
 *     | a rival class | another rival | the own class | padding |
 *     0                               own_first       cases     padded
 *
 * docs/margin.md derives the allowances for rounding. */
#ifndef PZ_CPU_VIEW_H
#define PZ_CPU_VIEW_H

#include <stdint.h>

#include "pnn/problem.h"

#define PZ_FAR 1e35F /* the distance of held-out cases and of padding */
#define PZ_ROUNDOFF 0x1p-24
enum { PZ_CELLS_AT_ONCE = 8 };

/* A set of features: its size, then the slot of each. */
typedef const int *pz_slots;

typedef struct pz_kernels pz_kernels;

typedef struct {
    const pz_problem *problem;
    const pz_kernels *kernels;
    double margin;
    int padded;
    int pairs; /* of float vectors, in the width of a strip */

    int held_out, own_first;
    int rotation; /* the case at position 0 */
    /* All [padded]. */
    float *base;    /* the distance in the kept features, and the class's weight as a distance */
    float *own_far; /* 0 for a rival, PZ_FAR for the others */
    float *stretch; /* turns nats into bits, and rounds own distances down and the others up */
    float *cap;     /* on one feature's distance */
    float *zero;
    int *class_end; /* the position after the last of the same class */
    float *scratch; /* that many for each of PZ_CELLS_AT_ONCE */
    double *weight; /* [classes] */

    /* Each feature in use has a slot, whose distances are computed when they are first needed. */
    int slots, capacity;
    int *slot_of;      /* [features], or -1 */
    int *feature_at;   /* [capacity] */
    int *computed_for; /* [capacity], a held-out case */
    float *distance;   /* [capacity][padded] */
} pz_view;

pz_view *pz_view_new(const pz_problem *problem, const pz_kernels *kernels, double margin);
void pz_view_free(pz_view *view);

void pz_view_hold_out(pz_view *view, int held_out);

/* Writes `features` as pz_slots, which stay valid until the slots are cleared. */
void pz_view_assign_slots(pz_view *view, const int *features, int size, int *slots);
void pz_view_clear_slots(pz_view *view);

#endif
