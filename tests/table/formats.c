/* However a table was saved, it reads as the clean file does, or the message names the cause. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "table/fixture.h"
#include "table/rows.h"

#define ROWS "1.5,20,x\n-0.25,7,y\n3,9,x\n"
#define FILE_TEXT "a,b,class\n" ROWS
#define VALUES(a, b, label) a "=1.5,-0.25,3 " b "=20,7,9 " label ":x,y,x"
#define CLEAN VALUES("a", "b", "class")

static const example SAME[] = {
    {"clean", FILE_TEXT, NULL, CLEAN, "The label is column 'class' (--label)."},
    {"semicolons", "a;b;class\n1.5;20;x\n-0.25;7;y\n3;9;x\n", NULL, CLEAN, "semicolons"},
    {"decimal-commas", "a;b;class\n1,5;20;x\n-0,25;7;y\n3;9;x\n", NULL, CLEAN, "decimal marks"},
    {"quoted-decimal-commas", "a,b,class\n\"1,5\",20,x\n\"-0,25\",7,y\n3,9,x\n", NULL, CLEAN,
     "decimal marks"},
    {"tabs", "a\tb\tclass\n1,5\t20\tx\n-0,25\t7\ty\n3\t9\tx\n", NULL, CLEAN, "tabs"},
    {"aligned", "     a   b class\n  1.50  20 x\n -0.25   7 y \n  3.00\t9 \"x\"\n", NULL, CLEAN, "spaces"},
    {"aligned-names-with-spaces", "mean a   b   class\n1.5      20  x\n-0.25    7   y\n3        9   x\n",
     NULL, VALUES("mean a", "b", "class"), NULL},
    {"numpy", "# a b class\n1.5 20 x\n-0.25 7 y\n3 9 x\n", NULL, CLEAN, NULL},
    {"byte-order-mark", "\xEF\xBB\xBF\"a\",b,class\n" ROWS, NULL, CLEAN, NULL},
    {"line-ends", "a,b,class\r\n1.5,20,x\r-0.25,7,y\n3,9,x", NULL, CLEAN, NULL},
    {"blank-rows", "\n\na,b,class\n\n1.5,20,x\n  \n,,\n-0.25,7,y\n3,9,x\n,,\n\n", NULL, CLEAN, NULL},
    {"title", "Results; all \"cases\" of 2024\n\n" FILE_TEXT, NULL, CLEAN, "starts at line 3"},
    {"title-with-commas", "Data from A, B, C, D and E\nCases,3\n" FILE_TEXT, NULL, CLEAN, "starts at line 3"},
    {"two-row-header", "Texture,,Outcome\n" FILE_TEXT, NULL, CLEAN, NULL},
    {"merged-header", "Texture,,class\na,b,\n" ROWS, NULL, CLEAN, NULL},
    {"sep-line", "sep=;\na;b;class\n1.5;20;x\n-0.25;7;y\n3;9;x\n", NULL, CLEAN, NULL},
    {"empty-columns", ",a,b,class,,\n,1.5,20,x,,\n,-0.25,7,y,,\n,3,9,x,,\n", NULL, CLEAN, NULL},
    {"trailing-header-cell", "a,b,class,\n" ROWS, NULL, CLEAN, NULL},
    {"trailing-separator", "a,b,class\n1.5,20,x,\n-0.25,7,y,\n3,9,x,\n", NULL, CLEAN, NULL},
    {"spaces", "a , \" b \",class \n 1.5 ,\u00A020, x\n-0.25, \"7\" ,y\u00A0\n3,9,x\n", NULL, CLEAN, NULL},
    {"spellings", "a,b,class\n15E-1,+20.,x\n\u2212.25,007,y\n3.000,0.9e+1,x\n", NULL, CLEAN, NULL},
    {"totals-row", FILE_TEXT "Total,36,\n", NULL, CLEAN, "1 row, which is left out (line 5)"},
    {"r-row-names", "\"a\" \"b\" \"class\"\n\"1\" 1.5 20 \"x\"\n\"2\" -0.25 7 \"y\"\n\"5\" 3 9 \"x\"\n", NULL,
     CLEAN " id:1,2,5", "row names"},
    {"no-header", ROWS, NULL, VALUES("1", "2", "3"), "no header"},
    {"header-no", "a,b,c\n1,2,d\n", "header=no",
     "error: t.csv, line 1, column 1: 'a' is not a finite number*", NULL},
    {"header-yes", "400,410,kind\n" ROWS, "header=yes", VALUES("400", "410", "kind"), NULL},
    {"numbers-as-names", "400,410,class\n" ROWS, NULL, VALUES("400", "410", "class"), NULL},
    {"pandas-names", ",0,1,2,3\n0,5.5,1,3,0\n1,6,2,1,1\n2,7,1,2,0\n", NULL,
     "0=5.5,6,7 1=1,2,1 2=3,1,2 3:0,1,0 id:0,1,2", NULL},
    {"no-header-sparse-first-case", "1.5,,,x\n2,7,1,y\n3,9,2,x\n4,8,3,y\n", NULL, "1=1.5,2,3,4 *", NULL},
    {"no-header-case-control", "1.5,20,case\n2,7,control\n3,9,case\n", NULL,
     "1=1.5,2,3 2=20,7,9 3:case,control,case", NULL},
    {"quoted-cells", "\"a,\"\"1\"\"\",b,class\n1.5,20,\"x\ny\"\n2,7,z\n", NULL,
     "a,\"1\"=1.5,2 b=20,7 class:x\ny,z", NULL},
    {"encoding",
     "a,gr\xF6\xDF"
     "e,class\n" ROWS,
     "encoding=windows-1252", VALUES("a", "größe", "class"), NULL},
    {"thousands", "a,class\n\"1,234.5\",x\n2.5,y\n\"1,000,000\",x\n", NULL,
     "a=1234.5,2.5,1000000 class:x,y,x", NULL},
    {"thousands-with-decimal-commas", "a;class\n1.234,5;x\n2,5;y\n1\u00A0000;x\n", NULL,
     "a=1234.5,2.5,1000 class:x,y,x", NULL},
    {"decimal-point", "a\tclass\n1,234\tx\n900\ty\n", "decimal=point", "a=1234,900 class:x,y", NULL},
    {"decimal-comma", "a\tclass\n1,234\tx\n900\ty\n", "decimal=comma", "a=1.234,900 class:x,y", NULL},
    {"arff",
     "% about\n@RELATION r\n\n@attribute a numeric\n@Attribute 'b c' real\n@attribute "
     "kind{'x\\'s',y}\n@data\n"
     "1.5, ?, 'x\\'s'\n% remark\n2,7,\"y\" % more\n3,9,y\n",
     NULL, "a=1.5,2,3 b c=nan,7,9 kind:x's,y,y", NULL}};

static const example REFUSED[] = {
    {"empty", "\n \n", NULL, "error: t.csv is empty", NULL},
    {"header-only", "a,b,class\n", NULL, "error: t.csv has a header but no rows", NULL},
    {"not-utf-8", FILE_TEXT "1,2,b\xE9nin\n", NULL,
     "error: t.csv, line 5: byte 0xE9 is not valid UTF-8*--encoding*", NULL},
    {"wrong-encoding", FILE_TEXT "1,2,b\xE9nin\n", "encoding=ascii",
     "error: t.csv, line 5: this is not ascii text*", NULL},
    {"unknown-encoding", FILE_TEXT, "encoding=runes", "error: --encoding: 'runes'*", NULL},
    {"short-row", FILE_TEXT "\r\n1,x\n", NULL, "error: t.csv, line 6, column 3 ('class'): the row ends here*",
     NULL},
    {"long-row", FILE_TEXT "1,5,2,x\n", NULL, "error: t.csv, line 5, column 4: 'x' lies past*", NULL},
    {"slip-into-empty-column", "a,b,class,\n1.5,2,x,\n1,5,2,y\n3,2,y,\n4,2,x,\n", NULL,
     "error: t.csv, line 3, column 4: 'y' lies past*", NULL},
    {"open-quote", "a,b,class\n1,\"2,x\n" ROWS, NULL,
     "error: t.csv, line 2, column 2 ('b'): a quote is opened and never closed", NULL},
    {"stray-quote", FILE_TEXT "1,2\",x\n", NULL,
     "error: t.csv, line 5, column 2 ('b'): a quote is out of place*", NULL},
    {"stray-quote-in-header", "a,b (\"),class\n" ROWS, NULL,
     "error: t.csv, line 1, column 2: a quote is out of place*", NULL},
    {"repeated-name", "a,a,class\n" ROWS, NULL,
     "error: t.csv, line 1, column 2 ('a'): column 1 has the same name*", NULL},
    {"units-row", "a,b,class\nmm,ml,-\n" ROWS, "classes=x,y,-", "error: t.csv, line 2, column 1 ('a'): 'mm'*",
     NULL},
    {"doubtful-comma", "a\tclass\n1,234\tx\n900\ty\n", NULL,
     "error: t.csv, line 2, column 1 ('a'): '1,234' may be*--decimal*", NULL},
    {"doubtful-point", "a;class\n1,5;x\n1.234;y\n", NULL,
     "error: t.csv, line 3, column 1 ('a'): '1.234' may be*", NULL},
    {"two-marks", "a;class\n1.5;x\n2.5;y\n3,5;x\n", NULL,
     "error: t.csv, line 4, column 1 ('a'): '3,5' has a decimal comma*", NULL},
    {"sparse-arff", "@relation r\n@attribute a real\n@attribute c {x,y}\n@data\n{1 y}\n", NULL,
     "error: t.csv, line 5*sparse*", NULL},
    {"arff-without-data", "@relation r\n@attribute a real\n", NULL, "error: t.csv: *no @data line", NULL}};

static void test_unreadable(void) {
    check_files("absent.csv", NULL, "error: cannot read absent.csv: *", NULL);
    check_files(".", NULL, "error: cannot read .: *", NULL);
}

/* Long enough for a character to be cut by the end of a buffer. */
static void test_utf16(void) {
    g_autoptr(GString) text = g_string_new("a\tclass\r\n");
    for (int r = 0; r < 20000; r++)
        g_string_append(text, r % 2 ? "1.5\t\U0001F600\r\n" : "2\t良性\r\n");
    gsize length = 0;
    g_autofree char *bytes = g_convert(text->str, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
    write_file("t.txt", bytes, (gssize)length);
    check_files("t.txt", NULL, "error: t.txt, line 1: *--encoding*", NULL);
    pz_error error = {0};
    g_autoptr(pz_table) table = read_files("t.txt", "encoding=utf-16", &error);
    g_assert_cmpstr(error.message, ==, "");
    g_assert_cmpuint(table->cases, ==, 20000);
    g_assert_cmpint(table->classes, ==, 2);
    g_assert_cmpstr(table->class_name[0], ==, "良性");
}

static void test_gzip(void) {
    append_gzip("t.gz", "a,b,class\n1.5,20,x\n", 1);
    append_gzip("t.gz", "-0.25,7,y\n3,9,x\n", 1); /* a second member, as bgzip writes */
    check_files("t.gz", NULL, CLEAN, NULL);
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents("t.gz", &bytes, &length, NULL));
    check_files(write_file("cut.gz", bytes, (gssize)length - 12), NULL, "error: cut.gz: *cut short", NULL);
}

