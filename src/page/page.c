/* Puts a page together. */
#include <math.h>

#include "base/parallel.h"
#include "page/parts.h"
#include "report/validation.h"

enum { MOST_CHAPTERS = 20 };

static const char *const file_names[PZ_FILES] = {
    "arms.svg",          "devices.svg",      "rank-tests.csv", "held-out-truth.svg", "held-out-roc.svg",
    "splits.svg",        "times-chosen.svg", "by-size.svg",    "by-sigma.svg",       "selection-truth.svg",
    "selection-roc.svg", "boxes.svg",        "map.svg"};

static char *name_of(const pz_chapter *chapter, pz_page_file file) {
    return file >= PZ_FILE_HELD_OUT_TRUTH && chapter->stem
               ? g_strconcat(chapter->stem, ".", file_names[file], NULL)
               : g_strdup(file_names[file]);
}

GPtrArray *pz_page_names(const pz_subject *subject) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (int at = 0; at < MIN(subject->count, MOST_CHAPTERS); at++)
        for (pz_page_file file = at ? PZ_FILE_HELD_OUT_TRUTH : 0; file < PZ_FILES; file++)
            g_ptr_array_add(names, name_of(&subject->chapters[at], file));
    return names;
}

void pz_writer_file(pz_writer *writer, pz_page_file file, char *text) {
    g_ptr_array_add(writer->page.names, name_of(writer->chapter, file));
    g_ptr_array_add(writer->page.texts, text);
}

void pz_writer_figure(pz_writer *writer, pz_figure *figure, pz_page_file file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *caption = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (pz_chapter_is_partial(writer->chapter))
        pz_figure_text(figure, (pz_point){figure->width - 12, 14}, "text-anchor='end' font-style='italic'",
                       PZ_WIDE, "partial search");
    char *svg = pz_figure_finish(figure);
    g_string_append_printf(writer->out, "<figure%s>%s<figcaption><b>Figure %d.</b> ",
                           figure->width < PZ_WIDE ? " class='narrow'" : "", svg, ++writer->figures);
    pz_say(writer->out, "%s", caption);
    g_string_append(writer->out, "</figcaption></figure>");
    pz_writer_file(writer, file, svg);
}

const char *pz_classes_left_out(const pz_writer *writer) {
    return writer->class_count < writer->table->classes ? " Only the largest classes are drawn." : "";
}

const pz_options *pz_chapter_options(const pz_chapter *chapter) {
    g_assert(chapter->validation || chapter->result);
    return chapter->validation ? chapter->validation->options : chapter->result->options;
}

bool pz_chapter_chose(const pz_chapter *chapter) {
    const pz_options *options = pz_chapter_options(chapter);
    return (options->method != PZ_METHOD_NONE || options->prefilter) &&
           (!chapter->result || chapter->result->searched);
}

bool pz_chapter_is_partial(const pz_chapter *chapter) {
    return chapter->result && chapter->result->covered < 1;
}

pz_calls pz_chapter_calls(const pz_chapter *chapter, bool held_out) {
    const pz_validation *validation = chapter->validation;
    const pz_result *result = chapter->result;
    int positive = validation ? validation->scheme.positive : 1;
    return held_out ? (pz_calls){validation->table,
                                 validation->scheme.repeats,
                                 validation->predicted,
                                 validation->score,
                                 positive,
                                 true}
                    : (pz_calls){result->table, 1, result->predicted, result->score, positive, false};
}

pz_truth pz_calls_truth(const pz_calls *calls) {
    return pz_truth_of(calls->table, calls->predicted, calls->repeats * calls->table->cases);
}

GArray *pz_chapter_features(const pz_chapter *chapter) {
    if (chapter->result) {
        const pz_subset *best = pz_result_top(chapter->result, 0);
        return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), best->features, best->size);
    }
    GArray *features = pz_validation_favourites(chapter->validation);
    return g_array_set_size(features, MIN(features->len, (guint)lround(chapter->validation->size.mean)));
}

static void choose_classes(pz_writer *writer) {
    const int *size = writer->class_size;
    for (int c = 0; c < writer->table->classes; c++) {
        int ahead = 0;
        for (int other = 0; other < writer->table->classes; other++)
            ahead += size[other] > size[c] || (size[other] == size[c] && other < c);
        if (ahead < PZ_CLASS_PENS)
            writer->class[writer->class_count++] = c;
    }
}

static void open_section(GString *out, const char *kind, const char *title, const char *lead) {
    g_string_append_printf(out, "<section class='%s'>", kind);
    pz_element(out, "h2", "%s", title);
    if (lead)
        pz_element(out, "p class='lead'", "%s", lead);
}

static void close_section(GString *out) {
    g_string_append(out, "</section>\n");
}

