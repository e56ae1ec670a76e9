/* The parts that only a validation has. */
#include <math.h>

#include "page/parts.h"
#include "report/validation.h"

enum { SPLITS_DRAWN = 500, SPLITS_LISTED = 20, FEATURES_DRAWN = 20 };

void pz_add_measures(pz_writer *writer) {
    static const char *const titles[PZ_MEASURES] = {
        "accuracy", "balanced accuracy", "sensitivity", "specificity", "MCC", "AUC", "accuracy by group"};
    const pz_validation *validation = writer->chapter->validation;
    bool repeated = validation->scheme.repeats > 1;
    GString *out = writer->out;
    pz_open_table(out, "Held-out measures", repeated ? "measure|>mean|>sd over repeats" : "measure|>pooled");
    pz_add_titles(out, ">approximate 95% interval");
    for (int m = 0; m < PZ_MEASURES; m++) {
        pz_spread spread = validation->measure[m];
        if (isnan(spread.mean))
            continue;
        g_autofree char *interval = m < PZ_SPLIT_MEASURES ? pz_interval_text(validation->interval[m]) : NULL;
        pz_open_row(out);
        if (m == PZ_SENSITIVITY)
            pz_text_cell(out, "%s to '%s'", titles[m],
                         writer->table->class_name[validation->scheme.positive]);
        else
            pz_text_cell(out, "%s", titles[m]);
        for (int column = 0; column <= repeated; column++) {
            double value = column ? spread.sd : spread.mean;
            pz_figure_cell(out, "%s", m == PZ_MCC || m == PZ_AUC ? NUMBER("%.3f", value) : PERCENT(value));
        }
        pz_figure_cell(out, "%s", interval ? interval : "");
    }
    pz_close_table(out);
    if (repeated)
        pz_element(out, "p class='note'",
                   "The sd is variation between ways to split these cases, not uncertainty.");
    if (validation->scheme.permutations && writer->subject->count > 1)
        pz_element(out, "p", "Permutation test: p = %s.", NUMBER("%.3g", validation->p));
}

static void list_splits(const pz_writer *writer, const pz_validation *validation) {
    const pz_table *table = writer->table;
    GString *out = writer->out;
    pz_open_table(out, "Each split", table->folds ? ">split|fold" : ">split");
    pz_add_titles(out, "features that its training part chose|>held out, correct|>accuracy");
    for (int s = 0; s < validation->split_count; s++) {
        const pz_split *split = &validation->splits[s];
        pz_open_row(out);
        pz_figure_cell(out, "%d", s + 1);
        if (table->folds)
            pz_text_cell(out, "%s", table->fold_name[s]);
        pz_features_cell(out, table, split->features, split->size);
        pz_figure_cell(out, "%d of %d", split->correct, split->cases);
        pz_figure_cell(out, "%s", PERCENT(split->measure[PZ_ACCURACY]));
    }
    pz_close_table(out);
}

void pz_add_splits(pz_writer *writer) {
    const pz_validation *validation = writer->chapter->validation;
    int count = MIN(validation->split_count, SPLITS_DRAWN);
    double mean = validation->measure[PZ_ACCURACY].mean;
    pz_point tested[SPLITS_DRAWN], trained[SPLITS_DRAWN];
    pz_ruler y = {"Correct (%)", mean, 1, .percent = true};
    for (int s = 0; s < count; s++) {
        tested[s] = (pz_point){s + 1, validation->splits[s].measure[PZ_ACCURACY]};
        trained[s] = (pz_point){s + 1, validation->splits[s].selection_score};
        pz_ruler_cover(&y, tested[s].y);
        pz_ruler_cover(&y, trained[s].y);
    }
    pz_figure figure = pz_figure_new(PZ_WIDE, "Held-out accuracy in each split");
    pz_plot plot = pz_plot_new(&figure, (pz_ruler){"Split", 1, count, .whole = true}, y, 190);
    pz_plot_segment(&plot, &pz_held_out_pen, (pz_point){plot.x.low, mean}, (pz_point){plot.x.high, mean});
    pz_plot_marks(&plot, &pz_selection_pen, trained, count);
    pz_plot_marks(&plot, &pz_held_out_pen, tested, count);
    pz_figure_key(&figure, &pz_held_out_pen, PZ_KEY_MARK, "held-out accuracy", "");
    pz_figure_key(&figure, &pz_held_out_pen, PZ_KEY_LINE, "over all splits: ", PERCENT(mean));
    if (!isnan(validation->selection_score.mean))
        pz_figure_key(&figure, &pz_selection_pen, PZ_KEY_MARK, "selection score in the training part", "");
    pz_writer_figure(writer, &figure, PZ_FILE_SPLITS, "%s %s split%s, by %s.",
                     count < validation->split_count ? "The first" : "The", COUNT(count), PLURAL(count),
                     validation->scheme.text);
    if (validation->split_count <= SPLITS_LISTED)
        list_splits(writer, validation);
}

void pz_add_times_chosen(pz_writer *writer) {
    const pz_validation *validation = writer->chapter->validation;
    if (!pz_chapter_chose(writer->chapter))
        return;
    g_autoptr(GArray) favourites = pz_validation_favourites(validation);
    int count = (int)MIN(favourites->len, FEATURES_DRAWN);
    const char *names[FEATURES_DRAWN];
    for (int row = 0; row < count; row++)
        names[row] = writer->table->feature_name[g_array_index(favourites, int, row)];
    pz_figure figure = pz_figure_new(PZ_WIDE, "How often each feature was chosen");
    pz_plot plot = pz_plot_new(&figure, (pz_ruler){"Splits (%)", 0, 1.06, .percent = true},
                               (pz_ruler){.high = count - 1, .names = names}, PZ_ROW);
    for (int row = 0; row < count; row++) {
        int times = validation->times_selected[g_array_index(favourites, int, row)];
        double share = (double)times / validation->split_count;
        pz_plot_bar(&plot, &pz_held_out_pen, row, 0, share);
        pz_plot_label(&plot, (pz_point){share, row}, COUNT(times));
    }
    pz_writer_figure(writer, &figure, PZ_FILE_TIMES_CHOSEN,
                     "%s feature%s chosen in any of the %s split%s%s. Features that carry the same "
                     "information take turns, so a rare one need not be useless.",
                     COUNT(favourites->len), favourites->len > 1 ? "s were" : " was",
                     COUNT(validation->split_count), PLURAL(validation->split_count),
                     favourites->len > FEATURES_DRAWN ? "; these are the commonest" : "");
}
