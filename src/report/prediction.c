/* Reports on a model, and on what it made of a table. */
#include "base/grid.h"
#include "base/text.h"
#include "model/tally.h"
#include "report/result.h"
#include "report/truth.h"

enum { JSON_FORMAT = 1, NAMES_SHOWN = 30 };

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static char *model_json(const pz_model *model) {
    GString *out = pz_json_begin(JSON_FORMAT);
    pz_json_member(out, "cases", json_integer(model->cases));
    json_auto_t *description = pz_model_describe(model);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (description, name, value) {
        pz_json_member(out, name, json_incref(value));
    }
    return pz_json_end(out);
}

static char *model_csv(const pz_model *model) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "feature|median|spread");
    for (const pz_model_feature *feature = model->feature; feature < model->feature + model->features;
         feature++) {
        pz_grid_text(grid, feature->name);
        pz_grid_figure(grid, "%s", pz_number_text("%.15g", feature->median).text);
        pz_grid_figure(grid, "%s", pz_number_text("%.15g", feature->spread).text);
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}

static void end_list(GString *out, int count) {
    if (count > NAMES_SHOWN)
        g_string_append_printf(out, " and %d more", count - NAMES_SHOWN);
    g_string_append_c(out, '\n');
}

static char *model_text(const pz_model *model) {
    GString *out = g_string_new("Features: ");
    for (int f = 0; f < MIN(model->features, NAMES_SHOWN); f++)
        pz_append_printable(g_string_append(out, f ? ", " : ""), model->feature[f].name);
    end_list(out, model->features);
    g_string_append(out, "Classes: ");
    for (int c = 0; c < MIN(model->classes, NAMES_SHOWN); c++) {
        pz_append_printable(g_string_append(out, c ? ", " : ""), model->class_name[c]);
        g_string_append_printf(out, " (%d)", model->class_start[c + 1] - model->class_start[c]);
    }
    end_list(out, model->classes);
    g_autofree char *scale = pz_option_choice("scale", model->scale);
    g_autofree char *priors = pz_option_choice("priors", model->priors);
    g_string_append_printf(out, "Sigma %s, scale %s, %s priors\n", pz_number_text("%.6g", model->sigma).text,
                           scale, priors);
    const pz_validated *validated = pz_model_validated(model);
    if (validated) {
        g_string_append_printf(out, "Accuracy on held-out cases: %s (balanced %s), by ",
                               pz_percent_text(validated->accuracy).text,
                               pz_percent_text(validated->balanced_accuracy).text);
        pz_append_printable(out, validated->scheme);
    } else {
        g_string_append(out, "Accuracy on new cases is not known; 'parzen validate' estimates it");
    }
    g_string_append_printf(out,
                           ".\nThe model holds these features' values for all %d training cases, so share it "
                           "as you would the table.\n",
                           model->cases);
    return g_string_free(out, FALSE);
}

char *pz_model_report(const pz_model *model, pz_format format) {
    return (format == PZ_FORMAT_JSON ? model_json : format == PZ_FORMAT_CSV ? model_csv : model_text)(model);
}

typedef struct {
    size_t correct;
    double accuracy, balanced; /* the latter over the classes that have cases */
} rates;

static rates rates_of(const pz_tally *tally) {
    rates found = {0};
    int present = 0;
    for (int c = 0; c < tally->classes; c++) {
        size_t correct = tally->count[(size_t)c * (tally->classes + 1) + c];
        found.correct += correct;
        found.balanced += (double)correct / (double)MAX(tally->of_class[c], 1);
        present += tally->of_class[c] > 0;
    }
    found.accuracy = (double)found.correct / (double)MAX(tally->labelled, 1);
    found.balanced /= MAX(present, 1);
    return found;
}

