/* Distances in one feature and in sets of them. */
#ifndef PZ_CPU_DISTANCE_H
#define PZ_CPU_DISTANCE_H

#include "backend/cpu/kernel/vector.h"
#include "backend/cpu/kernels.h"

#define ROWS_AT_ONCE 16 /* each pass runs over this many, so that their chains of latency overlap */

/* Under PZ_MIN_16 a half's distance is capped. Two own caps are less than one rival's, who so never wins. */
#define OWN_STEPS 6000.0F
#define RIVAL_STEPS 12001.0F

/* Half a vector of distances, from `position` on. Position `wrap` is the first case. */
INLINE half_floats measure_half(pz_axis axis, int rotation, int wrap, int position) {
    doubles x = *(const doubles *)(axis.value + (position < wrap ? rotation + position : position - wrap));
    if (position < wrap && position + LANES / 2 > wrap)
        x = spliced(x, axis.value, wrap - position);
    return __builtin_convertvector(PZ_AXIS_DISTANCE(axis, x), half_floats);
}

static void measure(const pz_view *view, int feature, float *distance) {
    pz_axis axis = pz_problem_axis(view->problem, view->held_out, feature);
    int rotation = view->rotation, wrap = view->problem->cases - rotation;
    const float *stretch = view->stretch, *cap = view->cap;
    for (int p = 0, padded = view->padded; p < padded; p += LANES) {
        floats nats =
            joined(measure_half(axis, rotation, wrap, p), measure_half(axis, rotation, wrap, p + LANES / 2));
        FLOATS(distance + p) = lesser(greater(nats * FLOATS(stretch + p), all(0)), FLOATS(cap + p));
    }
}

/* Slots are mostly needed in their order. Long columns are left to the processor to foresee. */
INLINE void prefetch_feature(const pz_view *view, int feature) {
    const double *value = view->problem->value + (size_t)feature * view->problem->cases;
    for (int j = 0; j < MIN(view->problem->cases, 128); j += 8)
        __builtin_prefetch(value + j);
}

INLINE const float *distances_of(pz_view *view, int slot) {
    float *distance = view->distance + (size_t)slot * view->padded;
    if (G_UNLIKELY(view->computed_for[slot] != view->held_out)) {
        view->computed_for[slot] = view->held_out;
        prefetch_feature(view, view->feature_at[MIN(slot + 4, view->slots - 1)]);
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
    _Pragma("GCC unroll 8") for (int q = 1; q < count; q++) sum += FLOATS(parts[q] + position);
    return sum;
}

/* Runs `statement` with `constant` equal to `count`, and known to the compiler when it is small. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `constant` is a name to declare */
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
        SPECIALISED_CASE(6, constant, statement)                                                             \
        SPECIALISED_CASE(7, constant, statement)                                                             \
        SPECIALISED_CASE(8, constant, statement)                                                             \
    default: {                                                                                               \
        const int constant = (count);                                                                        \
        statement;                                                                                           \
    }                                                                                                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
