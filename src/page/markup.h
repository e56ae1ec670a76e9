/* Text in HTML and SVG. Whatever is formatted here is escaped whole, so it may hold users' words. */
#ifndef PZ_PAGE_MARKUP_H
#define PZ_PAGE_MARKUP_H

#include "base/text.h"
#include "table/table.h"

#define PERCENT(fraction) pz_percent_text(fraction).text
#define NUMBER(format, x) pz_number_text(format, x).text
#define COUNT(count) pz_count_text(count).text
#define PLURAL(count) ((count) == 1 ? "" : "s")

void pz_say(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same within an element. `tag` is the program's own, and may carry attributes: "p class='note'". */
void pz_element(GString *out, const char *tag, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A table. Titles are separated by '|', and one that begins with '>' goes to the right. */
void pz_open_table(GString *out, const char *caption, const char *titles);
void pz_add_titles(GString *out, const char *titles);
void pz_open_row(GString *out);
void pz_close_table(GString *out);
#define pz_text_cell(out, ...) pz_element(out, "td", __VA_ARGS__)
#define pz_figure_cell(out, ...) pz_element(out, "td class='n'", __VA_ARGS__)
/* One printf conversion, or a dash for NaN. */
void pz_number_cell(GString *out, const char *format, double x);
/* Names the first few, and counts the rest. */
void pz_features_cell(GString *out, const pz_table *table, const int *features, size_t size);

/* A generous guess at a text's width in a figure's type, in pixels. */
double pz_width_of(const char *text);
/* The text, with its middle cut out if it is wider than `room`. Free it with g_free. */
char *pz_shortened(const char *text, double room);

#endif