static void test_standard_input(void) {
    static const char text[] = "Title\n" FILE_TEXT;
    int ends[2], saved = dup(STDIN_FILENO);
    g_assert_cmpint(pipe(ends), ==, 0);
    g_assert_cmpint(write(ends[1], text, sizeof text - 1), ==, sizeof text - 1);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    check_files("-", NULL, CLEAN, NULL);
    dup2(saved, STDIN_FILENO);
    close(ends[0]);
    close(saved);
}

static void test_row_stream(void) {
    pz_error error = {0};
    write_file("t.csv", "Cases\nimage;sex;size\nCase 1, left.png;m;1,5\n\n\"two\nlines\";NA;?\nc.png;x;big\n",
               -1);
    g_autoptr(pz_rows) rows = pz_rows_open("t.csv", NULL, &error);
    g_assert_cmpuint(pz_rows_header(rows)->columns, ==, 3);
    g_assert_cmpstr(pz_rows_header(rows)->name[2], ==, "size");
    char *const words[] = {"F", "M"};
    pz_row row;
    double value = 0;
    g_assert_true(pz_rows_next(rows, &row, &error));
    g_assert_cmpstr(row.cell[0], ==, "Case 1, left.png");
    g_assert_true(pz_rows_feature(rows, 1, words, &value, &error) && value == 1);
    g_assert_true(pz_rows_number(rows, 2, &value, &error) && value == 1.5);
    g_assert_true(pz_rows_next(rows, &row, &error) && row.line == 5);
    g_assert_true(pz_rows_feature(rows, 1, words, &value, &error) && isnan(value));
    g_assert_true(pz_rows_next(rows, &row, &error));
    g_assert_false(pz_rows_feature(rows, 1, words, &value, &error));
    g_assert_cmpstr(error.message, ==, "t.csv, line 7, column 2 ('sex'): 'x' is neither 'F' nor 'M'");
    g_assert_true(pz_rows_next(rows, &row, &error) && !row.cell);
}

