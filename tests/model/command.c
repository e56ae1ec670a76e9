/* `parzen train` and `parzen predict`, as a user runs them. Each test has a folder of its own. */
#include <string.h>
#include <sys/wait.h>

#include "../run.h"
#include "fixture.h"

static char *folder;

static run shell(const char *command) {
    g_autofree char *script = g_strconcat("parzen() { \"$0\" \"$@\"; }; source=$1; ", command, NULL);
    run done = {0};
    g_assert_true(g_spawn_sync(folder, (char *[]){"/bin/sh", "-c", script, PARZEN, PZ_SOURCE_DIR, NULL}, NULL,
                               0, NULL, NULL, &done.out, &done.err, &done.status, NULL));
    done.status = WEXITSTATUS(done.status);
    return done;
}

static void succeeds(const char *command, const char *out) {
    g_auto(run) done = shell(command);
    g_assert_cmpstr(done.status ? done.err : "", ==, "");
    g_assert_cmpint(done.status, ==, 0);
    assert_holds(done.out, out);
}

static void fails(const char *command, int status, const char *message) {
    g_auto(run) done = shell(command);
    assert_holds(done.err, message);
    g_assert_cmpint(done.status, ==, status);
}

static void train_grades(void) {
    succeeds(
        "cp \"$source/tests/model/grades.csv\" . && parzen train grades.csv -o m --method none --sigma 0.5 "
        "--label grade --classes 'low=I,II;high=III'",
        "Features: size, smoker, density\nClasses: high (4), low (5)\n");
}

static void test_selection(void) {
    succeeds("cp \"$source/config/data/wine.csv\" . && parzen search wine.csv --max-size 3 | "
             "sed -n 's/Best subset/Features/p' > best && test -s best && "
             "parzen train wine.csv --max-size 3 -o m | grep -xFf best",
             "Features: ");
    succeeds("parzen train wine.csv --method forward --sigma 0.4,0.9 -o m --json", "\"cases\": 178");
    succeeds("parzen predict m wine.csv -o p.csv", "of 178 labelled cases correct");
    fails("parzen train wine.csv", 2, "-o MODEL");
    fails("parzen train wine.csv --classifier knn -o m", 2, "only a pnn");
}

static void test_no_identifiers(void) {
    train_grades();
    succeeds("grep -a -c P-1 m; head -n 2 m", "0\nparzen model 1\n{\"label\": \"grade\"");
}

static void test_columns(void) {
    train_grades();
    const char *expected = "patient,predicted,p_high,p_low,flag\nA,high,0.949476,0.050524,\n";
    succeeds("printf 'patient,size,smoker,density\\nA,14,yes,0.5\\n' | parzen predict m - --exact", expected);
    succeeds(
        "printf 'Density;note;SMOKER;size;patient\\r\\n0,5;x;Yes;14;A\\r\\n' | parzen predict m - --exact",
        expected);
    succeeds("printf 'size,smoker,density\\n90,no,\\n' | parzen predict m -",
             "predicted,p_high,p_low,flag\nhigh,1.000000,0.000000,unlike missing\n");
    succeeds("printf 'size,smoker,density,case_no\\n9,no,0.2,=1+1\\n' | parzen predict m -", "\n'=1+1,low,");
    succeeds("printf 'size,smoker,density,who\\n9,no,0.2,\"Lee, A\"\\n' | parzen predict m - --id who",
             "\n\"Lee, A\",low,");
    succeeds("printf 'size,smoker,density,glcm_Id\\n9,no,0.2,0.37\\n' | parzen predict m -", "\nlow,");
    succeeds("echo size,smoker,density | parzen predict m -", "predicted,p_high,p_low,flag\n");
    fails("printf 'size,smoker,densty\\n9,no,1\\n' | parzen predict m -", 2, "lacks the column 'density'");
    fails("printf 'size,smoker,density\\n9,no,1\\n9,maybe,1\\n' | parzen predict m -", 2,
          "line 3, column 2 ('smoker'): 'maybe' is neither 'no' nor 'yes'");
    fails("parzen predict m grades.csv --label stage", 2, "has no column 'stage'");
}

static void test_columns_without_names(void) {
    succeeds("printf '1.5,a,7,0\\n2.5,a,6,1\\n8.5,b,2,0\\n9.5,b,1,3\\n' > t && "
             "parzen train t --header no --label 2 --features 1,3 --method none -o m && parzen predict m t "
             "--header no -o p",
             "4 of 4 labelled");
    fails("echo 1.5,7,0 | parzen predict m -", 2, "must be in the same places");
    succeeds("printf '1.5,7,a\\n2.5,6,a\\n8.5,2,b\\n9.5,1,b\\n' > t && parzen train t --method none -o m > "
             "report && "
             "echo 8.5,1 | parzen predict m -",
             "\nb,");
}

