/* An experiment's arms side by side, and its plan. */
#include <math.h>

#include "base/text.h"
#include "experiment/experiment.h"
#include "report/result.h"
#include "report/truth.h"
#include "report/validation.h"

#define ARM_TITLES "arm|>accuracy|approximate 95% interval|>balanced|>MCC|>AUC"
enum { FORMAT = 1, FEATURES_SHOWN = 12 };

static pz_truth truth_of(const pz_arm *arm) {
    const pz_validation *validation = arm->validation;
    return pz_truth_of(validation->table, validation->predicted,
                       validation->scheme.repeats * validation->table->cases);
}

static void print_text(GString *out, const char *before, const char *text, const char *after) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    pz_append_printable(g_string_append(out, before), valid);
    g_string_append(out, after);
}

static void print_arms(const pz_experiment *experiment, GString *out) {
    g_auto(pz_truth) truth = truth_of(experiment->arms);
    g_string_append_printf(out, "Accuracy on held-out cases, by %s (largest class alone %s)\n",
                           experiment->scheme.text, pz_percent_text(pz_truth_majority_rate(&truth)).text);
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, experiment->scheme.permutations ? ARM_TITLES "|>permutation p" : ARM_TITLES);
    for (const pz_arm *arm = experiment->arms; arm < experiment->arms + experiment->arm_count; arm++) {
        const pz_spread *measure = arm->validation->measure;
        g_autofree char *interval = pz_interval_text(arm->validation->interval[PZ_ACCURACY]);
        pz_grid_text(grid, arm->name);
        pz_grid_figure(grid, "%s", pz_percent_text(measure[PZ_ACCURACY].mean).text);
        pz_grid_text(grid, interval);
        pz_grid_figure(grid, "%s", pz_percent_text(measure[PZ_BALANCED_ACCURACY].mean).text);
        pz_grid_figure(grid, "%s", pz_number_text("%.3f", measure[PZ_MCC].mean).text);
        pz_grid_figure(grid, "%s", pz_number_text("%.3f", measure[PZ_AUC].mean).text);
        if (experiment->scheme.permutations)
            pz_grid_figure(grid, "%s", pz_number_text("%.3g", arm->validation->p).text);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
}

static void print_differences(const pz_experiment *experiment, GString *out) {
    const pz_arm *first = experiment->arms;
    print_text(out, "\nPaired differences from '", first->name, "', in percentage points\n");
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "arm|>accuracy|>95% interval|>p|>balanced|>95% interval|>p");
    for (const pz_arm *arm = first + 1; arm < first + experiment->arm_count; arm++) {
        pz_grid_text(grid, arm->name);
        for (int m = 0; m < PZ_SPLIT_MEASURES; m++) {
            pz_interval gap = pz_validation_difference(arm->validation, first->validation, m);
            pz_grid_figure(grid, "%s", pz_number_text("%+.1f", 100 * gap.mean).text);
            if (isnan(gap.p))
                pz_grid_text(grid, "");
            else
                pz_grid_figure(grid, "%s to %s", pz_number_text("%+.1f", 100 * gap.low).text,
                               pz_number_text("%+.1f", 100 * gap.high).text);
            pz_grid_figure(grid, "%s", isnan(gap.p) ? "" : pz_number_text("%.2g", gap.p).text);
        }
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
}

static void print_designs(const pz_experiment *experiment, GString *out) {
    g_string_append(out, "\nDesigned on all cases; a selection score overstates accuracy on new ones\n");
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "arm|>selection score|>sigma|features");
    for (const pz_arm *arm = experiment->arms; arm < experiment->arms + experiment->arm_count; arm++) {
        const pz_subset *best = pz_result_top(arm->result, 0);
        g_autofree char *names = best->size > FEATURES_SHOWN
                                     ? g_strdup_printf("(%zu features)", best->size)
                                     : pz_features_text(experiment->table, best->features, best->size, ", ");
        pz_grid_text(grid, arm->name);
        pz_grid_figure(grid, "%s", pz_percent_text(best->accuracy).text);
        pz_grid_figure(grid, "%s",
                       arm->recipe.options->classifier == PZ_CLASSIFIER_PNN
                           ? pz_number_text("%g", best->sigma).text
                           : "");
        pz_grid_text(grid, names);
        pz_grid_end_row(grid);
    }
    pz_grid_print(grid, out);
}

static void print_cautions(const pz_arm *arm, GString *out) {
    g_auto(pz_truth) truth = truth_of(arm);
    g_autoptr(GString) cautions = g_string_new("");
    pz_truth_print_cautions(&truth, arm->validation->size.mean, cautions);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(cautions->str), "\n", -1);
    for (char **line = lines; *line; line++) {
        print_text(out, "Arm '", arm->name, "'. ");
        print_text(out, "", *line, "\n");
    }
}

