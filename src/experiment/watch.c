/* Redesigns when a file changes. Files are polled, which also works on network drives. */
#include <string.h>

#include "base/error.h"
#include "base/grid.h"
#include "base/observer.h"
#include "base/text.h"
#include "experiment/experiment.h"

enum { POLL_MICROSECONDS = 100000, QUIET_POLLS = 5 };

static bool doze(const pz_observer *observer, pz_error *error) {
    g_usleep(POLL_MICROSECONDS);
    return pz_report_progress(observer, &(pz_progress){"", 1, 1, 0, ""}, error);
}

/* Returns once the files differ from `*stamp` and have been left alone for a while, and updates it. */
static bool await_change(const pz_design *design, char **stamp, const pz_observer *observer,
                         pz_error *error) {
    for (int quiet = -1; quiet < QUIET_POLLS;) {
        if (!doze(observer, error))
            return false;
        char *now = pz_design_stamp(design);
        quiet = strcmp(now, *stamp) != 0 ? 0 : quiet + (quiet >= 0);
        g_free(*stamp);
        *stamp = now;
    }
    return true;
}

/* Such a file may well parse, as a table with fewer cases or a shorter last number. */
static bool looks_cut_off(GBytes *before, GBytes *after) {
    size_t old_size = 0, size = 0;
    const char *old = g_bytes_get_data(before, &old_size), *new = g_bytes_get_data(after, &size);
    return (size < old_size && memcmp(old, new, size) == 0) ||
           (old[old_size - 1] == '\n' && new[size - 1] != '\n');
}

/* `doubted` holds the checksums of what was refused before: saving the same again shows that it was meant. */
static bool check_whole(const pz_experiment *last, const pz_experiment *next, GHashTable *doubted,
                        pz_error *error) {
    for (guint at = 0; at < MIN(last->contents->len, next->contents->len); at++)
        if (looks_cut_off(last->contents->pdata[at], next->contents->pdata[at]) &&
            g_hash_table_add(doubted, g_strdup(next->checksums->pdata[at])))
            return pz_fail(error, PZ_BAD_INPUT,
                           "%s looks half saved, as it stops short of its last version or of a line's end; "
                           "if it is whole, save it again",
                           (const char *)next->design->inputs->pdata[at]);
    return true;
}

static bool uses(const pz_arm *arm, const char *feature) {
    const pz_subset *best = pz_result_top(arm->result, 0);
    for (size_t q = 0; q < best->size; q++)
        if (strcmp(arm->result->table->feature_name[best->features[q]], feature) == 0)
            return true;
    return false;
}

static void name_missing(GString *out, const char *verb, const pz_arm *arm, const pz_arm *other) {
    const pz_subset *best = pz_result_top(arm->result, 0);
    for (size_t q = 0; q < best->size; q++) {
        const char *feature = arm->result->table->feature_name[best->features[q]];
        if (!uses(other, feature)) {
            pz_append_printable(g_string_append(out, verb), feature);
            verb = ", ";
        }
    }
}

static void describe_arm(GString *out, const pz_arm *before, const pz_arm *after) {
    g_string_append_printf(out, ": held-out accuracy from %s to %s, balanced from %s to %s",
                           pz_percent_text(pz_validation_accuracy(before->validation, false)).text,
                           pz_percent_text(pz_validation_accuracy(after->validation, false)).text,
                           pz_percent_text(pz_validation_accuracy(before->validation, true)).text,
                           pz_percent_text(pz_validation_accuracy(after->validation, true)).text);
    size_t length = out->len;
    name_missing(out, "; added ", after, before);
    name_missing(out, "; dropped ", before, after);
    g_string_append(out, out->len == length ? "; the same features\n" : "\n");
}

static char *describe_changes(const pz_experiment *last, const pz_experiment *next) {
    GString *out = g_string_new("");
    g_string_printf(out, "Redesigned on %zu cases (%zu before)\n", next->table->cases, last->table->cases);
    for (const pz_arm *after = next->arms; after < next->arms + next->arm_count; after++) {
        const pz_arm *before = last->arms, *end = before + last->arm_count;
        while (before < end && strcmp(before->name, after->name) != 0)
            before++;
        pz_append_printable(g_string_append(out, "  "), after->name);
        if (before < end)
            describe_arm(out, before, after);
        else
            g_string_append(out, ": a new arm\n");
    }
    return g_string_free(out, FALSE);
}

static bool redesign(const pz_experiment *last, pz_experiment *next, const pz_observer *observer,
                     pz_error *error) {
    if (!pz_experiment_run(next, observer, error))
        return false;
    next->changes = describe_changes(last, next);
    return pz_folder_save(next, error);
}

pz_experiment *pz_experiment_next(const pz_experiment *last, const pz_request *request,
                                  const pz_observer *observer, pz_error *error) {
    g_autofree char *stamp = g_strdup(last->stamp);
    g_autoptr(GHashTable) doubted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    pz_notify(observer, "Watching for changes; Ctrl-C stops.");
    while (await_change(last->design, &stamp, observer, error)) {
        pz_error cause;
        g_autoptr(pz_experiment) next = pz_experiment_open(request, observer, &cause);
        if (next && check_whole(last, next, doubted, &cause) && redesign(last, next, observer, &cause))
            return g_steal_pointer(&next);
        if (cause.status == PZ_INTERRUPTED) {
            pz_set_error(error, cause.status, "%s", cause.message);
            break;
        }
        pz_notify(observer, "Keeping the last results: %s.", cause.message);
    }
    return NULL;
}
