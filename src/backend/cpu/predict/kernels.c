/* Compiled once for each instruction set, with PZ_ISA as its name. */
#include <math.h>
#include <stddef.h>

#include "backend/cpu/kernel/vector.h"
#include "backend/cpu/predict/panels.h"

enum { VECTORS = LANES == 16 ? 4 : 2, WIDTH = VECTORS * LANES, STRETCH = 8 * LANES, HALF = LANES / 2 };

#define DOUBLES(pointer) (*(const doubles *)(pointer))

/* Adds the two products of 16-bit numbers in each 32-bit lane to `sum`. */
INLINE words add_products(words sum, shorts a, shorts b) {
#ifdef X86
    return sum + (words)X86(madd_epi16)((X86_INTEGERS)a, (X86_INTEGERS)b);
#else
    EACH (l, LANES) {
        sum[l] += (uint32_t)(a[2 * l] * b[2 * l] + a[2 * l + 1] * b[2 * l + 1]);
    }
    return sum;
#endif
}

static pz_rounded round_position(const double *position, int features, double unit, int16_t *rounded) {
    typedef int64_t masks VECTOR(8 * HALF, 8);
    typedef int32_t half_ints VECTOR(4 * HALF, 4);
    typedef int16_t half_shorts VECTOR(2 * HALF, 2);
    const double shifter = 0x1.8p52, inverse = 1 / unit;
    doubles squares = {0}, residues = {0};
    for (int f = 0; f < features; f += HALF) {
        doubles exact = DOUBLES(position + f) * inverse, whole = (exact + shifter) - shifter;
        /* A coordinate that does not fit becomes 0, which the shift accounts for. */
        whole = (doubles)((whole * whole <= 32767.0 * 32767.0) & (masks)whole);
        squares += whole * whole;
        residues += (exact - whole) * (exact - whole);
        *(half_shorts *)(rounded + f) =
            __builtin_convertvector(__builtin_convertvector(whole, half_ints), half_shorts);
    }
    double square = 0, residue = 0;
    EACH (l, HALF) {
        square += squares[l];
        residue += residues[l];
    }
    return (pz_rounded){square * unit * unit, (sqrt(residue) + 1e-6) * unit};
}

/* A few queries against one panel. */
typedef struct {
    const int32_t *panel, *queries;
    const char *ahead; /* a cache line to fetch for each step */
    int stride, slots, steps;
    float *distance, *least;
} block;

INLINE void store(const block *at, int query, const floats *distance) {
    floats least = FLOATS(at->least + query * LANES);
    EACH (v, VECTORS) {
        FLOATS(at->distance + (size_t)query * at->slots + v * LANES) = distance[v];
        least = lesser(least, distance[v]);
    }
    FLOATS(at->least + query * LANES) = least;
}

INLINE void measure_floats(const block *at, int count) {
    for (int first = 0; first < at->steps; first += PZ_FLOAT_RUN) {
        floats sum[PZ_QUERY_GROUP][VECTORS] = {0};
        ptrdiff_t end = MIN(first + PZ_FLOAT_RUN, at->steps);
        for (ptrdiff_t s = first; s < end; s++) {
            __builtin_prefetch(at->ahead + s * 64, 0, 2);
            EACH (q, count) {
                floats own = all(((const float *)at->queries)[(ptrdiff_t)q * at->stride + s]);
                EACH (v, VECTORS) {
                    floats apart = FLOATS(at->panel + s * WIDTH + v * LANES) - own;
                    sum[q][v] += apart * apart;
                }
            }
        }
        EACH (q, count) {
            floats *total = (floats *)(at->distance + (size_t)q * at->slots);
            EACH (v, VECTORS) {
                if (first > 0)
                    sum[q][v] += total[v];
                if (end < at->steps)
                    total[v] = sum[q][v];
            }
            if (end == at->steps)
                store(at, q, sum[q]);
        }
    }
}

