#include <math.h>
#include <string.h>

#include "base/observer.h"
#include "base/text.h"
#include "study/validation.h"

#define SAME_SCORE 1e-12
enum { TRAINING, TESTED }; /* the two groups of the table that a split is tested with */

/* Trials are numbered by permutation, then repeat, then fold. */
typedef struct {
    pz_crew *crew;
    const pz_recipe *recipe;
    const pz_scheme *scheme;
    pz_validation *validation;
    int *tallies; /* [permutation][repeat][correct, then tested][class] */
} validating;

/* A trial's extra is label[case], and then the cases in order: those that train, and those tested. */
static void split_cases(void *context, size_t index, pz_trial *trial) {
    const pz_scheme *scheme = ((const validating *)context)->scheme;
    const pz_table *table = scheme->table;
    size_t round = index / scheme->folds, training = 0, cases = table->cases;
    int tested = (int)(index % scheme->folds);
    int *label = trial->extra = g_new(int, 2 * cases), *order = label + cases;
    g_autofree int *fold = g_new(int, cases);
    pz_scheme_draw(scheme, (int)(round / scheme->repeats), (int)(round % scheme->repeats), label, fold);
    for (size_t i = 0, end = cases; i < cases; i++)
        order[fold[i] == tested ? --end : training++] = (int)i;
    trial->table = trial->owned = pz_table_subset(table, order, training, NULL, 0);
    for (size_t at = 0; at < training; at++)
        trial->owned->label[at] = label[order[at]];
}

/* The chosen features of all cases, in the trial's order, filled in from the training part. The tested
 * cases form one group and their labels are withheld. */
static pz_table *testing_table(const pz_table *whole, const pz_trial *trial, const pz_found *winner) {
    const int *order = (const int *)trial->extra + whole->cases;
    size_t training = trial->table->cases;
    pz_table *table = pz_table_subset(whole, order, whole->cases, winner->feature, winner->size);
    table->groups = 2;
    table->group = g_renew(int, table->group, table->cases);
    for (size_t at = 0; at < table->cases; at++) {
        table->group[at] = at < training ? TRAINING : TESTED;
        table->label[at] = at < training ? trial->table->label[at] : 0;
    }
    for (size_t f = 0; f < table->features; f++) {
        double median = pz_median(table->column[f], training);
        for (size_t at = 0; at < table->cases; at++)
            table->column[f][at] = isnan(table->column[f][at]) ? median : table->column[f][at];
    }
    return table;
}

static void classify_tested(const validating *state, const pz_trial *trial, int threads, int *predicted,
                            double *score) {
    const pz_found *winner = trial->board->top->pdata[0];
    g_autoptr(pz_table) table = testing_table(state->scheme->table, trial, winner);
    g_autofree int *all = g_new(int, winner->size);
    for (int q = 0; q < winner->size; q++)
        all[q] = q;
    pz_options options = *state->recipe->options;
    options.sigma = g_array_index(state->recipe->sigmas, double, winner->sigma);
    pz_classify_cases(state->crew, table, all, winner->size, &options, TESTED, threads, predicted, score);
}

static void describe_split(const validating *state, const pz_trial *trial, const int *tally,
                           pz_split *split) {
    const pz_found *winner = trial->board->top->pdata[0];
    int classes = trial->table->classes, wrong = 0;
    for (int c = 0; c < classes; c++) {
        wrong += pz_found_wrong(winner)[c];
        split->correct += tally[c];
        split->cases += tally[classes + c];
    }
    split->features = g_memdup2(winner->feature, winner->size * sizeof(int));
    split->size = winner->size;
    split->sigma = g_array_index(state->recipe->sigmas, double, winner->sigma);
    split->selection_score = trial->board->subsets ? 1 - wrong / (double)trial->table->cases : NAN;
    split->measure[PZ_ACCURACY] = (double)split->correct / split->cases;
    split->measure[PZ_BALANCED_ACCURACY] = pz_balanced_rate(tally, tally + classes, classes);
}

static void test_split(void *context, size_t index, const pz_trial *trial, int threads) {
    validating *state = context;
    pz_validation *validation = state->validation;
    size_t cases = state->scheme->table->cases, classes = trial->table->classes,
           round = index / state->scheme->folds;
    const int *label = trial->extra, *order = label + cases;
    bool observed = index < (size_t)validation->split_count;
    g_autofree int *predicted = g_new0(int, cases);
    g_autofree double *score = g_new0(double, cases *classes);
    g_autofree int *tally = g_new0(int, 2 * classes);
    classify_tested(state, trial, threads, predicted, score);
    for (size_t at = trial->table->cases; at < cases; at++) {
        size_t i = order[at], place = round * cases + i;
        tally[label[i]] += predicted[at] == label[i];
        tally[classes + label[i]]++;
        if (!observed)
            continue;
        validation->fold[place] = (int)(index % state->scheme->folds);
        validation->predicted[place] = predicted[at];
        memcpy(validation->score + place * classes, score + at * classes, classes * sizeof *score);
    }
    if (observed)
        describe_split(state, trial, tally, &validation->splits[index]);
    for (size_t at = 0; at < 2 * classes; at++)
        g_atomic_int_add(&state->tallies[round * 2 * classes + at], tally[at]);
}

