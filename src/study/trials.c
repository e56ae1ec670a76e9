/* Trials go in waves that fit in memory. Their size follows from the problem alone, so that a command makes
 * the same jobs and tasks in the same order on every machine. */
#include "study/trials.h"

#include "base/parallel.h"
#include "search/search.h"
#include "study/classifier.h"
#include "study/judge.h"
#include "study/prefilter.h"

#define WAVE_BYTES 2e8
enum { WAVE_SEARCHES = 256, BYTES_PER_CASE = 256, BYTES_PER_RANKED = 128 };

typedef struct {
    pz_crew *crew;
    const pz_recipe *recipe;
    const pz_trials *trials;
    size_t first_trial;
    pz_trial *trial;     /* [trials of the wave] */
    size_t first_search; /* of those in hand; a wave's are numbered by trial, then sigma */
    pz_sweep **sweeps;   /* [searches in hand] */
} wave;

static int copy_varying(const int *columns, int count, const pz_table *table, int *varying) {
    int left = 0;
    for (int f = 0; f < count; f++)
        if (!pz_is_constant(table->column[columns[f]], table->cases))
            varying[left++] = columns[f];
    return left;
}

/* A column that only held-out cases make vary must not be on offer, or they would have a say. */
static void narrow_plan(pz_trial *trial, const pz_recipe *recipe) {
    const pz_plan *whole = &recipe->plan;
    pz_plan *plan = &trial->plan;
    *plan = *whole;
    plan->columns = g_new(int, whole->features + whole->kept);
    plan->features = copy_varying(whole->columns, whole->features, trial->table, plan->columns);
    plan->kept = copy_varying(whole->columns + whole->features, whole->kept, trial->table,
                              plan->columns + plan->features);
    if (recipe->options->prefilter)
        pz_prefilter(plan, trial->table, recipe->options, trial->prefiltered);
    if (plan->features + plan->kept == 0) /* any will do, as it tells nothing */
        plan->columns[plan->features++] = whole->columns[0];
    plan->max_size = plan->features + plan->kept;
    /* The default size follows from the smallest class, to which held-out labels must not count. This fails
     * only for a least size that is lowered below, or for a size past the whole table's. */
    if (!recipe->options->max_size && recipe->options->method != PZ_METHOD_NONE)
        pz_plan_sizes(plan, trial->table, recipe->options, NULL);
    plan->max_size = MIN(whole->max_size, plan->max_size);
    plan->min_size = CLAMP(MAX(recipe->options->min_size, plan->kept), 1, plan->max_size);
}

static void begin_trial(void *context, size_t index, int threads G_GNUC_UNUSED) {
    const wave *now = context;
    const pz_options *options = now->recipe->options;
    pz_trial *trial = &now->trial[index];
    now->trials->begin(now->trials->context, now->first_trial + index, trial);
    trial->prefiltered = g_array_new(FALSE, FALSE, sizeof(pz_filtered));
    trial->board = pz_board_new(trial->table, options->metric, now->trials->winner_only ? 1 : options->top);
    narrow_plan(trial, now->recipe);
}

static void end_trial(void *context, size_t index, int threads) {
    const wave *now = context;
    pz_board_settle(now->trial[index].board);
    now->trials->end(now->trials->context, now->first_trial + index, &now->trial[index], threads);
}

static void clear_trial(pz_trial *trial) {
    pz_table_free(trial->owned);
    g_free(trial->extra);
    pz_plan_clear(&trial->plan);
    g_clear_pointer(&trial->prefiltered, g_array_unref);
    pz_board_free(trial->board);
}

typedef struct {
    const pz_trial *trial;
    int sigma;
    pz_options options; /* shares its texts with the recipe's */
} search;

static search search_at(const wave *now, size_t index) {
    const GArray *sigmas = now->recipe->sigmas;
    size_t number = now->first_search + index;
    search one = {&now->trial[number / sigmas->len], (int)(number % sigmas->len), *now->recipe->options};
    one.options.sigma = g_array_index(sigmas, double, one.sigma);
    one.options.top = (int)one.trial->board->wanted;
    return one;
}

static void prepare_sweep(void *context, size_t index, int threads) {
    const wave *now = context;
    search one = search_at(now, index);
    now->sweeps[index] =
        pz_search_prepare(&one.trial->plan, one.trial->table, &one.options, threads, &now->crew->stopping);
}

static void collect_sweep(const pz_sweep *sweep, pz_board *board, int sigma) {
    g_autoptr(GPtrArray) entries = pz_ranking_entries(sweep->ranking);
    for (guint at = 0; at < entries->len; at++) {
        const pz_entry *entry = entries->pdata[at];
        pz_board_add(board, sweep->problem, entry->feature, entry->size, entry->wrong, sigma);
    }
    board->subsets += sweep->space->subsets;
}

