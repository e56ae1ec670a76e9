#include "table/frame.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "table/bulk.h"
#include "table/levels.h"
#include "table/limits.h"
#include "table/names.h"

enum { SHARED_TEXTS = 1024, OFFSET_BITS = 48, TEXT_TAG = 0x7FFC };

static uint64_t bits_of(double cell) {
    uint64_t bits = 0;
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

static double cell_for(size_t offset) {
    uint64_t bits = (uint64_t)TEXT_TAG << OFFSET_BITS | offset;
    double cell = 0;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

const char *pz_column_text(const pz_column *column, size_t row) {
    uint64_t bits = bits_of(column->cell[row]);
    return bits >> OFFSET_BITS == TEXT_TAG ? column->text + (bits - bits_of(cell_for(0))) : NULL;
}

/* Fails when there is no memory. */
static bool store_text(pz_column *column, size_t row, const char *text) {
    if (!column->offsets)
        column->offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(column->offsets, text, NULL, &known)) {
        column->cell[row] = cell_for(GPOINTER_TO_SIZE(known));
        return true;
    }
    size_t size = strlen(text) + 1;
    if (column->text_used + size > column->text_size) {
        char *grown = g_try_realloc(column->text, 2 * (column->text_used + size));
        if (!grown)
            return false;
        column->text = grown;
        column->text_size = 2 * (column->text_used + size);
    }
    if (g_hash_table_size(column->offsets) < SHARED_TEXTS)
        g_hash_table_insert(column->offsets, g_strdup(text), GSIZE_TO_POINTER(column->text_used));
    else if (column->spelling == PZ_SPELL_FEW)
        column->spelling = PZ_SPELL_NONE;
    memcpy(column->text + column->text_used, text, size);
    column->cell[row] = cell_for(column->text_used);
    column->text_used += size;
    return true;
}

static bool store_cell(pz_column *column, size_t row, const char *text) {
    if (!column->spelling)
        return pz_rows_parse(column->file->rows, text, 0, 0, &column->cell[row], NULL) ||
               store_text(column, row, text);
    column->cell[row] = NAN;
    if (pz_cell_is_missing(text))
        return true;
    if (!store_text(column, row, text))
        return false;
    if (column->spelling == PZ_SPELL_WHOLE && fabs(fmod(pz_column_value(column, row), 1)) > 0)
        column->spelling = PZ_SPELL_NONE;
    return true;
}

static bool fail_for_memory(const pz_frame *frame, pz_error *error) {
    return pz_fail(error, PZ_FAILED, "%s: not enough memory for more than %zu rows", frame->source,
                   frame->rows);
}

bool pz_frame_store(pz_frame *frame, size_t column, size_t row, const char *text, pz_error *error) {
    return store_cell(&frame->column[column], row, text) || fail_for_memory(frame, error);
}

/* Growing by a quarter keeps the unused memory small, at the price of more copying. */
bool pz_frame_reserve(pz_frame *frame, size_t rows, pz_error *error) {
    if (rows <= frame->room)
        return true;
    frame->room = rows + rows / 4;
    for (size_t c = 0; c < frame->columns; c++) {
        double *grown = g_try_renew(double, frame->column[c].cell, frame->room);
        if (!grown)
            return fail_for_memory(frame, error);
        frame->column[c].cell = grown;
    }
    pz_file *file = frame->column->file;
    if (!file->line)
        return true;
    guint32 *grown = g_try_renew(guint32, file->line, frame->room);
    file->line = grown ? grown : file->line;
    return grown || fail_for_memory(frame, error);
}

static void list_lines(pz_file *file, size_t rows, size_t room) {
    if (file->line)
        return;
    file->line = g_new(guint32, room);
    for (size_t r = 0; r < rows; r++)
        file->line[r] = (guint32)(file->first_line + r);
}

void pz_frame_add_row(pz_frame *frame, size_t line) {
    pz_file *file = frame->column->file;
    if (!frame->rows)
        file->first_line = line;
    if (file->line || line != file->first_line + frame->rows) {
        list_lines(file, frame->rows, frame->room);
        file->line[frame->rows] = (guint32)line;
    }
    frame->rows++;
}

static bool read_rows(pz_frame *frame, pz_file *file, int threads, pz_error *error) {
    size_t most = MIN(PZ_MAX_ROWS, PZ_MAX_CELLS / frame->columns);
    g_autoptr(pz_bulk) bulk = pz_bulk_new(frame, threads);
    pz_row row;
    while (pz_bulk_read(bulk, most, error) && pz_rows_next(file->rows, &row, error)) {
        if (!row.cell)
            return frame->rows || pz_fail(error, PZ_BAD_INPUT, "%s has a header but no rows", frame->source);
        if (frame->rows == most)
            return pz_fail(error, PZ_BAD_INPUT, "%s, line %zu: the table is larger than the limit of %d %s",
                           frame->source, row.line, most == PZ_MAX_ROWS ? PZ_MAX_ROWS : PZ_MAX_CELLS,
                           most == PZ_MAX_ROWS ? "rows" : "cells");
        if (!pz_frame_reserve(frame, frame->rows + 1, error))
            return false;
        for (size_t c = 0; c < frame->columns; c++)
            if (!pz_frame_store(frame, c, frame->rows, row.cell[c], error))
                return false;
        pz_frame_add_row(frame, row.line);
    }
    return false;
}

static void choose_spellings(pz_frame *frame, const pz_options *options) {
    pz_column *last = frame->column + frame->columns - 1;
    while (last > frame->column && pz_column_lacks_name(last))
        last--;
    for (pz_column *column = frame->column; column < frame->column + frame->columns; column++)
        if (column->meaning.id || (column == frame->column && pz_column_lacks_name(column)))
            column->spelling = PZ_SPELL_WHOLE;
        else if (column->meaning.label || column == last)
            column->spelling = PZ_SPELL_FEW;
    const char *named[] = {options->label, options->id, options->group, options->fold_column};
    for (size_t n = 0; n < G_N_ELEMENTS(named); n++) {
        pz_column *column = named[n] ? pz_frame_find(frame, "", named[n], NULL) : NULL;
        if (column)
            column->spelling = PZ_SPELL_ALL;
    }
}

static void free_file(void *data) {
    pz_file *file = data;
    pz_rows_free(file->rows);
    g_free(file->line);
    g_free(file);
}

pz_frame *pz_frame_read(const char *path, const pz_options *options, pz_error *error) {
    pz_rows *rows = pz_rows_open(path, options, error);
    if (!rows)
        return NULL;
    const pz_header *header = pz_rows_header(rows);
    pz_file *file = g_new0(pz_file, 1);
    file->rows = rows;
    g_autoptr(pz_frame) frame = g_new0(pz_frame, 1);
    frame->source = g_strdup(header->source);
    frame->files = g_ptr_array_new_with_free_func(free_file);
    g_ptr_array_add(frame->files, file);
    frame->columns = header->columns;
    frame->column = g_new(pz_column, frame->columns);
    for (size_t c = 0; c < frame->columns; c++)
        frame->column[c] = (pz_column){.own_name = header->name[c],
                                       .file = file,
                                       .position = c,
                                       .meaning = pz_meaning_of(header->name[c])};
    choose_spellings(frame, options);
    return read_rows(frame, file, options->threads, error) ? g_steal_pointer(&frame) : NULL;
}

void pz_frame_free(pz_frame *frame) {
    if (!frame)
        return;
    for (size_t c = 0; c < frame->columns; c++) {
        pz_column *column = &frame->column[c];
        g_free(column->joined_name);
        g_free(column->cell);
        g_free(column->text);
        g_clear_pointer(&column->offsets, g_hash_table_unref);
    }
    g_free(frame->column);
    g_ptr_array_unref(frame->files);
    g_free(frame->source);
    g_free(frame);
}

static void *gather(void *items, size_t size, const guint32 *rows, size_t count) {
    char *kept = g_malloc_n(count, size);
    for (size_t r = 0; r < count; r++)
        memcpy(kept + r * size, (char *)items + rows[r] * size, size);
    g_free(items);
    return kept;
}

void pz_frame_keep(pz_frame *frame, const guint32 *rows, size_t count) {
    for (size_t c = 0; c < frame->columns; c++)
        if (frame->column[c].cell)
            frame->column[c].cell = gather(frame->column[c].cell, sizeof(double), rows, count);
    for (guint f = 0; f < frame->files->len; f++) {
        pz_file *file = frame->files->pdata[f];
        list_lines(file, frame->rows, frame->rows);
        file->line = gather(file->line, sizeof *file->line, rows, count);
    }
    frame->rows = count;
}

/* [2 columns]: each column's name in the joined table, then each one's in its own file. */
static const char **list_names(const pz_frame *frame) {
    const char **names = g_new(const char *, 2 * frame->columns);
    for (size_t c = 0; c < frame->columns; c++) {
        names[c] = pz_column_name(&frame->column[c]);
        names[frame->columns + c] = frame->column[c].own_name;
    }
    return names;
}

static pz_column *find(const pz_frame *frame, const char *const *names, const char *name) {
    ptrdiff_t found = pz_names_find(names, frame->columns, name);
    for (size_t start = 0, end = 0; found < 0 && start < frame->columns; start = end) {
        while (end < frame->columns && frame->column[end].file == frame->column[start].file)
            end++;
        found = pz_names_find(names + frame->columns + start, end - start, name);
        found += found < 0 ? 0 : (ptrdiff_t)start;
    }
    guint64 number = 0;
    if (found < 0 && g_ascii_string_to_unsigned(name, 10, 1, frame->columns, &number, NULL))
        found = (ptrdiff_t)number - 1;
    return found < 0 ? NULL : &frame->column[found];
}

pz_column *pz_frame_find(const pz_frame *frame, const char *option, const char *name, pz_error *error) {
    g_autofree const char **names = list_names(frame);
    pz_column *column = find(frame, names, name);
    if (!column && error) {
        g_autofree char *hint = pz_names_hint(names, frame->columns, name);
        pz_set_error(error, PZ_BAD_INPUT, "--%s: %s has no column '%s'; %s", option, frame->source,
                     PZ_SHOWN(name), hint);
    }
    return column;
}

bool pz_frame_choose(const pz_frame *frame, const char *option, const char *list, bool *chosen,
                     pz_error *error) {
    size_t count = frame->columns;
    g_autofree const char **names = list_names(frame);
    g_autofree bool *named = g_new0(bool, 2 * count);
    g_autoptr(GPtrArray) others = pz_names_choose_known(names, 2 * count, list, named);
    for (size_t c = 0; c < count; c++)
        chosen[c] = named[c] || named[count + c];
    /* What is left is a number, a name in another letter case, or a mistake. */
    for (guint n = 0; n < others->len; n++) {
        const pz_column *column = pz_frame_find(frame, option, others->pdata[n], error);
        if (!column)
            return false;
        chosen[column - frame->column] = true;
    }
    /* A name that several tables share stands for all of those columns. */
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; c < count; c++)
        if (named[count + c])
            g_hash_table_add(shared, (gpointer)names[count + c]);
    for (size_t c = 0; c < count; c++)
        chosen[c] |= g_hash_table_contains(shared, names[count + c]);
    return true;
}