/* As pandas names an array's columns. Read as positions, 1 and 2 would be the wrong ones. */
static void test_numbers_as_names(void) {
    succeeds("printf '0,1,2,3\\n9.5,1.5,7,0\\n9.5,2.5,6,0\\n1.5,8.5,2,1\\n1.5,9.5,1,1\\n' > t && "
             "parzen train t --header yes --label 3 --features 1 --method none -o m > report && "
             "printf '0,1,2,3\\n1,2,3,0\\n' | parzen predict m - -o p",
             "Classified 1 case.\n1 of 1 labelled");
    succeeds("cut -d, -f1-3 t | parzen predict m - | cut -d, -f1", "predicted\n0\n0\n1\n1\n");
}

static void test_gaps_are_mentioned(void) {
    train_grades();
    succeeds("printf 'size,smoker,density\\n9,no,0.2\\n,,\\n9,no,0.2\\n' | parzen predict m - 2>&1",
             "No case starts at line 3");
    succeeds("printf 'id,size,smoker,density\\nA,9,no,0.2\\n,,,\\nB,9,no,0.2\\n' | parzen predict m - -o p "
             "2>&1 | head -n 1",
             "Classified 2 cases");
}

/* The second table is in another order, and only the model says which column identifies the cases. */
static void test_joined_tables(void) {
    succeeds(
        "sed 's/patient/who/; s/P-/0/' \"$source/tests/model/grades.csv\" > all && "
        "cut -d, -f1,2,5 all > US.csv && cut -d, -f1,3,4 all | sort -r > DM.csv && "
        "train() { parzen train \"$@\" --id who --label grade --classes 'low=I,II;high=III' --method none; } "
        "&& "
        "train all -o whole && train US.csv DM.csv --features size_US -o part && train US.csv DM.csv -o m",
        "Features: size_US, smoker_DM, density_DM");
    g_auto(run) whole = shell("parzen predict whole all --exact");
    assert_holds(whole.out, "who,predicted,p_high,p_low,flag\n0101,low,");
    succeeds("parzen predict m US.csv DM.csv --exact", whole.out);
    succeeds("cut -d, -f1,2 US.csv > a && cp DM.csv b && parzen predict m a b --suffixes US,DM --exact",
             whole.out);
    succeeds("parzen predict m DM.csv US.csv -o p", "9 of 9 labelled");
    succeeds("parzen predict part a --suffixes US", "\n0110,high,");
    fails("parzen predict m a b", 2, "--suffixes gives each table");
    fails("parzen predict m US.csv", 2, "trained on joined tables");
    fails("parzen predict m US.csv DM.csv -o DM.csv", 2, "is one of the inputs");
    fails("parzen predict m US.csv DM.csv --label stage", 2, "has no column 'stage'");
    fails("grep -v 0105 DM.csv > new_DM.csv && cp a new_US.csv && parzen predict m new_*", 2,
          "new_DM.csv lacks 1 case");
    succeeds("parzen predict m new_* --join common -o p", "Classified 9 cases");
    fails("sed s/0109,yes/0109,1/ DM.csv > new_DM.csv && parzen predict m new_*", 2,
          "new_DM.csv, line 3, column 2 ('smoker'): '1' is neither");
    fails("sed s/0.48/x/ DM.csv > new_DM.csv && parzen predict m new_*", 2,
          "new_DM.csv, line 3, column 3 ('density'): 'x' is not");
}

static void test_truth_table(void) {
    train_grades();
    g_auto(run) piped = shell("parzen predict m grades.csv");
    assert_holds(piped.err, "9 of 9 labelled cases correct");
    assert_holds(piped.err, "1 case whose label is no class of the model, such as 'IV'");
    g_assert_true(g_str_has_prefix(piped.out, "patient,predicted,"));
    succeeds("parzen predict m grades.csv -o p.csv && cat p.csv", piped.out);
    succeeds("printf 'size,smoker,density,truth\\n9,no,0.2,HIGH\\n9,no,0.2,ii\\n9,no,0.2,\\n' | "
             "parzen predict m - --label truth -o p.csv --json",
             "\"labelled\": 2,\n  \"other_labels\": 0,\n  \"correct\": 1,");
    succeeds("parzen predict m grades.csv --json -o /dev/null", "\"correct\": 9,");
    fails("parzen predict m grades.csv --json", 2, "name a file");
}

