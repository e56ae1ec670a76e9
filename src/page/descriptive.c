/* The features themselves: box plots, the least-squares map, and rank tests. */
#include <math.h>

#include "page/parts.h"
#include "report/result.h"

enum { MOST_FEATURES = 12, MOST_OUTLIERS = 100, MOST_MARKS = 2000, MOST_TESTS = 300, MOST_MEDIANS = 3 };

static void flag_features(const pz_chapter *chapter, bool *flag) {
    g_autoptr(GArray) features = pz_chapter_features(chapter);
    for (guint at = 0; at < features->len; at++)
        flag[g_array_index(features, int, at)] = true;
}

typedef struct {
    int feature[MOST_FEATURES]; /* the clearest by their rank tests, in that order */
    int count, chosen;
} shortlist;

static shortlist shortlist_of(const pz_writer *writer) {
    g_autofree bool *chosen = g_new0(bool, writer->table->features);
    flag_features(writer->chapter, chosen);
    shortlist list = {0};
    for (const pz_ranked *one = writer->ranked; one < writer->ranked + writer->table->features; one++)
        if (chosen[one->feature] && list.chosen++ < MOST_FEATURES)
            list.feature[list.count++] = one->feature;
    return list;
}

static void draw_box(const pz_plot *plot, const pz_quartiles *box, int row) {
    pz_pen pen = pz_class_pens[row];
    pen.dashes = "none";
    pz_plot_segment(plot, &pen, (pz_point){box->value[box->first], row}, (pz_point){box->lower, row});
    pz_plot_segment(plot, &pen, (pz_point){box->upper, row}, (pz_point){box->value[box->last], row});
    pz_plot_bar(plot, &pen, row, box->lower, box->upper);
    pz_plot_segment(plot, &pz_overall_pen, (pz_point){box->median, row - 0.32},
                    (pz_point){box->median, row + 0.32});
    /* A mark that would hide behind the last one is left out. */
    double least = plot->x.high / MOST_OUTLIERS - plot->x.low / MOST_OUTLIERS;
    g_autoptr(GArray) outliers = g_array_new(FALSE, FALSE, sizeof(pz_point));
    pz_point last = {-INFINITY, row};
    for (size_t at = 0; at < box->count; at++)
        if ((at < box->first || at > box->last) &&
            (box->value[at] - last.x > least || at + 1 == box->count)) {
            last.x = box->value[at];
            g_array_append_val(outliers, last);
        }
    pen.hollow = true;
    pz_plot_marks(plot, &pen, (const pz_point *)outliers->data, outliers->len);
}

static void draw_boxes(const pz_writer *writer, pz_figure *figure, pz_point corner, double width,
                       int feature) {
    pz_quartiles box[PZ_CLASS_PENS];
    const char *names[PZ_CLASS_PENS];
    pz_ruler x = PZ_RULER();
    for (int k = 0; k < writer->class_count; k++) {
        names[k] = writer->table->class_name[writer->class[k]];
        box[k] = pz_quartiles_of(writer->table, feature, writer->class[k]);
        for (size_t at = 0; at < box[k].count; at++)
            pz_ruler_cover(&x, box[k].value[at]);
    }
    g_string_append(figure->body, "<g class='panel'>");
    pz_figure_text(figure, (pz_point){corner.x + width - 20, corner.y + 12}, "text-anchor='end'", width - 32,
                   writer->table->feature_name[feature]);
    pz_plot plot = pz_plot_at(figure, (pz_point){corner.x, corner.y + 24}, width, x,
                              (pz_ruler){.high = writer->class_count - 1, .names = names}, PZ_ROW);
    for (int k = 0; k < writer->class_count; k++) {
        if (box[k].count)
            draw_box(&plot, &box[k], k);
        g_free(box[k].value);
    }
    g_string_append(figure->body, "</g>");
}

