#include "study/select.h"

#include "base/observer.h"
#include "study/classifier.h"

typedef struct {
    const pz_crew *crew;
    const pz_recipe *recipe;
    pz_result *result;
} selection;

static void use_whole_table(void *context, size_t index G_GNUC_UNUSED, pz_trial *trial) {
    trial->table = ((const selection *)context)->recipe->table;
}

static void add_all(const selection *one, GArray *list, const GPtrArray *founds) {
    for (guint at = 0; at < founds->len; at++) {
        const pz_found *found = founds->pdata[at];
        if (found)
            pz_result_add(one->result, list, found->feature, found->size, pz_found_wrong(found),
                          g_array_index(one->recipe->sigmas, double, found->sigma));
    }
}

static void fill_result(void *context, size_t index G_GNUC_UNUSED, const pz_trial *trial, int threads) {
    const selection *one = context;
    pz_result *result = one->result;
    add_all(one, result->top, trial->board->top);
    add_all(one, result->best_by_size, trial->board->by_size);
    if (one->recipe->sigmas->len > 1)
        add_all(one, result->best_by_sigma, trial->board->by_sigma);
    g_array_append_vals(result->prefiltered, trial->prefiltered->data, trial->prefiltered->len);
    result->plan.subsets = trial->board->subsets;

    const pz_subset *winner = pz_result_top(result, 0);
    result->options->sigma = winner->sigma;
    pz_classify_cases(one->crew, result->table, winner->features, (int)winner->size, result->options,
                      PZ_EVERY_GROUP, threads, result->predicted, result->score);
}

pz_result *pz_select_on(pz_crew *crew, const pz_recipe *recipe, pz_error *error) {
    double began = pz_now();
    g_autoptr(pz_result) result = pz_result_new(recipe->table, recipe->options);
    result->searched = true;
    result->plan = recipe->plan;
    result->plan.columns = NULL;
    result->description = pz_recipe_text(recipe);
    pz_trials trials = {1, false, use_whole_table, fill_result, &(selection){crew, recipe, result}};
    if (!pz_trials_run(crew, recipe, &trials, error))
        return NULL;
    result->seconds = pz_now() - began;
    return g_steal_pointer(&result);
}

pz_result *pz_select(const pz_table *table, const pz_options *options, const pz_observer *observer,
                     pz_error *error) {
    if (pz_plan_is_plain(options, NULL))
        return pz_search(table, options, observer, error);
    g_auto(pz_recipe) recipe = {0};
    if (!pz_recipe_init(&recipe, table, options, observer, error))
        return NULL;
    g_autofree char *text = pz_recipe_text(&recipe);
    pz_notify(observer, "Searching %zu cases: %s.", table->cases, text);
    g_autoptr(GChecksum) fingerprint = pz_fingerprint_new("search", table, options);
    g_autoptr(pz_crew) crew = pz_crew_new(options, fingerprint, recipe.sigmas->len, observer, error);
    pz_result *result = crew ? pz_select_on(crew, &recipe, error) : NULL;
    if (result)
        pz_checkpoint_finish(crew->checkpoint);
    if (result && pz_recipe_dispatches(&recipe))
        pz_shares_add(result->shares, crew->pool);
    return result;
}

bool pz_choose(pz_choice *choice, const pz_table *table, const pz_options *options,
               const pz_observer *observer, pz_error *error) {
    *choice = (pz_choice){0};
    if (options->method == PZ_METHOD_NONE && !options->prefilter) {
        if (!pz_offered_features(table, options, &choice->features, &choice->size, error))
            return false;
        g_autoptr(GArray) sigmas = pz_options_sigmas(options, choice->size, table->classes);
        choice->sigma = g_array_index(sigmas, double, 0);
        if (sigmas->len == 1)
            return true;
    }
    g_autoptr(pz_result) result = pz_select(table, options, observer, error);
    if (!result)
        return false;
    const pz_subset *best = pz_result_top(result, 0);
    *choice = (pz_choice){choice->features, choice->size,           best->sigma, true, best->correct,
                          best->accuracy,   best->balanced_accuracy};
    if (!choice->features) {
        choice->features = g_memdup2(best->features, best->size * sizeof(int));
        choice->size = (int)best->size;
    }
    return true;
}

void pz_choice_clear(pz_choice *choice) {
    g_clear_pointer(&choice->features, g_free);
}
