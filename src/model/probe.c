#include "model/probe.h"

#include <math.h>

#include "pnn/reference.h"

#define TIE_FACTOR (1 + 1e-9)
#define NEGLIGIBLE 116.0 /* a case this far beyond the nearest adds nothing in double precision */
#define STEEPEST 1e150   /* keeps the distances of any query finite */

/* Four wide on every processor, with no fused operation, so every build gives the same bits. */
enum { WIDTH = 4 };
typedef double doubles __attribute__((vector_size(WIDTH * sizeof(double)), aligned(sizeof(double))));

pz_probe pz_probe_new(const pz_model *model) {
    double *room = g_new(double, 2 * ((size_t)model->features + model->classes));
    double *scores = room + 2 * (size_t)model->features;
    return (pz_probe){.model = model,
                      .anchor = room,
                      .lean = room + model->features,
                      .probability = scores,
                      .slack = scores + model->classes};
}

void pz_probe_clear(pz_probe *probe) {
    g_free(probe->anchor);
}

/* The anchor is the query, moved into each feature's training range. With t the step from it to a training
 * value and s that from the query to it, the feature adds s^2 + t (t + 2 s). The second part is never
 * negative, and keeps its precision however far away the query is. */
void pz_probe_aim(pz_probe *probe, const double *query) {
    const pz_model *model = probe->model;
    double base = 0;
    for (int f = 0; f < model->features; f++) {
        double value = isnan(query[f]) ? model->feature[f].median : query[f];
        double raised = MAX(value, model->least[f]), anchor = MIN(raised, model->most[f]), step = 0;
        if (anchor != value && model->factor[f] > 0) {
            step = CLAMP((anchor - value) * model->factor[f], -STEEPEST, STEEPEST);
            base += step * step;
        }
        probe->anchor[f] = anchor;
        probe->lean[f] = 2 * step;
    }
    probe->query = query;
    probe->base = base;
}

#define AT(array, f) (*(const doubles *)((array) + (f)))

PZ_EACH_PROCESSOR static double excess_of(const double *value, const double *anchor, const double *factor,
                                          const double *lean, int features) {
    doubles even = {0}, odd = {0};
    int f = 0;
    for (; f + 2 * WIDTH <= features; f += 2 * WIDTH) {
        doubles a = (AT(value, f) - AT(anchor, f)) * AT(factor, f);
        doubles b = (AT(value, f + WIDTH) - AT(anchor, f + WIDTH)) * AT(factor, f + WIDTH);
        even += a * (a + AT(lean, f));
        odd += b * (b + AT(lean, f + WIDTH));
    }
    even += odd;
    double sum = (even[0] + even[1]) + (even[2] + even[3]);
    for (; f < features; f++) {
        double step = (value[f] - anchor[f]) * factor[f];
        sum += step * (step + lean[f]);
    }
    return sum;
}

double pz_probe_excess(const pz_probe *probe, int training_case) {
    const pz_model *model = probe->model;
    return excess_of(model->value + (size_t)training_case * model->features, probe->anchor, model->factor,
                     probe->lean, model->features);
}

/* Returns the first class that ties with the best, or is the best. Scores become probabilities. */
static int name_class(double *score, int classes, bool *tied) {
    double best = 0, total = 0;
    for (int c = 0; c < classes; c++) {
        best = MAX(best, score[c]);
        total += score[c];
    }
    int first = -1;
    for (int c = 0; c < classes; c++) {
        if (!(best > score[c] * TIE_FACTOR)) {
            *tied = first >= 0;
            first = *tied ? first : c;
        }
        score[c] /= total;
    }
    return first;
}

