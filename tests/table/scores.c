/* What reading means for the score: leaks that would flatter it, and published files against clean twins. */

#include "pnn/reference.h"
#include "table/fixture.h"

/* Leave-one-out, with `size` features from `first` on. */
static int count_correct(const pz_table *table, int first, int size) {
    g_autoptr(pz_options) options = pz_options_new();
    g_autofree int *columns = g_new(int, size), *features = g_new(int, size);
    for (int f = 0; f < size; f++) {
        columns[f] = first + f;
        features[f] = f;
    }
    pz_problem *problem = pz_problem_new(table, columns, size, 0, options, 1);
    pz_reference *reference = pz_reference_new(problem);
    int correct = 0;
    for (int c = 0; c < problem->cases; c++)
        correct += pz_reference_classify(reference, features, size, c) == problem->label[c];
    pz_reference_free(reference);
    pz_problem_free(problem);
    return correct;
}

static pz_table *must_read(const char *path, const char *settings) {
    pz_error error = {0};
    g_autoptr(pz_options) options = options_of(settings);
    pz_table *table = pz_table_read(&path, 1, options, &error);
    g_assert_cmpstr(error.message, ==, "");
    return table;
}

/* Pure noise, but a patient's four rows are alike. */
static void test_repeated_patients(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("patient_id,a,b,c,d,e,f,g,h,class\n");
    double own[8];
    for (int row = 0; row < 160; row++) {
        g_string_append_printf(text, "%d,", 100 + row / 4);
        for (int f = 0; f < 8; f++) {
            own[f] = row % 4 ? own[f] : g_rand_double(random);
            g_string_append_printf(text, "%.4f,", own[f] + g_rand_double(random) / 20);
        }
        g_string_append(text, row / 4 % 2 ? "x\n" : "y\n");
    }
    g_autoptr(pz_table) grouped = must_read(write_file("t.csv", text->str, -1), NULL);
    g_autoptr(pz_table) leaky = must_read("t.csv", "group=none");
    g_assert_cmpint(grouped->groups, ==, 40);
    g_assert_cmpuint(grouped->features, ==, 8);
    g_assert_cmpint(count_correct(leaky, 0, 8), ==, 160);
    g_assert_cmpint(count_correct(grouped, 0, 8), <, 100);
}

/* Three classes, sorted, that only `tiny` tells apart, and does so without fault. */
static pz_table *read_sorted(const char *const *labels) {
    g_autoptr(GString) text = g_string_new("diagnostics_Mask_VoxelNum,tiny,constant,position,class\n");
    for (int row = 0; row < 30; row++)
        g_string_append_printf(text, "%d,%d.%de-12,14.62,%d,%s\n", 7 * row, 1 + 3 * (row / 10), row % 10, row,
                               labels[row / 10]);
    return must_read(write_file("t.csv", text->str, -1), NULL);
}

static void test_leaks_and_scales(void) {
    g_autoptr(pz_table) table = read_sorted((const char *const[]){"a", "b", "c"});
    g_assert_cmpuint(table->features, ==, 2);
    g_assert_cmpstr(table->feature_name[0], ==, "tiny");
    g_assert_cmpfloat(table->column[0][13], ==, 4.3e-12);
    for (size_t c = 0; c < table->cases; c++)
        g_assert_cmpfloat(table->column[1][c], ==, 14.62);
    g_assert_cmpint(count_correct(table, 0, 1), ==, 30);
    g_assert_cmpint(count_correct(table, 0, 2), ==, 30);
    g_assert_cmpint(count_correct(table, 1, 1), ==, 0); /* every case is a tie */
}

static void test_label_spellings(void) {
    static const char *const spellings[][3] = {
        {"0", "1", "2"}, {"1", "2", "3"}, {"-1", "+1", "10"}, {"a", "B", "c"}};
    for (size_t s = 0; s < G_N_ELEMENTS(spellings); s++) {
        g_autoptr(pz_table) table = read_sorted(spellings[s]);
        g_assert_cmpint(table->classes, ==, 3);
        for (size_t c = 0; c < table->cases; c++) {
            g_assert_cmpint(table->label[c], ==, c / 10);
            g_assert_cmpstr(table->class_name[table->label[c]], ==, spellings[s][c / 10]);
        }
        g_assert_cmpint(count_correct(table, 0, 1), ==, 30);
    }
}

