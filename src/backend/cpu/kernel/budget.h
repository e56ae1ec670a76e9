/* Every arithmetic gives each cell of a strip a 16-bit verdict, which is negative unless the cell is
 * certainly wrong. These functions charge the verdicts to the budgets. */
#ifndef PZ_CPU_BUDGET_H
#define PZ_CPU_BUDGET_H

#include "backend/cpu/kernel/vector.h"
#include "backend/cpu/kernels.h"

/* The upper halves of the sums of even and of odd columns, in the columns' order. */
INLINE shorts signs_of(words even, words odd) {
    return (shorts)(even >> 16 | (odd & 0xffff0000));
}

INLINE void prefetch_budgets(pz_strip strip, int row, int pairs) {
    for (size_t byte = 0; byte < pairs * sizeof(shorts); byte += 64)
        __builtin_prefetch((const char *)((const shorts *)strip.budget + row * pairs) + byte, 1);
}

/* Returns how many of the row's cells are dead, spread over the lanes. */
INLINE shorts charge_row(pz_strip strip, int row, int pairs, const shorts *verdict) {
    shorts dead = {0}, all_dead = ~dead, *budget = (shorts *)strip.budget + row * pairs;
    EACH (v, pairs) {
        shorts left = budget[v] - (~((verdict[v] | budget[v]) >> 15) & strip.cost);
        budget[v] = left;
        all_dead &= left;
        dead -= left >> 15;
    }
    bool finished = negative_shorts(all_dead) == UINT32_MAX >> (32 - 2 * LANES);
    strip.live[row] &= ~(strip.bit * finished);
    return dead;
}

INLINE int count_alive(pz_strip strip, int pairs, shorts dead) {
    int alive = strip.count * pairs * 2 * LANES;
    for (int l = 0; l < 2 * LANES; l++)
        alive -= dead[l];
    return alive;
}

#endif
