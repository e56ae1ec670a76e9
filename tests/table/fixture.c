#include "table/fixture.h"

#include <glib/gstdio.h>
#include <string.h>
#include <zlib.h>

int run_in_scratch_folder(void) {
    g_autofree char *folder = g_dir_make_tmp("parzen-table-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    int status = g_test_run();
    g_autoptr(GDir) files = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));)
        g_remove(name);
    g_rmdir(folder);
    return status;
}

const char *write_file(const char *name, const char *bytes, gssize length) {
    g_remove(name); /* replacing a file would wait for the disk */
    g_assert_true(g_file_set_contents(name, bytes, length, NULL));
    return name;
}

const char *append_gzip(const char *name, const char *text, size_t times) {
    gzFile file = gzopen(name, "ab");
    for (size_t t = 0; t < times; t++)
        g_assert_cmpint(gzputs(file, text), >, 0);
    g_assert_cmpint(gzclose(file), ==, Z_OK);
    return name;
}

pz_options *options_of(const char *settings) {
    pz_options *options = pz_options_new();
    g_auto(GStrv) pairs = g_strsplit(settings ? settings : "", "|", -1);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        g_assert_true(pz_options_set(options, parts[0], parts[1], NULL));
    }
    return options;
}

pz_table *read_files(const char *paths, const char *settings, pz_error *error) {
    g_autoptr(pz_options) options = options_of(settings);
    g_auto(GStrv) list = g_strsplit(paths, " ", -1);
    return pz_table_read((const char *const *)list, g_strv_length(list), options, error);
}

/* Lists names[index[case]]; either may be NULL. */
static void add_list(GString *text, const char *title, char *const *names, const int *index, size_t cases) {
    for (size_t c = 0; c < cases && (names || index); c++) {
        g_string_append_printf(text, c ? "," : " %s:", title);
        if (names)
            g_string_append(text, names[index ? (size_t)index[c] : c]);
        else
            g_string_append_printf(text, "%d", index[c]);
    }
}

char *table_text(const pz_table *table, const pz_error *error) {
    if (!table)
        return g_strconcat("error: ", error->message, NULL);
    GString *text = g_string_new("");
    for (size_t f = 0; f < table->features; f++) {
        g_string_append_printf(text, "%s%s=", f ? " " : "", table->feature_name[f]);
        for (size_t c = 0; c < table->cases; c++) {
            char number[G_ASCII_DTOSTR_BUF_SIZE];
            g_string_append_printf(text, "%s%s", c ? "," : "",
                                   g_ascii_formatd(number, sizeof number, "%.15g", table->column[f][c]));
        }
    }
    add_list(text, table->label_name, table->class_name, table->label, table->cases);
    add_list(text, "groups", NULL, table->group, table->cases);
    add_list(text, "id", table->case_id, NULL, table->cases);
    add_list(text, "folds", table->fold_name, table->fold, table->cases);
    return g_string_free(text, false);
}

void check_files(const char *paths, const char *settings, const char *expected, const char *notice) {
    pz_error error = {0};
    g_autoptr(pz_table) table = read_files(paths, settings, &error);
    g_autofree char *text = table_text(table, &error);
    if (!g_pattern_match_simple(expected, text) || (!table && error.status != PZ_BAD_INPUT))
        g_test_fail_printf("got %.1000s, expected %s", text, expected);
    g_autoptr(GString) notices = g_string_new("");
    for (size_t n = 0; table && pz_table_notice(table, n); n++) {
        const char *sentence = pz_table_notice(table, n);
        if (!g_ascii_isupper(*sentence) || !g_str_has_suffix(sentence, "."))
            g_test_fail_printf("this notice is no sentence: %s", sentence);
        g_string_append_printf(notices, "%s ", sentence);
    }
    if (table && notice && !strstr(notices->str, notice))
        g_test_fail_printf("got the notices %s expected %s", notices->str, notice);
}

static void run_example(const void *data) {
    const example *given = data;
    check_files(write_file("t.csv", given->file, -1), given->settings, given->expected, given->notice);
}

void add_examples(const char *topic, const example *examples, size_t count) {
    for (size_t e = 0; e < count; e++) {
        g_autofree char *path = g_strdup_printf("/%s/%s", topic, examples[e].name);
        g_test_add_data_func(path, &examples[e], run_example);
    }
}
