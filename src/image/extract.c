
#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/observer.h"
#include "base/options.h"
#include "base/output.h"
#include "base/parallel.h"
#include "image/measure.h"
#include "image/outputs.h"
#include "image/sheet.h"
#include "table/names.h"
#include "table/table.h"

/* Each thread holds an image twice while it is passed on, and a socket to each of two children. */
enum { MOST_THREADS = 64 };

typedef struct {
    pz_cases *cases;
    const pz_options *options;
    pz_codecs codecs[MOST_THREADS];
    atomic_size_t done;
    atomic_bool stopped;
    GAsyncQueue *finished;
} batch;

static void measure_entry(void *context, size_t index, int worker) {
    batch *work = context;
    pz_entry *entry = pz_entry_at(work->cases, index);
    if (!entry->problem && !atomic_load(&work->stopped))
        pz_measure(entry, work->options, &work->codecs[worker]);
    atomic_fetch_add(&work->done, 1);
}

static void *measure_entries(void *context) {
    batch *work = context;
    int threads = work->options->threads ? work->options->threads : pz_usable_threads();
    threads = MIN(threads, MOST_THREADS);
    for (int worker = 0; worker < threads; worker++)
        work->codecs[worker].threads = threads / (int)work->cases->entries->len;
    pz_parallel_for(threads, work->cases->entries->len, measure_entry, work);
    for (int worker = 0; worker < MOST_THREADS; worker++)
        pz_codecs_clear(&work->codecs[worker]);
    g_async_queue_push(work->finished, work);
    return NULL;
}

/* The caller's thread only watches, so that progress keeps its beat however long an image takes. */
static bool measure_all(pz_cases *cases, const pz_options *options, const pz_observer *observer,
                        pz_error *error) {
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    batch work = {.cases = cases, .options = options, .finished = finished};
    double start = pz_now();
    GThread *thread = g_thread_try_new("parzen", measure_entries, &work, NULL);
    if (!thread)
        measure_entries(&work);
    for (bool over = false; !over && !atomic_load(&work.stopped);) {
        over = g_async_queue_timeout_pop(finished, G_USEC_PER_SEC / 10) != NULL;
        pz_progress progress = {"images", (double)atomic_load(&work.done), cases->entries->len,
                                pz_now() - start, ""};
        atomic_store(&work.stopped, !pz_report_progress(observer, &progress, error));
    }
    if (thread)
        g_thread_join(thread);
    return !atomic_load(&work.stopped);
}

/* Names the cases for whose images the flag at `offset` in the measurement is set. */
static void report_about(const pz_cases *cases, size_t offset, const char *what,
                         const pz_observer *observer) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree bool *named = g_new0(bool, cases->cases->len);
    for (size_t e = 0; e < cases->entries->len; e++) {
        const pz_entry *entry = pz_entry_at(cases, e);
        const pz_case *one = pz_case_at(cases, entry->of);
        if (one->failed || named[entry->of] || !G_STRUCT_MEMBER(bool, &entry->measured, offset))
            continue;
        named[entry->of] = true;
        g_ptr_array_add(names, (gpointer)one->name);
    }
    g_autofree char *list = names->len ? pz_names_list((const char *const *)names->pdata, names->len) : NULL;
    if (list)
        pz_notify(observer, "%s: %s.", what, list);
}

static void report_doubts(const pz_cases *cases, const pz_observer *observer) {
    report_about(cases, offsetof(pz_measurement, soft), "Masks with soft edges were cut at half their height",
                 observer);
    report_about(cases, offsetof(pz_measurement, clipped),
                 "Outlines that reach past the image were cut at its edge", observer);
    report_about(
        cases, offsetof(pz_measurement, surrounds),
        "These masks may be inverted, as the region (all that is not 0) holds the image's four corners",
        observer);
    size_t nuclei = 0;
    for (size_t e = 0; e < cases->entries->len; e++) {
        const pz_entry *entry = pz_entry_at(cases, e);
        nuclei += pz_case_at(cases, entry->of)->failed ? 0 : entry->measured.nuclei;
    }
    if (nuclei)
        pz_notify(observer, "Parzen measured %zu %s.", nuclei, nuclei == 1 ? "nucleus" : "nuclei");
}

/* Marks and counts the cases that have a bad image: the mean of their others would be a different number. The
 * error repeats the first cause, for callers who show no notices. */
