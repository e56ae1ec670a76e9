/* The option "report": a page, with its figures beside it. */
#include <glib/gstdio.h>
#include <string.h>

#include "base/error.h"
#include "base/output.h"
#include "page/page.h"
#include "page/plot.h"

static char *beside(const char *path, const char *name) {
    return g_strdup_printf("%.*s%s", (int)(strrchr(path, '.') + 1 - path), path, name);
}

static bool check_file(const char *path, const char *const *inputs, size_t count, pz_error *error) {
    bool fine = pz_output_check(path, NULL, error);
    for (size_t at = 0; fine && at < count; at++)
        fine = pz_output_check(path, inputs[at], error);
    return fine;
}

bool pz_page_check_path(const pz_subject *subject, const char *path, const char *const *inputs, size_t count,
                        pz_error *error) {
    /* This also spares a table that was typed straight after the option. */
    const char *ending = strrchr(path, '.');
    if (!ending || (g_ascii_strcasecmp(ending, ".html") != 0 && g_ascii_strcasecmp(ending, ".htm") != 0))
        return pz_fail(error, PZ_BAD_INPUT, "--report: '%s' must be a file name that ends in .html", path);
    g_autoptr(GPtrArray) names = pz_page_names(subject);
    bool fine = check_file(path, inputs, count, error);
    for (guint at = 0; fine && at < names->len; at++) {
        g_autofree char *other = beside(path, names->pdata[at]);
        fine = check_file(other, inputs, count, error);
    }
    return fine;
}

static bool write_file(const char *path, const char *text, pz_error *error) {
    return pz_output_save(path, text, strlen(text), error);
}

/* A figure of an earlier report would pass for one of this. One that a drawing program has saved stays. */
static void remove_stale(const char *path) {
    g_autofree char *text = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL) &&
        g_str_has_prefix(text, PZ_SVG_START))
        g_unlink(path);
}

bool pz_page_write(const pz_subject *subject, const char *path, pz_error *error) {
    g_auto(pz_page) page = pz_page_of(subject);
    g_autoptr(GPtrArray) names = pz_page_names(subject);
    bool written = write_file(path, page.html, error);
    for (guint at = 0, found = 0; written && at < names->len; at++) {
        g_autofree char *other = beside(path, names->pdata[at]);
        if (g_ptr_array_find_with_equal_func(page.names, names->pdata[at], g_str_equal, &found))
            written = write_file(other, page.texts->pdata[found], error);
        else
            remove_stale(other);
    }
    return written;
}

bool pz_page_check(const pz_options *options, const char *const *inputs, size_t count, pz_error *error) {
    return !options->report ||
           pz_page_check_path(&(pz_subject){&(pz_chapter){0}, 1}, options->report, inputs, count, error);
}

bool pz_page_save(const pz_options *options, const pz_result *result, const pz_validation *validation,
                  pz_error *error) {
    if (!options->report)
        return true;
    if ((!result && !validation) || (result && validation && result->table != validation->table))
        return pz_fail(error, PZ_BAD_INPUT, "a page needs a result, a validation, or both of one table");
    pz_subject subject = {&(pz_chapter){.result = result, .validation = validation}, 1,
                          validation ? validation->shares : result->shares};
    return pz_page_check(options, NULL, 0, error) && pz_page_write(&subject, options->report, error);
}
