/* From a table to a model. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/observer.h"
#include "base/parallel.h"
#include "base/text.h"
#include "model/probe.h"
#include "pnn/problem.h"
#include "study/select.h"

#define SAMPLE_WORK 5e8 /* values that the sampled cases are compared with, all together */
#define USUAL_SHARE 0.95
enum { FEWEST_SAMPLES = 20, MOST_SAMPLES = 1000, VALUES_PER_THREAD = 1 << 16, COLUMNS_PER_TASK = 8 };

typedef struct {
    pz_model *model;
    const pz_table *table;
    const int *features;
    int *row;          /* [cases], the table's case */
    double *value;     /* the model's, writable */
    double *deviation; /* [features], standard, in spreads */
    int samples;
    double *nearest; /* [samples] */
} training;

/* Works in units of the range, so that no square overflows or vanishes. */
static double deviation_of(const double *values, int count, double median, double range) {
    double mean = 0, squares = 0;
    for (int i = 0; i < count; i++)
        mean += (values[i] - median) / range;
    mean /= count;
    for (int i = 0; i < count; i++) {
        double apart = (values[i] - median) / range - mean;
        squares += apart * apart;
    }
    return sqrt(squares / (count - 1)) * range;
}

/* Leaves the feature's values in `filled`, in the model's order. */
static void fit_feature(const training *work, int f, double *filled) {
    const pz_model *model = work->model;
    const double *column = work->table->column[work->features[f]];
    double median = pz_median(column, model->cases), least = median, most = median;
    for (int j = 0; j < model->cases; j++) {
        filled[j] = isnan(column[work->row[j]]) ? median : column[work->row[j]];
        least = MIN(least, filled[j]);
        most = MAX(most, filled[j]);
    }
    model->feature[f].median = median;
    if (least == most)
        return;
    double deviation = deviation_of(filled, model->cases, median, most - least);
    double spread = model->scale == PZ_SCALE_ZSCORE   ? deviation
                    : model->scale == PZ_SCALE_MINMAX ? (most - least) / 2
                                                      : 1;
    model->feature[f].spread = spread;
    work->deviation[f] = spread > 0 ? deviation / spread : 0;
}

/* Several at once, so that they are written to the rows a cache line at a time. */
static void fit_features(void *context, size_t task, int thread G_GNUC_UNUSED) {
    const training *work = context;
    size_t cases = work->model->cases, features = work->model->features, first = task * COLUMNS_PER_TASK;
    size_t count = MIN(COLUMNS_PER_TASK, features - first);
    g_autofree double *filled = g_new0(double, count *cases);
    for (size_t k = 0; k < count; k++)
        fit_feature(work, (int)(first + k), filled + k * cases);
    for (size_t j = 0; j < cases; j++)
        for (size_t k = 0; k < count; k++)
            work->value[j * features + first + k] = filled[k * cases + j];
}

/* A copy of the case, or another row of its patient, says nothing about how far off a new case will be. */
static void find_neighbour(void *context, size_t sample, int thread G_GNUC_UNUSED) {
    const training *work = context;
    const pz_model *model = work->model;
    const int *group = work->table->group;
    size_t own = sample * model->cases / work->samples;
    g_auto(pz_probe) probe = pz_probe_new(model);
    pz_probe_aim(&probe, model->value + own * model->features);
    double nearest = INFINITY;
    for (int j = 0; j < model->cases; j++) {
        double distance = pz_probe_excess(&probe, j);
        if (distance > 0 && distance < nearest && !(group && group[work->row[j]] == group[work->row[own]]))
            nearest = distance;
    }
    work->nearest[sample] = isfinite(nearest) ? nearest : 0;
}

static void measure_spacing(training *work, int threads) {
    pz_model *model = work->model;
    double affordable = SAMPLE_WORK / model->cases / model->features, usual_deviation = 0;
    work->samples = MIN(model->cases, (int)CLAMP(affordable, FEWEST_SAMPLES, MOST_SAMPLES));
    g_autofree double *nearest = work->nearest = g_new(double, work->samples);
    pz_parallel_for(threads, work->samples, find_neighbour, work);
    qsort(nearest, work->samples, sizeof *nearest, pz_compare_doubles);
    model->network.spacing = nearest[(int)(USUAL_SHARE * (work->samples - 1))];
    model->spacing = sqrt(model->network.spacing) / sqrt(pz_model_distance(model, 1));
    model->network.spacing = pz_model_distance(model, model->spacing); /* as a loaded model has it */
    for (int f = 0; f < model->features; f++)
        usual_deviation = hypot(usual_deviation, work->deviation[f] / sqrt(MAX(model->network.features, 1)));
    model->radius = fmax(2 * model->spacing, usual_deviation);
}

