/* The header is the row above the data that has words where the data has numbers. Only rows above it are
 * skipped, so a row of units or a damaged first case is never dropped unseen. */
#include "table/layout.h"

#include <math.h>
#include <string.h>

#include "table/meaning.h"
#include "table/number.h"

typedef enum { EMPTY, MISSING, WORD, NUMBER } cell_kind;

typedef struct {
    const char *text;
    double value;
    cell_kind kind;
    char mark;
} sample_cell;

typedef struct {
    pz_record record; /* without its cells */
    sample_cell *cell;
    size_t filled, numbers;
} sample_row;

typedef struct {
    GArray *array;
    GStringChunk *texts;
    const sample_row *row, *end;
    const sample_row *model; /* the row with the most numbers, which stands for the data */
    bool *numeric;           /* [model->record.count] */
    bool grid;
} sample;

static void sample_clear(sample *rows) {
    for (guint r = 0; r < rows->array->len; r++)
        g_free(g_array_index(rows->array, sample_row, r).cell);
    g_array_unref(rows->array);
    g_string_chunk_free(rows->texts);
    g_free(rows->numeric);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample, sample_clear)

static void add_row(sample *rows, const pz_record *record) {
    sample_row row = {.record = *record};
    row.record.cell = NULL;
    if (record->fault)
        row.record.extent = 0;
    row.cell = g_new0(sample_cell, row.record.extent);
    for (size_t c = 0; c < row.record.extent; c++) {
        sample_cell *cell = &row.cell[c];
        cell->text = g_string_chunk_insert(rows->texts, record->cell[c]);
        if (pz_number_parse(cell->text, &cell->value, &cell->mark))
            cell->kind = NUMBER;
        else if (*cell->text)
            cell->kind = pz_cell_is_missing(cell->text) ? MISSING : WORD;
        row.filled += cell->kind != EMPTY;
        row.numbers += cell->kind == NUMBER;
    }
    g_array_append_val(rows->array, row);
}

/* A stray quote may be in a title. One that runs over several lines could hide rows, and ends the search. */
static bool take_sample(pz_lines *lines, pz_cutter *cutter, sample *rows, pz_record *broken,
                        pz_error *error) {
    pz_record *record = NULL;
    bool ok = true;
    pz_lines_mark(lines);
    while (!pz_lines_seen_enough(lines) && (ok = pz_cutter_next(cutter, lines, &record, error)) && record) {
        if (record->fault && record->last > record->line) {
            *broken = *record;
            break;
        }
        if (record->extent || record->fault)
            add_row(rows, record);
        else if (!rows->array->len)
            pz_lines_mark(lines);
    }
    pz_lines_rewind(lines);
    rows->row = (const sample_row *)rows->array->data;
    rows->end = rows->array->len ? rows->row + rows->array->len : rows->row;
    return ok;
}

static const sample_cell *cell_at(const sample_row *row, size_t column) {
    static const sample_cell empty = {.text = ""};
    return column < row->record.extent ? &row->cell[column] : &empty;
}

static bool is_wide(const sample *rows, const sample_row *row) {
    return 2 * row->filled > rows->model->filled;
}

static void find_numeric_columns(sample *rows) {
    rows->model = rows->row;
    for (const sample_row *row = rows->row; row < rows->end; row++)
        if (row->numbers != rows->model->numbers ? row->numbers > rows->model->numbers
                                                 : row->filled > rows->model->filled)
            rows->model = row;
    rows->numeric = g_new0(bool, rows->model->record.count + 1);
    for (size_t c = 0; c < rows->model->record.count; c++) {
        size_t count[NUMBER + 1] = {0};
        for (const sample_row *row = rows->row; row < rows->end; row++)
            count[cell_at(row, c)->kind] += is_wide(rows, row);
        rows->numeric[c] = count[NUMBER] && count[NUMBER] >= count[WORD];
    }
}

static size_t count_in_numeric_columns(const sample *rows, const sample_row *row, cell_kind kind) {
    size_t count = 0;
    for (size_t c = 0; c < MIN(row->record.extent, rows->model->record.count); c++)
        count += rows->numeric[c] && row->cell[c].kind == kind;
    return count;
}

/* Whether the row has a word that no other row has in that column, and with `telling`, one such as "class".
 */
static bool has_own_word(const sample *rows, const sample_row *row, bool telling) {
    for (size_t c = 0; c < row->record.extent; c++) {
        if (row->cell[c].kind != WORD)
            continue;
        pz_meaning meaning = pz_meaning_of(row->cell[c].text);
        bool own = !telling || meaning.label || (meaning.id && meaning.id != PZ_ID_OTHER);
        for (const sample_row *other = rows->row; own && other < rows->end; other++)
            own = other == row || g_ascii_strcasecmp(cell_at(other, c)->text, row->cell[c].text) != 0;
        if (own)
            return true;
    }
    return false;
}

