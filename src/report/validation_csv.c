#include "report/validation.h"

#include <math.h>

#include "base/text.h"
#include "report/result.h"

void pz_grid_fraction(pz_grid *grid, double value) {
    pz_grid_figure(grid, "%s", isnan(value) ? "" : pz_number_text("%.6f", value).text);
}

const char *pz_verdict_id(const pz_validation *validation, const pz_verdict *verdict, bool group) {
    const pz_table *table = validation->table;
    if (group)
        return table->group_id[table->group[verdict->first_case]];
    return table->case_id ? table->case_id[verdict->first_case] : NULL;
}

static int commoner_first(const void *left, const void *right, void *times) {
    return ((const int *)times)[*(const int *)right] - ((const int *)times)[*(const int *)left];
}

GArray *pz_validation_favourites(const pz_validation *validation) {
    GArray *features = g_array_new(FALSE, FALSE, sizeof(int));
    for (int f = 0; f < (int)validation->table->features; f++)
        if (validation->times_selected[f])
            g_array_append_val(features, f);
    g_array_sort_with_data(features, commoner_first, validation->times_selected);
    return features;
}

static char *verdicts_csv(const pz_validation *validation, const pz_verdict *verdicts, size_t count,
                          bool group) {
    const pz_table *table = validation->table;
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_figure(grid, "%s,id,class,predicted,tested,wrong", group ? "first_case,cases" : "case");
    for (int c = 0; c < table->classes; c++) {
        g_autofree char *title = g_strconcat("p_", table->class_name[c], NULL);
        pz_grid_text(grid, title);
    }
    pz_grid_end_row(grid);
    for (const pz_verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
        const char *id = pz_verdict_id(validation, verdict, group);
        pz_grid_figure(grid, "%d", verdict->first_case + 1);
        if (group)
            pz_grid_figure(grid, "%d", verdict->cases);
        pz_grid_text(grid, id ? id : "");
        pz_grid_text(grid, verdict->class < 0 ? "" : table->class_name[verdict->class]);
        pz_grid_text(grid, verdict->predicted < 0 ? "" : table->class_name[verdict->predicted]);
        pz_grid_figure(grid, "%d,%d", verdict->tested, verdict->wrong);
        for (int c = 0; c < table->classes; c++)
            pz_grid_fraction(grid, verdict->score[c]);
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}

char *pz_validation_cases_csv(const pz_validation *validation) {
    return verdicts_csv(validation, validation->cases, validation->table->cases, false);
}

char *pz_validation_groups_csv(const pz_validation *validation) {
    return verdicts_csv(validation, validation->groups, validation->table->groups, true);
}

char *pz_validation_splits_csv(const pz_validation *validation) {
    const pz_table *table = validation->table;
    int folds = validation->scheme.folds;
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid,
                   "repeat|fold|cases|correct|accuracy|balanced_accuracy|selection_score|sigma|features");
    for (int s = 0; s < validation->split_count; s++) {
        const pz_split *split = &validation->splits[s];
        g_autofree char *names = pz_features_text(table, split->features, split->size, ",");
        pz_grid_figure(grid, "%d", s / folds + 1);
        pz_grid_text(grid, table->folds ? table->fold_name[s] : pz_number_text("%.0f", s % folds + 1).text);
        pz_grid_figure(grid, "%d,%d", split->cases, split->correct);
        pz_grid_fraction(grid, split->measure[PZ_ACCURACY]);
        pz_grid_fraction(grid, split->measure[PZ_BALANCED_ACCURACY]);
        pz_grid_fraction(grid, split->selection_score);
        pz_grid_figure(grid, "%s",
                       validation->options->classifier == PZ_CLASSIFIER_PNN
                           ? pz_number_text("%g", split->sigma).text
                           : "");
        pz_grid_text(grid, names);
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}

char *pz_validation_features_csv(const pz_validation *validation) {
    g_autoptr(GArray) favourites = pz_validation_favourites(validation);
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "feature|splits|share");
    for (guint at = 0; at < favourites->len; at++) {
        int f = g_array_index(favourites, int, at);
        pz_grid_text(grid, validation->table->feature_name[f]);
        pz_grid_figure(grid, "%d", validation->times_selected[f]);
        pz_grid_fraction(grid, (double)validation->times_selected[f] / validation->split_count);
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}
