/* Any bytes give a sound table or a message. As a test it mutates a few seeds; built with -DPZ_LIBFUZZER
 * and -fsanitize=fuzzer it runs under libFuzzer, as docs/tables.md shows. */
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "table/fixture.h"

/* The first byte of an input chooses among these. A form feed in the rest starts a second table. */
static const char *const SETTINGS[] = {NULL,
                                       "label=2|id=1",
                                       "classes=a=x;b=y,1",
                                       "header=no|ignore=1",
                                       "header=yes|separator=space",
                                       "group=1|decimal=comma",
                                       "fold-column=1|as-feature=2",
                                       "join=common|group=none",
                                       "encoding=utf-16",
                                       "encoding=latin1|decimal=point"};

static void check_table(const pz_table *table) {
    g_assert_true(table->cases >= 2 && table->features >= 1 && table->classes >= 2);
    for (size_t c = 0; c < table->cases; c++) {
        g_assert_true(table->label[c] >= 0 && table->label[c] < table->classes);
        g_assert_true(!table->group || (table->group[c] >= 0 && table->group[c] < table->groups));
        g_assert_true(!table->fold || (table->fold[c] >= 0 && table->fold[c] < table->folds));
        for (size_t f = 0; f < table->features; f++)
            g_assert_false(isinf(table->column[f][c]));
    }
    for (size_t n = 0; pz_table_notice(table, n); n++)
        g_assert_true(g_utf8_validate(pz_table_notice(table, n), -1, NULL));
}

static char *read_bytes(const char *bytes, size_t size, const char *settings) {
    const char *second = memchr(bytes, '\f', size);
    size_t lengths[] = {second ? (size_t)(second - bytes) : size,
                        second ? size - (size_t)(second - bytes) - 1 : 0};
    int files[2];
    for (int f = 0; f < 2; f++) {
        files[f] = memfd_create("table", 0);
        g_assert_cmpint(write(files[f], f && second ? second + 1 : bytes, lengths[f]), ==, lengths[f]);
    }
    g_autofree char *paths = second ? g_strdup_printf("/dev/fd/%d /dev/fd/%d", files[0], files[1])
                                    : g_strdup_printf("/dev/fd/%d", files[0]);
    pz_error error = {0};
    g_autoptr(pz_table) table = read_files(paths, settings, &error);
    close(files[0]);
    close(files[1]);
    if (table)
        check_table(table);
    else
        g_assert_true(error.status == PZ_BAD_INPUT && *error.message);
    char *text = table_text(table, &error);
    g_assert_true(g_utf8_validate(text, -1, NULL));
    return text;
}

/* Returns whether the input was a table. Lines that end in CR bypass the fast path, so both must agree. */
static bool try_input(const uint8_t *data, size_t size) {
    const char *settings = SETTINGS[data[0] % G_N_ELEMENTS(SETTINGS)];
    g_autofree char *bytes = g_memdup2(data, size);
    g_autofree char *text = read_bytes(bytes + 1, size - 1, settings);
    bool is_text = !memchr(bytes + 1, '\x1F', size - 1) && !memmem(bytes, size, "PK", 2) &&
                   !(settings && strstr(settings, "utf-16"));
    if (is_text && !memchr(bytes + 1, '\r', size - 1)) {
        for (size_t b = 1; b < size; b++)
            bytes[b] = (char)(bytes[b] == '\n' ? '\r' : bytes[b]);
        g_autofree char *slow = read_bytes(bytes + 1, size - 1, settings);
        g_assert_cmpstr(text, ==, slow);
    }
    return !g_str_has_prefix(text, "error: ");
}

#ifdef PZ_LIBFUZZER

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size)
        try_input(data, size);
    return 0;
}

#else

static const char *const SEEDS[] = {
    "patient_id,sex,a,b,class\n1,M,1.5,20,x\n1,F,-0.25,NA,y\n2,F,3e-2,9,x\n3,M,4,1,y\n2,M,7,1,y\n",
    "Title\n\n\"\";date;a;class;\n\"1\";1.2.2020;1,5;\"x\";\n\"2\";3.4.2021;1.234,5;y;\n\"3\";;7;1;\n",
    "  a    b c  class\n1.5   20     x\n2.5    7     y\n3      9     x\n",
    "815\tx\t?\t0\n23\ty\t2.5\t1\n400\tx\t7\t1\n",
    "% r\n@relation r\n@attribute 'a b' real\n@attribute c {x,'y z'}\n@data\n1.5,x\n?,'y z'\n2,x\n",
    "id,f,class\np,1.5,x\nq,2,y\nr,7,x\n\fid,f,class\nr,1,x\np,5,\nq,3,y\n"};

static const char *const PIECES[] = {",",
                                     ";",
                                     "\t",
                                     " ",
                                     "\"",
                                     "\n",
                                     "\r",
                                     "'",
                                     "#NAME?",
                                     "NA",
                                     "e",
                                     "-",
                                     ".",
                                     "0",
                                     "99999999999999999999",
                                     "\xEF\xBB\xBF",
                                     "\u00A0",
                                     "é",
                                     "\xFF",
                                     "class",
                                     "id",
                                     "\\",
                                     "%",
                                     "\"\"",
                                     "\f"};

static void mutate(GString *input, GRand *random) {
    gssize at = g_rand_int_range(random, 1, (gint32)input->len + 1);
    gssize length = g_rand_int_range(random, 0, (gint32)MIN((gssize)input->len - at, 24) + 1);
    switch (g_rand_int_range(random, 0, 5)) {
    case 0:
        g_string_erase(input, at, length);
        break;
    case 1:
        g_string_insert_len(input, g_rand_int_range(random, 1, (gint32)input->len + 1), input->str + at,
                            length);
        break;
    case 2:
        g_string_insert_c(input, at, (char)g_rand_int(random));
        break;
    default:
        g_string_insert(input, at, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
    }
}

static void test_mutations(void) {
    enum { RUNS = 3000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int tables = 0;
    for (int run = 0; run < RUNS; run++) {
        g_autoptr(GString) input = g_string_new(SEEDS[run % G_N_ELEMENTS(SEEDS)]);
        g_string_prepend_c(input, 0);
        if (run < (int)G_N_ELEMENTS(SEEDS))
            g_assert_true(try_input((const uint8_t *)input->str, input->len));
        *input->str = (char)(g_rand_int_range(random, 0, 3) ? 0 : g_rand_int(random));
        for (int changes = g_rand_int_range(random, 1, 3); changes > 0; changes--)
            mutate(input, random);
        tables += try_input((const uint8_t *)input->str, input->len);
    }
    g_assert_cmpint(tables, >, RUNS / 10); /* or the later steps were hardly reached */
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/fuzz/mutations", test_mutations);
    return g_test_run();
}

#endif
