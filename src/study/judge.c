#include "study/judge.h"

#include <math.h>
#include <string.h>

#include "study/classifier.h"

#define COST_SLACK 1e-9 /* covers the rounding of balanced costs; whatever passes is compared exactly */
enum { PROBED_SHARE = 4, VISITS_PER_SORT = 16 };

typedef struct {
    double errors, visits;
    int group;
} record;

struct pz_judge {
    const pz_brief *brief;
    const pz_classifier *classifier;
    void *state;
    record *records; /* [groups], those most often wrong first */
    double visits;   /* since they were sorted */
    double *price;   /* [class], of one error */
    double *score;   /* [class] */
    int *subset;     /* [features] */
    GArray *rows;    /* of doubles */

    const pz_step *step;
    double limit;
    double *cost; /* [move] */
    int *wrong;   /* [move][class] */
    int *live;    /* [live_count], the numbers of the moves that are being judged, rising */
    int live_count;
};

pz_judge *pz_judge_new(const pz_brief *brief) {
    const pz_problem *problem = brief->problem;
    size_t moves = problem->features + 1;
    pz_judge *judge = g_new(pz_judge, 1);
    *judge = (pz_judge){
        .brief = brief,
        .classifier = pz_classifier_for(brief->options),
        .records = g_new(record, problem->groups),
        .price = g_new(double, problem->classes),
        .score = g_new(double, problem->classes),
        .subset = g_new(int, moves),
        .rows = g_array_new(FALSE, FALSE, sizeof(double)),
        .cost = g_new(double, moves),
        .wrong = g_new0(int, moves * problem->classes),
        .live = g_new(int, moves),
    };
    judge->state = judge->classifier->open(problem, brief->options, PZ_EVERY_GROUP, &brief->crew->stopping);
    for (int g = 0; g < problem->groups; g++)
        judge->records[g] = (record){0.2, 1, g};
    for (int c = 0; c < problem->classes; c++) {
        judge->wrong[c] = 1;
        judge->price[c] = pz_board_cost(brief->board, judge->wrong);
        judge->wrong[c] = 0;
    }
    return judge;
}

void pz_judge_free(pz_judge *judge) {
    if (!judge)
        return;
    judge->classifier->close(judge->state);
    g_array_unref(judge->rows);
    void *owned[] = {judge->records, judge->price, judge->score, judge->subset,
                     judge->cost,    judge->wrong, judge->live,  judge};
    for (size_t at = 0; at < G_N_ELEMENTS(owned); at++)
        g_free(owned[at]);
}

int pz_step_subset(const pz_step *step, int move, int *features) {
    int size = 0, q = 0;
    for (; q < step->size && step->base[q] < move; q++)
        features[size++] = step->base[q];
    if (step->adding && move != PZ_STAY)
        features[size++] = move;
    for (q += !step->adding; q < step->size; q++)
        features[size++] = step->base[q];
    return size;
}

static bool alive(const pz_judge *judge, int index) {
    return judge->cost[index] <= judge->limit + COST_SLACK;
}

static bool stopping(const pz_judge *judge) {
    return atomic_load_explicit(&judge->brief->crew->stopping, memory_order_relaxed);
}

static void tally(pz_judge *judge, record *of, int index, int held_out, int decision) {
    const pz_problem *problem = judge->brief->problem;
    int label = problem->label[held_out];
    of->visits++;
    judge->visits++;
    if (decision == label)
        return;
    of->errors += judge->price[label];
    judge->cost[index] += judge->price[label];
    judge->wrong[(size_t)index * problem->classes + label]++;
}

static void judge_subset(pz_judge *judge, int index, int first, int end) {
    const pz_problem *problem = judge->brief->problem;
    judge->classifier->fit(judge->state, judge->subset,
                           pz_step_subset(judge->step, judge->step->moves[index], judge->subset));
    for (record *of = judge->records + first; of < judge->records + end; of++)
        for (int at = problem->group_start[of->group]; at < problem->group_start[of->group + 1]; at++) {
            if (!alive(judge, index) || stopping(judge))
                return;
            int i = problem->member[at];
            tally(judge, of, index, i, judge->classifier->classify(judge->state, i, judge->score));
        }
}

static double *row_at(const pz_judge *judge, size_t number) {
    return &g_array_index(judge->rows, double, number *(judge->brief->problem->cases + PZ_ROW_PADDING));
}

static void add_feature(const pz_judge *judge, int held_out, int feature, const double *from, double *to) {
    const pz_problem *problem = judge->brief->problem;
    pz_row_add(judge->classifier->axis(problem, held_out, feature), problem->cases, from, to);
}

