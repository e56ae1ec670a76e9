/* The list of cases: one row per image. */
#include <string.h>

#include "base/error.h"
#include "base/grid.h"
#include "base/observer.h"
#include "base/options.h"
#include "image/cases.h"
#include "table/levels.h"
#include "table/meaning.h"
#include "table/names.h"
#include "table/rows.h"

enum { CASE, IMAGE, MASK, CLASS, PATIENT, MODALITY, MASK_LABEL, FOLD, ROLES };

static const char *const role_names[ROLES] = {"case",    "image",    "mask",       "class",
                                              "patient", "modality", "mask label", "fold"};

typedef struct {
    pz_cases *cases;
    ptrdiff_t column[ROLES]; /* -1 where the list has none */
    GHashTable *case_of;     /* a name's key -> the case's index */
} list;

/* How well a column's name suits a role: 3 for the role's own, less for others that tables go by. */
static int suitability(const char *name, int role) {
    g_autofree char *words = g_strstrip(pz_name_words(name));
    const char *rest = g_str_has_prefix(words, role_names[role]) ? words + strlen(role_names[role]) : NULL;
    if (role == FOLD) /* only an option names it */
        return 0;
    if (rest && !*rest)
        return 3;
    pz_meaning meaning = pz_meaning_of(name);
    if (role == CASE)
        return meaning.id == PZ_ID_CASE ? 2 : meaning.id == PZ_ID_LESION;
    if (role == CLASS || role == PATIENT)
        return role == CLASS ? meaning.label : meaning.id == PZ_ID_PATIENT;
    return rest && g_strv_contains(
                       (const char *const[]){"s", " path", " file", " filename", " file name", NULL}, rest);
}

static bool find_role(const pz_header *header, int role, ptrdiff_t *column, pz_error *error) {
    ptrdiff_t rival = *column = -1;
    int best = 0;
    for (size_t c = 0; c < header->columns; c++) {
        int suits = suitability(header->name[c], role);
        if (suits && suits >= best) {
            rival = suits == best ? *column : -1;
            *column = (ptrdiff_t)c;
            best = suits;
        }
    }
    return rival < 0 ||
           pz_fail(error, PZ_BAD_INPUT, "%s: '%s' and '%s' could each be the %s; name just one '%s'",
                   header->source, PZ_SHOWN(header->name[rival]), PZ_SHOWN(header->name[*column]),
                   role_names[role], role_names[role]);
}

static bool find_columns(list *state, const pz_header *header, const pz_options *options, pz_error *error) {
    const char *const *names = (const char *const *)header->name;
    const char *chosen[ROLES] = {[CASE] = options->id,
                                 [CLASS] = options->label,
                                 [PATIENT] = options->group,
                                 [FOLD] = options->fold_column};
    for (int role = 0; role < ROLES; role++) {
        bool named = chosen[role] && g_ascii_strcasecmp(chosen[role], "none") != 0;
        if (named)
            state->column[role] = pz_names_find(names, header->columns, chosen[role]);
        else if (!find_role(header, role, &state->column[role], error))
            return false;
        if (state->column[role] >= 0 || (!named && role > (options->nuclei ? IMAGE : MASK)))
            continue;
        g_autofree char *found = pz_names_list(names, header->columns);
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s has no column '%s'; a list of cases needs %s, and this has %s", header->source,
                       named ? chosen[role] : role_names[role],
                       options->nuclei ? "case and image" : "case, image and mask", found);
    }
    return true;
}

static void report_columns(const list *state, const pz_header *header, const pz_observer *observer) {
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (size_t c = 0; c < header->columns; c++) {
        int role = 0;
        while (role < ROLES && state->column[role] != (ptrdiff_t)c)
            role++;
        if (role == ROLES && !header->unnamed[c])
            g_ptr_array_add(unused, header->name[c]);
    }
    for (guint n = 0; n < header->notices->len; n++)
        pz_notify(observer, "%s", (const char *)header->notices->pdata[n]);
    g_autofree char *names =
        unused->len ? pz_names_list((const char *const *)unused->pdata, unused->len) : NULL;
    if (names)
        pz_notify(observer, "These columns of %s are not used: %s.", header->source, names);
}

/* NULL for a cell that is absent or says nothing. A case may well be called NA. */
static const char *cell_of(const list *state, const pz_row *row, int role) {
    const char *cell = state->column[role] < 0 ? "" : row->cell[state->column[role]];
    bool missing = role == CASE ? !*cell : pz_cell_is_missing(cell);
    return missing ? NULL : g_string_chunk_insert_const(state->cases->strings, cell);
}

/* A list written on Windows has backslashes. */
static const char *resolve(pz_cases *cases, const char *cell) {
    g_autofree char *path =
        g_path_is_absolute(cell) ? g_strdup(cell) : g_build_filename(cases->folder, cell, NULL);
    if (strchr(cell, '\\') && !g_file_test(path, G_FILE_TEST_EXISTS))
        g_strdelimit(path, "\\", '/');
    return g_string_chunk_insert_const(cases->strings, path);
}

/* A long path loses its start, as its end names the file. */
static const char *path_shown(pz_cases *cases, const char *role, const char *path) {
    enum { LONGEST = 70 };
    long spare = MAX(g_utf8_strlen(path, -1) - LONGEST, 0);
    g_autoptr(GString) text = g_string_append(g_string_new(role), spare ? "..." : "");
    pz_append_printable(text, g_utf8_offset_to_pointer(path, spare));
    return pz_cases_text(cases, "%s", text->str);
}

