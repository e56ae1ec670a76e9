/* Distances in one feature and in sets of them. */
#ifndef PZ_CPU_DISTANCE_H
#define PZ_CPU_DISTANCE_H

#include "backend/cpu/kernel/vector.h"
#include "backend/cpu/kernels.h"

#define STRIP (PZ_STRIP_VECTORS * LANES)

/* Under PZ_MIN_16 a half's distance is capped. Two own caps are less than one rival's, who so never wins. */
#define OWN_STEPS 6000.0F
#define RIVAL_STEPS 12001.0F

INLINE void measure_run(pz_axis axis, int first, int count, float *out) {
    for (int j = 0; j < count; j += LANES / 2) {
        doubles x = *(const doubles *)(axis.value + first + j);
        *(half_floats *)(out + j) = __builtin_convertvector(PZ_AXIS_DISTANCE(axis, x), half_floats);
    }
}

static void measure(const pz_view *view, int feature, float *distance) {
    pz_axis axis = pz_problem_axis(view->problem, view->held_out, feature);
    int front = view->problem->cases - view->rotation;
    float *nats = view->scratch[1];
    measure_run(axis, view->rotation, front, nats);
    measure_run(axis, 0, view->rotation, nats + front);
    for (int p = 0; p < view->padded; p += LANES) {
        floats bits = FLOATS(nats + p) * FLOATS(view->stretch + p);
        FLOATS(distance + p) = lesser(greater(bits, all(0)), FLOATS(view->cap + p));
    }
}

INLINE const float *distances_of(pz_view *view, int slot) {
    float *distance = view->distance + (size_t)slot * view->padded;
    if (G_UNLIKELY(view->computed_for[slot] != view->held_out)) {
        view->computed_for[slot] = view->held_out;
        measure(view, view->feature_at[slot], distance);
    }
    return distance;
}

/* Appends the distances of a set's features to `parts`, and returns the new end. */
INLINE const float **add_parts(pz_view *view, pz_slots set, const float **parts) {
    for (int q = 1; q <= set[0]; q++)
        *parts++ = distances_of(view, set[q]);
    return parts;
}

INLINE floats sum_of_parts(const float *const *parts, int count, int position) {
    floats sum = FLOATS(parts[0] + position);
    for (int q = 1; q < count; q++)
        sum += FLOATS(parts[q] + position);
    return sum;
}

/* Runs `statement` with `constant` equal to `count`, and known to the compiler when it is small. */
#define SPECIALISED_CASE(value, constant, statement)                                                         \
    case value: {                                                                                            \
        enum { constant = (value) };                                                                         \
        statement;                                                                                           \
    } break;
#define SPECIALISED(count, constant, statement)                                                              \
    switch (count) {                                                                                         \
        SPECIALISED_CASE(1, constant, statement)                                                             \
        SPECIALISED_CASE(2, constant, statement)                                                             \
        SPECIALISED_CASE(3, constant, statement)                                                             \
        SPECIALISED_CASE(4, constant, statement)                                                             \
        SPECIALISED_CASE(5, constant, statement)                                                             \
    default: {                                                                                               \
        const int constant = (count);                                                                        \
        statement;                                                                                           \
    }                                                                                                        \
    }

#endif
