/* Stage 1 spans about 180 bits between the nearest case of each half and the nearest of the whole subset. A
 * narrow kernel needs more, so stage 1 then uses a wider one, whose sums bound the true ones. The choice
 * rests on a sample and only affects speed. */
#include <math.h>

#include "backend/gpu/lane.h"

enum { SAMPLES = 32, MISFITS = 3, SPAN = 170, MOST_HALVINGS = 80 };

/* Draws `size` rising features, one from each of as many stretches of the table. */
static void draw_subset(int sample, int features, int size, int *subset) {
    for (int q = 0; q < size; q++) {
        int first = (int)((int64_t)features * q / size), end = (int)((int64_t)features * (q + 1) / size);
        subset[q] = first + (int)(((uint32_t)(sample * PZ_MAX_SIZE + q) * 2654435761U >> 8) % (end - first));
    }
}

static void add_feature(const pz_problem *problem, int held_out, int feature, double *distance) {
    pz_axis axis = pz_problem_axis(problem, held_out, feature);
    for (int j = 0; j < problem->cases; j++)
        distance[j] += PZ_AXIS_DISTANCE(axis, axis.value[j]);
}

static double bits_needed(const pz_problem *problem, int held_out, const int *subset, int size) {
    double *row = g_new0(double, 2 * (size_t)problem->cases);
    double *column = row + problem->cases;
    for (int q = 0; q < size; q++)
        add_feature(problem, held_out, subset[q], q < size - size / 2 ? row : column);
    for (int k = 0; k < problem->kept; k++)
        add_feature(problem, held_out, problem->features + k, row);
    double least_row = INFINITY, least_column = INFINITY, least = INFINITY;
    for (int j = 0; j < problem->cases; j++)
        if (problem->group[j] != problem->group[held_out]) {
            least_row = MIN(least_row, row[j]);
            least_column = MIN(least_column, column[j]);
            least = MIN(least, row[j] + column[j]);
        }
    g_free(row);
    return (least - least_row - least_column) * M_LOG2E;
}

float pz_choose_sharpness(const pz_problem *problem, const pz_batch *batch) {
    int size = (batch->sheet->min_size + batch->sheet->max_size + 1) / 2, subset[PZ_MAX_SIZE];
    int beyond[MOST_HALVINGS + 1] = {0}; /* samples that need exactly so many halvings */
    for (int sample = 0; sample < SAMPLES && batch->case_count > 0; sample++) {
        draw_subset(sample, problem->features, size, subset);
        double bits = bits_needed(problem, batch->cases[sample * batch->case_count / SAMPLES], subset, size);
        beyond[bits > SPAN ? MIN(ilogb(bits / SPAN) + 1, MOST_HALVINGS) : 0]++;
    }
    int halvings = MOST_HALVINGS;
    for (int misfits = 0; halvings > 0 && misfits + beyond[halvings] <= MISFITS; halvings--)
        misfits += beyond[halvings];
    return ldexpf(1, -halvings);
}
