/* Multiplies lists of terms by a panel.
 *
 * `pairs` is a constant in each copy of these functions. A narrow strip takes several terms at a time, each
 * into sums of its own, so that as many chains of additions are always in flight. */
#ifndef PZ_CPU_PRODUCT_H
#define PZ_CPU_PRODUCT_H

#include <math.h>

#include "backend/cpu/kernel/bytes.h"

typedef struct {
    const char *panel;
    const int32_t *offset, *value, *split;
    pz_list list;
} row_terms;

typedef float __attribute__((may_alias)) any_float;

INLINE shorts plus_shorts(shorts a, shorts b) {
    return (shorts)((unsigned_shorts)a + (unsigned_shorts)b);
}

INLINE floats plus_floats(floats a, floats b) {
    return a + b;
}

INLINE shorts product_16(row_terms row, int at, int v) {
    return high_product((shorts)((ints){0} + row.value[at]),
                        ((const shorts *)(row.panel + row.offset[at]))[v]);
}

INLINE floats product_32(row_terms row, int at, int v) {
    return ((const any_float *)row.value)[at] * ((const floats *)(row.panel + row.offset[at]))[v];
}

INLINE shorts distance_16(row_terms row, int at, int v) {
    return (shorts)((ints){0} + row.value[at]) + ((const shorts *)(row.panel + row.offset[at]))[v];
}

/* Defines a function that joins terms [first, end) of a row into `total`. */
#define DEFINE_FOLD(name, type, vectors_per_pair, term, join, nothing)                                       \
    INLINE void name(row_terms row, int first, int end, int pairs, type total[]) {                           \
        enum { CHAINS = PZ_MAX_PAIRS * (vectors_per_pair) };                                                 \
        int width = pairs * (vectors_per_pair), at = first;                                                  \
        type chain[CHAINS];                                                                                  \
        EACH (c, CHAINS)                                                                                     \
            chain[c] = c < width ? total[c] : (nothing);                                                     \
        for (; at + CHAINS / width <= end; at += CHAINS / width) {                                           \
            EACH (c, CHAINS)                                                                                 \
                chain[c] = join(chain[c], term(row, at + c / width, c % width));                             \
        }                                                                                                    \
        for (; width < CHAINS && at < end; at++) {                                                           \
            EACH (v, width)                                                                                  \
                chain[v] = join(chain[v], term(row, at, v));                                                 \
        }                                                                                                    \
        EACH (c, CHAINS)                                                                                     \
            total[c % width] = c < width ? chain[c] : join(total[c % width], chain[c]);                      \
    }

#define FARTHEST ((shorts)((shorts){0} + (int16_t)(2 * RIVAL_STEPS)))

DEFINE_FOLD(add_16, shorts, 1, product_16, plus_shorts, (shorts){0})
DEFINE_FOLD(add_32, floats, 2, product_32, plus_floats, (floats){0})
DEFINE_FOLD(least_16, shorts, 1, distance_16, lesser_shorts, FARTHEST)

/* With several rival classes, the own class's terms are taken from the strongest one's sum. */
#define DEFINE_SIGNED_SUM(name, type, vectors_per_pair, add, larger)                                         \
    INLINE void name(row_terms row, int pairs, type sum[]) {                                                 \
        int first = 0;                                                                                       \
        EACH (v, pairs * (vectors_per_pair))                                                                 \
            sum[v] = (type){0};                                                                              \
        for (int s = 0; row.list.splits > 0 && s <= row.list.splits; first = row.split[s++]) {               \
            type rival[PZ_MAX_PAIRS * (vectors_per_pair)];                                                   \
            EACH (v, pairs * (vectors_per_pair))                                                             \
                rival[v] = (type){0};                                                                        \
            add(row, first, row.split[s], pairs, rival);                                                     \
            EACH (v, pairs * (vectors_per_pair))                                                             \
                sum[v] = larger(sum[v], rival[v]);                                                           \
        }                                                                                                    \
        add(row, first, row.list.count, pairs, sum);                                                         \
    }

