/* A window of text is split into lines, and the lines among a few tasks. A task parses its lines row by
 * row into its own scratch, which stays in cache, and then copies that out column by column. Cells that
 * are not plain numbers are only noted, and are stored afterwards in the file's order. */
#include "table/bulk.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "table/cells.h"
#include "table/limits.h"

enum {
    LEAST_WINDOW = 256,
    MOST_WINDOW = 1 << 20,
    TASK_BYTES = 64 << 10,
    MOST_TASKS = MOST_WINDOW / TASK_BYTES
};

typedef struct {
    const char *start, *end; /* without the line end */
    size_t number;
} span;

typedef struct {
    const char *start;
    guint32 length, line, column;
} noted_cell;

typedef struct {
    size_t first, end; /* lines; `end` is moved back to the first irregular one */
    bool stopped;
    GArray *noted;
} task;

struct pz_bulk {
    pz_frame *frame;
    int threads;
    size_t window; /* grows while lines are regular, so that little work is lost when one is not */
    bool hopeless;
    pz_plain_text plain;
    GArray *lines; /* of span */
    task tasks[MOST_TASKS];
    GArray *scratch[MOST_TASKS]; /* [worker], of double */
    bool *spelled;               /* [column] */
    GString *cell;
};

pz_bulk *pz_bulk_new(pz_frame *frame, int threads) {
    pz_bulk *bulk = g_new0(pz_bulk, 1);
    *bulk = (pz_bulk){.frame = frame,
                      .threads = threads,
                      .window = LEAST_WINDOW,
                      .lines = g_array_new(false, false, sizeof(span)),
                      .spelled = g_new(bool, frame->columns),
                      .cell = g_string_new("")};
    for (int t = 0; t < MOST_TASKS; t++) {
        bulk->tasks[t].noted = g_array_new(false, false, sizeof(noted_cell));
        bulk->scratch[t] = g_array_new(false, false, sizeof(double));
    }
    return bulk;
}

void pz_bulk_free(pz_bulk *bulk) {
    for (int t = 0; t < MOST_TASKS; t++) {
        g_array_unref(bulk->tasks[t].noted);
        g_array_unref(bulk->scratch[t]);
    }
    g_array_unref(bulk->lines);
    g_string_free(bulk->cell, true);
    g_free(bulk->spelled);
    g_free(bulk);
}

/* Returns the end of the text cell at `at`, or NULL if it needs the full parser. */
static const char *skip_text(const char *at, const char *end, char stop) {
    const char *start = at;
    unsigned char bits = 0;
    for (; at < end && *at != stop; at++) {
        if (*at == '"' || *at == '\r' || !*at)
            return NULL;
        bits |= (unsigned char)*at;
    }
    return bits < 0x80 || g_utf8_validate_len(start, (gsize)(at - start), NULL) ? at : NULL;
}

static bool parse_line(const pz_bulk *bulk, guint32 index, double *values, GArray *noted) {
    const span *line = &g_array_index(bulk->lines, span, index);
    const char separator = bulk->plain.separator, mark = bulk->plain.mark, *at = line->start,
               *end = line->end;
    const char bare_mark = (char)(mark == separator ? 0 : mark);
    const bool *spelled = bulk->spelled;
    size_t columns = bulk->frame->columns, numbers = 0;
    for (size_t c = 0; c < columns; c++, at++) {
        if (at > end)
            return false;
        while (*at == ' ')
            at++;
        bool quoted = *at == '"';
        const char *start = at + quoted, stop = (char)(quoted ? '"' : separator);
        at = spelled[c] ? NULL : pz_number_scan(start, end, (char)(quoted ? mark : bare_mark), &values[c]);
        if (at && (*at == stop || at == end)) {
            numbers++;
        } else {
            if (!(at = skip_text(start, end, stop)))
                return false;
            values[c] = NAN;
            if (at > start)
                g_array_append_val(noted, ((noted_cell){start, (guint32)(at - start), index, (guint32)c}));
        }
        if (at - start > PZ_MAX_CELL_BYTES || (quoted && (at == end || (++at < end && *at != separator))))
            return false;
    }
    while (at < end && *at == separator)
        at++;
    return at >= end && numbers > 0 && *line->start != '\xEF'; /* which may start a byte order mark */
}

static void run_task(void *context, size_t index, int worker) {
    pz_bulk *bulk = context;
    task *work = &bulk->tasks[index];
    const pz_frame *frame = bulk->frame;
    size_t columns = frame->columns, done = 0;
    double *values =
        (double *)g_array_set_size(bulk->scratch[worker], (guint)((work->end - work->first) * columns))->data;
    g_array_set_size(work->noted, 0);
    while (work->first + done < work->end &&
           parse_line(bulk, (guint32)(work->first + done), values + done * columns, work->noted))
        done++;
    work->stopped = work->first + done < work->end;
    work->end = work->first + done;
    for (size_t c = 0; c < columns; c++) {
        double *cell = frame->column[c].cell + frame->rows + work->first;
        for (size_t r = 0; r < done; r++)
            cell[r] = values[r * columns + c];
    }
}