static bool run_sweeps(wave *now, size_t count, pz_error *error) {
    g_autofree pz_sweep **sweeps = now->sweeps = g_new0(pz_sweep *, count);
    g_autofree pz_job **jobs = g_new(pz_job *, count);
    bool done = pz_crew_for(now->crew, count, prepare_sweep, now, error);
    for (size_t s = 0; done && s < count; s++)
        jobs[s] = &sweeps[s]->job;
    done = done && pz_crew_dispatch(now->crew, jobs, count, error);
    for (size_t s = 0; s < count; s++) {
        search one = search_at(now, s);
        if (done)
            collect_sweep(sweeps[s], one.trial->board, one.sigma);
        pz_sweep_free(sweeps[s]);
    }
    return done;
}

static int compare_ints(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static void accept_unscored(const pz_brief *brief) {
    g_autofree int *zeros = g_new0(int, brief->problem->classes);
    pz_board_add(brief->board, brief->problem, zeros, 0, zeros, 0);
    pz_crew_advance(brief->crew, 1);
}

static GBytes *run_task(void *context, size_t index, int threads) {
    const wave *now = context;
    search one = search_at(now, index);
    pz_plan plan = one.trial->plan;
    int method = one.options.method;
    g_autofree int *columns = g_memdup2(plan.columns, (plan.features + plan.kept) * sizeof(int));
    if (method == PZ_METHOD_NONE) { /* all are kept, and the only subset is the empty one */
        plan.min_size = plan.max_size = plan.kept += plan.features;
        plan.features = 0;
        qsort(columns, plan.kept, sizeof *columns, compare_ints);
    }
    pz_problem *problem =
        pz_problem_new(one.trial->table, columns, plan.features, plan.kept, &one.options, threads);
    g_autoptr(pz_board) board = pz_board_like(one.trial->board);
    pz_brief brief = {now->crew,
                      problem,
                      &one.options,
                      plan.min_size - plan.kept,
                      plan.max_size - plan.kept,
                      one.sigma,
                      now->trials->winner_only,
                      threads,
                      board};
    if (method == PZ_METHOD_NONE && brief.winner_only && now->recipe->sigmas->len == 1)
        accept_unscored(&brief);
    else
        (method == PZ_METHOD_NONE || method == PZ_METHOD_EXHAUSTIVE ? pz_try_all : pz_walk)(&brief);
    pz_problem_free(problem);
    return pz_board_pack(board);
}

static bool run_tasks(wave *now, size_t count, pz_error *error) {
    g_autoptr(GPtrArray) results = pz_crew_tasks(now->crew, count, run_task, now, error);
    for (size_t s = 0; results && s < count; s++)
        pz_board_merge(search_at(now, s).trial->board, results->pdata[s]);
    return results;
}

static bool run_wave(wave *now, size_t trials, size_t searches_at_once, pz_error *error) {
    g_autofree pz_trial *trial = now->trial = g_new0(pz_trial, trials);
    size_t searches = trials * now->recipe->sigmas->len;
    bool done = pz_crew_for(now->crew, trials, begin_trial, now, error);
    for (now->first_search = 0; done && now->first_search < searches; now->first_search += searches_at_once)
        done = (pz_recipe_dispatches(now->recipe) ? run_sweeps : run_tasks)(
            now, MIN(searches_at_once, searches - now->first_search), error);
    done = done && pz_crew_for(now->crew, trials, end_trial, now, error);
    for (size_t t = 0; t < trials; t++)
        clear_trial(&trial[t]);
    return done;
}

static size_t fitting_in_wave(double bytes) {
    return (size_t)CLAMP(WAVE_BYTES / bytes, 1, WAVE_SEARCHES);
}

bool pz_trials_run(pz_crew *crew, const pz_recipe *recipe, const pz_trials *trials, pz_error *error) {
    const pz_options *options = recipe->options;
    double cases = (double)recipe->table->cases;
    int features =
        MIN(recipe->plan.features, options->prefilter ? options->prefilter : INT_MAX) + recipe->plan.kept;
    size_t searches = fitting_in_wave(cases * (3.0 * sizeof(double) * features + BYTES_PER_CASE) +
                                      (trials->winner_only ? 0 : (double)options->top * BYTES_PER_RANKED));
    size_t tables =
        fitting_in_wave((cases + BYTES_PER_RANKED) * sizeof(double) * (double)recipe->table->features);
    size_t at_once = MIN(tables, MAX(searches / recipe->sigmas->len, 1));
    wave now = {.crew = crew, .recipe = recipe, .trials = trials};
    for (; now.first_trial < trials->count; now.first_trial += at_once)
        if (!run_wave(&now, MIN(at_once, trials->count - now.first_trial), searches, error))
            return false;
    return true;
}
