#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "study/fixtures.h"

static void assert_same_choice(const pz_split *a, const pz_split *b) {
    g_assert_cmpmem(a->features, a->size * sizeof(int), b->features, b->size * sizeof(int));
    g_assert_cmpfloat(a->sigma, ==, b->sigma);
    g_assert_cmpmem(&a->selection_score, sizeof(double), &b->selection_score, sizeof(double));
}

/* Case 0 alone is left as it was, so its scores must stay too. Column 2 varies in the held-out fold only. */
static void spoil_first_fold(pz_table *table) {
    for (size_t i = 1; i < table->cases; i++)
        if (table->fold[i] == 0) {
            table->label[i] = (table->label[i] + 1) % table->classes;
            for (size_t f = 0; f < table->features; f++)
                table->column[f][i] = f == 4 ? NAN : 1e6 * table->label[i] + (double)(i * f);
        }
}

static void held_out_cases_have_no_say(void) {
    static const char *const extras[] = {"", "prefilter=3", "sigma=0.2,0.6 scale=minmax",
                                         "keep=3 priors=empirical"};
    for (int round = 0; round < 6 * 5 * 2; round++) {
        g_autoptr(pz_table) table = random_table((shape){24, 5, 2, round % 7 ? 0 : 2, 0.3, 0, round});
        set_folds(table, 2);
        memset(table->column[2], 0, table->cases * sizeof(double));
        table->column[1][0] = table->column[1][7] = table->column[3][3] = NAN;
        g_autoptr(pz_options) options = options_from("max-size=2 %s", extras[(round + round / 30) % 4]);
        options->method = round % 6;
        options->classifier = round % 5;
        g_autoptr(pz_validation) before = validated(table, options);
        spoil_first_fold(table);
        g_autoptr(pz_validation) after = validated(table, options);
        assert_same_choice(&before->splits[0], &after->splits[0]);
        g_assert_cmpfloat_with_epsilon(before->score[0], after->score[0], 1e-7);
    }
}

/* Relabelling fold 0 moves the table's smallest class between 9 and 18 cases, or 3 and 6 features. */
static void held_out_labels_do_not_set_the_default_size(void) {
    for (int round = 0; round < 10; round++) {
        g_autoptr(pz_table) table = random_table((shape){54, 8, 2, 0, 0.3, 0, round});
        set_folds(table, 2);
        g_autoptr(pz_options) options = options_from("method=%s", round % 2 ? "backward" : "exhaustive");
        g_autoptr(pz_validation) before = validated(table, options);
        for (size_t i = 2; i < table->cases; i += 2)
            table->label[i] = 0;
        table->label[0] = 1;
        g_autoptr(pz_validation) after = validated(table, options);
        assert_same_choice(&before->splits[0], &after->splits[0]);
    }
}

static void noise_is_selected_well_and_validates_badly(void) {
    g_autoptr(pz_table) table = random_table((shape){60, 20, 2, 0, 0, 0, 3});
    g_autoptr(pz_options) options = options_from("max-size=3 metric=balanced folds=5 repeats=3");
    g_autoptr(pz_validation) validation = validated(table, options);
    g_assert_cmpfloat(validation->selection_score.mean, >, 0.7);
    g_assert_cmpfloat(pz_validation_accuracy(validation, true), <, 0.6);
}

static void a_patient_never_trains_for_itself(void) {
    g_autoptr(pz_table) table = random_table((shape){120, 4, 2, 4, 0, 0, 1});
    for (size_t f = 0; f < table->features; f++)
        for (size_t i = 0; i < table->cases; i++)
            table->column[f][i] = table->column[f][i - i % 4] + 1e-3 * table->column[f][i];
    g_autoptr(pz_options) options = options_from("method=none sigma=0.1 folds=5 repeats=2");
    g_autoptr(pz_validation) grouped = validated(table, options);
    g_assert_cmpfloat(pz_validation_accuracy(grouped, true), <, 0.7);
    g_assert_cmpfloat_with_epsilon(grouped->measure[PZ_GROUP_ACCURACY].mean,
                                   grouped->measure[PZ_ACCURACY].mean, 0.02);
    g_autoptr(pz_table) loose = pz_table_subset(table, NULL, 0, NULL, 0);
    loose->groups = 0;
    g_clear_pointer(&loose->group, g_free);
    g_autoptr(pz_validation) ungrouped = validated(loose, options);
    g_assert_cmpfloat(pz_validation_accuracy(ungrouped, true), >, 0.95);
}

