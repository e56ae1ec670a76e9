#include "study/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "pnn/problem.h"

#define OUTSIDE 0.05

typedef struct {
    double value;
    int class;
} observation;

typedef struct {
    double count, ranks;
} rank_sum;

/* Sorts, sums each class's ranks (equal values share theirs), and returns the variance of all ranks. */
static double sum_ranks(observation *all, size_t count, rank_sum *sums) {
    qsort(all, count, sizeof *all, pz_compare_doubles);
    double squares = 0, middle = ((double)count + 1) / 2;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end].value == all[first].value)
            end++;
        double rank = (double)(first + end + 1) / 2;
        squares += (double)(end - first) * (rank - middle) * (rank - middle);
        for (size_t at = first; at < end; at++) {
            sums[all[at].class].count++;
            sums[all[at].class].ranks += rank;
        }
    }
    return count > 1 ? squares / (double)(count - 1) : 0;
}

static double wins_of(rank_sum sum) {
    return sum.ranks - sum.count * (sum.count + 1) / 2;
}

double pz_auc(const double *value, size_t stride, const int *label, size_t cases, int class) {
    g_autofree observation *all = g_new(observation, cases);
    for (size_t i = 0; i < cases; i++)
        all[i] = (observation){value[i * stride], label[i] == class};
    rank_sum sums[2] = {{0}};
    sum_ranks(all, cases, sums);
    return sums[0].count > 0 && sums[1].count > 0 ? wins_of(sums[1]) / (sums[0].count * sums[1].count) : NAN;
}

/* For whole degrees of freedom both tails below are finite sums (Abramowitz and Stegun, 26.4 and 26.7). */
static double chi_square_tail(double x, int freedom) {
    double tail = freedom % 2 ? erfc(sqrt(x / 2)) : 0;
    double log_term = -x / 2 + (freedom % 2 ? log(2 * x / M_PI) / 2 : 0);
    for (int k = freedom % 2 + 2; k <= freedom; k += 2) {
        tail += exp(log_term);
        log_term += log(x / k);
    }
    return fmin(tail, 1);
}

/* The chance that Student's |t| exceeds sqrt(freedom) tan(angle). */
static double student_tails(double angle, size_t freedom) {
    double sum = 0, cosine = cos(angle), term = freedom % 2 ? cosine : 1;
    for (size_t k = freedom % 2 + 2; k <= freedom; k += 2) {
        sum += term;
        term *= cosine * cosine * (double)(k - 1) / (double)k;
    }
    return fmax(1 - (freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum), 0);
}

static double student_limit(size_t freedom) {
    double low = 0, high = M_PI_2;
    for (int halving = 0; halving < DBL_MANT_DIG; halving++)
        *(student_tails((low + high) / 2, freedom) > OUTSIDE ? &low : &high) = (low + high) / 2;
    return sqrt((double)freedom) * tan(low);
}

static pz_rank_test compare_two(rank_sum first, double count, double variance) {
    double pairs = first.count * (count - first.count), excess = fabs(wins_of(first) - pairs / 2);
    double z = fmax(excess - 0.5, 0) / sqrt(variance * pairs / count);
    return (pz_rank_test){wins_of(first), 2 * excess / pairs, variance > 0 ? erfc(z * M_SQRT1_2) : 1};
}

pz_rank_test pz_rank_test_of(const double *value, const int *label, size_t cases, int classes) {
    g_autofree observation *all = g_new(observation, cases);
    g_autofree rank_sum *sums = g_new0(rank_sum, classes);
    size_t count = 0;
    for (size_t i = 0; i < cases; i++)
        if (!isnan(value[i]))
            all[count++] = (observation){value[i], label[i]};
    double variance = sum_ranks(all, count, sums), between = 0, n = (double)count;
    int present = 0;
    for (int c = 0; c < classes; c++)
        if (sums[c].count > 0) {
            double excess = sums[c].ranks - sums[c].count * (n + 1) / 2;
            between += excess * excess / sums[c].count;
            sums[present++] = sums[c];
        }
    if (present == 2)
        return compare_two(sums[0], n, variance);
    double h = present > 2 && variance > 0 ? between / variance : 0;
    return (pz_rank_test){h, h / fmax(n - 1, 1), h > 0 ? chi_square_tail(h, present - 1) : 1};
}

pz_spread pz_spread_of(const double *value, size_t count) {
    double present = 0, mean = 0, squares = 0;
    for (size_t at = 0; at < count; at++)
        if (!isnan(value[at])) {
            double step = value[at] - mean;
            mean += step / ++present;
            squares += step * (value[at] - mean);
        }
    return present > 0 ? (pz_spread){mean, sqrt(squares / fmax(present - 1, 1))} : (pz_spread){NAN, NAN};
}

pz_interval pz_interval_of(const double *value, size_t splits, double overlap) {
    pz_spread spread = pz_spread_of(value, splits);
    if (splits < 2)
        return (pz_interval){spread.mean, NAN, NAN, NAN};
    double error = spread.sd * sqrt(1 / (double)splits + overlap), reach = student_limit(splits - 1) * error;
    double angle = atan2(fabs(spread.mean), error * sqrt((double)splits - 1));
    return (pz_interval){spread.mean, spread.mean - reach, spread.mean + reach,
                         student_tails(angle, splits - 1)};
}
