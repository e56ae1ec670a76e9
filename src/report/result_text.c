#include "report/result.h"

#include "base/grid.h"
#include "base/text.h"
#include "report/truth.h"

static char *names_of(const pz_table *table, const pz_subset *subset, const char *separator) {
    GString *names = g_string_new("");
    for (size_t q = 0; q < subset->size; q++)
        g_string_append(g_string_append(names, q ? separator : ""), table->feature_name[subset->features[q]]);
    return g_string_free(names, FALSE);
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
    bool ranked = list == result->top;
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, ranked ? ">rank|>correct|>score|>balanced|features"
                                : ">size|>correct|>score|>balanced|features");
    for (guint s = 0; s < list->len; s++) {
        const pz_subset *subset = &g_array_index(list, pz_subset, s);
        g_autofree char *names = names_of(result->table, subset, ", ");
        pz_grid_figure(grid, "%zu", ranked ? s + 1 : subset->size);
        pz_grid_figure(grid, "%zu", subset->correct);
        pz_grid_figure(grid, "%s", pz_percent_text(subset->accuracy).text);
        pz_grid_figure(grid, "%s", pz_percent_text(subset->balanced_accuracy).text);
        pz_grid_text(grid, names);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
}

static void print_shares(const pz_result *result, GString *out) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "device|>share|>subsets/s|name");
    for (guint d = 0; d < result->shares->len; d++) {
        const pz_share *share = &g_array_index(result->shares, pz_share, d);
        g_autofree char *label = g_strdup_printf("%s:%d", share->device.backend->name, share->device.index);
        g_autofree char *name = g_strdup_printf("%s (%s)", share->device.name, share->device.detail);
        pz_grid_text(grid, label);
        pz_grid_figure(grid, "%s", pz_percent_text(share->subsets / (double)result->plan.subsets).text);
        pz_grid_figure(grid, "%s", pz_rate_text(share->subsets / MAX(share->seconds, 1e-6)).text);
        pz_grid_text(grid, name);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
}

static void print_settings(const pz_result *result, GString *out) {
    g_autofree char *priors = pz_option_choice("priors", result->options->priors);
    g_autofree char *scale = pz_option_choice("scale", result->options->scale);
    g_string_append_printf(out, "Sigma %s, %s priors, scale %s; each ",
                           pz_number_text("%g", result->options->sigma).text, priors, scale);
    if (result->table->groups)
        pz_append_printable(g_string_append(out, "group of '"), result->table->group_name);
    g_string_append(out, result->table->groups ? "' held out in turn.\n" : "case held out in turn.\n");
}

char *pz_result_text(const pz_result *result) {
    GString *out = g_string_new("");
    const pz_plan *plan = &result->plan;
    print_winner(result, out);
    if (result->searched) {
        bool balanced = result->options->metric == PZ_METRIC_BALANCED;
        g_string_append_printf(out, "\nRanking, by %sselection score\n", balanced ? "balanced " : "");
        print_subsets(result, result->top, out);
        print_subsets(result, result->best_by_size, g_string_append(out, "\nBest of each size\n"));
        print_shares(result, g_string_append_c(out, '\n'));
        g_string_append_printf(out, "\nSearched %s subsets in %s: sizes %d to %d (set by %s) of %d features.",
                               pz_count_text(plan->subsets).text, pz_duration_text(result->seconds).text,
                               plan->min_size, plan->max_size, plan->size_reason,
                               plan->features + plan->kept);
    }
    print_settings(result, g_string_append_c(out, '\n'));
    return g_string_free(out, FALSE);
}

char *pz_result_csv(const pz_result *result) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "rank|size|correct|selection_score|balanced_selection_score|features");
    const pz_subset *subset = NULL;
    for (size_t rank = 0; (subset = pz_result_top(result, rank)); rank++) {
        g_autofree char *names = names_of(result->table, subset, ",");
        pz_grid_figure(grid, "%zu,%zu,%zu,%s,%s", rank + 1, subset->size, subset->correct,
                       pz_number_text("%.6f", subset->accuracy).text,
                       pz_number_text("%.6f", subset->balanced_accuracy).text);
        pz_grid_text(grid, names);
        pz_grid_end_row(grid);
    }
    GString *out = g_string_new("");
    pz_grid_print_csv(grid, out);
    return g_string_free(out, FALSE);
}

char *pz_result_report(const pz_result *result, pz_format format) {
    return format == PZ_FORMAT_JSON  ? pz_result_json(result)
           : format == PZ_FORMAT_CSV ? pz_result_csv(result)
                                     : pz_result_text(result);
}
