/* Saved checkpoints are found by this, so it must not change between releases. Options at their defaults
 * are left out, so that adding one changes nothing. */
#include <math.h>
#include <string.h>

#include "engine/checkpoint.h"

static void add_text(GChecksum *fingerprint, const char *text) {
    g_checksum_update(fingerprint, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void add_integers(GChecksum *fingerprint, const char *name, const int *values, size_t count) {
    add_text(fingerprint, name);
    if (values)
        g_checksum_update(fingerprint, (const guchar *)values, (gssize)(count * sizeof *values));
}

static void add_table(GChecksum *fingerprint, const pz_table *table) {
    g_autofree double *plain = g_new(double, table->cases);
    for (size_t f = 0; f < table->features; f++) {
        for (size_t i = 0; i < table->cases; i++) /* NaN has many spellings */
            plain[i] = isnan(table->column[f][i]) ? INFINITY : table->column[f][i];
        add_text(fingerprint, table->feature_name[f]);
        g_checksum_update(fingerprint, (const guchar *)plain, (gssize)(table->cases * sizeof *plain));
    }
    for (int c = 0; c < table->classes; c++)
        add_text(fingerprint, table->class_name[c]);
    add_integers(fingerprint, "labels", table->label, table->cases);
    add_integers(fingerprint, "groups", table->group, table->cases);
    add_integers(fingerprint, "folds", table->fold, table->cases);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void pz_fingerprint(GChecksum *fingerprint, const char *command, const pz_table *table,
                    const pz_options *options) {
    add_text(fingerprint, command);
    add_table(fingerprint, table);
    g_autoptr(pz_options) defaults = pz_options_new();
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++) {
        if (!(option->topic & (PZ_TOPIC_MODEL | PZ_TOPIC_SEARCH | PZ_TOPIC_SELECTION | PZ_TOPIC_VALIDATION)))
            continue;
        g_autofree char *value = pz_options_get(options, option->name);
        g_autofree char *usual = pz_options_get(defaults, option->name);
        if (g_strcmp0(value, usual) != 0)
            g_ptr_array_add(settings, g_strconcat(option->name, "=", value, NULL));
    }
    g_ptr_array_sort(settings, compare_texts);
    for (guint s = 0; s < settings->len; s++)
        add_text(fingerprint, settings->pdata[s]);
}
