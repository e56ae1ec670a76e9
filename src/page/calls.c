/* How the cases were classified, whether held out or in the selection. */
#include <math.h>

#include "page/parts.h"
#include "pnn/problem.h"

enum { MOST_CELLS = 30, NARROW_CELLS = 4, CASES_SHOWN = 15 };

static size_t count_of(const pz_truth *truth, int class, int as) {
    return truth->count[(size_t) class * (truth->table->classes + 1) + as];
}

static double share_of(const pz_truth *truth, int class, int as) {
    return truth->cases[class] ? (double)count_of(truth, class, as) / (double)truth->cases[class] : NAN;
}

static void add_class_rates(GString *out, const pz_truth *truth, const char *title) {
    pz_open_table(out, title, "class|>classified|>correct|>share");
    for (int c = 0; c < truth->table->classes; c++) {
        pz_open_row(out);
        pz_text_cell(out, "%s", truth->table->class_name[c]);
        pz_figure_cell(out, "%s", COUNT(truth->cases[c]));
        pz_figure_cell(out, "%s", COUNT(count_of(truth, c, c)));
        pz_figure_cell(out, "%s", truth->cases[c] ? PERCENT(share_of(truth, c, c)) : "–");
    }
    pz_close_table(out);
}

typedef struct {
    pz_point corner, cell;
    int columns;   /* one more than the classes if there are ties */
    bool numbered; /* the names do not fit above the columns */
} truth_layout;

static truth_layout layout_of(const pz_truth *truth, const pz_figure *figure) {
    int classes = truth->table->classes;
    double widest = pz_width_of("True class");
    bool ties = false;
    for (int c = 0; c < classes; c++) {
        widest = fmax(widest, pz_width_of(truth->table->class_name[c]));
        ties |= count_of(truth, c, classes) > 0;
    }
    double names = fmin(widest + 28, figure->width * (classes > PZ_CLASS_PENS ? 0.14 : 0.36));
    truth_layout layout = {.corner = {names + 12, figure->bottom + 42},
                           .cell = {fmin((figure->width - names - 76) / (classes + ties), 110),
                                    classes > NARROW_CELLS ? 26 : 220.0 / classes},
                           .columns = classes + ties};
    for (int c = 0; c < classes; c++)
        layout.numbered |= pz_width_of(truth->table->class_name[c]) > layout.cell.x - 2;
    return layout;
}

static void draw_truth_row(pz_figure *figure, const pz_truth *truth, const truth_layout *layout, int c,
                           const char *colour) {
    const char *name = truth->table->class_name[c];
    g_autofree char *label = layout->numbered ? g_strdup_printf("(%d) %s", c + 1, name) : g_strdup(name);
    pz_point at = {layout->corner.x, layout->corner.y + c * layout->cell.y}, cell = layout->cell;
    double middle = at.y + cell.y / 2;
    pz_figure_text(figure, (pz_point){at.x - 6, middle}, "text-anchor='end'", at.x - 12, label);
    for (int as = 0; as < layout->columns; as++, at.x += cell.x) {
        g_autofree char *style =
            g_strdup_printf("class='count' text-anchor='middle'%s%s", as == c ? " font-weight='bold'" : "",
                            pz_width_of(COUNT(truth->cases[c])) > cell.x ? " font-size='9'" : "");
        pz_figure_box(figure, at, cell, colour, truth->cases[c] ? 0.5 * share_of(truth, c, as) : 0);
        pz_figure_text(figure, (pz_point){at.x + cell.x / 2, middle}, style, PZ_WIDE,
                       COUNT(count_of(truth, c, as)));
    }
    pz_figure_text(figure, (pz_point){at.x + 54, middle}, "text-anchor='end'", PZ_WIDE,
                   truth->cases[c] ? PERCENT(share_of(truth, c, c)) : "–");
}

