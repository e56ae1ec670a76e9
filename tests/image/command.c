/* The program itself: its exit status, its output as the input of a search, and a copy without codecs. */
#include <glib/gstdio.h>
#include <sys/wait.h>

#include "../run.h"
#include "fixture.h"

static run run_program(const char *program, const char *arguments) {
    g_autofree char *quoted = g_shell_quote(program), *command = g_strjoin(" ", quoted, arguments, NULL);
    run done = {0};
    g_assert_true(g_spawn_command_line_sync(command, &done.out, &done.err, &done.status, NULL));
    g_assert_true(WIFEXITED(done.status));
    done.status = WEXITSTATUS(done.status);
    return done;
}

static void write_cases(const char *more) {
    g_autoptr(GString) list = g_string_new("case,image,mask,class\n");
    for (int c = 0; c < 8; c++) {
        g_autofree char *name = g_strdup_printf("%d.png", c);
        g_autoptr(grid) image = grid_noise(12, 12, 1, c + (c % 2 ? 200 : 40));
        write_png(name, image, 8);
        g_string_append_printf(list, "c%d,%s,m.png,%s\n", c, name, c % 2 ? "bright" : "dark");
    }
    write_flat("m.png", 12, 12, 255);
    write_text("cases.csv", g_string_append(list, more)->str);
}

static void then_search(void) {
    write_cases("");
    g_auto(run) to_file = run_program(PARZEN, "extract cases.csv -o features.csv");
    g_auto(run) printed = run_program(PARZEN, "extract cases.csv");
    g_assert_cmpint(to_file.status, ==, 0);
    g_assert_cmpstr(to_file.out, ==, "");
    g_autofree char *written = read_text("features.csv");
    g_assert_cmpstr(printed.out, ==, written);
    g_auto(run) score = run_program(PARZEN, "score features.csv --features MV --devices cpu");
    g_assert_cmpint(score.status, ==, 0);
    assert_holds(score.out, "100.0%");
}

static void bad_case(void) {
    write_cases("lost,gone.png,m.png,dark\n");
    g_auto(run) done = run_program(PARZEN, "extract cases.csv --quiet");
    g_assert_cmpint(done.status, ==, 2);
    assert_holds(done.out, "\nc7,");
    assert_holds(done.err, "'lost' (image gone.png: there is no such file)");
    g_auto(run) idle = run_program(PARZEN, "extract cases.csv --classes a=dark");
    assert_holds(idle.err, "--classes does nothing in extract");
}

static void copy_program(const char *from, const char *folder) {
    g_autofree char *bytes = NULL, *name = g_path_get_basename(from),
                    *to = g_build_filename(folder, name, NULL);
    size_t size = 0;
    g_assert_true(g_file_get_contents(from, &bytes, &size, NULL));
    g_assert_cmpint(g_mkdir_with_parents(folder, 0777), ==, 0);
    write_bytes(to, bytes, size);
    g_assert_cmpint(g_chmod(to, 0755), ==, 0);
}

static void moved(void) {
    write_cases("");
    copy_program(PARZEN, "some/prefix/bin");
    g_auto(run) without = run_program("some/prefix/bin/parzen", "extract cases.csv");
    g_assert_cmpint(without.status, ==, 1);
    assert_holds(without.err, "build Parzen with libpng");
    copy_program(CODEC, "some/prefix/libexec/parzen");
    g_auto(run) with = run_program("some/prefix/bin/parzen", "extract cases.csv");
    g_assert_cmpint(with.status, ==, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test("/command/then-search", then_search);
    add_test("/command/bad-case", bad_case);
    add_test("/command/moved", moved);
    return g_test_run();
}
