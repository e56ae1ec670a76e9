#include "engine/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "engine/spot.h"

#define PAIRS_PER_HELPER 2e5  /* a thread that would score fewer pairs of cases is not worth starting */
enum { CASES_PER_LOOK = 64 }; /* at whether a batch is still needed */

int pz_sweep_sheet_of(const pz_sweep *sweep, int size) {
    return MIN(size - sweep->space->min_size, sweep->space->sheet_count - 1);
}

int *pz_sweep_cases(const pz_sweep *sweep, int sheet) {
    return sweep->cases + (size_t)sheet * sweep->problem->cases;
}

static void read_bar(const pz_sweep *sweep, int size, pz_bar *bar) {
    pz_ranking_bar(sweep->ranking, size, bar);
    bar->limit -= sweep->fixed_cost;
    bar->late_limit -= sweep->fixed_cost;
}

void pz_sweep_confirm(pz_sweep *sweep, const int *features, int size, int known_cost, pz_lane *lane) {
    const pz_problem *problem = sweep->problem;
    pz_bar bar;
    read_bar(sweep, size, &bar);
    int budget = pz_bar_limit(&bar, features, size);
    if (known_cost > budget ||
        pz_ranking_holds(sweep->ranking, features, size, known_cost + sweep->fixed_cost))
        return;
    g_autoptr(pz_reference) reference = pz_reference_new(problem);
    g_autofree int *wrong = g_memdup2(sweep->always_wrong, problem->classes * sizeof(int));
    const int *cases = pz_sweep_cases(sweep, pz_sweep_sheet_of(sweep, size));
    for (int at = 0; at < sweep->case_count && budget >= 0; at++) {
        if (lane && at % CASES_PER_LOOK == 0 && pz_lane_abandoned(lane))
            return;
        int label = problem->label[cases[at]];
        if (pz_reference_classify(reference, features, size, cases[at]) != label) {
            wrong[label]++;
            budget -= sweep->work.cost[label];
        }
    }
    if (budget >= 0)
        pz_ranking_add(sweep->ranking, features, size, wrong);
}

int pz_sweep_cost_on(const pz_sweep *sweep, pz_reference *reference, const int *features, int size,
                     const int *cases, int count) {
    int cost = 0;
    for (int at = 0; at < count; at++) {
        int label = sweep->problem->label[cases[at]];
        cost += pz_reference_classify(reference, features, size, cases[at]) == label
                    ? 0
                    : sweep->work.cost[label];
    }
    return cost;
}

typedef struct {
    pz_sweep *sweep;
    pz_lane *lane;
    const pz_sheet *sheet;
    const pz_candidate *candidates;
} screening;

static void read_bars(const pz_batch *batch, pz_bar *bars) {
    const screening *state = batch->context;
    for (int size = batch->sheet->min_size; size <= batch->sheet->max_size; size++)
        read_bar(state->sweep, size, &bars[size]);
}

static bool abandoned(const pz_batch *batch) {
    return pz_lane_abandoned(((const screening *)batch->context)->lane);
}

static void confirm_candidate(void *context, size_t index, int thread G_GNUC_UNUSED) {
    const screening *state = context;
    if (pz_lane_abandoned(state->lane))
        return;
    const pz_candidate *candidate = &state->candidates[index];
    if (candidate->row >= state->sheet->row_count || candidate->column >= state->sheet->column_count)
        return;
    int features[PZ_MAX_SIZE];
    int size =
        pz_space_subset(state->sweep->space, state->sheet, candidate->row, candidate->column, features);
    if (pz_sheet_holds(state->sheet, features, size))
        pz_sweep_confirm(state->sweep, features, size, candidate->cost, state->lane);
}

static int compare_candidates(const void *left, const void *right) {
    return ((const pz_candidate *)left)->cost - ((const pz_candidate *)right)->cost;
}

/* The most promising go first, so that the bars they set spare the rest. */
static void submit(const pz_batch *batch, pz_candidate *candidates, size_t count) {
    screening state = *(screening *)batch->context;
    if (count == 0)
        return;
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    state.candidates = candidates;
    double pairs = (double)count * batch->case_count * state.sweep->problem->cases;
    pz_parallel_for((int)MIN(state.lane->worker->helpers, pairs / PAIRS_PER_HELPER + 1), count,
                    confirm_candidate, &state);
}

bool pz_sweep_screen(const pz_sweep *sweep, pz_lane *lane, const pz_batch *batch, pz_error *error) {
    const pz_backend *backend = lane->worker->device.backend;
    return (lane->loaded == &sweep->job ||
            backend->load(lane->worker->handle, lane->index, &sweep->work, error)) &&
           backend->screen(lane->worker->handle, lane->index, batch, error);
}

