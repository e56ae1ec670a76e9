/* The bytes of a file, gzipped or not, as lines of valid UTF-8. */
#ifndef PZ_TABLE_LINES_H
#define PZ_TABLE_LINES_H

#include <glib.h>

#include "parzen.h"

typedef struct pz_lines pz_lines;

typedef struct {
    const char *text; /* NULL past the last line. A line end or a NUL follows it */
    size_t length;
    size_t number; /* from 1 */
} pz_line;

/* Takes over `descriptor`. `source` names it in messages; a NULL `encoding` is UTF-8. */
pz_lines *pz_lines_open(int descriptor, const char *source, const char *encoding, pz_error *error);
void pz_lines_free(pz_lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_lines, pz_lines_free)

/* The text lasts until the next call. */
bool pz_lines_next(pz_lines *lines, pz_line *line, pz_error *error);

/* Skips the lines before line `number`. */
bool pz_lines_skip_to(pz_lines *lines, size_t number, pz_error *error);

/* Shows the next `length` bytes unchecked, or fewer at the end. A NUL or more text follows them.
 * `ahead->number` is that of the line they start with. */
bool pz_lines_peek(pz_lines *lines, size_t length, pz_line *ahead, pz_error *error);
/* Moves past `length` of those bytes, which end with line `number`. */
void pz_lines_pass(pz_lines *lines, size_t length, size_t number);

/* Looking ahead, also in a pipe: what is read after a mark stays in memory until the rewind. */
void pz_lines_mark(pz_lines *lines);
void pz_lines_rewind(pz_lines *lines);
/* Whether enough has been read since the mark to judge the file's layout by. */
bool pz_lines_seen_enough(const pz_lines *lines);

/* For a stream in sections, each under a heading that starts with `sign`: skips to the next heading and
 * returns it, or a NULL text. Lines then count from 1 again and end at the heading after that. */
bool pz_lines_next_section(pz_lines *lines, char sign, pz_line *heading, pz_error *error);
bool pz_lines_exhausted(const pz_lines *lines);

/* For a file that is no text. Both must come before any line is read. */
bool pz_lines_start_with(const pz_lines *lines, const char *bytes);
bool pz_lines_copy_bytes(pz_lines *lines, int descriptor, size_t most, pz_error *error);

#endif