static size_t case_named(list *state, const char *name) {
    GArray *all = state->cases->cases;
    g_autofree char *key = name ? pz_level_key(name, false) : NULL;
    gpointer index = NULL;
    if (key && g_hash_table_lookup_extended(state->case_of, key, NULL, &index))
        return GPOINTER_TO_SIZE(index);
    if (key)
        g_hash_table_insert(state->case_of, g_steal_pointer(&key), GSIZE_TO_POINTER(all->len));
    g_array_append_vals(all, &(pz_case){.name = name ? name : ""}, 1);
    return all->len - 1;
}

/* A case's class and patient may stand on any of its rows, but must not differ between them. */
static void agree(const char **known, const char *given, const char *what, bool by_value, pz_entry *entry) {
    if (!*known)
        *known = given;
    if (!given || *known == given)
        return;
    g_autofree char *one = pz_level_key(*known, by_value), *other = pz_level_key(given, by_value);
    if (strcmp(one, other) != 0)
        pz_entry_fail(entry, "its %s is '%s' here and '%s' on an earlier line", what, PZ_SHOWN(given),
                      PZ_SHOWN(*known));
}

static void add_row(list *state, const pz_row *row, const pz_options *options) {
    pz_cases *cases = state->cases;
    const char *name = cell_of(state, row, CASE), *image = cell_of(state, row, IMAGE);
    const char *mask = cell_of(state, row, MASK), *label = cell_of(state, row, MASK_LABEL);
    pz_entry entry = {.of = case_named(state, name),
                      .line = row->line,
                      .modality = cell_of(state, row, MODALITY),
                      .mask_label = label ? label : options->mask_label};
    if (!name || !image || (!mask && !options->nuclei))
        pz_entry_fail(&entry, "the row names no %s", !name ? "case" : !image ? "image" : "mask");
    if (image) {
        entry.image = resolve(cases, image);
        entry.image_shown = path_shown(cases, "image ", image);
    }
    if (mask) {
        entry.mask = resolve(cases, mask);
        entry.mask_shown = path_shown(cases, "mask ", mask);
    }
    agree(&pz_case_at(cases, entry.of)->class_name, cell_of(state, row, CLASS), "class", true, &entry);
    agree(&pz_case_at(cases, entry.of)->patient, cell_of(state, row, PATIENT), "patient", false, &entry);
    agree(&pz_case_at(cases, entry.of)->fold, cell_of(state, row, FOLD), "fold", true, &entry);
    g_array_append_val(cases->entries, entry);
}

/* Lesions of one image are one patient's, whether or not the list has a column to say so. Were they not held
 * out together, each would give the others away. */
static void group_by_shared_images(pz_cases *cases, const pz_observer *observer) {
    g_autoptr(GHashTable) first_case = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree int *parent = g_new(int, cases->cases->len);
    for (guint c = 0; c < cases->cases->len; c++)
        parent[c] = (int)c;
    for (size_t e = 0; e < cases->entries->len; e++) {
        const pz_entry *entry = pz_entry_at(cases, e);
        gpointer first = NULL;
        if (entry->problem)
            continue;
        g_autofree char *file = g_canonicalize_filename(entry->image, NULL);
        if (!g_hash_table_lookup_extended(first_case, file, NULL, &first)) {
            g_hash_table_insert(first_case, g_steal_pointer(&file), GSIZE_TO_POINTER(entry->of));
            continue;
        }
        int one = pz_forest_root(parent, GPOINTER_TO_INT(first)),
            other = pz_forest_root(parent, (int)entry->of);
        parent[MAX(one, other)] = MIN(one, other);
        cases->has_patient |= one != other;
    }
    for (guint c = 0; cases->has_patient && c < cases->cases->len; c++)
        pz_case_at(cases, c)->patient = pz_case_at(cases, pz_forest_root(parent, (int)c))->name;
    if (cases->has_patient)
        pz_notify(observer, "Cases that share an image are taken as one patient's, in a column 'patient' "
                            "(--group none leaves it out).");
}

bool pz_cases_from_list(pz_cases *cases, const pz_options *options, const pz_observer *observer,
                        pz_error *error) {
    g_autoptr(pz_rows) rows = pz_rows_open(cases->source, options, error);
    g_autoptr(GHashTable) case_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    list state = {cases, {0}, case_of};
    if (!rows || !find_columns(&state, pz_rows_header(rows), options, error))
        return false;
    cases->shown = pz_cases_text(cases, "%s", pz_rows_header(rows)->source);
    pz_row row;
    bool read = false;
    while ((read = pz_rows_next(rows, &row, error)) && row.cell)
        add_row(&state, &row, options);
    if (!read)
        return false;
    if (cases->cases->len == 0)
        return pz_fail(error, PZ_BAD_INPUT, "%s lists no cases", cases->shown);
    report_columns(&state, pz_rows_header(rows), observer);
    if (state.column[FOLD] >= 0)
        cases->fold_column = pz_cases_text(cases, "%s", pz_rows_header(rows)->name[state.column[FOLD]]);
    cases->has_class = state.column[CLASS] >= 0;
    cases->has_patient = state.column[PATIENT] >= 0;
    if (!cases->has_patient && !options->group)
        group_by_shared_images(cases, observer);
    pz_cases_attach_outlines(cases);
    return true;
}