static char *tally_json(const pz_tally *tally, const pz_truth *truth) {
    GString *out = pz_json_begin(JSON_FORMAT);
    pz_json_member(out, "cases", json_integer((json_int_t)tally->cases));
    json_t *predicted = json_object();
    for (int c = 0; c < tally->classes; c++)
        json_object_set_new(predicted, tally->class_name[c], json_integer((json_int_t)tally->predicted[c]));
    pz_json_member(out, "predicted", predicted);
    pz_json_member(out, "flags",
                   json_pack("{sI sI sI}", "tie", (json_int_t)tally->ties, "unlike",
                             (json_int_t)tally->unlike, "missing", (json_int_t)tally->missing));
    pz_json_member(out, "labelled", json_integer((json_int_t)tally->labelled));
    pz_json_member(out, "other_labels", json_integer((json_int_t)tally->other));
    if (tally->labelled) {
        rates found = rates_of(tally);
        pz_json_member(out, "correct", json_integer((json_int_t)found.correct));
        pz_json_member(out, "accuracy", json_real(found.accuracy));
        pz_json_member(out, "balanced_accuracy", json_real(found.balanced));
        pz_json_member(out, "majority_rate", json_real(pz_truth_majority_rate(truth)));
        pz_json_member(out, "classes", pz_truth_json(truth));
    }
    pz_json_open_list(out, "devices");
    for (guint d = 0; d < tally->shares->len; d++) {
        const pz_tally_share *share = &g_array_index(tally->shares, pz_tally_share, d);
        pz_json_item(out, json_pack("{ss so sI sf}", "backend", share->device.backend->name, "name",
                                    pz_json_text(share->device.name), "cases", (json_int_t)share->cases,
                                    "seconds", share->seconds));
    }
    pz_json_close_list(out);
    return pz_json_end(out);
}

static char *tally_csv(const pz_tally *tally) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "class|predicted|labelled|correct");
    for (int c = 0; c < tally->classes; c++) {
        pz_grid_text(grid, tally->class_name[c]);
        pz_grid_figure(grid, "%zu", tally->predicted[c]);
        pz_grid_figure(grid, "%zu", tally->of_class[c]);
        pz_grid_figure(grid, "%zu", tally->count[(size_t)c * (tally->classes + 1) + c]);
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}

static void print_flagged(GString *out, size_t count, const char *flag, const char *meaning) {
    if (count)
        g_string_append_printf(out, "%s flagged '%s': %s.\n", pz_count_text(count).text, flag, meaning);
}

static char *tally_text(const pz_tally *tally, const pz_truth *truth) {
    GString *out = g_string_new("");
    g_string_printf(out, "Classified %s case%s.\n", pz_count_text(tally->cases).text, plural(tally->cases));
    print_flagged(out, tally->unlike, "unlike", "far from every training case, so the class is a guess");
    print_flagged(out, tally->ties, "tie", "classes score alike, and the first is named");
    print_flagged(out, tally->missing, "missing", "training medians stand in for missing values");
    if (tally->other) {
        g_string_append_printf(out,
                               "Not counted below: %s case%s whose label is no class of the model, such as '",
                               pz_count_text(tally->other).text, plural(tally->other));
        pz_append_printable(out, tally->other_label);
        g_string_append(out, "'.\n");
    }
    if (tally->labelled) {
        rates found = rates_of(tally);
        g_string_append_printf(
            out, "%zu of %zu labelled cases correct (%s; balanced %s; largest class alone %s)\n",
            found.correct, tally->labelled, pz_percent_text(found.accuracy).text,
            pz_percent_text(found.balanced).text, pz_percent_text(pz_truth_majority_rate(truth)).text);
        pz_truth_print_cautions(truth, 0, out);
        pz_truth_print(truth, g_string_append_c(out, '\n'));
    }
    return g_string_free(out, FALSE);
}

char *pz_tally_report(const pz_tally *tally, pz_format format) {
    pz_table classes = {.cases = tally->labelled, .classes = tally->classes, .class_name = tally->class_name};
    pz_truth truth = {.table = &classes, .count = tally->count, .cases = tally->of_class};
    return format == PZ_FORMAT_JSON  ? tally_json(tally, &truth)
           : format == PZ_FORMAT_CSV ? tally_csv(tally)
                                     : tally_text(tally, &truth);
}
