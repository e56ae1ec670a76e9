/* Times pz_predict on a table that is already in memory, for predict.py.
 *
 *     predict_timer MODEL TABLE SECONDS [OPTION VALUE]...
 *
 * Prints one JSON object. Times are microseconds per case, the best of the runs that fit in SECONDS. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/observer.h"
#include "model/predictor.h"
#include "table/names.h"
#include "table/table.h"

typedef struct {
    pz_predictor *predictor;
    size_t cases;
    double *values, *probabilities;
    int *classes;
    double seconds;
} trial;

static void check(bool succeeded, const pz_error *error) {
    if (succeeded)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(error->status);
}

static double *rows_of(const pz_table *table, const pz_model *model) {
    double *values = g_new(double, table->cases * model->features);
    for (int f = 0; f < model->features; f++) {
        ptrdiff_t column =
            pz_names_find((const char *const *)table->feature_name, table->features, model->feature[f].name);
        check(column >= 0, &(pz_error){PZ_BAD_INPUT, "the table lacks a feature of the model"});
        for (size_t i = 0; i < table->cases; i++)
            values[i * model->features + f] = table->column[column][i];
    }
    return values;
}

/* Predicts the first `cases` in calls of `step` cases each. */
static double time_once(const trial *run, size_t cases, size_t step) {
    pz_error error = {0};
    double began = pz_now();
    for (size_t first = 0; first < cases; first += step)
        check(pz_predict(run->predictor, step, run->values + first * run->predictor->model->features,
                         run->classes + first, run->probabilities, NULL, NULL, &error),
              &error);
    return (pz_now() - began) * 1e6 / (double)cases;
}

static double time_best(const trial *run, size_t cases, size_t step) {
    double until = pz_now() + run->seconds;
    double best = time_once(run, cases, step);
    while (pz_now() < until) {
        double next = time_once(run, cases, step);
        best = MIN(best, next);
    }
    return best;
}

int main(int count, char **words) {
    pz_error error = {PZ_BAD_INPUT, "usage: predict_timer MODEL TABLE SECONDS [OPTION VALUE]..."};
    check(count >= 4 && count % 2 == 0, &error);
    g_autoptr(pz_options) options = pz_options_new();
    for (int w = 4; w < count; w += 2)
        check(pz_options_set(options, words[w], words[w + 1], &error), &error);
    double began = pz_now();
    g_autoptr(pz_model) model = pz_model_load(words[1], &error);
    double load = pz_now() - began;
    g_autoptr(pz_table) table =
        model ? pz_table_read((const char *const *)words + 2, 1, options, &error) : NULL;
    g_autoptr(pz_predictor) predictor = table ? pz_predictor_new(model, options, &error) : NULL;
    check(predictor, &error);

    size_t cases = table->cases, correct = 0;
    g_autofree double *values = rows_of(table, model), *probabilities = g_new(double, cases * model->classes);
    g_autofree int *classes = g_new0(int, cases);
    trial run = {predictor, cases, values, probabilities, classes, g_ascii_strtod(words[3], NULL)};
    double first = time_once(&run, cases, cases);
    size_t by_reference = predictor->by_reference, measured = predictor->measured;
    for (size_t i = 0; i < cases; i++)
        correct += strcmp(model->class_name[classes[i]], table->class_name[table->label[i]]) == 0;
    double batch = time_best(&run, cases, cases);
    double affordable = 1e6 * run.seconds / 4 / time_once(&run, 1, 1);
    double single = time_best(&run, (size_t)CLAMP(affordable, 1, (double)cases), 1);
    printf("{\"cases\": %zu, \"correct\": %zu, \"load_seconds\": %.4f, \"first\": %.3f, \"batch\": %.3f, "
           "\"single\": %.3f, \"by_reference\": %zu, \"measured\": %.1f}\n",
           cases, correct, load, first, batch, single, by_reference, (double)measured / (double)cases);
    return 0;
}
