#include "page/numbers.h"

#include <math.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "pnn/problem.h"
#include "study/validation.h"

#define WHISKER 1.5     /* interquartile ranges */
#define DEPENDENT 1e-10 /* the share of a term's length below which earlier terms account for it */

typedef struct {
    double doubt; /* less for a higher score */
    bool positive;
} scored;

/* Equal scores are passed together, along a straight line. */
static void add_curve(scored *all, size_t count, double positives, double *rate) {
    qsort(all, count, sizeof *all, pz_compare_doubles);
    double hits = 0, alarms = 0, negatives = (double)count - positives;
    int step = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        double rise = 0, run = 0;
        for (; end < count && (end == first || all[end].doubt == all[first].doubt); end++)
            *(all[end].positive ? &rise : &run) += 1;
        for (; step * negatives < (alarms + run) * PZ_ROC_STEPS; step++)
            rate[step] += (hits + rise * (step * negatives / PZ_ROC_STEPS - alarms) / run) / positives;
        hits += rise;
        alarms += run;
    }
    rate[PZ_ROC_STEPS] += 1;
}

double pz_roc(const pz_calls *calls, int class, double *rate) {
    const pz_table *table = calls->table;
    g_autofree scored *all = g_new(scored, table->cases);
    g_autofree double *score = g_new(double, table->cases);
    g_autofree int *label = g_new(int, table->cases);
    double area = 0, curves = 0;
    for (int step = 0; step <= PZ_ROC_STEPS; step++)
        rate[step] = 0;
    for (size_t repeat = 0, place = 0; repeat < (size_t)calls->repeats; repeat++) {
        size_t count = 0, positives = 0;
        for (size_t i = 0; i < table->cases; i++, place++)
            if (calls->predicted[place] != PZ_UNTESTED) {
                score[count] = calls->score[place * table->classes + class];
                label[count] = table->label[i];
                all[count] = (scored){-score[count], label[count] == class};
                positives += all[count++].positive;
            }
        if (positives == 0 || positives == count)
            continue;
        add_curve(all, count, (double)positives, rate);
        area += pz_auc(score, 1, label, count, class);
        curves++;
    }
    for (int step = 0; step <= PZ_ROC_STEPS; step++)
        rate[step] /= curves;
    return area / curves;
}

static double quantile_of(const pz_quartiles *box, double share) {
    double place = share * (double)(box->count - 1), part = place - floor(place);
    double below = box->value[(size_t)place], above = box->value[(size_t)ceil(place)];
    return below == above ? below : (1 - part) * below + part * above;
}

pz_quartiles pz_quartiles_of(const pz_table *table, int feature, int class) {
    pz_quartiles box = {g_new(double, table->cases), 0, NAN, NAN, NAN};
    for (size_t i = 0; i < table->cases; i++)
        if (table->label[i] == class && !isnan(table->column[feature][i]))
            box.value[box.count++] = table->column[feature][i];
    if (box.count == 0)
        return box;
    qsort(box.value, box.count, sizeof(double), pz_compare_doubles);
    box.lower = quantile_of(&box, 0.25);
    box.median = quantile_of(&box, 0.5);
    box.upper = quantile_of(&box, 0.75);
    double reach = WHISKER * (box.upper - box.lower);
    for (box.last = box.count - 1; box.last > 0 && box.value[box.last] > box.upper + reach;)
        box.last--;
    while (box.first < box.last && box.value[box.first] < box.lower - reach)
        box.first++;
    return box;
}

typedef struct {
    const pz_table *table;
    pz_ranked *ranked;
} ranking;

static void test_feature(void *context, size_t f, int worker G_GNUC_UNUSED) {
    const ranking *work = context;
    const pz_table *table = work->table;
    work->ranked[f] =
        (pz_ranked){pz_rank_test_of(table->column[f], table->label, table->cases, table->classes), 0, (int)f};
}

/* The criterion still orders features whose p has underflowed. */
static int clearer_first(const void *left, const void *right) {
    const pz_ranked *a = left, *b = right;
    int order = pz_compare_doubles(&a->test.p, &b->test.p);
    order = order ? order : pz_compare_doubles(&b->test.criterion, &a->test.criterion);
    return order ? order : a->feature - b->feature;
}

pz_ranked *pz_rank_features(const pz_table *table, int threads) {
    pz_ranked *ranked = g_new(pz_ranked, table->features);
    pz_parallel_for(threads, table->features, test_feature, &(ranking){table, ranked});
    qsort(ranked, table->features, sizeof *ranked, clearer_first);
    double q = 1;
    for (size_t rank = table->features; rank > 0; rank--)
        ranked[rank - 1].q = q = fmin(q, ranked[rank - 1].test.p * (double)table->features / (double)rank);
    return ranked;
}

int pz_quadratic_terms(int features) {
    return (features + 1) * (features + 2) / 2;
}

/* About its median, which a missing value takes too, and within [-1, 1]. The fit is the same for any origin
 * and unit; these keep its products accurate. */
static void centre(const double *column, size_t cases, double *out) {
    double median = pz_median(column, cases), reach = 0;
    for (size_t i = 0; i < cases; i++) {
        out[i] = isnan(column[i]) ? 0 : column[i] / 2 - median / 2;
        reach = fmax(reach, fabs(out[i]));
    }
    for (size_t i = 0; reach > 0 && i < cases; i++)
        out[i] /= reach;
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Gram and Schmidt's step, taken twice to undo its rounding. False if `term` adds nothing to the basis, as
 * the square of a 0/1 feature does not. */
static bool orthonormalise(double *term, const double *basis, size_t cases) {
    double before = sqrt(dot(term, term, cases));
    for (int pass = 0; pass < 2; pass++)
        for (const double *earlier = basis; earlier < term; earlier += cases) {
            double along = dot(term, earlier, cases);
            for (size_t i = 0; i < cases; i++)
                term[i] -= along * earlier[i];
        }
    double after = sqrt(dot(term, term, cases));
    for (size_t i = 0; after > 0 && i < cases; i++)
        term[i] /= after;
    return after > DEPENDENT * before;
}

void pz_quadratic_fit(const pz_table *table, pz_point *point) {
    size_t cases = table->cases, factors = table->features + 1;
    g_autofree double *factor = g_malloc_n(factors * cases, sizeof(double)); /* 1, and then the features */
    g_autofree double *basis = g_malloc_n(pz_quadratic_terms((int)table->features) * cases, sizeof(double));
    g_autofree pz_point *target = g_memdup2(point, cases * sizeof *point);
    for (size_t i = 0; i < cases; i++) {
        factor[i] = 1;
        point[i] = (pz_point){0, 0};
    }
    for (size_t f = 1; f < factors; f++)
        centre(table->column[f - 1], cases, factor + f * cases);
    double *term = basis;
    for (size_t a = 0; a < factors; a++)
        for (size_t b = a; b < factors; b++) {
            for (size_t i = 0; i < cases; i++)
                term[i] = factor[a * cases + i] * factor[b * cases + i];
            if (!orthonormalise(term, basis, cases))
                continue;
            pz_point along = {0, 0};
            for (size_t i = 0; i < cases; i++)
                along = (pz_point){along.x + term[i] * target[i].x, along.y + term[i] * target[i].y};
            for (size_t i = 0; i < cases; i++)
                point[i] = (pz_point){point[i].x + along.x * term[i], point[i].y + along.y * term[i]};
            term += cases;
        }
}
