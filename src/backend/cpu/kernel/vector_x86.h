/* The operations of vector_portable.h, which describes them, in x86 instructions. */
#ifndef PZ_CPU_VECTOR_X86_H
#define PZ_CPU_VECTOR_X86_H

#include <immintrin.h>
#include <string.h>

/* NOLINTBEGIN(portability-simd-intrinsics) */

INLINE floats lesser(floats a, floats b) {
    return X86(min_ps)(a, b);
}

INLINE floats greater(floats a, floats b) {
    return X86(max_ps)(a, b);
}

INLINE floats square_root(floats x) {
    return X86(sqrt_ps)(x);
}

INLINE shorts lesser_shorts(shorts a, shorts b) {
    return (shorts)X86(min_epi16)((X86_INTEGERS)a, (X86_INTEGERS)b);
}

INLINE shorts greater_shorts(shorts a, shorts b) {
    return (shorts)X86(max_epi16)((X86_INTEGERS)a, (X86_INTEGERS)b);
}

INLINE ints greater_ints(ints a, ints b) {
#if LANES > 4
    return (ints)X86(max_epi32)((X86_INTEGERS)a, (X86_INTEGERS)b);
#else
    return (ints)either(a > b, (floats)a, (floats)b);
#endif
}

INLINE shorts high_product(shorts a, shorts b) {
    return (shorts)X86(mulhi_epi16)((X86_INTEGERS)a, (X86_INTEGERS)b);
}

#ifdef __AVX512VNNI__
#define PANEL_BITS 8
#define BYTE_CYCLES 0.5
INLINE ints add_byte_products(ints sum, ints natural, ints whole) {
    /* Given the intrinsic, GCC 12 copies every sum to another register and back. */
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(natural), "v"(whole));
    return sum;
}
#elif LANES > 4
#define PANEL_BITS 7 /* so that two products fit in 16 bits */
#define BYTE_CYCLES 1.1
INLINE ints add_byte_products(ints sum, ints natural, ints whole) {
    X86_INTEGERS twos = X86(maddubs_epi16)((X86_INTEGERS)natural, (X86_INTEGERS)whole);
    return sum + (ints)X86(madd_epi16)(twos, X86(set1_epi16)(1));
}
#else
#define PANEL_BITS 8
#define BYTE_CYCLES 2.0
INLINE ints add_byte_products(ints sum, ints natural, ints whole) {
    shorts low = (shorts)((unsigned_shorts)whole << 8) >> 8, high = (shorts)whole >> 8;
    return sum + (ints)_mm_madd_epi16((__m128i)((unsigned_shorts)natural & 255), (__m128i)low) +
           (ints)_mm_madd_epi16((__m128i)((unsigned_shorts)natural >> 8), (__m128i)high);
}
#endif

#if LANES == 16

INLINE floats joined(half_floats low, half_floats high) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
}

INLINE void store_bytes(int8_t *bytes, ints x) {
    _mm_storeu_si128((__m128i *)bytes, _mm512_cvtepi32_epi8((__m512i)x));
}

#define FOLD(name, operation)                                                                                \
    INLINE float name(floats x) {                                                                            \
        return _mm512_reduce_##operation(x);                                                                 \
    }

INLINE uint32_t negative_shorts(shorts x) {
    return _mm512_movepi16_mask((__m512i)x);
}