static pz_validation *validation_new(const pz_recipe *recipe, const pz_scheme *scheme) {
    const pz_table *table = recipe->table;
    size_t places = scheme->repeats * table->cases;
    pz_validation *validation = g_new(pz_validation, 1);
    *validation = (pz_validation){
        .table = table,
        .options = pz_options_copy(recipe->options),
        .scheme = *scheme,
        .plan = recipe->plan,
        .description = pz_recipe_text(recipe),
        .split_count = scheme->repeats * scheme->folds,
        .splits = g_new0(pz_split, scheme->repeats * scheme->folds),
        .fold = g_new(int, places),
        .predicted = g_new(int, places),
        .score = g_new0(double, places * table->classes),
        .shuffled = g_new(double, scheme->permutations),
        .shares = g_array_new(FALSE, FALSE, sizeof(pz_share)),
    };
    validation->plan.columns = NULL;
    for (size_t place = 0; place < places; place++)
        validation->fold[place] = validation->predicted[place] = PZ_UNTESTED;
    return validation;
}

static void free_verdicts(pz_verdict *verdicts, size_t count) {
    for (size_t at = 0; verdicts && at < count; at++)
        g_free(verdicts[at].score);
    g_free(verdicts);
}

void pz_validation_free(pz_validation *validation) {
    if (!validation)
        return;
    for (int s = 0; s < validation->split_count; s++)
        g_free(validation->splits[s].features);
    for (int m = 0; m < PZ_MEASURES; m++)
        g_free(validation->by_repeat[m]);
    free_verdicts(validation->cases, validation->table->cases);
    free_verdicts(validation->groups, validation->table->groups);
    pz_options_free(validation->options);
    g_array_unref(validation->shares);
    void *owned[] = {validation->description, validation->splits, validation->fold,
                     validation->predicted,   validation->score,  validation->times_selected,
                     validation->shuffled,    validation};
    for (size_t at = 0; at < G_N_ELEMENTS(owned); at++)
        g_free(owned[at]);
}

static void test_permutations(pz_validation *validation, const int *tallies) {
    const pz_scheme *scheme = &validation->scheme;
    int classes = validation->table->classes, as_good = 0;
    for (int p = 0; p < scheme->permutations; p++) {
        double sum = 0;
        for (int r = 0; r < scheme->repeats; r++) {
            const int *tally = tallies + ((size_t)(p + 1) * scheme->repeats + r) * 2 * classes;
            sum += pz_balanced_rate(tally, tally + classes, classes);
        }
        validation->shuffled[p] = sum / scheme->repeats;
        as_good += validation->shuffled[p] >= validation->measure[PZ_BALANCED_ACCURACY].mean - SAME_SCORE;
    }
    validation->p = scheme->permutations ? (1.0 + as_good) / (1.0 + scheme->permutations) : NAN;
}

static size_t rounds_of(const pz_scheme *scheme) {
    return (size_t)(scheme->permutations + 1) * scheme->repeats;
}

double pz_validation_searches(const pz_recipe *recipe, const pz_scheme *scheme) {
    return (double)rounds_of(scheme) * scheme->folds * recipe->sigmas->len;
}

static bool run_splits(validating *state, size_t count, pz_error *error) {
    pz_trials trials = {count, true, split_cases, test_split, state};
    return pz_trials_run(state->crew, state->recipe, &trials, error);
}

bool pz_validation_rehearse(pz_crew *crew, const pz_recipe *recipe, const pz_scheme *scheme, int splits,
                            pz_error *error) {
    g_autoptr(pz_validation) validation = validation_new(recipe, scheme);
    g_autofree int *tallies = g_new0(int, rounds_of(scheme) * 2 * recipe->table->classes);
    return run_splits(&(validating){crew, recipe, scheme, validation, tallies}, splits, error);
}

pz_validation *pz_validate_on(pz_crew *crew, const pz_recipe *recipe, const pz_scheme *scheme,
                              pz_error *error) {
    double began = pz_now();
    g_autoptr(pz_validation) validation = validation_new(recipe, scheme);
    g_autofree int *tallies = g_new0(int, rounds_of(scheme) * 2 * recipe->table->classes);
    if (!run_splits(&(validating){crew, recipe, scheme, validation, tallies},
                    rounds_of(scheme) * scheme->folds, error))
        return NULL;
    pz_validation_summarise(validation);
    test_permutations(validation, tallies);
    validation->seconds = pz_now() - began;
    return g_steal_pointer(&validation);
}

pz_validation *pz_validate(const pz_table *table, const pz_options *options, const pz_observer *observer,
                           pz_error *error) {
    g_auto(pz_recipe) recipe = {0};
    pz_scheme scheme;
    if (!pz_recipe_init(&recipe, table, options, observer, error) ||
        !pz_scheme_init(&scheme, table, options, observer, error))
        return NULL;
    double searches = pz_validation_searches(&recipe, &scheme);
    g_autofree char *text = pz_recipe_text(&recipe);
    pz_notify(observer, "Validating by %s, in %s searches: %s.", scheme.text,
              pz_count_text((uint64_t)searches).text, text);
    g_autoptr(GChecksum) fingerprint = pz_fingerprint_new("validate", table, options);
    g_autoptr(pz_crew) crew = pz_crew_new(options, fingerprint, searches, observer, error);
    pz_validation *validation = crew ? pz_validate_on(crew, &recipe, &scheme, error) : NULL;
    if (validation)
        pz_checkpoint_finish(crew->checkpoint);
    if (validation && pz_recipe_dispatches(&recipe))
        pz_shares_add(validation->shares, crew->pool);
    return validation;
}

double pz_validation_accuracy(const pz_validation *validation, bool balanced) {
    return validation->measure[balanced ? PZ_BALANCED_ACCURACY : PZ_ACCURACY].mean;
}
