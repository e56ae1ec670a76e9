#include "image/cases.h"

#include <string.h>

#include "base/options.h"

const char *pz_cases_text(pz_cases *cases, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(cases->strings, text);
}

void pz_entry_fail(pz_entry *entry, const char *format, ...) {
    if (entry->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    entry->problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

bool pz_names_xml(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, ".xml") == 0;
}

pz_cases *pz_cases_read(const char *path, const pz_options *options, const pz_observer *observer,
                        pz_error *error) {
    g_autoptr(pz_cases) cases = g_new0(pz_cases, 1);
    g_autofree char *beside = g_path_get_dirname(path);
    cases->strings = g_string_chunk_new(4096);
    cases->cases = g_array_new(false, true, sizeof(pz_case));
    cases->entries = g_array_new(false, true, sizeof(pz_entry));
    cases->shown = cases->source = pz_cases_text(cases, "%s", path);
    cases->folder = pz_cases_text(cases, "%s", options->image_folder ? options->image_folder : beside);
    bool read = pz_names_xml(path) ? pz_cases_from_outlines(cases, observer, error)
                                   : pz_cases_from_list(cases, options, observer, error);
    return read ? g_steal_pointer(&cases) : NULL;
}

void pz_cases_free(pz_cases *cases) {
    for (size_t e = 0; e < cases->entries->len; e++) {
        g_free(pz_entry_at(cases, e)->problem);
        g_clear_pointer(&pz_entry_at(cases, e)->polygons, g_ptr_array_unref);
    }
    g_array_unref(cases->entries);
    g_array_unref(cases->cases);
    g_string_chunk_free(cases->strings);
    g_free(cases);
}