bool pz_column_lacks_name(const pz_column *column) {
    const pz_header *header = pz_rows_header(column->file->rows);
    return header->present && header->unnamed[column->position];
}

double pz_column_value(const pz_column *column, size_t row) {
    const char *text = pz_column_text(column, row);
    double value = column->cell[row];
    char mark = 0;
    return !text || pz_number_parse(text, &value, &mark) ? value : NAN;
}

void pz_column_set_text(pz_column *column, size_t row, const char *text) {
    if (!store_text(column, row, text))
        g_error("out of memory"); /* as GLib's own allocations do */
}

static void spell_numbers(pz_column *column, size_t rows) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t r = 0; r < rows; r++) {
        double value = column->cell[r];
        if (isnan(value))
            continue;
        if (value == trunc(value) && fabs(value) < 1e18)
            g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT, (gint64)value);
        else
            g_ascii_formatd(text, sizeof text, "%.15g", value);
        pz_column_set_text(column, r, text);
    }
}

const char **pz_column_texts(pz_column *column, size_t rows) {
    spell_numbers(column, rows);
    const char **texts = g_new(const char *, rows);
    for (size_t r = 0; r < rows; r++)
        texts[r] = pz_column_text(column, r);
    return texts;
}

const char **pz_column_steal_texts(pz_column *column, size_t rows) {
    G_STATIC_ASSERT(sizeof(char *) <= sizeof(double));
    spell_numbers(column, rows);
    for (size_t r = 0; r < rows; r++) {
        const char *text = pz_column_text(column, r);
        memcpy((char *)column->cell + r * sizeof text, &text, sizeof text);
    }
    return (const char **)(void *)g_steal_pointer(&column->cell);
}