INLINE unsigned at_most(floats a, floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

INLINE ints squeezed(ints x, unsigned mask) {
    return (ints)_mm512_mask_compress_epi32((__m512i)x, (__mmask16)mask, (__m512i)x);
}

INLINE void transpose_quarters(floats *a, floats *b, floats *c, floats *d) {
    floats ab_even = _mm512_shuffle_f32x4(*a, *b, 0x88), ab_odd = _mm512_shuffle_f32x4(*a, *b, 0xdd);
    floats cd_even = _mm512_shuffle_f32x4(*c, *d, 0x88), cd_odd = _mm512_shuffle_f32x4(*c, *d, 0xdd);
    *a = _mm512_shuffle_f32x4(ab_even, cd_even, 0x88);
    *b = _mm512_shuffle_f32x4(ab_odd, cd_odd, 0x88);
    *c = _mm512_shuffle_f32x4(ab_even, cd_even, 0xdd);
    *d = _mm512_shuffle_f32x4(ab_odd, cd_odd, 0xdd);
}

#else

#if LANES == 8
#define FOUR_OF(operation, x) _mm_##operation(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1))
#else
#define FOUR_OF(operation, x) (x)
#endif

#define FOLD(name, operation)                                                                                \
    INLINE float name(floats x) {                                                                            \
        __m128 four = FOUR_OF(operation, x), two = _mm_##operation(four, _mm_movehl_ps(four, four));         \
        return _mm_cvtss_f32(_mm_##operation(two, _mm_shuffle_ps(two, two, 1)));                             \
    }

INLINE uint32_t negative_shorts(shorts x) {
    __m128i bytes = _mm_packs_epi16(((const __m128i *)&x)[0],
                                    LANES == 8 ? ((const __m128i *)&x)[LANES / 8] : _mm_setzero_si128());
    return (uint32_t)_mm_movemask_epi8(bytes);
}

INLINE floats joined(half_floats low, half_floats high) {
#if LANES == 8
    return _mm256_set_m128(high, low);
#else
    return (floats){low[0], low[1], high[0], high[1]};
#endif
}

INLINE void store_bytes(int8_t *bytes, ints x) {
    __m128i halves = _mm_packs_epi32(((const __m128i *)&x)[0], ((const __m128i *)&x)[LANES / 8]);
    __m128i packed = _mm_packs_epi16(halves, halves);
    memcpy(bytes, &packed, LANES);
}

INLINE unsigned at_most(floats a, floats b) {
    return (unsigned)X86(movemask_ps)((floats)(a <= b));
}

/* Entry `mask` lists the numbers of its set bits, a byte each, lowest first. */
#define BIT(mask, n) ((mask) >> (n)&1)
#define BELOW(mask, n) __builtin_popcount((mask) & ((1 << (n)) - 1))
#define PICK(mask, n) ((uint64_t)(BIT(mask, n) * (n)) << 8 * BELOW(mask, n))
#define PICKS_1(m) PICK(m, 1) | PICK(m, 2) | PICK(m, 3) | PICK(m, 4) | PICK(m, 5) | PICK(m, 6) | PICK(m, 7)
#define PICKS_4(m) PICKS_1(m), PICKS_1((m) + 1), PICKS_1((m) + 2), PICKS_1((m) + 3)
#define PICKS_16(m) PICKS_4(m), PICKS_4((m) + 4), PICKS_4((m) + 8), PICKS_4((m) + 12)
#define PICKS_64(m) PICKS_16(m), PICKS_16((m) + 16), PICKS_16((m) + 32), PICKS_16((m) + 48)

INLINE ints squeezed(ints x, unsigned mask) {
#if LANES == 8
    static const uint64_t picks[256] = {PICKS_64(0), PICKS_64(64), PICKS_64(128), PICKS_64(192)};
    __m256i from = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)picks[mask]));
    return (ints)_mm256_permutevar8x32_epi32((__m256i)x, from);
#else
    static const uint64_t picks[16] = {PICKS_16(0)};
    uint64_t from = picks[mask];
    return (ints){x[from & 3], x[from >> 8 & 3], x[from >> 16 & 3], x[3]};
#endif
}

#endif

FOLD(least_of, min_ps)
FOLD(most_of, max_ps)
FOLD(sum_of, add_ps)

/* First within each 128 bits, then those pieces among themselves. */
INLINE void transpose(floats *v) {
    UNROLLED for (int g = 0; g < LANES; g += 4) {
        floats low_even = X86(unpacklo_ps)(v[g], v[g + 2]), high_even = X86(unpackhi_ps)(v[g], v[g + 2]);
        floats low_odd = X86(unpacklo_ps)(v[g + 1], v[g + 3]),
               high_odd = X86(unpackhi_ps)(v[g + 1], v[g + 3]);
        v[g] = X86(unpacklo_ps)(low_even, low_odd);
        v[g + 1] = X86(unpackhi_ps)(low_even, low_odd);
        v[g + 2] = X86(unpacklo_ps)(high_even, high_odd);
        v[g + 3] = X86(unpackhi_ps)(high_even, high_odd);
    }
#if LANES == 16
    UNROLLED for (int r = 0; r < 4; r++) {
        transpose_quarters(&v[r], &v[r + 4], &v[r + 8], &v[r + 12]);
    }
#elif LANES == 8
    UNROLLED for (int r = 0; r < 4; r++) {
        floats low = _mm256_permute2f128_ps(v[r], v[r + 4], 0x20);
        v[r + 4] = _mm256_permute2f128_ps(v[r], v[r + 4], 0x31);
        v[r] = low;
    }
#endif
}

/* NOLINTEND(portability-simd-intrinsics) */

#endif
