/* Reads a plain comma-separated file with a header. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "table/names.h"
#include "table/table.h"

static const char **column_of(GPtrArray *rows, ptrdiff_t column) {
    const char **texts = g_new0(const char *, rows->len);
    for (size_t r = 1; r < rows->len; r++)
        texts[r - 1] = ((char **)rows->pdata[r])[column];
    return texts;
}

pz_table *pz_table_read(const char *const *paths, size_t count, const pz_options *options, pz_error *error) {
    g_autofree char *text = NULL;
    if (count != 1 || !g_file_get_contents(paths[0], &text, NULL, NULL)) {
        pz_set_error(error, PZ_BAD_INPUT, "cannot read %s", paths[0]);
        return NULL;
    }
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **line = lines; *line; line++)
        if (**line) {
            g_ptr_array_add(rows, g_strsplit(*line, ",", -1));
            if (g_strv_length(rows->pdata[rows->len - 1]) != g_strv_length(rows->pdata[0])) {
                pz_set_error(error, PZ_BAD_INPUT, "%s: row %u is ragged", paths[0], rows->len);
                return NULL;
            }
        }
    const char *const *names = rows->len > 1 ? rows->pdata[0] : NULL;
    size_t width = names ? g_strv_length(rows->pdata[0]) : 0;
    ptrdiff_t label = pz_names_find(names, width, options->label ? options->label : "class");
    ptrdiff_t group = options->group ? pz_names_find(names, width, options->group) : -1;
    ptrdiff_t id = options->id ? pz_names_find(names, width, options->id) : -1;
    if (label < 0) {
        pz_set_error(error, PZ_BAD_INPUT, "%s has no label column", paths[0]);
        return NULL;
    }
    g_autofree bool *ignored = g_new0(bool, width);
    g_free(options->ignore ? pz_names_choose(names, width, options->ignore, ignored) : NULL);

    g_autoptr(pz_table) table = pz_table_empty(paths[0]);
    table->cases = rows->len - 1;
    table->column = g_new0(double *, width);
    table->feature_name = g_new0(char *, width);
    for (ptrdiff_t c = 0; c < (ptrdiff_t)width; c++) {
        if (c == label || c == group || c == id || ignored[c])
            continue;
        g_autofree const char **cells = column_of(rows, c);
        double *values = table->column[table->features] = g_new(double, table->cases);
        table->feature_name[table->features++] = g_strdup(names[c]);
        for (size_t r = 0; r < table->cases; r++) {
            char *end = NULL;
            values[r] = g_ascii_strtod(cells[r], &end);
            values[r] = end == cells[r] ? NAN : values[r];
        }
    }
    g_autofree const char **labels = column_of(rows, label);
    g_autofree const char **groups = group >= 0 ? column_of(rows, group) : NULL;
    if (!pz_table_set_classes(table, labels, error) ||
        (groups && !pz_table_set_groups(table, names[group], groups, error)))
        return NULL;
    return g_steal_pointer(&table);
}
