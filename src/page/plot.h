/* SVG figures: a title, one or more framed plots, and a legend. Lengths are in pixels. */
#ifndef PZ_PAGE_PLOT_H
#define PZ_PAGE_PLOT_H

#include <stdbool.h>

#include "page/markup.h"

enum { PZ_NARROW = 440, PZ_WIDE = 900, PZ_ROW = 22, PZ_CLASS_PENS = 12 };

/* Pens differ in shape and dashes as well as in colour. */
typedef struct {
    const char *colour, *dashes;
    int corners; /* 0 for a circle; negative for a star */
    double turn; /* of its first corner from the top, in turns */
    bool hollow;
} pz_pen;

extern const pz_pen pz_class_pens[PZ_CLASS_PENS];
extern const pz_pen pz_held_out_pen, pz_balanced_pen, pz_selection_pen, pz_overall_pen, pz_guide_pen;

typedef struct {
    double x, y;
} pz_point;

typedef struct {
    GString *body, *legend;
    const char *title;
    double width, bottom; /* of all that has been drawn */
    pz_point key;         /* where the legend's next entry goes */
    bool aside;           /* the plot takes the left half, and the legend the right */
} pz_figure;

typedef struct {
    const char *title;
    double low, high;         /* of the data; a plot widens them a little */
    bool percent;             /* the values are fractions */
    bool whole;               /* ticks only at integers */
    bool bare;                /* no ticks */
    const char *const *names; /* on y only: rows 0 .. high, from the top down */
} pz_ruler;

typedef struct {
    pz_figure *figure;
    pz_ruler x, y;
    double left, top, width, height; /* of the frame */
} pz_plot;

/* A ruler that pz_ruler_cover is yet to stretch. */
#define PZ_RULER(...) ((pz_ruler){.low = G_MAXDOUBLE, .high = -G_MAXDOUBLE, __VA_ARGS__})
/* NaN is passed over. */
void pz_ruler_cover(pz_ruler *ruler, double value);

pz_figure pz_figure_new(double width, const char *title);
/* Clears the figure and returns its SVG. Free it with g_free. */
char *pz_figure_finish(pz_figure *figure);
typedef enum { PZ_KEY_MARK = 1, PZ_KEY_LINE = 2 } pz_key;
/* Adds an entry to the legend. Only `name` is ever shortened. */
void pz_figure_key(pz_figure *figure, const pz_pen *pen, unsigned kind, const char *name, const char *after);
/* `attributes` are the program's own. The text is centred on y, and shortened to `room`. */
void pz_figure_text(pz_figure *figure, pz_point at, const char *attributes, double room, const char *text);
void pz_figure_box(pz_figure *figure, pz_point corner, pz_point size, const char *colour, double opacity);

/* Draws axes below what the figure has so far. `height` is the frame's, or that of each named row. */
pz_plot pz_plot_new(pz_figure *figure, pz_ruler x, pz_ruler y, double height);
/* The same in a part of the figure: `width` from `corner`. */
pz_plot pz_plot_at(pz_figure *figure, pz_point corner, double width, pz_ruler x, pz_ruler y, double height);

/* These take the data's coordinates. Points with a NaN are left out. */
void pz_plot_line(const pz_plot *plot, const pz_pen *pen, const pz_point *points, size_t count);
void pz_plot_marks(const pz_plot *plot, const pz_pen *pen, const pz_point *points, size_t count);
void pz_plot_segment(const pz_plot *plot, const pz_pen *pen, pz_point from, pz_point to);
/* A box from `low` to `high` along a named row. */
void pz_plot_bar(const pz_plot *plot, const pz_pen *pen, double row, double low, double high);
/* A text just to the right of a point. */
void pz_plot_label(const pz_plot *plot, pz_point at, const char *text);

#endif
