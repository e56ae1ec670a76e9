/* The published algorithm, written plainly: each thread takes one subset, and computes every distance and
 * exponential for it in single precision. scaling.py builds it as a shared library and times it. */
#include <math.h>

static int correct_cases(const float *x, const int *label, int cases, int features, const int *subset,
                         int size, float sigma) {
    int correct = 0;
    for (int i = 0; i < cases; i++) {
        float sum[2] = {0, 0}, count[2] = {0, 0};
        for (int j = 0; j < cases; j++) {
            float squares = 0;
            for (int q = 0; q < size; q++) {
                float difference = x[i * features + subset[q]] - x[j * features + subset[q]];
                squares += difference * difference;
            }
            sum[label[j]] += j == i ? 0 : expf(-squares / (2 * sigma * sigma));
            count[label[j]] += (float)(j != i);
        }
        correct += sum[label[i]] / count[label[i]] > sum[!label[i]] / count[!label[i]];
    }
    return correct;
}

/* `x` is [cases][features], standardised, with two classes. Each row of `subsets` is a size and that many
 * features, padded to features + 1. */
void score_subsets(const float *x, const int *label, int cases, int features, float sigma, const int *subsets,
                   int count, int *correct) {
#pragma omp parallel for schedule(dynamic, 16)
    for (int s = 0; s < count; s++) {
        const int *row = subsets + s * (features + 1);
        correct[s] = correct_cases(x, label, cases, features, row + 1, row[0], sigma);
    }
}
