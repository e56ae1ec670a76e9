/* The two classifiers that go by distances to the training cases: the PNN and k nearest neighbours. */
#include <math.h>
#include <string.h>

#include "study/classifier.h"
#include "study/glance.h"

#define SAME_DISTANCE 1e-9 /* relative; 0.3 - 0.2 and 0.2 - 0.1 differ in their last bits */

typedef struct {
    const pz_classifier *kind;
    const pz_problem *problem;
    const int *features;
    int size, voters;
    double *distance; /* a row */
    double *nearest;  /* [voters], ascending */
    int *close;       /* [cases], those that were among the nearest when they were met */
} neighbours;

static void *open_neighbours(const pz_problem *problem, const pz_options *options, int tested G_GNUC_UNUSED,
                             const atomic_bool *stopping G_GNUC_UNUSED) {
    neighbours *state = g_new(neighbours, 1);
    *state = (neighbours){
        .kind = pz_classifier_for(options),
        .problem = problem,
        .voters = options->neighbours,
        .distance = g_new(double, problem->cases + PZ_ROW_PADDING),
        .nearest = g_new(double, options->neighbours),
        .close = g_new(int, problem->cases),
    };
    return state;
}

static void close_neighbours(void *data) {
    neighbours *state = data;
    g_free(state->distance);
    g_free(state->nearest);
    g_free(state->close);
    g_free(state);
}

static void fit(void *data, const int *features, int size) {
    neighbours *state = data;
    state->features = features;
    state->size = size;
}

static double *measure(const neighbours *state, int held_out) {
    const pz_problem *problem = state->problem;
    pz_row_begin(problem, held_out, state->distance);
    for (int q = 0; q < state->size + problem->kept; q++) {
        int feature = pz_problem_feature(problem, state->features, state->size, q);
        pz_row_add(state->kind->axis(problem, held_out, feature), problem->cases, state->distance,
                   state->distance);
    }
    return state->distance;
}

static int weigh(const pz_problem *problem, int held_out, double *distance, double *score) {
    pz_row_scores(problem, held_out, distance, score);
    return pz_winner(score, problem->classes);
}

static int classify_by_kernel(void *data, int held_out, double *score) {
    const neighbours *state = data;
    return weigh(state->problem, held_out, measure(state, held_out), score);
}

static int decide_by_kernel(void *data, int held_out, double *distance, double *score) {
    const neighbours *state = data;
    int certain = pz_glance(state->problem, held_out, distance, score);
    return certain != PZ_TIE ? certain : weigh(state->problem, held_out, distance, score);
}

/* Whole distances, so that their rounding is relative. */
static pz_axis plain_axis(const pz_problem *problem, int held_out, int feature) {
    pz_axis axis = pz_problem_axis(problem, held_out, feature);
    axis.nearest = axis.own;
    return axis;
}

/* Fills in `nearest` and `close`, and returns how many are close. */
static int find_nearest(neighbours *state, const double *distance) {
    int count = 0, last = state->voters - 1, cases = state->problem->cases;
    double *nearest = state->nearest, reach = G_MAXDOUBLE;
    for (int at = 0; at <= last; at++)
        nearest[at] = INFINITY;
    for (int j = 0; j < cases; j++) {
        if (G_LIKELY(distance[j] > reach))
            continue;
        state->close[count++] = j;
        int at = last;
        for (; at > 0 && nearest[at - 1] > distance[j]; at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = MIN(nearest[at], distance[j]);
        reach = MIN(nearest[last] * (1 + SAME_DISTANCE), G_MAXDOUBLE);
    }
    return count;
}

/* Cases as far as the last voter share the votes that are left, so the order of the rows cannot matter. */
static int decide_by_vote(void *data, int held_out G_GNUC_UNUSED,
                          double *distance, // NOLINT(readability-non-const-parameter)
                          double *score) {
    neighbours *state = data;
    const pz_problem *problem = state->problem;
    int count = find_nearest(state, distance), inside = 0, on_edge = 0;
    double edge = state->nearest[state->voters - 1];
    double inner = edge * (1 - SAME_DISTANCE), outer = edge * (1 + SAME_DISTANCE);
    for (int at = 0; at < count; at++) {
        double d = distance[state->close[at]];
        inside += d < inner;
        on_edge += d >= inner && d <= outer;
    }
    double share = (double)(state->voters - inside) / MAX(on_edge, 1);
    memset(score, 0, problem->classes * sizeof *score);
    for (int at = 0; at < count; at++) {
        double d = distance[state->close[at]];
        score[problem->label[state->close[at]]] += d < inner ? 1 : d <= outer ? share : 0;
    }
    return pz_winner(score, problem->classes);
}

static int classify_by_vote(void *data, int held_out, double *score) {
    return decide_by_vote(data, held_out, measure(data, held_out), score);
}

const pz_classifier pz_pnn_classifier = {open_neighbours,    close_neighbours, fit,
                                         classify_by_kernel, pz_problem_axis,  decide_by_kernel};
const pz_classifier pz_knn_classifier = {open_neighbours,  close_neighbours, fit,
                                         classify_by_vote, plain_axis,       decide_by_vote};
