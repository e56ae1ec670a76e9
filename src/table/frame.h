/* Every cell of one or more files in memory, before any column has been given its role. */
#ifndef PZ_TABLE_FRAME_H
#define PZ_TABLE_FRAME_H

#include "base/options.h"
#include "table/meaning.h"
#include "table/rows.h"

typedef struct {
    pz_rows *rows; /* stays open for its names and messages */
    size_t first_line;
    guint32 *line; /* [row], or NULL as long as the rows are on consecutive lines */
} pz_file;

/* How much of the spelling of its numbers a column keeps: "007" and "+1" must be echoed as they are. */
typedef enum { PZ_SPELL_NONE, PZ_SPELL_FEW, PZ_SPELL_WHOLE, PZ_SPELL_ALL } pz_spelling;

typedef struct {
    const char *own_name; /* in its file */
    char *joined_name;    /* with that file's suffix, or NULL */
    pz_file *file;
    size_t position; /* in the file */

    /* [row]: a number, NaN when missing, or a NaN whose low bits are an offset into `text`. So a numeric
     * column is already the array that the table needs. */
    double *cell;
    char *text;
    size_t text_used, text_size;
    GHashTable *offsets; /* of the first few distinct texts, which are stored once */
    pz_spelling spelling;

    pz_meaning meaning;
    pz_id_kind id;        /* by its name and its values */
    bool ignored, forced; /* by --ignore and --as-feature */
    const char *role;     /* why it is no feature, such as "it is the label", or NULL */
} pz_column;

typedef struct {
    char *source;
    GPtrArray *files;
    size_t rows, columns;
    size_t room; /* rows that each column has memory for, while it is read */
    pz_column *column;
} pz_frame;

pz_frame *pz_frame_read(const char *path, const pz_options *options, pz_error *error);
void pz_frame_free(pz_frame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_frame, pz_frame_free)

/* For a reader: makes room for `rows` rows in all, and sets one cell from its text. */
bool pz_frame_reserve(pz_frame *frame, size_t rows, pz_error *error);
bool pz_frame_store(pz_frame *frame, size_t column, size_t row, const char *text, pz_error *error);

/* Counts in the row that has been stored after the last. */
void pz_frame_add_row(pz_frame *frame, size_t line);

/* Keeps the listed rows, in that order. */
void pz_frame_keep(pz_frame *frame, const guint32 *rows, size_t count);

/* The column that the value of an option names, by name or by number from 1. On failure NULL. */
pz_column *pz_frame_find(const pz_frame *frame, const char *option, const char *name, pz_error *error);
/* Sets chosen[column] for a list of names, globs and numbers. */
bool pz_frame_choose(const pz_frame *frame, const char *option, const char *list, bool *chosen,
                     pz_error *error);

static inline const char *pz_column_name(const pz_column *column) {
    return column->joined_name ? column->joined_name : column->own_name;
}

static inline size_t pz_file_line(const pz_file *file, size_t row) {
    return file->line ? file->line[row] : file->first_line + row;
}

/* Whether the file has a header with nothing above this column. */
bool pz_column_lacks_name(const pz_column *column);

/* The cell's text, or NULL when it is held as a number or is missing. */
const char *pz_column_text(const pz_column *column, size_t row);
/* The cell's value, or NaN when it is a word or is missing. */
double pz_column_value(const pz_column *column, size_t row);

void pz_column_set_text(pz_column *column, size_t row, const char *text);

/* [row], each cell as text, NULL where missing. The caller frees the array; the texts are the column's. */
const char **pz_column_texts(pz_column *column, size_t rows);

/* The same in the memory of the cells, which the column no longer has. */
const char **pz_column_steal_texts(pz_column *column, size_t rows);

/* Whether two cells name the same thing. */
bool pz_column_repeats(pz_column *column, size_t rows);

typedef struct {
    size_t numbers, fractions, words;
} pz_census;
pz_census pz_column_census(const pz_column *column, size_t rows);

/* The distinct spellings of numbers and of words, each counted no further than PZ_MANY. */
enum { PZ_MANY = 64 };
pz_census pz_column_distinct(const pz_column *column, size_t rows);

/* As pz_rows_fail, for a cell of the frame. */
#define pz_column_fail(column, row, ...)                                                                     \
    pz_rows_fail((column)->file->rows, pz_file_line((column)->file, row), (column)->position, __VA_ARGS__)

#endif
