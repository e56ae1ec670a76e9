#include "model/columns.h"

#include <string.h>

#include "base/error.h"
#include "table/meaning.h"
#include "table/names.h"

#define SEVERAL GSIZE_TO_POINTER(SIZE_MAX)

/* pz_names_find for many names: each table gives one more than a column. */
typedef struct {
    const pz_header *header;
    GHashTable *by_name, *by_key;
} finder;

static finder finder_new(const pz_header *header) {
    finder names = {header, g_hash_table_new(g_str_hash, g_str_equal),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (size_t c = 0; c < header->columns; c++) {
        char *key = pz_name_key(header->name[c]);
        g_hash_table_insert(names.by_name, header->name[c], GSIZE_TO_POINTER(c + 1));
        g_hash_table_insert(names.by_key, key,
                            g_hash_table_contains(names.by_key, key) ? SEVERAL : GSIZE_TO_POINTER(c + 1));
    }
    return names;
}

static void finder_clear(finder *names) {
    g_hash_table_unref(names->by_name);
    g_hash_table_unref(names->by_key);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(finder, finder_clear)

static ptrdiff_t find(const finder *names, const char *name) {
    void *found = name ? g_hash_table_lookup(names->by_name, name) : NULL;
    if (name && !found) {
        g_autofree char *key = pz_name_key(name);
        found = g_hash_table_lookup(names->by_key, key);
    }
    return found == SEVERAL ? -1 : (ptrdiff_t)GPOINTER_TO_SIZE(found) - 1;
}

static char *hint_for(const pz_header *header, const bool *taken, const char *wanted) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (size_t c = 0; c < header->columns; c++)
        if (!taken[c])
            g_ptr_array_add(others, header->name[c]);
    if (!header->present)
        return g_strdup("the file has no header (--header)");
    return others->len ? pz_names_hint((const char *const *)others->pdata, others->len, wanted)
                       : g_strdup("it has no other column");
}

/* Whether the table has the feature under its name from before a join: SD for SD_US. */
static bool lacks_only_suffix(const finder *names, const char *feature) {
    g_autofree char *stem = g_strdup(feature);
    for (char *cut; (cut = strrchr(stem, '_'));) {
        *cut = '\0';
        if (find(names, stem) >= 0)
            return true;
    }
    return false;
}

static bool match_features(pz_columns *columns, const pz_model *model, const finder *names, bool *taken,
                           bool joined, pz_error *error) {
    const pz_header *header = names->header;
    *columns = (pz_columns){g_new0(size_t, model->features), -1, -1};
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (int f = 0; f < model->features; f++) {
        ptrdiff_t column = find(names, model->feature[f].name);
        /* Of two features that differ only in letter case, neither may stand in for the other. */
        if (column < 0 || taken[column]) {
            g_ptr_array_add(missing, model->feature[f].name);
            continue;
        }
        columns->feature[f] = column;
        taken[column] = true;
    }
    if (missing->len == 0)
        return true;
    g_autofree char *list = pz_names_list((const char *const *)missing->pdata, missing->len);
    g_autofree char *hint = hint_for(header, taken, missing->pdata[0]);
    const char *advice = joined ? " (--suffixes gives each table its suffix)"
                         : lacks_only_suffix(names, missing->pdata[0])
                             ? " (if it was trained on joined tables, give them all, or one with --suffixes)"
                             : "";
    return pz_fail(error, PZ_BAD_INPUT, "%s lacks the column%s %s, which the model needs%s; %s",
                   header->source, missing->len == 1 ? "" : "s", list, advice, hint);
}

/* Columns that are known only by their number must not have moved. The label may be left off the end. */
static bool check_positions(const pz_columns *columns, const pz_model *model, const pz_header *header,
                            pz_error *error) {
    g_autofree char *last = g_strdup_printf("%d", model->columns);
    size_t expected = model->columns;
    if (header->present || header->columns == expected ||
        (header->columns + 1 == expected && columns->label < 0 && g_strcmp0(model->label_name, last) == 0))
        return true;
    return pz_fail(error, PZ_BAD_INPUT,
                   "%s has no header and %zu columns, where the training table had %zu; without names the "
                   "columns must be in the same places",
                   header->source, header->columns, expected);
}

/* The column that an option names, or else the one that had this role in training. */
static bool find_role(const finder *names, const bool *taken, const char *option, const char *given,
                      const char *trained, ptrdiff_t *column, pz_error *error) {
    *column = find(names, given ? given : trained);
    if (*column >= 0 && !given && taken[*column])
        *column = -1;
    if (*column >= 0 || !given)
        return true;
    g_autofree char *hint = hint_for(names->header, taken, given);
    return pz_fail(error, PZ_BAD_INPUT, "--%s: %s has no column '%s'; %s", option, names->header->source,
                   PZ_SHOWN(given), hint);
}

/* The first by its kind, such as a patient's number before a row's. The values are not known yet, so a name
 * such as glcm_Id, which may as well be a feature's, counts only in the first column. */
static ptrdiff_t guess_identifier(const pz_header *header, const bool *taken, ptrdiff_t label) {
    ptrdiff_t best = header->present && header->unnamed[0] && !taken[0] && label != 0 ? 0 : -1;
    pz_id_kind best_kind = PZ_ID_ROW + 1;
    for (size_t c = 0; c < header->columns; c++) {
        pz_id_kind kind = taken[c] || (ptrdiff_t)c == label ? PZ_ID_NONE : pz_meaning_of(header->name[c]).id;
        if (kind != PZ_ID_NONE && kind < best_kind && (kind != PZ_ID_OTHER || c == 0)) {
            best = (ptrdiff_t)c;
            best_kind = kind;
        }
    }
    return best;
}

bool pz_columns_match(pz_columns *columns, const pz_model *model, const pz_header *header,
                      const pz_options *options, pz_error *error) {
    g_auto(finder) names = finder_new(header);
    g_autofree bool *taken = g_new0(bool, header->columns);
    if (!match_features(columns, model, &names, taken, false, error) ||
        !find_role(&names, taken, "label", options->label, model->label_name, &columns->label, error) ||
        !find_role(&names, taken, "id", options->id, model->id_name, &columns->id, error))
        return false;
    if (columns->id < 0)
        columns->id = guess_identifier(header, taken, columns->label);
    return check_positions(columns, model, header, error);
}

bool pz_columns_match_joined(pz_columns *columns, const pz_model *model, const pz_header *header,
                             pz_error *error) {
    g_auto(finder) names = finder_new(header);
    g_autofree bool *taken = g_new0(bool, header->columns);
    return match_features(columns, model, &names, taken, true, error) &&
           check_positions(columns, model, header, error);
}