static void test_list_without_numbers(void) {
    write_file("t.csv", "image,mask\nCase 1 left.png,Case 1 mask.png\nCase 2 left.png,Case 2 mask.png\n", -1);
    g_autoptr(pz_rows) rows = pz_rows_open("t.csv", NULL, NULL);
    pz_row row;
    g_assert_cmpstr(pz_rows_header(rows)->name[1], ==, "mask");
    g_assert_true(pz_rows_next(rows, &row, NULL));
    g_assert_cmpstr(row.cell[1], ==, "Case 1 mask.png");
}

static void check_rounding(const char *text) {
    double value = 0, expected = g_ascii_strtod(text, NULL);
    char mark = 0;
    g_assert_true(pz_number_parse(text, &value, &mark));
    if (value != expected || signbit(value) != signbit(expected))
        g_error("%s was read as %a, not %a", text, value, expected);
}

static void test_rounding(void) {
    static const char *const hard[] = {"9007199254740993",
                                       "9007199254740993.0000000001",
                                       "1e23",
                                       "-0",
                                       "4.9e-324",
                                       "1.7976931348623157e308",
                                       "0.000000000000000000000000000001",
                                       "18446744073709551616"};
    for (size_t h = 0; h < G_N_ELEMENTS(hard); h++)
        check_rounding(hard[h]);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int n = 0; n < 300000; n++) {
        char text[64];
        double value = g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -20, 20));
        /* Midway between two doubles is where a second rounding goes wrong. */
        long double midway = ((long double)value + nextafter(value, 0)) / 2;
        g_snprintf(text, sizeof text, "%.*Lg", n % 2 ? 19 : g_rand_int_range(random, 1, 23), midway);
        check_rounding(text);
    }
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    add_examples("same", SAME, G_N_ELEMENTS(SAME));
    add_examples("refused", REFUSED, G_N_ELEMENTS(REFUSED));
    g_test_add_func("/source/unreadable", test_unreadable);
    g_test_add_func("/source/utf-16", test_utf16);
    g_test_add_func("/source/gzip", test_gzip);
    g_test_add_func("/source/standard-input", test_standard_input);
    g_test_add_func("/rows/stream", test_row_stream);
    g_test_add_func("/rows/list-without-numbers", test_list_without_numbers);
    g_test_add_func("/number/rounding", test_rounding);
    return run_in_scratch_folder();
}