static void check_draw(const pz_scheme *scheme, int permutation, int repeat) {
    const pz_table *table = scheme->table;
    int label[128], fold[128], count[8][3] = {{0}}, per_group = table->groups ? 3 : 1;
    g_autofree int *size = pz_class_sizes(table);
    pz_scheme_draw(scheme, permutation, repeat, label, fold);
    for (size_t i = 0; i < table->cases; i++) {
        g_assert_cmpint(fold[i], ==, fold[i - i % per_group]);
        g_assert_cmpint(label[i], ==, label[i - i % per_group]);
        count[fold[i]][label[i]]++;
    }
    g_assert_cmpint(memcmp(label, table->label, table->cases * sizeof(int)) != 0, ==, permutation > 0);
    for (int k = 0; k < scheme->folds; k++)
        for (int c = 0; c < table->classes; c++)
            g_assert_cmpfloat(
                fabs(count[k][c] - size[c] * (scheme->holdout > 0 ? scheme->holdout : 1.0 / scheme->folds)),
                <, per_group);
}

static void splits_are_stratified_and_keep_groups_whole(void) {
    for (int round = 0; round < 24; round++) {
        g_autoptr(pz_table) table =
            random_table((shape){51 + 3 * round, 1, 2 + round % 2, round % 3 ? 0 : 3, 0, 0, 1});
        g_autoptr(pz_options) options =
            options_from("%s seed=%d", round % 4 ? "folds=7" : "holdout=0.3", round);
        pz_scheme scheme;
        g_assert_true(pz_scheme_init(&scheme, table, options, NULL, NULL));
        check_draw(&scheme, round % 5, round);
    }
}

/* A stored experiment gives the same numbers only while this holds. */
static void a_seed_always_gives_the_same_splits(void) {
    g_autoptr(pz_table) table = random_table((shape){12, 1, 2, 0, 0, 0, 1});
    g_autoptr(pz_options) options = options_from("seed=7");
    pz_scheme scheme;
    g_assert_true(pz_scheme_init(&scheme, table, options, NULL, NULL));
    g_assert_cmpint(scheme.folds, ==, 4);
    g_autoptr(GString) drawn = g_string_new("");
    for (int round = 0, label[12], fold[12]; round < 3; round++) {
        pz_scheme_draw(&scheme, round / 2, round % 2, label, fold);
        for (int i = 0; i < 12; i++)
            g_string_append_c(drawn, (label[i] ? 'A' : 'a') + fold[i]);
    }
    g_assert_cmpstr(drawn->str, ==, "bCccBadDdaAbdCaaAdbDcbBcabcBdAdaCbDc");
}

static void mixed_groups_are_shuffled_within(void) {
    g_autoptr(pz_table) table = random_table((shape){40, 1, 2, 4, 0, 0, 1});
    for (size_t i = 0; i < table->cases; i++)
        table->label[i] = i % 4 <= i / 4 % 3;
    g_autoptr(pz_options) options = options_from("folds=3");
    pz_scheme scheme;
    g_assert_true(pz_scheme_init(&scheme, table, options, NULL, NULL));
    int label[40], fold[40], surplus = 0;
    pz_scheme_draw(&scheme, 1, 0, label, fold);
    g_assert_true(memcmp(label, table->label, sizeof label) != 0);
    for (int i = 0; i < 40; i++) {
        surplus += label[i] - table->label[i];
        g_assert_true(i % 4 < 3 || surplus == 0);
    }
}

