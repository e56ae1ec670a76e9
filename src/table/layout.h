/* Working out from a file's first lines how it is laid out. Each function leaves the lines unread. */
#ifndef PZ_TABLE_LAYOUT_H
#define PZ_TABLE_LAYOUT_H

#include "table/cells.h"

/* Choices of the options, in their order. */
typedef enum { PZ_HEADER_AUTO, PZ_HEADER_YES, PZ_HEADER_NO } pz_header_choice;

/* Sets `separator` to one that pz_cutter_new takes. */
bool pz_find_separator(pz_lines *lines, char *separator, pz_error *error);

typedef struct {
    size_t columns;    /* 0 when the file has no cell */
    char **name;       /* [columns] and a NULL, "" where there is none; NULL without a header */
    size_t first_line; /* of the header, or else of the data */
    size_t data_line;
    size_t titles;  /* the rows above first_line that are not blank */
    bool row_names; /* the header leaves out the first column, as R writes it */
    bool has_numbers;
    char mark; /* the decimal mark, or 0 when the first lines do not show it */

    pz_record broken; /* without cells: the row that stopped the search, if its `fault` is set */
} pz_layout;

/* In a `grid`, which is a sheet, cells cannot slip into another column, and rows may end early. */
bool pz_find_layout(pz_lines *lines, pz_cutter *cutter, pz_header_choice header, bool grid, pz_layout *layout,
                    pz_error *error);
void pz_layout_clear(pz_layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_layout, pz_layout_clear)

#endif
