/* PZ_SUM_8: a dense product of bytes, four training cases to a 32-bit lane, several rows at a time.
 * Rivals' values are rounded down and own ones up, and the integer sums are exact. */
#ifndef PZ_CPU_BYTES_H
#define PZ_CPU_BYTES_H

#include "backend/cpu/kernel/budget.h"
#include "backend/cpu/kernel/distance.h"

enum { SUM_REGISTERS = LANES == 16 ? 24 : 12, MOST_ROWS = 6 };

/* Kernel values from 0 up to but not including 2^bits - 1. */
INLINE ints byte_values(floats beyond, int bits) {
    float top = (bits == 8 ? 7.994F : 6.988F);
    return truncated(rough_power_of_two(greater(top - beyond, all(-20))));
}

INLINE float measure_dense_row(const pz_view *view, const float *const *parts, int count, float *distance) {
    floats least = all(PZ_FAR);
    for (int p = 0, padded = view->padded; p < padded; p += LANES) {
        FLOATS(distance + p) = sum_of_parts(parts, count, p);
        least = lesser(least, FLOATS(distance + p));
    }
    return least_of(least);
}

/* Row r gets `padded` signed bytes at terms->value + r * padded / 4. A rival's value is lowered by enough to
 * cover the errors of the rough powers, here and in the panel. */
static void list_dense_rows(pz_view *view, const pz_slots *halves, const int *rows, int count,
                            const pz_terms *terms) {
    const float *parts[PZ_MAX_SIZE + 1] = {view->base};
    int padded = view->padded, group = padded <= 256 ? ROWS_AT_ONCE : 1;
    float *distance = (float *)terms->offset;
    for (const int *row = rows, *end = rows + count; row < end; row += group) {
        int some = (int)MIN(group, end - row);
        float nearest[ROWS_AT_ONCE];
        for (int r = 0; r < some; r++) {
            int part_count = (int)(add_parts(view, halves[row[r]], parts + 1) - parts);
            SPECIALISED(part_count, PARTS,
                        nearest[r] = measure_dense_row(view, parts, PARTS, distance + r * padded))
            terms->list[row[r]] = (pz_list){.count = padded};
        }
        for (int p = 0; p < padded; p += LANES) {
            ints own = FLOATS(view->own_far + p) > 0;
            floats lift = either(own, all(0), all(8 * ROUGH_ERROR));
            for (int r = 0; r < some; r++) {
                ints value = byte_values(FLOATS(distance + r * padded + p) - nearest[r] + lift, 7) ^ own;
                store_bytes((int8_t *)terms->value + (size_t)row[r] * padded + p, value);
            }
        }
    }
}

/* `distance` is [position], and `values` [position / 4][2 * pairs]. */
static void fill_sum_8(const pz_view *view, const floats *distance, floats nearest, words *values) {
    int stride = 2 * view->pairs, own_first = view->own_first;
    for (int p = 0; p < view->problem->cases; p += 4) {
        words four = {0};
        EACH (k, 4)
            four |= (words)(byte_values(distance[p + k] - nearest, PANEL_BITS) + (p + k >= own_first))
                    << 8 * k;
        values[p / 4 * stride] = four;
    }
}

INLINE void add_quad(const int32_t *const *row, int rows, int width, const ints *panel, int quad,
                     uint32_t mask, ints *sum) {
    ints value[MOST_ROWS];
    EACH (r, rows)
        value[r] = ((ints){0} + row[r][quad]) & (int32_t)mask;
    EACH (v, width) {
        ints column = panel[quad * width + v];
        EACH (r, rows)
            sum[r * width + v] = add_byte_products(sum[r * width + v], column, value[r]);
    }
}

/* Adds positions [first, end), which need not begin or end with a lane. */
INLINE void add_positions(const int32_t *const *row, int rows, int width, const ints *panel, int first,
                          int end, ints *sum) {
    uint32_t mask = UINT32_MAX << 8 * (first & 3);
    int quad = first >> 2, last = (end - 1) >> 2;
    if (quad < last) {
        add_quad(row, rows, width, panel, quad++, mask, sum);
        mask = UINT32_MAX;
    }
    for (; quad < last; quad++)
        add_quad(row, rows, width, panel, quad, UINT32_MAX, sum);
    add_quad(row, rows, width, panel, last, mask & UINT32_MAX >> 8 * (-end & 3), sum);
}

/* With several rival classes, the own class's terms are taken from the strongest one's sum. */
INLINE void signed_sums_8(const pz_view *view, bool many, const int32_t *const *row, int rows, int width,
                          const ints *panel, ints *sum) {
    EACH (s, rows * width)
        sum[s] = (ints){0};
    if (!many) {
        for (int quad = 0, quads = (view->problem->cases + 3) / 4; quad < quads; quad++)
            add_quad(row, rows, width, panel, quad, UINT32_MAX, sum);
        return;
    }
    for (int first = 0, end = 0; first < view->own_first; first = end) {
        ints rival[SUM_REGISTERS];
        EACH (s, rows * width)
            rival[s] = (ints){0};
        end = view->class_end[first];
        add_positions(row, rows, width, panel, first, end, rival);
        EACH (s, rows * width)
            sum[s] = greater_ints(sum[s], rival[s]);
    }
    add_positions(row, rows, width, panel, view->own_first, view->problem->cases, sum);
}

INLINE int charge_dense(const pz_view *view, bool many, int pairs, const pz_terms *terms, const ints *panel,
                        pz_strip strip) {
    const int width = 2 * pairs, rows = CLAMP(SUM_REGISTERS / width / (many ? 2 : 1), 1, MOST_ROWS);
    shorts dead = {0};
    for (int first = 0; first < strip.count; first += rows) {
        const int32_t *row[MOST_ROWS];
        ints sum[SUM_REGISTERS];
        EACH (r, rows) {
            row[r] = terms->value + (size_t)strip.rows[MIN(first + r, strip.count - 1)] * (view->padded / 4);
            prefetch_budgets(strip, strip.rows[MIN(first + 2 * rows + r, strip.count - 1)], pairs);
        }
        signed_sums_8(view, many, row, rows, width, panel, sum);
        EACH (r, rows) {
            shorts verdict[PZ_MAX_PAIRS];
            EACH (v, pairs)
                verdict[v] = signs_of((words)sum[r * width + 2 * v], (words)sum[r * width + 2 * v + 1]);
            if (first + r < strip.count)
                dead += charge_row(strip, strip.rows[first + r], pairs, verdict);
        }
    }
    return count_alive(strip, pairs, dead);
}

#endif
