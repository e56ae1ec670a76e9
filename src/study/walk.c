/* The sequential methods, which add or drop one feature at a time. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "study/judge.h"

enum { NO_FEATURE = -2, FEWEST_TO_FLOAT = 3 };

typedef struct {
    const pz_brief *brief;
    pz_judge **judges; /* [threads] */
    int *set, size;    /* where the walk stands */
    int *wrong;        /* [class], of that set */
    int **best;        /* [size][class], the best that it has stood on, or NULL */
    int *moves, *next; /* [features] */

    pz_step step;
    double limit;
    int parts;
} walk;

static int part_start(const walk *state, int part) {
    return (int)((int64_t)state->step.count * part / state->parts);
}

static void judge_part(void *context, size_t part, int worker G_GNUC_UNUSED) {
    const walk *state = context;
    pz_step step = state->step;
    step.moves += part_start(state, (int)part);
    step.count = part_start(state, (int)part + 1) - part_start(state, (int)part);
    if (!state->judges[part])
        state->judges[part] = pz_judge_new(state->brief);
    pz_judge_step(state->judges[part], &step, state->limit, true);
}

/* Judges state->step, and returns the best move within the limit, with its errors, or NO_FEATURE.
 * Of equals, adding the first feature or dropping the last leaves the earliest columns. */
static int best_move(walk *state, double limit, const int **errors) {
    int move = NO_FEATURE;
    state->limit = limit;
    state->parts = MIN(state->brief->threads, state->step.count);
    state->brief->board->subsets += state->step.count;
    pz_parallel_for(state->parts, state->parts, judge_part, state);
    for (int part = 0; part < state->parts; part++)
        for (int first = part_start(state, part), m = first; m < part_start(state, part + 1); m++) {
            const int *wrong = pz_judge_errors(state->judges[part], m - first);
            if (wrong && (move == NO_FEATURE ||
                          pz_board_compare(state->brief->board, wrong, *errors) < !state->step.adding)) {
                move = state->step.moves[m];
                *errors = wrong;
            }
        }
    return move;
}

static void offer_moves(walk *state, bool adding, int barred) {
    int count = 0;
    for (int f = 0, q = 0; f < state->brief->problem->features; f++) {
        bool member = q < state->size && state->set[q] == f;
        q += member;
        if (member != adding && f != barred)
            state->moves[count++] = f;
    }
    state->step = (pz_step){state->set, state->size, state->moves, count, adding};
}

static void make_move(walk *state, int move, const int *errors) {
    const pz_brief *brief = state->brief;
    size_t bytes = brief->problem->classes * sizeof *errors;
    state->size = pz_step_subset(&state->step, move, state->next);
    memcpy(state->set, state->next, state->size * sizeof(int));
    memcpy(state->wrong, errors, bytes);
    int **best = &state->best[state->size];
    if (!*best || pz_board_compare(brief->board, errors, *best) < 0) {
        g_free(*best);
        *best = g_memdup2(errors, bytes);
    }
    if (state->size >= brief->min_size && state->size <= brief->max_size)
        pz_board_add(brief->board, brief->problem, state->set, state->size, errors, brief->sigma);
}

static int take_step(walk *state) {
    const int *errors = NULL;
    int move = best_move(state, INFINITY, &errors);
    if (errors)
        make_move(state, move, errors);
    return move;
}

/* Each step back must beat the best set of its size so far, which is what ends the walk, and the set that
 * it leaves. Within two steps of the start it could only reach a set that has been judged. */
static void float_back(walk *state, bool forward, int barred) {
    const pz_board *board = state->brief->board;
    while ((forward ? state->size : state->brief->problem->features - state->size) >= FEWEST_TO_FLOAT) {
        const int *rival = state->best[state->size + (forward ? -1 : 1)], *errors = NULL;
        if (pz_board_compare(board, state->wrong, rival) < 0)
            rival = state->wrong;
        offer_moves(state, !forward, barred);
        int move = best_move(state, pz_board_cost(board, rival), &errors);
        if (!errors || pz_board_compare(board, errors, rival) >= 0)
            return;
        make_move(state, move, errors);
    }
}

static void travel(walk *state, bool forward, bool floating) {
    static const int stay = PZ_STAY;
    const pz_brief *brief = state->brief;
    int start = state->size, goal = forward ? brief->max_size : brief->min_size;
    if (start > 0 || brief->problem->kept > 0) {
        state->step = (pz_step){state->set, state->size, &stay, 1, true};
        take_step(state);
    }
    double done = 0;
    while (state->size != goal && !brief->crew->stopping) {
        offer_moves(state, forward, NO_FEATURE);
        int move = take_step(state);
        if (floating)
            float_back(state, forward, move);
        /* Backwards, the early steps have the most moves. */
        double reached = 1 - pow((double)(goal - state->size) / (goal - start), forward ? 1 : 2);
        pz_crew_advance(brief->crew, MAX(reached - done, 0));
        done = MAX(done, reached);
    }
    pz_crew_advance(brief->crew, 1 - done);
}

void pz_walk(const pz_brief *brief) {
    int features = brief->problem->features, method = brief->options->method;
    bool forward = method == PZ_METHOD_FORWARD || method == PZ_METHOD_FLOATING_FORWARD;
    g_autofree pz_judge **judges = g_new0(pz_judge *, brief->threads);
    g_autofree int **best = g_new0(int *, features + 1);
    g_autofree int *lists = g_new0(int, 3 * (features + 1) + brief->problem->classes);
    walk state = {
        .brief = brief, .judges = judges, .best = best, .set = lists, .size = forward ? 0 : features};
    state.moves = state.set + features + 1;
    state.next = state.moves + features + 1;
    state.wrong = state.next + features + 1;
    for (int f = 0; f < features; f++)
        state.set[f] = f;
    travel(&state, forward, method == PZ_METHOD_FLOATING_FORWARD || method == PZ_METHOD_FLOATING_BACKWARD);
    for (int t = 0; t < brief->threads; t++)
        pz_judge_free(judges[t]);
    for (int size = 0; size <= features; size++)
        g_free(best[size]);
}
