/* Several tables, one per imaging modality, side by side. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "table/levels.h"
#include "table/names.h"
#include "table/roles.h"

enum { JOIN_ALL, JOIN_COMMON };

typedef struct {
    pz_frame *frame;
    pz_column *key;
    const char **texts; /* [row] of the key */
    GHashTable *row_of; /* key -> row + 1 */
} side;

static void side_clear(void *data) {
    side *one = data;
    g_free(one->texts);
    g_clear_pointer(&one->row_of, g_hash_table_unref);
}

/* Row numbers say nothing about which rows belong together. */
static bool can_be_key(const pz_column *column) {
    return column->id && column->id != PZ_ID_ROW;
}

/* The first identifier of the best kind; with `like`, only one of the same name. */
static pz_column *find_key(const pz_frame *frame, const pz_column *like) {
    g_autofree char *wanted = like ? pz_name_words(like->own_name) : NULL;
    pz_column *best = NULL;
    for (pz_column *column = frame->column; column < frame->column + frame->columns; column++) {
        if (!can_be_key(column) || (best && best->id <= column->id))
            continue;
        g_autofree char *words = pz_name_words(column->own_name);
        if (!wanted || strcmp(words, wanted) == 0)
            best = column;
    }
    return best;
}

static bool is_shared_and_unique(const side *sides, size_t count, pz_column *key) {
    for (size_t s = 1; s < count; s++)
        if (!find_key(sides[s].frame, key))
            return false;
    return !pz_column_repeats(key, sides->frame->rows);
}

static bool choose_keys(side *sides, size_t count, const pz_options *options, pz_error *error) {
    const pz_frame *first = sides->frame;
    const pz_column *shared = NULL;
    for (pz_column *column = first->column; !options->id && column < first->column + first->columns; column++)
        if (can_be_key(column) && (!shared || column->id < shared->id) &&
            is_shared_and_unique(sides, count, column))
            shared = column;
    for (side *one = sides; one < sides + count; one++) {
        one->key =
            options->id ? pz_frame_find(one->frame, "id", options->id, error) : find_key(one->frame, shared);
        if (!one->key)
            return !options->id &&
                   pz_fail(error, PZ_BAD_INPUT,
                           "%s has no identifier to join the tables on; name the column with --id",
                           one->frame->source);
        /* Patient 7 and lesion 7 are not one case. */
        if (!options->id && !shared && one->key->id != sides->key->id)
            return pz_fail(
                error, PZ_BAD_INPUT,
                "%s is identified by '%s' but %s by '%s'; give both columns one name, and name it with --id",
                first->source, PZ_SHOWN(sides->key->own_name), one->frame->source,
                PZ_SHOWN(one->key->own_name));
    }
    return true;
}

static bool index_rows(side *one, pz_error *error) {
    one->texts = pz_column_texts(one->key, one->frame->rows);
    one->row_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t r = 0; r < one->frame->rows; r++) {
        if (!one->texts[r])
            return pz_column_fail(one->key, r, error,
                                  "the identifier is missing, so the row cannot be joined");
        g_autofree char *key = pz_level_key(one->texts[r], false);
        size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(one->row_of, key));
        if (earlier)
            return pz_column_fail(
                one->key, r, error,
                "'%s' is also at line %zu; to be joined, a table needs one row per identifier (--id)",
                PZ_SHOWN(one->texts[r]), pz_file_line(one->key->file, earlier - 1));
        g_hash_table_insert(one->row_of, g_steal_pointer(&key), GSIZE_TO_POINTER(r + 1));
    }
    return true;
}