static bool run(pz_job *job, pz_lane *lane, pz_error *error) {
    pz_sweep *sweep = (pz_sweep *)job;

    pz_range range = lane->seat.range;
    screening state = {.sweep = sweep, .lane = lane, .sheet = &sweep->space->sheets[range.part]};
    pz_batch batch = {
        .sheet = state.sheet,
        .first_block = range.first,
        .end_block = range.end,
        .cases = pz_sweep_cases(sweep, range.part),
        .case_count = sweep->case_count,
        .read_bars = read_bars,
        .submit = submit,
        .abandoned = abandoned,
        .context = &state,
    };
    return pz_sweep_screen(sweep, lane, &batch, error);
}

static double cost(pz_range range) {
    const pz_sweep *sweep = (const pz_sweep *)range.job;
    double cases = sweep->problem->cases;
    return pz_space_effort(sweep->space, &sweep->space->sheets[range.part], range.first, range.end) * cases *
           cases;
}

static double subsets_in(pz_range range) {
    const pz_space *space = ((const pz_sweep *)range.job)->space;
    return (double)pz_space_subsets_in(space, &space->sheets[range.part], range.first, range.end);
}

/* Each entry is its size, its features and its errors in each class. */
static GArray *findings(pz_job *job) {
    const pz_sweep *sweep = (const pz_sweep *)job;
    g_autoptr(GPtrArray) entries = pz_ranking_entries(sweep->ranking);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (guint e = 0; e < entries->len; e++) {
        const pz_entry *entry = entries->pdata[e];
        g_array_append_val(numbers, entry->size);
        g_array_append_vals(numbers, entry->feature, entry->size + sweep->problem->classes);
    }
    return numbers;
}

static bool restore(pz_job *job, const int32_t *numbers, size_t count) {
    const pz_sweep *sweep = (const pz_sweep *)job;
    const pz_problem *problem = sweep->problem;
    for (size_t at = 0; at < count; at += 1 + numbers[at] + problem->classes) {
        int size = numbers[at];
        if (size < sweep->space->min_size || size > sweep->space->max_size ||
            at + 1 + size + problem->classes > count)
            return false;
        const int *features = numbers + at + 1, *wrong = features + size;
        for (int q = 0; q < size; q++)
            if (features[q] < (q ? features[q - 1] + 1 : 0) || features[q] >= problem->features)
                return false;
        for (int c = 0; c < problem->classes; c++)
            if (wrong[c] < 0 || wrong[c] > problem->class_start[c + 1] - problem->class_start[c])
                return false;
        pz_ranking_add(sweep->ranking, features, size, wrong);
    }
    return true;
}

static void hold(pz_job *job) {
    (void)g_atomic_rc_box_acquire(job);
}

static void release(pz_job *job) {
    pz_sweep_free((pz_sweep *)job);
}

static void choose_cases(pz_sweep *sweep) {
    const pz_problem *problem = sweep->problem;
    g_autofree double *weight = g_new(double, problem->classes);
    for (int i = 0; i < problem->cases; i++) {
        int label = problem->label[i], trained = 0;
        pz_problem_weights(problem, i, weight);
        for (int c = 0; c < problem->classes; c++)
            trained += weight[c] > 0;
        if (weight[label] == 0) {
            sweep->always_wrong[label]++;
            sweep->fixed_cost += sweep->work.cost[label];
        } else if (trained > 1) {
            sweep->cases[sweep->case_count++] = i;
        }
    }
    for (int s = 1; s < sweep->space->sheet_count; s++)
        memcpy(pz_sweep_cases(sweep, s), sweep->cases, sweep->case_count * sizeof(int));
}

pz_sweep *pz_sweep_new(pz_problem *problem, int min_size, int max_size, pz_metric metric, int top) {
    pz_space *space = pz_space_new(problem->features, min_size, max_size, problem->cases);
    pz_ranking *ranking = pz_ranking_new(problem, metric, top);
    pz_sweep *sweep = g_atomic_rc_box_new(pz_sweep);
    *sweep = (pz_sweep){
        .job = {g_array_new(FALSE, FALSE, sizeof(pz_range)), (double)space->subsets, cost, subsets_in, run,
                pz_spot_check, findings, restore, hold, release, 0},
        .problem = problem,
        .space = space,
        .ranking = ranking,
        .work = {problem, space, pz_ranking_costs(ranking), .margin = 1, .serial = g_get_monotonic_time()},
        .always_wrong = g_new0(int, problem->classes),
        .cases = g_new(int, (size_t)space->sheet_count * problem->cases),
    };
    choose_cases(sweep);
    for (int s = 0; s < space->sheet_count; s++) {
        const pz_sheet *sheet = &space->sheets[s];
        pz_range range = {&sweep->job, s, space->block_rows, sheet->first_block,
                          sheet->first_block + sheet->blocks};
        g_array_append_val(sweep->job.ranges, range);
    }
    return sweep;
}

static void sweep_clear(void *data) {
    pz_sweep *sweep = data;
    g_array_unref(sweep->job.ranges);
    pz_ranking_free(sweep->ranking);
    pz_space_free(sweep->space);
    pz_problem_free(sweep->problem);
    g_free(sweep->always_wrong);
    g_free(sweep->cases);
}

void pz_sweep_free(pz_sweep *sweep) {
    if (sweep)
        g_atomic_rc_box_release_full(sweep, sweep_clear);
}
