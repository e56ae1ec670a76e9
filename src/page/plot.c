#include "page/plot.h"

#include <math.h>

#define PIXELS(x) NUMBER("%.1f", x)
#define INK "#1c1c1c"
enum { MARGIN = 12, LINE = 19, KEY_WIDTH = 32, CROWD = 60 };

/* Okabe and Ito's colours, less the yellow, which is lost on white. */
const pz_pen pz_class_pens[PZ_CLASS_PENS] = {
    {"#0072B2", "none", 3},
    {"#D55E00", "7 3", -5},
    {"#009E73", "2 2", 4, 0.125},
    {"#CC79A7", "9 3 2 3", 4},
    {"#E69F00", "4 4", 3, 0.5},
    {"#56B4E9", "12 3", 0},
    {"#0072B2", "2 2", 4, 0.125, true},
    {"#D55E00", "none", 4, 0, true},
    {"#009E73", "7 3", 3, 0, true},
    {"#CC79A7", "4 4", 0, 0, true},
    {"#E69F00", "12 3", -5, 0, true},
    {"#56B4E9", "9 3 2 3", 3, 0.5, true},
};
const pz_pen pz_held_out_pen = {"#0072B2", "none", 0}, pz_balanced_pen = {"#009E73", "none", 4, 0.125},
             pz_selection_pen = {"#B35900", "5 3", 4, 0, true}, pz_overall_pen = {INK, "none", 0},
             pz_guide_pen = {"#888888", "3 4"};

void pz_ruler_cover(pz_ruler *ruler, double value) {
    ruler->low = fmin(ruler->low, value);
    ruler->high = fmax(ruler->high, value);
}

void pz_figure_text(pz_figure *figure, pz_point at, const char *attributes, double room, const char *text) {
    g_autofree char *shown = pz_shortened(text, room);
    g_autofree char *tag =
        g_strdup_printf("text x='%s' y='%s' dy='.35em' %s", PIXELS(at.x), PIXELS(at.y), attributes);
    pz_element(figure->body, tag, "%s", shown);
    g_string_append_c(figure->body, '\n');
    figure->bottom = fmax(figure->bottom, at.y + LINE / 2.0);
}

void pz_figure_box(pz_figure *figure, pz_point corner, pz_point size, const char *colour, double opacity) {
    g_string_append_printf(figure->body,
                           "<rect x='%s' y='%s' width='%s' height='%s' fill='%s' fill-opacity='%s' "
                           "stroke='%s' stroke-width='.8'/>\n",
                           PIXELS(corner.x), PIXELS(corner.y), PIXELS(size.x), PIXELS(size.y), colour,
                           NUMBER("%.2f", opacity), colour);
    figure->bottom = fmax(figure->bottom, corner.y + size.y);
}

pz_figure pz_figure_new(double width, const char *title) {
    pz_figure figure = {g_string_new(""), g_string_new(""), title, width};
    pz_figure_text(&figure, (pz_point){MARGIN, 14}, "font-weight='bold' font-size='14'", width, title);
    figure.bottom += 6;
    return figure;
}

char *pz_figure_finish(pz_figure *figure) {
    double legend = figure->legend->len && !figure->aside ? figure->key.y + LINE + 4 : 0;
    int width = (int)figure->width, height = (int)(figure->bottom + legend + 6);
    GString *out = g_string_new("<svg xmlns='http://www.w3.org/2000/svg'");
    g_string_append_printf(out,
                           " width='%d' height='%d' viewBox='0 0 %d %d' role='img' font-size='13' "
                           "font-family='Arial, Helvetica, sans-serif' fill='" INK "'>",
                           width, height, width, height);
    pz_element(out, "title", "%s", figure->title);
    g_string_append_printf(out,
                           "\n<path d='M0 0H%dV%dH0z' fill='white'/>\n%s<g class='legend' "
                           "transform='translate(%d %s)'>\n%s</g></svg>\n",
                           width, height, figure->body->str, MARGIN + (figure->aside ? width / 2 : 0),
                           PIXELS(figure->aside ? 40 : figure->bottom + 14), figure->legend->str);
    g_string_free(figure->body, TRUE);
    g_string_free(figure->legend, TRUE);
    return g_string_free(out, FALSE);
}

/* Path data for one mark, relative to its centre. */
static char *outline_of(const pz_pen *pen, double radius) {
    GString *path = g_string_new("");
    int corners = pen->corners < 0 ? -2 * pen->corners : pen->corners;
    if (corners == 0)
        g_string_printf(path, "m-%s 0a1 1 0 0 0 %s 0a1 1 0 0 0-%s 0", PIXELS(radius), PIXELS(2 * radius),
                        PIXELS(2 * radius));
    pz_point last = {0, 0};
    for (int k = 0; k < corners; k++) {
        double reach = radius * (pen->corners < 0 ? (k % 2 ? 0.6 : 1.5) : 1.25);
        double angle = 2 * G_PI * (pen->turn + (double)k / corners);
        pz_point next = {reach * sin(angle), -reach * cos(angle)};
        g_string_append_printf(path, "%c%s %s", k ? 'l' : 'm', PIXELS(next.x - last.x),
                               PIXELS(next.y - last.y));
        last = next;
    }
    return g_string_free(g_string_append_c(path, 'z'), FALSE);
}