/* Whether its four or more numbers only rise or only fall. `by_one` tells whether they count up. */
static bool is_ordered(const sample_row *row, bool *by_one) {
    size_t rises = 0, falls = 0, ones = 0;
    double last = NAN;
    for (const sample_cell *cell = row->cell; cell && cell < row->cell + row->record.extent; cell++)
        if (cell->kind == NUMBER) {
            rises += cell->value > last;
            falls += cell->value < last;
            ones += cell->value == last + 1;
            last = cell->value;
        }
    *by_one = ones + 1 == row->numbers;
    return row->numbers >= 4 && MAX(rises, falls) + 1 == row->numbers;
}

/* Columns may be named by wavelength, or 0, 1, 2 ... as pandas does. */
static bool names_are_numbers(const sample *rows, const sample_row *row) {
    if (has_own_word(rows, row, true))
        return true;
    bool by_one = false, ignored = false;
    if (row + 1 == rows->end || !is_ordered(row, &by_one))
        return false;
    for (const sample_row *other = row + 1; other < rows->end; other++)
        if (is_ordered(other, &ignored))
            return false;
    return by_one || has_own_word(rows, row, false);
}

/* Of several rows of words above the data, the highest score is the header. */
static size_t header_score(const sample *rows, const sample_row *row) {
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; c < row->record.extent; c++)
        if (row->cell[c].kind != EMPTY)
            g_hash_table_add(distinct, (gpointer)row->cell[c].text);
    bool fits = rows->grid || row->record.extent <= rows->model->record.count;
    bool remark = *cell_at(row, 0)->text == '#';
    bool apart = row + 1 < rows->end && row[1].record.line > row->record.last + 1;
    size_t names = fits ? g_hash_table_size(distinct) : rows->model->filled / 2;
    return 1 + 4 * names + 2 * (size_t)has_own_word(rows, row, true) + (!remark && !apart);
}

static const sample_row *find_header(const sample *rows) {
    const sample_row *best = NULL;
    size_t best_score = 0;
    bool below_numbers = false; /* a short row such as "Cases,120" may be a title or the first case */
    for (const sample_row *row = rows->row; row < rows->end; row++) {
        if (!is_wide(rows, row))
            continue;
        size_t numbers = count_in_numeric_columns(rows, row, NUMBER);
        size_t words = count_in_numeric_columns(rows, row, WORD);
        if (numbers && numbers >= words) {
            if (names_are_numbers(rows, row) && !below_numbers && !(best && has_own_word(rows, best, true)))
                return row;
            if (row->filled >= rows->model->filled)
                break;
            below_numbers = true;
        } else if (!count_in_numeric_columns(rows, rows->model, NUMBER)) {
            return row;
        } else if (words && (!below_numbers || has_own_word(rows, row, true))) {
            size_t score = header_score(rows, row);
            best = score > best_score ? row : best;
            best_score = MAX(score, best_score);
        }
    }
    return best;
}

/* R writes no name above its row names, so every row has one cell more than the header. */
static bool has_row_names(const sample *rows, const sample_row *header) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t width = header->record.count + 1;
    bool reaches = false;
    for (const sample_row *row = header + 1; row < rows->end; row++) {
        const sample_cell *first = cell_at(row, 0);
        if (row->record.count != width || (first->kind == NUMBER && first->mark) ||
            !g_hash_table_add(seen, (gpointer)first->text))
            return false;
        reaches |= row->record.extent == width;
    }
    return reaches && !rows->grid && header->record.extent == header->record.count;
}

/* A column past the last name counts only if most rows fill it: in one row alone, it is a slipped cell. */
static size_t count_columns(const sample *rows, const sample_row *first, bool is_header) {
    size_t columns = first->record.extent, most = 0, longer = 0;
    for (const sample_row *row = first; row < rows->end; row++) {
        if (rows->grid)
            most = MAX(most, row->record.count);
        else if (row->record.extent <= first->record.count)
            most = MAX(most, row->record.extent);
        longer += row->record.extent > columns;
    }
    return rows->grid || !is_header || 2 * longer >= (size_t)(rows->end - first) ? MAX(most, columns)
                                                                                 : columns;
}

/* Whether each row has a name where the other has none, as when "GLCM" spans "contrast" and "energy" while
 * "Patient" spans both rows. */