void pz_add_boxes(pz_writer *writer) {
    shortlist list = shortlist_of(writer);
    /* With more, the figure would not fit a sheet of paper. */
    int count = MIN(list.count, writer->class_count > PZ_CLASS_PENS / 3 ? MOST_FEATURES / 2 : MOST_FEATURES);
    pz_figure figure = pz_figure_new(PZ_WIDE, "Feature values by class (descriptive)");
    pz_point corner = {0};
    for (int q = 0; q < count; q++) {
        corner = q % 2 ? (pz_point){PZ_WIDE / 2.0, corner.y} : (pz_point){0, figure.bottom + (q ? 10 : 0)};
        draw_boxes(writer, &figure, corner, count > 1 ? PZ_WIDE / 2.0 : PZ_WIDE, list.feature[q]);
    }
    pz_writer_figure(writer, &figure, PZ_FILE_BOXES,
                     "Values as in the table. A box spans the quartiles, with a line at the median; whiskers "
                     "reach the last value within 1.5 boxes' lengths.%s%s",
                     count < list.chosen ? " Only the features with the clearest rank tests are drawn." : "",
                     pz_classes_left_out(writer));
}

/* Where the map aims the cases of the k-th class drawn: 0 and 1 on a line, or round a circle. */
static pz_point corner_of(int k, int count) {
    double angle = 2 * G_PI * k / count;
    return count == 2 ? (pz_point){k, 0} : (pz_point){sin(angle), cos(angle)};
}

static void draw_map(const pz_writer *writer, pz_figure *figure, const pz_point *point, const int *pen,
                     size_t cases) {
    int classes = writer->class_count;
    pz_ruler x = PZ_RULER(.title = classes == 2 ? "Fitted value: 0 for the first class, 1 for the second"
                                                : "First fitted coordinate");
    pz_ruler y = PZ_RULER(.title = classes == 2 ? "Cases, spread out to be seen" : "Second fitted coordinate",
                          .bare = classes == 2);
    for (size_t i = 0; i < cases + classes; i++) {
        pz_point at = i < cases ? point[i] : corner_of((int)(i - cases), classes);
        pz_ruler_cover(&x, at.x);
        pz_ruler_cover(&y, at.y);
    }
    pz_plot plot = pz_plot_new(figure, x, y, classes == 2 ? 240 : 440);
    if (classes == 2)
        pz_plot_segment(&plot, &pz_guide_pen, (pz_point){0.5, plot.y.low}, (pz_point){0.5, plot.y.high});
    g_autofree pz_point *own = g_new(pz_point, cases);
    for (int k = 0; k < classes; k++) {
        size_t count = 0, seen = 0, size = writer->class_size[writer->class[k]];
        size_t wanted = cases > MOST_MARKS ? MIN(size, (size_t)MOST_MARKS / classes) : size;
        for (size_t i = 0; i < cases; i++)
            if (pen[i] == k && seen++ * wanted >= count * size)
                own[count++] = point[i];
        if (classes > 2)
            pz_plot_segment(&plot, &pz_guide_pen, corner_of(k, classes), corner_of(k + 1, classes));
        pz_plot_marks(&plot, &pz_class_pens[k], own, count);
        pz_figure_key(figure, &pz_class_pens[k], PZ_KEY_MARK, writer->table->class_name[writer->class[k]],
                      "");
    }
}

void pz_add_map(pz_writer *writer) {
    const pz_table *table = writer->table;
    g_autofree int *rows = g_new(int, table->cases);
    g_autofree int *pen = g_new(int, table->cases);
    g_autofree pz_point *point = g_new(pz_point, table->cases);
    size_t cases = 0;
    for (size_t i = 0; i < table->cases; i++)
        for (int k = 0; k < writer->class_count; k++)
            if (table->label[i] == writer->class[k]) {
                point[cases] = corner_of(k, writer->class_count);
                pen[cases] = k;
                rows[cases++] = (int)i;
            }
    /* With as many terms as cases, a quadratic would separate any classes at all. */
    shortlist list = shortlist_of(writer);
    while (list.count > 1 && 2 * (size_t)pz_quadratic_terms(list.count) > cases)
        list.count--;
    g_autoptr(pz_table) part = pz_table_subset(table, rows, cases, list.feature, list.count);
    pz_quadratic_fit(part, point);
    /* Steps of the golden ratio spread cases evenly, whatever their order in the table. */
    for (size_t i = 0; writer->class_count == 2 && i < cases; i++)
        point[i].y = fmod((double)i * (sqrt(5) - 1) / 2, 1);
    pz_figure figure = pz_figure_new(PZ_WIDE, "Quadratic least-squares map of the cases (descriptive)");
    draw_map(writer, &figure, point, pen, cases);
    pz_writer_figure(
        writer, &figure, PZ_FILE_MAP,
        "A quadratic in %d feature%s%s, with %d terms, was fitted to these %s cases to send each "
        "class to %s. It is not the classifier.%s%s",
        list.count, PLURAL(list.count),
        list.count < list.chosen ? " (those with the clearest rank tests)" : "",
        pz_quadratic_terms(list.count), COUNT(cases),
        writer->class_count == 2 ? "0 or 1; height means nothing"
                                 : "its own corner of the polygon, clockwise from the top",
        cases > MOST_MARKS ? " An even sample of each large class is drawn." : "",
        pz_classes_left_out(writer));
}

