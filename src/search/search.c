#include "search/search.h"

#include <math.h>

#include "backend/backends.h"
#include "base/error.h"
#include "base/observer.h"
#include "base/text.h"
#include "engine/errand.h"
#include "search/result.h"
#include "search/scout.h"

const pz_backend *const pz_backends[] = {&pz_cpu_backend, &pz_cuda_backend, &pz_opencl_backend,
                                         &pz_mpi_backend, NULL};

static pz_sweep *sweep_for(const pz_plan *plan, const pz_table *table, const pz_options *options,
                           int threads) {
    pz_problem *problem = pz_problem_new(table, plan->columns, plan->features, plan->kept, options, threads);
    return pz_sweep_new(problem, plan->min_size - plan->kept, plan->max_size - plan->kept, options->metric,
                        options->top);
}

pz_sweep *pz_search_prepare(const pz_plan *plan, const pz_table *table, const pz_options *options,
                            int threads, const atomic_bool *stop) {
    pz_sweep *sweep = sweep_for(plan, table, options, threads);
    pz_scout(sweep, options, threads, stop);
    return sweep;
}

int pz_search_columns(const pz_problem *problem, const int *features, int size, int *columns) {
    const int *kept = problem->column + problem->features;
    for (int q = 0, k = 0; q + k < size + problem->kept;) {
        bool free_next = k == problem->kept || (q < size && problem->column[features[q]] < kept[k]);
        columns[q + k] = free_next ? problem->column[features[q]] : kept[k];
        q += free_next;
        k += !free_next;
    }
    return size + problem->kept;
}

int pz_search_features(const pz_problem *problem, const pz_entry *entry, int *features) {
    return pz_search_columns(problem, entry->feature, entry->size, features);
}

static void add_entry(const pz_result *result, GArray *list, const pz_problem *problem,
                      const pz_entry *entry) {
    g_autofree int *features = g_new(int, entry->size + problem->kept);
    int size = pz_search_features(problem, entry, features);
    pz_result_add(result, list, features, size, entry->wrong, result->options->sigma);
}

static void collect(pz_result *result, const pz_sweep *sweep, const pz_pool *pool) {
    g_autoptr(GPtrArray) top = pz_ranking_top(sweep->ranking);
    for (guint rank = 0; rank < top->len; rank++)
        add_entry(result, result->top, sweep->problem, top->pdata[rank]);
    for (int size = sweep->space->min_size; size <= sweep->space->max_size; size++) {
        g_autofree pz_entry *best = pz_ranking_best_of_size(sweep->ranking, size);
        if (best)
            add_entry(result, result->best_by_size, sweep->problem, best);
    }
    const pz_entry *winner = top->pdata[0];
    pz_result_classify(result, sweep->problem, winner->feature, winner->size, pz_pool_threads(pool));
    pz_shares_add(result->shares, pool);
}

/* Passes the dispatcher's progress on, with the best subset so far. */
typedef struct {
    const pz_sweep *sweep;
    const pz_observer *observer;
    bool refused; /* the observer need say so only once */
} relay;

static void relay_notice(void *context, const char *text) {
    pz_notify(((const relay *)context)->observer, "%s", text);
}

static bool relay_progress(void *context, const pz_progress *progress) {
    relay *to = context;
    const pz_problem *problem = to->sweep->problem;
    g_autofree pz_entry *best = pz_ranking_first(to->sweep->ranking);
    int correct = problem->cases;
    for (int c = 0; best && c < problem->classes; c++)
        correct -= best->wrong[c];
    g_autofree char *remark =
        best ? g_strdup_printf("best so far %d of %d", correct, problem->cases) : g_strdup("");
    pz_progress described = {"subsets", progress->done, progress->total, progress->seconds, remark};
    to->refused = to->refused || !pz_report_progress(to->observer, &described, NULL);
    return !to->refused;
}

typedef struct {
    pz_sweep *sweep;
    pz_options options;
    int threads;
    atomic_bool stop;
} scouting;

