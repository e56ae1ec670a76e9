/* What the page opens with: which features, and what to expect of them. */
#include <math.h>

#include "page/parts.h"
#include "report/validation.h"

enum { FEATURES_NAMED = 24 };

static void add_cautions(GString *out, const pz_chapter *chapter, bool named) {
    pz_calls calls = pz_chapter_calls(chapter, chapter->validation);
    g_auto(pz_truth) truth = pz_calls_truth(&calls);
    g_autoptr(GString) cautions = g_string_new("");
    pz_truth_print_cautions(&truth,
                            chapter->validation ? chapter->validation->size.mean
                                                : (double)pz_result_top(chapter->result, 0)->size,
                            cautions);
    if (cautions->len && named)
        pz_element(out, "p class='caution'", "Arm '%s'. %s", chapter->name, cautions->str);
    else if (cautions->len)
        pz_element(out, "p class='caution'", "%s", cautions->str);
}

static void add_features(const pz_writer *writer) {
    const pz_chapter *chapter = writer->chapter;
    g_autoptr(GArray) features = pz_chapter_features(chapter);
    bool given = !pz_chapter_chose(chapter);
    GString *out = writer->out;
    pz_element(out, "h2", "%s",
               given                            ? "Features used"
               : pz_chapter_is_partial(chapter) ? "Best features so far"
               : chapter->result                ? "Best features"
                                                : "Features chosen most often");
    g_string_append(out, "<ul class='features'>");
    for (guint at = 0; at < MIN(features->len, FEATURES_NAMED); at++) {
        int f = g_array_index(features, int, at);
        pz_element(g_string_append(out, "<li>"), "bdi", "%s", writer->table->feature_name[f]);
        if (chapter->validation && !given)
            pz_element(out, "span class='note'", " in %d of %d splits",
                       chapter->validation->times_selected[f], chapter->validation->split_count);
        g_string_append(out, "</li>");
    }
    if (features->len > FEATURES_NAMED)
        pz_element(out, "li", "and %s more", COUNT(features->len - FEATURES_NAMED));
    g_string_append(out, "</ul>");
    if (!chapter->result && !given)
        pz_element(
            out, "p class='note'",
            "Each split chose its own features. 'parzen search' or 'parzen run' picks one set from all "
            "the cases.");
}

static void add_expectation(GString *out, const pz_validation *validation, double majority) {
    pz_element(out, "h3", "Accuracy to expect on new cases");
    if (!validation) {
        pz_element(out, "p class='big'", "Not estimated");
        pz_element(out, "p",
                   "No case was kept back from the choice of features. 'parzen validate' does that.");
        return;
    }
    g_autofree char *interval = pz_interval_text(validation->interval[PZ_ACCURACY]);
    pz_element(out, "p class='big'", "%s", PERCENT(validation->measure[PZ_ACCURACY].mean));
    pz_element(out, "p", "On held-out cases, by %s%s%s.", validation->scheme.text,
               *interval ? "; approximate 95% interval " : "", interval);
    pz_element(out, "p", "Balanced accuracy %s. Always naming the largest class gives %s.",
               PERCENT(validation->measure[PZ_BALANCED_ACCURACY].mean), PERCENT(majority));
    if (validation->scheme.permutations)
        pz_element(out, "p", "Permutation test: p = %s, from %s shuffles of the labels.",
                   NUMBER("%.3g", validation->p), COUNT(validation->scheme.permutations));
}

static void add_selection_score(GString *out, const pz_chapter *chapter, double majority) {
    const pz_subset *best = chapter->result ? pz_result_top(chapter->result, 0) : NULL;
    double score = best ? best->accuracy : chapter->validation->selection_score.mean;
    if (isnan(score))
        return;
    pz_element(g_string_append(out, "<div class='selection'>"), "h3", "Selection score, not to be expected");
    pz_element(out, "p class='big'", "%s", PERCENT(score));
    if (best)
        pz_element(out, "p", "%s of %s cases; balanced %s; largest class alone %s.", COUNT(best->correct),
                   COUNT(chapter->result->table->cases), PERCENT(best->balanced_accuracy), PERCENT(majority));
    else
        pz_element(out, "p", "The mean over the splits' training parts.");
    pz_element(out, "p class='note'", "%s",
               pz_chapter_chose(chapter)
                   ? "It overstates accuracy, since the same cases chose the features."
                   : "It overstates accuracy if these cases chose the features or sigma.");
    g_string_append(out, "</div>");
}

static void add_arm_answers(const pz_writer *writer, double majority) {
    const pz_subject *subject = writer->subject;
    GString *out = writer->out;
    pz_open_table(out, "Accuracy to expect on new cases",
                  "arm|>features|>held-out accuracy|>approximate 95% interval|>held-out balanced");
    for (const pz_chapter *arm = subject->chapters; arm < subject->chapters + subject->count; arm++) {
        const pz_subset *best = pz_result_top(arm->result, 0);
        g_autofree char *interval = pz_interval_text(arm->validation->interval[PZ_ACCURACY]);
        pz_open_row(out);
        pz_element(out, "td class='chosen'", "%s", arm->name);
        pz_figure_cell(out, "%s", COUNT(best->size));
        pz_element(out, "td class='n chosen'", "%s", PERCENT(arm->validation->measure[PZ_ACCURACY].mean));
        pz_figure_cell(out, "%s", interval);
        pz_figure_cell(out, "%s", PERCENT(arm->validation->measure[PZ_BALANCED_ACCURACY].mean));
    }
    pz_close_table(out);
    pz_element(out, "p",
               "All arms were tested on the same splits, by %s. Always naming the largest class gives %s. An "
               "arm that is picked for coming first here will do somewhat worse on new cases.",
               subject->chapters->validation->scheme.text, PERCENT(majority));
    pz_open_table(out, "Features, chosen from all the cases", "arm|features");
    for (const pz_chapter *arm = subject->chapters; arm < subject->chapters + subject->count; arm++) {
        const pz_subset *best = pz_result_top(arm->result, 0);
        pz_open_row(out);
        pz_element(out, "td class='chosen'", "%s", arm->name);
        pz_features_cell(out, writer->table, best->features, best->size);
    }
    pz_close_table(out);
}

void pz_add_answer(pz_writer *writer) {
    const pz_subject *subject = writer->subject;
    const pz_chapter *first = subject->chapters;
    pz_calls calls = pz_chapter_calls(first, first->validation);
    g_auto(pz_truth) truth = pz_calls_truth(&calls);
    double majority = pz_truth_majority_rate(&truth);
    GString *out = writer->out;
    for (const pz_chapter *chapter = first; chapter < first + subject->count; chapter++)
        if (pz_chapter_is_partial(chapter))
            pz_element(
                out, "p class='caution'",
                "Partial result: the search was stopped after %s%% of the subsets. A better one may remain.",
                NUMBER("%.2f", MIN(100 * chapter->result->covered, 99.99)));
    if (subject->count > 1) {
        add_arm_answers(writer, majority);
    } else {
        add_features(writer);
        g_string_append(out, "<div class='cards'><div class='held-out'>");
        add_expectation(out, first->validation, majority);
        if (first->validation && !pz_chapter_chose(first))
            pz_element(out, "p class='note'", PZ_GIVEN_FEATURES);
        add_selection_score(g_string_append(out, "</div>"), first, majority);
        g_string_append(out, "</div>\n");
    }
    for (int at = 0; at < subject->count; at++)
        add_cautions(out, &subject->chapters[at], subject->count > 1);
}