static bool report_absent(const side *sides, size_t count, const side *one, const pz_options *options,
                          pz_table *table, pz_error *error) {
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const side *other = sides; other < sides + count; other++)
        for (size_t r = 0; other != one && r < other->frame->rows; r++) {
            g_autofree char *key = pz_level_key(other->texts[r], false);
            if (!g_hash_table_contains(one->row_of, key) && g_hash_table_add(listed, g_steal_pointer(&key)))
                g_ptr_array_add(absent, (gpointer)other->texts[r]);
        }
    if (!absent->len)
        return true;
    g_autofree char *list = pz_names_list((const char *const *)absent->pdata, absent->len);
    const char *plural = absent->len == 1 ? "" : "s";
    if (options->join == JOIN_ALL)
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s lacks %u case%s that another table has: %s. --join common keeps only the cases "
                       "that are in every table",
                       one->frame->source, absent->len, plural, list);
    pz_table_add_notice(table, "The join leaves out %u case%s that %s lacks: %s.", absent->len, plural,
                        one->frame->source, list);
    return true;
}

/* Puts every frame's rows in the first one's order. */
static bool align(const side *sides, size_t count, pz_table *table, pz_error *error) {
    size_t rows = sides->frame->rows, common = 0;
    g_autofree guint32 *order = g_new(guint32, count * rows);
    for (size_t r = 0; r < rows; r++) {
        g_autofree char *key = pz_level_key(sides->texts[r], false);
        size_t s = 0, found = 0;
        for (; s < count && (found = GPOINTER_TO_SIZE(g_hash_table_lookup(sides[s].row_of, key))); s++)
            order[s * rows + common] = (guint32)found - 1;
        common += s == count;
    }
    if (!common)
        return pz_fail(error, PZ_BAD_INPUT, "%s: no value of '%s' is in every table", table->source,
                       PZ_SHOWN(sides->key->own_name));
    for (size_t s = 0; s < count; s++)
        pz_frame_keep(sides[s].frame, order + s * rows, common);
    return true;
}

static bool are_distinct(char *const *suffixes, size_t count) {
    for (size_t s = 0; s < count; s++)
        if (!*suffixes[s] || pz_names_find((const char *const *)suffixes, count, suffixes[s]) != (ptrdiff_t)s)
            return false;
    return true;
}

static char **words_of_path(const char *path, bool with_folders) {
    g_autofree char *text = g_utf8_make_valid(path, -1);
    char *name = strrchr(text, '/') ? strrchr(text, '/') + 1 : text;
    if (g_str_has_suffix(name, ".gz"))
        *strrchr(name, '.') = '\0';
    if (strrchr(name, '.'))
        *strrchr(name, '.') = '\0';
    return g_strsplit_set(with_folders ? text : name, "/_-., ", -1);
}

/* The words of each path that not all the paths have: US and DM for features_US.csv and features_DM.csv. */
static char **telling_words(const char *const *paths, size_t count, bool with_folders) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (size_t p = 0; p < count; p++)
        g_ptr_array_add(words, words_of_path(paths[p], with_folders));
    char **suffixes = g_new0(char *, count + 1);
    for (size_t p = 0; p < count; p++) {
        GString *suffix = g_string_new("");
        for (char **word = words->pdata[p]; *word; word++) {
            size_t sharing = 0;
            while (sharing < count && g_strv_contains(words->pdata[sharing], *word))
                sharing++;
            if (**word && sharing < count)
                g_string_append_printf(suffix, "%s%s", suffix->len ? "_" : "", *word);
        }
        suffixes[p] = g_string_free(suffix, false);
    }
    return suffixes;
}

static char **choose_suffixes(const char *const *paths, size_t count, const pz_options *options,
                              pz_error *error) {
    g_auto(GStrv) suffixes = NULL;
    if (options->suffixes) {
        g_autofree char *valid = g_utf8_make_valid(options->suffixes, -1);
        suffixes = g_strsplit(valid, ",", -1);
        for (char **suffix = suffixes; *suffix; suffix++)
            g_strstrip(*suffix);
        if (g_strv_length(suffixes) == count && are_distinct(suffixes, count))
            return g_steal_pointer(&suffixes);
        pz_set_error(error, PZ_BAD_INPUT, "--suffixes: %zu different words are needed, one per table", count);
        return NULL;
    }
    for (int with_folders = 0; with_folders <= 1; with_folders++) {
        g_strfreev(suffixes);
        suffixes = telling_words(paths, count, with_folders);
        if (are_distinct(suffixes, count))
            return g_steal_pointer(&suffixes);
    }
    for (size_t p = 0; p < count; p++) {
        g_free(suffixes[p]);
        suffixes[p] = g_strdup_printf("%zu", p + 1);
    }
    return g_steal_pointer(&suffixes);
}

