/* One subset at a time. */
#ifndef PZ_CPU_DIRECT_H
#define PZ_CPU_DIRECT_H

#include "backend/cpu/kernel/distance.h"

INLINE float sum_between(const float *values, int first, int end) {
    floats sum = {0};
    for (; first + LANES < end; first += LANES)
        sum += FLOATS(values + first);
    return sum_of(sum + either(lane_numbers() < end - first, FLOATS(values + first), all(0)));
}

static bool one_rival_wins(const pz_view *view, const float *kernel, float own_factor) {
    const pz_problem *problem = view->problem;
    float own = own_factor * sum_between(kernel, view->own_first, problem->cases);
    for (int first = 0, end = 0; first < view->own_first; first = end) {
        const int *start = problem->class_start + view->class_at[first];
        end = first + start[1] - start[0];
        if (sum_between(kernel, first, end) > own)
            return true;
    }
    return false;
}

static void judge(pz_view *view, const pz_cell *cells, int count, bool *wrong) {
    int padded = view->padded, vectors = padded / LANES;
    float own_factor = (float)(1 + view->margin * (2 * vectors + 200) * PZ_ROUNDOFF);
    float *kernel = view->scratch[0];
    const float *parts[PZ_MAX_SIZE + 1] = {view->base};
    for (int c = 0; c < count; c++) {
        int part_count =
            (int)(add_parts(view, cells[c].upper, add_parts(view, cells[c].lower, parts + 1)) - parts);
        floats least = all(PZ_FAR), lead = {0};
        for (int p = 0; p < padded; p += LANES) {
            FLOATS(kernel + p) = sum_of_parts(parts, part_count, p);
            least = lesser(least, FLOATS(kernel + p));
        }
        float nearest = least_of(least);
        for (int p = 0; p < padded; p += LANES) {
            floats value = power_of_two(greater(nearest - FLOATS(kernel + p), all(-100)));
            lead += value * greater(1 - FLOATS(view->own_far + p), all(-own_factor));
            FLOATS(kernel + p) = value;
        }
        wrong[c] = sum_of(lead) > 0;
        if (view->problem->classes > 2 && wrong[c])
            wrong[c] = one_rival_wins(view, kernel, own_factor);
    }
}

#endif