/* Lists up to `most` whole lines, without the empty ones. Returns whether it stopped before the window's end.
 */
static bool list_lines(pz_bulk *bulk, size_t most) {
    const char *at = bulk->plain.text, *limit = at + bulk->plain.length, *next = NULL;
    g_array_set_size(bulk->lines, 0);
    for (size_t number = bulk->plain.line; (next = memchr(at, '\n', (size_t)(limit - at)));
         number++, at = next + 1) {
        span line = {at, next - (next > at && next[-1] == '\r'), number};
        if (line.end == at && bulk->lines->len)
            continue;
        if (bulk->lines->len == most || (size_t)(line.end - at) < bulk->frame->columns)
            return true;
        g_array_append_val(bulk->lines, line);
    }
    return false;
}

static size_t run_tasks(pz_bulk *bulk) {
    size_t lines = bulk->lines->len,
           count = CLAMP(MIN(bulk->plain.length / TASK_BYTES, lines), 1, MOST_TASKS);
    for (size_t t = 0; t < count; t++) {
        bulk->tasks[t].first = lines * t / count;
        bulk->tasks[t].end = lines * (t + 1) / count;
    }
    for (size_t c = 0; c < bulk->frame->columns; c++)
        bulk->spelled[c] = bulk->frame->column[c].spelling != PZ_SPELL_NONE;
    if (count >= MOST_TASKS / 2 && !bulk->threads)
        bulk->threads = pz_usable_threads();
    pz_parallel_for(CLAMP(bulk->threads, 1, (int)count), count, run_task, bulk);
    return count;
}

static bool store_noted(pz_bulk *bulk, const task *work, pz_error *error) {
    for (guint n = 0; n < work->noted->len; n++) {
        const noted_cell *cell = &g_array_index(work->noted, noted_cell, n);
        if (cell->line >= work->end)
            break;
        size_t length = cell->length;
        const char *text = pz_trim(cell->start, &length);
        memcpy(g_string_set_size(bulk->cell, length)->str, text, length);
        if (!pz_frame_store(bulk->frame, cell->column, bulk->frame->rows + cell->line, bulk->cell->str,
                            error))
            return false;
    }
    return true;
}

/* Makes rows of the listed lines up to the first irregular one, and moves the file past them. */
static bool take_lines(pz_bulk *bulk, bool *stopped, pz_error *error) {
    pz_frame *frame = bulk->frame;
    pz_file *file = frame->column->file;
    if (!pz_frame_reserve(frame, frame->rows + bulk->lines->len, error))
        return false;
    size_t tasks = run_tasks(bulk), done = 0;
    for (const task *work = bulk->tasks; work < bulk->tasks + tasks; work++) {
        if (!store_noted(bulk, work, error))
            return false;
        done = work->end;
        *stopped |= work->stopped;
        if (work->stopped)
            break;
    }
    const span *lines = (const span *)bulk->lines->data;
    for (size_t r = 0; r < done; r++)
        pz_frame_add_row(frame, lines[r].number);
    if (done) {
        const span *last = &lines[done - 1];
        pz_rows_pass(file->rows, (size_t)(last->end - bulk->plain.text) + 1 + (*last->end == '\r'),
                     last->number);
    }
    return true;
}

bool pz_bulk_read(pz_bulk *bulk, size_t most, pz_error *error) {
    for (bool stopped = bulk->hopeless; !stopped;) {
        if (!pz_rows_peek(bulk->frame->column->file->rows, bulk->window, &bulk->plain, error))
            return false;
        stopped = !bulk->plain.length || list_lines(bulk, most - bulk->frame->rows);
        if (bulk->plain.length && bulk->lines->len) {
            if (!take_lines(bulk, &stopped, error))
                return false;
            bulk->window *= bulk->window < MOST_WINDOW ? 2 : 1;
        } else if (!stopped) {
            /* No line ends here: one is longer than the window, or the last has no end, or they end in CR. */
            bulk->hopeless = bulk->plain.length < bulk->window || bulk->window >= PZ_MAX_ROW_BYTES ||
                             memchr(bulk->plain.text, '\r', bulk->plain.length - 1);
            stopped = bulk->hopeless;
            bulk->window *= 2;
        }
    }
    bulk->window = LEAST_WINDOW;
    return true;
}
