/* What was done, in sentences and as options, and on which devices. */
#include <string.h>

#include "page/parts.h"

enum { CLASSES_NAMED = 30 };

char *pz_without_folders(const pz_table *table, const char *text) {
    g_auto(GStrv) paths = g_strsplit(table->source, " + ", -1);
    GString *out = g_string_new(text);
    for (char **path = paths; *path; path++)
        if (strchr(*path, '/'))
            g_string_replace(out, *path, strrchr(*path, '/') + 1, 0);
    return g_string_free(out, FALSE);
}

static void say_table(const pz_writer *writer) {
    const pz_table *table = writer->table;
    g_autofree char *source = pz_without_folders(table, table->source);
    GString *out = writer->out;
    pz_say(out, "The data (%s) were %s cases with %s feature%s, in %d classes", source, COUNT(table->cases),
           COUNT(table->features), PLURAL(table->features), table->classes);
    for (int c = 0; table->classes <= CLASSES_NAMED && c < table->classes; c++) {
        pz_element(g_string_append(out, c ? ", " : ": "), "bdi", "%s", table->class_name[c]);
        pz_say(out, " (%s)", COUNT(writer->class_size[c]));
    }
    if (table->groups)
        pz_say(out, ". They formed %s groups by '%s', and a group was always held out whole",
               COUNT(table->groups), table->group_name);
    pz_say(out, ". Any missing value was replaced by its feature's median. The analysis used Parzen %s. ",
           pz_version());
}

static void say_search(GString *out, const pz_options *options, const pz_plan *plan) {
    static const char *const methods[] = {"exhaustive search", "sequential forward selection",
                                          "sequential backward selection", "floating forward selection",
                                          "floating backward selection"};
    int pool = options->prefilter ? MIN(options->prefilter, plan->features) : plan->features;
    if (pool < plan->features)
        pz_say(out,
               "A prefilter kept the %d of %s features that best combined a strong rank test with low "
               "correlation. ",
               pool, COUNT(plan->features));
    if (options->method == PZ_METHOD_NONE || plan->max_size == 0) {
        pz_say(out, "There was no search: the features were scored together by ");
        return;
    }
    pz_say(out, "Subsets of %d", plan->min_size);
    if (plan->max_size > plan->min_size)
        pz_say(out, " to %d", plan->max_size);
    pz_say(out, " feature%s, from a pool of %s, were chosen by %s", PLURAL(plan->max_size),
           COUNT(pool + plan->kept), methods[options->method]);
    if (plan->kept)
        pz_say(out, ", with %d kept in every subset", plan->kept);
    pz_say(out, ". They were ranked by ");
}

static void say_classifier(GString *out, const pz_options *options) {
    static const char *const scales[] = {"features scaled by their standard deviation",
                                         "features scaled by half their range", "unscaled features"};
    const char *priors = options->priors == PZ_PRIORS_EQUAL ? "equal" : "empirical";
    const char *scale = scales[options->scale];
    g_autofree char *sigma = pz_options_get(options, "sigma");
    if (options->classifier == PZ_CLASSIFIER_PNN)
        pz_say(out, "a probabilistic neural network (Gaussian kernel, sigma %s%s, %s priors, %s)",
               strpbrk(sigma, ",:") ? "chosen by the same score from " : "", sigma, priors, scale);
    else if (options->classifier == PZ_CLASSIFIER_KNN)
        pz_say(out, "a nearest-neighbour classifier (k = %d, %s)", options->neighbours, scale);
    else if (options->classifier != PZ_CLASSIFIER_SVM)
        pz_say(out, "a %s classifier (%s priors, ridge %s)",
               options->classifier == PZ_CLASSIFIER_LDA ? "linear discriminant" : "quadratic Bayes", priors,
               NUMBER("%g", options->ridge));
    else if (options->kernel == PZ_KERNEL_RBF)
        pz_say(out, "a support vector machine (LIBSVM, C = 1, RBF kernel, %s)", scale);
    else
        pz_say(out, "a support vector machine (LIBSVM, C = 1, polynomial kernel of degree %d, %s)",
               options->degree, scale);
}

static const pz_plan *plan_of(const pz_chapter *chapter) {
    return chapter->result ? &chapter->result->plan : &chapter->validation->plan;
}

static void say_design(const pz_writer *writer, const pz_chapter *chapter) {
    const pz_options *options = pz_chapter_options(chapter);
    const pz_result *result = chapter->result;
    GString *out = writer->out;
    say_search(out, options, plan_of(chapter));
    pz_say(out, "the leave-one-%sout %saccuracy of ", writer->table->groups ? "group-" : "",
           options->metric == PZ_METRIC_BALANCED ? "balanced " : "");
    say_classifier(out, options);
    pz_say(out, "; a tie counted as an error. ");
    if (pz_chapter_is_partial(chapter))
        pz_say(out, "The search was stopped before it had scored all %s subsets, so its result is partial. ",
               COUNT(result->plan.subsets));
    else if (result && result->plan.subsets > 1)
        pz_say(out, "On all cases, %s %s were scored in %s. ", COUNT(result->plan.subsets),
               result->best_by_sigma->len ? "pairs of subset and sigma" : "subsets",
               pz_duration_text(result->seconds).text);
    if (result && options->sigmas && options->classifier == PZ_CLASSIFIER_PNN)
        pz_say(out, "The final sigma was %s. ", NUMBER("%g", pz_result_top(result, 0)->sigma));
}

