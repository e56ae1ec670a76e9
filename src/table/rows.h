/* A file as a header and a stream of rows of text cells. This layer hides how the file was saved: gzip,
 * the encoding, separators and quotes, titles above the header, blank rows, ARFF and xlsx. Its memory
 * does not grow with the number of rows. */
#ifndef PZ_TABLE_ROWS_H
#define PZ_TABLE_ROWS_H

#include <glib.h>

#include "parzen.h"
#include "table/number.h"

typedef struct pz_rows pz_rows;

typedef struct {
    char *source; /* for messages: the path or "standard input", and a workbook's sheet */
    size_t columns;
    char **name;   /* [columns], distinct and never empty: a column without a name is called "1", "2" ... */
    bool *unnamed; /* [columns], true where the name is such a number */
    bool present;  /* false when the file starts with its data */
    bool is_sheet; /* of a workbook */
    GPtrArray *notices; /* of char *: what was skipped or inferred so far */
} pz_header;

typedef struct {
    const char *const *cell; /* [columns], valid UTF-8 without outer spaces; "" when empty */
    size_t line;             /* where the row starts, from 1; in a workbook, the sheet's row */
} pz_row;

/* The path "-" is standard input. Uses the options encoding, sheet, separator, decimal and header;
 * `options` may be NULL. A file with a header and no rows opens. */
pz_rows *pz_rows_open(const char *path, const pz_options *options, pz_error *error);
void pz_rows_free(pz_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_rows, pz_rows_free)

const pz_header *pz_rows_header(const pz_rows *rows);

/* Moves to the next row that is not blank. Its cells last until the next call. At the end of the file it
 * succeeds with row->cell NULL:
 *
 *     while ((ok = pz_rows_next(rows, &row, error)) && row.cell) */
bool pz_rows_next(pz_rows *rows, pz_row *row, pz_error *error);

/* Reads a cell of the current row as a finite number, or as NaN when it is missing (empty, NA, NaN, N/A,
 * ?). Anything else is an error that names the file, line and column. `error` may be NULL. */
bool pz_rows_number(pz_rows *rows, size_t column, double *value, pz_error *error);

/* The same for a feature that two words stand for: words[0] is 0 and words[1] is 1. With NULL words, or a
 * NULL words[0], it reads a number. */
bool pz_rows_feature(pz_rows *rows, size_t column, char *const *words, double *value, pz_error *error);

/* pz_rows_number for the text of a cell that was read earlier. */
bool pz_rows_parse(pz_rows *rows, const char *cell, size_t line, size_t column, double *value,
                   pz_error *error);

/* For bulk.c, which cuts regular lines itself. */
typedef struct {
    const char *text; /* not checked for being UTF-8 */
    size_t length;    /* 0 unless the file is plain separated text */
    size_t line;      /* the number of its first line */
    char separator, mark;
} pz_plain_text;

/* As pz_lines_peek and pz_lines_pass. */
bool pz_rows_peek(pz_rows *rows, size_t length, pz_plain_text *plain, pz_error *error);
void pz_rows_pass(pz_rows *rows, size_t length, size_t line);

/* Fails with "FILE, line L, column C ('NAME'): " and then the message. */
void pz_rows_set_error(const pz_rows *rows, size_t line, size_t column, pz_error *error, const char *format,
                       ...) G_GNUC_PRINTF(5, 6);
#define pz_rows_fail(...) (pz_rows_set_error(__VA_ARGS__), false)

#endif
