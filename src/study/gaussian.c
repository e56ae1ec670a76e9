/* Linear discriminants (one covariance matrix) and the quadratic Bayes rule (one for each class).
 *
 * A subset's scatter matrices are factored once, as L L'. Holding out one case is then a change of rank
 * one, for which Sherman and Morrison's formula is exact. A larger group is subtracted from the scatter,
 * which is factored again. The matrices have a few rows, so a call to LAPACK would cost more than the work.
 */
#include <math.h>
#include <string.h>

#include "study/classifier.h"

enum { CACHED_ENTRIES = 1 << 22, NO_GROUP = -1, UNFACTORED = -2 };

typedef struct {
    const pz_problem *problem;
    const atomic_bool *stopping;
    int tested, matrices;
    double ridge;
    double *deviation; /* [feature][case] from the class's mean, in units of the feature's total spread */
    double *mean;      /* [feature][class], in those units */
    double *scatter;   /* [matrix][feature][feature], 0 until it is needed; NULL when it would be large */
    int *trained;      /* [class], its cases outside `tested` */

    int size, room, without; /* the subset's features, and the group that the factors leave out */
    int *feature;            /* [size] */
    int *count;              /* [class] */
    double *lower;           /* [matrix][size][size], L, but with the diagonal inverted */
    double *centre;          /* [class][size], the mean solved by L */
    double *point, *step;    /* [size] */
    double *log_determinant; /* [matrix] */
} gaussian;

static int matrix_of(const gaussian *state, int class) {
    return state->matrices > 1 ? class : 0;
}

static bool trains(const gaussian *state, int i) {
    return state->problem->group[i] != state->tested;
}

static void standardise(gaussian *state, size_t feature, int cases) {
    const pz_problem *problem = state->problem;
    const double *value = problem->value + feature * problem->cases;
    double *deviation = state->deviation + feature * problem->cases;
    double *mean = state->mean + feature * problem->classes;
    double origin = NAN, sum = 0, squares = 0; /* from a training value, so that a constant gives zeros */
    for (int i = 0; i < problem->cases; i++)
        if (trains(state, i)) {
            origin = isnan(origin) ? value[i] : origin;
            sum += value[i] - origin;
        }
    for (int i = 0; i < problem->cases; i++) {
        deviation[i] = value[i] - origin - sum / cases;
        squares += trains(state, i) ? deviation[i] * deviation[i] : 0;
    }
    double factor = squares > 0 ? sqrt(cases / squares) : 0;
    for (int i = 0; i < problem->cases; i++)
        if (trains(state, i))
            mean[problem->label[i]] += deviation[i] * factor / state->trained[problem->label[i]];
    for (int i = 0; i < problem->cases; i++)
        deviation[i] = deviation[i] * factor - mean[problem->label[i]];
}

static void *open_gaussian(const pz_problem *problem, const pz_options *options, int tested,
                           const atomic_bool *stopping) {
    size_t features = problem->features + problem->kept;
    int matrices = options->classifier == PZ_CLASSIFIER_LDA ? 1 : problem->classes, cases = 0;
    size_t entries = matrices * features * features;
    gaussian *state = g_new(gaussian, 1);
    *state = (gaussian){
        .problem = problem,
        .stopping = stopping,
        .tested = tested,
        .matrices = matrices,
        .ridge = options->ridge,
        .deviation = g_new(double, features * problem->cases),
        .mean = g_new0(double, features * problem->classes),
        .scatter = entries <= CACHED_ENTRIES ? g_new0(double, entries) : NULL,
        .trained = g_new0(int, problem->classes),
        .count = g_new(int, problem->classes),
        .log_determinant = g_new(double, matrices),
    };
    for (int i = 0; i < problem->cases; i++) {
        state->trained[problem->label[i]] += trains(state, i);
        cases += trains(state, i);
    }
    for (size_t f = 0; f < features; f++)
        standardise(state, f, cases);
    return state;
}