/* In a crowd the marks are small and pale within, so that those below show. */
static void draw_marks(GString *out, const pz_pen *pen, const pz_point *pixels, size_t count) {
    g_autofree char *outline = outline_of(pen, count > CROWD ? 2.8 : 3.8);
    g_string_append_printf(out, "<path class='marks' stroke='%s' fill='%s' fill-opacity='%s' d='",
                           pen->colour, pen->hollow ? "none" : pen->colour, count > CROWD ? ".35" : ".85");
    for (const pz_point *at = pixels; at < pixels + count; at++)
        g_string_append_printf(out, "M%s %s%s", PIXELS(at->x), PIXELS(at->y), outline);
    g_string_append(out, "'/>\n");
}

static void draw_line(GString *out, const pz_pen *pen, const pz_point *pixels, size_t count) {
    g_string_append_printf(out,
                           "<polyline fill='none' stroke='%s' stroke-width='%s' stroke-dasharray='%s' "
                           "stroke-linejoin='round' points='",
                           pen->colour, pen == &pz_guide_pen ? "1" : "1.7", pen->dashes);
    for (const pz_point *at = pixels; at < pixels + count; at++)
        g_string_append_printf(out, "%s,%s ", PIXELS(at->x), PIXELS(at->y));
    g_string_append(out, "'/>\n");
}

void pz_figure_key(pz_figure *figure, const pz_pen *pen, unsigned kind, const char *name, const char *after) {
    double room = figure->width / (1 + figure->aside) - 2 * MARGIN;
    double sample = kind & PZ_KEY_LINE ? KEY_WIDTH : KEY_WIDTH / 2.0;
    g_autofree char *shown = pz_shortened(name, room - sample - pz_width_of(after));
    double width = sample + pz_width_of(shown) + pz_width_of(after);
    if (figure->key.x > 0 && (figure->aside || figure->key.x + width > room))
        figure->key = (pz_point){0, figure->key.y + LINE};
    pz_point at = figure->key;
    if (kind & PZ_KEY_LINE)
        draw_line(figure->legend, pen, (pz_point[]){at, {at.x + sample - 5, at.y}}, 2);
    if (kind & PZ_KEY_MARK)
        draw_marks(figure->legend, pen, &(pz_point){at.x + sample / 2 - 2.5, at.y}, 1);
    g_autofree char *tag =
        g_strdup_printf("text x='%s' y='%s' dy='.35em'", PIXELS(at.x + sample), PIXELS(at.y));
    pz_element(figure->legend, tag, "%s%s", shown, after);
    figure->key.x += width + 16;
}

/* Halves are subtracted, since the span of finite values may overflow. */
static double share_of(const pz_ruler *ruler, double value) {
    return (value / 2 - ruler->low / 2) / (ruler->high / 2 - ruler->low / 2);
}

static pz_point pixel_of(const pz_plot *plot, pz_point at) {
    double down = plot->y.names ? share_of(&plot->y, at.y) : 1 - share_of(&plot->y, at.y);
    return (pz_point){plot->left + plot->width * share_of(&plot->x, at.x), plot->top + plot->height * down};
}

static pz_ruler widened(pz_ruler ruler) {
    if (ruler.low > ruler.high)
        ruler.low = ruler.high = 0;
    double size = fmax(fabs(ruler.low), fabs(ruler.high)), pad = 0.04 * ruler.high - 0.04 * ruler.low;
    if (ruler.names || ruler.whole)
        pad = fmax(ruler.names ? 0.6 : 0.3, ruler.names ? 0 : pad);
    else if (pad <= fmax(size * 1e-14, 1e-300))
        pad = size > 1e-290 ? 0.04 * size : 0.04;
    ruler.low = fmax(ruler.low - pad, -G_MAXDOUBLE);
    ruler.high = fmin(ruler.high + pad, G_MAXDOUBLE);
    return ruler;
}

/* 1, 2 or 5 times a power of ten, for at most `most` ticks. */
static double step_of(const pz_ruler *ruler, double most) {
    double least = ruler->high / most - ruler->low / most, unit = pow(10, floor(log10(least)));
    double step = unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
    return ruler->whole ? fmax(step, 1) : step;
}

/* With the digits that tell a tick from the next. */
static pz_short_text tick_text(const pz_ruler *ruler, double value, double step) {
    double size = fmax(fabs(ruler->low), fabs(ruler->high));
    char format[8];
    g_snprintf(format, sizeof format, "%%.%dg", (int)CLAMP(log10(size / step) + 2, 6, 17));
    return pz_number_text(format, (ruler->percent ? 100 * value : value) + 0.0);
}

