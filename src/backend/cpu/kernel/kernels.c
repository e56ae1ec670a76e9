/* Compiled once for each instruction set, with PZ_ISA as its name. */
#include "backend/cpu/kernel/direct.h"
#include "backend/cpu/kernel/panel.h"
#include "backend/cpu/kernel/product.h"
#include "backend/cpu/kernel/rows.h"

static float spin(long rounds, float x) {
    floats sums[12], total = {0};
    UNROLLED for (int s = 0; s < 12; s++) {
        sums[s] = all((float)s);
    }
    for (long r = 0; r < rounds; r++) {
        UNROLLED for (int s = 0; s < 12; s++) {
            sums[s] = sums[s] * x + x;
        }
    }
    UNROLLED for (int s = 0; s < 12; s++) {
        total += sums[s];
    }
    return sum_of(total);
}

const pz_kernels G_PASTE(pz_kernels_, PZ_ISA) = {
    G_STRINGIFY(PZ_ISA), LANES, BYTE_CYCLES, measure, list_rows, build_panel, multiply, judge, spin,
};
