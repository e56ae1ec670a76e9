/* The option "report": a page, with its figures beside it. */
#include <glib/gstdio.h>
#include <string.h>

#include "base/error.h"
#include "base/output.h"
#include "page/parts.h"

#define SEAL_START "<!-- parzen "

static bool is_figure(const char *path) {
    return g_str_has_suffix(path, ".svg");
}

static char *beside(const char *path, const char *name) {
    return g_strdup_printf("%.*s%s", (int)(strrchr(path, '.') + 1 - path), path, name);
}

/* What ends a figure's file. It covers both names, so that a copy under another name is the user's, and a
 * figure of "r.b.html" is not taken for one of the arm "b" in "r.html". */
static char *seal_of(const char *page, const char *path, const char *text, size_t size) {
    g_autofree char *start = beside(page, ""), *stem = g_path_get_basename(start);
    g_autofree char *name = g_path_get_basename(path), *names = g_strconcat(stem, "/", name, NULL);
    g_autofree char *sum = g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)names, strlen(names),
                                                   (const guchar *)text, size);
    return g_strdup_printf(SEAL_START "%.16s -->\n", sum);
}

/* Whether an earlier report at `page` wrote the file as it is now. A CSV has no place for a seal. */
static bool is_ours(const char *page, const char *path) {
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return false;
    if (!is_figure(path))
        return g_str_has_prefix(text, PZ_RANK_TITLES(",") "\n");
    const char *end = g_strrstr(text, SEAL_START);
    g_autofree char *seal = end ? seal_of(page, path, text, end - text) : NULL;
    return end && strcmp(end, seal) == 0;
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
        if (fine && g_file_test(other, G_FILE_TEST_EXISTS) && !is_ours(path, other))
            return pz_fail(error, PZ_BAD_INPUT,
                           "--report: %s has been edited, or is not from an earlier report of this name; "
                           "rename it, or name another page",
                           other);
    }
    return fine;
}

static bool write_beside(const char *page, const char *name, const char *text, pz_error *error) {
    g_autofree char *path = beside(page, name);
    g_autofree char *seal = is_figure(path) ? seal_of(page, path, text, strlen(text)) : NULL;
    g_autofree char *whole = g_strconcat(text, seal, NULL);
    return pz_output_save(path, whole, strlen(whole), error);
}

/* A figure of an earlier report, which may have had other arms, would pass for one of this. */
static void remove_stale(const char *page, GPtrArray *current) {
    g_autofree char *start = beside(page, ""), *stem = g_path_get_basename(start);
    g_autofree char *folder = g_path_get_dirname(page);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, stem) && is_figure(name) &&
            !g_ptr_array_find_with_equal_func(current, name + strlen(stem), g_str_equal, NULL) &&
            is_ours(page, path))
            g_unlink(path);
    }
}

bool pz_page_write(const pz_subject *subject, const char *path, pz_error *error) {
    g_auto(pz_page) page = pz_page_of(subject);
    bool written = pz_output_save(path, page.html, strlen(page.html), error);
    for (guint at = 0; written && at < page.names->len; at++)
        written = write_beside(path, page.names->pdata[at], page.texts->pdata[at], error);
    if (written)
        remove_stale(path, page.names);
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
