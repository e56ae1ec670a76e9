/* Turns rows into lists of terms: first as distances beyond the nearest rival, then as values. */
#ifndef PZ_CPU_ROWS_H
#define PZ_CPU_ROWS_H

#include <math.h>
#include <string.h>

#include "backend/cpu/kernel/bytes.h"

#define ONE_AS_BITS (127 * 0x1p23F)

INLINE int panel_step(const pz_view *view, pz_arithmetic arithmetic) {
    return view->pairs * (int)sizeof(floats) * (arithmetic == PZ_SUM_32 ? 2 : 1);
}

/* Writes a row's distances and returns that of its nearest rival. */
INLINE float measure_row(const pz_view *view, const float *const *parts, int count, float *distance) {
    const float *own_far = view->own_far;
    floats least = all(PZ_FAR);
    for (int p = 0, padded = view->padded; p < padded; p += LANES) {
        floats sum = sum_of_parts(parts, count, p);
        FLOATS(distance + p) = sum;
        least = lesser(least, sum + FLOATS(own_far + p));
    }
    return least_of(least);
}

INLINE int append(int32_t *value, int32_t *offset, int count, floats beyond, ints offsets, unsigned near) {
    INTS(value + count) = squeezed((ints)beyond, near);
    INTS(offset + count) = squeezed(offsets, near);
    return count + __builtin_popcount(near);
}

/* The distance of one term that stands for all the own cases out of reach: by Cauchy and Schwarz, the root
 * of `squares`, their kernel values squared in units of the value at the reach. A float's bits, read as an
 * integer, are its logarithm to within 0.087. */
INLINE float distance_of_rest(pz_setting setting, floats squares, float own_bits) {
    if (setting.arithmetic == PZ_MIN_16)
        return setting.reach;
    float sum = sum_of(squares) + 0x1p-60F;
    int32_t bits = 0;
    memcpy(&bits, &sum, sizeof bits);
    float most_log = ((float)bits - ONE_AS_BITS) * 0x1p-23F + 0.1F;
    return MIN(setting.reach - (most_log + own_bits) / 2, PZ_SUM_REACH);
}

/* The list may overwrite `distance`, as it never runs ahead of it. */
INLINE void select_terms(const pz_view *view, pz_setting setting, const float *distance, float nearest,
                         float own_bits, pz_list *list, const pz_terms *terms) {
    int32_t *value = terms->value + list->first, *offset = terms->offset + list->first;
    int step = panel_step(view, setting.arithmetic), own_first = view->own_first, padded = view->padded;
    int count = 0, p = 0;
    const float *own_far = view->own_far;
    ints offsets = lane_numbers() * step;
    floats reach = all(setting.reach), squares = {0};
    for (; p + LANES <= own_first; p += LANES, offsets += LANES * step) {
        floats beyond = FLOATS(distance + p) - nearest;
        count = append(value, offset, count, beyond, offsets, at_most(beyond, reach));
    }
    unsigned last_rivals = at_most(FLOATS(distance + p) - nearest, reach) & ((1U << (own_first - p)) - 1);
    list->rivals = count + __builtin_popcount(last_rivals);
    for (; p < padded; p += LANES, offsets += LANES * step) {
        floats beyond = FLOATS(distance + p) - nearest;
        count = append(value, offset, count, beyond, offsets, at_most(beyond, reach));
        /* An integer, read as a float's bits, is at least 2 to the power that it stands for. */
        floats excess = beyond - reach;
        floats square = (floats)truncated(ONE_AS_BITS - 0x1p24F * lesser(greater(excess, all(0)), all(30)));
        squares += either(lesser(excess, FLOATS(own_far + p)) > 0, square, all(0));
    }
    FLOATS(value + count) =
        either(lane_numbers() == 0, all(distance_of_rest(setting, squares, own_bits)), all(PZ_FAR));
    offset[count] = padded * step;
    list->count = count + 1;
    list->splits = 0;
}

INLINE floats signed_value(const int32_t *value, int at, int rivals, float own_factor, bool rough) {
    floats exponent = lesser(greater(-FLOATS(value + at), all(-100)), all(rough ? 100 : 120));
    floats factor = either(lane_numbers() < rivals - at, all(1), all(-own_factor));
    return factor * (rough ? rough_power_of_two(exponent) : power_of_two(exponent));
}

INLINE ints twice(ints x) {
    return (ints)interleaved(x & 0xffff, x);
}

