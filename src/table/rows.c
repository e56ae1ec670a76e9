#include "table/rows.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/options.h"
#include "table/arff.h"
#include "table/names.h"
#include "table/workbook.h"

/* In the order of the options' choices; 0 is "auto". */
static const char SEPARATORS[] = {0, ',', ';', '\t', PZ_BLANKS};
static const char MARKS[] = {0, '.', ','};

struct pz_rows {
    pz_header header;
    pz_lines *lines;
    pz_cutter *cutter;
    pz_workbook *workbook; /* or NULL */
    bool arff;
    char separator;
    char mark; /* 0 until a cell shows it */
    bool mark_given;
    const pz_record *record;
};

G_GNUC_PRINTF(2, 3) static void add_notice(pz_rows *rows, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(rows->header.notices, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static const char *line_word(const pz_rows *rows) {
    return rows->workbook ? "row" : "line";
}

void pz_rows_set_error(const pz_rows *rows, size_t line, size_t column, pz_error *error, const char *format,
                       ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const pz_header *header = &rows->header;
    bool named = column < header->columns && !header->unnamed[column];
    g_autofree char *name = named ? g_strdup_printf(" ('%s')", PZ_SHOWN(header->name[column])) : g_strdup("");
    pz_set_error(error, PZ_BAD_INPUT, "%s, %s %zu, column %zu%s: %s", header->source, line_word(rows), line,
                 column + 1, name, message);
}

static void set_mark(pz_rows *rows, char mark) {
    rows->mark = mark;
    if (mark == ',')
        add_notice(rows, "Commas in numbers are read as decimal marks (--decimal).");
}

static bool open_text(pz_rows *rows, const pz_options *options, pz_layout *layout, pz_error *error) {
    if (!pz_arff_open(rows->lines, rows->header.source, layout, error))
        return false;
    rows->arff = layout->name != NULL;
    rows->separator = SEPARATORS[rows->arff ? 1 : options->separator];
    if (!rows->separator) {
        if (!pz_find_separator(rows->lines, &rows->separator, error))
            return false;
        if (rows->separator != ',')
            add_notice(rows, "Cells are separated by %s (--separator).",
                       rows->separator == ';'    ? "semicolons"
                       : rows->separator == '\t' ? "tabs"
                                                 : "spaces");
    }
    rows->cutter = pz_cutter_new(rows->separator);
    return rows->arff || pz_find_layout(rows->lines, rows->cutter, options->header, false, layout, error);
}

typedef enum { BY_NAME, BY_NUMBER, WITH_NUMBERS, WITH_CELLS } sheet_rule;

/* Goes through the sheets, listing them in `names`, and stops at the first that `rule` accepts. */
static bool find_sheet(pz_rows *rows, const pz_options *options, sheet_rule rule, GPtrArray *names,
                       pz_layout *layout, bool *found, pz_error *error) {
    pz_lines_free(rows->lines);
    rows->lines = pz_workbook_start(rows->workbook, error);
    g_ptr_array_set_size(names, 0);
    char *name = NULL;
    while (rows->lines && pz_workbook_next_sheet(rows->workbook, rows->lines, &name, error)) {
        if (!name)
            return true;
        g_ptr_array_add(names, name);
        g_autofree char *number = g_strdup_printf("%u", names->len);
        const char *known_as = rule == BY_NAME ? name : number;
        if (options->sheet && pz_names_find(&known_as, 1, options->sheet) < 0)
            continue;
        pz_layout_clear(layout);
        if (!pz_find_layout(rows->lines, rows->cutter, options->header, true, layout, error))
            return false;
        *found = options->sheet ||
                 (rule == WITH_CELLS ? layout->columns > 0 : layout->has_numbers && layout->columns > 1);
        if (*found)
            return true;
    }
    return false;
}

static bool open_workbook(pz_rows *rows, const pz_options *options, pz_layout *layout, pz_error *error) {
    char *source = rows->header.source;
    rows->workbook = pz_workbook_open(rows->lines, source, error);
    rows->cutter = pz_cutter_new(',');
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    bool found = false;
    if (!rows->workbook ||
        !find_sheet(rows, options, options->sheet ? BY_NAME : WITH_NUMBERS, names, layout, &found, error) ||
        (!found &&
         !find_sheet(rows, options, options->sheet ? BY_NUMBER : WITH_CELLS, names, layout, &found, error)))
        return false;
    if (!found && !options->sheet)
        return pz_fail(error, PZ_BAD_INPUT, "%s: every sheet is empty", source);
    if (!found) {
        g_autofree char *hint = pz_names_hint((const char *const *)names->pdata, names->len, options->sheet);
        return pz_fail(error, PZ_BAD_INPUT, "--sheet: %s has no sheet '%s'; %s", source,
                       PZ_SHOWN(options->sheet), hint);
    }
    const char *name = names->pdata[names->len - 1];
    if (!options->sheet)
        add_notice(rows, "The table is on sheet '%s' (--sheet).", PZ_SHOWN(name));
    rows->header.source = g_strdup_printf("%s, sheet '%s'", source, PZ_SHOWN(name));
    rows->header.is_sheet = true;
    g_free(source);
    return true;
}

static bool name_columns(pz_rows *rows, pz_layout *layout, pz_error *error) {
    pz_header *header = &rows->header;
    header->columns = layout->columns;
    header->present = layout->name != NULL;
    header->name = header->present ? g_steal_pointer(&layout->name) : g_new0(char *, header->columns + 1);
    header->unnamed = g_new0(bool, header->columns);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; c < header->columns; c++) {
        char *name = header->name[c];
        header->unnamed[c] = !name || !*name;
        if (header->unnamed[c])
            continue;
        size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, name));
        if (earlier && rows->arff)
            return pz_fail(error, PZ_BAD_INPUT, "%s: attributes %zu and %zu are both named '%s'",
                           header->source, earlier, c + 1, PZ_SHOWN(name));
        if (earlier)
            return pz_rows_fail(rows, layout->first_line, c, error,
                                "column %zu has the same name; rename one", earlier);
        g_hash_table_insert(seen, name, GSIZE_TO_POINTER(c + 1));
    }
    for (size_t c = 0; c < header->columns; c++) {
        if (!header->unnamed[c])
            continue;
        GString *name = g_string_new("");
        g_string_printf(name, "%zu", c + 1);
        while (g_hash_table_contains(seen, name->str))
            g_string_prepend_c(name, '#');
        g_free(header->name[c]);
        header->name[c] = g_string_free(name, false);
    }
    return true;
}

