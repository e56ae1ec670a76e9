/* Experiment files, their folders and watching, through pz_run. */
#include <glib/gstdio.h>
#include <jansson.h>
#include <string.h>

#include "base/observer.h"
#include "experiment/experiment.h"
#include "model/model.h"
#include "study/fixtures.h"

#define QUICK "table = \"wine.csv\"; devices = \"cpu\"; max-size = 2; folds = 3; repeats = 1;\n"
#define GIVEN(...) ((const char *[]){__VA_ARGS__, NULL})

static char *read_file(const char *path) {
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void write_file(const char *path, const char *text) {
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void enter_scratch(void) {
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), g_test_get_path(), NULL);
    g_assert_true(g_mkdir_with_parents(folder, 0700) == 0 && g_chdir(folder) == 0 &&
                  g_mkdir("study", 0700) == 0);
    g_autofree char *wine = read_file(PZ_SOURCE_DIR "/config/data/wine.csv");
    write_file("study/wine.csv", wine);
}

static void assert_has(const char *text, const char *part) {
    if (!strstr(text, part))
        g_assert_cmpstr(text, ==, part);
}

static void assert_file_has(const char *path, const char *part) {
    g_autofree char *text = read_file(path);
    assert_has(text, part);
}

static void assert_same_files(const char *left, const char *right) {
    g_autofree char *a = read_file(left);
    g_autofree char *b = read_file(right);
    g_assert_cmpstr(a, ==, b);
}

static bool keep_report(void *log, const char *text, pz_error *error G_GNUC_UNUSED) {
    return g_string_append(log, text);
}

static void run(const char *path, const char *const *given, const char *output) {
    g_autoptr(GString) log = g_string_new("");
    pz_error error = {0};
    pz_run(path, given, output, &(pz_delivery){PZ_FORMAT_TEXT, keep_report, log}, NULL, &error);
    g_assert_cmpstr(error.message, ==, "");
    assert_has(log->str, "The results");
}

static void assert_refused(const char *path, const char *output, const char *cause) {
    pz_error error = {0};
    g_assert_false(pz_run(path, NULL, output, NULL, NULL, &error));
    g_assert_cmpint(error.status, ==, PZ_BAD_INPUT);
    assert_has(error.message, cause);
}

static void mistakes_are_named_with_their_line(void) {
    static const char *const mistakes[][2] = {
        {"sigam = 0.2;", "a.cfg:2: there is no key 'sigam'; did you mean 'sigma'"},
        {"min_size = 2;", "'min-size'"},
        {"top = 1.9;", "a.cfg:2: 'top' takes a whole number"},
        {"top = \"3\";", "a.cfg:2: 'top' takes a whole number"},
        {"seed = 4294967297;", "a.cfg:2: seed: '4294967297' is not a whole number"},
        {"seed = 0x100000001;", "a.cfg:2: seed: '4294967297' is not a whole number"},
        {"\nsigma = 0;", "a.cfg:3: sigma: '0'"},
        {"sigma = 0,2;", "a.cfg:2: syntax error"},
        {"sigma =\u00a01;", "no-break space"},
        {"sigma =\ntop = 1;", "'sigma' has no value"},
        {"sigma = [0.5, 1];", "needs ( )"},
        {"method = \"foward\";", "a.cfg:2: method: 'foward' is not one of"},
        {"watch = 1;", "true or false"},
        {"features = [];", "an empty list"},
        {"folds = 4;", "a.cfg:2: duplicate"},
        {"@include \".\"", "a.cfg:2: an experiment is one file"},
        {"/* sigma = 3;", "left open"},
        {"label = \"\xe9\";", "not UTF-8"},
        {"images = \"list.csv\";", "only one of"},
        {"arms = { name = \"a\"; };", "a list of groups"},
        {"arms = ({ name = \"a\"; }\n { name = \"b\"; });", "commas between"},
        {"arms = ({ sigma = 1; });", "needs a name"},
        {"arms = ({ name = \"a\";\n seed = 2; });", "a.cfg:3: all arms share 'seed'"},
        {"arms = ({ name = \"a b\"; },\n{ name = \"A/B\"; });",
         "a.cfg:3: arm 'A/B' would have the same file names"},
        {"arms = ({ name = \"a\"; },\n{ name = \"b\"; features = \"hew\"; });",
         "a.cfg:3: arm 'b': --features"},
        {"record = { format = 2; };", "newer"},
    };
    enter_scratch();
    for (size_t at = 0; at < G_N_ELEMENTS(mistakes); at++) {
        g_autofree char *text = g_strconcat(QUICK, mistakes[at][0], NULL);
        write_file("study/a.cfg", text);
        assert_refused("study/a.cfg", "out", mistakes[at][1]);
    }
    g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
}

