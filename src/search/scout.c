#include "search/scout.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cpu/kernels.h"
#include "base/parallel.h"

/* Judging a subset by itself costs some hundred times what the tiles spend on one. */
#define SUBSETS_PER_GUESS 800.0
#define PAIRS_PER_THREAD 1e6   /* of cases; a thread that would get fewer is not worth starting */
#define MOST_PAIRS 3e10        /* for each thread: a few seconds, in which no subsets are covered */
#define PAIRS_WHEN_STOPPED 1e7 /* are still scored, so that there is a best so far */
#define VIEW_VALUES 5e7        /* for all threads together */
enum { WIDEST_BEAM = 48, MOST_RANDOM = 1024, MOST_GUESSES = 400000 };

typedef struct {
    atomic_int cost;
    int set[]; /* pz_slots; here a feature's slot is its number */
} guess;

typedef struct {
    pz_sweep *sweep;
    const atomic_bool *stop;
    const pz_kernels *kernels;
    int threads;
    pz_view **views; /* [threads] */
    GRand *random;
    int *order;         /* [case_count], hardest first */
    double *hardness;   /* [cases] */
    GPtrArray *guesses; /* those being judged or confirmed */
    pz_cell *cells;
    double weight; /* what an error of one of them adds to a case's hardness */
} scout;

static guess *guess_with(const guess *parent, int feature) {
    int size = parent ? parent->set[0] + 1 : 0, at = size;
    guess *child = g_malloc0(sizeof *child + (size + 1) * sizeof(int));
    child->set[0] = size;
    if (!parent)
        return child;
    memcpy(child->set + 1, parent->set + 1, (size - 1) * sizeof(int));
    for (; at > 1 && child->set[at - 1] >= feature; at--) {
        if (child->set[at - 1] == feature) {
            g_free(child);
            return NULL;
        }
        child->set[at] = child->set[at - 1];
    }
    child->set[at] = feature;
    return child;
}

static int compare_guesses(const void *left, const void *right) {
    const guess *a = *(guess *const *)left, *b = *(guess *const *)right;
    int order = a->cost - b->cost;
    for (int q = 0; !order && q <= a->set[0]; q++)
        order = a->set[q] - b->set[q];
    return order;
}

static void keep_best(GPtrArray *guesses, guint count) {
    g_ptr_array_sort(guesses, compare_guesses);
    g_ptr_array_set_size(guesses, (int)MIN(count, guesses->len));
}

/* Every way to add one feature to one of the first `beam` parents. */
static GPtrArray *extend(const scout *state, const GPtrArray *parents, guint beam) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint p = 0; p < MIN(beam, parents->len); p++)
        for (int f = 0; f < state->sweep->problem->features; f++) {
            guess *child = guess_with(parents->pdata[p], f);
            if (child)
                g_ptr_array_add(all, child);
        }
    g_ptr_array_sort(all, compare_guesses);
    GPtrArray *distinct = g_ptr_array_new_with_free_func(g_free);
    for (guint g = 0; g < all->len; g++)
        if (g > 0 && compare_guesses(&all->pdata[g], &distinct->pdata[distinct->len - 1]) == 0)
            g_free(all->pdata[g]);
        else
            g_ptr_array_add(distinct, all->pdata[g]);
    return distinct;
}

static guess *draw(const scout *state, int size) {
    guess *drawn = guess_with(NULL, 0);
    while (drawn->set[0] < size) {
        guess *larger =
            guess_with(drawn, g_rand_int_range(state->random, 0, state->sweep->problem->features));
        if (larger) {
            g_free(drawn);
            drawn = larger;
        }
    }
    return drawn;
}

static pz_view *view_of(const scout *state, int thread) {
    if (!state->views[thread]) {
        state->views[thread] = pz_view_new(state->sweep->problem, state->kernels, 1);
        for (int f = 0, slots[2]; f < state->sweep->problem->features; f++)
            pz_view_assign_slots(state->views[thread], &f, 1, slots);
    }
    return state->views[thread];
}

static void judge_case(void *context, size_t at, int thread) {
    const scout *state = context;
    if (*state->stop)
        return;
    int held_out = state->order[at], cost = state->sweep->work.cost[state->sweep->problem->label[held_out]];
    g_autofree bool *wrong = g_new(bool, state->guesses->len);
    pz_view *view = view_of(state, thread);
    pz_view_hold_out(view, held_out);
    state->kernels->judge(view, state->cells, (int)state->guesses->len, wrong);
    double errors = 0;
    for (guint g = 0; g < state->guesses->len; g++)
        if (wrong[g]) {
            atomic_fetch_add_explicit(&((guess *)state->guesses->pdata[g])->cost, cost, memory_order_relaxed);
            errors++;
        }
    state->hardness[held_out] += errors * cost * state->weight;
}

static int threads_for(const scout *state, double guesses, double cases) {
    return (int)MIN(state->threads, guesses * cases * state->sweep->problem->cases / PAIRS_PER_THREAD + 1);
}

/* Sets each guess's cost over the `cases` hardest. Together they add up to `weight` to a case's hardness. */
static void judge(scout *state, GPtrArray *guesses, int cases, double weight) {
    static const int nothing = 0;
    if (guesses->len == 0)
        return;
    g_autofree pz_cell *cells = g_new(pz_cell, guesses->len);
    for (guint g = 0; g < guesses->len; g++) {
        guess *one = guesses->pdata[g];
        one->cost = 0;
        cells[g] = (pz_cell){one->set, &nothing};
    }
    state->guesses = guesses;
    state->cells = cells;
    state->weight = weight / guesses->len;
    pz_parallel_for(threads_for(state, guesses->len, cases), cases, judge_case, state);
}

