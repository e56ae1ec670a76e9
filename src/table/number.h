/* What the text of one cell means. */
#ifndef PZ_TABLE_NUMBER_H
#define PZ_TABLE_NUMBER_H

#include <stdbool.h>

/* Reads all of `text` as a finite decimal number, rounded as strtod rounds it. `mark` becomes its
 * decimal mark, '.' or ',', or 0 when it has none. */
bool pz_number_parse(const char *text, double *value, char *mark);

/* Reads the number that `text` starts with, whose decimal mark is `mark`, or that has none if that is 0.
 * Returns its end, or NULL. The byte at `limit` must be readable, and no part of a number. */
const char *pz_number_scan(const char *text, const char *limit, char mark, double *value);

/* As pz_number_parse, for digits in groups of three, such as 1,234.5 or 1 234,5, whose decimal mark is
 * `mark`. */
bool pz_number_parse_grouped(const char *text, char mark, double *value);

/* Whether the only mark in `text` could as well stand between thousands, as in 1,234 or 1.234. */
bool pz_number_is_doubtful(const char *text);

/* Whether a cell is one of the spellings of a missing value. */
bool pz_cell_is_missing(const char *cell);

/* Whether a cell is what a spreadsheet shows for a failed formula, such as #NAME? or #DIV/0!. */
bool pz_cell_is_error(const char *cell);

#endif
