/* From files to a table. roles.h lists the steps. */
#include "base/error.h"
#include "table/roles.h"

static bool apply_lists(pz_frame *frame, const pz_options *options, pz_error *error) {
    g_autofree bool *ignored = g_new0(bool, frame->columns), *forced = g_new0(bool, frame->columns);
    if ((options->ignore && !pz_frame_choose(frame, "ignore", options->ignore, ignored, error)) ||
        (options->as_feature && !pz_frame_choose(frame, "as-feature", options->as_feature, forced, error)))
        return false;
    for (size_t c = 0; c < frame->columns; c++) {
        frame->column[c].ignored = ignored[c];
        frame->column[c].forced = forced[c];
        if (forced[c])
            frame->column[c].id = PZ_ID_NONE;
    }
    return true;
}

/* A column that an option gives to another use is no candidate for the label. */
static bool reserve(pz_frame *frame, const char *option, const char *name, const char *role,
                    pz_error *error) {
    pz_column *column = name ? pz_frame_find(frame, option, name, error) : NULL;
    return !name || (column && pz_claim(frame, column, role, error));
}

static bool assign_roles(pz_frame *frame, const pz_options *options, pz_table *table, pz_error *error) {
    return apply_lists(frame, options, error) &&
           reserve(frame, "id", options->id, "it is an identifier", error) &&
           reserve(frame, "group", pz_group_option(options), "it gives the groups", error) &&
           reserve(frame, "fold-column", options->fold_column, "it gives the folds", error) &&
           pz_take_label(frame, options, table, error) && pz_take_folds(frame, options, table, error) &&
           pz_take_identifiers(frame, options, table, error) && pz_take_features(frame, table, error);
}

/* How each file was read comes before what was made of it. */
static void add_file_notices(const pz_frame *frame, pz_table *table) {
    int place = 0;
    for (guint f = 0; f < frame->files->len; f++) {
        const pz_header *header = pz_rows_header(((pz_file *)frame->files->pdata[f])->rows);
        for (guint n = 0; n < header->notices->len; n++) {
            const char *notice = header->notices->pdata[n];
            g_ptr_array_insert(table->notices, place++,
                               frame->files->len > 1 ? g_strdup_printf("In %s, %c%s", header->source,
                                                                       g_ascii_tolower(*notice), notice + 1)
                                                     : g_strdup(notice));
        }
    }
}

pz_table *pz_table_read(const char *const *paths, size_t count, const pz_options *options, pz_error *error) {
    if (!count) {
        pz_set_error(error, PZ_BAD_INPUT, "no table was named");
        return NULL;
    }
    g_autoptr(pz_options) defaults = options ? NULL : pz_options_new();
    options = options ? options : defaults;
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)pz_frame_free);
    g_autoptr(GString) source = g_string_new("");
    for (size_t p = 0; p < count; p++) {
        pz_frame *frame = pz_frame_read(paths[p], options, error);
        if (!frame)
            return NULL;
        g_ptr_array_add(frames, frame);
        g_string_append_printf(source, "%s%s", p ? " + " : "", frame->source);
        pz_mark_identifiers(frame);
    }
    g_autoptr(pz_table) table = pz_table_empty(source->str);
    if ((count > 1 && !pz_join((pz_frame **)frames->pdata, paths, count, options, table, error)) ||
        !assign_roles(frames->pdata[0], options, table, error))
        return NULL;
    add_file_notices(frames->pdata[0], table);
    return g_steal_pointer(&table);
}
