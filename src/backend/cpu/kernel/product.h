/* Multiplies rows by a panel. Each arithmetic gives a 16-bit verdict for every cell of the strip, which is
 * negative unless the cell is certainly wrong. */
#ifndef PZ_CPU_PRODUCT_H
#define PZ_CPU_PRODUCT_H

#include <math.h>

#include "backend/cpu/kernel/distance.h"

#define PAIRS (PZ_STRIP_VECTORS / 2)
#define EACH(index, count) UNROLLED for (int index = 0; (index) < (count); (index)++)

typedef struct {
    const char *panel;
    const int32_t *offset, *value, *split;
    pz_list list;
} row_terms;

INLINE shorts shorts_of(int32_t twice) {
    return (shorts)((ints){0} + twice);
}

INLINE void add_sum_16(row_terms row, int first, int end, shorts *sum) {
    for (int at = first; at < end; at++) {
        const shorts *column = (const shorts *)(row.panel + row.offset[at]);
        shorts value = shorts_of(row.value[at]);
        EACH(v, PAIRS) sum[v] += high_product(value, column[v]);
    }
}

INLINE void add_sum_32(row_terms row, int first, int end, floats *sum) {
    typedef float __attribute__((may_alias)) any_float;
    for (int at = first; at < end; at++) {
        const floats *column = (const floats *)(row.panel + row.offset[at]);
        floats value = all(((const any_float *)row.value)[at]);
        EACH(v, PZ_STRIP_VECTORS) sum[v] += value * column[v];
    }
}

/* With several rival classes, the own class's terms are taken from the strongest one's sum. */
#define SIGNED_SUM(row, sum, type, width, add, larger)                                                       \
    do {                                                                                                     \
        int first = 0;                                                                                       \
        for (int s = 0; (row).list.splits > 0 && s <= (row).list.splits; first = (row).split[s++]) {         \
            type rival[width] = {{0}};                                                                       \
            add(row, first, (row).split[s], rival);                                                          \
            EACH(v, width)(sum)[v] = larger((sum)[v], rival[v]);                                             \
        }                                                                                                    \
        add(row, first, (row).list.count, sum);                                                              \
    } while (0)

INLINE void verdicts_sum_16(row_terms row, shorts *verdict) {
    EACH(v, PAIRS) verdict[v] = (shorts){0};
    SIGNED_SUM(row, verdict, shorts, PAIRS, add_sum_16, greater_shorts);
}

INLINE void verdicts_sum_32(row_terms row, shorts *verdict) {
    floats sum[PZ_STRIP_VECTORS] = {{0}};
    SIGNED_SUM(row, sum, floats, PZ_STRIP_VECTORS, add_sum_32, greater);
    EACH(v, PAIRS) verdict[v] = (shorts)((words)sum[2 * v] >> 16 | ((words)sum[2 * v + 1] & 0xffff0000));
}

INLINE void least_sums(row_terms row, int first, int end, shorts *least) {
    EACH(v, PAIRS) least[v] = (shorts){0} + (int16_t)(2 * RIVAL_STEPS);
    for (int at = first; at < end; at++) {
        const shorts *column = (const shorts *)(row.panel + row.offset[at]);
        shorts value = shorts_of(row.value[at]);
        EACH(v, PAIRS) least[v] = lesser_shorts(least[v], value + column[v]);
    }
}

INLINE void verdicts_min_16(row_terms row, int16_t lead, shorts *verdict) {
    shorts rival[PAIRS];
    least_sums(row, 0, row.list.rivals, rival);
    least_sums(row, row.list.rivals, row.list.count, verdict);
    EACH(v, PAIRS) verdict[v] -= rival[v] + lead;
}

INLINE int charge(pz_arithmetic arithmetic, int16_t lead, pz_terms terms, const void *panel, pz_strip strip) {
    shorts dead = {0};
    for (int r = 0; r < strip.count; r++) {
        int index = strip.rows[r];
        pz_list list = terms.list[index];
        row_terms row = {panel, terms.offset + list.first, terms.value + list.first, terms.split + list.first,
                         list};
        shorts verdict[PAIRS], all_dead = ~(shorts){0}, *budget = (shorts *)(strip.budget + index * STRIP);

        int ahead = strip.rows[MIN(r + 4, strip.count - 1)];
        for (size_t byte = 0; byte < STRIP * sizeof(int16_t); byte += 64)
            __builtin_prefetch((const char *)(strip.budget + ahead * STRIP) + byte, 1);
        __builtin_prefetch(terms.offset + terms.list[ahead].first);
        __builtin_prefetch(terms.value + terms.list[ahead].first);

        if (arithmetic == PZ_SUM_16)
            verdicts_sum_16(row, verdict);
        else if (arithmetic == PZ_SUM_32)
            verdicts_sum_32(row, verdict);
        else
            verdicts_min_16(row, lead, verdict);
        EACH(v, PAIRS) {
            shorts left = budget[v] - (~((verdict[v] | budget[v]) >> 15) & strip.cost);
            budget[v] = left;
            all_dead &= left;
            dead -= left >> 15;
        }
        bool finished = negative_shorts(all_dead) == UINT32_MAX >> (32 - 2 * LANES);
        strip.live[index] &= ~(strip.bit * finished);
    }
    int alive = strip.count * STRIP;
    for (int l = 0; l < 2 * LANES; l++)
        alive -= dead[l];
    return alive;
}

static int multiply(const pz_view *view, pz_setting setting, const pz_terms *terms, const void *panel,
                    const pz_strip *strip) {
    if (setting.arithmetic == PZ_SUM_16)
        return charge(PZ_SUM_16, 0, *terms, panel, *strip);
    if (setting.arithmetic == PZ_SUM_32)
        return charge(PZ_SUM_32, 0, *terms, panel, *strip);
    /* The nearest rival must outweigh every own case being as near as the nearest of them. */
    float own_bits = log2f((float)(view->problem->cases - view->own_first));
    return charge(PZ_MIN_16, (int16_t)(own_bits * setting.steps + 2), *terms, panel, *strip);
}

#endif
