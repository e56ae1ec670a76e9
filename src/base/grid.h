/* A table of texts for output: aligned for a terminal, or as CSV. */
#ifndef PZ_BASE_GRID_H
#define PZ_BASE_GRID_H

#include <glib.h>

typedef struct pz_grid pz_grid;

pz_grid *pz_grid_new(void);
void pz_grid_free(pz_grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_grid, pz_grid_free)

/* Each adds a cell to the current row. A text goes to the left; a figure goes to the right, and must be the
 * program's own, as it is written unguarded. */
void pz_grid_text(pz_grid *grid, const char *text);
void pz_grid_figure(pz_grid *grid, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a whole row of titles, separated by '|'. Those that begin with '>' go to the right. */
void pz_grid_titles(pz_grid *grid, const char *titles);
void pz_grid_end_row(pz_grid *grid);

void pz_grid_print(const pz_grid *grid, GString *out);
void pz_grid_print_csv(const pz_grid *grid, GString *out);

/* Appends one CSV cell that a spreadsheet will show as text, never run as a formula. */
void pz_csv_append_text(GString *out, const char *text);
/* Appends a user's text with a blank for each control character, which a terminal would obey. */
void pz_append_printable(GString *out, const char *text);

#endif