static void *run_scout(void *data) {
    scouting *task = data;
    pz_scout(task->sweep, &task->options, task->threads, &task->stop);
    return task;
}

/* A long top list can keep the scout busy for minutes, so the caller's thread watches it. A resumed search
 * gets its list from the checkpoint. Half of a time limit is left for work that can be saved. */
static void watch_scout(pz_pool *pool, pz_sweep *sweep, const pz_options *options,
                        const pz_observer *observer) {
    pz_checkpoint *checkpoint = pz_pool_checkpoint(pool);
    g_autoptr(GBytes) record = pz_checkpoint_recall(checkpoint, pz_checkpoint_claim(checkpoint, 0));
    scouting task = {sweep, *options, pz_pool_threads(pool), false};
    task.options.top = record ? 1 : options->top;
    g_autoptr(GAsyncQueue) ended = g_async_queue_new();
    pz_errand(ended, run_scout, &task);
    pz_progress progress = {.unit = "", .total = sweep->job.units, .remark = ""};
    double began = pz_now();
    do {
        progress.seconds = pz_now() - began;
        task.stop = !pz_report_progress(observer, &progress, NULL) ||
                    (options->time_limit > 0 && progress.seconds > options->time_limit / 2);
    } while (!g_async_queue_timeout_pop(ended, G_USEC_PER_SEC / 10));
}

pz_result *pz_search_on(pz_pool *pool, const pz_plan *plan, const pz_table *table, const pz_options *options,
                        const pz_observer *observer, pz_error *error) {
    double began = pz_now();
    g_autoptr(pz_sweep) sweep = sweep_for(plan, table, options, pz_pool_threads(pool));
    pz_observer relaying = {relay_notice, relay_progress, &(relay){sweep, observer, false}};
    watch_scout(pool, sweep, options, &relaying);
    bool whole = pz_dispatch(pool, (pz_job *[]){&sweep->job}, 1, &relaying, error);
    g_autofree pz_entry *best = pz_ranking_first(sweep->ranking);
    if (whole && !best) { /* spot checks can miss a passing glitch */
        pz_set_error(error, PZ_FAILED, "a device gave wrong answers: it rejected every subset");
        return NULL;
    }
    if (!whole && !(best && observer && observer->stopped && error && error->status == PZ_INTERRUPTED))
        return NULL;
    g_autoptr(pz_result) result = pz_result_new(table, options);
    result->covered = whole ? 1 : CLAMP(sweep->job.units_done / sweep->job.units, 0, nextafter(1, 0));
    result->searched = true;
    result->plan = *plan;
    result->plan.columns = NULL;
    collect(result, sweep, pool);
    result->seconds = pz_now() - began;
    if (whole)
        return g_steal_pointer(&result);
    observer->stopped(observer->context, result);
    return NULL;
}

pz_result *pz_search(const pz_table *table, const pz_options *options, const pz_observer *observer,
                     pz_error *error) {
    g_auto(pz_plan) plan = {0};
    if (!pz_plan_is_plain(options, error) || !pz_plan_pool(&plan, table, options, observer, error) ||
        !pz_plan_sizes(&plan, table, options, error))
        return NULL;
    pz_notify(observer, "Searching %s subsets: sizes %d to %d of %d features, on %zu cases.",
              pz_count_text(plan.subsets).text, plan.min_size, plan.max_size, plan.features + plan.kept,
              table->cases);
    g_autoptr(GChecksum) fingerprint = pz_fingerprint_new("search", table, options);
    g_autoptr(pz_checkpoint) checkpoint = pz_checkpoint_open(fingerprint, options, observer, error);
    g_autoptr(pz_pool) pool = checkpoint ? pz_pool_new(pz_backends, options, error) : NULL;
    if (!pool)
        return NULL;
    pz_pool_use_checkpoint(pool, checkpoint);
    pz_result *result = pz_search_on(pool, &plan, table, options, observer, error);
    if (result)
        pz_checkpoint_finish(checkpoint);
    return result;
}
