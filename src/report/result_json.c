#include "report/result.h"

#include "pnn/reference.h"
#include "report/truth.h"

enum { FORMAT = 1 };

static json_t *subset_json(const pz_table *table, const pz_subset *subset) {
    json_t *names = json_array();
    for (size_t q = 0; q < subset->size; q++)
        json_array_append_new(names, json_string(table->feature_name[subset->features[q]]));
    return json_pack("{so sI sf sf}", "features", names, "correct", (json_int_t)subset->correct, "accuracy",
                     subset->accuracy, "balanced_accuracy", subset->balanced_accuracy);
}

static void add_subsets(GString *out, const char *name, const pz_table *table, const GArray *list) {
    pz_json_open_list(out, name);
    for (guint s = 0; s < list->len; s++)
        pz_json_item(out, subset_json(table, &g_array_index(list, pz_subset, s)));
    pz_json_close_list(out);
}

static void add_choice(GString *out, const char *name, int choice) {
    g_autofree char *word = pz_option_choice(name, choice);
    pz_json_member(out, name, json_string(word));
}

static void add_search(GString *out, const pz_result *result) {
    const pz_plan *plan = &result->plan;
    add_choice(out, "metric", result->options->metric);
    pz_json_member(out, "pool", json_integer(plan->features + plan->kept));
    pz_json_member(out, "min_size", json_integer(plan->min_size));
    pz_json_member(out, "max_size", json_integer(plan->max_size));
    pz_json_member(out, "max_size_set_by", json_string(plan->size_reason));
    pz_json_member(out, "subsets", json_integer((json_int_t)plan->subsets));
    pz_json_member(out, "note",
                   json_string("These are selection scores, which overstate accuracy on new cases."));
    add_subsets(out, "top", result->table, result->top);
    add_subsets(out, "best_by_size", result->table, result->best_by_size);
    pz_json_open_list(out, "devices");
    for (guint d = 0; d < result->shares->len; d++) {
        const pz_share *share = &g_array_index(result->shares, pz_share, d);
        pz_json_item(out, json_pack("{ss si so so sI sf}", "backend", share->device.backend->name, "index",
                                    share->device.index, "name", pz_json_text(share->device.name), "detail",
                                    pz_json_text(share->device.detail), "subsets", (json_int_t)share->subsets,
                                    "seconds", share->seconds));
    }
    pz_json_close_list(out);
}

static void add_score(GString *out, const pz_result *result) {
    const pz_table *table = result->table;
    json_t *subset = subset_json(table, pz_result_top(result, 0)), *value = NULL;
    const char *name = NULL;
    json_object_foreach(subset, name, value) {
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
    pz_json_member(out, "table", pz_json_text(table->source));
    pz_json_member(out, "cases", json_integer((json_int_t)table->cases));
    pz_json_member(out, "group", table->groups ? json_string(table->group_name) : json_null());
    pz_json_member(out, "sigma", json_real(result->options->sigma));
    add_choice(out, "priors", result->options->priors);
    add_choice(out, "scale", result->options->scale);
    (result->searched ? add_search : add_score)(out, result);
    pz_json_member(out, "classes", pz_truth_json(&truth));
    pz_json_member(out, "majority_rate", json_real(pz_truth_majority_rate(&truth)));
    pz_json_member(out, "seconds", json_real(result->seconds));
    return pz_json_end(out);
}
