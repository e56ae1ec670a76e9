#include "pnn/problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"

/* Keeps every exponent finite. Only features over 1e140 kernel widths across can reach it. */
#define LARGEST_FACTOR 1e140
enum { VALUES_PER_THREAD = 4096 }; /* a thread that would get fewer is not worth starting */

typedef struct {
    double count, mean, squares, least, most;
} moments;

/* Chan's update. Leaving a group out by merging what lies on either side of it cancels nothing,
 * whereas subtracting an outlier from the whole column's moments would. */
static moments merge(moments a, moments b) {
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    double count = a.count + b.count, step = b.mean - a.mean, share = b.count / count;
    return (moments){count, a.mean + step * share, a.squares + b.squares + step * step * a.count * share,
                     MIN(a.least, b.least), MAX(a.most, b.most)};
}

typedef struct {
    double value;
    int index;
} ranked;

typedef struct {
    pz_problem *problem;
    const pz_table *table;
    const pz_options *options;
} fitting;

int pz_compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Hoare's selection. Afterwards no value before `rank` is larger than the one there, and none after is
 * smaller. If the pivots are poor for too long, sorting bounds the time. */
static void select_rank(double *values, ptrdiff_t count, ptrdiff_t rank) {
    ptrdiff_t low = 0, high = count - 1;
    for (int round = 0; low < high && round < 64; round++) {
        double pivot = values[rank];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                double moved = values[i];
                values[i++] = values[j];
                values[j--] = moved;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    if (low < high)
        qsort(values + low, high - low + 1, sizeof *values, pz_compare_doubles);
}

double pz_median(const double *column, size_t cases) {
    g_autofree double *present = g_new0(double, cases + 1);
    size_t count = 0;
    for (size_t i = 0; i < cases; i++)
        if (!isnan(column[i]))
            present[count++] = column[i];
    if (!count)
        return 0;
    select_rank(present, (ptrdiff_t)count, (ptrdiff_t)count / 2);
    double below = present[(count - 1) / 2];
    for (size_t i = 0; i < count / 2; i++)
        below = MAX(below, present[i]);
    return below / 2 + present[count / 2] / 2;
}

/* Sorts a column into `sorted`, with the median in place of missing values. */
static void sort_column(const pz_problem *problem, const double *column, ranked *sorted) {
    double median = NAN;
    for (int i = 0; i < problem->cases; i++) {
        double value = column[problem->row[i]];
        if (isnan(value) && isnan(median))
            median = pz_median(column, problem->cases);
        sorted[i] = (ranked){isnan(value) ? median : value, i};
    }
    qsort(sorted, problem->cases, sizeof *sorted, pz_compare_doubles);
}

/* In sorted order, a run of cases of one group shares its training neighbours below and above. */
static void find_nearest(pz_problem *problem, int feature, const ranked *sorted) {
    size_t stride = problem->features + problem->kept;
    for (int first = 0, end = 0; first < problem->cases; first = end) {
        while (end < problem->cases &&
               problem->group[sorted[end].index] == problem->group[sorted[first].index])
            end++;
        double below = first > 0 ? sorted[first - 1].value : -INFINITY;
        double above = end < problem->cases ? sorted[end].value : INFINITY;
        for (int at = first; at < end; at++) {
            double own = sorted[at].value;
            problem->nearest[sorted[at].index * stride + feature] =
                own - below <= above - own ? below : above;
        }
    }
}

/* `unit` is what the table's 1 became when the column was scaled. */
static double factor_for(moments training, double unit, const pz_options *options) {
    if (training.count == 0 || training.least == training.most)
        return 0;
    double spread = options->scale == PZ_SCALE_ZSCORE   ? sqrt(training.squares / (training.count - 1))
                    : options->scale == PZ_SCALE_MINMAX ? (training.most - training.least) / 2
                                                        : unit;
    return fmin(M_SQRT1_2 / options->sigma / spread, LARGEST_FACTOR);
}

static moments with_group(const pz_problem *problem, const double *value, double centre, moments sum,
                          int group) {
    for (int at = problem->group_start[group]; at < problem->group_start[group + 1]; at++) {
        double x = value[problem->member[at]] - centre;
        sum = merge(sum, (moments){1, x, 0, x, x});
    }
    return sum;
}

static void fit_factors(const fitting *fit, int feature, double centre, double unit) {
    pz_problem *problem = fit->problem;
    size_t stride = problem->features + problem->kept;
    const double *value = problem->value + (size_t)feature * problem->cases;
    g_autofree moments *after = g_new0(moments, problem->groups);
    for (int g = problem->groups - 1; g > 0; g--)
        after[g - 1] = with_group(problem, value, centre, after[g], g);
    moments before = {0};
    for (int g = 0; g < problem->groups; g++) {
        double factor = factor_for(merge(before, after[g]), unit, fit->options);
        for (int at = problem->group_start[g]; at < problem->group_start[g + 1]; at++)
            problem->factor[problem->member[at] * stride + feature] = factor;
        before = with_group(problem, value, centre, before, g);
    }
}

static void fit_feature(void *context, size_t feature, int worker G_GNUC_UNUSED) {
    const fitting *fit = context;
    pz_problem *problem = fit->problem;
    int cases = problem->cases, exponent = 0;
    g_autofree ranked *sorted = g_new0(ranked, cases);
    sort_column(problem, fit->table->column[problem->column[feature]], sorted);

    frexp(fmax(fabs(sorted[0].value), fabs(sorted[cases - 1].value)), &exponent);
    double unit = ldexp(1, -MAX(exponent, -1000));
    for (int at = 0; at < cases; at++) {
        sorted[at].value *= unit;
        problem->value[feature * cases + sorted[at].index] = sorted[at].value;
    }
    find_nearest(problem, (int)feature, sorted);
    fit_factors(fit, (int)feature, sorted[cases / 2].value, unit);
}

int *pz_sort_by_key(const int *key, int count, int keys, int **starts) {
    int *start = g_new0(int, keys + 1), *order = g_new0(int, count);
    for (int i = 0; i < count; i++)
        start[key[i]]++;
    for (int k = 1; k <= keys; k++)
        start[k] += start[k - 1];
    for (int i = count - 1; i >= 0; i--)
        order[--start[key[i]]] = i;
    *starts = start;
    return order;
}

pz_problem *pz_problem_new(const pz_table *table, const int *columns, int features, int kept,
                           const pz_options *options, int threads) {
    int cases = (int)table->cases;
    size_t values = (size_t)cases * (features + kept);
    pz_problem *problem = g_new(pz_problem, 1);
    *problem = (pz_problem){
        .cases = cases,
        .classes = table->classes,
        .features = features,
        .kept = kept,
        .column = g_memdup2(columns, (features + kept) * sizeof *columns),
        .label = g_new(int, cases),
        .priors = options->priors,
        .groups = table->groups ? table->groups : cases,
        .group = g_new(int, cases),
        .value = g_new0(double, values + PZ_VALUE_OVERRUN),
        .factor = g_new(double, values),
        .nearest = g_new(double, values),
    };
    problem->row = pz_sort_by_key(table->label, cases, table->classes, &problem->class_start);
    for (int i = 0; i < cases; i++) {
        problem->label[i] = table->label[problem->row[i]];
        problem->group[i] = table->groups ? table->group[problem->row[i]] : i;
    }
    problem->member = pz_sort_by_key(problem->group, cases, problem->groups, &problem->group_start);

    fitting fit = {problem, table, options};
    pz_parallel_for((int)MIN((size_t)threads, values / VALUES_PER_THREAD + 1), features + kept, fit_feature,
                    &fit);
    return problem;
}

void pz_problem_free(pz_problem *problem) {
    if (!problem)
        return;
    g_free(problem->column);
    g_free(problem->row);
    g_free(problem->label);
    g_free(problem->class_start);
    g_free(problem->group);
    g_free(problem->group_start);
    g_free(problem->member);
    g_free(problem->value);
    g_free(problem->factor);
    g_free(problem->nearest);
    g_free(problem);
}

void pz_problem_weights(const pz_problem *problem, int held_out, double *weight) {
    for (int c = 0; c < problem->classes; c++)
        weight[c] = problem->class_start[c + 1] - problem->class_start[c];
    int group = problem->group[held_out];
    for (int at = problem->group_start[group]; at < problem->group_start[group + 1]; at++)
        weight[problem->label[problem->member[at]]]--;
    for (int c = 0; c < problem->classes; c++)
        if (weight[c] > 0)
            weight[c] = problem->priors == PZ_PRIORS_EQUAL ? 1 / weight[c] : 1;
}
