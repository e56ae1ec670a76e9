/* The methods against plain versions that score every subset in full. */
#include <math.h>
#include <string.h>

#include "study/classifier.h"
#include "study/fixtures.h"
#include "study/glance.h"

enum { FEATURES = 6, MASKS = 1 << FEATURES };

static const char *const classifiers[] = {"pnn", "knn", "lda", "bayes", "svm"};

static unsigned mask_of(const pz_subset *subset) {
    unsigned mask = 0;
    for (size_t q = 0; q < subset->size; q++)
        mask |= 1U << subset->features[q];
    return mask;
}

/* merit[mask] is the metric, from the classes that the final classification gives. */
static void score_all(const pz_table *table, const pz_options *options, double *merit) {
    g_autoptr(pz_crew) crew = pz_crew_new(options, NULL, 1, NULL, NULL);
    g_autofree int *size = pz_class_sizes(table);
    g_autofree int *predicted = g_new(int, table->cases);
    g_autofree double *score = g_new(double, table->cases * table->classes);
    for (unsigned mask = 1; mask < MASKS; mask++) {
        int features[FEATURES], count = 0;
        for (int f = 0; f < FEATURES; f++)
            if (mask >> f & 1)
                features[count++] = f;
        pz_classify_cases(crew, table, features, count, options, PZ_EVERY_GROUP, 1, predicted, score);
        double sum = 0;
        for (size_t i = 0; i < table->cases; i++)
            sum += (predicted[i] == table->label[i]) /
                   (options->metric == PZ_METRIC_BALANCED ? size[table->label[i]] : 1.0);
        merit[mask] = round(sum * 1e9);
    }
}

static bool ranks_before(const double *merit, unsigned a, unsigned b) {
    if (!b || merit[a] != merit[b])
        return !b || merit[a] > merit[b];
    int order = __builtin_popcount(a) - __builtin_popcount(b);
    return order ? order < 0 : a & (a ^ b) & -(a ^ b);
}

static unsigned best_step(const double *merit, unsigned set, bool adding, unsigned barred) {
    unsigned best = 0;
    for (unsigned bit = 1; bit < MASKS; bit *= 2)
        if (!(bit & barred) && !(set & bit) == adding && ranks_before(merit, set ^ bit, best))
            best = set ^ bit;
    return best;
}

typedef struct {
    const double *merit;
    bool met[MASKS];
    double best[FEATURES + 1];
    int steps_back;
} trail;

static unsigned stand_on(trail *walk, unsigned set) {
    walk->met[set] = true;
    walk->best[__builtin_popcount(set)] = MAX(walk->best[__builtin_popcount(set)], walk->merit[set]);
    return set;
}

static void plain_walk(trail *walk, bool forward, bool floating, unsigned kept) {
    unsigned start = forward ? kept : MASKS - 1, set = start ? stand_on(walk, start) : 0;
    while (__builtin_popcount(set) != (forward ? FEATURES : 1)) {
        unsigned before = set,
                 moved = before ^ (set = stand_on(walk, best_step(walk->merit, set, forward, kept)));
        while (floating && __builtin_popcount(set ^ start) > 2) {
            unsigned back = best_step(walk->merit, set, !forward, kept | moved);
            if (walk->merit[back] <= MAX(walk->merit[set], walk->best[__builtin_popcount(back)]))
                break;
            set = stand_on(walk, back);
            walk->steps_back++;
        }
    }
}

static void check_ranking(const pz_result *result, const double *merit, bool *met) {
    for (guint at = 0; at < result->best_by_size->len; at++) {
        unsigned best = 0;
        for (unsigned mask = 1; mask < MASKS; mask++)
            if (met[mask] && __builtin_popcount(mask) == (int)at + 1 && ranks_before(merit, mask, best))
                best = mask;
        g_assert_cmphex(mask_of(pz_result_best_by_size(result, at)), ==, best);
    }
    g_assert_cmpuint(result->best_by_size->len, ==, FEATURES);
    for (int rank = 0; rank < result->options->top; rank++) {
        unsigned best = 0;
        for (unsigned mask = 1; mask < MASKS; mask++)
            if (met[mask] && ranks_before(merit, mask, best))
                best = mask;
        g_assert_cmphex(mask_of(pz_result_top(result, rank)), ==, best);
        met[best] = false;
    }
}

static int check_methods(const pz_table *table, pz_options *options, unsigned kept) {
    double merit[MASKS] = {0};
    int steps_back = 0;
    score_all(table, options, merit);
    for (options->method = 0; options->method < PZ_METHOD_NONE; options->method++) {
        trail walk = {.merit = merit};
        if (options->method == PZ_METHOD_EXHAUSTIVE)
            for (unsigned mask = 1; mask < MASKS; mask++)
                walk.met[mask] = (mask & kept) == kept;
        else
            plain_walk(&walk, options->method % 2, options->method >= PZ_METHOD_FLOATING_FORWARD, kept);
        g_autoptr(pz_result) result = selected(table, options);
        check_ranking(result, merit, walk.met);
        steps_back += walk.steps_back;
    }
    return steps_back;
}