static bool start_data(pz_rows *rows, const pz_options *options, pz_layout *layout, pz_error *error) {
    if (!name_columns(rows, layout, error))
        return false;
    const pz_record *broken = &layout->broken;
    if (broken->fault)
        return pz_rows_fail(rows, broken->line, broken->count, error, "%s", broken->fault);
    if (!layout->columns)
        return pz_fail(error, PZ_BAD_INPUT, "%s is empty", rows->header.source);
    if (layout->titles)
        add_notice(rows, "The table starts at %s %zu; what is above it is skipped.", line_word(rows),
                   layout->first_line);
    if (!rows->header.present && options->header == PZ_HEADER_AUTO)
        add_notice(rows, "There is no header, so columns are named by number (--header).");
    if (layout->row_names)
        add_notice(rows, "The header is one name short, so the first column is read as row names.");
    rows->mark_given = options->decimal != 0;
    if (rows->mark_given)
        rows->mark = MARKS[options->decimal];
    else
        set_mark(rows, layout->mark);
    return pz_lines_skip_to(rows->lines, layout->data_line, error);
}

pz_rows *pz_rows_open(const char *path, const pz_options *options, pz_error *error) {
    g_autoptr(pz_options) defaults = options ? NULL : pz_options_new();
    options = options ? options : defaults;
    bool piped = strcmp(path, "-") == 0;
    g_autoptr(pz_rows) rows = g_new0(pz_rows, 1);
    rows->header.source = g_utf8_make_valid(piped ? "standard input" : path, -1);
    rows->header.notices = g_ptr_array_new_with_free_func(g_free);
    int descriptor = piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        pz_set_error(error, PZ_BAD_INPUT, "cannot read %s: %s", rows->header.source, g_strerror(errno));
        return NULL;
    }
    rows->lines = pz_lines_open(descriptor, rows->header.source, options->encoding, error);
    g_auto(pz_layout) layout = {0};
    bool ok = rows->lines &&
              (pz_is_workbook(rows->lines) ? open_workbook : open_text)(rows, options, &layout, error) &&
              start_data(rows, options, &layout, error);
    return ok ? g_steal_pointer(&rows) : NULL;
}

void pz_rows_free(pz_rows *rows) {
    if (!rows)
        return;
    pz_workbook_free(rows->workbook);
    pz_lines_free(rows->lines);
    pz_cutter_free(rows->cutter);
    g_free(rows->header.source);
    g_strfreev(rows->header.name);
    g_free(rows->header.unnamed);
    g_ptr_array_unref(rows->header.notices);
    g_free(rows);
}

const pz_header *pz_rows_header(const pz_rows *rows) {
    return &rows->header;
}

