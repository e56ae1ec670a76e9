/* Numbering of half-subsets. This header is C, OpenCL C and CUDA at once: the host and the devices must
 * agree on which features a number stands for. */
#ifndef PZ_HALF_H
#define PZ_HALF_H

#ifndef PZ_FUNCTION /* the device dialects define these first */
#include <stdint.h>
#define PZ_FUNCTION static inline
#define PZ_GLOBAL
typedef uint64_t pz_u64;
#endif

/* Every set of `least` to `most` features out of `count` neighbours, numbered by size and then in
 * colexicographic order. Neighbour n is feature origin + n * step, and step is 1 or -1. */
typedef struct {
    int origin, step, count, least, most;
} pz_family;

/* In these functions choose[k * stride + n] is the binomial coefficient "n choose k". */

/* Returns the size of member `*rank`, and turns `*rank` into its number among those of that size. */
PZ_FUNCTION int pz_half_size(PZ_GLOBAL const pz_u64 *choose, int stride, pz_family family, pz_u64 *rank) {
    int size = family.least;
    for (; size < family.most && *rank >= choose[size * stride + family.count]; size++)
        *rank -= choose[size * stride + family.count];
    return size;
}

/* Returns the last neighbour of set number `*rank` among those of `size` (at least 1) neighbours below
 * `bound`, and turns `*rank` into the number of what remains without it. */
PZ_FUNCTION int pz_half_peel(PZ_GLOBAL const pz_u64 *choose, int stride, int size, int bound, pz_u64 *rank) {
    int last = size - 1;
    while (bound - last > 1) {
        int middle = (last + bound) / 2;
        if (choose[size * stride + middle] <= *rank)
            last = middle;
        else
            bound = middle;
    }
    *rank -= choose[size * stride + last];
    return last;
}

#endif