DEFINE_SIGNED_SUM(verdicts_sum_16, shorts, 1, add_16, greater_shorts)
DEFINE_SIGNED_SUM(signed_sum_32, floats, 2, add_32, greater)

INLINE void verdicts_sum_32(row_terms row, int pairs, shorts *verdict) {
    floats sum[2 * PZ_MAX_PAIRS];
    signed_sum_32(row, pairs, sum);
    EACH (v, pairs)
        verdict[v] = signs_of((words)sum[2 * v], (words)sum[2 * v + 1]);
}

INLINE void verdicts_min_16(row_terms row, int pairs, int16_t lead, shorts *verdict) {
    shorts rival[PZ_MAX_PAIRS];
    EACH (v, pairs)
        rival[v] = verdict[v] = FARTHEST;
    least_16(row, 0, row.list.rivals, pairs, rival);
    least_16(row, row.list.rivals, row.list.count, pairs, verdict);
    EACH (v, pairs)
        verdict[v] -= rival[v] + lead;
}

/* Rows come in no order that the processor could foresee. */
INLINE void prefetch_row(pz_terms terms, pz_strip strip, int row, int pairs) {
    enum { LINE = 64 / sizeof(int32_t) };
    prefetch_budgets(strip, row, pairs);
    for (int at = terms.list[row].first, end = at + terms.list[row].count; at < end; at += LINE) {
        __builtin_prefetch(terms.offset + at);
        __builtin_prefetch(terms.value + at);
    }
}

INLINE int charge(pz_arithmetic arithmetic, int pairs, int16_t lead, pz_terms terms, const void *panel,
                  pz_strip strip) {
    shorts dead = {0};

    for (int r = 0; r < strip.count; r++) {
        int index = strip.rows[r];
        pz_list list = terms.list[index];
        row_terms row = {panel, terms.offset + list.first, terms.value + list.first, terms.split + list.first,
                         list};
        shorts verdict[PZ_MAX_PAIRS];
        prefetch_row(terms, strip, strip.rows[MIN(r + 4, strip.count - 1)], pairs);

        if (arithmetic == PZ_SUM_16)
            verdicts_sum_16(row, pairs, verdict);
        else if (arithmetic == PZ_SUM_32)
            verdicts_sum_32(row, pairs, verdict);
        else
            verdicts_min_16(row, pairs, lead, verdict);
        dead += charge_row(strip, index, pairs, verdict);
    }
    return count_alive(strip, pairs, dead);
}

INLINE int multiply_pairs(const pz_view *view, pz_setting setting, int pairs, const pz_terms *terms,
                          const void *panel, const pz_strip *strip) {
    if (setting.arithmetic == PZ_SUM_8)
        return view->problem->classes > 2 ? charge_dense(view, true, pairs, terms, panel, *strip)
                                          : charge_dense(view, false, pairs, terms, panel, *strip);
    if (setting.arithmetic == PZ_SUM_16)
        return charge(PZ_SUM_16, pairs, 0, *terms, panel, *strip);
    if (setting.arithmetic == PZ_SUM_32)
        return charge(PZ_SUM_32, pairs, 0, *terms, panel, *strip);
    /* The nearest rival must outweigh every own case being as near as the nearest of them. */
    float own_bits = log2f((float)(view->problem->cases - view->own_first));
    return charge(PZ_MIN_16, pairs, (int16_t)(own_bits * setting.steps + 2), *terms, panel, *strip);
}

static int multiply(const pz_view *view, pz_setting setting, const pz_terms *terms, const void *panel,
                    const pz_strip *strip) {
    return view->pairs == 1   ? multiply_pairs(view, setting, 1, terms, panel, strip)
           : view->pairs == 2 ? multiply_pairs(view, setting, 2, terms, panel, strip)
                              : multiply_pairs(view, setting, PZ_MAX_PAIRS, terms, panel, strip);
}

#endif
