/* One subset at a time. */
#ifndef PZ_CPU_DIRECT_H
#define PZ_CPU_DIRECT_H

#include <math.h>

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
    if (own < 0.999F) /* so the nearest case, whose value is 1, is a rival */
        return true;
    for (int first = 0, end = 0; first < view->own_first; first = end) {
        end = view->class_end[first];
        if (sum_between(kernel, first, end) > own)
            return true;
    }
    return false;
}

/* Writes the distances, and gives the least of the rivals' and of all. */
INLINE void measure_cell(const pz_view *view, const float *const *parts, int count, float *distance,
                         float *least) {
    const float *own_far = view->own_far;
    floats any = all(PZ_FAR), rival = any;
    for (int p = 0, padded = view->padded; p < padded; p += LANES) {
        floats sum = sum_of_parts(parts, count, p);
        FLOATS(distance + p) = sum;
        any = lesser(any, sum);
        rival = lesser(rival, sum + FLOATS(own_far + p));
    }
    least[0] = least_of(rival);
    least[1] = least_of(any);
}

/* Replaces the distances with kernel values. */
INLINE bool is_wrong(const pz_view *view, float *kernel, float nearest, float own_factor) {
    const float *own_far = view->own_far;
    floats lead = {0};
    for (int p = 0, padded = view->padded; p < padded; p += LANES) {
        floats value = power_of_two(greater(nearest - FLOATS(kernel + p), all(-100)));
        lead += value * greater(1 - FLOATS(own_far + p), all(-own_factor));
        FLOATS(kernel + p) = value;
    }
    bool outweighed = sum_of(lead) > 0; /* by all the rival classes together */
    return view->problem->classes == 2 ? outweighed : outweighed && one_rival_wins(view, kernel, own_factor);
}

static void judge(pz_view *view, const pz_cell *cells, int count, bool *wrong) {
    int vectors = view->padded / LANES, group = view->padded <= 256 ? PZ_CELLS_AT_ONCE : 1;
    float own_factor = (float)(1 + view->margin * (2 * vectors + 200) * PZ_ROUNDOFF);
    /* When the nearest rival lies this far beyond an own case, the rivals cannot add up to more. */
    float hopeless = log2f((float)view->own_first);
    const float *parts[PZ_MAX_SIZE + 1] = {view->base};
    for (int first = 0; first < count; first += group) {
        float least[PZ_CELLS_AT_ONCE][2];
        int open[PZ_CELLS_AT_ONCE], open_count = 0;
        for (int c = 0; c < MIN(group, count - first); c++) {
            pz_cell cell = cells[first + c];
            int part_count =
                (int)(add_parts(view, cell.upper, add_parts(view, cell.lower, parts + 1)) - parts);
            SPECIALISED(part_count, PARTS,
                        measure_cell(view, parts, PARTS, view->scratch + c * view->padded, least[c]))
            wrong[first + c] = false;
            open[open_count] = c;
            open_count += least[c][0] - least[c][1] <= hopeless;
        }
        for (const int *c = open; c < open + open_count; c++)
            wrong[first + *c] = is_wrong(view, view->scratch + *c * view->padded, least[*c][1], own_factor);
    }
}

#endif