static int compare_hardness(const void *left, const void *right, void *hardness) {
    double a = ((const double *)hardness)[*(const int *)left],
           b = ((const double *)hardness)[*(const int *)right];
    return (a < b) - (a > b);
}

/* Most subsets are like random ones, but the good ones stay alive longest: both count. */
static void order_cases(scout *state, int size) {
    const pz_sweep *sweep = state->sweep;
    double subsets = (double)pz_count_subsets(sweep->problem->features, size, size);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new_with_free_func(g_free);
    while (drawn->len < MIN(subsets / SUBSETS_PER_GUESS / 3, MOST_RANDOM))
        g_ptr_array_add(drawn, draw(state, size));
    judge(state, drawn, sweep->case_count, 10 * drawn->len / (drawn->len + 16.0));
    g_qsort_with_data(state->order, sweep->case_count, sizeof(int), compare_hardness, state->hardness);
    /* A sheet of all sizes takes the order of the middle one, which most of its subsets are near. */
    if (size >= sweep->space->min_size &&
        (sweep->space->sheet_count > 1 || size <= MAX(sweep->problem->features / 2, sweep->space->min_size)))
        memcpy(pz_sweep_cases(sweep, pz_sweep_sheet_of(sweep, size)), state->order,
               sweep->case_count * sizeof(int));
    for (int i = 0; i < sweep->problem->cases; i++)
        state->hardness[i] *= 0.4;
}

static void confirm_guess(void *context, size_t index, int thread G_GNUC_UNUSED) {
    const scout *state = context;
    const guess *one = state->guesses->pdata[index];
    double cases = state->sweep->problem->cases;
    if (!*state->stop || (double)index * cases * cases < PAIRS_WHEN_STOPPED)
        pz_sweep_confirm(state->sweep, one->set + 1, one->set[0], one->cost, NULL);
}

/* Ranks the best of each size, and the best `top` of all. */
static void confirm(scout *state, const GPtrArray *levels, int top) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint size = MAX(state->sweep->space->min_size, 1); size < levels->len; size++) {
        const GPtrArray *level = levels->pdata[size];
        for (guint g = 0; g < level->len; g++)
            g_ptr_array_add(g == 0 ? chosen : others, level->pdata[g]);
    }
    keep_best(others, top);
    g_ptr_array_extend(chosen, others, NULL, NULL);
    state->guesses = chosen;
    pz_parallel_for(threads_for(state, 4.0 * chosen->len, state->sweep->case_count), chosen->len,
                    confirm_guess, state);
}

static void explore(scout *state, int top, double per_beam) {
    const pz_sweep *sweep = state->sweep;
    double subsets = (double)sweep->space->subsets;
    double affordable = MOST_PAIRS * state->threads / sweep->case_count / sweep->problem->cases;
    double beam = CLAMP(MIN(subsets / SUBSETS_PER_GUESS, affordable) / per_beam, 1, WIDEST_BEAM);
    beam = MAX(beam, MIN(3.0 * top / sweep->problem->features, subsets / 50 / per_beam));
    beam = MAX(MIN(beam, (double)MOST_GUESSES / sweep->problem->features), 1);

    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(levels, g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(levels->pdata[0], guess_with(NULL, 0));
    for (int size = 1; size <= sweep->space->max_size; size++) {
        GPtrArray *guesses = extend(state, levels->pdata[size - 1], *state->stop ? 1 : (guint)beam);
        g_ptr_array_add(levels, guesses);
        guint finalists = (guint)MAX(MAX(guesses->len / 6.0, 2 * beam), 1.5 * top);
        if (size > 1 && guesses->len > 2 * finalists) {
            judge(state, guesses, sweep->case_count / 3, 0);
            keep_best(guesses, finalists);
        }
        judge(state, guesses, sweep->case_count, 1);
        keep_best(guesses, (guint)MAX(beam, top));
        order_cases(state, size);
    }
    confirm(state, levels, top);
}

void pz_scout(pz_sweep *sweep, const pz_options *options, int threads, const atomic_bool *stop) {
    static const atomic_bool never = false;
    const pz_problem *problem = sweep->problem;
    double per_beam = (double)problem->features * sweep->space->max_size;
    const pz_kernels *kernels = pz_kernels_for(options->isa);
    if ((double)sweep->space->subsets <= 6 * per_beam + 1 || sweep->case_count == 0 || !kernels)
        return;
    scout state = {
        .sweep = sweep,
        .stop = stop ? stop : &never,
        .kernels = kernels,
        .threads = (int)CLAMP(VIEW_VALUES / problem->features / problem->cases, 1, threads),
        .views = g_new0(pz_view *, threads),
        .random = g_rand_new_with_seed(options->seed),
        .order = g_memdup2(sweep->cases, sweep->case_count * sizeof(int)),
        .hardness = g_new0(double, problem->cases),
    };
    explore(&state, options->top, per_beam);
    for (int t = 0; t < threads; t++)
        pz_view_free(state.views[t]);
    g_free(state.views);
    g_rand_free(state.random);
    g_free(state.order);
    g_free(state.hardness);
}
