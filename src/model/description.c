/* The JSON part of a model's file. */
#include <string.h>

#include "base/error.h"
#include "model/parts.h"

static json_t *describe_feature(const pz_model_feature *feature) {
    return json_pack("{ss sf sf so*}", "name", feature->name, "median", feature->median, "spread",
                     feature->spread, "words",
                     feature->words[0] ? json_pack("[ss]", feature->words[0], feature->words[1]) : NULL);
}

json_t *pz_model_describe(const pz_model *model) {
    json_t *classes = json_array(), *features = json_array(),
           *merged = model->merged_label ? json_array() : NULL;
    for (int c = 0; c < model->classes; c++)
        json_array_append_new(classes, json_pack("{ss si}", "name", model->class_name[c], "cases",
                                                 model->class_start[c + 1] - model->class_start[c]));
    for (int f = 0; f < model->features; f++)
        json_array_append_new(features, describe_feature(&model->feature[f]));
    for (size_t m = 0; model->merged_label && model->merged_label[m]; m++)
        json_array_append_new(merged, json_pack("[ss]", model->merged_label[m], model->merged_class[m]));
    const pz_validated *tested = pz_model_validated(model);
    json_t *validated = tested ? json_pack("{ss sf sf}", "scheme", tested->scheme, "accuracy",
                                           tested->accuracy, "balanced_accuracy", tested->balanced_accuracy)
                               : NULL;
    g_autofree char *scale = pz_option_choice("scale", model->scale);
    g_autofree char *priors = pz_option_choice("priors", model->priors);
    return json_pack("{ss* ss* so* so ss* si sb sf ss ss sf sf so* so}", "label", model->label_name,
                     "question", model->question, "merged", merged, "classes", classes, "id", model->id_name,
                     "columns", model->columns, "named", model->has_names, "sigma", model->sigma, "scale",
                     scale, "priors", priors, "spacing", model->spacing, "radius", model->radius, "validated",
                     validated, "features", features);
}

static bool take_settings(pz_model *model, json_t *description) {
    const char *label = NULL, *question = NULL, *id = NULL, *scale = NULL, *priors = NULL, *scheme = NULL;
    int named = 0;
    json_t *validated = json_object_get(description, "validated");
    g_autoptr(pz_options) chosen = pz_options_new();
    if (json_unpack(description, "{s?s s?s s?s si s?b sF ss ss sF sF}", "label", &label, "question",
                    &question, "id", &id, "columns", &model->columns, "named", &named, "sigma", &model->sigma,
                    "scale", &scale, "priors", &priors, "spacing", &model->spacing, "radius",
                    &model->radius) != 0 ||
        (validated &&
         json_unpack(validated, "{ss sF sF}", "scheme", &scheme, "accuracy", &model->validated.accuracy,
                     "balanced_accuracy", &model->validated.balanced_accuracy) != 0) ||
        !pz_options_set(chosen, "scale", scale, NULL) || !pz_options_set(chosen, "priors", priors, NULL))
        return false;
    model->label_name = g_strdup(label);
    model->question = g_strdup(question);
    model->id_name = g_strdup(id);
    model->validated.scheme = g_strdup(scheme);
    model->has_names = named;
    model->scale = chosen->scale;
    model->priors = chosen->priors;
    return model->sigma >= 1e-100 && model->sigma <= 1e100 && model->spacing >= 0 && model->radius >= 0;
}

static bool take_pair(json_t *pair, char **first, char **second) {
    const char *a = NULL, *b = NULL;
    if (json_unpack(pair, "[ss]", &a, &b) != 0)
        return false;
    *first = g_strdup(a);
    *second = g_strdup(b);
    return true;
}

static bool take_merged(pz_model *model, json_t *list) {
    size_t count = json_array_size(list);
    if (!list)
        return true;
    model->merged_label = g_new0(char *, count + 1);
    model->merged_class = g_new0(char *, count + 1);
    for (size_t m = 0; m < count; m++)
        if (!take_pair(json_array_get(list, m), &model->merged_label[m], &model->merged_class[m]))
            return false;
    return true;
}

static bool take_classes(pz_model *model, json_t *list) {
    model->class_name = g_new0(char *, model->classes + 1);
    model->class_start = g_new0(int, model->classes + 1);
    for (int c = 0; c < model->classes; c++) {
        const char *name = NULL;
        json_int_t size = 0;
        if (json_unpack(json_array_get(list, c), "{ss sI}", "name", &name, "cases", &size) != 0 || size < 0 ||
            size > INT_MAX - model->cases)
            return false;
        model->class_name[c] = g_strdup(name);
        model->class_start[c + 1] = model->cases += (int)size;
    }
    return true;
}

static bool take_features(pz_model *model, json_t *list) {
    model->feature = g_new0(pz_model_feature, model->features);
    for (int f = 0; f < model->features; f++) {
        pz_model_feature *feature = &model->feature[f];
        const char *name = NULL;
        json_t *words = NULL;
        if (json_unpack(json_array_get(list, f), "{ss sF sF s?o}", "name", &name, "median", &feature->median,
                        "spread", &feature->spread, "words", &words) != 0 ||
            feature->spread < 0 || (words && !take_pair(words, &feature->words[0], &feature->words[1])))
            return false;
        feature->name = g_strdup(name);
    }
    return true;
}

bool pz_model_interpret(pz_model *model, json_t *description, const char *source, pz_error *error) {
    json_t *classes = json_object_get(description, "classes"),
           *features = json_object_get(description, "features");
    model->classes = (int)json_array_size(classes);
    model->features = (int)json_array_size(features);
    if (!take_settings(model, description) || !take_merged(model, json_object_get(description, "merged")) ||
        !take_classes(model, classes) || !take_features(model, features))
        return pz_fail(error, PZ_BAD_INPUT, "%s is damaged: its description is not that of a model", source);
    return pz_model_within_limits(source, model->cases, model->features, model->classes, error);
}