static void append_columns(pz_frame *joined, pz_frame *frame) {
    joined->column = g_renew(pz_column, joined->column, joined->columns + frame->columns);
    memcpy(joined->column + joined->columns, frame->column, frame->columns * sizeof *frame->column);
    joined->columns += frame->columns;
    frame->columns = 0;
    g_ptr_array_add(joined->files, g_ptr_array_steal_index(frame->files, 0));
}

static bool add_suffixes(const side *sides, size_t count, char *const *suffixes, pz_error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t s = 0; s < count; s++)
        for (size_t c = 0; c < sides[s].frame->columns; c++) {
            pz_column *column = &sides[s].frame->column[c];
            column->joined_name = g_strconcat(column->own_name, "_", suffixes[s], NULL);
            if (!g_hash_table_add(seen, column->joined_name))
                return pz_fail(error, PZ_BAD_INPUT,
                               "two joined columns would be named '%s'; choose other --suffixes",
                               PZ_SHOWN(column->joined_name));
        }
    return true;
}

bool pz_join(pz_frame *const *frames, const char *const *paths, size_t count, const pz_options *options,
             pz_table *table, pz_error *error) {
    g_autoptr(GArray) array = g_array_new(false, true, sizeof(side));
    g_array_set_clear_func(array, side_clear);
    side *sides = (side *)g_array_set_size(array, (guint)count)->data;
    for (size_t s = 0; s < count; s++)
        sides[s].frame = frames[s];
    g_auto(GStrv) suffixes = choose_suffixes(paths, count, options, error);
    bool ok = suffixes && choose_keys(sides, count, options, error);
    for (size_t s = 0; ok && s < count; s++)
        ok = index_rows(&sides[s], error);
    for (size_t s = 0; ok && s < count; s++)
        ok = report_absent(sides, count, &sides[s], options, table, error);
    if (!ok || !align(sides, count, table, error) || !add_suffixes(sides, count, suffixes, error))
        return false;

    g_autofree char *list = pz_names_list((const char *const *)suffixes, count);
    pz_table_add_notice(table, "The tables are joined on '%s' (--id), with the suffixes %s (--suffixes).",
                        PZ_SHOWN(sides->key->own_name), list);
    for (size_t s = 0; s < count; s++)
        sides[s].key->role = "it is an identifier";
    for (size_t s = 1; s < count; s++)
        append_columns(frames[0], frames[s]);
    g_free(frames[0]->source);
    frames[0]->source = g_strdup(table->source);
    return true;
}

static bool absorb(pz_column *column, pz_column *twin, size_t rows, pz_error *error) {
    g_autofree const char **theirs = pz_column_texts(twin, rows);
    g_free(pz_column_texts(column, rows));
    for (size_t r = 0; r < rows; r++) {
        const char *ours = pz_column_text(column, r);
        if (theirs[r] && !ours)
            pz_column_set_text(column, r, theirs[r]);
        if (!theirs[r] || !ours)
            continue;
        g_autofree char *our_key = pz_level_key(ours, true), *their_key = pz_level_key(theirs[r], true);
        if (strcmp(our_key, their_key) != 0)
            return pz_column_fail(twin, r, error, "the case has '%s' here but '%s' in %s, line %zu",
                                  PZ_SHOWN(theirs[r]), PZ_SHOWN(ours),
                                  pz_rows_header(column->file->rows)->source, pz_file_line(column->file, r));
    }
    return true;
}

bool pz_claim(pz_frame *frame, pz_column *column, const char *role, pz_error *error) {
    column->role = role;
    for (pz_column *twin = frame->column; twin < frame->column + frame->columns; twin++) {
        if (twin->file == column->file || pz_names_find(&twin->own_name, 1, column->own_name) < 0)
            continue;
        twin->role = role;
        twin->id = PZ_ID_NONE;
        if (!absorb(column, twin, frame->rows, error))
            return false;
    }
    return true;
}