/* Many chunks, in order; and a bad row after them leaves the earlier file as it was. */
static void test_long_stream(void) {
    train_grades();
    succeeds("{ echo id,size,smoker,density; seq 140000 | awk '{ print $1 \",\" ($1 % 2 ? \"9,no,0.2\" : "
             "\"17,yes,0.7\") }'; } > t && "
             "parzen predict m t -o p.csv && cp p.csv kept && "
             "awk -F, 'NR > 1 && $1 == NR - 1 && $2 == ($1 % 2 ? \"low\" : \"high\") { n++ } END { print n "
             "}' p.csv",
             "Classified 140,000 cases.\n140000\n");
    fails("echo 0,nine,no,1 >> t && parzen predict m t -o p.csv", 2, "line 140002, column 2 ('size')");
    succeeds("cmp p.csv kept && ls | tr '\\n' ' '", "grades.csv kept m p.csv t ");
}

static void test_inputs_are_spared(void) {
    train_grades();
    fails("parzen train grades.csv --label grade -o ./grades.csv", 2, "is one of the inputs");
    succeeds("parzen train grades.csv --label grade -o new --checkpoint ./new && parzen predict new "
             "grades.csv && rm new",
             "predicted");
    fails("parzen predict m grades.csv >> grades.csv", 2, "standard output goes to the input");
    fails("parzen predict m grades.csv -o m", 2, "is one of the inputs");
    fails("ln grades.csv twin && parzen predict m grades.csv -o twin", 2, "is one of the inputs");
    fails("parzen predict m - -o grades.csv < grades.csv", 2, "is one of the inputs");
    fails("parzen predict m grades.csv -o nowhere/p.csv", 2, "cannot write nowhere/p.csv");
    succeeds(
        "cmp grades.csv \"$source/tests/model/grades.csv\" && cat m | parzen predict /dev/stdin grades.csv",
        "P-110,");
}

static void test_bad_models(void) {
    train_grades();
    fails("parzen predict grades.csv m", 2, "grades.csv is not a Parzen model");
    fails("parzen predict gone grades.csv", 2, "cannot read gone: No such file");
    fails("parzen predict . grades.csv", 2, "cannot read .: Is a directory");
    fails("head -c 700 m > cut && parzen predict cut grades.csv", 2, "cut is damaged");
}

/* Morita and Hoya's table 4. bench/predict.py has the two large sets too. */
static void test_published_counts(void) {
    static const char *const sets[][2] = {{"ionosphere", "135 of 151"},
                                          {"optdigits", "1764 of 1797"},
                                          {"pendigits", "3404 of 3498"},
                                          {"statlog", "1654 of 2000"},
                                          {"letter", "3848 of 4000"}};
    if (!g_getenv("PARZEN_DATA")) {
        g_test_skip("PARZEN_DATA is not set");
        return;
    }
    for (size_t s = 0; s < G_N_ELEMENTS(sets); s++) {
        g_autofree char *command = g_strdup_printf(
            "set=$PARZEN_DATA/prediction/%s && parzen train \"$set-train.csv\" --method none --scale minmax "
            "--sigma morita-hoya -o m && parzen predict m \"$set-test.csv\" -o p.csv",
            sets[s][0]);
        succeeds(command, sets[s][1]);
    }
}

static void in_new_folder(const void *test) {
    folder = g_dir_make_tmp("parzen-model-XXXXXX", NULL);
    g_assert_nonnull(folder);
    ((GTestFunc)test)();
    succeeds("rm -f ./* && rmdir \"$PWD\"", "");
    g_free(folder);
}

static void add(const char *path, GTestFunc test) {
    g_test_add_data_func(path, (const void *)test, in_new_folder);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    add("/command/selection", test_selection);
    add("/command/no-identifiers", test_no_identifiers);
    add("/command/columns", test_columns);
    add("/command/columns-without-names", test_columns_without_names);
    add("/command/numbers-as-names", test_numbers_as_names);
    add("/command/gaps-are-mentioned", test_gaps_are_mentioned);
    add("/command/joined-tables", test_joined_tables);
    add("/command/truth-table", test_truth_table);
    add("/command/long-stream", test_long_stream);
    add("/command/inputs-are-spared", test_inputs_are_spared);
    add("/command/bad-models", test_bad_models);
    add("/published/counts", test_published_counts);
    return g_test_run();
}
