/* An experiment's arms side by side. */
#include <math.h>

#include "page/parts.h"

static void add_figure(pz_writer *writer) {
    static const pz_pen *const pens[] = {&pz_held_out_pen, &pz_balanced_pen};
    const pz_chapter *arms = writer->subject->chapters;
    int count = writer->subject->count;
    g_autofree const char **names = g_new(const char *, count);
    pz_ruler x = PZ_RULER(.title = "Correct (%)", .percent = true);
    for (int a = 0; a < count; a++) {
        names[a] = arms[a].name;
        pz_ruler_cover(&x, pz_result_top(arms[a].result, 0)->accuracy);
        for (int m = 0; m < PZ_SPLIT_MEASURES; m++) {
            pz_ruler_cover(&x, arms[a].validation->measure[m].mean);
            pz_ruler_cover(&x, arms[a].validation->interval[m].low);
            pz_ruler_cover(&x, arms[a].validation->interval[m].high);
        }
    }
    pz_figure figure = pz_figure_new(PZ_WIDE, "Arms side by side");
    pz_plot plot = pz_plot_new(&figure, x, (pz_ruler){.high = count - 1, .names = names}, 1.6 * PZ_ROW);
    for (int a = 0; a < count; a++) {
        for (int m = 0; m < PZ_SPLIT_MEASURES; m++) {
            pz_interval interval = arms[a].validation->interval[m];
            double row = a + (m - 1) * 0.25;
            pz_plot_segment(&plot, pens[m], (pz_point){interval.low, row}, (pz_point){interval.high, row});
            pz_plot_marks(&plot, pens[m], &(pz_point){arms[a].validation->measure[m].mean, row}, 1);
        }
        pz_plot_marks(&plot, &pz_selection_pen,
                      &(pz_point){pz_result_top(arms[a].result, 0)->accuracy, a + 0.25}, 1);
    }
    pz_figure_key(&figure, pens[0], PZ_KEY_MARK | PZ_KEY_LINE, "held-out accuracy", "");
    pz_figure_key(&figure, pens[1], PZ_KEY_MARK | PZ_KEY_LINE, "held-out balanced accuracy", "");
    pz_figure_key(&figure, &pz_selection_pen, PZ_KEY_MARK, "selection score, which overstates accuracy", "");
    pz_writer_figure(
        writer, &figure, PZ_FILE_ARMS,
        "Lines are approximate 95%% intervals. The arms share their splits, so judge a difference "
        "by the paired table, not by whether lines overlap.");
}

static void add_differences(const pz_writer *writer) {
    const pz_chapter *first = writer->subject->chapters;
    g_autofree char *caption =
        g_strdup_printf("Paired held-out differences from '%s', in percentage points", first->name);
    GString *out = writer->out;
    pz_open_table(out, caption, "arm|>accuracy|>95% interval|>p|>balanced|>95% interval|>p");
    for (const pz_chapter *arm = first + 1; arm < first + writer->subject->count; arm++) {
        pz_open_row(out);
        pz_text_cell(out, "%s", arm->name);
        for (int m = 0; m < PZ_SPLIT_MEASURES; m++) {
            pz_interval gap = pz_validation_difference(arm->validation, first->validation, m);
            pz_figure_cell(out, "%s", NUMBER("%+.1f", 100 * gap.mean));
            if (isnan(gap.p))
                pz_figure_cell(out, "–");
            else
                pz_figure_cell(out, "%s to %s", NUMBER("%+.1f", 100 * gap.low),
                               NUMBER("%+.1f", 100 * gap.high));
            pz_number_cell(out, "%.2g", gap.p);
        }
    }
    pz_close_table(out);
}

void pz_add_arms(pz_writer *writer) {
    add_figure(writer);
    add_differences(writer);
}