static void permutations_tell_signal_from_noise(void) {
    g_autoptr(pz_options) options = options_from("max-size=1 folds=3 repeats=2 permutations=49");
    g_autoptr(pz_table) signal = random_table((shape){36, 3, 2, 0, 2, 0, 1});
    g_autoptr(pz_validation) strong = validated(signal, options);
    g_assert_cmpfloat(strong->p, ==, 1.0 / 50);
    g_assert_cmpfloat_with_epsilon(pz_spread_of(strong->shuffled, 49).mean, 0.5, 0.05);
    g_autoptr(pz_table) noise = random_table((shape){36, 3, 2, 0, 0, 0, 1});
    g_autoptr(pz_validation) weak = validated(noise, options);
    g_assert_cmpfloat(weak->p, >, 0.05);
}

static void threads_change_nothing(void) {
    g_autoptr(pz_table) table = random_table((shape){45, 7, 3, 0, 0.3, 3, 1});
    for (int round = 0; round < 6; round++) {
        g_autoptr(pz_options) options = options_from("holdout=0.3 repeats=2 threads=1 metric=balanced");
        options->classifier = round % 3;
        options->method = round % 2 ? PZ_METHOD_FLOATING_BACKWARD : PZ_METHOD_EXHAUSTIVE;
        g_autoptr(pz_validation) one = validated(table, options);
        options->threads = 7;
        g_autoptr(pz_validation) many = validated(table, options);
        assert_same_choice(&one->splits[1], &many->splits[1]);
        g_assert_cmpmem(one->score, 2 * 45 * 3 * sizeof(double), many->score, 2 * 45 * 3 * sizeof(double));
    }
}

static void assert_refused(const pz_table *table, const char *settings, const char *cause) {
    g_autoptr(pz_options) options = options_from("%s", settings);
    pz_error error = {0};
    g_assert_null(pz_validate(table, options, NULL, &error));
    g_assert_cmpint(error.status, ==, PZ_BAD_INPUT);
    if (!strstr(error.message, cause))
        g_assert_cmpstr(error.message, ==, cause);
}

static void impossible_schemes_are_refused(void) {
    g_autoptr(pz_table) table = random_table((shape){24, 3, 2, 2, 0, 0, 1});
    assert_refused(table, "folds=3 holdout=0.2", "not both");
    assert_refused(table, "positive=c2", "no class 'c2'");
    assert_refused(table, "prefilter=1 min-size=2", "--prefilter leaves");
    assert_refused(table, "repeats=10000 permutations=1000000", "too many");
    set_folds(table, 2);
    memcpy(table->fold, table->label, table->cases * sizeof(int));
    assert_refused(table, "", "fewer than two classes");
    table->label[0] = table->label[1] = 1;
    table->label[2] = table->label[3] = 0;
    assert_refused(table, "repeats=2", "cannot go with --repeats");
    table->fold[1] = 1;
    assert_refused(table, "", "cases 1 and 2 have the same 'group'");
    g_autoptr(pz_table) tiny = random_table((shape){3, 1, 2, 0, 0, 0, 1});
    assert_refused(tiny, "", "class 'c1' has only one case");
}

static void keep_file(void *context G_GNUC_UNUSED, const char *checkpoint G_GNUC_UNUSED) {
}

static void finished_tasks_are_recalled(void) {
    g_autoptr(pz_table) table = random_table((shape){24, 4, 2, 0, 0.3, 0, 1});
    g_autoptr(pz_options) options = options_from("method=forward sigma=0.3,0.6 folds=4 repeats=40");
    options->checkpoint = g_build_filename(g_get_user_state_dir(), "saved", NULL);
    g_autoptr(pz_validation) first = pz_validate(table, options, &(pz_observer){.spent = keep_file}, NULL);

    g_autoptr(GChecksum) fingerprint = pz_fingerprint_new("validate", table, options);
    pz_checkpoint *saved = pz_checkpoint_open(fingerprint, options, NULL, NULL);
    for (uint64_t task = 0; task <= 320; task++) {
        g_autoptr(GBytes) record = pz_checkpoint_recall(saved, task);
        g_assert_true(!record == (task == 320));
    }
    pz_checkpoint_close(saved);
    g_autoptr(pz_validation) resumed = pz_validate(table, options, NULL, NULL);
    for (int s = 0; s < first->split_count; s++)
        assert_same_choice(&first->splits[s], &resumed->splits[s]);
    g_assert_false(g_file_test(options->checkpoint, G_FILE_TEST_EXISTS));
}