void pz_probe_judge(pz_probe *probe) {
    const pz_model *model = probe->model;
    g_autofree double *excess = g_new0(double, model->cases);
    double nearest = INFINITY;
    for (int j = 0; j < model->cases; j++) {
        excess[j] = pz_probe_excess(probe, j);
        nearest = MIN(nearest, excess[j]);
    }
    for (int c = 0; c < model->classes; c++) {
        double sum = 0;
        for (int j = model->class_start[c]; j < model->class_start[c + 1]; j++)
            if (excess[j] - nearest < NEGLIGIBLE)
                sum += exp2(nearest - excess[j]);
        probe->probability[c] = sum * model->weight[c];
    }
    bool tied = false, unlike = probe->base + nearest > pz_model_distance(model, model->radius);
    probe->class_index = name_class(probe->probability, model->classes, &tied);
    probe->flags = (tied ? PZ_FLAG_TIE : 0) | (unlike ? PZ_FLAG_UNLIKE : 0);
}

/* How far a class's rough sum can be off. By Hoelder's inequality, n terms that add up to S are off by no
 * larger a factor than one term log2(n / S) beyond the nearest. Farther than `reach` they do not matter. */
static double rough_slack(const pz_evidence *evidence, int class_index, int size, float reach) {
    double rough = evidence->rough[class_index];
    if (rough == 0 && (evidence->sum_error == 0 || evidence->exact[class_index] == 0))
        return 0;
    double adding = evidence->sum_error * (fabs(rough) + evidence->exact[class_index]);
    float beyond = CLAMP(log2f((float)(size / (fabs(rough) + adding))), 0, reach - 1) + 1;
    double error = pz_rounding_at(evidence->rounding, (float)evidence->nearest + beyond);
    /* Up to 1/2, the last factor bounds 2^error - 1. */
    return error <= PZ_ROUGHEST ? adding + (fabs(rough) + adding) * error * (M_LN2 + 0.3 * error) : INFINITY;
}

static bool is_certain(const double *score, const double *slack, int classes, int *winner) {
    double total = 0, all_slack = 0;
    int best = 0;
    for (int c = 0; c < classes; c++) {
        total += score[c];
        all_slack += slack[c];
        best = score[c] > score[best] ? c : best;
    }
    double allowed = PZ_PROBABILITY_TOLERANCE * total * (total - all_slack);
    double beaten = (score[best] - slack[best]) / (TIE_FACTOR * TIE_FACTOR);
    bool certain = true;
    for (int c = 0; c < classes; c++)
        certain &= (slack[c] * (total - score[c]) + score[c] * (all_slack - slack[c]) < allowed) &
                   ((c == best) | (score[c] + slack[c] < beaten));
    *winner = best;
    return certain;
}

bool pz_probe_weigh(pz_probe *probe, const pz_evidence *evidence) {
    const pz_model *model = probe->model;
    float reach = model->network.reach;
    /* Even double precision rounds, here and in the reference. */
    double exact_error = (model->features + 8) * 0x1p-51 * (fabs(evidence->nearest) + reach);
    double nearest_error = pz_rounding_at(evidence->rounding, (float)evidence->nearest) + exact_error;
    double past_radius = evidence->nearest - pz_model_distance(model, model->radius);
    if (!(exact_error <= PZ_ROUGHEST && fabs(past_radius) > nearest_error))
        return false;

    double left_out = ldexp(4, -(int)reach), total = 0, *score = probe->probability;
    for (int c = 0; c < model->classes; c++) {
        int size = model->class_start[c + 1] - model->class_start[c];
        score[c] = model->weight[c] * (MAX(evidence->rough[c], 0) + evidence->exact[c]);
        probe->slack[c] = model->weight[c] * (rough_slack(evidence, c, size, reach) +
                                              evidence->exact[c] * exact_error + size * left_out);
        total += score[c];
    }
    if (!is_certain(score, probe->slack, model->classes, &probe->class_index))
        return false;
    for (int c = 0; c < model->classes; c++)
        score[c] /= total;
    probe->flags = past_radius > 0 ? PZ_FLAG_UNLIKE : 0;
    return true;
}