static void files_are_read_as_people_save_them(void) {
    enter_scratch();
    write_file("study/a.cfg",
               "\xEF\xBB\xBF# 12345678901\r\ntable = \"wine.csv\"\r# old\rsigma = 1; ignore = (\"a "
               "12345678901\", 7);\n"
               "classes = [\"a=x,y\", \"b=z\"]; output = \"there\"; folds = 3; // no line end");
    g_autoptr(pz_design) design = pz_design_read("study/a.cfg", GIVEN("holdout", "0.2"), NULL);
    g_assert_nonnull(design);
    g_assert_cmpfloat(design->options->sigma, ==, 1);
    g_assert_cmpstr(design->options->ignore, ==, "a 12345678901,7");
    g_assert_cmpstr(design->options->classes, ==, "a=x,y;b=z");
    g_assert_cmpint(design->options->folds, ==, 0);
    g_assert_true(g_str_has_suffix(design->output, "/study/there"));
}

static void a_list_may_end_with_a_comma(void) {
    enter_scratch();
    write_file("study/a.cfg",
               QUICK "arms = ({ name = \"a,)\"; keep = [\"x\", # )\n\"y\",]; },\n# { name = \"b\"; }\n);");
    g_autoptr(pz_design) design = pz_design_read("study/a.cfg", NULL, NULL);
    g_assert_nonnull(design);
    g_assert_cmpuint(design->arms->len, ==, 1);
    g_assert_cmpstr(g_array_index(design->arms, pz_arm_design, 0).name, ==, "a,)");
    g_assert_cmpstr(g_array_index(design->arms, pz_arm_design, 0).options->keep, ==, "x,y");
}

static double number_at(const char *path, const char *list, size_t index) {
    json_t *root = json_load_file(path, 0, NULL);
    json_t *accuracy = json_object_get(json_array_get(json_object_get(root, list), index), "accuracy");
    g_assert_nonnull(accuracy);
    double mean = json_number_value(json_object_get(accuracy, "mean"));
    json_decref(root);
    return mean;
}

static void a_folder_reruns_to_the_same_numbers(void) {
    enter_scratch();
    write_file("study/a.cfg",
               QUICK "arms = ({ name = \"=a \\\"b\\\"\"; sigma = (0.123456789012345678, 1); max-size = 3; },"
                     "{ name = \"lda\"; classifier = \"lda\"; method = \"none\"; features = \"ash\"; });");
    run("study/a.cfg", GIVEN("max-size", "1", "seed", "5", "folds", "2"), NULL);
    run("a-results", NULL, "again");
    assert_same_files("a-results/resolved.cfg", "again/resolved.cfg");
    assert_same_files("a-results/_a--b-.cases.csv", "again/_a--b-.cases.csv");
    assert_same_files("a-results/differences.csv", "again/differences.csv");
    assert_file_has("again/resolved.cfg", "max-size = 1;");
    assert_file_has("again/arms.csv", "\n\"'=a \"\"b\"\"\",");

    double accuracy = number_at("again/summary.json", "arms", 0);
    g_assert_cmpfloat_with_epsilon(number_at("again/summary.json", "differences", 0),
                                   number_at("again/summary.json", "arms", 1) - accuracy, 1e-3);
    pz_model *model = pz_model_load("again/_a--b-.model", NULL);
    g_assert_nonnull(model);
    g_assert_cmpfloat_with_epsilon(pz_model_validated(model)->accuracy, accuracy, 1e-12);
    g_assert_cmpuint(pz_model_features(model), ==, 1);
    pz_model_free(model);
    g_assert_false(g_file_test("again/lda.model", G_FILE_TEST_EXISTS));
}

