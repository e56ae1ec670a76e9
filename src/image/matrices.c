/* One sweep fills all eight matrices without a branch. Each pixel looks back at four neighbours,
 *
 *      135  90  45
 *        0   x
 *
 * and counts its pair with each, level 0 standing for "outside". It also counts how long its run has grown
 * so far. That tally holds the runs of at least each length, and a level's runs are its pixels less its
 * equal pairs, so no table of level by length is needed. */
#include "image/matrices.h"

#include <math.h>
#include <string.h>

/* Columns are those of the box, with one more on either side. */
typedef struct {
    uint16_t *level;            /* [column] */
    uint16_t (*run)[PZ_ANGLES]; /* [column]: the length so far. It is stale where the level is 0 */
} line;

struct pz_matrices {
    pz_box box;
    int row;
    size_t side, longest;           /* the levels and 0; the longest possible run */
    uint32_t *pairs;                /* [angle][level][the neighbour's level] */
    uint32_t (*reached)[PZ_ANGLES]; /* [length]: the runs that are at least this long */
    line above, here;
};

static line line_new(int width) {
    return (line){g_new0(uint16_t, width + 2), g_malloc0_n(width + 2, sizeof(uint16_t[PZ_ANGLES]))};
}

pz_matrices *pz_matrices_new(pz_box box, int levels) {
    pz_matrices *matrices = g_new(pz_matrices, 1);
    size_t side = levels + 1, longest = MAX(box.width, box.height);
    *matrices = (pz_matrices){box,
                              box.top,
                              side,
                              longest,
                              g_new0(uint32_t, PZ_ANGLES * side * side),
                              g_malloc0_n(longest + 2, sizeof *matrices->reached),
                              line_new(box.width),
                              line_new(box.width)};
    return matrices;
}

void pz_matrices_free(pz_matrices *matrices) {
    g_free(matrices->pairs);
    g_free(matrices->reached);
    g_free(matrices->above.level);
    g_free(matrices->above.run);
    g_free(matrices->here.level);
    g_free(matrices->here.run);
    g_free(matrices);
}

static void move_to_row(pz_matrices *matrices, int row) {
    for (int step = MIN(row - matrices->row, 2); step > 0; step--) {
        line spent = matrices->above;
        matrices->above = matrices->here;
        matrices->here = spent;
        memset(spent.level, 0, (matrices->box.width + 2) * sizeof *spent.level);
    }
    matrices->row = row;
}

void pz_matrices_add(pz_matrices *matrices, pz_span span, const uint16_t *levels) {
    move_to_row(matrices, span.row);
    const line above = matrices->above, here = matrices->here;
    const size_t side = matrices->side, plane = side * side;
    uint32_t *pairs = matrices->pairs, (*reached)[PZ_ANGLES] = matrices->reached;
    int first = span.start - matrices->box.left + 1, end = first + span.end - span.start;
    memcpy(here.level + first, levels, (end - first) * sizeof *levels);
    for (int x = first; x < end; x++) {
        const unsigned level = here.level[x];
        uint32_t *pairs_of_level = pairs + level * side;
#pragma GCC unroll 4
        for (int angle = 0; angle < PZ_ANGLES; angle++) {
            const line *from = angle ? &above : &here;
            int column = angle ? x + 2 - angle : x - 1;
            unsigned other = from->level[column];
            unsigned length = (from->run[column][angle] & -(unsigned)(other == level)) + 1;
            here.run[x][angle] = (uint16_t)length;
            pairs_of_level[angle * plane + other]++;
            reached[length][angle]++;
        }
    }
}

static double square(double x) {
    return x * x;
}

static double information(double p) {
    return p > 0 ? -p * log2(p) : 0;
}

typedef struct {
    double mean, variance, entropy;
} summary;

static summary summarise(const double *counts, size_t bins, double total) {
    summary of = {0};
    for (size_t k = 0; k < bins; k++)
        of.mean += (double)k * counts[k];
    of.mean /= total;
    for (size_t k = 0; k < bins; k++) {
        of.variance += square((double)k - of.mean) * (counts[k] / total);
        of.entropy += information(counts[k] / total);
    }
    return of;
}

typedef struct {
    double pixels, pairs, runs;
    double level_sum, level_runs_squared;
} totals;

static totals totals_of(const uint32_t *pairs, size_t side) {
    totals all = {0};
    for (size_t i = 1; i < side; i++) {
        uint32_t pixels = 0;
        for (size_t j = 0; j < side; j++)
            pixels += pairs[i * side + j];
        uint32_t runs = pixels - pairs[i * side + i];
        all.pixels += pixels;
        all.pairs += pixels - pairs[i * side];
        all.runs += runs;
        all.level_sum += (double)i * pixels;
        all.level_runs_squared += square(runs);
    }
    return all;
}

/* The matrix is symmetric, so all but two features follow from the spread of i + j and of |i - j|. */
static void pair_features(const uint32_t *pairs, size_t side, totals all, double *features) {
    g_autofree double *sums = g_new0(double, 3 * side);
    double *gaps = sums + 2 * side;
    for (size_t i = 1; i < side; i++)
        for (size_t j = 1; j <= i; j++) {
            uint32_t count = pairs[i * side + j] + (j < i ? pairs[j * side + i] : 0);
            if (!count)
                continue;
            double cells = j < i ? 2 : 1, p = count / (cells * all.pairs);
            features[PZ_ASM] += cells * p * p;
            features[PZ_ENTR] += cells * information(p);
            sums[i + j] += count;
            gaps[i - j] += count;
        }
    for (size_t k = 0; k < side; k++)
        features[PZ_IDM] += gaps[k] / all.pairs / (1 + square((double)k));
    summary sum = summarise(sums, 2 * side, all.pairs), gap = summarise(gaps, side, all.pairs);
    double contrast = gap.variance + square(gap.mean);
    double variance = (sum.variance + contrast) / 4, covariance = (sum.variance - contrast) / 4;
    features[PZ_CONTR] = contrast;
    features[PZ_COR] = variance > 0 ? covariance / variance : 1;
    features[PZ_ACOR] = covariance + square(sum.mean / 2);
    features[PZ_SOQ] = variance + square(sum.mean / 2 - all.level_sum / all.pixels);
    features[PZ_SENTR] = sum.entropy;
    features[PZ_SAV] = sum.mean;
    features[PZ_SVAR] = sum.variance;
    features[PZ_DVAR] = gap.variance;
    features[PZ_DENTR] = gap.entropy;
    features[PZ_VAR] = variance;
}

static void run_features(const pz_matrices *matrices, int angle, totals all, double *features) {
    for (size_t length = 1; length <= matrices->longest && matrices->reached[length][angle]; length++) {
        double runs = matrices->reached[length][angle] - matrices->reached[length + 1][angle];
        features[PZ_RLNU] += runs * runs / all.runs;
        features[PZ_LRE] += runs * square((double)length) / all.runs;
        features[PZ_SRE] += runs / square((double)length) / all.runs;
    }
    features[PZ_GLNU] = all.level_runs_squared / all.runs;
    features[PZ_RP] = all.runs / all.pixels;
}

bool pz_matrices_features(const pz_matrices *matrices, int angle, double features[PZ_ANGULAR]) {
    const uint32_t *pairs = matrices->pairs + angle * matrices->side * matrices->side;
    totals all = totals_of(pairs, matrices->side);
    if (all.pairs == 0)
        return false;
    memset(features, 0, PZ_ANGULAR * sizeof *features);
    pair_features(pairs, matrices->side, all, features);
    run_features(matrices, angle, all, features);
    return true;
}