static char *tests_csv(const pz_writer *writer, const bool *chosen) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, PZ_RANK_TITLES("|"));
    for (const pz_ranked *one = writer->ranked; one < writer->ranked + writer->table->features; one++) {
        pz_grid_text(grid, writer->table->feature_name[one->feature]);
        pz_grid_figure(grid, "%d,%s,%s,%s,%s", chosen[one->feature], NUMBER("%.12g", one->test.statistic),
                       NUMBER("%.6f", one->test.criterion), NUMBER("%.6g", one->test.p),
                       NUMBER("%.6g", one->q));
        pz_grid_end_row(grid);
    }
    return pz_csv_of(grid);
}

static void add_test(const pz_writer *writer, const pz_ranked *one, bool chosen, int medians) {
    GString *out = writer->out;
    pz_open_row(out);
    pz_element(out, chosen ? "td class='name chosen'" : "td class='name'", "%s%s", chosen ? "• " : "",
               writer->table->feature_name[one->feature]);
    for (int c = 0; c < medians; c++) {
        pz_quartiles box = pz_quartiles_of(writer->table, one->feature, c);
        pz_number_cell(out, "%.4g", box.median);
        g_free(box.value);
    }
    pz_number_cell(out, "%.1f", one->test.statistic);
    pz_number_cell(out, "%.2f", one->test.criterion);
    for (int adjusted = 0; adjusted < 2; adjusted++) {
        double p = adjusted ? one->q : one->test.p;
        pz_figure_cell(out, "%s", p < 1e-300 ? "<1e-300" : NUMBER("%.2g", p));
    }
}

void pz_add_rank_tests(pz_writer *writer) {
    const pz_table *table = writer->table;
    g_autofree bool *chosen = g_new0(bool, table->features);
    for (int at = 0; at < writer->subject->count; at++)
        if (pz_chapter_chose(&writer->subject->chapters[at]))
            flag_features(&writer->subject->chapters[at], chosen);
    bool two = table->classes == 2;
    int medians = table->classes <= MOST_MEDIANS ? table->classes : 0;
    GString *out = writer->out;
    pz_element(
        out, "p class='note'",
        "Separation is %s, from 0 to 1. q is p adjusted for the false discovery rate over all features. "
        "A dot marks a chosen feature.%s",
        two ? "|2 AUC − 1|" : "H / (cases − 1)",
        table->groups ? " The tests take cases as independent, and those of one group are not, so p is "
                        "too small."
                      : "");
    pz_open_table(out, two ? "Wilcoxon rank-sum tests (descriptive)" : "Kruskal–Wallis tests (descriptive)",
                  "feature");
    for (int c = 0; c < medians; c++) {
        g_autofree char *name = pz_shortened(table->class_name[c], 140);
        pz_element(out, "th class='n'", "median, %s", name);
    }
    pz_add_titles(out, two ? ">U|>separation|>p|>q" : ">H|>separation|>p|>q");
    size_t shown = 0;
    for (size_t rank = 0; rank < table->features; rank++) {
        const pz_ranked *one = &writer->ranked[rank];
        if (rank < MOST_TESTS || (chosen[one->feature] && shown < 2 * (size_t)MOST_TESTS)) {
            add_test(writer, one, chosen[one->feature], medians);
            shown++;
        }
    }
    pz_close_table(out);
    if (shown < table->features)
        pz_element(out, "p class='note'",
                   "The other %s features are in the file whose name ends in rank-tests.csv.",
                   COUNT(table->features - shown));
    pz_writer_file(writer, PZ_FILE_RANK_TESTS, tests_csv(writer, chosen));
}
