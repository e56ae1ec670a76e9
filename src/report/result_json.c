#include "report/result.h"

#include "pnn/reference.h"
#include "report/truth.h"

enum { FORMAT = 1 };

json_t *pz_features_json(const pz_table *table, const int *features, size_t size) {
    json_t *names = json_array();
    for (size_t q = 0; q < size; q++)
        json_array_append_new(names, json_string(table->feature_name[features[q]]));
    return names;
}

json_t *pz_sigma_json(const pz_options *options, double sigma) {
    return options->classifier == PZ_CLASSIFIER_PNN ? json_real(sigma) : NULL;
}

json_t *pz_subset_json(const pz_result *result, const pz_subset *subset) {
    return json_pack(
        "{so sI sf sf so*}", "features", pz_features_json(result->table, subset->features, subset->size),
        "correct", (json_int_t)subset->correct, "accuracy", subset->accuracy, "balanced_accuracy",
        subset->balanced_accuracy, "sigma", result->options->sigmas ? json_real(subset->sigma) : NULL);
}

static void add_subsets(GString *out, const char *name, const pz_result *result, const GArray *list) {
    if (list->len == 0)
        return;
    pz_json_open_list(out, name);
    for (guint s = 0; s < list->len; s++)
        pz_json_item(out, pz_subset_json(result, &g_array_index(list, pz_subset, s)));
    pz_json_close_list(out);
}

static void add_choice(GString *out, const char *name, int choice) {
    g_autofree char *word = pz_option_choice(name, choice);
    pz_json_member(out, name, json_string(word));
}

void pz_json_add_question(GString *out, const pz_table *table, const pz_options *options) {
    pz_json_member(out, "table", pz_json_text(table->source));
    pz_json_member(out, "cases", json_integer((json_int_t)table->cases));
    pz_json_member(out, "group", table->groups ? json_string(table->group_name) : json_null());
    add_choice(out, "classifier", options->classifier);
    add_choice(out, "priors", options->priors);
    add_choice(out, "scale", options->scale);
}

void pz_json_add_selection(GString *out, const pz_plan *plan, const pz_options *options) {
    add_choice(out, "method", options->method);
    add_choice(out, "metric", options->metric);
    pz_json_member(out, "pool", json_integer(plan->features + plan->kept));
    pz_json_member(out, "min_size", json_integer(plan->min_size));
    pz_json_member(out, "max_size", json_integer(plan->max_size));
    pz_json_member(out, "max_size_set_by", json_string(plan->size_reason));
}

void pz_json_add_shares(GString *out, const GArray *shares) {
    pz_json_open_list(out, "devices");
    for (guint d = 0; d < shares->len; d++) {
        const pz_share *share = &g_array_index(shares, pz_share, d);
        pz_json_item(out, json_pack("{ss si so so sI sf}", "backend", share->device.backend->name, "index",
                                    share->device.index, "name", pz_json_text(share->device.name), "detail",
                                    pz_json_text(share->device.detail), "subsets", (json_int_t)share->subsets,
                                    "seconds", share->seconds));
    }
    pz_json_close_list(out);
}

static void add_prefiltered(GString *out, const pz_result *result) {
    pz_json_open_list(out, "prefilter");
    for (guint at = 0; at < result->prefiltered->len; at++) {
        const pz_filtered *one = &g_array_index(result->prefiltered, pz_filtered, at);
        pz_json_item(out,
                     json_pack("{ss sf sf sf}", "feature", result->table->feature_name[one->feature],
                               "criterion", one->criterion, "p", one->p, "correlation", one->correlation));
    }
    pz_json_close_list(out);
}

static void add_search(GString *out, const pz_result *result) {
    pz_json_add_selection(out, &result->plan, result->options);
    pz_json_member(out, "subsets", json_integer((json_int_t)result->plan.subsets));
    pz_json_member(out, "partial", json_boolean(result->covered < 1));
    pz_json_member(out, "covered", json_real(result->covered));
    pz_json_member(out, "note",
                   json_string("These are selection scores, which overstate accuracy on new cases."));
    add_subsets(out, "top", result, result->top);
    add_subsets(out, "best_by_size", result, result->best_by_size);
    add_subsets(out, "best_by_sigma", result, result->best_by_sigma);
    if (result->prefiltered->len)
        add_prefiltered(out, result);
    pz_json_add_shares(out, result->shares);
}

static void add_score(GString *out, const pz_result *result) {
    const pz_table *table = result->table;
    json_t *subset = pz_subset_json(result, pz_result_top(result, 0)), *value = NULL;
    const char *name = NULL;
    json_object_foreach (subset, name, value) {
        pz_json_member(out, name, json_incref(value));
    }
    json_decref(subset);
    pz_json_open_list(out, "predictions");
    for (size_t i = 0; i < table->cases; i++)
        pz_json_item(
            out, json_pack("{sI ss* ss ss?}", "case", (json_int_t)i + 1, "id",
                           table->case_id ? table->case_id[i] : NULL, "class",
                           table->class_name[table->label[i]], "predicted",
                           result->predicted[i] == PZ_TIE ? NULL : table->class_name[result->predicted[i]]));
    pz_json_close_list(out);
}

char *pz_result_json(const pz_result *result) {
    const pz_table *table = result->table;
    g_auto(pz_truth) truth = pz_truth_of(table, result->predicted, table->cases);
    GString *out = pz_json_begin(FORMAT);
    pz_json_add_question(out, table, result->options);
    pz_json_member(out, "sigma", pz_sigma_json(result->options, result->options->sigma));
    (result->searched ? add_search : add_score)(out, result);
    pz_json_member(out, "classes", pz_truth_json(&truth));
    pz_json_member(out, "cautions", pz_truth_cautions_json(&truth, (double)pz_result_top(result, 0)->size));
    pz_json_member(out, "majority_rate", json_real(pz_truth_majority_rate(&truth)));
    pz_json_member(out, "seconds", json_real(result->seconds));
    return pz_json_end(out);
}