/* 18 cases in the smallest class allow 6 features, and a training part's 9 allow 3. */
static void default_sizes_rerun_alike_and_groups_are_named(void) {
    enter_scratch();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) table = g_string_new("image_id,patient,class,a,b,c,d,e,f,g,h");
    for (int i = 0; i < 36; i++) {
        g_string_append_printf(table, "\ni%d,p%02d,c%d", i, i / 2, i % 2);
        for (int f = 0; f < 8; f++)
            g_string_append_printf(table, ",%d.5", g_rand_int_range(random, 0, 100) + i % 2 * 20);
    }
    write_file("study/a.csv", table->str);
    write_file("study/a.cfg", "table = \"a.csv\"; devices = \"cpu\"; folds = 2;");
    run("study/a.cfg", NULL, "out");
    run("out", NULL, "again");
    assert_same_files("out/main.splits.csv", "again/main.splits.csv");
    assert_file_has("out/main.cases.csv", "\n3,i2,c0,");
    assert_file_has("out/main.groups.csv", "\n3,2,p01,");
}

static void a_stored_experiment_gives_its_stored_numbers(void) {
    enter_scratch();
    run(PZ_SOURCE_DIR "/tests/study/data/format-1/resolved.cfg", NULL, "out");
    assert_same_files("out/arms.csv", PZ_SOURCE_DIR "/tests/study/data/format-1/arms.csv");
}

static void only_its_own_files_are_replaced(void) {
    enter_scratch();
    write_file("study/a.cfg", QUICK);
    write_file("study/b.cfg", QUICK "arms = ({ name = \"b\"; });");
    run("study/a.cfg", GIVEN("dry-run", "true"), "out");
    g_assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
    run("study/a.cfg", NULL, "out");
    write_file("out/notes.txt", "mine");
    write_file("out/b.splits.csv", "mine");
    assert_refused("study/b.cfg", "out", "b.splits.csv is not from an earlier run");
    assert_refused("out", "out", "is an input");
    assert_refused("study/b.cfg", "out/notes.txt", "cannot write");
    g_unlink("out/b.splits.csv");
    run("study/b.cfg", NULL, "out");
    g_assert_false(g_file_test("out/main.model", G_FILE_TEST_EXISTS));
    assert_file_has("out/notes.txt", "mine");
}

static void the_examples_are_valid(void) {
    g_autoptr(GDir) folder = g_dir_open(PZ_SOURCE_DIR "/config", 0, NULL);
    int count = 0;
    enter_scratch();
    for (const char *name; (name = g_dir_read_name(folder));)
        if (g_str_has_suffix(name, ".cfg")) {
            g_autofree char *path = g_build_filename(PZ_SOURCE_DIR, "config", name, NULL);
            g_autoptr(pz_experiment) experiment =
                pz_experiment_open(&(pz_request){path, NULL, NULL}, NULL, NULL);
            g_assert_nonnull(experiment);
            count++;
        }
    g_assert_cmpint(count, >=, 5);
}

/* Saves the table anew each time that the watcher has reacted to the last version. */
typedef struct {
    GString *log;
    char *whole;
    int step;
    double deadline;
} editor;

static void save_cut(const editor *user, size_t size) {
    g_autofree char *part = g_strndup(user->whole, size);
    write_file("study/wine.csv", part);
}

static void edit(void *context, const char *notice) {
    editor *user = context;
    if (!g_str_has_prefix(notice, "Watching") && !g_str_has_prefix(notice, "Keeping"))
        return;
    g_string_append(user->log, notice);
    size_t most_lines = strchr(user->whole + strlen(user->whole) * 9 / 10, '\n') + 1 - user->whole;
    if (user->step == 2)
        assert_file_has("out/summary.json", "\"cases\": 178");
    if (user->step < 3)
        save_cut(user, user->step == 0 ? most_lines + 20 : most_lines);
    user->step++;
}

static bool go_on(void *context, const pz_progress *progress G_GNUC_UNUSED) {
    const editor *user = context;
    return user->step < 4 && pz_now() < user->deadline;
}

