#include "study/glance.h"

/* A class's sum is off by under 0.1% from the series, and by under 0.1% from adding 100,000 floats. Terms
 * are raised to exp(-FLOOR), which even all together stays under 1e-7 of the best score. */
#define CERTAIN_FACTOR 1.01
#define FLOOR 40.0F
#define MOST_SHIFT 1e6 /* up to which a float lies within 0.1 of the smallest exponent */

enum { WIDTH = 8 };
typedef double doubles __attribute__((vector_size(WIDTH * sizeof(double)), aligned(sizeof(double))));
typedef float floats __attribute__((vector_size(WIDTH * sizeof(float))));
typedef int32_t ints __attribute__((vector_size(WIDTH * sizeof(int32_t))));
#define SELECT(mask, a, b) ((floats)(((ints)(a) & (mask)) | ((ints)(b) & ~(mask))))

/* A last vector that would pass the end of the row starts earlier instead. */
PZ_EACH_PROCESSOR static bool add_terms(const pz_problem *problem, const double *distance, double *score) {
    const ints lane = {0, 1, 2, 3, 4, 5, 6, 7};
    const floats zeros = {0}, shifter = zeros + 0x1.8p23F;
    int last = problem->cases - WIDTH;
    floats least = __builtin_convertvector(*(const doubles *)(distance + last), floats);
    for (int j = 0; j < last; j += WIDTH) {
        floats next = __builtin_convertvector(*(const doubles *)(distance + j), floats);
        least = SELECT(next < least, next, least);
    }
    double shift = least[0];
    for (int l = 1; l < WIDTH; l++)
        shift = MIN(shift, least[l]);
    for (int c = 0; c < problem->classes; c++) {
        floats sum = zeros;
        for (int j = problem->class_start[c], end = problem->class_start[c + 1]; j < end; j += WIDTH) {
            int start = MIN(j, last);
            floats x = __builtin_convertvector(shift - *(const doubles *)(distance + start), floats);
            x = SELECT(x > -FLOOR, x, zeros - FLOOR);
            floats shifted = x * (float)(1 / G_LN2) + shifter, r = x - (shifted - shifter) * (float)G_LN2;
            floats power = (floats)((((ints)shifted + 127) & 255) << 23);
            floats term = ((1 + r) + r * r * (1.F / 2 + r * (1.F / 6))) * power;
            sum += SELECT((lane + start >= j) & (lane + start < end), term, zeros);
        }
        score[c] *= ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
    }
    return shift < MOST_SHIFT;
}

int pz_glance(const pz_problem *problem, int held_out, const double *distance, double *score) {
    pz_problem_weights(problem, held_out, score);
    if (problem->cases < WIDTH || !add_terms(problem, distance, score))
        return PZ_TIE;
    return pz_winner_by(score, problem->classes, CERTAIN_FACTOR);
}