INLINE void measure_shorts(const block *at, int count, const float *from_origin, float factor) {
    words sum[PZ_QUERY_GROUP][VECTORS] = {0};
    for (ptrdiff_t s = 0; s < at->steps; s++) {
        __builtin_prefetch(at->ahead + s * 64, 0, 2);
        EACH (q, count) {
            ints own = at->queries[(ptrdiff_t)q * at->stride + s] + (ints){0};
            EACH (v, VECTORS) {
                sum[q][v] =
                    add_products(sum[q][v], (shorts)INTS(at->panel + s * WIDTH + v * LANES), (shorts)own);
            }
        }
    }
    EACH (q, count) {
        floats distance[VECTORS];
        EACH (v, VECTORS) {
            distance[v] =
                __builtin_convertvector((ints)sum[q][v], floats) * factor + FLOATS(from_origin + v * LANES);
        }
        store(at, q, distance);
    }
}

INLINE void measure_block(const pz_panels *panels, const block *at, int slot, int count) {
    if (panels->unit > 0)
        measure_shorts(at, count, panels->from_origin + slot, (float)(-2 * panels->unit * panels->unit));
    else
        measure_floats(at, count);
}

/* The first groups each fetch a share of the next panel, which may have to come from main memory. */
static void measure(const pz_panels *panels, const int32_t *queries, int stride, int count, float *distance,
                    float *least) {
    size_t panel_words = (size_t)panels->steps * WIDTH;
    for (int q = 0; q < count; q++)
        FLOATS(least + q * LANES) = all(PZ_NO_DISTANCE);
    for (int slot = 0; slot < panels->slots; slot += WIDTH) {
        const int32_t *panel = panels->words + (size_t)slot * panels->steps;
        for (int q = 0, share = 0; q < count; share = MIN(share + 1, MAX(WIDTH / 16, 1) - 1)) {
            block at = {
                .panel = panel,
                .queries = queries + (size_t)q * stride,
                .ahead = (const char *)(panel + panel_words) + (size_t)share * panels->steps * 64,
                .stride = stride,
                .slots = panels->slots,
                .steps = panels->steps,
                .least = least + q * LANES,
            };
            at.distance = distance + (size_t)q * panels->slots + slot;
            if (count - q >= PZ_QUERY_GROUP) {
                measure_block(panels, &at, slot, PZ_QUERY_GROUP);
                q += PZ_QUERY_GROUP;
            } else {
                measure_block(panels, &at, slot, 1);
                q++;
            }
        }
    }
}

INLINE bool add_stretch(const float *distance, int vectors, float least, float limit, double *sum,
                        float *nearest) {
    const floats *each = (const floats *)distance;
    floats low = each[0], terms = {0};
    EACH (v, vectors) {
        low = lesser(low, each[v]);
    }
    if (!at_most(low, all(limit)))
        return false;
    EACH (v, vectors) {
        terms += power_of_two(greater(least - each[v], all(-100)));
    }
    *sum += sum_of(terms);
    *nearest = least_of(low);
    return true;
}

static int add_up(const pz_panels *panels, const float *distance, float least, float limit, double *sum,
                  pz_stretch *stretches) {
    pz_stretch *next = stretches;
    for (int c = 0; c < panels->network->classes; c++) {
        double total = 0;
        for (int first = panels->first_slot[c], end = panels->first_slot[c + 1]; first < end;
             first += STRETCH) {
            int size = MIN(end - first, STRETCH);
            float low = 0;
            if (size == STRETCH ? add_stretch(distance + first, STRETCH / LANES, least, limit, &total, &low)
                                : add_stretch(distance + first, size / LANES, least, limit, &total, &low))
                *next++ = (pz_stretch){first, first + size, c, low};
        }
        sum[c] = total;
    }
    return (int)(next - stretches);
}

static int pick(const float *distance, float limit, pz_stretch *stretch, int *slots) {
    int count = 0;
    floats rest = all(PZ_NO_DISTANCE);
    for (int slot = stretch->first; slot < stretch->end; slot += LANES) {
        floats each = FLOATS(distance + slot);
        unsigned near = at_most(each, all(limit));
        INTS(slots + count) = squeezed(lane_numbers() + slot, near);
        count += __builtin_popcount(near);
        rest = lesser(rest, either(each <= limit, rest, each));
    }
    stretch->least = least_of(rest);
    return count;
}

const pz_predict_kernels G_PASTE(pz_predict_kernels_, PZ_ISA) = {LANES,   WIDTH,  round_position,
                                                                 measure, add_up, pick};
