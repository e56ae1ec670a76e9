#include "base/error.h"
#include "base/observer.h"
#include "base/parallel.h"
#include "search/result.h"

pz_result *pz_score(const pz_table *table, const pz_options *options, const pz_observer *observer,
                    pz_error *error) {
    double began = pz_now();
    pz_options without_keep = *options;
    without_keep.keep = NULL;
    g_auto(pz_plan) plan = {0};
    if (!pz_plan_is_plain(options, error) || !pz_plan_pool(&plan, table, &without_keep, observer, error))
        return NULL;
    int threads = options->threads ? options->threads : pz_usable_threads();
    pz_problem *problem = pz_problem_new(table, plan.columns, 0, plan.features, options, threads);
    pz_result *result = pz_result_new(table, options);
    pz_result_classify(result, problem, NULL, 0, threads);

    g_autofree int *wrong = g_new0(int, table->classes);
    for (size_t i = 0; i < table->cases; i++)
        wrong[table->label[i]] += result->predicted[i] != table->label[i];
    pz_result_add(result, result->top, plan.columns, plan.features, wrong, options->sigma);
    pz_problem_free(problem);
    result->seconds = pz_now() - began;
    return result;
}
