/* Redesigns when a file changes. Files are polled, which also works on network drives. */
#include <string.h>

#include "base/error.h"
#include "base/grid.h"
#include "base/observer.h"
#include "base/text.h"
#include "experiment/experiment.h"

enum { POLL_MICROSECONDS = 100000, QUIET_POLLS = 5 };

typedef struct {
    const pz_observer *observer;
    double deadline;
    pz_design *design; /* the file as it last could be read, which names the tables to watch */
    char *stamp;
    GHashTable *doubted; /* the checksum of an input that was refused -> that input's line of the stamp */
} watcher;

static void watcher_clear(watcher *watch) {
    pz_design_free(watch->design);
    g_free(watch->stamp);
    g_hash_table_unref(watch->doubted);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(watcher, watcher_clear)

static bool doze(const watcher *watch, pz_error *error) {
    g_usleep(POLL_MICROSECONDS);
    return pz_report_progress(watch->observer, &(pz_progress){"", 1, 1, 0, ""}, error) &&
           (pz_now() < watch->deadline || pz_fail(error, PZ_INTERRUPTED, "stopped at the time limit"));
}

/* Returns once the files differ from the stamp and have been left alone for a while. */
static bool await_change(watcher *watch, const pz_design *design, pz_error *error) {
    for (int quiet = -1; quiet < QUIET_POLLS;) {
        if (!doze(watch, error))
            return false;
        char *now = pz_design_stamp(design);
        quiet = strcmp(now, watch->stamp) != 0 ? 0 : quiet + (quiet >= 0);
        g_free(watch->stamp);
        watch->stamp = now;
    }
    return true;
}

/* The file may now name a table that is missing or broken, whose mending must be noticed. */
static void follow_file(watcher *watch, const pz_request *request) {
    pz_design *design = pz_design_read(request->path, request->given, NULL);
    if (!design)
        return;
    pz_design_free(watch->design);
    g_free(watch->stamp);
    watch->design = design;
    watch->stamp = pz_design_stamp(design);
}

/* Such a file may well parse, as a table with fewer cases or a shorter last number. */
static bool looks_cut_off(GBytes *before, GBytes *after) {
    size_t old_size = 0, size = 0, line = 1;
    const char *old = g_bytes_get_data(before, &old_size), *new = g_bytes_get_data(after, &size);
    while (line < size && new[size - line - 1] != '\n')
        line++;
    const char *last_line = new + size - line;
    return (old[old_size - 1] == '\n' && new[size - 1] != '\n') ||
           (size < old_size &&
            (memcmp(old, new, size) == 0 || (memmem(old, old_size, last_line, line) &&
                                             memcmp(old + old_size - line, last_line, line) != 0)));
}

/* Saving the same contents again shows that they were meant; saving another file does not. */
static bool check_whole(const watcher *watch, const pz_experiment *last, const pz_experiment *next,
                        pz_error *error) {
    g_auto(GStrv) stamps = g_strsplit(next->stamp, "\n", -1);
    for (guint at = 0, before = 0; at < next->contents->len; at++) {
        const char *path = next->design->inputs->pdata[at], *checksum = next->checksums->pdata[at];
        const char *refused = g_hash_table_lookup(watch->doubted, checksum);
        if ((refused && strcmp(refused, stamps[at + 1]) != 0) ||
            !g_ptr_array_find_with_equal_func(last->design->inputs, path, g_str_equal, &before) ||
            !looks_cut_off(last->contents->pdata[before], next->contents->pdata[at]))
            continue;
        g_hash_table_insert(watch->doubted, g_strdup(checksum), g_strdup(stamps[at + 1]));
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s looks half saved, as it stops short of its last version or of a line's end; "
                       "if it is whole, save it again",
                       path);
    }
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

static bool redesign(const watcher *watch, const pz_experiment *last, pz_experiment *next, pz_error *error) {
    next->design->options->time_limit = MAX(watch->deadline - pz_now(), G_MINDOUBLE);
    if (!check_whole(watch, last, next, error) || !pz_experiment_run(next, watch->observer, error))
        return false;
    next->changes = describe_changes(last, next);
    return pz_folder_save(next, error);
}

pz_experiment *pz_experiment_next(const pz_experiment *last, const pz_request *request, double deadline,
                                  const pz_observer *observer, pz_error *error) {
    g_auto(watcher) watch = {observer, deadline, NULL, g_strdup(last->stamp),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    pz_notify(observer, "Watching for changes; Ctrl-C stops.");
    while (await_change(&watch, watch.design ? watch.design : last->design, error)) {
        pz_error cause;
        follow_file(&watch, request);
        g_autoptr(pz_experiment) next = pz_experiment_open(request, observer, &cause);
        if (next && redesign(&watch, last, next, &cause))
            return g_steal_pointer(&next);
        if (cause.status == PZ_INTERRUPTED) {
            pz_set_error(error, cause.status, "%s", cause.message);
            break;
        }
        pz_notify(observer, "Keeping the last results: %s.", cause.message);
    }
    return NULL;
}
