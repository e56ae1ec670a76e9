/* Vector types, and the few operations on them that C does not spell. The compiler's flags pick the width. */
#ifndef PZ_CPU_VECTOR_H
#define PZ_CPU_VECTOR_H

#include <stdint.h>

#if defined __AVX512BW__
#define LANES 16
#define X86(operation) _mm512_##operation
#define X86_INTEGERS __m512i
#elif defined __AVX2__
#define LANES 8
#define X86(operation) _mm256_##operation
#define X86_INTEGERS __m256i
#elif defined __SSE2__ && !defined PZ_PORTABLE_VECTORS /* define that to test other processors' code here */
#define LANES 4
#define X86(operation) _mm_##operation
#define X86_INTEGERS __m128i
#else
#define LANES 4
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is a name to declare */
#define EACH(index, count) UNROLLED for (int index = 0; (index) < (count); (index)++)
#define VECTOR(bytes, alignment) __attribute__((vector_size(bytes), aligned(alignment), may_alias))

typedef float floats VECTOR(4 * LANES, 4);
typedef int32_t ints VECTOR(4 * LANES, 4);
typedef uint32_t words VECTOR(4 * LANES, 4);
typedef int16_t shorts VECTOR(4 * LANES, 2);
typedef uint16_t unsigned_shorts VECTOR(4 * LANES, 2);
typedef double doubles VECTOR(4 * LANES, 8);
typedef float half_floats VECTOR(2 * LANES, 4);

#define FLOATS(pointer) (*(floats *)(pointer))
#define INTS(pointer) (*(ints *)(pointer))

INLINE floats all(float x) {
    return x - (floats){0};
}

INLINE ints lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return INTS(numbers);
}

INLINE floats either(ints mask, floats chosen, floats other) {
    return (floats)(((ints)chosen & mask) | ((ints)other & ~mask));
}

INLINE ints truncated(floats x) {
    return __builtin_convertvector(x, ints);
}

/* Two vectors of 16-bit numbers in 32-bit lanes become one, taking turns. */
INLINE shorts interleaved(ints even, ints odd) {
    return (shorts)((words)even | (words)odd << 16);
}

/* The first `count` of `front`, and then the first of `back`. */
INLINE doubles spliced(doubles front, const double *back, int count) {
    EACH (l, LANES / 2)
        front[l] = l < count ? front[l] : back[l - count];
    return front;
}

#ifdef X86
#include "backend/cpu/kernel/vector_x86.h"
#else
#include "backend/cpu/kernel/vector_portable.h"
#endif

/* 2^x for |x| <= 126, to within a factor of 1 +- 5e-7. The polynomial interpolates 2^f at the Chebyshev
 * nodes of [-1/2, 1/2]. */
INLINE floats power_of_two(floats x) {
    const float shifter = 0x1.8p23F;
    floats shifted = x + shifter, f = x - (shifted - shifter);
    floats p = 1.00000012F +
               f * (0.693147182F +
                    f * (0.240221068F + f * (0.0555035695F + f * (0.00967603177F + f * 0.00133908633F))));
    return (floats)((words)p + ((words)shifted << 23));
}

/* The same for |x| <= 126, to within 1 +- ROUGH_ERROR. */
#define ROUGH_ERROR 1.1e-4F
INLINE floats rough_power_of_two(floats x) {
    const float shifter = 0x1.8p23F;
    floats shifted = x + shifter, f = x - (shifted - shifter);
    floats p = 0.999924541F + f * (0.693136752F + f * (0.242639482F + f * 0.0558382832F));
    return (floats)((words)p + ((words)shifted << 23));
}

#endif
