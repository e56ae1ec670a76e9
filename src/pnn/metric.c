#include "pnn/metric.h"

#include <glib.h>
#include <gmp.h>

int pz_compare_rates(int classes, const int *class_size, const int *left, const int *right) {
    double rough = 0;
    for (int c = 0; c < classes; c++)
        rough += (double)(left[c] - right[c]) / MAX(class_size[c], 1);
    if (ABS(rough) > 1e-9 * classes)
        return rough < 0 ? -1 : 1;
    mpq_t sum, term;
    mpq_inits(sum, term, NULL);
    for (int c = 0; c < classes; c++)
        if (left[c] != right[c]) {
            mpq_set_si(term, left[c] - right[c], class_size[c]);
            mpq_canonicalize(term);
            mpq_add(sum, sum, term);
        }
    int sign = mpq_sgn(sum);
    mpq_clears(sum, term, NULL);
    return sign;
}