static void draw_tick(const pz_plot *plot, bool across, double value, const char *text, double room) {
    pz_point at = pixel_of(plot, (pz_point){across ? value : plot->x.low, across ? plot->y.low : value});
    at.y = across ? plot->top + plot->height : at.y;
    if (across || !plot->y.names)
        g_string_append_printf(plot->figure->body, "<path d='M%s %s%c%s' stroke='#e4e4e4'/>", PIXELS(at.x),
                               PIXELS(at.y), across ? 'v' : 'h',
                               PIXELS(across ? -plot->height : plot->width));
    pz_figure_text(plot->figure, (pz_point){at.x - (across ? 0 : 6), at.y + (across ? 12 : 0)},
                   across ? "class='x' text-anchor='middle'" : "class='y' text-anchor='end'", room, text);
}

static void draw_ticks(const pz_plot *plot, bool across) {
    const pz_ruler *ruler = across ? &plot->x : &plot->y;
    double step = step_of(ruler, across ? CLAMP(plot->width / 45, 6, 12) : plot->height / 32);
    double widest = fmax(pz_width_of(tick_text(ruler, step * ceil(ruler->low / step), step).text),
                         pz_width_of(tick_text(ruler, step * floor(ruler->high / step), step).text));
    if (across)
        step = fmax(step, step_of(ruler, fmax(plot->width / (widest + 14), 2)));
    double first = ceil(ruler->low / step);
    for (int k = 0; !ruler->bare && (first + k) * step <= ruler->high; k++) {
        double value = (first + k) * step;
        if (!ruler->percent || fabs(value - 0.5) < 0.5 + 1e-9)
            draw_tick(plot, across, value, tick_text(ruler, value, step).text, PZ_WIDE);
    }
}

pz_plot pz_plot_at(pz_figure *figure, pz_point corner, double width, pz_ruler x, pz_ruler y, double height) {
    int rows = y.names ? (int)y.high + 1 : 0;
    double names = 0;
    for (int row = 0; row < rows; row++)
        names = fmin(fmax(names, pz_width_of(y.names[row])), (width < PZ_WIDE ? 0.33 : 0.5) * width);
    double gutter = rows ? MARGIN + names + 6 : y.bare ? 32 : 56;
    pz_plot plot = {figure,
                    widened(x),
                    widened(y),
                    corner.x + gutter,
                    corner.y,
                    width - gutter - 20,
                    rows ? (rows + 0.2) * height : height};
    g_string_append(figure->body, "<g class='axes'>\n");
    draw_ticks(&plot, true);
    if (!rows)
        draw_ticks(&plot, false);
    for (int row = 0; row < rows; row++)
        draw_tick(&plot, false, row, y.names[row], names);
    pz_figure_box(figure, (pz_point){plot.left, plot.top}, (pz_point){plot.width, plot.height}, "#777777", 0);
    g_string_append(figure->body, "</g>\n");
    if (x.title)
        pz_figure_text(figure,
                       (pz_point){plot.left + plot.width / 2, plot.top + plot.height + (x.bare ? 14 : 31)},
                       "text-anchor='middle'", plot.width + 36, x.title);
    if (y.title) {
        pz_point at = {corner.x + MARGIN + 5, plot.top + plot.height / 2};
        g_autofree char *turned =
            g_strdup_printf("text-anchor='middle' transform='rotate(-90 %s %s)'", PIXELS(at.x), PIXELS(at.y));
        pz_figure_text(figure, at, turned, plot.height + 20, y.title);
    }
    return plot;
}

pz_plot pz_plot_new(pz_figure *figure, pz_ruler x, pz_ruler y, double height) {
    return pz_plot_at(figure, (pz_point){0, figure->bottom}, figure->width / (1 + figure->aside), x, y,
                      height);
}

static void draw(const pz_plot *plot, const pz_pen *pen, const pz_point *points, size_t count,
                 void (*how)(GString *, const pz_pen *, const pz_point *, size_t)) {
    g_autofree pz_point *pixels = g_new(pz_point, count);
    size_t kept = 0;
    for (const pz_point *at = points; at < points + count; at++)
        if (!isnan(at->x) && !isnan(at->y))
            pixels[kept++] = pixel_of(plot, *at);
    if (kept)
        how(plot->figure->body, pen, pixels, kept);
}

void pz_plot_line(const pz_plot *plot, const pz_pen *pen, const pz_point *points, size_t count) {
    draw(plot, pen, points, count, draw_line);
}

void pz_plot_marks(const pz_plot *plot, const pz_pen *pen, const pz_point *points, size_t count) {
    draw(plot, pen, points, count, draw_marks);
}

void pz_plot_segment(const pz_plot *plot, const pz_pen *pen, pz_point from, pz_point to) {
    pz_plot_line(plot, pen, (pz_point[]){from, to}, 2);
}

void pz_plot_bar(const pz_plot *plot, const pz_pen *pen, double row, double low, double high) {
    pz_point from = pixel_of(plot, (pz_point){low, row - 0.32}),
             to = pixel_of(plot, (pz_point){high, row + 0.32});
    pz_figure_box(plot->figure, from, (pz_point){to.x - from.x, to.y - from.y}, pen->colour, 0.35);
}

void pz_plot_label(const pz_plot *plot, pz_point at, const char *text) {
    pz_point pixel = pixel_of(plot, at);
    pz_figure_text(plot->figure, (pz_point){pixel.x + 6, pixel.y}, "", PZ_WIDE, text);
}