static void close_gaussian(void *data) {
    gaussian *state = data;
    void *owned[] = {state->deviation, state->mean,  state->scatter,         state->trained,
                     state->feature,   state->count, state->lower,           state->centre,
                     state->point,     state->step,  state->log_determinant, state};
    for (size_t at = 0; at < G_N_ELEMENTS(owned); at++)
        g_free(owned[at]);
}

static void fit(void *data, const int *features, int size) {
    gaussian *state = data;
    size_t k = state->size = size + state->problem->kept;
    if (state->size > state->room) {
        state->room = state->size;
        state->feature = g_renew(int, state->feature, k);
        state->lower = g_renew(double, state->lower, k *k * state->matrices);
        state->centre = g_renew(double, state->centre, k * state->problem->classes);
        state->point = g_renew(double, state->point, k);
        state->step = g_renew(double, state->step, k);
    }
    for (int q = 0; q < state->size; q++)
        state->feature[q] = pz_problem_feature(state->problem, features, size, q);
    state->without = UNFACTORED;
}

static double scatter_of(const gaussian *state, int matrix, size_t f, size_t g) {
    const pz_problem *problem = state->problem;
    size_t features = problem->features + problem->kept;
    double *cached = state->scatter ? &state->scatter[(matrix * features + f) * features + g] : &(double){0};
    if (*cached != 0)
        return *cached;
    const double *a = state->deviation + f * problem->cases, *b = state->deviation + g * problem->cases;
    int end = state->matrices > 1 ? problem->class_start[matrix + 1] : problem->cases;
    double sum = 0;
    for (int i = problem->class_start[matrix]; i < end; i++)
        sum += trains(state, i) ? a[i] * b[i] : 0;
    return *cached = sum;
}

/* What divides a scatter matrix to make a maximum-likelihood covariance, given each class's cases. */
static int cases_in(const gaussian *state, const int *count, int matrix) {
    int sum = 0;
    for (int c = matrix; c < (state->matrices > 1 ? matrix + 1 : state->problem->classes); c++)
        sum += count[c];
    return MAX(sum, 1);
}

static double *lower_of(const gaussian *state, int matrix) {
    return state->lower + (size_t)matrix * state->size * state->size;
}

static double dot(const double *a, const double *b, int count) {
    double even = 0, odd = count % 2 ? a[count - 1] * b[count - 1] : 0;
    for (int q = 0; q + 1 < count; q += 2) {
        even += a[q] * b[q];
        odd += a[q + 1] * b[q + 1];
    }
    return even + odd;
}

/* Replaces x with the solution y of the first `count` rows of L y = x. */
static void solve(const double *lower, size_t stride, double *x, int count) {
    for (int q = 0; q < count; q++)
        x[q] = (x[q] - dot(lower + q * stride, x, q)) * lower[q * stride + q];
}

/* Cholesky's method. No true pivot is below the ridge, whatever rounding says. */
static double factorise(double *lower, size_t size, double ridge) {
    double log_determinant = 0;
    for (size_t q = 0; q < size; q++) {
        double *row = lower + q * size;
        solve(lower, size, row, (int)q);
        double pivot = ridge + fmax(row[q] - dot(row, row, (int)q), 0);
        row[q] = 1 / sqrt(pivot);
        log_determinant += log(pivot);
    }
    return log_determinant;
}

static void load_point(gaussian *state, int i) {
    const pz_problem *problem = state->problem;
    for (int q = 0; q < state->size; q++) {
        size_t f = state->feature[q];
        state->point[q] =
            state->deviation[f * problem->cases + i] + state->mean[f * problem->classes + problem->label[i]];
    }
}

/* Welford's update, backwards. */
static void subtract_case(gaussian *state, int i) {
    int class = state->problem->label[i], left = --state->count[class], k = state->size;
    if (left == 0)
        return;
    double *centre = state->centre + (size_t) class * k, *lower = lower_of(state, matrix_of(state, class));
    load_point(state, i);
    for (int q = 0; q < k; q++) {
        state->step[q] = state->point[q] - centre[q];
        centre[q] -= state->step[q] / left;
        double weighted = state->step[q] * (left + 1) / left;
        for (int r = 0; r <= q; r++)
            lower[q * k + r] -= weighted * state->step[r];
    }
}