static void add_held_out(pz_writer *writer) {
    pz_calls calls = pz_chapter_calls(writer->chapter, true);
    open_section(
        writer->out, "held-out", "Held out: what to expect on new cases",
        pz_chapter_chose(writer->chapter)
            ? "Each case here was classified by features, and a classifier, chosen without it."
            : "Each case here was classified by a classifier trained without it. " PZ_GIVEN_FEATURES);
    pz_add_measures(writer);
    pz_add_truth(writer, &calls);
    pz_add_roc(writer, &calls);
    pz_add_splits(writer);
    pz_add_times_chosen(writer);
    pz_add_misclassified(writer, &calls);
    close_section(writer->out);
}

static void add_selection(pz_writer *writer) {
    pz_calls calls = pz_chapter_calls(writer->chapter, false);
    open_section(writer->out, "selection", "Selection scores: not an accuracy to expect",
                 pz_chapter_chose(writer->chapter)
                     ? "The same cases chose the features and score them, so the numbers in this section "
                       "overstate accuracy on new cases. Use them to compare subsets."
                     : "These features were given. If these cases chose them, or sigma, the numbers in this "
                       "section overstate accuracy on new cases.");
    pz_add_curves(writer);
    pz_add_truth(writer, &calls);
    pz_add_roc(writer, &calls);
    pz_add_ranking(writer);
    if (!writer->chapter->validation)
        pz_add_misclassified(writer, &calls);
    close_section(writer->out);
}

static void add_chapter(pz_writer *writer) {
    const pz_chapter *chapter = writer->chapter;
    if (writer->subject->count > 1)
        pz_element(writer->out, "h2 class='arm'", "Arm: %s", chapter->name);
    if (chapter->validation)
        add_held_out(writer);
    if (chapter->result)
        add_selection(writer);
    open_section(writer->out, "descriptive",
                 chapter->result || !pz_chapter_chose(chapter)
                     ? "Descriptive: the features used"
                     : "Descriptive: the features chosen most often",
                 "No case is held out here. Features that were picked, and a map that was fitted, for "
                 "telling these cases apart make the classes look better separated than new cases will be.");
    pz_add_boxes(writer);
    pz_add_map(writer);
    close_section(writer->out);
}

static void add_head(pz_writer *writer) {
    const pz_table *table = writer->table;
    g_autofree char *source = pz_without_folders(table, table->source);
    GString *out = writer->out;
    g_string_append(out, "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'/>\n"
                         "<meta http-equiv='Content-Security-Policy' "
                         "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
                         "<meta name='viewport' content='width=device-width'/>\n");
    pz_element(out, "title", "Parzen report: %s", source);
    g_string_append_printf(out, "\n<style>\n%s</style></head>\n<body>", pz_page_style);
    pz_element(out, "h1", "Parzen report: %s", source);
    pz_element(out, "p class='note'", "%s cases, %d classes, %s feature%s", COUNT(table->cases),
               table->classes, COUNT(table->features), PLURAL(table->features));
}

static void add_body(pz_writer *writer) {
    const pz_subject *subject = writer->subject;
    GString *out = g_string_append(writer->out, "<section class='answer'>");
    pz_add_answer(writer);
    if (subject->count > 1)
        pz_add_arms(writer);
    if (subject->count > MOST_CHAPTERS)
        pz_element(out, "p class='note'", "Only the first %d arms have sections of their own below.",
                   MOST_CHAPTERS);
    close_section(out);
    for (int at = 0; at < MIN(subject->count, MOST_CHAPTERS); at++) {
        writer->chapter = &subject->chapters[at];
        add_chapter(writer);
    }
    if (subject->count > 1)
        pz_element(out, "h2 class='arm'", "All arms");
    open_section(out, "plain", "Methods", NULL);
    pz_add_methods(writer);
    pz_add_devices(writer);
    close_section(out);
    open_section(out, "descriptive", "Descriptive: each feature alone",
                 "These tests only describe the table. A feature can fail its test and still help in a "
                 "subset, and a chosen feature's p is too small for having been chosen.");
    pz_add_rank_tests(writer);
    close_section(out);
    pz_element(out, "p class='note'", "Made by Parzen %s, a research tool and not a medical device.",
               pz_version());
    g_string_append(out, "</body></html>\n");
}

pz_page pz_page_of(const pz_subject *subject) {
    const pz_chapter *first = subject->chapters;
    const pz_table *table = first->result ? first->result->table : first->validation->table;
    int threads = pz_chapter_options(first)->threads;
    g_autofree int *class_size = pz_class_sizes(table);
    g_autofree pz_ranked *ranked = pz_rank_features(table, threads ? threads : pz_usable_threads());
    pz_writer writer = {
        .subject = subject,
        .table = table,
        .out = g_string_new(""),
        .page = {NULL, g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)},
        .class_size = class_size,
        .ranked = ranked,
        .chapter = first,
    };
    choose_classes(&writer);
    add_head(&writer);
    add_body(&writer);
    writer.page.html = g_string_free(writer.out, FALSE);
    return writer.page;
}

void pz_page_clear(pz_page *page) {
    g_clear_pointer(&page->html, g_free);
    g_clear_pointer(&page->names, g_ptr_array_unref);
    g_clear_pointer(&page->texts, g_ptr_array_unref);
}
