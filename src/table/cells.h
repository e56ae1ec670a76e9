/* Cutting lines into cells, through libcsv. */
#ifndef PZ_TABLE_CELLS_H
#define PZ_TABLE_CELLS_H

#include "table/lines.h"

/* Besides ',', ';' and '\t': any run of blanks, and a run of two or more, which lets names hold spaces. */
enum { PZ_BLANKS = ' ', PZ_WIDE_BLANKS = '_' };

typedef struct {
    const char **cell; /* without outer spaces */
    size_t count;
    size_t extent;     /* the number of cells up to the last that is not empty */
    size_t line, last; /* its first and last line */
    const char *fault; /* why cell `count` could not be read, or NULL */
} pz_record;

typedef struct pz_cutter pz_cutter;

pz_cutter *pz_cutter_new(char separator);
void pz_cutter_free(pz_cutter *cutter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_cutter, pz_cutter_free)

/* A record belongs to the cutter and lasts until its next call. */

/* Cuts one line by itself. */
pz_record *pz_cutter_cut(pz_cutter *cutter, const pz_line *line);

/* Cuts as many lines as the next record spans. `record` becomes NULL past the last. */
bool pz_cutter_next(pz_cutter *cutter, pz_lines *lines, pz_record **record, pz_error *error);

/* Adds empty cells to the last record until it has `count`. */
void pz_cutter_pad(pz_cutter *cutter, size_t count);

/* Returns the start of valid UTF-8 `text` without its outer spaces, and shortens `length`. */
const char *pz_trim(const char *text, size_t *length);

#endif