static double ridge_of(const gaussian *state, int matrix) {
    return state->ridge * cases_in(state, state->trained, matrix);
}

static void factor_without(gaussian *state, int group) {
    const pz_problem *problem = state->problem;
    size_t k = state->size;
    memcpy(state->count, state->trained, problem->classes * sizeof(int));
    for (size_t q = 0; q < k; q++) {
        for (int c = 0; c < problem->classes; c++)
            state->centre[c * k + q] = state->mean[(size_t)state->feature[q] * problem->classes + c];
        for (int m = 0; m < state->matrices; m++)
            for (size_t r = 0; r <= q; r++)
                lower_of(state, m)[q * k + r] =
                    *state->stopping ? 0 : scatter_of(state, m, state->feature[q], state->feature[r]);
    }
    if (group != NO_GROUP)
        for (int at = problem->group_start[group]; at < problem->group_start[group + 1] && !*state->stopping;
             at++)
            subtract_case(state, problem->member[at]);
    for (int m = 0; m < state->matrices; m++)
        state->log_determinant[m] = factorise(lower_of(state, m), k, ridge_of(state, m));
    for (int c = 0; c < problem->classes; c++)
        solve(lower_of(state, matrix_of(state, c)), k, state->centre + c * k, (int)k);
    state->without = group;
}

/* Twice the negative log density of `point` in a class. `leaving` is the class that the point itself is
 * being taken out of, if that changes this class's matrix, or else -1. The counts are those without it. */
static double misfit(const gaussian *state, int class, int leaving) {
    int k = state->size, matrix = matrix_of(state, class), own = MAX(leaving, 0);
    const double *centre = state->centre + (size_t) class * k, *own_centre = state->centre + (size_t)own * k;
    double squares = 0, own_squares = 0, product = 0;
    for (int q = 0; q < k; q++) {
        double step = state->point[q] - centre[q], own_step = state->point[q] - own_centre[q];
        squares += step * step;
        own_squares += own_step * own_step;
        product += step * own_step;
    }
    double weight = leaving >= 0 && state->count[own] > 0 ? 1 + 1.0 / state->count[own] : 0;
    double shrinking = MAX(1 - weight * own_squares, DBL_EPSILON),
           divisor = cases_in(state, state->count, matrix);
    double distance =
        (squares + weight * product * product / shrinking) * (class == leaving ? weight * weight : 1);
    return distance * divisor +
           (state->matrices > 1 ? state->log_determinant[matrix] + log(shrinking) - k * log(divisor) : 0);
}

void pz_scores_from_logs(double *score, int classes) {
    double most = -G_MAXDOUBLE;
    for (int c = 0; c < classes; c++)
        most = score[c] > most ? score[c] : most;
    for (int c = 0; c < classes; c++)
        score[c] = score[c] == most ? 1 : score[c] < most ? exp(score[c] - most) : 0;
}

static int classify(void *data, int held_out, double *score) {
    gaussian *state = data;
    const pz_problem *problem = state->problem;
    bool fitted = state->tested == PZ_EVERY_GROUP, alone = fitted && problem->groups == problem->cases;
    int group = fitted && !alone ? problem->group[held_out] : NO_GROUP, own = problem->label[held_out];
    if (state->without != group)
        factor_without(state, group);

    state->count[own] -= alone;
    for (int c = 0; c < problem->classes; c++) {
        if (c < state->matrices) {
            load_point(state, held_out);
            solve(lower_of(state, c), state->size, state->point, state->size);
        }
        int leaving = alone && matrix_of(state, c) == matrix_of(state, own) ? own : -1;
        double prior = problem->priors == PZ_PRIORS_EMPIRICAL ? log(state->count[c]) : 0;
        score[c] = state->count[c] > 0 ? prior - misfit(state, c, leaving) / 2 : -INFINITY;
    }
    state->count[own] += alone;
    pz_scores_from_logs(score, problem->classes);
    return pz_winner(score, problem->classes);
}

const pz_classifier pz_gaussian_classifier = {open_gaussian, close_gaussian, fit, classify, NULL, NULL};
