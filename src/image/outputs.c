#include "image/outputs.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/options.h"
#include "base/output.h"

static void add_input(GHashTable *inputs, const char *path) {
    char *identity = pz_file_identity(path);
    if (identity)
        g_hash_table_add(inputs, identity);
    if (identity && g_str_has_suffix(path, ".hdr")) { /* NIfTI's voxels lie beside it */
        g_autofree char *voxels = g_strdup_printf("%.*s.img", (int)strlen(path) - 4, path);
        if ((identity = pz_file_identity(voxels)))
            g_hash_table_add(inputs, identity);
    }
}

static bool spares_inputs(GHashTable *inputs, const char *path, pz_error *error) {
    g_autofree char *identity = pz_file_identity(path);
    return !identity || !g_hash_table_contains(inputs, identity) ||
           pz_fail(error, PZ_BAD_INPUT, "%s is one of the inputs; write somewhere else", path);
}

static bool make_folder(const char *path, pz_error *error) {
    return !path || (g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK) == 0) ||
           pz_fail(error, PZ_BAD_INPUT, "cannot write in the folder %s: %s", path, g_strerror(errno));
}

/* The case and modality as a safe file name, numbered from its second use on. `uses` ignores letter case, as
 * some file systems do. A dot never survives, so a numbered name cannot be another case's own. */
static char *stem_for(const pz_cases *cases, const pz_entry *entry, GHashTable *uses) {
    enum { LONGEST = 180 };
    g_autofree char *name = g_strjoin("_", pz_case_at(cases, entry->of)->name, entry->modality, NULL);
    GString *stem = g_string_new("");
    for (const char *at = name; *at && stem->len < LONGEST; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(stem,
                                g_unichar_isalnum(letter) || (letter == '-' && at > name) ? letter : '_');
    }
    char *key = g_utf8_casefold(stem->str, -1);
    unsigned use = GPOINTER_TO_UINT(g_hash_table_lookup(uses, key)) + 1;
    g_hash_table_replace(uses, key, GUINT_TO_POINTER(use));
    if (use > 1)
        g_string_append_printf(stem, ".%u", use);
    return g_string_free(stem, false);
}

bool pz_plan_outputs(pz_cases *cases, const char *table, const pz_options *options, pz_error *error) {
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_input(inputs, cases->source);
    for (size_t e = 0; e < cases->entries->len; e++) {
        add_input(inputs, pz_entry_at(cases, e)->image);
        add_input(inputs, pz_entry_at(cases, e)->mask);
    }
    for (size_t e = 0; e < cases->entries->len; e++) {
        pz_entry *entry = pz_entry_at(cases, e);
        g_autofree char *stem = stem_for(cases, entry, uses);
        if (options->overlays)
            entry->overlay = pz_cases_text(cases, "%s/%s_overlay.png", options->overlays, stem);
        if (options->save_masks)
            entry->saved_mask = pz_cases_text(cases, "%s/%s_%s.png", options->save_masks, stem,
                                              options->nuclei ? "nuclei" : "region");
        if (!spares_inputs(inputs, entry->overlay, error) || !spares_inputs(inputs, entry->saved_mask, error))
            return false;
    }
    return spares_inputs(inputs, table, error) && make_folder(options->overlays, error) &&
           make_folder(options->save_masks, error) && (!table || pz_output_check(table, NULL, error));
}
