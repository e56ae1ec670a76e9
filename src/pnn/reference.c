#include "pnn/reference.h"

#include <math.h>
#include <string.h>

#define TIE_FACTOR (1 + 1e-9)
/* A case this many nats beyond the nearest adds under 1e-34 of its score: nothing, in double precision,
 * even summed over every case and against the lightest weight. */
#define NEGLIGIBLE 80.0
/* Shares are rounded to what reports print, so that an AUC can be worked out again from a report. */
#define SHARE_STEPS 1e14

/* The vectors are four wide on every processor and no operation is fused, so each build of these
 * functions gives the same bits. */
enum { WIDTH = PZ_ROW_PADDING };
typedef double doubles __attribute__((vector_size(WIDTH * sizeof(double)), aligned(sizeof(double))));
typedef int64_t masks __attribute__((vector_size(WIDTH * sizeof(int64_t))));
#define SELECT(mask, a, b) ((doubles)(((masks)(a) & (mask)) | ((masks)(b) & ~(mask))))
#define ALL(x) ((doubles){x, x, x, x})

struct pz_reference {
    const pz_problem *problem;
    double *distance; /* [cases], and room for a last whole vector */
    double *score;    /* [classes] */
};

pz_reference *pz_reference_new(const pz_problem *problem) {
    pz_reference *reference = g_new(pz_reference, 1);
    *reference =
        (pz_reference){problem, g_new(double, problem->cases + WIDTH), g_new(double, problem->classes)};
    return reference;
}

void pz_reference_free(pz_reference *reference) {
    if (!reference)
        return;
    g_free(reference->distance);
    g_free(reference->score);
    g_free(reference);
}

void pz_row_begin(const pz_problem *problem, int held_out, double *distance) {
    int cases = problem->cases, group = problem->group[held_out];
    memset(distance, 0, cases * sizeof *distance);
    for (int j = cases; j < cases + WIDTH; j++)
        distance[j] = INFINITY;
    for (int at = problem->group_start[group]; at < problem->group_start[group + 1]; at++)
        distance[problem->member[at]] = INFINITY;
}

PZ_EACH_PROCESSOR static void add_axis(pz_axis axis, int cases, const double *from, double *to) {
    for (int j = 0; j < cases; j += WIDTH)
        *(doubles *)(to + j) =
            *(const doubles *)(from + j) + PZ_AXIS_DISTANCE(axis, *(const doubles *)(axis.value + j));
}

/* A function with clones would be exported whatever its visibility. */
void pz_row_add(pz_axis axis, int cases, const double *from, double *to) {
    add_axis(axis, cases, from, to);
}

PZ_EACH_PROCESSOR static double least_of(const double *distance, int cases) {
    doubles least = ALL(INFINITY);
    for (int j = 0; j < cases; j += WIDTH) {
        doubles next = *(const doubles *)(distance + j);
        least = SELECT(next < least, next, least);
    }
    return MIN(MIN(least[0], least[1]), MIN(least[2], least[3]));
}

/* Replaces each distance d with exp(nearest - d), to within 1e-15. */
PZ_EACH_PROCESSOR static void exponentiate(double *distance, int count, double nearest) {
    const double shifter = 0x1.8p52, ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
    for (int j = 0; j < count; j += WIDTH) {
        doubles x = nearest - *(doubles *)(distance + j);
        masks counts = x > ALL(-NEGLIGIBLE);
        x = SELECT(counts, x, ALL(0));
        doubles shifted = x * M_LOG2E + shifter, whole = shifted - shifter;
        doubles r = x - whole * ln2_high - whole * ln2_low, r2 = r * r, r4 = r2 * r2;
        /* Taylor's series to the twelfth power, for |r| <= ln(2) / 2. */
        doubles low = (1 + r) + r2 * (1. / 2 + r * (1. / 6));
        doubles middle = (1. / 24 + r * (1. / 120)) + r2 * (1. / 720 + r * (1. / 5040));
        doubles high = (1. / 40320 + r * (1. / 362880)) + r2 * (1. / 3628800 + r * (1. / 39916800));
        doubles series = low + r4 * (middle + r4 * (high + r4 * (1. / 479001600)));
        doubles power = (doubles)((((masks)shifted + 1023) & 2047) << 52);
        *(doubles *)(distance + j) = SELECT(counts, series * power, ALL(0));
    }
}

PZ_EACH_PROCESSOR static double sum_of(const double *terms, int count) {
    doubles sums = ALL(0);
    int j = 0;
    for (; j + WIDTH <= count; j += WIDTH)
        sums += *(const doubles *)(terms + j);
    double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; j < count; j++)
        sum += terms[j];
    return sum;
}

int pz_winner_by(const double *score, int classes, double factor) {
    int winner = 0;
    double best = 0, second = 0;
    for (int c = 0; c < classes; c++) {
        second = MAX(second, MIN(best, score[c]));
        winner = score[c] > best ? c : winner;
        best = MAX(best, score[c]);
    }
    return best > second * factor ? winner : PZ_TIE;
}

int pz_winner(const double *score, int classes) {
    return pz_winner_by(score, classes, TIE_FACTOR);
}

void pz_normalise(const double *score, int classes, double *share) {
    double sum = 0;
    for (int c = 0; c < classes; c++)
        sum += score[c];
    for (int c = 0; c < classes; c++)
        share[c] = sum > 0 ? round(score[c] / sum * SHARE_STEPS) / SHARE_STEPS : 1.0 / classes;
}

void pz_row_scores(const pz_problem *problem, int held_out, double *distance, double *score) {
    exponentiate(distance, problem->cases, least_of(distance, problem->cases));
    pz_problem_weights(problem, held_out, score);
    for (int c = 0; c < problem->classes; c++) {
        int first = problem->class_start[c];
        score[c] *= sum_of(distance + first, problem->class_start[c + 1] - first);
    }
}

int pz_reference_classify(pz_reference *reference, const int *features, int size, int held_out) {
    const pz_problem *problem = reference->problem;
    pz_row_begin(problem, held_out, reference->distance);
    for (int q = 0; q < size + problem->kept; q++)
        add_axis(pz_problem_axis(problem, held_out, pz_problem_feature(problem, features, size, q)),
                 problem->cases, reference->distance, reference->distance);
    pz_row_scores(problem, held_out, reference->distance, reference->score);
    return pz_winner(reference->score, problem->classes);
}

const double *pz_reference_scores(const pz_reference *reference) {
    return reference->score;
}