static size_t report_failures(pz_cases *cases, const pz_observer *observer, pz_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const char *first = NULL;
    for (size_t e = 0; e < cases->entries->len; e++) {
        const pz_entry *entry = pz_entry_at(cases, e);
        pz_case *one = pz_case_at(cases, entry->of);
        if (!entry->problem)
            continue;
        pz_notify(observer, "Case '%s' is left out (%s, line %zu): %s.", PZ_SHOWN(one->name), cases->shown,
                  entry->line, entry->problem);
        first = first ? first : entry->problem;
        if (!one->failed)
            g_ptr_array_add(names, (gpointer)one->name);
        one->failed = true;
    }
    g_autofree char *list = first ? pz_names_list((const char *const *)names->pdata, names->len) : NULL;
    if (first)
        pz_set_error(error, PZ_BAD_INPUT, "%u of %u cases could not be measured: %s (%s%s)", names->len,
                     cases->cases->len, list, names->len > 1 ? "the first: " : "", first);
    return names->len;
}

char *pz_extract(const char *cases, const char *output, const pz_options *options,
                 const pz_observer *observer, size_t *failed, pz_error *error) {
    g_autoptr(pz_options) defaults = options ? NULL : pz_options_new();
    options = options ? options : defaults;
    if (options->bins && options->bin_width > 0) {
        pz_set_error(error, PZ_BAD_INPUT, "give either --bins or --bin-width");
        return NULL;
    }
    g_autoptr(pz_cases) all =
        pz_codecs_available(error) ? pz_cases_read(cases, options, observer, error) : NULL;
    if (!all || !pz_check_modalities(all, error) || !pz_plan_outputs(all, output, options, error) ||
        !measure_all(all, options, observer, error))
        return NULL;
    *failed = report_failures(all, observer, error);
    if (*failed == all->cases->len)
        return NULL;
    report_doubts(all, observer);
    g_autofree char *csv = pz_feature_sheet(all, options, observer);
    return !output || pz_output_save(output, csv, strlen(csv), error) ? g_steal_pointer(&csv) : NULL;
}

/* The options that described the list's file and named its columns do not hold for the features. */
static pz_table *read_features(const char *path, const pz_options *options, pz_error *error) {
    g_autoptr(pz_options) reading = options ? pz_options_copy(options) : pz_options_new();
    reading->separator = reading->decimal = reading->header = 0;
    g_clear_pointer(&reading->encoding, g_free);
    g_clear_pointer(&reading->sheet, g_free);
    g_clear_pointer(&reading->id, g_free);
    if (reading->group && g_ascii_strcasecmp(reading->group, "none") != 0)
        pz_options_set(reading, "group", "patient", NULL);
    pz_options_set(reading, "label", "class", NULL);
    return pz_table_read(&path, 1, reading, error);
}

/* Returns `text` with the scratch file's name replaced. */
static char *renamed(const char *text, const char *scratch, const char *cases) {
    GString *copy = g_string_new(text);
    g_string_replace(copy, scratch, cases, 0);
    return g_string_free(copy, false);
}

/* The features go through the table reader, so that this table is the one that a search of the CSV gets. */
pz_table *pz_extract_table(const char *cases, const pz_options *options, const pz_observer *observer,
                           pz_error *error) {
    size_t failed = 0;
    g_autofree char *csv = pz_extract(cases, NULL, options, observer, &failed, error);
    if (!csv || failed)
        return NULL;
    int file = memfd_create("features", MFD_CLOEXEC);
    if (file < 0 || dprintf(file, "%s", csv) < 0) {
        pz_set_error(error, PZ_FAILED, "cannot hold the features: %s", g_strerror(errno));
        close(file);
        return NULL;
    }
    g_autofree char *scratch = g_strdup_printf("/proc/self/fd/%d", file);
    pz_error cause = {0};
    pz_table *table = read_features(scratch, options, &cause);
    close(file);
    if (!table) {
        g_autofree char *message = renamed(cause.message, scratch, cases);
        pz_set_error(error, cause.status, "%s", message);
        return NULL;
    }
    g_free(table->source);
    table->source = g_strdup(cases);
    for (guint n = 0; n < table->notices->len; n++) {
        g_autofree char *notice = table->notices->pdata[n];
        table->notices->pdata[n] = renamed(notice, scratch, cases);
    }
    return table;
}
