#include "search/result.h"

#include "base/parallel.h"
#include "pnn/reference.h"

#define TERMS_PER_THREAD 1e6 /* a thread that would get fewer is not worth starting */

static void subset_clear(void *subset) {
    g_free((void *)((pz_subset *)subset)->features);
    g_free((void *)((pz_subset *)subset)->class_rate);
}

static GArray *subset_list_new(void) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(pz_subset));
    g_array_set_clear_func(list, subset_clear);
    return list;
}

pz_result *pz_result_new(const pz_table *table, const pz_options *options) {
    pz_result *result = g_new(pz_result, 1);
    *result = (pz_result){
        .table = table,
        .covered = 1,
        .options = pz_options_copy(options),
        .top = subset_list_new(),
        .best_by_size = subset_list_new(),
        .best_by_sigma = subset_list_new(),
        .prefiltered = g_array_new(FALSE, FALSE, sizeof(pz_filtered)),
        .class_size = pz_class_sizes(table),
        .score = g_new0(double, table->cases * table->classes),
        .predicted = g_new0(int, table->cases),
        .shares = g_array_new(FALSE, FALSE, sizeof(pz_share)),
    };
    return result;
}

void pz_result_free(pz_result *result) {
    if (!result)
        return;
    pz_options_free(result->options);
    g_array_unref(result->top);
    g_array_unref(result->best_by_size);
    g_array_unref(result->shares);
    g_array_unref(result->best_by_sigma);
    g_array_unref(result->prefiltered);
    g_free(result->description);
    g_free(result->class_size);
    g_free(result->score);
    g_free(result->predicted);
    g_free(result);
}

void pz_result_add(const pz_result *result, GArray *list, const int *features, int size, const int *wrong,
                   double sigma) {
    const pz_table *table = result->table;
    double *rate = g_new(double, table->classes);
    pz_subset subset = {.size = size, .correct = table->cases, .sigma = sigma, .class_rate = rate};
    subset.features = g_memdup2(features, size * sizeof *features);
    int present = 0;
    for (int c = 0; c < table->classes; c++) {
        int cases = result->class_size[c];
        rate[c] = cases ? (double)(cases - wrong[c]) / cases : 0;
        subset.correct -= wrong[c];
        subset.balanced_accuracy += rate[c];
        present += cases > 0;
    }
    subset.accuracy = (double)subset.correct / (double)table->cases;
    subset.balanced_accuracy /= present;
    g_array_append_val(list, subset);
}

void pz_shares_add(GArray *shares, const pz_pool *pool) {
    for (const pz_worker *worker; (worker = pz_pool_worker(pool, shares->len));) {
        pz_share share = {worker->device, worker->units, worker->seconds, worker->start_up};
        g_array_append_val(shares, share);
    }
}

typedef struct {
    const pz_problem *problem;
    const int *features;
    int size;
    pz_result *result;
} classifying;

static void classify_case(void *context, size_t index, int thread G_GNUC_UNUSED) {
    const classifying *task = context;
    size_t row = task->problem->row[index];
    int classes = task->problem->classes;
    g_autoptr(pz_reference) reference = pz_reference_new(task->problem);
    task->result->predicted[row] = pz_reference_classify(reference, task->features, task->size, (int)index);
    pz_normalise(pz_reference_scores(reference), classes, task->result->score + row * classes);
}

void pz_result_classify(pz_result *result, const pz_problem *problem, const int *features, int size,
                        int threads) {
    double terms = (double)problem->cases * problem->cases * (size + problem->kept + 4);
    pz_parallel_for((int)MIN(threads, terms / TERMS_PER_THREAD + 1), problem->cases, classify_case,
                    &(classifying){problem, features, size, result});
}

static const pz_subset *subset_at(const GArray *list, size_t index) {
    return index < list->len ? &g_array_index(list, pz_subset, index) : NULL;
}

const pz_subset *pz_result_top(const pz_result *result, size_t rank) {
    return subset_at(result->top, rank);
}

const pz_subset *pz_result_best_by_size(const pz_result *result, size_t index) {
    return subset_at(result->best_by_size, index);
}
