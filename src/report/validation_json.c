#include "report/validation.h"

#include <math.h>

#include "report/result.h"
#include "report/truth.h"

enum { FORMAT = 1 };

const char *const pz_measure_names[] = {"accuracy", "balanced_accuracy", "sensitivity", "specificity", "mcc",
                                        "auc",      "group_accuracy"};

static json_t *numbers_json(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t at = 0; at < count; at++)
        json_array_append_new(list, pz_json_number(numbers[at]));
    return list;
}

static json_t *spread_json(pz_spread spread) {
    return isnan(spread.mean) ? json_null() : json_pack("{sf sf}", "mean", spread.mean, "sd", spread.sd);
}

json_t *pz_measure_json(const pz_validation *validation, pz_measure measure) {
    json_t *object = spread_json(validation->measure[measure]);
    if ((int)measure < PZ_SPLIT_MEASURES && validation->split_count > 1)
        json_object_set_new(
            object, "interval",
            json_pack("[ff]", validation->interval[measure].low, validation->interval[measure].high));
    if (json_is_object(object))
        json_object_set_new(object, "by_repeat",
                            numbers_json(validation->by_repeat[measure], validation->scheme.repeats));
    return object;
}

static json_t *class_json(const pz_table *table, int class) {
    return class < 0 ? json_null() : json_string(table->class_name[class]);
}

static json_t *split_json(const pz_validation *validation, int index) {
    const pz_table *table = validation->table;
    const pz_split *split = &validation->splits[index];
    int fold = index % validation->scheme.folds;
    return json_pack("{so si si si si ss* sf sf so so*}", "features",
                     pz_features_json(table, split->features, split->size), "correct", split->correct,
                     "cases", split->cases, "repeat", index / validation->scheme.folds + 1, "fold", fold + 1,
                     "fold_name", table->folds ? table->fold_name[fold] : NULL, "accuracy",
                     split->measure[PZ_ACCURACY], "balanced_accuracy", split->measure[PZ_BALANCED_ACCURACY],
                     "selection_score", pz_json_number(split->selection_score), "sigma",
                     pz_sigma_json(validation->options, split->sigma));
}

static json_t *verdict_json(const pz_validation *validation, const pz_verdict *verdict, bool group) {
    const pz_table *table = validation->table;
    return json_pack("{si ss* so so si si so}", group ? "first_case" : "case", verdict->first_case + 1, "id",
                     pz_verdict_id(validation, verdict, group), "class", class_json(table, verdict->class),
                     "predicted", class_json(table, verdict->predicted), "tested", verdict->tested, "wrong",
                     verdict->wrong, "scores", numbers_json(verdict->score, table->classes));
}

static json_t *case_json(const pz_validation *validation, size_t i) {
    const pz_table *table = validation->table;
    json_t *object = verdict_json(validation, &validation->cases[i], false), *repeats = json_array();
    for (int r = 0; r < validation->scheme.repeats; r++) {
        size_t place = r * table->cases + i;
        if (validation->predicted[place] != PZ_UNTESTED)
            json_array_append_new(
                repeats, json_pack("{si si so so}", "repeat", r + 1, "fold", validation->fold[place] + 1,
                                   "predicted", class_json(table, validation->predicted[place]), "scores",
                                   numbers_json(validation->score + place * table->classes, table->classes)));
    }
    json_object_set_new(object, "by_repeat", repeats);
    return object;
}

static void add_lists(GString *out, const pz_validation *validation) {
    const pz_table *table = validation->table;
    g_autoptr(GArray) favourites = pz_validation_favourites(validation);
    pz_json_open_list(out, "selected");
    for (guint at = 0; at < favourites->len; at++) {
        int f = g_array_index(favourites, int, at), times = validation->times_selected[f];
        pz_json_item(out, json_pack("{ss si sf}", "feature", table->feature_name[f], "splits", times, "share",
                                    (double)times / validation->split_count));
    }
    pz_json_close_list(out);
    pz_json_open_list(out, "splits");
    for (int s = 0; s < validation->split_count; s++)
        pz_json_item(out, split_json(validation, s));
    pz_json_close_list(out);
    pz_json_open_list(out, "predictions");
    for (size_t i = 0; i < table->cases; i++)
        pz_json_item(out, case_json(validation, i));
    pz_json_close_list(out);
    pz_json_open_list(out, "groups");
    for (int g = 0; g < table->groups; g++) {
        json_t *group = verdict_json(validation, &validation->groups[g], true);
        json_object_set_new(group, "cases", json_integer(validation->groups[g].cases));
        pz_json_item(out, group);
    }
    pz_json_close_list(out);
}

char *pz_validation_json(const pz_validation *validation) {
    const pz_table *table = validation->table;
    const pz_scheme *scheme = &validation->scheme;
    g_auto(pz_truth) truth = pz_truth_of(table, validation->predicted, scheme->repeats * table->cases);
    GString *out = pz_json_begin(FORMAT);
    pz_json_add_question(out, table, validation->options);
    pz_json_add_selection(out, &validation->plan, validation->options);
    pz_json_member(out, "design", json_string(validation->description));
    pz_json_member(out, "scheme", json_string(scheme->text));
    pz_json_member(out, "folds", scheme->holdout > 0 ? json_null() : json_integer(scheme->folds));
    pz_json_member(out, "holdout", scheme->holdout > 0 ? json_real(scheme->holdout) : json_null());
    pz_json_member(out, "repeats", json_integer(scheme->repeats));
    pz_json_member(out, "seed", json_integer(scheme->seed));
    pz_json_member(out, "positive", class_json(table, scheme->positive));
    for (int m = 0; m < PZ_MEASURES; m++)
        pz_json_member(out, pz_measure_names[m], pz_measure_json(validation, m));
    pz_json_member(out, "majority_rate", json_real(pz_truth_majority_rate(&truth)));
    pz_json_member(out, "selection_score", spread_json(validation->selection_score));
    pz_json_member(out, "permutation_test",
                   scheme->permutations ? json_pack("{si sf so}", "permutations", scheme->permutations, "p",
                                                    validation->p, "balanced_accuracy",
                                                    numbers_json(validation->shuffled, scheme->permutations))
                                        : NULL);
    pz_json_member(out, "classes", pz_truth_json(&truth));
    pz_json_member(out, "cautions", pz_truth_cautions_json(&truth, validation->size.mean));
    add_lists(out, validation);
    pz_json_add_shares(out, validation->shares);
    pz_json_member(out, "seconds", json_real(validation->seconds));
    return pz_json_end(out);
}
