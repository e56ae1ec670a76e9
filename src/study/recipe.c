#include "base/error.h"
#include "base/text.h"
#include "study/classifier.h"
#include "study/trials.h"

enum { MOST_COVARIANCE_ENTRIES = 100000000 };

bool pz_offered_features(const pz_table *table, const pz_options *options, int **features, int *count,
                         pz_error *error) {
    g_autofree bool *chosen = g_new0(bool, table->features);
    if ((options->features && !pz_table_choose(table, "features", options->features, chosen, error)) ||
        (options->keep && !pz_table_choose(table, "keep", options->keep, chosen, error)))
        return false;
    *features = g_new(int, table->features);
    *count = 0;
    for (size_t f = 0; f < table->features; f++)
        if (chosen[f] || !options->features)
            (*features)[(*count)++] = (int)f;
    return true;
}

static bool plan_sizes(pz_recipe *recipe, pz_error *error) {
    const pz_options *options = recipe->options;
    pz_plan *plan = &recipe->plan;
    int features = plan->features;
    bool planned = true;
    plan->features = options->prefilter ? MIN(options->prefilter, features) : features;
    if (options->method == PZ_METHOD_NONE) {
        plan->min_size = plan->max_size = plan->features + plan->kept;
        plan->size_reason = "--method none";
    } else if (plan->features < features && options->min_size > plan->features + plan->kept) {
        planned = pz_fail(error, PZ_BAD_INPUT,
                          "--min-size: %d is more than the %d features that --prefilter leaves",
                          options->min_size, plan->features + plan->kept);
    } else {
        planned = pz_plan_sizes(plan, recipe->table, options, error);
    }
    plan->features = features;
    return planned;
}

static bool check_classifier(const pz_recipe *recipe, pz_error *error) {
    const pz_options *options = recipe->options;
    const pz_plan *plan = &recipe->plan;
    if (options->classifier == PZ_CLASSIFIER_SVM)
        return pz_svm_load(error);
    if (pz_classifier_for(options) != &pz_gaussian_classifier)
        return true;
    bool backward = options->method == PZ_METHOD_BACKWARD || options->method == PZ_METHOD_FLOATING_BACKWARD;
    int pool = MIN(plan->features, options->prefilter ? options->prefilter : INT_MAX) + plan->kept;
    int size = backward ? pool : plan->max_size, most = PZ_MAX_COVARIANCE;
    while (options->classifier == PZ_CLASSIFIER_BAYES &&
           most * most * recipe->table->classes > MOST_COVARIANCE_ENTRIES)
        most--;
    return size <= most || pz_fail(error, PZ_BAD_INPUT,
                                   "a covariance matrix of %d features is past the limit of %d; use "
                                   "--prefilter, or narrow --features",
                                   size, most);
}

bool pz_recipe_init(pz_recipe *recipe, const pz_table *table, const pz_options *options,
                    const pz_observer *observer, pz_error *error) {
    *recipe = (pz_recipe){.table = table, .options = pz_options_copy(options)};
    if (options->classifier != PZ_CLASSIFIER_PNN) { /* which alone has a width */
        g_clear_pointer(&recipe->options->sigmas, g_free);
        recipe->options->sigma = 1;
    }
    g_autofree int *offered = NULL;
    int count = 0;
    if (!pz_offered_features(table, options, &offered, &count, error))
        return false;
    recipe->sigmas = pz_options_sigmas(recipe->options, count, table->classes);
    return pz_plan_pool(&recipe->plan, table, options, observer, error) && plan_sizes(recipe, error) &&
           check_classifier(recipe, error);
}

void pz_recipe_clear(pz_recipe *recipe) {
    g_clear_pointer(&recipe->options, pz_options_free);
    g_clear_pointer(&recipe->sigmas, g_array_unref);
    pz_plan_clear(&recipe->plan);
}

bool pz_recipe_dispatches(const pz_recipe *recipe) {
    return recipe->options->method == PZ_METHOD_EXHAUSTIVE &&
           recipe->options->classifier == PZ_CLASSIFIER_PNN;
}

static void append_classifier(GString *text, const pz_recipe *recipe) {
    static const char *const names[] = {"PNN", "k-NN", "LDA", "quadratic Bayes", "SVM"};
    const pz_options *options = recipe->options;
    const double *sigmas = (const double *)recipe->sigmas->data;
    guint count = recipe->sigmas->len;
    g_string_append(text, names[options->classifier]);
    if (options->classifier == PZ_CLASSIFIER_PNN && count > 1)
        g_string_append_printf(text, " with %u sigmas from %s to %s", count,
                               pz_number_text("%g", sigmas[0]).text,
                               pz_number_text("%g", sigmas[count - 1]).text);
    else if (options->classifier == PZ_CLASSIFIER_PNN)
        g_string_append_printf(text, " with sigma %s", pz_number_text("%g", sigmas[0]).text);
    else if (options->classifier == PZ_CLASSIFIER_KNN)
        g_string_append_printf(text, " with k = %d", options->neighbours);
    else if (options->classifier == PZ_CLASSIFIER_SVM && options->kernel == PZ_KERNEL_RBF)
        g_string_append(text, " with an RBF kernel");
    else if (options->classifier == PZ_CLASSIFIER_SVM)
        g_string_append_printf(text, " with a polynomial kernel of degree %d", options->degree);
}

char *pz_recipe_text(const pz_recipe *recipe) {
    const pz_options *options = recipe->options;
    const pz_plan *plan = &recipe->plan;
    g_autofree char *method = pz_option_choice("method", options->method);
    GString *text = g_string_new("");
    if (options->method == PZ_METHOD_NONE)
        g_string_append(text, "no selection from ");
    else
        g_string_append_printf(text, "%s selection of %d to %d (set by %s) from ", method, plan->min_size,
                               plan->max_size, plan->size_reason);
    if (options->prefilter && options->prefilter < plan->features)
        g_string_append_printf(text, "the prefilter's %d of ", options->prefilter + plan->kept);
    g_string_append_printf(text, "%d feature%s; ", plan->features + plan->kept,
                           plan->features + plan->kept > 1 ? "s" : "");
    append_classifier(text, recipe);
    return g_string_free(text, FALSE);
}