/* A set of 64-bit digests takes a fifth of the memory of a GHashTable of keys. */
bool pz_column_repeats(pz_column *column, size_t rows) {
    spell_numbers(column, rows);
    size_t slots = rows + rows / 3 + 1;
    g_autofree uint64_t *slot = g_new0(uint64_t, slots);
    for (size_t r = 0; r < rows; r++) {
        if (!pz_column_text(column, r))
            continue;
        uint64_t digest = pz_level_digest(pz_column_text(column, r));
        size_t at = digest % slots;
        while (slot[at] && slot[at] != digest)
            at = at + 1 == slots ? 0 : at + 1;
        if (slot[at])
            return true;
        slot[at] = digest;
    }
    return false;
}

pz_census pz_column_census(const pz_column *column, size_t rows) {
    pz_census census = {0};
    for (size_t r = 0; r < rows; r++) {
        double value = pz_column_value(column, r);
        census.numbers += !isnan(value);
        census.fractions += !isnan(value) && value != trunc(value);
        census.words += isnan(value) && pz_column_text(column, r);
    }
    return census;
}

pz_census pz_column_distinct(const pz_column *column, size_t rows) {
    uint64_t seen[2][PZ_MANY];
    size_t count[2] = {0};
    for (size_t r = 0; r < rows; r++) {
        bool word = isnan(pz_column_value(column, r));
        if (count[word] == PZ_MANY || (word && !pz_column_text(column, r)))
            continue;
        size_t at = 0;
        while (at < count[word] && seen[word][at] != bits_of(column->cell[r]))
            at++;
        if (at == count[word])
            seen[word][count[word]++] = bits_of(column->cell[r]);
    }
    return (pz_census){.numbers = count[false], .words = count[true]};
}
