#include "study/fixtures.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <math.h>

pz_table *random_table(shape of) {
    g_autoptr(GRand) random = g_rand_new_with_seed(of.seed);
    g_autofree double *values = g_new(double, (size_t)of.cases *of.features);
    g_auto(GStrv) labels = g_new0(char *, of.cases + 1);
    g_auto(GStrv) groups = g_new0(char *, of.cases + 1);
    for (int i = 0; i < of.cases; i++) {
        int group = i / MAX(of.per_group, 1),
            class = group % (of.classes + 1) % of.classes; /* the first is larger */
        labels[i] = g_strdup_printf("c%d", class);
        groups[i] = g_strdup_printf("g%d", group);
        for (int f = 0; f < of.features; f++) {
            double value = g_rand_double(random) + g_rand_double(random) +
                           (f % 2 ? of.signal * ((class + f / 2) % of.classes) : 0);
            values[i * of.features + f] = (of.levels ? round(value * of.levels) / 10 : value) * (f + 1);
        }
    }
    pz_table *table = pz_table_new(of.cases, of.features, values, NULL, (const char *const *)labels,
                                   of.per_group ? (const char *const *)groups : NULL, NULL);
    g_assert_nonnull(table);
    return table;
}

void set_folds(pz_table *table, int folds) {
    table->folds = folds;
    table->fold = g_new(int, table->cases);
    table->fold_column = g_strdup("fold");
    table->fold_name = g_new0(char *, folds + 1);
    for (int fold = 0; fold < folds; fold++)
        table->fold_name[fold] = g_strdup_printf("%d", fold);
    for (size_t i = 0; i < table->cases; i++)
        table->fold[i] = (table->groups ? table->group[i] : (int)i) % folds;
}

pz_options *options_from(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    pz_options *options = pz_options_new();
    g_auto(GStrv) words = g_strsplit_set(g_strstrip(text), " =", -1);
    pz_error error = {0};
    pz_options_set(options, "devices", "cpu", &error);
    for (char **word = words; *word; word += 2)
        pz_options_set(options, word[0], word[1], &error);
    g_assert_cmpstr(error.message, ==, "");
    return options;
}

pz_result *selected(const pz_table *table, const pz_options *options) {
    pz_error error = {0};
    pz_result *result = pz_select(table, options, NULL, &error);
    g_assert_cmpstr(error.message, ==, "");
    return result;
}

pz_validation *validated(const pz_table *table, const pz_options *options) {
    pz_error error = {0};
    pz_validation *validation = pz_validate(table, options, NULL, &error);
    g_assert_cmpstr(error.message, ==, "");
    return validation;
}

static int remove_entry(const char *path, const struct stat *facts G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED) {
    return g_remove(path);
}

/* GLib's own G_TEST_OPTION_ISOLATE_DIRS leaks, which fails the sanitized build. */
int run_tests_in_scratch(void) {
    if (g_test_subprocess())
        return g_test_run();
    g_autofree char *scratch = g_dir_make_tmp("parzen-XXXXXX", NULL);
    g_assert_true(scratch && g_setenv("XDG_STATE_HOME", scratch, TRUE));
    int status = g_test_run();
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return status;
}
