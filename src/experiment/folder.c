/* The folder of an experiment's results. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/output.h"
#include "experiment/experiment.h"
#include "model/model.h"
#include "page/page.h"
#include "report/result.h"
#include "report/validation.h"

typedef enum {
    RESOLVED,
    SUMMARY,
    ARMS,
    DIFFERENCES,
    VALIDATION,
    SPLITS,
    CASES,
    GROUPS,
    FEATURES,
    SELECTION,
    RANKING,
    MODEL,
    PAGE /* the report, or one of its files */
} file_kind;

/* From VALIDATION on, each arm has one, and its name follows the arm's and a dot. */
static const char *const file_names[] = {
    PZ_RESOLVED_NAME, "summary.json", "arms.csv",     "differences.csv", "validation.json", "splits.csv",
    "cases.csv",      "groups.csv",   "features.csv", "selection.json",  "ranking.csv",     "model"};

typedef struct {
    file_kind kind;
    const pz_arm *arm;
    const char *text; /* of a PAGE */
} source;

typedef struct {
    GPtrArray *names;
    GArray *sources;
    pz_chapter *chapters;
    pz_subject subject;
    pz_page page; /* empty until the experiment has run */
} listing;

static void listing_clear(listing *files) {
    g_ptr_array_unref(files->names);
    g_array_unref(files->sources);
    g_free(files->chapters);
    pz_page_clear(&files->page);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(listing, listing_clear)

static void add_file(listing *files, file_kind kind, const pz_arm *arm) {
    source from = {kind, arm};
    g_ptr_array_add(files->names, g_strconcat(arm ? arm->stem : "", arm ? "." : "", file_names[kind], NULL));
    g_array_append_val(files->sources, from);
}

/* Unless the page is `drawn`, every file that it might have is listed. */
static void add_page(listing *files, const pz_experiment *experiment, bool drawn) {
    files->chapters = g_new(pz_chapter, experiment->arm_count);
    for (int a = 0; a < experiment->arm_count; a++) {
        const pz_arm *arm = &experiment->arms[a];
        files->chapters[a] = (pz_chapter){arm->name, arm->stem, arm->result, arm->validation};
    }
    files->subject =
        (pz_subject){files->chapters, experiment->arm_count, experiment->shares, experiment->design->images};
    if (drawn)
        files->page = pz_page_of(&files->subject);
    g_autoptr(GPtrArray) names = drawn ? g_ptr_array_ref(files->page.names) : pz_page_names(&files->subject);
    for (guint at = 0; at <= names->len; at++) {
        source from = {PAGE, NULL, drawn && at ? files->page.texts->pdata[at - 1] : files->page.html};
        g_ptr_array_add(files->names, g_strdup(at ? names->pdata[at - 1] : "report.html"));
        g_array_append_val(files->sources, from);
    }
}

/* The resolved file comes first, so that a run that dies among the moves has claimed all of its files. */
static listing files_of(const pz_experiment *experiment, bool drawn) {
    listing files = {g_ptr_array_new_with_free_func(g_free), g_array_new(FALSE, FALSE, sizeof(source))};
    for (file_kind kind = RESOLVED; kind < VALIDATION; kind++)
        if (kind != DIFFERENCES || experiment->arm_count > 1)
            add_file(&files, kind, NULL);
    for (const pz_arm *arm = experiment->arms; arm < experiment->arms + experiment->arm_count; arm++)
        for (file_kind kind = VALIDATION; kind <= MODEL; kind++)
            if ((kind != GROUPS || experiment->table->groups) &&
                (kind != MODEL || arm->recipe.options->classifier == PZ_CLASSIFIER_PNN))
                add_file(&files, kind, arm);
    add_page(&files, experiment, drawn);
    return files;
}

static char *model_of(const pz_experiment *experiment, const pz_arm *arm, size_t *size, pz_error *error) {
    const pz_subset *best = pz_result_top(arm->result, 0);
    pz_validated validated = {experiment->scheme.text, pz_validation_accuracy(arm->validation, false),
                              pz_validation_accuracy(arm->validation, true)};
    pz_model *model = pz_model_new(experiment->table, best->features, best->size, best->sigma,
                                   arm->recipe.options, &validated, error);
    char *bytes = model ? pz_model_encode(model, size) : NULL;
    pz_model_free(model);
    return bytes;
}

static char *text_of(const pz_experiment *experiment, source from, const listing *files) {
    switch (from.kind) {
    case RESOLVED:
        return pz_experiment_resolved(experiment, files->names);
    case SUMMARY:
        return pz_experiment_report(experiment, PZ_FORMAT_JSON);
    case ARMS:
        return pz_experiment_report(experiment, PZ_FORMAT_CSV);
    case DIFFERENCES:
        return pz_experiment_differences_csv(experiment);
    case VALIDATION:
        return pz_validation_json(from.arm->validation);
    case SPLITS:
        return pz_validation_splits_csv(from.arm->validation);
    case CASES:
        return pz_validation_cases_csv(from.arm->validation);
    case GROUPS:
        return pz_validation_groups_csv(from.arm->validation);
    case FEATURES:
        return pz_validation_features_csv(from.arm->validation);
    case PAGE:
        return g_strdup(from.text);
    case SELECTION:
        return pz_result_json(from.arm->result);
    default:
        return pz_result_csv(from.arm->result);
    }
}

static bool is_input(const pz_design *design, const char *path) {
    bool found = pz_same_file(design->path, path);
    for (guint at = 0; at < design->inputs->len; at++)
        found |= pz_same_file(design->inputs->pdata[at], path);
    return found;
}

static bool is_listed(GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

/* What the last run in the folder wrote. */
static GPtrArray *earlier_files(const char *folder) {
    g_autofree char *path = g_build_filename(folder, PZ_RESOLVED_NAME, NULL);
    g_autoptr(pz_design) earlier = pz_design_read(path, NULL, NULL);
    return earlier ? g_ptr_array_ref(earlier->files) : g_ptr_array_new();
}

/* The folder need not exist yet. */
static bool check_writable(const char *folder, pz_error *error) {
    g_autofree char *existing = g_strdup(folder);
    while (access(existing, F_OK) != 0 && errno == ENOENT && strcmp(existing, ".") != 0) {
        char *parent = g_path_get_dirname(existing);
        g_free(existing);
        existing = parent;
    }
    g_autofree char *inside = g_build_filename(existing, ".", NULL);
    return (*folder && access(inside, W_OK) == 0) ||
           pz_fail(error, PZ_BAD_INPUT, "cannot write to the folder '%s': %s", folder,
                   g_strerror(*folder ? errno : ENOENT));
}

bool pz_folder_check(const pz_experiment *experiment, pz_error *error) {
    g_auto(listing) files = files_of(experiment, false);
    g_autoptr(GPtrArray) earlier = earlier_files(experiment->output);
    for (guint at = 0; at < files.names->len; at++) {
        g_autofree char *path = g_build_filename(experiment->output, files.names->pdata[at], NULL);
        if (is_input(experiment->design, path))
            return pz_fail(error, PZ_BAD_INPUT,
                           "%s is an input, and would be replaced; name another folder with -o", path);
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !is_listed(earlier, files.names->pdata[at]))
            return pz_fail(error, PZ_BAD_INPUT,
                           "%s is not from an earlier run, and would be replaced; move it, or name another "
                           "folder with -o",
                           path);
    }
    const pz_design *design = experiment->design;
    return check_writable(experiment->output, error) &&
           (!design->options->report ||
            pz_page_check_path(&files.subject, design->options->report,
                               (const char *const *)design->inputs->pdata, design->inputs->len, error));
}

static bool write_file(const pz_experiment *experiment, const listing *files, guint at, const char *staging,
                       pz_error *error) {
    source from = g_array_index(files->sources, source, at);
    size_t size = 0;
    g_autofree char *bytes =
        from.kind == MODEL ? model_of(experiment, from.arm, &size, error) : text_of(experiment, from, files);
    if (!bytes)
        return false;
    g_autofree char *path = g_build_filename(staging, files->names->pdata[at], NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, bytes, from.kind == MODEL ? (gssize)size : -1,
                                    G_FILE_SET_CONTENTS_DURABLE, 0666, &cause) ||
           pz_fail(error, PZ_FAILED, "cannot write to %s: %s", experiment->output, cause->message);
}

static void remove_stale(const pz_experiment *experiment, const GPtrArray *earlier, GPtrArray *names) {
    for (guint at = 0; at < earlier->len; at++) {
        g_autofree char *path = g_build_filename(experiment->output, earlier->pdata[at], NULL);
        if (!is_listed(names, earlier->pdata[at]) && !is_input(experiment->design, path))
            g_unlink(path);
    }
}

bool pz_folder_save(const pz_experiment *experiment, pz_error *error) {
    g_auto(listing) files = files_of(experiment, true);
    g_autoptr(GPtrArray) earlier = earlier_files(experiment->output);
    g_autofree char *staging = g_build_filename(experiment->output, ".writing-XXXXXX", NULL);
    if (!pz_folder_check(experiment, error))
        return false;
    if (g_mkdir_with_parents(experiment->output, 0777) != 0 || !g_mkdtemp(staging))
        return pz_fail(error, PZ_FAILED, "cannot write to %s: %s", experiment->output, g_strerror(errno));
    bool saved = true;
    for (guint at = 0; saved && at < files.names->len; at++)
        saved = write_file(experiment, &files, at, staging, error);
    for (guint at = 0; at < files.names->len; at++) {
        g_autofree char *from = g_build_filename(staging, files.names->pdata[at], NULL);
        g_autofree char *to = g_build_filename(experiment->output, files.names->pdata[at], NULL);
        saved = saved && (g_rename(from, to) == 0 ||
                          pz_fail(error, PZ_FAILED, "cannot replace %s: %s", to, g_strerror(errno)));
        if (!saved)
            g_unlink(from);
    }
    g_rmdir(staging);
    if (saved)
        remove_stale(experiment, earlier, files.names);
    const char *copy = experiment->design->options->report;
    return saved && (!copy || pz_page_write(&files.subject, copy, error));
}
