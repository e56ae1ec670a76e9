/* The parts that only a search has. */
#include "page/parts.h"

enum { SUBSETS_LISTED = 20, MOST_MARKS = 25 };

static double place_of(const pz_subset *subset, bool by_size) {
    return by_size ? (double)subset->size : subset->sigma;
}

/* Series k is that of the k-th class drawn, and the one after them is of all cases. */
static double score_of(const pz_writer *writer, const pz_subset *subset, int k) {
    if (k < writer->class_count)
        return subset->class_rate[writer->class[k]];
    bool balanced = writer->chapter->result->options->metric == PZ_METRIC_BALANCED;
    return balanced ? subset->balanced_accuracy : subset->accuracy;
}

static void add_curve(pz_writer *writer, const GArray *list, bool by_size) {
    const pz_subset *subsets = (const pz_subset *)list->data;
    bool balanced = writer->chapter->result->options->metric == PZ_METRIC_BALANCED;
    pz_ruler x = PZ_RULER(.title = by_size ? "Features in the subset" : "Sigma", .whole = by_size);
    pz_ruler y = PZ_RULER(.title = "Selection score (%)", .percent = true);
    for (guint s = 0; s < list->len; s++) {
        pz_ruler_cover(&x, place_of(&subsets[s], by_size));
        for (int k = 0; k <= writer->class_count; k++)
            pz_ruler_cover(&y, score_of(writer, &subsets[s], k));
    }
    bool paired = writer->chapter->result->best_by_sigma->len &&
                  writer->chapter->result->options->method != PZ_METHOD_NONE;
    pz_figure figure = pz_figure_new(paired ? PZ_NARROW : PZ_WIDE,
                                     by_size ? "Selection score by subset size" : "Selection score by sigma");
    figure.aside = !paired;
    pz_plot plot = pz_plot_new(&figure, x, y, 260);
    g_autofree pz_point *points = g_new(pz_point, list->len);
    for (int k = 0; k <= writer->class_count; k++) {
        const pz_pen *pen = k < writer->class_count ? &pz_class_pens[k] : &pz_overall_pen;
        for (guint s = 0; s < list->len; s++)
            points[s] = (pz_point){place_of(&subsets[s], by_size), score_of(writer, &subsets[s], k)};
        pz_plot_line(&plot, pen, points, list->len);
        size_t marks = 0;
        for (guint s = 0; s < list->len; s += (list->len - 1) / MOST_MARKS + 1)
            points[marks++] = points[s];
        pz_plot_marks(&plot, pen, points, marks);
        pz_figure_key(&figure, pen, PZ_KEY_MARK | PZ_KEY_LINE,
                      k < writer->class_count ? writer->table->class_name[writer->class[k]]
                      : balanced              ? "overall (balanced)"
                                              : "overall",
                      "");
    }
    double best = place_of(pz_result_top(writer->chapter->result, 0), by_size);
    pz_plot_segment(&plot, &pz_guide_pen, (pz_point){best, plot.y.low}, (pz_point){best, plot.y.high});
    pz_writer_figure(writer, &figure, by_size ? PZ_FILE_BY_SIZE : PZ_FILE_BY_SIGMA,
                     "The best subset %s, overall and in each class. The upright line marks the winner.%s",
                     by_size ? "of each size" : "for each width of kernel", pz_classes_left_out(writer));
}

void pz_add_curves(pz_writer *writer) {
    const pz_result *result = writer->chapter->result;
    if (result->searched && result->options->method != PZ_METHOD_NONE)
        add_curve(writer, result->best_by_size, true);
    if (result->best_by_sigma->len)
        add_curve(writer, result->best_by_sigma, false);
}

static void list_subsets(const pz_writer *writer, const GArray *list, const char *caption, bool ranked) {
    bool widths = writer->chapter->result->best_by_sigma->len > 0;
    GString *out = writer->out;
    pz_open_table(out, caption, ranked ? ">rank|features" : ">size|features");
    pz_add_titles(out, widths ? ">sigma|>selection score|>balanced" : ">selection score|>balanced");
    for (guint s = 0; s < MIN(list->len, SUBSETS_LISTED); s++) {
        const pz_subset *subset = &g_array_index(list, pz_subset, s);
        pz_open_row(out);
        pz_figure_cell(out, "%zu", ranked ? s + 1 : subset->size);
        pz_features_cell(out, writer->table, subset->features, subset->size);
        if (widths)
            pz_number_cell(out, "%g", subset->sigma);
        pz_figure_cell(out, "%s", PERCENT(subset->accuracy));
        pz_figure_cell(out, "%s", PERCENT(subset->balanced_accuracy));
    }
    pz_close_table(out);
}

void pz_add_ranking(pz_writer *writer) {
    const pz_result *result = writer->chapter->result;
    if (result->top->len > 1)
        list_subsets(writer, result->top, "The best subsets", true);
    if (result->best_by_size->len > 1)
        list_subsets(writer, result->best_by_size, "The best subset of each size", false);
}