static void judge_additions(pz_judge *judge, record *of, int held_out) {
    const pz_problem *problem = judge->brief->problem;
    const pz_step *step = judge->step;
    double *base = row_at(judge, 0), *row = row_at(judge, 1);
    pz_row_begin(problem, held_out, base);
    for (int q = 0; q < step->size + problem->kept; q++)
        add_feature(judge, held_out, pz_problem_feature(problem, step->base, step->size, q), base, base);
    for (const int *index = judge->live; index < judge->live + judge->live_count; index++) {
        int move = step->moves[*index];
        if (move != PZ_STAY)
            add_feature(judge, held_out, move, base, row);
        tally(judge, of, *index, held_out,
              judge->classifier->decide(judge->state, held_out, move == PZ_STAY ? base : row, judge->score));
    }
}

static void add_row(double *restrict row, const double *restrict other, int cases) {
    for (int j = 0; j < cases; j++)
        row[j] += other[j];
}

/* A row is the sum of the features after the dropped one and of those before it. Subtracting that one from
 * the sum of all would lose the others wherever it is an outlier. */
static void judge_removals(pz_judge *judge, record *of, int held_out) {
    const pz_problem *problem = judge->brief->problem;
    const pz_step *step = judge->step;
    double *sum = row_at(judge, judge->live_count);
    pz_row_begin(problem, held_out, sum);
    for (int q = step->size + problem->kept - 1, at = judge->live_count - 1; at >= 0; q--) {
        int feature = pz_problem_feature(problem, step->base, step->size, q);
        if (feature == step->moves[judge->live[at]])
            memcpy(row_at(judge, at--), sum, (problem->cases + PZ_ROW_PADDING) * sizeof *sum);
        add_feature(judge, held_out, feature, sum, sum);
    }
    pz_row_begin(problem, held_out, sum);
    for (int q = 0, at = 0; at < judge->live_count; q++) {
        if (step->base[q] == step->moves[judge->live[at]]) {
            add_row(row_at(judge, at), sum, problem->cases);
            tally(judge, of, judge->live[at], held_out,
                  judge->classifier->decide(judge->state, held_out, row_at(judge, at), judge->score));
            at++;
        }
        add_feature(judge, held_out, step->base[q], sum, sum);
    }
}

/* Takes the given-up moves off the list, and says whether any is left. */
static bool any_alive(pz_judge *judge) {
    int count = 0;
    for (int at = 0; at < judge->live_count; at++)
        if (alive(judge, judge->live[at]))
            judge->live[count++] = judge->live[at];
    judge->live_count = count;
    return count > 0 && !stopping(judge);
}

/* Holds out the groups of records [first, end) for the moves [from, to), bar the one that is `done`. */
static void judge_moves(pz_judge *judge, int from, int to, int done, int first, int end) {
    const pz_problem *problem = judge->brief->problem;
    judge->live_count = 0;
    for (int index = from; index < to; index++)
        if (index != done && alive(judge, index))
            judge->live[judge->live_count++] = index;
    if (!judge->classifier->decide) {
        for (int at = 0; at < judge->live_count; at++)
            judge_subset(judge, judge->live[at], first, end);
        return;
    }
    g_array_set_size(judge->rows,
                     (judge->step->adding ? 2 : to - from + 1) * (problem->cases + PZ_ROW_PADDING));
    for (record *of = judge->records + first; of < judge->records + end && any_alive(judge); of++)
        for (int at = problem->group_start[of->group];
             at < problem->group_start[of->group + 1] && !stopping(judge); at++)
            (judge->step->adding ? judge_additions : judge_removals)(judge, of, problem->member[at]);
}

static int compare_records(const void *left, const void *right) {
    const record *a = left, *b = right;
    double difference = b->errors * a->visits - a->errors * b->visits;
    return (difference > 0) - (difference < 0);
}

void pz_judge_step(pz_judge *judge, const pz_step *step, double limit, bool best_only) {
    const pz_problem *problem = judge->brief->problem;
    int groups = problem->groups, probed = 0, leader = -1;
    if (judge->visits > (double)VISITS_PER_SORT * problem->cases) {
        qsort(judge->records, groups, sizeof(record), compare_records);
        judge->visits = 0;
    }
    judge->step = step;
    judge->limit = limit;
    memset(judge->cost, 0, step->count * sizeof *judge->cost);
    memset(judge->wrong, 0, (size_t)step->count * problem->classes * sizeof *judge->wrong);
    if (best_only) { /* The move that does best on the hardest cases sets the limit for the others. */
        probed = groups / PROBED_SHARE;
        judge_moves(judge, 0, step->count, -1, 0, probed);
        leader = 0;
        for (int index = 1; index < step->count; index++)
            leader = judge->cost[index] < judge->cost[leader] ? index : leader;
        judge_moves(judge, leader, leader + 1, -1, probed, groups);
        judge->limit = MIN(limit, judge->cost[leader]);
    }
    judge_moves(judge, 0, step->count, leader, probed, groups);
}

const int *pz_judge_errors(const pz_judge *judge, int index) {
    return alive(judge, index) ? judge->wrong + (size_t)index * judge->brief->problem->classes : NULL;
}
