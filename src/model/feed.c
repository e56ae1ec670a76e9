#include "model/feed.h"

#include "base/error.h"
#include "base/observer.h"
#include "model/columns.h"
#include "table/layout.h"
#include "table/names.h"
#include "table/roles.h"

struct pz_feed {
    const pz_model *model;
    const pz_observer *observer;
    pz_columns columns;
    const char *id_title;

    pz_rows *rows; /* one table */
    guint notices_told;
    size_t last_line;
    bool gap_told;

    pz_frame *frame; /* or several */
    size_t row;
};

void pz_feed_free(pz_feed *feed) {
    if (!feed)
        return;
    g_free(feed->columns.feature);
    pz_rows_free(feed->rows);
    pz_frame_free(feed->frame);
    g_free(feed);
}

const char *pz_feed_id_title(const pz_feed *feed) {
    return feed->id_title;
}

static const char *id_title(const pz_header *header, size_t column) {
    return header->unnamed[column] ? "id" : header->name[column];
}

static void pass_on_notices(pz_feed *feed) {
    const GPtrArray *notices = pz_rows_header(feed->rows)->notices;
    for (; feed->notices_told < notices->len; feed->notices_told++)
        pz_notify(feed->observer, "%s", (const char *)notices->pdata[feed->notices_told]);
}

/* A header of wavelengths, or pandas's 0, 1, 2 ..., looks like a case. Only the model knows better. */
static bool expects_numbers_as_names(const pz_model *model) {
    double value = 0;
    char mark = 0;
    return model->has_names && pz_number_parse(model->feature->name, &value, &mark);
}

static bool open_stream(pz_feed *feed, const char *path, const pz_options *options, pz_error *error) {
    pz_options reading = *options;
    if (reading.header == PZ_HEADER_AUTO && expects_numbers_as_names(feed->model))
        reading.header = PZ_HEADER_YES;
    feed->rows = pz_rows_open(path, &reading, error);
    if (!feed->rows)
        return false;
    pass_on_notices(feed);
    const pz_header *header = pz_rows_header(feed->rows);
    if (!pz_columns_match(&feed->columns, feed->model, header, options, error))
        return false;
    feed->id_title = feed->columns.id < 0 ? NULL : id_title(header, feed->columns.id);
    return true;
}

/* Without identifiers, a reader can match predictions to cases only by counting lines. */
static void mention_gap(pz_feed *feed, size_t line) {
    if (feed->last_line && line > feed->last_line + 1 && !feed->id_title && !feed->gap_told) {
        pz_notify(feed->observer,
                  "No case starts at line %zu, so from there on the predictions do not line up with the "
                  "table's lines. An identifier would tie them to its cases (--id).",
                  feed->last_line + 1);
        feed->gap_told = true;
    }
    feed->last_line = line;
}

static bool next_streamed(pz_feed *feed, double *values, pz_new_case *next, pz_error *error) {
    const pz_columns *columns = &feed->columns;
    pz_row row;
    if (!pz_rows_next(feed->rows, &row, error))
        return false;
    *next = (pz_new_case){.ended = !row.cell};
    if (!row.cell)
        return true;
    for (int f = 0; f < feed->model->features; f++)
        if (!pz_rows_feature(feed->rows, columns->feature[f], feed->model->feature[f].words, &values[f],
                             error))
            return false;
    next->id = columns->id < 0 ? NULL : row.cell[columns->id];
    next->label = columns->label < 0 ? NULL : row.cell[columns->label];
    mention_gap(feed, row.line);
    pass_on_notices(feed);
    return true;
}

/* The training table's label and identifier stand in for the options, the latter if every table has it. */
static bool read_joined(pz_feed *feed, const char *const *paths, size_t count, const pz_options *given,
                        pz_error *error) {
    pz_options options = *given;
    options.label = given->label ? given->label : feed->model->label_name;
    options.id = given->id ? given->id : feed->model->id_name;
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func((GDestroyNotify)pz_frame_free);
    g_autoptr(GString) source = g_string_new("");
    for (size_t p = 0; p < count; p++) {
        pz_frame *frame = pz_frame_read(paths[p], &options, error);
        if (!frame)
            return false;
        g_ptr_array_add(frames, frame);
        g_string_append_printf(source, "%s%s", p ? " + " : "", frame->source);
        pz_mark_identifiers(frame);
        if (options.id && !pz_frame_find(frame, "id", options.id, NULL))
            options.id = given->id;
        const GPtrArray *notices = pz_rows_header(frame->column->file->rows)->notices;
        for (guint n = 0; n < notices->len; n++)
            pz_notify(feed->observer, "%s: %s", frame->source, (const char *)notices->pdata[n]);
    }
    g_autoptr(pz_table) table = pz_table_empty(source->str);
    if (!pz_join((pz_frame **)frames->pdata, paths, count, &options, table, error))
        return false;
    for (guint n = 0; n < table->notices->len; n++)
        pz_notify(feed->observer, "%s", (const char *)table->notices->pdata[n]);
    feed->frame = g_ptr_array_steal_index(frames, 0);
    return true;
}