static void methods_match_plain_versions(void) {
    int steps_back = 0;
    for (guint32 seed = 0; seed < 60; seed++) {
        bool keeping = seed % 7 < 2, svm = seed % 5 == 4;
        if (svm && seed > 20)
            continue;
        g_autoptr(pz_table) table = random_table((shape){svm ? 18 : 36, FEATURES, 2 + (int)(seed / 2 % 2),
                                                         seed % 3 ? 0 : 2, 0.2, seed % 4 ? 0 : 2, seed});
        g_autoptr(pz_options) options = options_from(
            "classifier=%s metric=%s threads=%u max-size=6 top=%u sigma=0.4 %s", classifiers[seed % 5],
            seed % 2 ? "balanced" : "accuracy", 1 + seed % 3, 1 + seed % 4, keeping ? "keep=3" : "");
        steps_back += check_methods(table, options, keeping ? 1U << 2 : 0);
    }
    g_assert_cmpint(steps_back, >, 10);
}

/* A table with one fold for each group makes validation fit every model from nothing. */
static void short_cuts_match_refitting(void) {
    static const char *const settings[] = {"scale=zscore", "scale=minmax priors=empirical",
                                           "scale=none kernel=polynomial degree=2"};
    for (guint32 seed = 0; seed < 30; seed++) {
        g_autoptr(pz_table) table =
            random_table((shape){42, 3, 2 + (int)(seed % 4 == 0), seed % 2 ? 3 : 0, 0.6, 0, seed});
        g_autoptr(pz_options) options =
            options_from("method=none classifier=%s %s", classifiers[seed % 5], settings[seed % 3]);
        g_autoptr(pz_result) result = selected(table, options);
        set_folds(table, table->groups ? table->groups : (int)table->cases);
        g_autoptr(pz_validation) refitted = validated(table, options);
        g_assert_cmpmem(result->predicted, table->cases * sizeof(int), refitted->predicted,
                        table->cases * sizeof(int));
        for (size_t at = 0; at < table->cases * table->classes; at++)
            g_assert_cmpfloat_with_epsilon(result->score[at], refitted->score[at],
                                           options->classifier == PZ_CLASSIFIER_SVM ? 5e-3 : 1e-6);
    }
}

static void a_glance_is_never_certain_and_wrong(void) {
    int certain = 0, unsure = 0;
    for (guint32 seed = 0; seed < 120; seed++) {
        g_autoptr(pz_table) table = random_table((shape){6 + (int)seed, 2, 2 + (int)(seed % 2),
                                                         seed % 5 < 4 ? 0 : 2, 0.2, seed % 3 ? 0 : 3, seed});
        g_autoptr(pz_options) options = options_from("sigma=1e%d", (int)(seed % 7) - 5);
        table->column[0][1] = seed % 4 ? 1 : 1e9;
        pz_problem *problem = pz_problem_new(table, (int[]){0, 1}, 2, 0, options, 1);
        g_autofree double *row = g_new(double, problem->cases + PZ_ROW_PADDING);
        for (int i = 0; i < problem->cases; i++) {
            double score[3];
            pz_row_begin(problem, i, row);
            for (int f = 0; f < 2; f++)
                pz_row_add(pz_problem_axis(problem, i, f), problem->cases, row, row);
            int glanced = pz_glance(problem, i, row, score);
            pz_row_scores(problem, i, row, score);
            g_assert_true(glanced == PZ_TIE || glanced == pz_winner_by(score, problem->classes, 1.005));
            *(glanced == PZ_TIE ? &unsure : &certain) += 1;
        }
        pz_problem_free(problem);
    }
    g_assert_true(certain > 3000 && unsure > 300);
}

static void a_repeated_feature_changes_no_gaussian_class(void) {
    g_autoptr(pz_table) table = random_table((shape){60, 4, 2, 0, 0.4, 0, 1});
    for (size_t i = 0; i < table->cases; i++)
        table->column[3][i] = table->column[0][i] - 2 * table->column[1][i] + 1.7e9;
    g_autoptr(pz_options) options = options_from("method=none classifier=lda");
    g_autoptr(pz_result) singular = selected(table, options);
    pz_options_set(options, "features", "1,2,3", NULL);
    g_autoptr(pz_result) regular = selected(table, options);
    g_assert_cmpmem(singular->predicted, table->cases * sizeof(int), regular->predicted,
                    table->cases * sizeof(int));
}