static bool check_width(pz_rows *rows, const pz_record *record, pz_error *error) {
    size_t columns = rows->header.columns;
    if (record->fault)
        return pz_rows_fail(rows, record->line, record->count, error, "%s", record->fault);
    if (rows->workbook)
        pz_cutter_pad(rows->cutter, columns);
    if (record->count < columns)
        return pz_rows_fail(rows, record->line, record->count, error,
                            "the row ends here, after %zu of the table's %zu cells; it starts with '%s'",
                            record->count, columns, PZ_SHOWN(record->cell[0]));
    if (record->extent > columns)
        return pz_rows_fail(
            rows, record->line, record->extent - 1, error,
            "'%s' lies past the table's %zu columns; a cell that holds the separator needs quotes",
            PZ_SHOWN(record->cell[record->extent - 1]), columns);
    return true;
}

bool pz_rows_next(pz_rows *rows, pz_row *row, pz_error *error) {
    *row = (pz_row){0};
    pz_record *record = NULL;
    do {
        if (!(rows->arff ? pz_arff_next : pz_cutter_next)(rows->cutter, rows->lines, &record, error))
            return false;
        if (!record)
            return !rows->workbook || pz_workbook_check(rows->workbook, rows->lines, error);
    } while (!record->extent && !record->fault);
    if (!check_width(rows, record, error))
        return false;
    rows->record = record;
    *row = (pz_row){record->cell, record->line};
    return true;
}

bool pz_rows_peek(pz_rows *rows, size_t length, pz_plain_text *plain, pz_error *error) {
    pz_line ahead = {0};
    bool is_plain =
        !rows->workbook && !rows->arff && rows->separator != PZ_BLANKS && rows->separator != PZ_WIDE_BLANKS;
    if (is_plain && !pz_lines_peek(rows->lines, length, &ahead, error))
        return false;
    *plain = (pz_plain_text){ahead.text, ahead.length, ahead.number, rows->separator, rows->mark};
    return true;
}

void pz_rows_pass(pz_rows *rows, size_t length, size_t line) {
    pz_lines_pass(rows->lines, length, line);
}

/* 1,234 is a fraction between semicolons, where decimal commas are at home. Elsewhere it may be thousands. */
static bool accept_mark(pz_rows *rows, const char *cell, char mark) {
    if (!rows->mark && (mark == '.' || rows->separator == ';' || !pz_number_is_doubtful(cell)))
        set_mark(rows, mark);
    /* A sheet's true numbers always come with a point, whatever its text cells have. */
    return mark == rows->mark || (rows->workbook && mark == '.');
}

static bool parse_grouped(const pz_rows *rows, const char *cell, double *value) {
    if (!rows->mark_given && pz_number_is_doubtful(cell))
        return false;
    return (rows->mark != ',' && pz_number_parse_grouped(cell, '.', value)) ||
           (rows->mark != '.' && pz_number_parse_grouped(cell, ',', value));
}

bool pz_rows_parse(pz_rows *rows, const char *cell, size_t line, size_t column, double *value,
                   pz_error *error) {
    char mark = 0;
    bool is_number = pz_number_parse(cell, value, &mark);
    if (is_number && (!mark || mark == rows->mark || accept_mark(rows, cell, mark)))
        return true;
    if (parse_grouped(rows, cell, value))
        return true;
    *value = NAN;
    if (pz_cell_is_missing(cell))
        return true;
    if (!error)
        return false;
    if (pz_number_is_doubtful(cell))
        return pz_rows_fail(
            rows, line, column, error,
            "'%s' may be a fraction or thousands; name the file's decimal mark with --decimal", cell);
    if (is_number)
        return pz_rows_fail(rows, line, column, error,
                            "'%s' has a decimal %s, but this file's mark is the %s (--decimal)",
                            PZ_SHOWN(cell), mark == '.' ? "point" : "comma", mark == '.' ? "comma" : "point");
    return pz_rows_fail(
        rows, line, column, error,
        "'%s' is not a finite number; correct the cell, or leave it empty if the value is missing",
        PZ_SHOWN(cell));
}

bool pz_rows_number(pz_rows *rows, size_t column, double *value, pz_error *error) {
    return pz_rows_parse(rows, rows->record->cell[column], rows->record->line, column, value, error);
}

bool pz_rows_feature(pz_rows *rows, size_t column, char *const *words, double *value, pz_error *error) {
    const char *cell = rows->record->cell[column];
    if (!words || !words[0] || pz_cell_is_missing(cell))
        return pz_rows_number(rows, column, value, error);
    ptrdiff_t word = pz_names_find((const char *const *)words, 2, cell);
    *value = (double)word;
    return word >= 0 || pz_rows_fail(rows, rows->record->line, column, error, "'%s' is neither '%s' nor '%s'",
                                     PZ_SHOWN(cell), PZ_SHOWN(words[0]), PZ_SHOWN(words[1]));
}
