/* The search of every subset for classifiers without a tuned path. Threads take prefixes from one cursor,
 * by size and then in order of columns, and judge every way to end them. */
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "engine/space.h"
#include "study/judge.h"

#define PROGRESS_STEP 1e-4

typedef struct {
    const pz_brief *brief;
    int *numbers; /* 0, 1, 2 and so on */
    double subsets;

    GMutex lock; /* guards what follows, and the brief's board */
    int size;    /* of the subsets that `prefix` begins */
    int *prefix; /* [size - 1] */
} cursor;

static void advance(cursor *at) {
    int length = at->size - 1, q = length - 1;
    while (q >= 0 && at->prefix[q] == at->brief->problem->features - 1 - (length - q))
        q--;
    if (q < 0) {
        memcpy(at->prefix, at->numbers, at->size++ * sizeof(int));
        return;
    }
    for (at->prefix[q]++; ++q < length;)
        at->prefix[q] = at->prefix[q - 1] + 1;
}

static bool take(cursor *at, int *base, pz_step *step) {
    static const int stay = PZ_STAY;
    g_mutex_lock(&at->lock);
    bool more = at->size <= at->brief->max_size && !at->brief->crew->stopping;
    if (more) {
        int length = MAX(at->size - 1, 0), next = length ? at->prefix[length - 1] + 1 : 0;
        memcpy(base, at->prefix, length * sizeof *base);
        *step = at->size
                    ? (pz_step){base, length, at->numbers + next, at->brief->problem->features - next, true}
                    : (pz_step){base, 0, &stay, 1, true};
        advance(at);
    }
    g_mutex_unlock(&at->lock);
    return more;
}

/* A thread meets subsets in the order that settles ties, so a later one must be better outright. */
static double limit_for(const pz_brief *brief, const pz_board *board, int size) {
    const pz_found *best = brief->winner_only ? board->last : pz_board_best_of_size(board, size);
    if (!best || !board->last)
        return INFINITY;
    double cost =
        MAX(pz_board_cost(board, pz_found_wrong(best)), pz_board_cost(board, pz_found_wrong(board->last)));
    return board->metric == PZ_METRIC_BALANCED && cost > 0 ? cost : cost - 1;
}

static void work(void *context, size_t index G_GNUC_UNUSED, int worker G_GNUC_UNUSED) {
    cursor *at = context;
    const pz_brief *brief = at->brief;
    g_autoptr(pz_judge) judge = pz_judge_new(brief);
    g_autoptr(pz_board) board = pz_board_like(brief->board);
    g_autofree int *base = g_new(int, brief->max_size + 1);
    g_autofree int *subset = g_new(int, brief->max_size + 1);
    double untold = 0;
    for (pz_step step; take(at, base, &step);) {
        int size = pz_step_subset(&step, step.moves[0], subset) + brief->problem->kept;
        double limit = limit_for(brief, board, size);
        pz_judge_step(judge, &step, limit, isinf(limit) && board->wanted == 1);
        for (int m = 0; m < step.count; m++)
            if (pz_judge_errors(judge, m))
                pz_board_add(board, brief->problem, subset, pz_step_subset(&step, step.moves[m], subset),
                             pz_judge_errors(judge, m), brief->sigma);
        board->subsets += step.count;
        untold += step.count / at->subsets;
        if (untold >= PROGRESS_STEP) {
            pz_crew_advance(brief->crew, untold);
            untold = 0;
        }
    }
    pz_crew_advance(brief->crew, untold);
    g_autoptr(GBytes) found = pz_board_pack(board);
    g_mutex_lock(&at->lock);
    pz_board_merge(brief->board, found);
    g_mutex_unlock(&at->lock);
}

void pz_try_all(const pz_brief *brief) {
    int features = brief->problem->features;
    g_autofree int *numbers = g_new(int, features + 1);
    for (int f = 0; f <= features; f++)
        numbers[f] = f;
    g_autofree int *prefix = g_memdup2(numbers, (features + 1) * sizeof *numbers);
    cursor at = {
        .brief = brief,
        .numbers = numbers,
        .subsets = (double)pz_count_subsets(features, brief->min_size, brief->max_size),
        .size = brief->min_size,
        .prefix = prefix,
    };
    g_mutex_init(&at.lock);
    pz_parallel_for(brief->threads, (size_t)MIN(brief->threads, at.subsets), work, &at);
    g_mutex_clear(&at.lock);
}
