/* Builds the panel of one strip, two vectors of columns at a time. The first of a pair holds the even
 * columns and the second the odd ones, so that interleaving their 16-bit halves restores the order. */
#ifndef PZ_CPU_PANEL_H
#define PZ_CPU_PANEL_H

#include <math.h>

#include "backend/cpu/kernel/bytes.h"

/* Float kernel values run from 2^TOP down to 2^BOTTOM, so no product with a row's is denormal. */
#define TOP 50.0F
#define BOTTOM (-40.0F)

/* Writes the distances of every other column to out[position * stride], and returns each one's least. */
INLINE floats transpose_parts(const pz_view *view, const float *const *parts, int count, floats *out,
                              int stride) {
    floats least = all(PZ_FAR);
    const float *base = view->base;
    for (int p = 0, padded = view->padded; p < padded; p += LANES) {
        floats block[LANES], absent = either(FLOATS(base + p) >= PZ_FAR, all(PZ_FAR), all(0));
        UNROLLED for (int l = 0; l < LANES; l++) {
            block[l] = sum_of_parts(parts + l * count, count, p) + absent;
        }
        transpose(block);
        UNROLLED for (int l = 0; l < LANES; l++) {
            out[(p + l) * stride] = block[l];
        }
        UNROLLED for (int width = LANES / 2; width > 0; width /= 2) {
            UNROLLED for (int l = 0; l < width; l++) {
                block[l] = lesser(block[l], block[l + width]);
            }
        }
        least = lesser(least, block[0]);
    }
    return least;
}

static floats measure_columns(pz_view *view, const pz_slots *columns, floats *out, int stride) {
    const float *parts[LANES * PZ_MAX_SIZE / 2];
    int count = 1;
    for (int l = 0; l < LANES; l++)
        count = MAX(count, columns[2 * l][0]);
    for (int l = 0; l < LANES; l++)
        for (const float **part = add_parts(view, columns[2 * l], parts + l * count);
             part < parts + (l + 1) * count;)
            *part++ = view->zero;
    SPECIALISED(count, PARTS, return transpose_parts(view, parts, PARTS, out, stride))
    g_assert_not_reached();
}

/* Rounds a rival's value down, to 0 where it is out of range, and an own one up. */
static void fill_sum_32(const pz_view *view, floats *values, floats nearest) {
    int p = 0, pairs = view->pairs;
    for (; p < view->own_first; p++) {
        floats exponent = TOP + (nearest - values[p * 2 * pairs]);
        values[p * 2 * pairs] =
            either(exponent > BOTTOM, power_of_two(greater(exponent, all(BOTTOM))), all(0));
    }
    floats squares = {0};
    for (; p < view->problem->cases; p++) {
        floats value = power_of_two(greater(TOP + (nearest - values[p * 2 * pairs]), all(BOTTOM)));
        values[p * 2 * pairs] = value;
        squares += value * value;
    }
    values[view->padded * 2 * pairs] = square_root(squares);
}

INLINE floats value_of(floats distance, floats nearest) {
    return rough_power_of_two(greater(14.99F + (nearest - distance), all(-20)));
}

static void fill_sum_16(const pz_view *view, const floats *distance, const floats *nearest, shorts *values) {
    int p = 0, pairs = view->pairs, own_first = view->own_first, cases = view->problem->cases;
    floats squares[2] = {{0}, {0}}, even_nearest = nearest[0], odd_nearest = nearest[1];
    for (; p < own_first; p++)
        values[p * pairs] = interleaved(truncated(value_of(distance[2 * p], even_nearest)),
                                        truncated(value_of(distance[2 * p + 1], odd_nearest)));
    for (; p < cases; p++) {
        floats even = value_of(distance[2 * p], even_nearest),
               odd = value_of(distance[2 * p + 1], odd_nearest);
        values[p * pairs] = interleaved(truncated(even), truncated(odd)) + 1;
        squares[0] += even * even;
        squares[1] += odd * odd;
    }
    float share = 1 / (float)(cases - own_first);
    values[view->padded * pairs] =
        interleaved(truncated(square_root(squares[0] * share)), truncated(square_root(squares[1] * share))) +
        1;
}

static void fill_min_16(const pz_view *view, float steps, const floats *distance, const floats *nearest,
                        shorts *values) {
    int pairs = view->pairs;
    shorts own_least = (shorts){0} + (int16_t)OWN_STEPS;
    for (int p = 0; p < view->problem->cases; p++) {
        bool rival = p < view->own_first;
        floats cap = all(rival ? RIVAL_STEPS : OWN_STEPS), up = all(rival ? 1 : 0);
        shorts both = interleaved(truncated(lesser((distance[2 * p] - nearest[0]) * steps + up, cap)),
                                  truncated(lesser((distance[2 * p + 1] - nearest[1]) * steps + up, cap)));
        values[p * pairs] = both;
        if (!rival)
            own_least = lesser_shorts(own_least, both);
    }
    values[view->padded * pairs] = own_least;
}

static void build_panel(pz_view *view, pz_setting setting, const pz_slots *columns, void *panel) {
    int pairs = view->pairs;
    /* One pair's distances wait behind the 16-bit values. */
    floats *spare = (floats *)panel + (view->padded + 1) * pairs;
    for (int pair = 0; pair < pairs; pair++) {
        floats nearest[2];
        for (int odd = 0; odd < 2; odd++) {
            const pz_slots *every_other = columns + 2 * LANES * pair + odd;
            floats *values = (floats *)panel + 2 * pair + odd;
            if (setting.arithmetic == PZ_SUM_32)
                fill_sum_32(view, values, measure_columns(view, every_other, values, 2 * pairs));
            else if (setting.arithmetic == PZ_SUM_8)
                fill_sum_8(view, spare, measure_columns(view, every_other, spare, 1), (words *)values);
            else
                nearest[odd] = measure_columns(view, every_other, spare + odd, 2);
        }
        if (setting.arithmetic == PZ_SUM_16)
            fill_sum_16(view, spare, nearest, (shorts *)panel + pair);
        else if (setting.arithmetic == PZ_MIN_16)
            fill_min_16(view, setting.steps, spare, nearest, (shorts *)panel + pair);
    }
}

#endif
