#include "model/parts.h"

#include <math.h>

#include "base/error.h"
#include "search/plan.h"
#include "table/names.h"

/* Keeps every distance finite. Only features over 1e140 kernel widths across can reach it. */
#define WIDEST 1e140
#define LARGEST 1e300
#define LEFT_OUT_BITS 19 /* all the cases beyond reach together count for 2^-19 of the nearest, or less */

void pz_model_free(pz_model *model) {
    if (!model)
        return;
    for (int f = 0; model->feature && f < model->features; f++) {
        g_free(model->feature[f].name);
        g_free(model->feature[f].words[0]);
        g_free(model->feature[f].words[1]);
    }
    g_strfreev(model->class_name);
    g_strfreev(model->merged_label);
    g_strfreev(model->merged_class);
    void *blocks[] = {model->feature,
                      model->class_start,
                      model->label_name,
                      model->id_name,
                      model->question,
                      model->storage,
                      model->factor,
                      model->centre,
                      model->least,
                      model->most,
                      model->varying,
                      model->weight,
                      (void *)model->validated.scheme};
    for (size_t b = 0; b < G_N_ELEMENTS(blocks); b++)
        g_free(blocks[b]);
    g_free(model);
}

bool pz_model_within_limits(const char *source, size_t cases, size_t features, size_t classes,
                            pz_error *error) {
    if (classes > PZ_MAX_CLASSES)
        return pz_fail(error, PZ_BAD_INPUT, "%s: %zu classes are past a model's limit of %d", source, classes,
                       PZ_MAX_CLASSES);
    if (cases > PZ_MAX_ROWS || features > PZ_MAX_COLUMNS || cases * features > PZ_MAX_CELLS)
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s: %zu cases by %zu features are past a model's limits of %d cases and %d values",
                       source, cases, features, PZ_MAX_ROWS, PZ_MAX_CELLS);
    return (cases > 0 && features > 0 && classes > 1) ||
           pz_fail(error, PZ_BAD_INPUT, "%s: a model needs cases, a feature and two classes", source);
}

double pz_model_distance(const pz_model *model, double spreads) {
    double widths = spreads / model->sigma;
    return widths * widths * (M_LOG2E / 2);
}

double pz_model_locate(const pz_model *model, const double *values, double *position) {
    double from_origin = 0;
    for (int k = 0; k < model->network.features; k++) {
        int f = model->varying[k];
        double value = isnan(values[f]) ? model->feature[f].median : values[f];
        position[k] = (value - model->centre[f]) * model->factor[f];
        from_origin += position[k] * position[k];
    }
    return from_origin;
}

static double locate_training_case(const pz_network *network, int index, double *position) {
    const pz_model *model = (const pz_model *)network;
    return pz_model_locate(model, model->value + (size_t)index * model->features, position);
}

/* A value that is not finite spoils its feature's centre. */
static void survey(const pz_model *model, double *restrict least, double *restrict most,
                   double *restrict centre) {
    double share = 1.0 / model->cases;
    for (size_t j = 0, features = model->features; j < (size_t)model->cases; j++)
        for (size_t f = 0; f < features; f++) {
            double value = model->value[j * features + f];
            least[f] = MIN(least[f], value);
            most[f] = MAX(most[f], value);
            centre[f] += value * share;
        }
}

static void weigh_classes(pz_model *model) {
    int largest = 0;
    model->weight = g_new(double, model->classes);
    for (int c = 0; c < model->classes; c++) {
        int size = model->class_start[c + 1] - model->class_start[c];
        model->weight[c] = size == 0 ? 0 : model->priors == PZ_PRIORS_EQUAL ? 1.0 / size : 1;
        largest = MAX(largest, size);
    }
    double heaviest = model->priors == PZ_PRIORS_EQUAL ? (double)model->classes * largest : model->cases;
    model->network.reach = (float)ceil(log2(heaviest)) + LEFT_OUT_BITS;
}

bool pz_model_derive(pz_model *model, const char *source, pz_error *error) {
    model->least = g_memdup2(model->value, model->features * sizeof(double));
    model->most = g_memdup2(model->value, model->features * sizeof(double));
    model->centre = g_new0(double, model->features);
    model->factor = g_new0(double, model->features);
    model->varying = g_new(int, model->features);
    model->network = (pz_network){.cases = model->cases,
                                  .classes = model->classes,
                                  .class_start = model->class_start,
                                  .spacing = pz_model_distance(model, model->spacing),
                                  .locate = locate_training_case};
    survey(model, model->least, model->most, model->centre);
    double diagonal = 0, per_spread = sqrt(pz_model_distance(model, 1));
    for (int f = 0; f < model->features; f++) {
        double range = model->most[f] - model->least[f];
        if (!(range <= LARGEST && isfinite(model->centre[f])))
            return pz_fail(error, PZ_BAD_INPUT,
                           "%s: the values of '%s' must be finite and within %g of each other", source,
                           PZ_SHOWN(model->feature[f].name), LARGEST);
        model->centre[f] = CLAMP(model->centre[f], model->least[f], model->most[f]);
        if (range == 0 || model->feature[f].spread == 0)
            continue;
        model->factor[f] = fmin(per_spread / model->feature[f].spread, fmin(WIDEST / range, DBL_MAX));
        model->varying[model->network.features++] = f;
        diagonal += (range * model->factor[f]) * (range * model->factor[f]);
    }
    model->fits_floats = model->network.features > 0 && diagonal <= PZ_FARTHEST;
    weigh_classes(model);
    return true;
}

size_t pz_model_features(const pz_model *model) {
    return model->features;
}

size_t pz_model_classes(const pz_model *model) {
    return model->classes;
}

const char *pz_model_feature_name(const pz_model *model, size_t feature) {
    return feature < (size_t)model->features ? model->feature[feature].name : NULL;
}

const char *pz_model_class_name(const pz_model *model, size_t class_index) {
    return class_index < (size_t)model->classes ? model->class_name[class_index] : NULL;
}

double pz_model_sigma(const pz_model *model) {
    return model->sigma;
}

const pz_validated *pz_model_validated(const pz_model *model) {
    return model->validated.scheme ? &model->validated : NULL;
}