static bool is_two_row_header(const sample *rows, const sample_row *upper) {
    const sample_row *lower = upper + 1;
    if (lower == rows->end || lower->record.line != upper->record.last + 1 || lower->numbers ||
        upper->numbers || upper->filled < 2 || !has_own_word(rows, upper, true))
        return false;
    bool above = false, below = false;
    for (size_t c = 0; c < rows->model->record.count; c++) {
        above |= cell_at(upper, c)->kind == WORD && cell_at(lower, c)->kind == EMPTY;
        below |= cell_at(upper, c)->kind == EMPTY && cell_at(lower, c)->kind == WORD && rows->numeric[c];
    }
    return above && below;
}

static void fill_names_from(const sample_row *upper, pz_layout *layout) {
    for (size_t c = 0; c < layout->columns; c++)
        if (!*layout->name[c]) {
            g_free(layout->name[c]);
            layout->name[c] = g_strdup(cell_at(upper, c)->text);
        }
}

static void copy_names(const sample *rows, const sample_row *header, pz_layout *layout) {
    /* numpy starts its header with "# ", which blanks make a cell of its own. */
    size_t skipped = strcmp(cell_at(header, 0)->text, "#") == 0 &&
                     header->record.extent == rows->model->record.count + 1 && !rows->grid;
    layout->row_names = has_row_names(rows, header);
    layout->columns = count_columns(rows, header, true) + layout->row_names - skipped;
    layout->name = g_new0(char *, layout->columns + 1);
    for (size_t c = 0; c < layout->columns; c++)
        layout->name[c] =
            g_strdup(c < layout->row_names ? "" : cell_at(header, c + skipped - layout->row_names)->text);
}

static char find_mark(const sample *rows, const sample_row *first) {
    size_t points = 0, commas = 0;
    for (const sample_row *row = first; row < rows->end; row++)
        for (size_t c = 0; c < MIN(row->record.extent, rows->model->record.count); c++) {
            const sample_cell *cell = &row->cell[c];
            if (rows->numeric[c] && cell->kind == NUMBER && cell->mark && !pz_number_is_doubtful(cell->text))
                *(cell->mark == '.' ? &points : &commas) += 1;
        }
    if (commas > points)
        return ',';
    return points ? '.' : '\0';
}

/* Such as "1.5,,": a full row that has only numbers and gaps where the data has numbers. */
static bool is_sparse_case(const sample *rows, const sample_row *row) {
    return row->record.count == rows->model->record.count && count_in_numeric_columns(rows, row, NUMBER) &&
           !count_in_numeric_columns(rows, row, WORD);
}

static void describe(const sample *rows, pz_header_choice choice, pz_layout *layout) {
    const sample_row *header = choice == PZ_HEADER_NO ? NULL : find_header(rows);
    const sample_row *first = header ? header : rows->row;
    while (first < rows->model && !is_wide(rows, first) && (header || !is_sparse_case(rows, first)))
        first++;
    if (!header && (first->record.fault || (first > rows->row && first[-1].record.fault))) {
        layout->broken = first[first->record.fault ? 0 : -1].record; /* it may have been the header */
        return;
    }
    if (choice == PZ_HEADER_YES)
        header = first;
    if (header && is_two_row_header(rows, header))
        header++;
    else if (header && header > rows->row && is_two_row_header(rows, header - 1))
        first = header - 1;
    if (header)
        copy_names(rows, header, layout);
    else
        layout->columns = count_columns(rows, first, false);
    if (header && first < header)
        fill_names_from(first, layout);
    const sample_row *data = header ? header + 1 : first;
    layout->first_line = first->record.line;
    layout->data_line = header ? header->record.last + 1 : first->record.line;
    layout->titles = (size_t)(first - rows->row);
    layout->has_numbers = rows->model >= data && rows->model->numbers;
    layout->mark = find_mark(rows, data);
}

bool pz_find_layout(pz_lines *lines, pz_cutter *cutter, pz_header_choice header, bool grid, pz_layout *layout,
                    pz_error *error) {
    *layout = (pz_layout){0};
    g_auto(sample) rows = {.array = g_array_new(false, false, sizeof(sample_row)),
                           .texts = g_string_chunk_new(1 << 16),
                           .grid = grid};
    if (!take_sample(lines, cutter, &rows, &layout->broken, error))
        return false;
    if (rows.array->len) {
        find_numeric_columns(&rows);
        describe(&rows, header, layout);
    }
    return true;
}

void pz_layout_clear(pz_layout *layout) {
    g_strfreev(layout->name);
    *layout = (pz_layout){0};
}