INLINE void value_sum_32(const pz_view *view, const pz_list *list, int32_t *value) {
    float own_factor = (float)(1 + view->margin * (2 * list->count + 400) * PZ_ROUNDOFF);
    for (int at = 0; at < list->count; at += LANES)
        FLOATS(value + at) = signed_value(value, at, list->rivals, own_factor, false);
}

/* Scales the values so that no sum of their products can overflow, and rounds them all down. */
INLINE void value_sum_16(const pz_list *list, int32_t *value) {
    floats sum = {0}, most = {0};
    for (int at = 0; at < list->count; at += LANES) {
        floats x = signed_value(value, at, list->rivals, 1 + 5 * ROUGH_ERROR, true);
        FLOATS(value + at) = x;
        sum += greater(x, -x);
        most = greater(most, greater(x, -x));
    }
    float room = (float)(65000 - 3 * list->count);
    float scale = 1 / MAX(most_of(most) * (1.0F / 32700), sum_of(sum) / room);
    for (int at = 0; at < list->count; at += LANES)
        INTS(value + at) = twice(truncated(FLOATS(value + at) * scale) + (INTS(value + at) >> 31));
}

INLINE void value_min_16(pz_setting setting, const pz_list *list, int32_t *value) {
    floats least = {0};
    for (int at = 0; at < list->count; at += LANES)
        least = lesser(least, FLOATS(value + at));
    float nearest = least_of(least);
    for (int at = 0; at < list->count; at += LANES) {
        floats steps = (FLOATS(value + at) - nearest) * setting.steps;
        floats rival = lesser(steps + 1, all(RIVAL_STEPS)), own = lesser(steps, all(OWN_STEPS));
        INTS(value + at) = twice(truncated(either(lane_numbers() < list->rivals - at, rival, own)));
    }
}

INLINE void split_rivals(const pz_view *view, int step, pz_list *list, const pz_terms *terms) {
    const int32_t *offset = terms->offset + list->first;
    int32_t *split = terms->split + list->first;
    int splits = 0, shift = __builtin_ctz(step);
    for (int at = 1, before = view->class_end[offset[0] >> shift]; at < list->rivals; at++) {
        int class = view->class_end[offset[at] >> shift];
        split[splits] = at;
        splits += class != before;
        before = class;
    }
    split[splits] = list->rivals;
    list->splits = splits;
}

static void list_rows(pz_view *view, pz_setting setting, const pz_slots *halves, const int *rows, int count,
                      const pz_terms *terms) {
    if (setting.arithmetic == PZ_SUM_8) {
        list_dense_rows(view, halves, rows, count, terms);
        return;
    }
    const float *parts[PZ_MAX_SIZE + 1] = {view->base};
    /* A 16-bit panel holds the root of the own class's mean square, which fits, in place of their sum's. */
    float own_bits =
        setting.arithmetic == PZ_SUM_16 ? log2f((float)(view->problem->cases - view->own_first)) : 0;
    int first = 0, group = view->padded <= 256 ? ROWS_AT_ONCE : 1;
    for (const int *row = rows, *end = rows + count; row < end; row += group) {
        int some = (int)MIN(group, end - row), room = view->padded + 2 * LANES;
        float *distance = (float *)terms->value + first, nearest[ROWS_AT_ONCE];
        for (int r = 0; r < some; r++) {
            int part_count = (int)(add_parts(view, halves[row[r]], parts + 1) - parts);
            SPECIALISED(part_count, PARTS, nearest[r] = measure_row(view, parts, PARTS, distance + r * room))
        }
        for (int r = 0; r < some; r++) {
            pz_list *list = &terms->list[row[r]];
            list->first = first;
            select_terms(view, setting, distance + r * room, nearest[r], own_bits, list, terms);
            first += (list->count + LANES - 1) / LANES * LANES;
        }
        for (int r = 0; r < some; r++) {
            pz_list *list = &terms->list[row[r]];
            if (setting.arithmetic == PZ_MIN_16)
                value_min_16(setting, list, terms->value + list->first);
            else if (setting.arithmetic == PZ_SUM_16)
                value_sum_16(list, terms->value + list->first);
            else
                value_sum_32(view, list, terms->value + list->first);
            if (view->problem->classes > 2 && setting.arithmetic != PZ_MIN_16)
                split_rivals(view, panel_step(view, setting.arithmetic), list, terms);
        }
    }
}

#endif
