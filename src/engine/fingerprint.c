/* Saved checkpoints are found by this, so it must not change between releases. Options at their defaults
 * are left out, so that adding one changes nothing. */
#include <string.h>

#include "engine/checkpoint.h"

static void add_text(GChecksum *fingerprint, const char *text) {
    g_checksum_update(fingerprint, (const guchar *)text, (gssize)strlen(text) + 1);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GChecksum *pz_fingerprint_new(const char *command, const pz_table *table, const pz_options *options) {
    GChecksum *fingerprint = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *values = pz_table_checksum(table);
    add_text(fingerprint, command);
    add_text(fingerprint, values);
    pz_fingerprint_add(fingerprint, options);
    return fingerprint;
}

void pz_fingerprint_add(GChecksum *fingerprint, const pz_options *options) {
    add_text(fingerprint, "options");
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
