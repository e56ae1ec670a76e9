/* Vector operations as loops over lanes, which the compiler turns into NEON or the like. */
#ifndef PZ_CPU_VECTOR_PORTABLE_H
#define PZ_CPU_VECTOR_PORTABLE_H

#include <math.h>

#define LANEWISE(type, name, expression)                                                                     \
    INLINE type name(type a, type b) {                                                                       \
        UNROLLED for (unsigned l = 0; l < sizeof a / sizeof a[0]; l++) {                                     \
            a[l] = (expression);                                                                             \
        }                                                                                                    \
        return a;                                                                                            \
    }

LANEWISE(floats, lesser, a[l] < b[l] ? a[l] : b[l])
LANEWISE(floats, greater, a[l] > b[l] ? a[l] : b[l])
LANEWISE(ints, greater_ints, a[l] > b[l] ? a[l] : b[l])
LANEWISE(shorts, lesser_shorts, a[l] < b[l] ? a[l] : b[l])
LANEWISE(shorts, greater_shorts, a[l] > b[l] ? a[l] : b[l])
/* The product over 65,536, rounded down. */
LANEWISE(shorts, high_product, (int16_t)(a[l] * b[l] >> 16))

#define PANEL_BITS 8    /* in an unsigned byte that add_byte_products takes */
#define BYTE_CYCLES 6.0 /* roughly what it costs */

/* Adds to each lane the products of its four unsigned and four signed bytes. */
INLINE ints add_byte_products(ints sum, ints natural, ints whole) {
    EACH (k, 4)
        sum += (natural >> 8 * k & 255) * ((ints)((words)whole << (24 - 8 * k)) >> 24);
    return sum;
}

INLINE void store_bytes(int8_t *bytes, ints x) {
    EACH (l, LANES)
        bytes[l] = (int8_t)x[l];
}

INLINE floats joined(half_floats low, half_floats high) {
    return (floats){low[0], low[1], high[0], high[1]};
}

INLINE floats square_root(floats x) {
    return (floats){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}

INLINE float least_of(floats x) {
    return fminf(fminf(x[0], x[1]), fminf(x[2], x[3]));
}

INLINE float most_of(floats x) {
    return -least_of(-x);
}

INLINE float sum_of(floats x) {
    return (x[0] + x[1]) + (x[2] + x[3]);
}

/* These two give a bit for each lane. */
INLINE uint32_t negative_shorts(shorts x) {
    uint32_t mask = 0;
    for (int l = 0; l < 2 * LANES; l++)
        mask |= (uint32_t)(x[l] < 0) << l;
    return mask;
}

INLINE unsigned at_most(floats a, floats b) {
    ints bits = (a <= b) & (ints){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

/* The lanes in `mask`, moved to the front. */
INLINE ints squeezed(ints x, unsigned mask) {
    ints front = x;
    for (unsigned l = 0, count = 0; l < LANES; count += mask >> l++ & 1)
        front[count] = x[l];
    return front;
}

/* Transposes LANES vectors. */
INLINE void transpose(floats *v) {
    floats a = v[0], b = v[1], c = v[2], d = v[3];
    for (int l = 0; l < LANES; l++)
        v[l] = (floats){a[l], b[l], c[l], d[l]};
}

#endif
