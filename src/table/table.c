#include "table/table.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "table/levels.h"
#include "table/names.h"

pz_table *pz_table_empty(const char *source) {
    pz_table *table = g_new0(pz_table, 1);
    table->source = g_strdup(source);
    table->notices = g_ptr_array_new_with_free_func(g_free);
    table->left_out = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return table;
}

void pz_table_add_notice(pz_table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(table->notices, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void free_each(void *array, size_t count) {
    for (size_t i = 0; array && i < count; i++)
        g_free(((void **)array)[i]);
    g_free(array);
}

void pz_table_free(pz_table *table) {
    if (!table)
        return;
    g_free(table->source);
    free_each(table->column, table->features);
    free_each(table->feature_name, table->features);
    free_each(table->class_name, (size_t)table->classes);
    free_each(table->case_id, table->case_id_text ? 0 : table->cases);
    g_free(table->case_id_text);
    g_free(table->label);
    g_free(table->group);
    g_free(table->group_name);
    g_strfreev(table->group_id);
    g_free(table->fold);
    g_strfreev(table->fold_name);
    g_free(table->fold_column);
    g_free(table->label_name);
    g_free(table->id_name);
    free_each(table->words, 2 * table->features);
    g_strfreev(table->merged_label);
    g_strfreev(table->merged_class);
    g_ptr_array_unref(table->notices);
    g_hash_table_unref(table->left_out);
    g_free(table);
}

static bool check_texts(const char *const *texts, size_t count, const char *what, pz_error *error) {
    for (size_t i = 0; texts && i < count; i++) {
        if (!texts[i] || !texts[i][strspn(texts[i], " \t\r\n")])
            return pz_fail(error, PZ_BAD_INPUT, "table: %s %zu is empty", what, i + 1);
        if (!g_utf8_validate(texts[i], -1, NULL))
            return pz_fail(error, PZ_BAD_INPUT, "table: %s %zu is not valid UTF-8", what, i + 1);
    }
    return true;
}

static bool copy_features(pz_table *table, const double *values, const char *const *names, pz_error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    table->column = g_new0(double *, table->features);
    table->feature_name = g_new0(char *, table->features);
    for (size_t f = 0; f < table->features; f++) {
        char *name = table->feature_name[f] = names ? g_strdup(names[f]) : g_strdup_printf("%zu", f + 1);
        if (!g_hash_table_add(seen, name))
            return pz_fail(error, PZ_BAD_INPUT, "table: two features are named '%s'", PZ_SHOWN(name));
        table->column[f] = g_new(double, table->cases);
        for (size_t c = 0; c < table->cases; c++) {
            table->column[f][c] = values[c * table->features + f];
            if (isinf(table->column[f][c]))
                return pz_fail(error, PZ_BAD_INPUT, "table: feature '%s' of case %zu is infinite",
                               PZ_SHOWN(name), c + 1);
        }
    }
    return true;
}

bool pz_table_set_classes(pz_table *table, const char *const *labels, pz_error *error) {
    pz_levels classes = pz_levels_of(labels, table->cases, true);
    table->classes = classes.count;
    table->class_name = classes.name;
    table->label = classes.of;
    if (classes.count < 2)
        return pz_fail(error, PZ_BAD_INPUT, "%s: every case is of class '%s'; two classes or more are needed",
                       table->source, PZ_SHOWN(classes.name[0]));
    return true;
}

bool pz_table_set_groups(pz_table *table, const char *name, const char *const *groups, bool inferred,
                         pz_error *error) {
    pz_levels levels = pz_levels_of(groups, table->cases, false);
    table->group_name = g_strdup(name);
    table->groups = levels.count;
    table->group = levels.of;
    table->group_id = levels.name;

    /* Holding out the only group of a class leaves nothing to learn that class from. */
    enum { NONE = 0, SEVERAL = -1 };
    g_autofree int *only_group = g_new0(int, table->classes); /* counted from 1 */
    g_autofree size_t *size = g_new0(size_t, table->classes);
    for (size_t c = 0; c < table->cases; c++) {
        int *only = &only_group[table->label[c]];
        *only = *only == NONE || *only == table->group[c] + 1 ? table->group[c] + 1 : SEVERAL;
        size[table->label[c]]++;
    }
    for (int k = 0; k < table->classes; k++)
        if (only_group[k] > 0 && size[k] > 1 && !inferred)
            pz_table_add_notice(table,
                                "Class '%s' lies in one group, so it is never right when that is held out.",
                                PZ_SHOWN(table->class_name[k]));
        else if (only_group[k] > 0 && size[k] > 1)
            return pz_fail(error, PZ_BAD_INPUT,
                           "%s: every case of class '%s' has '%s' in column '%s', so holding out that group "
                           "leaves none to learn from. Which is meant? Name the column of patients with "
                           "--group, give --group none if the rows are independent, or leave the class out "
                           "with --classes",
                           table->source, PZ_SHOWN(table->class_name[k]),
                           PZ_SHOWN(levels.name[only_group[k] - 1]), PZ_SHOWN(name));
    return true;
}

pz_table *pz_table_new(size_t cases, size_t features, const double *values, const char *const *names,
                       const char *const *labels, const char *const *groups, pz_error *error) {
    if (!cases || !features || !values || !labels) {
        pz_set_error(error, PZ_BAD_INPUT, "table: cases, features, values and labels are all needed");
        return NULL;
    }
    if (cases > PZ_MAX_ROWS || features > PZ_MAX_COLUMNS) {
        pz_set_error(error, PZ_BAD_INPUT, "table: the limits are %d cases and %d features", PZ_MAX_ROWS,
                     PZ_MAX_COLUMNS);
        return NULL;
    }
    g_autoptr(pz_table) table = pz_table_empty("table");
    table->cases = cases;
    table->features = features;
    if (!check_texts(names, features, "name", error) || !check_texts(labels, cases, "label", error) ||
        !check_texts(groups, cases, "group", error) || !copy_features(table, values, names, error) ||
        !pz_table_set_classes(table, labels, error) ||
        (groups && !pz_table_set_groups(table, "group", groups, false, error)))
        return NULL;
    return g_steal_pointer(&table);
}

size_t pz_table_cases(const pz_table *table) {
    return table->cases;
}

size_t pz_table_features(const pz_table *table) {
    return table->features;
}

const char *pz_table_feature_name(const pz_table *table, size_t feature) {
    return feature < table->features ? table->feature_name[feature] : NULL;
}

const char *pz_table_notice(const pz_table *table, size_t index) {
    return index < table->notices->len ? table->notices->pdata[index] : NULL;
}

bool pz_table_choose(const pz_table *table, const char *option, const char *list, bool *chosen,
                     pz_error *error) {
    const char *const *names = (const char *const *)table->feature_name;
    g_autofree char *unknown = pz_names_choose(names, table->features, list, chosen);
    if (!unknown)
        return true;
    option += strspn(option, "-");

    guint count = 0;
    g_autofree const char **others = (const char **)g_hash_table_get_keys_as_array(table->left_out, &count);
    g_autofree bool *meant = g_new0(bool, count + 1);
    g_free(pz_names_choose(others, count, unknown, meant));
    for (guint n = 0; n < count; n++)
        if (meant[n])
            return pz_fail(error, PZ_BAD_INPUT, "--%s: column '%s' of %s is not a feature: %s", option,
                           PZ_SHOWN(others[n]), table->source,
                           (const char *)g_hash_table_lookup(table->left_out, others[n]));
    g_autofree char *hint = pz_names_hint(names, table->features, unknown);
    return pz_fail(error, PZ_BAD_INPUT, "--%s: %s has no feature '%s'; %s", option, table->source,
                   PZ_SHOWN(unknown), hint);
}

const char *pz_merged_class(char *const *merged_label, char *const *merged_class, const char *label) {
    if (!merged_label)
        return label;
    g_autofree char *wanted = pz_level_key(label, true);
    for (size_t m = 0; merged_label[m]; m++) {
        g_autofree char *key = pz_level_key(merged_label[m], true);
        if (strcmp(key, wanted) == 0)
            return merged_class[m];
    }
    return NULL;
}
