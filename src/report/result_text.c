#include "report/result.h"

#include "base/grid.h"
#include "base/text.h"
#include "report/truth.h"

char *pz_features_text(const pz_table *table, const int *features, size_t size, const char *separator) {
    GString *names = g_string_new("");
    for (size_t q = 0; q < size; q++)
        g_string_append(g_string_append(names, q ? separator : ""), table->feature_name[features[q]]);
    return g_string_free(names, FALSE);
}

static char *names_of(const pz_table *table, const pz_subset *subset, const char *separator) {
    return pz_features_text(table, subset->features, subset->size, separator);
}

char *pz_csv_of(const pz_grid *grid) {
    GString *out = g_string_new("");
    pz_grid_print_csv(grid, out);
    return g_string_free(out, FALSE);
}

static void print_winner(const pz_result *result, GString *out) {
    const pz_subset *winner = pz_result_top(result, 0);
    const pz_table *table = result->table;
    g_auto(pz_truth) truth = pz_truth_of(table, result->predicted, table->cases);
    g_autofree char *names = names_of(table, winner, ", ");
    g_string_append(out, result->searched ? "Best subset: " : "Features: ");
    pz_append_printable(out, names);
    g_string_append_printf(out, "\n%s: %zu of %zu cases correct (%s; balanced %s; largest class alone %s)\n",
                           result->searched ? "Selection score" : "Leave-one-out score", winner->correct,
                           table->cases, pz_percent_text(winner->accuracy).text,
                           pz_percent_text(winner->balanced_accuracy).text,
                           pz_percent_text(pz_truth_majority_rate(&truth)).text);
    g_string_append(
        out, result->searched
                 ? "A selection score overstates accuracy on new cases: the same cases chose the subset.\n"
                 : "If these cases chose the features, it is a selection score, which overstates accuracy on "
                   "new cases.\n");
    pz_truth_print_cautions(&truth, (double)winner->size, out);
    pz_truth_print(&truth, g_string_append_c(out, '\n'));
}

static void print_subsets(const pz_result *result, const GArray *list, GString *out) {
    bool ranked = list == result->top, widths = result->best_by_sigma->len > 0;
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_figure(grid, ranked ? "rank" : "size");
    pz_grid_titles(grid, widths ? ">sigma|>correct|>score|>balanced|features"
                                : ">correct|>score|>balanced|features");
    for (guint s = 0; s < list->len; s++) {
        const pz_subset *subset = &g_array_index(list, pz_subset, s);
        g_autofree char *names = names_of(result->table, subset, ", ");
        pz_grid_figure(grid, "%zu", ranked ? s + 1 : subset->size);
        if (widths)
            pz_grid_figure(grid, "%s", pz_number_text("%g", subset->sigma).text);
        pz_grid_figure(grid, "%zu", subset->correct);
        pz_grid_figure(grid, "%s", pz_percent_text(subset->accuracy).text);
        pz_grid_figure(grid, "%s", pz_percent_text(subset->balanced_accuracy).text);
        pz_grid_text(grid, names);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
}

static void print_prefiltered(const pz_result *result, GString *out) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, ">criterion|>p|>correlation|feature");
    for (guint at = 0; at < result->prefiltered->len; at++) {
        const pz_filtered *one = &g_array_index(result->prefiltered, pz_filtered, at);
        pz_grid_figure(grid, "%s", pz_number_text("%.3f", one->criterion).text);
        pz_grid_figure(grid, "%s", pz_number_text("%.2g", one->p).text);
        pz_grid_figure(grid, "%s", pz_number_text("%.3f", one->correlation).text);
        pz_grid_text(grid, result->table->feature_name[one->feature]);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid,
                  g_string_append(out, "\nKept by the prefilter, in order (the p-values only describe)\n"));
}

void pz_print_shares(const GArray *shares, GString *out) {
    if (shares->len == 0)
        return;
    double subsets = 0;
    for (guint d = 0; d < shares->len; d++)
        subsets += g_array_index(shares, pz_share, d).subsets;
    g_string_append_c(out, '\n');
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "device|>share|>subsets/s|name");
    for (guint d = 0; d < shares->len; d++) {
        const pz_share *share = &g_array_index(shares, pz_share, d);
        g_autofree char *label = g_strdup_printf("%s:%d", share->device.backend->name, share->device.index);
        g_autofree char *name = g_strdup_printf("%s (%s)", share->device.name, share->device.detail);
        pz_grid_text(grid, label);
        pz_grid_figure(grid, "%s", pz_percent_text(share->subsets / MAX(subsets, 1)).text);
        pz_grid_figure(grid, "%s", pz_rate_text(share->subsets / MAX(share->seconds, 1e-6)).text);
        pz_grid_text(grid, name);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
}

