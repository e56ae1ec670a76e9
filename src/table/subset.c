#include "table/table.h"

static size_t pick(const int *list, size_t index) {
    return list ? (size_t)list[index] : index;
}

static int *pick_ints(const int *values, const int *list, size_t count) {
    int *picked = values ? g_new(int, count) : NULL;
    for (size_t i = 0; picked && i < count; i++)
        picked[i] = values[pick(list, i)];
    return picked;
}

static char **pick_texts(char *const *texts, const int *list, size_t count) {
    char **picked = texts ? g_new0(char *, count + 1) : NULL;
    for (size_t i = 0; picked && i < count; i++)
        picked[i] = g_strdup(texts[pick(list, i)]);
    return picked;
}

static void copy_groups(pz_table *copy, const pz_table *table, const int *cases) {
    copy->group_name = g_strdup(table->group_name);
    copy->group = pick_ints(table->group, cases, copy->cases);
    if (!copy->group)
        return;
    g_autofree int *number = g_new0(int, table->groups); /* counted from 1 */
    g_autofree int *original = g_new0(int, table->groups);
    for (size_t c = 0; c < copy->cases; c++) {
        int *group = &copy->group[c];
        if (!number[*group]) {
            original[copy->groups] = *group;
            number[*group] = ++copy->groups;
        }
        *group = number[*group] - 1;
    }
    copy->group_id = pick_texts(table->group_id, original, (size_t)copy->groups);
}

static void copy_features(pz_table *copy, const pz_table *table, const int *cases, const int *features) {
    copy->feature_name = pick_texts(table->feature_name, features, copy->features);
    copy->column = g_new(double *, copy->features);
    copy->words = table->words ? g_malloc_n(copy->features, sizeof *copy->words) : NULL;
    for (size_t f = 0; f < copy->features; f++) {
        size_t from = pick(features, f);
        copy->column[f] = g_new(double, copy->cases);
        for (size_t c = 0; c < copy->cases; c++)
            copy->column[f][c] = table->column[from][pick(cases, c)];
        for (int w = 0; copy->words && w < 2; w++)
            copy->words[f][w] = g_strdup(table->words[from][w]);
    }
}

pz_table *pz_table_subset(const pz_table *table, const int *cases, size_t case_count, const int *features,
                          size_t feature_count) {
    pz_table *copy = pz_table_empty(table->source);
    copy->cases = cases ? case_count : table->cases;
    copy->features = features ? feature_count : table->features;
    copy_features(copy, table, cases, features);
    copy_groups(copy, table, cases);
    copy->classes = table->classes;
    copy->class_name = pick_texts(table->class_name, NULL, (size_t)table->classes);
    copy->label = pick_ints(table->label, cases, copy->cases);
    copy->case_id = pick_texts(table->case_id, cases, copy->cases);
    copy->folds = table->folds;
    copy->fold = pick_ints(table->fold, cases, copy->cases);
    copy->fold_name = g_strdupv(table->fold_name);
    copy->fold_column = g_strdup(table->fold_column);
    copy->label_name = g_strdup(table->label_name);
    copy->id_name = g_strdup(table->id_name);
    copy->merged_label = g_strdupv(table->merged_label);
    copy->merged_class = g_strdupv(table->merged_class);
    g_hash_table_unref(copy->left_out);
    copy->left_out = g_hash_table_ref(table->left_out);
    return copy;
}
