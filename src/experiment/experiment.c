#include "experiment/experiment.h"

#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/observer.h"
#include "base/text.h"
#include "study/select.h"
#include "table/names.h"

static void append_stamp(GString *stamp, const char *path) {
    struct stat facts = {0};
    stat(path, &facts);
    g_string_append_printf(stamp, "%ju %jd %jd.%ld\n", (uintmax_t)facts.st_ino, (intmax_t)facts.st_size,
                           (intmax_t)facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
}

char *pz_design_stamp(const pz_design *design) {
    GString *stamp = g_string_new("");
    append_stamp(stamp, design->path);
    for (guint at = 0; at < design->inputs->len; at++)
        append_stamp(stamp, design->inputs->pdata[at]);
    return g_string_free(stamp, FALSE);
}

static bool sum_inputs(pz_experiment *experiment, pz_error *error) {
    const pz_design *design = experiment->design;
    for (guint at = 0; at < design->inputs->len; at++) {
        char *bytes = NULL;
        size_t size = 0;
        g_autoptr(GError) cause = NULL;
        if (!g_file_get_contents(design->inputs->pdata[at], &bytes, &size, &cause))
            return pz_fail(error, PZ_BAD_INPUT, "%s", cause->message);
        g_autoptr(GBytes) contents = g_bytes_new_take(bytes, size);
        g_ptr_array_add(experiment->checksums, g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents));
        if (design->options->watch)
            g_ptr_array_add(experiment->contents, g_steal_pointer(&contents));
    }
    g_autofree char *stamp = pz_design_stamp(design);
    return strcmp(stamp, experiment->stamp) == 0 ||
           pz_fail(error, PZ_FAILED, "%s changed while it was read", experiment->table->source);
}

static bool read_table(pz_experiment *experiment, const pz_observer *observer, pz_error *error) {
    const pz_design *design = experiment->design;
    pz_options options = *design->options;
    if (options.dry_run)
        options.overlays = options.save_masks = NULL;
    experiment->stamp = pz_design_stamp(design);
    experiment->table = design->images ? pz_extract_table(design->inputs->pdata[0], &options, observer, error)
                                       : pz_table_read((const char *const *)design->inputs->pdata,
                                                       design->inputs->len, &options, error);
    if (!experiment->table || !sum_inputs(experiment, error))
        return false;
    for (guint at = 0; at < experiment->table->notices->len; at++)
        pz_notify(observer, "%s", pz_table_notice(experiment->table, at));
    experiment->values_checksum = pz_table_checksum(experiment->table);
    if (design->values_checksum && strcmp(design->values_checksum, experiment->values_checksum) != 0)
        pz_notify(observer, "The table is not the one whose checksum %s records, so the numbers may differ.",
                  design->path);
    if (design->version && strcmp(design->version, pz_version()) != 0)
        pz_notify(observer, "Parzen %s wrote %s; this is %s.", design->version, design->path, pz_version());
    return true;
}

static bool plan_arms(pz_experiment *experiment, const char *path, const pz_observer *observer,
                      pz_error *error) {
    const GArray *arms = experiment->design->arms;
    experiment->arms = g_new0(pz_arm, arms->len);
    for (const pz_arm_design *design = (const pz_arm_design *)arms->data;
         experiment->arm_count < (int)arms->len; design++) {
        pz_arm *arm = &experiment->arms[experiment->arm_count++];
        pz_error cause;
        *arm = (pz_arm){.name = design->name, .stem = design->stem};
        if (pz_recipe_init(&arm->recipe, experiment->table, design->options, observer, &cause))
            continue;
        return design->line ? pz_fail(error, cause.status, "%s:%d: arm '%s': %s", path, design->line,
                                      PZ_SHOWN(arm->name), cause.message)
                            : pz_fail(error, cause.status, "%s: %s", path, cause.message);
    }
    return true;
}

/* The working directory is the default, since an example may lie where nothing can be written. */
static char *output_for(const pz_request *request, const pz_design *design) {
    if (request->output || design->output)
        return g_strdup(request->output ? request->output : design->output);
    g_autofree char *name = g_path_get_basename(design->path);
    char *dot = strrchr(name, '.');
    return g_strdup_printf("%.*s-results", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)),
                           name);
}