static void equidistant_neighbours_share_a_vote(void) {
    const double values[] = {0.2, 0.1, 0.3, 5, 6};
    g_autoptr(pz_table) table =
        pz_table_new(5, 1, values, NULL, (const char *[]){"a", "a", "b", "b", "b"}, NULL, NULL);
    g_autoptr(pz_options) options = options_from("method=none classifier=knn neighbours=1");
    g_autoptr(pz_result) result = selected(table, options);
    g_assert_cmpint(result->predicted[0], ==, -1);
    g_assert_cmpfloat(result->score[0], ==, 0.5);
    options->neighbours = 9; /* more than there are */
    g_autoptr(pz_result) crowded = selected(table, options);
    g_assert_cmpfloat(crowded->score[0], ==, 0.25);
}

static void sigma_is_chosen_with_the_subset(void) {
    for (guint32 seed = 0; seed < 6; seed++) {
        g_autoptr(pz_table) table = random_table((shape){30, 5, 2, 0, seed < 2 ? 5 : 0.4, 0, seed});
        const char *method = seed % 2 ? "forward" : "exhaustive";
        g_autoptr(pz_options) options = options_from("method=%s sigma=0.1:0.5:0.1,0.3", method);
        g_autoptr(pz_result) joint = selected(table, options);
        g_assert_cmpuint(joint->best_by_sigma->len, ==, 5);
        const pz_subset *expected = NULL;
        for (guint s = 0; s < 5; s++) {
            g_autoptr(pz_options) one = options_from("method=%s sigma=0.%u", method, s + 1);
            g_autoptr(pz_result) alone = selected(table, one);
            const pz_subset *best = &g_array_index(joint->best_by_sigma, pz_subset, s);
            g_assert_cmpfloat(best->sigma, ==, one->sigma);
            g_assert_cmphex(mask_of(best), ==, mask_of(pz_result_top(alone, 0)));
            expected = !expected || best->correct >= expected->correct ? best : expected;
        }
        g_assert_cmpfloat(pz_result_top(joint, 0)->sigma, ==, expected->sigma);
        g_assert_cmphex(mask_of(pz_result_top(joint, 0)), ==, mask_of(expected));
    }
}

static void bad_sigmas_are_refused(void) {
    static const char *const bad[] = {"",          "0",          "-1", "0,5",  "1:0.5:0.1", "0.1:0.9",
                                      "0.1:0.9:0", "0.1:9:1e-9", "a",  "0.2,", "nan"};
    g_autoptr(pz_options) options = pz_options_new();
    for (size_t at = 0; at < G_N_ELEMENTS(bad); at++)
        g_assert_false(pz_options_set(options, "sigma", bad[at], NULL));
    g_assert_cmpfloat(options->sigma, ==, 0.7);
}

static void the_prefilter_passes_over_a_copy(void) {
    g_autoptr(pz_table) table = random_table((shape){90, 4, 2, 0, 0.8, 0, 1});
    for (size_t i = 0; i < table->cases; i++) {
        table->column[1][i] += table->label[i];
        table->column[2][i] = -1e200 * table->column[1][i];
    }
    g_autoptr(pz_options) options = options_from("method=none prefilter=2");
    g_autoptr(pz_result) penalised = selected(table, options);
    g_assert_cmphex(mask_of(pz_result_top(penalised, 0)), ==, 0xA);
    options->correlation_weight = 0;
    g_autoptr(pz_result) unpenalised = selected(table, options);
    g_assert_cmphex(mask_of(pz_result_top(unpenalised, 0)), ==, 0x6);
}

static void no_method_keeps_constant_columns_for_a_model(void) {
    g_autoptr(pz_table) table = random_table((shape){20, 8, 2, 0, 1, 0, 1});
    memset(table->column[2], 0, table->cases * sizeof(double));
    g_autoptr(pz_options) options = options_from("method=none sigma=morita-hoya");
    g_auto(pz_choice) choice = {0};
    g_assert_true(pz_choose(&choice, table, options, NULL, NULL));
    g_assert_cmpint(choice.size, ==, 8);
    g_assert_cmpfloat(choice.sigma, ==, 1);
    g_assert_false(choice.scored);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_assert_true(pz_svm_load(NULL));
    g_test_add_func("/selection/methods", methods_match_plain_versions);
    g_test_add_func("/selection/short-cuts", short_cuts_match_refitting);
    g_test_add_func("/selection/glance", a_glance_is_never_certain_and_wrong);
    g_test_add_func("/selection/singular", a_repeated_feature_changes_no_gaussian_class);
    g_test_add_func("/selection/equidistant", equidistant_neighbours_share_a_vote);
    g_test_add_func("/selection/sigmas", sigma_is_chosen_with_the_subset);
    g_test_add_func("/selection/bad-sigmas", bad_sigmas_are_refused);
    g_test_add_func("/selection/prefilter", the_prefilter_passes_over_a_copy);
    g_test_add_func("/selection/none", no_method_keeps_constant_columns_for_a_model);
    return g_test_run();
}