static char *experiment_text(const pz_experiment *experiment) {
    GString *out = g_string_new("");
    if (experiment->changes)
        g_string_append_printf(out, "\n%s\n", experiment->changes);
    print_arms(experiment, out);
    if (experiment->arm_count > 1)
        print_differences(experiment, out);
    print_designs(experiment, out);
    g_string_append_c(out, '\n');
    for (int a = 0; a < experiment->arm_count; a++)
        print_cautions(&experiment->arms[a], out);
    g_string_append_printf(out, "Done in %s. ", pz_duration_text(experiment->seconds).text);
    print_text(out, "The results are in ", experiment->output, "\n");
    return g_string_free(out, FALSE);
}

static json_t *arm_json(const pz_arm *arm) {
    const pz_subset *best = pz_result_top(arm->result, 0);
    g_auto(pz_truth) truth = truth_of(arm);
    json_t *object = json_pack(
        "{ss ss ss so so* sf}", "name", arm->name, "files", arm->stem, "design", arm->validation->description,
        "features", pz_features_json(arm->result->table, best->features, best->size), "sigma",
        pz_sigma_json(arm->recipe.options, best->sigma), "selection_score", best->accuracy);
    for (int m = 0; m < PZ_MEASURES; m++)
        json_object_set_new(object, pz_measure_names[m], pz_measure_json(arm->validation, m));
    json_object_set_new(object, "permutation_p", pz_json_number(arm->validation->p));
    json_object_set_new(object, "cautions", pz_truth_cautions_json(&truth, arm->validation->size.mean));
    return object;
}

static json_t *difference_json(const pz_arm *arm, const pz_arm *against) {
    json_t *object = json_pack("{ss ss}", "arm", arm->name, "against", against->name);
    for (int m = 0; m < PZ_SPLIT_MEASURES; m++) {
        pz_interval gap = pz_validation_difference(arm->validation, against->validation, m);
        json_object_set_new(object, pz_measure_names[m],
                            json_pack("{sf so* so}", "mean", gap.mean, "interval",
                                      isnan(gap.p) ? NULL : json_pack("[ff]", gap.low, gap.high), "p",
                                      pz_json_number(gap.p)));
    }
    return object;
}

static GString *begin_json(const pz_experiment *experiment) {
    GString *out = pz_json_begin(FORMAT);
    pz_json_member(out, "table", pz_json_text(experiment->table->source));
    pz_json_member(out, "cases", json_integer((json_int_t)experiment->table->cases));
    pz_json_member(out, "scheme", json_string(experiment->scheme.text));
    pz_json_member(out, "seed", json_integer(experiment->scheme.seed));
    return out;
}

static char *experiment_json(const pz_experiment *experiment) {
    const pz_arm *first = experiment->arms, *end = first + experiment->arm_count;
    g_auto(pz_truth) truth = truth_of(first);
    GString *out = begin_json(experiment);
    pz_json_member(out, "majority_rate", json_real(pz_truth_majority_rate(&truth)));
    if (experiment->changes)
        pz_json_member(out, "changes", json_string(experiment->changes));
    pz_json_open_list(out, "arms");
    for (const pz_arm *arm = first; arm < end; arm++)
        pz_json_item(out, arm_json(arm));
    pz_json_close_list(out);
    pz_json_open_list(out, "differences");
    for (const pz_arm *against = first; against < end; against++)
        for (const pz_arm *arm = against + 1; arm < end; arm++)
            pz_json_item(out, difference_json(arm, against));
    pz_json_close_list(out);
    pz_json_add_shares(out, experiment->shares);
    pz_json_member(out, "seconds", json_real(experiment->seconds));
    return pz_json_end(out);
}

static char *arms_csv(const pz_experiment *experiment) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_text(grid, "arm");
    for (int m = 0; m < PZ_MEASURES; m++)
        pz_grid_figure(grid, "%s,%s_sd", pz_measure_names[m], pz_measure_names[m]);
    pz_grid_titles(grid, "accuracy_low|accuracy_high|permutation_p|selection_score|features");
    for (const pz_arm *arm = experiment->arms; arm < experiment->arms + experiment->arm_count; arm++) {
        const pz_subset *best = pz_result_top(arm->result, 0);
        g_autofree char *names = pz_features_text(experiment->table, best->features, best->size, ",");
        pz_grid_text(grid, arm->name);
        for (int m = 0; m < PZ_MEASURES; m++) {
            pz_grid_fraction(grid, arm->validation->measure[m].mean);
            pz_grid_fraction(grid, arm->validation->measure[m].sd);
        }
        pz_grid_fraction(grid, arm->validation->interval[PZ_ACCURACY].low);
        pz_grid_fraction(grid, arm->validation->interval[PZ_ACCURACY].high);
        pz_grid_fraction(grid, arm->validation->p);
        pz_grid_fraction(grid, best->accuracy);
        pz_grid_text(grid, names);
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}

