/* Training cases lie side by side in the lanes of a vector. Each class is padded to whole vectors, and the
 * last to a whole panel. A step is four bytes of a position: one float, or two 16-bit integers.
 *
 *                  <-- `width` slots -->
 *     panel 0      step 0 of each case
 *                  step 1 of each case
 *                  ...
 *     panel 1      step 0 of each case
 */
#ifndef PZ_CPU_PANELS_H
#define PZ_CPU_PANELS_H

#include "backend/cpu/predict/predict.h"

enum {
    PZ_QUERY_GROUP = 6, /* queries that share one reading of a panel */
    PZ_FLOAT_RUN = 64   /* squares that are added up apart, so that rounding grows slowly with the features */
};
#define PZ_NO_DISTANCE 1e30F

typedef struct pz_predict_kernels pz_predict_kernels;

struct pz_panels {
    const pz_network *network;
    const pz_predict_kernels *kernels;
    int steps, slots;
    int *first_slot; /* [classes + 1] */
    int32_t *words;  /* [slots / width][steps][width] */

    /* For 16-bit coordinates. */
    double unit;         /* what 1 stands for; 0 when they are floats */
    float *from_origin;  /* [slots], the distance of each rounded position */
    float extent, shift; /* the longest position, and the most that rounding moved one */
};

/* Slots of one class that hold a case within reach. */
typedef struct {
    int first, end, class_index;
    float least;
} pz_stretch;

typedef struct {
    double from_origin, shift; /* of the rounded position */
} pz_rounded;

struct pz_predict_kernels {
    int lanes, width;
    /* Rounds a position, which has zeros up to a whole vector of floats, to multiples of `unit`. */
    pz_rounded (*round)(const double *position, int features, double unit, int16_t *rounded);
    /* Fills distance[count][slots] and least[count][lanes] from queries[count][stride]. With 16-bit
     * coordinates the queries' own distances from the origin are left out. */
    void (*measure)(const pz_panels *panels, const int32_t *queries, int stride, int count, float *distance,
                    float *least);
    /* Adds 2^(least - distance) into sum[class] for the stretches that it lists, and returns how many. */
    int (*add_up)(const pz_panels *panels, const float *distance, float least, float limit, double *sum,
                  pz_stretch *stretches);
    /* Lists the slots of a stretch with a distance up to `limit`, and sets its `least` to that of the rest.
     */
    int (*pick)(const float *distance, float limit, pz_stretch *stretch, int *slots);
};

/* Of add_up: the polynomial, and up to 12 additions. It also covers taking terms out again. */
#define PZ_SUM_ERROR 3e-6F

/* Zeroed room for a position, in doubles or in steps, that the kernels may overrun. Free it with g_free. */
static inline void *pz_position_new(const pz_network *network) {
    return g_new0(double, network->features + 32);
}

#endif