static void watching_keeps_the_last_good_results(void) {
    enter_scratch();
    write_file("study/a.cfg", QUICK "watch = true;");
    g_autoptr(GString) log = g_string_new("");
    g_autofree char *whole = read_file("study/wine.csv");
    editor user = {log, whole, 0, pz_now() + 120};
    pz_error error = {0};
    g_assert_false(pz_run("study/a.cfg", NULL, "out", &(pz_delivery){PZ_FORMAT_TEXT, keep_report, log},
                          &(pz_observer){edit, go_on, &user}, &error));
    g_assert_cmpint(error.status, ==, PZ_INTERRUPTED);
    g_assert_cmpint(user.step, ==, 4);
    assert_has(log->str, "looks half saved");
    assert_has(log->str, " cases (178 before)\n  main: held-out accuracy from ");
    assert_file_has("out/summary.json", "\"cases\": 16");
}

/* Each time that the watcher has reacted, saves the next of `saves`: a path, its text, and so on to a NULL.
 */
typedef struct {
    const char *const *saves;
    GString *log; /* a W for each design, and a K for each time that the last was kept */
    bool over;
    double deadline;
} script;

static void follow_script(void *context, const char *notice) {
    script *user = context;
    if (!g_str_has_prefix(notice, "Watching") && !g_str_has_prefix(notice, "Keeping the last"))
        return;
    g_string_append_c(user->log, *notice);
    user->over = !*user->saves;
    if (!user->over) {
        write_file(user->saves[0], user->saves[1]);
        user->saves += 2;
    }
}

static bool script_goes_on(void *context, const pz_progress *progress G_GNUC_UNUSED) {
    const script *user = context;
    return !user->over && pz_now() < user->deadline;
}

static void assert_reactions(const char *const *saves, const char *reactions) {
    write_file("study/a.cfg", QUICK);
    g_autoptr(GString) log = g_string_new("");
    script user = {saves, log, false, pz_now() + 60};
    pz_run("study/a.cfg", GIVEN("watch", "true"), "out", NULL,
           &(pz_observer){follow_script, script_goes_on, &user}, NULL);
    g_assert_cmpstr(log->str, ==, reactions);
}

static void a_cut_table_is_doubted_until_it_is_saved_again(void) {
    enter_scratch();
    g_autofree char *whole = read_file("study/wine.csv");
    g_autoptr(GString) cut = g_string_new(whole);
    g_string_truncate(cut, strchr(cut->str + cut->len * 9 / 10, '\n') + 1 - cut->str);
    g_string_replace(cut, "alcohol", "ethanol", 1);
    assert_reactions(GIVEN("study/wine.csv", cut->str, "study/a.cfg", QUICK, "study/wine.csv", cut->str),
                     "WKKW");
}

static void watching_follows_the_file_to_another_table(void) {
    enter_scratch();
    g_autofree char *wine = read_file("study/wine.csv");
    assert_reactions(GIVEN("study/a.cfg", "table = \"new.csv\"; method = \"none\"; repeats = 1;",
                           "study/new.csv", g_strchomp(wine)),
                     "WKW");
}

static void watching_ends_at_the_time_limit(void) {
    enter_scratch();
    write_file("study/a.cfg", QUICK "watch = true; time-limit = 1;");
    script user = {.deadline = pz_now() + 60};
    pz_error error = {0};
    pz_run("study/a.cfg", NULL, "out", NULL, &(pz_observer){NULL, script_goes_on, &user}, &error);
    g_assert_cmpstr(error.message, ==, "stopped at the time limit");
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/experiment/mistakes", mistakes_are_named_with_their_line);
    g_test_add_func("/experiment/as-saved", files_are_read_as_people_save_them);
    g_test_add_func("/experiment/last-comma", a_list_may_end_with_a_comma);
    g_test_add_func("/experiment/rerun", a_folder_reruns_to_the_same_numbers);
    g_test_add_func("/experiment/defaults", default_sizes_rerun_alike_and_groups_are_named);
    g_test_add_func("/experiment/stored", a_stored_experiment_gives_its_stored_numbers);
    g_test_add_func("/experiment/replacing", only_its_own_files_are_replaced);
    g_test_add_func("/experiment/examples", the_examples_are_valid);
    g_test_add_func("/experiment/watch", watching_keeps_the_last_good_results);
    g_test_add_func("/experiment/watch-cut", a_cut_table_is_doubted_until_it_is_saved_again);
    g_test_add_func("/experiment/watch-another", watching_follows_the_file_to_another_table);
    g_test_add_func("/experiment/watch-limit", watching_ends_at_the_time_limit);
    return run_tests_in_scratch();
}