char *pz_experiment_report(const pz_experiment *experiment, pz_format format) {
    return format == PZ_FORMAT_JSON  ? experiment_json(experiment)
           : format == PZ_FORMAT_CSV ? arms_csv(experiment)
                                     : experiment_text(experiment);
}

char *pz_experiment_differences_csv(const pz_experiment *experiment) {
    const pz_arm *first = experiment->arms, *end = first + experiment->arm_count;
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "arm|against|measure|difference|low|high|p");
    for (const pz_arm *against = first; against < end; against++)
        for (const pz_arm *arm = against + 1; arm < end; arm++)
            for (int m = 0; m < PZ_SPLIT_MEASURES; m++) {
                pz_interval gap = pz_validation_difference(arm->validation, against->validation, m);
                pz_grid_text(grid, arm->name);
                pz_grid_text(grid, against->name);
                pz_grid_text(grid, pz_measure_names[m]);
                pz_grid_fraction(grid, gap.mean);
                pz_grid_fraction(grid, gap.low);
                pz_grid_fraction(grid, gap.high);
                pz_grid_fraction(grid, gap.p);
                pz_grid_end_row(grid);
            }
    return pz_csv_of(grid);
}

static char *plan_json(const pz_experiment *experiment, const double *seconds, double total) {
    GString *out = begin_json(experiment);
    pz_json_open_list(out, "arms");
    for (int a = 0; a < experiment->arm_count; a++) {
        const pz_arm *arm = &experiment->arms[a];
        g_autofree char *design = pz_recipe_text(&arm->recipe);
        pz_json_item(
            out,
            json_pack("{ss ss sI so* sf}", "name", arm->name, "design", design, "searches",
                      (json_int_t)pz_arm_searches(experiment, arm), "subsets",
                      arm->recipe.plan.subsets ? json_integer((json_int_t)arm->recipe.plan.subsets) : NULL,
                      "estimated_seconds", seconds[a]));
    }
    pz_json_close_list(out);
    pz_json_member(out, "output", pz_json_text(experiment->output));
    pz_json_member(out, "estimated_seconds", json_real(total));
    return pz_json_end(out);
}

char *pz_experiment_plan(const pz_experiment *experiment, const double *seconds, pz_format format) {
    const pz_table *table = experiment->table;
    bool plain = format == PZ_FORMAT_CSV;
    double total = 0;
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, plain ? "arm|searches|subsets|seconds|design"
                               : "arm|>searches|>subsets each|>time|design");
    for (int a = 0; a < experiment->arm_count; a++) {
        const pz_arm *arm = &experiment->arms[a];
        g_autofree char *design = pz_recipe_text(&arm->recipe);
        total += seconds[a];
        pz_grid_text(grid, arm->name);
        uint64_t counts[] = {(uint64_t)pz_arm_searches(experiment, arm), arm->recipe.plan.subsets};
        for (size_t c = 0; c < G_N_ELEMENTS(counts); c++)
            pz_grid_figure(
                grid, "%s",
                !counts[c]
                    ? ""
                    : (plain ? pz_number_text("%.0f", (double)counts[c]) : pz_count_text(counts[c])).text);
        pz_grid_figure(grid, "%s",
                       (plain ? pz_number_text("%.2f", seconds[a]) : pz_duration_text(seconds[a])).text);
        pz_grid_text(grid, design);
        pz_grid_end_row(grid);
    }
    if (format != PZ_FORMAT_TEXT)
        return plain ? pz_csv_of(grid) : plan_json(experiment, seconds, total);
    GString *out = g_string_new("");
    print_text(out, "Plan for ", table->source, ": ");
    g_string_append_printf(out, "%zu cases of %d classes; %s, %d permutations, seed %d\n", table->cases,
                           table->classes, experiment->scheme.text, experiment->scheme.permutations,
                           experiment->scheme.seed);
    pz_grid_print(grid, out);
    g_string_append_printf(out, "Estimated time: about %s, from a short trial of each arm.\n",
                           pz_duration_text(total).text);
    print_text(out, "The results would be in ", experiment->output, "\n");
    return g_string_free(out, FALSE);
}