static bool match_joined(pz_feed *feed, pz_error *error) {
    const pz_frame *frame = feed->frame;
    g_autofree char **name = g_new(char *, frame->columns);
    pz_header header = {.source = frame->source, .columns = frame->columns, .name = name, .present = true};
    for (size_t c = 0; c < frame->columns; c++) {
        name[c] = frame->column[c].joined_name;
        header.present &= pz_rows_header(frame->column[c].file->rows)->present;
    }
    return pz_columns_match_joined(&feed->columns, feed->model, &header, error);
}

/* Makes pz_column_text answer for the cells that look like numbers too. */
static void spell(const pz_feed *feed, size_t column) {
    g_free(pz_column_texts(&feed->frame->column[column], feed->frame->rows));
}

static bool open_joined(pz_feed *feed, const char *const *paths, size_t count, const pz_options *options,
                        pz_error *error) {
    if (!read_joined(feed, paths, count, options, error) || !match_joined(feed, error))
        return false;
    for (int f = 0; f < feed->model->features; f++)
        if (feed->model->feature[f].words[0])
            spell(feed, feed->columns.feature[f]);

    pz_frame *frame = feed->frame;
    const pz_column *key = frame->column;
    while (!key->role) /* so far only the join's keys have one */
        key++;
    feed->columns.id = key - frame->column;
    feed->id_title = id_title(pz_rows_header(key->file->rows), key->position);

    const char *name = options->label ? options->label : feed->model->label_name;
    pz_column *label = name ? pz_frame_find(frame, "label", name, options->label ? error : NULL) : NULL;
    if (!label)
        return !options->label;
    feed->columns.label = label - frame->column;
    spell(feed, feed->columns.label);
    return pz_claim(frame, label, "it is the label", error);
}

static bool joined_feature(const pz_column *column, size_t row, char *const *words, double *value,
                           pz_error *error) {
    const char *text = pz_column_text(column, row);
    *value = column->cell[row];
    if (!text)
        return true;
    if (!words[0])
        return pz_rows_parse(column->file->rows, text, pz_file_line(column->file, row), column->position,
                             value, error);
    *value = (double)pz_names_find((const char *const *)words, 2, text);
    return *value >= 0 || pz_column_fail(column, row, error, "'%s' is neither '%s' nor '%s'", PZ_SHOWN(text),
                                         PZ_SHOWN(words[0]), PZ_SHOWN(words[1]));
}

static bool next_joined(pz_feed *feed, double *values, pz_new_case *next, pz_error *error) {
    const pz_column *column = feed->frame->column;
    const pz_columns *columns = &feed->columns;
    *next = (pz_new_case){.ended = feed->row == feed->frame->rows};
    if (next->ended)
        return true;
    size_t row = feed->row++;
    for (int f = 0; f < feed->model->features; f++)
        if (!joined_feature(&column[columns->feature[f]], row, feed->model->feature[f].words, &values[f],
                            error))
            return false;
    next->id = pz_column_text(&column[columns->id], row);
    next->label = columns->label < 0 ? NULL : pz_column_text(&column[columns->label], row);
    return true;
}

pz_feed *pz_feed_open(const pz_model *model, const char *const *paths, size_t count,
                      const pz_options *options, const pz_observer *observer, pz_error *error) {
    g_autoptr(pz_feed) feed = g_new0(pz_feed, 1);
    feed->model = model;
    feed->observer = observer;
    bool opened = count == 1 && !options->suffixes ? open_stream(feed, paths[0], options, error)
                                                   : open_joined(feed, paths, count, options, error);
    return opened ? g_steal_pointer(&feed) : NULL;
}

bool pz_feed_next(pz_feed *feed, double *values, pz_new_case *next, pz_error *error) {
    return (feed->rows ? next_streamed : next_joined)(feed, values, next, error);
}