static void say_validation(const pz_writer *writer, const pz_validation *validation) {
    GString *out = writer->out;
    if (!validation) {
        pz_say(out, "Accuracy on new cases was not estimated.");
        return;
    }
    const pz_scheme *scheme = &validation->scheme;
    pz_say(
        out,
        "Accuracy on new cases was estimated on held-out cases, by %s (%sseed %d). Imputation, scaling and "
        "every choice of features or sigma were repeated on each split's training part alone. Measures were "
        "pooled over a repeat's predictions, and intervals are Nadeau and Bengio's.",
        scheme->text, writer->table->folds ? "" : "stratified, ", scheme->seed);
    if (scheme->permutations)
        pz_say(out,
               " The whole procedure was repeated on %s shuffles of the labels, to test balanced accuracy.",
               COUNT(scheme->permutations));
}

/* False for the settings of another classifier, or of a prefilter that is not there. */
static bool matters(const char *name, const pz_options *options) {
    int kind = options->classifier;
    if (g_str_has_suffix(name, "-weight") || strcmp(name, "prefilter") == 0)
        return options->prefilter;
    if (strcmp(name, "sigma") == 0)
        return kind == PZ_CLASSIFIER_PNN;
    if (strcmp(name, "neighbours") == 0)
        return kind == PZ_CLASSIFIER_KNN;
    if (strcmp(name, "ridge") == 0)
        return kind == PZ_CLASSIFIER_LDA || kind == PZ_CLASSIFIER_BAYES;
    return kind == PZ_CLASSIFIER_SVM || (strcmp(name, "kernel") != 0 && strcmp(name, "degree") != 0);
}

/* With the limits that followed from the table spelled out. Paths are left out, as the page may be shared. */
static void add_options(const pz_writer *writer, const pz_chapter *chapter) {
    pz_options options = *pz_chapter_options(chapter);
    unsigned topics = PZ_TOPIC_TABLE | PZ_TOPIC_MODEL | PZ_TOPIC_SEARCH | PZ_TOPIC_SELECTION |
                      (writer->subject->images ? PZ_TOPIC_EXTRACT : 0);
    options.max_size = options.method == PZ_METHOD_NONE ? 0 : plan_of(chapter)->max_size;
    if (chapter->validation) {
        const pz_scheme *scheme = &chapter->validation->scheme;
        topics |= PZ_TOPIC_VALIDATION;
        options.folds = writer->table->folds || scheme->holdout > 0 ? 0 : scheme->folds;
        options.repeats = scheme->repeats;
    }
    GString *out = g_string_append(writer->out, "<code>");
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++) {
        bool wanted = option->topic & topics && pz_option_kind(option->name) != PZ_VALUE_PATH &&
                      matters(option->name, &options);
        g_autofree char *value = wanted ? pz_options_get(&options, option->name) : NULL;
        if (!value || (!option->value && strcmp(value, "false") == 0))
            continue;
        bool plain = *value && !value[strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.,:+-")];
        g_autofree char *word = plain ? g_strdup(value) : g_shell_quote(value);
        pz_element(out, "span", "--%s%s%s", option->name, option->value ? " " : "",
                   option->value ? word : "");
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "</code>\n");
}

void pz_add_methods(pz_writer *writer) {
    const pz_subject *subject = writer->subject;
    GString *out = g_string_append(writer->out, "<p>");
    say_table(writer);
    if (subject->count == 1)
        say_design(writer, subject->chapters);
    say_validation(writer, subject->chapters->validation);
    g_string_append(out, "</p>\n");
    for (const pz_chapter *arm = subject->chapters; arm < subject->chapters + subject->count; arm++) {
        if (subject->count > 1) {
            pz_element(g_string_append(out, "<p>"), "b", "Arm '%s'. ", arm->name);
            say_design(writer, arm);
            g_string_append(out, "</p>");
        }
        add_options(writer, arm);
    }
    const char *notice = NULL;
    for (size_t index = 0; (notice = pz_table_notice(writer->table, index)); index++) {
        g_autofree char *shown = pz_without_folders(writer->table, notice);
        pz_element(out, "p class='note'", "%s%s", index ? "" : "On reading the data: ", shown);
    }
}

void pz_add_devices(pz_writer *writer) {
    const GArray *list = writer->subject->shares;
    const pz_share *shares = (const pz_share *)list->data;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    double subsets = 0;
    for (guint d = 0; d < list->len; d++) {
        const pz_device *device = &shares[d].device;
        g_autofree char *name = g_utf8_make_valid(device->name, -1);
        g_ptr_array_add(names, g_strdup_printf("%s:%d %s", device->backend->name, device->index, name));
        subsets += shares[d].subsets;
    }
    if (subsets == 0)
        return;
    pz_figure figure = pz_figure_new(PZ_WIDE, "Each device's share of the work");
    pz_plot plot =
        pz_plot_new(&figure, (pz_ruler){"Subsets scored (%)", 0, 1.4, .percent = true},
                    (pz_ruler){.high = list->len - 1, .names = (const char *const *)names->pdata}, PZ_ROW);
    for (guint d = 0; d < list->len; d++) {
        double share = shares[d].subsets / subsets;
        g_autofree char *label =
            g_strdup_printf("%s, at %s/s", PERCENT(share),
                            pz_rate_text(shares[d].subsets / MAX(shares[d].seconds, 1e-6)).text);
        pz_plot_bar(&plot, &pz_guide_pen, d, 0, share);
        pz_plot_label(&plot, (pz_point){share, d}, label);
    }
    pz_writer_figure(writer, &figure, PZ_FILE_DEVICES,
                     "Of %s subsets in all. The results do not depend on which device scored a subset.",
                     COUNT((uint64_t)subsets));
}
