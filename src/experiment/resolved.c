/* Writes an experiment file with every setting spelled out. libconfig's own writer rounds numbers. */
#include <string.h>

#include "experiment/experiment.h"
#include "experiment/syntax.h"

static void add_text(GString *out, const char *indent, const char *key, const char *text) {
    if (!text)
        return;
    g_string_append_printf(out, "%s%s = ", indent, key);
    pz_config_append_string(out, text);
    g_string_append(out, ";\n");
}

static void add_list(GString *out, const char *indent, const char *key, const GPtrArray *texts) {
    g_string_append_printf(out, "%s%s = [", indent, key);
    for (guint at = 0; at < texts->len; at++) {
        g_string_append_printf(out, "%s\n%s    ", at ? "," : "", indent);
        pz_config_append_string(out, texts->pdata[at]);
    }
    g_string_append_printf(out, "\n%s];\n", indent);
}

/* `topics` are those of the options that all arms share, or 0 for an arm's own. */
static void add_options(GString *out, const char *indent, const pz_options *options, unsigned topics) {
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++) {
        bool wanted = pz_arm_may_set(option) ? !topics : option->topic & topics;
        g_autofree char *value = wanted ? pz_options_get(options, option->name) : NULL;
        pz_value_kind kind = pz_option_kind(option->name);
        bool number = strcmp(option->name, "sigma") == 0
                          ? !options->sigmas
                          : kind == PZ_VALUE_INTEGER || kind == PZ_VALUE_NUMBER;
        if (value && (number || kind == PZ_VALUE_SWITCH))
            g_string_append_printf(out, "%s%s = %s;\n", indent, option->name, value);
        else
            add_text(out, indent, option->name, value);
    }
}

static void add_shared(GString *out, const pz_experiment *experiment) {
    const pz_design *design = experiment->design;
    const pz_scheme *scheme = &experiment->scheme;
    pz_options options = *design->options;
    options.folds = experiment->table->folds || scheme->holdout > 0 ? 0 : scheme->folds;
    options.devices = options.devices ? options.devices : "auto";
    options.repeats = scheme->repeats;
    options.positive = scheme->positive < 0 ? NULL : experiment->table->class_name[scheme->positive];
    if (design->inputs->len > 1)
        add_list(out, "", "tables", design->inputs);
    else
        add_text(out, "", design->images ? "images" : "table", design->inputs->pdata[0]);
    add_options(out, "", &options,
                PZ_TOPIC_TABLE | PZ_TOPIC_SEARCH | PZ_TOPIC_VALIDATION | PZ_TOPIC_DEVICES |
                    (design->images ? PZ_TOPIC_EXTRACT : 0));
}

static void add_arms(GString *out, const pz_experiment *experiment) {
    g_string_append(out, "\narms = (");
    for (int a = 0; a < experiment->arm_count; a++) {
        const pz_arm *arm = &experiment->arms[a];
        const pz_options *options = g_array_index(experiment->design->arms, pz_arm_design, a).options;
        g_string_append(out, a ? ",\n    {\n" : "\n    {\n");
        add_text(out, "        ", "name", arm->name);
        add_options(out, "        ", options, 0);
        if (!options->max_size && options->method != PZ_METHOD_NONE)
            g_string_append_printf(out,
                                   "        # Each training part has its own default max-size, at most %d.\n",
                                   arm->recipe.plan.max_size);
        g_string_append(out, "    }");
    }
    g_string_append(out, "\n);\n");
}

static void add_record(GString *out, const pz_experiment *experiment, const GPtrArray *files) {
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func(g_free);
    for (guint d = 0; d < experiment->shares->len; d++) {
        const pz_device *device = &g_array_index(experiment->shares, pz_share, d).device;
        g_ptr_array_add(devices, g_strdup_printf("%s:%d %s (%s)", device->backend->name, device->index,
                                                 device->name, device->detail));
    }
    g_string_append_printf(out, "\nrecord = {\n    format = %d;\n", PZ_RESOLVED_FORMAT);
    add_text(out, "    ", "version", pz_version());
    add_text(out, "    ", "label", experiment->table->label_name);
    add_text(out, "    ", "group", experiment->table->group_name);
    add_list(out, "    ", "devices", devices);
    add_list(out, "    ", "input-sha256", experiment->checksums);
    add_text(out, "    ", "values-sha256", experiment->values_checksum);
    add_list(out, "    ", "files", files);
    g_string_append(out, "};\n");
}

char *pz_experiment_resolved(const pz_experiment *experiment, const GPtrArray *files) {
    GString *out = g_string_new("# Every setting of the experiment in this folder. 'parzen run' on this file "
                                "gives the same numbers.\n\n");
    add_shared(out, experiment);
    add_arms(out, experiment);
    add_record(out, experiment, files);
    return g_string_free(out, FALSE);
}