void pz_add_truth(pz_writer *writer, const pz_calls *calls) {
    /* The saved figure has no caption, and its counts would pass for numbers of cases. */
    g_autofree char *summed =
        g_strdup_printf("Truth table, held out: sum of %s repeats", COUNT(calls->repeats));
    const char *title = !calls->held_out     ? "Truth table of the selection (optimistic)"
                        : calls->repeats > 1 ? summed
                                             : "Truth table, held out";
    const pz_table *table = writer->table;
    g_auto(pz_truth) truth = pz_calls_truth(calls);
    if (table->classes > MOST_CELLS) {
        add_class_rates(writer->out, &truth, title);
        return;
    }
    pz_figure figure = pz_figure_new(table->classes > NARROW_CELLS ? PZ_WIDE : PZ_NARROW, title);
    truth_layout layout = layout_of(&truth, &figure);
    double left = layout.corner.x, right = left + layout.columns * layout.cell.x, y = layout.corner.y - 12;
    pz_figure_text(&figure, (pz_point){(left + right) / 2, y - 20},
                   "text-anchor='middle' font-style='italic'", PZ_WIDE, "Classified as");
    pz_figure_text(&figure, (pz_point){left - 6, y}, "text-anchor='end' font-style='italic'", PZ_WIDE,
                   "True class");
    pz_figure_text(&figure, (pz_point){right + 54, y}, "text-anchor='end' font-style='italic'", PZ_WIDE,
                   "Correct");
    for (int as = 0; as < layout.columns; as++)
        pz_figure_text(&figure, (pz_point){left + (as + 0.5) * layout.cell.x, y}, "text-anchor='middle'",
                       PZ_WIDE,
                       as == table->classes ? "(tie)"
                       : layout.numbered    ? COUNT(as + 1)
                                            : table->class_name[as]);
    for (int c = 0; c < table->classes; c++)
        draw_truth_row(&figure, &truth, &layout, c,
                       (calls->held_out ? pz_held_out_pen : pz_selection_pen).colour);
    pz_writer_figure(writer, &figure, calls->held_out ? PZ_FILE_HELD_OUT_TRUTH : PZ_FILE_SELECTION_TRUTH,
                     "%s. Shading is the share of the row.%s",
                     !calls->held_out     ? "The best subset by leave-one-out, on the cases that chose it"
                     : calls->repeats > 1 ? "Held-out predictions of all repeats together"
                                          : "Held-out predictions",
                     layout.columns > table->classes ? " A tie counts as an error." : "");
}

/* The classifier's own false and true positive rates for a class. */
static pz_point working_point(const pz_truth *truth, int class) {
    double alarms = 0, others = 0;
    for (int c = 0; c < truth->table->classes; c++)
        if (c != class) {
            alarms += (double)count_of(truth, c, class);
            others += (double)truth->cases[c];
        }
    return (pz_point){alarms / others, share_of(truth, class, class)};
}

static void draw_roc(const pz_plot *plot, const pz_calls *calls, const pz_truth *truth, int class,
                     const pz_pen *pen) {
    double rate[PZ_ROC_STEPS + 1], area = pz_roc(calls, class, rate);
    if (isnan(area))
        return;
    pz_point curve[PZ_ROC_STEPS + 2] = {{0, 0}}, working = working_point(truth, class);
    size_t count = 1;
    for (int step = 0; step <= PZ_ROC_STEPS; step++)
        if (step == 0 || step == PZ_ROC_STEPS || rate[step - 1] != rate[step + 1])
            curve[count++] = (pz_point){(double)step / PZ_ROC_STEPS, rate[step]};
    pz_plot_line(plot, pen, curve, count);
    pz_plot_marks(plot, pen, &working, 1);
    g_autofree char *after = g_strdup_printf(": AUC %s", NUMBER("%.3f", area));
    pz_figure_key(plot->figure, pen, PZ_KEY_MARK | PZ_KEY_LINE, calls->table->class_name[class], after);
}