static bool stop_at_call(void *calls_left, const pz_progress *progress G_GNUC_UNUSED) {
    return --*(int *)calls_left > 0;
}

static void the_observer_stops_each_stage(void) {
    g_autoptr(pz_table) table = random_table((shape){30, 4, 2, 0, 0.3, 0, 1});
    for (int round = 0; round < 6; round++) {
        g_autoptr(pz_options) options =
            options_from("repeats=1 method=%s", round % 2 ? "backward" : "exhaustive");
        pz_error error = {0};
        g_assert_null(
            pz_validate(table, options, &(pz_observer){NULL, stop_at_call, &(int){1 + round % 3}}, &error));
        g_assert_cmpint(error.status, ==, PZ_INTERRUPTED);
    }
}

static bool stop_soon(void *context G_GNUC_UNUSED, const pz_progress *progress) {
    return progress->seconds < 0.1;
}

/* On such values LIBSVM runs to its limit of iterations, and then writes a warning. */
static void a_long_svm_training_is_abandoned(void) {
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr_unmatched("*iterations*");
        return;
    }
    pz_table *table = random_table((shape){2000, 8, 2, 0, 0, 0, 1});
    for (size_t f = 0; f < table->features; f++)
        for (size_t i = 0; i < table->cases; i++)
            table->column[f][i] *= 100;
    pz_options *options = options_from("method=none classifier=svm kernel=polynomial scale=none");
    pz_error error = {0};
    g_assert_null(pz_validate(table, options, &(pz_observer){.progress = stop_soon}, &error));
    _Exit(error.status != PZ_INTERRUPTED); /* before any check for the memory that LIBSVM loses */
}

/* The expected values are scipy's. */
static void statistics_match_known_values(void) {
    const double value[] = {1, 2, 2, 3, 5, 5, 5, 8, 9, NAN};
    pz_rank_test two = pz_rank_test_of(value, (int[]){0, 0, 1, 0, 0, 1, 1, 1, 1, 0}, 10, 2);
    g_assert_cmpfloat(two.statistic, ==, 3.5);
    g_assert_cmpfloat_with_epsilon(two.p, 0.13327700744249354, 1e-12);
    pz_rank_test four = pz_rank_test_of(value, (int[]){0, 0, 1, 1, 2, 2, 3, 3, 3, 0}, 10, 4);
    g_assert_cmpfloat_with_epsilon(four.statistic, 7.037681159420292, 1e-12);
    g_assert_cmpfloat_with_epsilon(four.p, 0.07070639440832945, 1e-12);
    pz_interval odd = pz_interval_of(value, 4, 0), even = pz_interval_of(value, 9, 0);
    g_assert_cmpfloat_with_epsilon(odd.high, 3.299228263625111, 1e-9);
    g_assert_cmpfloat_with_epsilon(even.p, 0.0012563547044644996, 1e-12);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/validation/no-leak", held_out_cases_have_no_say);
    g_test_add_func("/validation/default-size", held_out_labels_do_not_set_the_default_size);
    g_test_add_func("/validation/noise", noise_is_selected_well_and_validates_badly);
    g_test_add_func("/validation/patients", a_patient_never_trains_for_itself);
    g_test_add_func("/validation/splits", splits_are_stratified_and_keep_groups_whole);
    g_test_add_func("/validation/seed", a_seed_always_gives_the_same_splits);
    g_test_add_func("/validation/mixed-groups", mixed_groups_are_shuffled_within);
    g_test_add_func("/validation/permutations", permutations_tell_signal_from_noise);
    g_test_add_func("/validation/threads", threads_change_nothing);
    g_test_add_func("/validation/refusals", impossible_schemes_are_refused);
    g_test_add_func("/validation/resuming", finished_tasks_are_recalled);
    g_test_add_func("/validation/stopping", the_observer_stops_each_stage);
    g_test_add_func("/validation/stopping-svm", a_long_svm_training_is_abandoned);
    g_test_add_func("/validation/statistics", statistics_match_known_values);
    return run_tests_in_scratch();
}
