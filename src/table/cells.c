#include "table/cells.h"

#include <csv.h>
#include <string.h>

#include "table/limits.h"

static const char LONG_CELL[] = "the cell is longer than the limit of 128 KiB, or a quote is never closed";
static const char LONG_ROW[] = "the row is longer than the limit of 64 MiB";
static const char WIDE_ROW[] = "the row has more cells than the limit of 1000000";
static const char OPEN_QUOTE[] = "a quote is opened and never closed";
static const char STRAY_QUOTE[] =
    "a quote is out of place; put the whole cell in quotes and double those inside";
G_STATIC_ASSERT(PZ_MAX_CELL_BYTES == 128 << 10 && PZ_MAX_ROW_BYTES == 64 << 20 && PZ_MAX_COLUMNS == 1000000);

struct pz_cutter {
    struct csv_parser parser;
    char separator;
    bool complete;
    GString *aligned; /* a line whose runs of blanks have become tabs */

    pz_record record;
    size_t *offset, room; /* [room] like record.cell, into `text` */
    char *text;           /* the record's cells, each with its NUL */
    size_t used, size;
};

static bool is_aligned(const pz_cutter *cutter) {
    return cutter->separator == PZ_BLANKS || cutter->separator == PZ_WIDE_BLANKS;
}

static void start_parser(pz_cutter *cutter) {
    csv_init(&cutter->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&cutter->parser, is_aligned(cutter) ? '\t' : (unsigned char)cutter->separator);
    csv_set_blk_size(&cutter->parser, PZ_MAX_CELL_BYTES);
}

pz_cutter *pz_cutter_new(char separator) {
    pz_cutter *cutter = g_new0(pz_cutter, 1);
    cutter->separator = separator;
    cutter->aligned = g_string_new("");
    start_parser(cutter);
    return cutter;
}

void pz_cutter_free(pz_cutter *cutter) {
    if (!cutter)
        return;
    csv_free(&cutter->parser);
    g_string_free(cutter->aligned, true);
    g_free(cutter->record.cell);
    g_free(cutter->offset);
    g_free(cutter->text);
    g_free(cutter);
}

static bool is_space(const char *character) {
    return (signed char)*character <= ' ' && g_unichar_isspace(g_utf8_get_char(character));
}

/* libcsv leaves the spaces inside quotes, and those outside ASCII. */
const char *pz_trim(const char *text, size_t *length) {
    const char *end = text + *length;
    while (text < end && is_space(text))
        text = g_utf8_next_char(text);
    while (text < end && (signed char)end[-1] <= ' ' && is_space(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    *length = (size_t)(end - text);
    return text;
}

static void make_room(pz_cutter *cutter, size_t cells) {
    if (cells <= cutter->room)
        return;
    cutter->room = 2 * cells;
    cutter->offset = g_renew(size_t, cutter->offset, cutter->room);
    cutter->record.cell = g_renew(const char *, cutter->record.cell, cutter->room);
}

static void add_cell(void *bytes, size_t length, void *context) {
    pz_cutter *cutter = context;
    pz_record *record = &cutter->record;
    if (record->fault)
        return;
    if (length > PZ_MAX_CELL_BYTES || record->count == PZ_MAX_COLUMNS || cutter->used > PZ_MAX_ROW_BYTES) {
        record->fault = length > PZ_MAX_CELL_BYTES        ? LONG_CELL
                        : record->count == PZ_MAX_COLUMNS ? WIDE_ROW
                                                          : LONG_ROW;
        return;
    }
    const char *text = length ? pz_trim(bytes, &length) : "";
    if (cutter->used + length >= cutter->size) {
        cutter->size = 2 * (cutter->used + length + 1);
        cutter->text = g_realloc(cutter->text, cutter->size);
    }
    make_room(cutter, record->count + 1);
    cutter->offset[record->count++] = cutter->used;
    memcpy(cutter->text + cutter->used, text, length);
    cutter->text[cutter->used + length] = '\0';
    cutter->used += length + 1;
    if (length)
        record->extent = record->count;
}

static void end_record(int terminator, void *context) {
    (void)terminator;
    ((pz_cutter *)context)->complete = true;
}

static void tabs_for_blanks(pz_cutter *cutter, const char *text, size_t length) {
    GString *aligned = g_string_truncate(cutter->aligned, 0);
    bool quoted = cutter->record.last > cutter->record.line;
    for (size_t at = 0; at < length;) {
        size_t blanks = quoted ? 0 : strspn(text + at, " \t");
        if (blanks > 1 || (blanks && (cutter->separator == PZ_BLANKS || text[at] == '\t'))) {
            if (at > 0 && at + blanks < length)
                g_string_append_c(aligned, '\t');
            at += blanks;
        } else {
            quoted ^= text[at] == '"';
            g_string_append_c(aligned, text[at++]);
        }
    }
}

/* In pieces, so that libcsv's buffer stops growing once a cell is too long. */
static void feed(pz_cutter *cutter, const char *text, size_t length) {
    pz_record *record = &cutter->record;
    for (size_t at = 0; at < length && !record->fault; at += PZ_MAX_CELL_BYTES) {
        size_t piece = MIN(length - at, PZ_MAX_CELL_BYTES);
        if (csv_parse(&cutter->parser, text + at, piece, add_cell, end_record, cutter) != piece)
            record->fault = record->last > record->line ? OPEN_QUOTE : STRAY_QUOTE;
        else if (csv_get_buffer_size(&cutter->parser) > 2 * (size_t)PZ_MAX_CELL_BYTES)
            record->fault = LONG_CELL;
    }
}

static void feed_line(pz_cutter *cutter, const pz_line *line) {
    cutter->record.last = line->number;
    if (is_aligned(cutter)) {
        tabs_for_blanks(cutter, line->text, line->length);
        feed(cutter, cutter->aligned->str, cutter->aligned->len);
    } else {
        feed(cutter, line->text, line->length);
    }
    feed(cutter, "\n", 1);
}

static void begin(pz_cutter *cutter, const pz_line *line) {
    cutter->record = (pz_record){.cell = cutter->record.cell, .line = line->number};
    cutter->used = 0;
    cutter->complete = false;
    feed_line(cutter, line);
}

static pz_record *finish(pz_cutter *cutter) {
    pz_record *record = &cutter->record;
    if (!cutter->complete && !record->fault)
        record->fault = OPEN_QUOTE;
    if (record->fault) { /* only a new parser forgets an open quote */
        csv_free(&cutter->parser);
        start_parser(cutter);
    }
    for (size_t c = 0; c < record->count; c++)
        record->cell[c] = cutter->text + cutter->offset[c];
    return record;
}

pz_record *pz_cutter_cut(pz_cutter *cutter, const pz_line *line) {
    begin(cutter, line);
    return finish(cutter);
}

bool pz_cutter_next(pz_cutter *cutter, pz_lines *lines, pz_record **record, pz_error *error) {
    *record = NULL;
    pz_line line;
    if (!pz_lines_next(lines, &line, error))
        return false;
    if (!line.text)
        return true;
    begin(cutter, &line);
    while (!cutter->complete && !cutter->record.fault) {
        if (!pz_lines_next(lines, &line, error))
            return false;
        if (!line.text)
            break;
        feed_line(cutter, &line);
    }
    *record = finish(cutter);
    return true;
}

void pz_cutter_pad(pz_cutter *cutter, size_t count) {
    make_room(cutter, count);
    while (cutter->record.count < count)
        cutter->record.cell[cutter->record.count++] = "";
}