void pz_add_roc(pz_writer *writer, const pz_calls *calls) {
    bool two = writer->table->classes == 2;
    g_auto(pz_truth) truth = pz_calls_truth(calls);
    bool alone = writer->table->classes > NARROW_CELLS; /* the truth table leaves it no room */
    pz_figure figure = pz_figure_new(alone ? PZ_WIDE : PZ_NARROW,
                                     calls->held_out ? "ROC, held out" : "ROC of the selection (optimistic)");
    figure.aside = alone;
    pz_plot plot = pz_plot_new(&figure, (pz_ruler){"100 − specificity (%)", 0, 1, .percent = true},
                               (pz_ruler){"Sensitivity (%)", 0, 1, .percent = true}, 300);
    pz_plot_segment(&plot, &pz_guide_pen, (pz_point){0, 0}, (pz_point){1, 1});
    if (two)
        draw_roc(&plot, calls, &truth, calls->positive,
                 calls->held_out ? &pz_held_out_pen : &pz_selection_pen);
    for (int k = 0; !two && k < writer->class_count; k++)
        draw_roc(&plot, calls, &truth, writer->class[k], &pz_class_pens[k]);
    pz_writer_figure(writer, &figure, calls->held_out ? PZ_FILE_HELD_OUT_ROC : PZ_FILE_SELECTION_ROC,
                     "%s%s. A mark shows the classifier's own decisions, and the diagonal is chance.%s",
                     two ? "The named class is the positive one" : "Each class against the rest",
                     calls->repeats > 1 ? "; curve and area are means over the repeats" : "",
                     pz_classes_left_out(writer));
}

typedef struct {
    double key[2]; /* the share of tests that it passed, and then the mean score of its own class */
    int index, tested, wrong, mistaken_for;
} miss;

static int worse_first(const void *left, const void *right) {
    const miss *a = left, *b = right;
    int order = pz_compare_doubles(a->key, b->key);
    order = order ? order : pz_compare_doubles(a->key + 1, b->key + 1);
    return order ? order : a->index - b->index;
}

static miss miss_of(const pz_calls *calls, int index) {
    const pz_table *table = calls->table;
    int own = table->label[index];
    g_autofree int *votes = g_new0(int, table->classes);
    miss one = {.index = index, .mistaken_for = -1};
    for (size_t place = index; place < calls->repeats * table->cases; place += table->cases) {
        int as = calls->predicted[place];
        if (as == PZ_UNTESTED)
            continue;
        one.tested++;
        one.wrong += as != own;
        one.key[1] += calls->score[place * table->classes + own];
        if (as >= 0 && as != own && ++votes[as] > (one.mistaken_for < 0 ? 0 : votes[one.mistaken_for]))
            one.mistaken_for = as;
    }
    one.key[0] = 1 - (double)one.wrong / MAX(one.tested, 1);
    one.key[1] /= MAX(one.tested, 1);
    return one;
}

void pz_add_misclassified(pz_writer *writer, const pz_calls *calls) {
    const pz_table *table = writer->table;
    g_autoptr(GArray) misses = g_array_new(FALSE, FALSE, sizeof(miss));
    for (int i = 0; i < (int)table->cases; i++) {
        miss one = miss_of(calls, i);
        if (one.wrong)
            g_array_append_val(misses, one);
    }
    GString *out = writer->out;
    if (misses->len == 0) {
        pz_element(out, "p", "No case was misclassified.");
        return;
    }
    g_array_sort(misses, worse_first);
    guint shown = MIN(misses->len, CASES_SHOWN);
    g_autofree char *caption = g_strdup_printf(
        "%s (%s%s in all)",
        calls->held_out ? "Cases most often misclassified" : "Cases misclassified in the selection",
        shown < misses->len ? "the worst, of " : "", COUNT(misses->len));
    pz_open_table(out, caption, table->case_id ? ">case|identifier" : ">case");
    pz_add_titles(out, "class|taken for|>times wrong|>score of own class");
    for (const miss *one = (const miss *)misses->data; shown-- > 0; one++) {
        pz_open_row(out);
        pz_figure_cell(out, "%d", one->index + 1);
        if (table->case_id)
            pz_text_cell(out, "%s", table->case_id[one->index]);
        pz_text_cell(out, "%s", table->class_name[table->label[one->index]]);
        pz_text_cell(out, "%s", one->mistaken_for < 0 ? "(tie)" : table->class_name[one->mistaken_for]);
        pz_figure_cell(out, "%d of %d", one->wrong, one->tested);
        pz_number_cell(out, "%.3f", one->key[1]);
    }
    pz_close_table(out);
}
