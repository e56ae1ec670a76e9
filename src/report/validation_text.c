#include "report/validation.h"

#include <math.h>

#include "base/text.h"
#include "report/result.h"
#include "report/truth.h"

enum { FEATURES_SHOWN = 10 };

char *pz_interval_text(pz_interval interval) {
    return isnan(interval.low) ? g_strdup("")
                               : g_strdup_printf("%s to %s", pz_percent_text(interval.low).text,
                                                 pz_percent_text(interval.high).text);
}

static void print_answer(const pz_validation *validation, const pz_truth *truth, GString *out) {
    g_string_append_printf(out, "Accuracy on held-out cases: %s (balanced %s; largest class alone %s)\n",
                           pz_percent_text(validation->measure[PZ_ACCURACY].mean).text,
                           pz_percent_text(validation->measure[PZ_BALANCED_ACCURACY].mean).text,
                           pz_percent_text(pz_truth_majority_rate(truth)).text);
    if (!isnan(validation->selection_score.mean))
        g_string_append_printf(
            out, "That is what to expect on new cases, not the selection score, which averaged %s.\n",
            pz_percent_text(validation->selection_score.mean).text);
    if (validation->scheme.permutations)
        g_string_append_printf(
            out, "Permutation test: p = %s; on %d shuffles of the labels, balanced accuracy averaged %s.\n",
            pz_number_text("%.3g", validation->p).text, validation->scheme.permutations,
            pz_percent_text(pz_spread_of(validation->shuffled, validation->scheme.permutations).mean).text);
    pz_truth_print_cautions(truth, validation->size.mean, out);
}

static void print_measures(const pz_validation *validation, GString *out) {
    static const char *const titles[] = {"accuracy", "balanced accuracy", "sensitivity", "specificity", "MCC",
                                         "AUC",      "accuracy by group"};
    bool repeated = validation->scheme.repeats > 1;
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, repeated ? "held out|>mean|>sd over repeats|approximate 95% interval"
                                  : "held out|>pooled|approximate 95% interval");
    for (int m = 0; m < PZ_MEASURES; m++) {
        pz_spread spread = validation->measure[m];
        if (isnan(spread.mean))
            continue;
        g_autofree char *title =
            m == PZ_SENSITIVITY ? g_strdup_printf("%s to '%s'", titles[m],
                                                  validation->table->class_name[validation->scheme.positive])
                                : g_strdup(titles[m]);
        g_autofree char *interval =
            m < PZ_SPLIT_MEASURES ? pz_interval_text(validation->interval[m]) : g_strdup("");
        pz_grid_text(grid, title);
        for (int column = 0; column <= repeated; column++) {
            double value = column ? spread.sd : spread.mean;
            pz_grid_figure(
                grid, "%s",
                (m == PZ_MCC || m == PZ_AUC ? pz_number_text("%.3f", value) : pz_percent_text(value)).text);
        }
        pz_grid_text(grid, interval);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
    if (repeated)
        g_string_append(out, "The sd is variation between ways to split these cases, not uncertainty.\n");
}

static void print_favourites(const pz_validation *validation, GString *out) {
    g_autoptr(GArray) favourites = pz_validation_favourites(validation);
    g_autoptr(pz_grid) grid = pz_grid_new();
    g_string_append_printf(out, "\nFeatures selected, %s in a split on average\n",
                           pz_number_text("%.1f", validation->size.mean).text);
    pz_grid_titles(grid, ">splits|feature");
    for (guint at = 0; at < MIN(favourites->len, FEATURES_SHOWN); at++) {
        int f = g_array_index(favourites, int, at);
        pz_grid_figure(grid, "%d of %d", validation->times_selected[f], validation->split_count);
        pz_grid_text(grid, validation->table->feature_name[f]);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
    if (favourites->len > FEATURES_SHOWN)
        g_string_append_printf(out, "  and %u more\n", favourites->len - FEATURES_SHOWN);
}

char *pz_validation_text(const pz_validation *validation) {
    const pz_table *table = validation->table;
    const pz_scheme *scheme = &validation->scheme;
    g_auto(pz_truth) truth = pz_truth_of(table, validation->predicted, scheme->repeats * table->cases);
    GString *out = g_string_new("");
    print_answer(validation, &truth, out);
    print_measures(validation, g_string_append_c(out, '\n'));
    g_string_append(out, scheme->repeats > 1 ? "\nHeld-out predictions, all repeats together\n"
                                             : "\nHeld-out predictions\n");
    pz_truth_print(&truth, out);
    if (validation->options->method != PZ_METHOD_NONE || validation->options->prefilter)
        print_favourites(validation, out);
    pz_print_shares(validation->shares, out);
    g_string_append_printf(out, "\nValidated in %s by %s, seed %d",
                           pz_duration_text(validation->seconds).text, scheme->text, scheme->seed);
    if (table->groups)
        pz_append_printable(g_string_append(out, ", never dividing a group of '"), table->group_name);
    g_string_append_printf(out, "%s.\nIn each training part: %s.\n", table->groups ? "'" : "",
                           validation->description);
    return g_string_free(out, FALSE);
}

char *pz_validation_report(const pz_validation *validation, pz_format format) {
    return format == PZ_FORMAT_JSON  ? pz_validation_json(validation)
           : format == PZ_FORMAT_CSV ? pz_validation_cases_csv(validation)
                                     : pz_validation_text(validation);
}