/* Without a header, the columns are called 1, 2, 3 ... */
static bool has_names(const pz_table *table, int columns) {
    size_t numbered = 0;
    for (size_t f = 0; f < table->features; f++)
        numbered += g_ascii_string_to_unsigned(table->feature_name[f], 10, 1, columns, NULL, NULL);
    GHashTableIter others;
    g_hash_table_iter_init(&others, table->left_out);
    for (void *name; g_hash_table_iter_next(&others, &name, NULL);)
        numbered += g_ascii_string_to_unsigned(name, 10, 1, columns, NULL, NULL);
    return numbered < (size_t)columns;
}

static void copy_names(pz_model *model, const pz_table *table, const int *features) {
    model->feature = g_new0(pz_model_feature, model->features);
    for (int f = 0; f < model->features; f++) {
        model->feature[f].name = g_strdup(table->feature_name[features[f]]);
        for (int w = 0; table->words && w < 2; w++)
            model->feature[f].words[w] = g_strdup(table->words[features[f]][w]);
    }
    model->class_name = g_new0(char *, model->classes + 1);
    for (int c = 0; c < model->classes; c++)
        model->class_name[c] = g_strdup(table->class_name[c]);
    model->label_name = g_strdup(table->label_name);
    model->id_name = g_strdup(table->id_name);
    model->merged_label = g_strdupv(table->merged_label);
    model->merged_class = g_strdupv(table->merged_class);
    model->columns = (int)(table->features + g_hash_table_size(table->left_out));
    model->has_names = has_names(table, model->columns);
}

pz_model *pz_model_new(const pz_table *table, const int *features, size_t count, double sigma,
                       const pz_options *options, const pz_validated *validated, pz_error *error) {
    if (!pz_model_within_limits(table->source, table->cases, count, table->classes, error))
        return NULL;
    size_t values = table->cases * count;
    g_autoptr(pz_model) model = g_new(pz_model, 1);
    *model = (pz_model){
        .cases = (int)table->cases,
        .features = (int)count,
        .classes = table->classes,
        .question = options->classes ? g_utf8_make_valid(options->classes, -1) : NULL,
        .sigma = sigma,
        .scale = options->scale,
        .priors = options->priors,
        .storage = g_new(double, values),
    };
    if (validated)
        model->validated = (pz_validated){g_utf8_make_valid(validated->scheme, -1), validated->accuracy,
                                          validated->balanced_accuracy};
    model->value = model->storage;
    copy_names(model, table, features);

    g_autofree int *row = pz_sort_by_key(table->label, model->cases, model->classes, &model->class_start);
    g_autofree double *deviation = g_new0(double, count);
    training work = {model, table, features, row, model->storage, deviation, 0, NULL};
    int threads = values < VALUES_PER_THREAD ? 1 : options->threads ? options->threads : pz_usable_threads();
    pz_parallel_for(threads, (count + COLUMNS_PER_TASK - 1) / COLUMNS_PER_TASK, fit_features, &work);
    if (!pz_model_derive(model, table->source, error))
        return NULL;
    measure_spacing(&work, threads);
    return g_steal_pointer(&model);
}

pz_model *pz_model_train(const pz_table *table, const pz_options *options, const pz_observer *observer,
                         pz_error *error) {
    if (options->classifier != 0) {
        pz_set_error(error, PZ_BAD_INPUT, "--classifier: only a pnn can be kept as a model");
        return NULL;
    }
    g_auto(pz_choice) choice = {0};
    if (!pz_choose(&choice, table, options, observer, error))
        return NULL;
    if (choice.scored)
        pz_notify(
            observer,
            "Selection score: %zu of %zu cases correct (%s; balanced %s). It overstates accuracy on new "
            "cases.",
            choice.correct, table->cases, pz_percent_text(choice.accuracy).text,
            pz_percent_text(choice.balanced_accuracy).text);
    return pz_model_new(table, choice.features, choice.size, choice.sigma, options, NULL, error);
}