static bool has_data(void) {
    if (!g_getenv("PARZEN_DATA"))
        g_test_skip("PARZEN_DATA is not set");
    return g_getenv("PARZEN_DATA");
}

static pz_table *read_data(const char *name, const char *settings) {
    g_autofree char *path = g_build_filename(g_getenv("PARZEN_DATA"), name, NULL);
    return must_read(path, settings);
}

static void test_twins(void) {
    static const char *const twins[][3] = {
        {"as-saved/wdbc-kaggle.csv", "tables/wdbc.csv", NULL},
        {"as-saved/brca-r-write-csv.csv", "tables/wdbc.csv", NULL},
        {"as-saved/breast-tissue-semicolon.csv", "tables/breast-tissue.csv", NULL},
        {"as-saved/coimbra-uci.xlsx", "tables/coimbra.csv", NULL},
        {"as-saved/wpbc-uci.data", "tables/wpbc.csv", "label=2|id=1|ignore=3"}};
    for (size_t t = 0; t < G_N_ELEMENTS(twins) && has_data(); t++) {
        g_autoptr(pz_table) saved = read_data(twins[t][0], twins[t][2]), clean = read_data(twins[t][1], NULL);
        g_assert_cmpuint(saved->cases, ==, clean->cases);
        g_assert_cmpuint(saved->features, ==, clean->features);
        for (int f = 0; f < (int)clean->features; f++) {
            int size = MIN(1 + f % 3, (int)clean->features - f);
            g_assert_cmpint(count_correct(saved, f, size), ==, count_correct(clean, f, size));
        }
    }
}

static void test_text_columns(void) {
    static const struct {
        const char *name;
        size_t cases, features;
        int classes, groups;
    } known[] = {{"as-saved/glass-weka.arff", 214, 9, 6, 0},
                 {"hard/repeated-patients.csv", 160, 10, 2, 40},
                 {"tables/gastro-lesions.csv", 152, 699, 3, 76},
                 {"tables/lsvt.csv", 126, 310, 2, 14},
                 {"tables/parkinsons.csv", 195, 22, 2, 32},
                 {"tables/radiomics-canine-nodes.csv", 195, 107, 2, 49},
                 {"tables/radiomics-hn1.csv", 137, 105, 2, 0},
                 {"tables/dermatology.csv", 366, 34, 6, 0}};
    for (size_t k = 0; k < G_N_ELEMENTS(known) && has_data(); k++) {
        g_autoptr(pz_table) table = read_data(known[k].name, NULL);
        g_assert_cmpuint(table->cases, ==, known[k].cases);
        g_assert_cmpuint(table->features, ==, known[k].features);
        g_assert_cmpint(table->classes, ==, known[k].classes);
        g_assert_cmpint(table->groups, ==, known[k].groups);
    }
}

/* These tables are clean: every column is the label, the group or a feature. */
static void test_every_table(void) {
    if (!has_data())
        return;
    g_autofree char *folder = g_build_filename(g_getenv("PARZEN_DATA"), "tables", NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(pz_table) table = must_read(path, NULL);
        g_assert_cmpstr(table->label_name, ==, "class");
        g_assert_cmpuint(g_hash_table_size(table->left_out), ==, table->groups ? 2 : 1);
    }
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/fault/repeated-patients", test_repeated_patients);
    g_test_add_func("/fault/leaks-and-scales", test_leaks_and_scales);
    g_test_add_func("/fault/label-spellings", test_label_spellings);
    g_test_add_func("/data/twins", test_twins);
    g_test_add_func("/data/text-columns", test_text_columns);
    g_test_add_func("/data/every-table", test_every_table);
    return run_in_scratch_folder();
}