pz_experiment *pz_experiment_open(const pz_request *request, const pz_observer *observer, pz_error *error) {
    pz_design *design = pz_design_read(request->path, request->given, error);
    if (!design)
        return NULL;
    g_autoptr(pz_experiment) experiment = g_new(pz_experiment, 1);
    *experiment = (pz_experiment){
        .design = design,
        .output = output_for(request, design),
        .checksums = g_ptr_array_new_with_free_func(g_free),
        .contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
        .shares = g_array_new(FALSE, FALSE, sizeof(pz_share)),
    };
    bool ready = read_table(experiment, observer, error) &&
                 plan_arms(experiment, request->path, observer, error) &&
                 pz_scheme_init(&experiment->scheme, experiment->table, design->options, observer, error) &&
                 pz_folder_check(experiment, error);
    return ready ? g_steal_pointer(&experiment) : NULL;
}

void pz_experiment_free(pz_experiment *experiment) {
    if (!experiment)
        return;
    for (pz_arm *arm = experiment->arms; experiment->arm_count-- > 0; arm++) {
        pz_recipe_clear(&arm->recipe);
        pz_validation_free(arm->validation);
        pz_result_free(arm->result);
    }
    g_free(experiment->arms);
    pz_table_free(experiment->table);
    pz_design_free(experiment->design);
    g_ptr_array_unref(experiment->checksums);
    g_ptr_array_unref(experiment->contents);
    g_array_unref(experiment->shares);
    g_free(experiment->output);
    g_free(experiment->stamp);
    g_free(experiment->values_checksum);
    g_free(experiment->changes);
    g_free(experiment);
}

double pz_arm_searches(const pz_experiment *experiment, const pz_arm *arm) {
    return pz_validation_searches(&arm->recipe, &experiment->scheme) + arm->recipe.sigmas->len;
}

bool pz_experiment_run(pz_experiment *experiment, const pz_observer *observer, pz_error *error) {
    pz_arm *end = experiment->arms + experiment->arm_count;
    double searches = 0;
    g_autoptr(GChecksum) fingerprint =
        pz_fingerprint_new("run", experiment->table, experiment->design->options);
    for (const pz_arm *arm = experiment->arms; arm < end; arm++) {
        searches += pz_arm_searches(experiment, arm);
        pz_fingerprint_add(fingerprint, arm->recipe.options);
    }
    pz_notify(observer, "Validating %d arm%s by %s, in %s searches.", experiment->arm_count,
              experiment->arm_count > 1 ? "s" : "", experiment->scheme.text,
              pz_count_text((uint64_t)searches).text);
    g_autoptr(pz_crew) crew =
        pz_crew_new(experiment->design->options, fingerprint, searches, observer, error);
    if (!crew)
        return false;
    for (pz_arm *arm = experiment->arms; arm < end; arm++) {
        crew->remark = experiment->arm_count > 1 ? arm->name : "";
        arm->validation = pz_validate_on(crew, &arm->recipe, &experiment->scheme, error);
        arm->result = arm->validation ? pz_select_on(crew, &arm->recipe, error) : NULL;
        if (!arm->result)
            return false;
    }
    pz_checkpoint_finish(crew->checkpoint);
    pz_shares_add(experiment->shares, crew->pool);
    experiment->seconds = pz_now() - crew->began;
    return true;
}

static bool deliver_report(char *report, const pz_delivery *delivery, pz_error *error) {
    bool delivered = !delivery || delivery->report(delivery->context, report, error);
    g_free(report);
    return delivered;
}

bool pz_run(const char *path, const char *const *given, const char *output, const pz_delivery *delivery,
            const pz_observer *observer, pz_error *error) {
    pz_request request = {path, given, output};
    pz_format format = delivery ? delivery->format : PZ_FORMAT_TEXT;
    g_autoptr(pz_experiment) experiment = pz_experiment_open(&request, observer, error);
    if (!experiment)
        return false;
    if (experiment->design->options->dry_run) {
        g_autofree double *seconds = g_new(double, experiment->arm_count);
        return pz_experiment_estimate(experiment, seconds, observer, error) &&
               deliver_report(pz_experiment_plan(experiment, seconds, format), delivery, error);
    }
    double limit = experiment->design->options->time_limit,
           deadline = limit > 0 ? pz_now() + limit : G_MAXDOUBLE;
    if (!pz_experiment_run(experiment, observer, error) || !pz_folder_save(experiment, error))
        return false;
    while (experiment && deliver_report(pz_experiment_report(experiment, format), delivery, error)) {
        if (!experiment->design->options->watch)
            return true;
        pz_experiment *next = pz_experiment_next(experiment, &request, deadline, observer, error);
        pz_experiment_free(experiment);
        experiment = next;
    }
    return false;
}