static void print_settings(const pz_result *result, GString *out) {
    g_autofree char *priors = pz_option_choice("priors", result->options->priors);
    g_autofree char *scale = pz_option_choice("scale", result->options->scale);
    int classifier = result->options->classifier;
    if (classifier == PZ_CLASSIFIER_PNN)
        g_string_append_printf(out, "Sigma %s, ", pz_number_text("%g", result->options->sigma).text);
    if (classifier == PZ_CLASSIFIER_KNN || classifier == PZ_CLASSIFIER_SVM)
        g_string_append_printf(out, "Scale %s; each ", scale);
    else if (classifier == PZ_CLASSIFIER_PNN)
        g_string_append_printf(out, "%s priors, scale %s; each ", priors, scale);
    else
        g_string_append_printf(out, "With %s priors; each ", priors);
    if (result->table->groups)
        pz_append_printable(g_string_append(out, "group of '"), result->table->group_name);
    g_string_append(out, result->table->groups ? "' held out in turn.\n" : "case held out in turn.\n");
}

char *pz_result_text(const pz_result *result) {
    GString *out = g_string_new("");
    const pz_plan *plan = &result->plan;
    if (result->covered < 1)
        g_string_append_printf(
            out, "Partial result: stopped after %s%% of the subsets. A better one may remain.\n\n",
            pz_number_text("%.2f", MIN(100 * result->covered, 99.99)).text);
    print_winner(result, out);
    if (result->searched) {
        bool balanced = result->options->metric == PZ_METRIC_BALANCED;
        g_string_append_printf(out, "\nRanking, by %sselection score\n", balanced ? "balanced " : "");
        print_subsets(result, result->top, out);
        print_subsets(result, result->best_by_size, g_string_append(out, "\nBest of each size\n"));
        if (result->best_by_sigma->len)
            print_subsets(result, result->best_by_sigma, g_string_append(out, "\nBest for each sigma\n"));
        if (result->prefiltered->len)
            print_prefiltered(result, out);
        pz_print_shares(result->shares, out);
        g_string_append_printf(out, "\nSearched %s%s subsets in %s: ", result->covered < 1 ? "part of " : "",
                               pz_count_text(plan->subsets).text, pz_duration_text(result->seconds).text);
        if (result->description)
            g_string_append_printf(out, "%s.", result->description);
        else
            g_string_append_printf(out, "sizes %d to %d (set by %s) of %d features.", plan->min_size,
                                   plan->max_size, plan->size_reason, plan->features + plan->kept);
    }
    print_settings(result, g_string_append_c(out, '\n'));
    return g_string_free(out, FALSE);
}

char *pz_result_csv(const pz_result *result) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_figure(grid, "%s,size,correct,selection_score,balanced_selection_score",
                   result->covered < 1 ? "rank_so_far" : "rank");
    pz_grid_titles(grid, result->options->sigmas ? "sigma|features" : "features");
    const pz_subset *subset = NULL;
    for (size_t rank = 0; (subset = pz_result_top(result, rank)); rank++) {
        g_autofree char *names = names_of(result->table, subset, ",");
        pz_grid_figure(grid, "%zu,%zu,%zu,%s,%s", rank + 1, subset->size, subset->correct,
                       pz_number_text("%.6f", subset->accuracy).text,
                       pz_number_text("%.6f", subset->balanced_accuracy).text);
        if (result->options->sigmas)
            pz_grid_figure(grid, "%s", pz_number_text("%g", subset->sigma).text);
        pz_grid_text(grid, names);
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}

char *pz_result_report(const pz_result *result, pz_format format) {
    return format == PZ_FORMAT_JSON  ? pz_result_json(result)
           : format == PZ_FORMAT_CSV ? pz_result_csv(result)
                                     : pz_result_text(result);
}
