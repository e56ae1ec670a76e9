#include "report/truth.h"

#include "base/grid.h"
#include "base/text.h"
#include "pnn/reference.h"
#include "study/validation.h"

enum { MOST_COLUMNS = 30, CASES_PER_FEATURE = 20, CLASSES_NAMED = 5 };

static size_t *row_of(const pz_truth *truth, int class) {
    return truth->count + (size_t) class * (truth->table->classes + 1);
}

pz_truth pz_truth_of(const pz_table *table, const int *predicted, size_t count) {
    pz_truth truth = {table, g_new0(size_t, (size_t)table->classes * (table->classes + 1)),
                      g_new0(size_t, table->classes)};
    for (size_t i = 0; i < count; i++) {
        int label = table->label[i % table->cases];
        if (predicted[i] == PZ_UNTESTED)
            continue;
        row_of(&truth, label)[predicted[i] == PZ_TIE ? table->classes : predicted[i]]++;
        truth.cases[label]++;
    }
    return truth;
}

void pz_truth_clear(pz_truth *truth) {
    g_free(truth->count);
    g_free(truth->cases);
}

static double rate_of(const pz_truth *truth, int class) {
    return (double)row_of(truth, class)[class] / (double)MAX(truth->cases[class], 1);
}

double pz_truth_majority_rate(const pz_truth *truth) {
    size_t largest = 0, total = 0;
    for (int c = 0; c < truth->table->classes; c++) {
        largest = MAX(largest, truth->cases[c]);
        total += truth->cases[c];
    }
    return (double)largest / (double)MAX(total, 1);
}

void pz_truth_print(const pz_truth *truth, GString *out) {
    int classes = truth->table->classes, shown = classes <= MOST_COLUMNS ? classes : 0;
    bool ties = false;
    for (int c = 0; c < classes; c++)
        ties |= row_of(truth, c)[classes] > 0;
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_text(grid, shown ? "true \\ classified as" : "class");
    for (int c = 0; c < shown; c++)
        pz_grid_figure(grid, "%s", truth->table->class_name[c]);
    pz_grid_titles(grid, ties ? ">(tie)|>cases|>correct" : ">cases|>correct");
    for (int c = 0; c < classes; c++) {
        pz_grid_text(grid, truth->table->class_name[c]);
        for (int as = 0; as < shown; as++)
            pz_grid_figure(grid, "%zu", row_of(truth, c)[as]);
        if (ties)
            pz_grid_figure(grid, "%zu", row_of(truth, c)[classes]);
        pz_grid_figure(grid, "%zu", truth->cases[c]);
        pz_grid_figure(grid, "%s", pz_percent_text(rate_of(truth, c)).text);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
}

void pz_truth_print_cautions(const pz_truth *truth, double features, GString *out) {
    int missed = 0;
    for (int c = 0; c < truth->table->classes; c++)
        if (truth->cases[c] > 0 && rate_of(truth, c) < 0.5 && missed++ < CLASSES_NAMED) {
            g_string_append(out, "Caution: most cases of class '");
            pz_append_printable(out, truth->table->class_name[c]);
            g_string_append_printf(out, "' are missed (%s correct).\n",
                                   pz_percent_text(rate_of(truth, c)).text);
        }
    if (missed > CLASSES_NAMED)
        g_string_append_printf(out, "Caution: so are most cases of %d more class%s.\n",
                               missed - CLASSES_NAMED, missed - CLASSES_NAMED > 1 ? "es" : "");
    if ((double)truth->table->cases < CASES_PER_FEATURE * features)
        g_string_append_printf(
            out, "Caution: %zu cases are fewer than %d for each feature used, which invites overfitting.\n",
            truth->table->cases, CASES_PER_FEATURE);
}

json_t *pz_truth_cautions_json(const pz_truth *truth, double features) {
    g_autoptr(GString) text = g_string_new("");
    pz_truth_print_cautions(truth, features, text);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text->str), "\n", -1);
    json_t *list = json_array();
    for (char **line = lines; *line; line++)
        json_array_append_new(list, json_string(*line));
    return list;
}

json_t *pz_truth_json(const pz_truth *truth) {
    json_t *list = json_array();
    for (int c = 0; c < truth->table->classes; c++) {
        const size_t *row = row_of(truth, c);
        json_t *counts = json_array();
        for (int as = 0; as < truth->table->classes; as++)
            json_array_append_new(counts, json_integer((json_int_t)row[as]));
        json_array_append_new(list, json_pack("{ss sI sI sf so sI}", "class", truth->table->class_name[c],
                                              "cases", (json_int_t)truth->cases[c], "correct",
                                              (json_int_t)row[c], "rate", rate_of(truth, c), "classified_as",
                                              counts, "ties", (json_int_t)row[truth->table->classes]));
    }
    return list;
}
