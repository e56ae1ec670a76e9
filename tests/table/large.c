/* Files that span many buffers and threads, and files past the limits. */
#include <math.h>
#include <string.h>

#include "table/fixture.h"

enum { ROWS = 120000 };

/* Mostly regular lines, with a few that the fast path must hand over. */
static GString *long_file(void) {
    GString *text = g_string_new("id;a;b;note;class\r\n");
    for (int r = 0; r < ROWS; r++) {
        const char *note = r % 50021 == 50020 ? "\"two\nlines, \"\"quoted\"\"\"" : r % 2 ? "\"a; b\"" : "é";
        g_string_append_printf(text, "P%06d;%d,25;", r, r);
        if (r % 7)
            g_string_append_printf(text, r % 1000 == 1 ? " %de-3 " : "%de-3", -r);
        g_string_append_printf(text, ";%s;%s\r\n%s", note, r % 3 ? "x" : "y", r % 40000 == 9 ? "\r\n" : "");
    }
    return text;
}

static void test_long_file(void) {
    g_autoptr(GString) text = long_file();
    pz_error error = {0};
    g_autoptr(pz_table) table = read_files(write_file("t.csv", text->str, -1), "threads=4", &error);
    g_assert_cmpstr(error.message, ==, "");
    g_assert_true(table->cases == ROWS && table->features == 2 && !table->groups);
    for (int r = 0; r < ROWS; r++) {
        g_assert_cmpfloat(table->column[0][r], ==, r + 0.25);
        g_assert_true(r % 7 ? table->column[1][r] == -r / 1000.0 : isnan(table->column[1][r]));
        g_assert_cmpint(table->label[r], ==, r % 3 == 0);
        g_assert_cmpint(g_ascii_strtoll(table->case_id[r] + 1, NULL, 10), ==, r);
    }
    /* The header, three blank lines and two line breaks in cells come before it. */
    g_string_append(text, "Q;1,5;#NAME?;;x\r\nR;1;1;;x\r\n");
    check_files(write_file("t.csv", text->str, -1), "threads=4",
                "error: t.csv, line 120007, column 3 ('b'): '#NAME?'*", NULL);
}

static void check_repeated(const char *start, const char *piece, size_t times, const char *end,
                           const char *expected) {
    size_t before = strlen(start), length = strlen(piece);
    g_autoptr(GString) text = g_string_set_size(g_string_new(start), before + times * length);
    memcpy(text->str + before, piece, length);
    for (size_t done = 1; done < times; done *= 2)
        memcpy(text->str + before + done * length, text->str + before, MIN(done, times - done) * length);
    g_string_append(text, end);
    check_files(write_file("t.csv", text->str, (gssize)text->len), NULL, expected, NULL);
}

static void test_cell_limit(void) {
    const char *start = "a,class,note\n1.5,x,\n2,y,";
    check_repeated(start, "n", PZ_MAX_CELL_BYTES, "\n", "a=1.5,2 class:x,y");
    check_repeated(start, "n", PZ_MAX_CELL_BYTES + 1, "\n",
                   "error: t.csv, line 3, column 3 ('note'): *limit of 128 KiB*");
    check_repeated("a,class\n1,x\n2,\"y\n", "3,x\n", 100000, "",
                   "error: t.csv, line 3, column 2 ('class'): *never closed");
}

static void test_width_limits(void) {
    check_repeated("", "1,", PZ_MAX_COLUMNS, "1\n", "error: t.csv, line 1*limit of 1000000");
    check_repeated("", "1", PZ_MAX_ROW_BYTES + 1, "\n",
                   "error: t.csv, line 1 is longer than the limit of 64 MiB");
}

static void test_row_limit(void) {
    check_repeated("a,class\n", "1,\n", PZ_MAX_ROWS + 1, "",
                   "error: t.csv, line 10000002: *limit of 10000000 rows");
}

static void test_packing_limit(void) {
    g_autofree char *line = g_strnfill(100000, ' ');
    line[99999] = '\n';
    append_gzip("t.gz", "a,class\n1.5,x\n2,y\n", 1);
    check_files(append_gzip("t.gz", line, 1000), NULL, "error: t.gz unpacks to more than*limit*", NULL);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/large/long-file", test_long_file);
    g_test_add_func("/limit/cell", test_cell_limit);
    g_test_add_func("/limit/width", test_width_limits);
    g_test_add_func("/limit/rows", test_row_limit);
    g_test_add_func("/limit/packing", test_packing_limit);
    return run_in_scratch_folder();
}
