/* From a table of new cases to CSV, a chunk of rows at a time. */
#include <string.h>

#include "base/error.h"
#include "base/grid.h"
#include "base/observer.h"
#include "base/output.h"
#include "model/feed.h"
#include "model/tally.h"
#include "table/levels.h"
#include "table/number.h"

enum {
    CHUNK_BYTES = 16 << 20, /* of values and results, and as much again of identifiers */
    FEWEST_ROWS = 16,
    MOST_ROWS = 1 << 16,
    WRITE_BYTES = 1 << 16,
    REMEMBERED_LABELS = 4096,
    LONGEST_REMEMBERED = 256
};

typedef struct {
    pz_predictor *predictor;
    const pz_model *model;
    const pz_observer *observer;
    pz_feed *feed;
    GHashTable *class_by_key, *class_by_text; /* to a class less PZ_OTHER_LABEL - 1, which is never 0 */
    char **class_cell;                        /* [class], as CSV */
    pz_output output;
    GString *text; /* not yet written */
    pz_tally *tally;

    size_t room, count; /* rows of a chunk */
    double *values, *probabilities;
    int *labels, *classes, *flags;
    GString *ids; /* as CSV, each ending in a NUL */
} stream;

static void stream_clear(stream *self) {
    pz_feed_free(self->feed);
    g_clear_pointer(&self->class_by_key, g_hash_table_unref);
    g_clear_pointer(&self->class_by_text, g_hash_table_unref);
    g_strfreev(self->class_cell);
    pz_output_clear(&self->output);
    g_string_free(self->text, TRUE);
    g_string_free(self->ids, TRUE);
    pz_tally_free(self->tally);
    void *blocks[] = {self->values, self->probabilities, self->labels, self->classes, self->flags};
    for (size_t b = 0; b < G_N_ELEMENTS(blocks); b++)
        g_free(blocks[b]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stream, stream_clear)

#define AS_ENTRY(label) GINT_TO_POINTER((label) - (PZ_OTHER_LABEL - 1))
#define AS_LABEL(entry) (GPOINTER_TO_INT(entry) + (PZ_OTHER_LABEL - 1))

static void prepare(stream *self) {
    const pz_model *model = self->model;
    self->class_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->class_by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->class_cell = g_new0(char *, model->classes + 1);
    for (int c = 0; c < model->classes; c++) {
        g_hash_table_insert(self->class_by_key, pz_level_key(model->class_name[c], true), AS_ENTRY(c));
        GString *cell = g_string_new("");
        pz_csv_append_text(cell, model->class_name[c]);
        self->class_cell[c] = g_string_free(cell, FALSE);
    }
    self->tally = pz_tally_new(model);
    size_t row_bytes = ((size_t)model->features + model->classes) * sizeof(double);
    self->room = CLAMP(CHUNK_BYTES / row_bytes, FEWEST_ROWS, MOST_ROWS);
    self->values = g_new(double, self->room * model->features);
    self->probabilities = g_new(double, self->room * model->classes);
    self->labels = g_new(int, self->room);
    self->classes = g_new(int, self->room);
    self->flags = g_new(int, self->room);
}

/* A label may be one that the model's question merged, or the name of a class itself. */
static int look_up_label(const stream *self, const char *text) {
    if (pz_cell_is_missing(text) && !g_strv_contains((const char *const *)self->model->class_name, text))
        return PZ_NO_LABEL;
    const char *merged = pz_merged_class(self->model->merged_label, self->model->merged_class, text);
    g_autofree char *key = pz_level_key(merged ? merged : text, true);
    void *entry = g_hash_table_lookup(self->class_by_key, key);
    return entry ? AS_LABEL(entry) : PZ_OTHER_LABEL;
}

static int label_of(stream *self, const char *text) {
    void *entry = g_hash_table_lookup(self->class_by_text, text);
    if (entry)
        return AS_LABEL(entry);
    int label = look_up_label(self, text);
    if (g_hash_table_size(self->class_by_text) < REMEMBERED_LABELS && strlen(text) < LONGEST_REMEMBERED)
        g_hash_table_insert(self->class_by_text, g_strdup(text), AS_ENTRY(label));
    if (label == PZ_OTHER_LABEL && !self->tally->other_label)
        self->tally->other_label = g_strdup(text);
    return label;
}

static void take_case(stream *self, const pz_new_case *next) {
    if (next->id) {
        pz_csv_append_text(self->ids, next->id);
        g_string_append_c(self->ids, ',');
    }
    g_string_append_c(self->ids, '\0');
    self->labels[self->count++] = next->label ? label_of(self, next->label) : PZ_NO_LABEL;
}

static bool read_chunk(stream *self, bool *ended, pz_error *error) {
    self->count = 0;
    g_string_truncate(self->ids, 0);
    while (!*ended && self->count < self->room && self->ids->len < CHUNK_BYTES) {
        pz_new_case next;
        if (!pz_feed_next(self->feed, self->values + self->count * self->model->features, &next, error))
            return false;
        *ended = next.ended;
        if (!*ended)
            take_case(self, &next);
    }
    return true;
}

static void append_titles(const stream *self) {
    if (pz_feed_id_title(self->feed)) {
        pz_csv_append_text(self->text, pz_feed_id_title(self->feed));
        g_string_append_c(self->text, ',');
    }
    g_string_append(self->text, "predicted");
    for (int c = 0; c < self->model->classes; c++) {
        g_autofree char *title = g_strconcat("p_", self->model->class_name[c], NULL);
        pz_csv_append_text(g_string_append_c(self->text, ','), title);
    }
    g_string_append(self->text, ",flag\n");
}

/* A comma and six decimals for each. printf would take longer than the prediction. */
static void append_probabilities(GString *text, const double *probabilities, int classes) {
    enum { CELL = sizeof ",0.000000" - 1 };
    size_t start = text->len;
    char *cell = g_string_set_size(text, start + (size_t)classes * CELL)->str + start;
    for (int c = 0; c < classes; c++, cell += CELL) {
        unsigned digits = (unsigned)(probabilities[c] * 2e6 + 1) / 2;
        for (int place = CELL - 1; place > 2; place--, digits /= 10)
            cell[place] = (char)('0' + digits % 10);
        cell[0] = ',';
        cell[1] = (char)('0' + digits);
        cell[2] = '.';
    }
}

static bool flush(stream *self, pz_error *error) {
    bool written = pz_output_write(&self->output, self->text->str, self->text->len, error);
    g_string_truncate(self->text, 0);
    return written;
}

static bool write_chunk(stream *self, pz_error *error) {
    static const char *const FLAGS[] = {
        ",\n",        ",tie\n",         ",unlike\n",         ",tie unlike\n",
        ",missing\n", ",tie missing\n", ",unlike missing\n", ",tie unlike missing\n"};
    const char *id = self->ids->str;
    for (size_t r = 0; r < self->count; r++, id += strlen(id) + 1) {
        g_string_append(g_string_append(self->text, id), self->class_cell[self->classes[r]]);
        append_probabilities(self->text, self->probabilities + r * self->model->classes,
                             self->model->classes);
        g_string_append(self->text, FLAGS[self->flags[r]]);
        pz_tally_add(self->tally, self->labels[r], self->classes[r], self->flags[r]);
        if (self->text->len >= WRITE_BYTES && !flush(self, error))
            return false;
    }
    return flush(self, error);
}

static bool predict_all(stream *self, const char *output, pz_error *error) {
    prepare(self);
    append_titles(self);
    for (bool ended = false; !ended;) {
        /* A stream's length is unknown, so this only asks whether to go on. */
        pz_progress progress = {"cases", 1, 1, 0, ""};
        if (!read_chunk(self, &ended, error) || !pz_report_progress(self->observer, &progress, error) ||
            !pz_predict(self->predictor, self->count, self->values, self->classes, self->probabilities,
                        self->flags, self->observer, error) ||
            (!self->output.file && !pz_output_open(&self->output, output, error)) ||
            !write_chunk(self, error))
            return false;
    }
    pz_tally_take_shares(self->tally, self->predictor->pool);
    return pz_output_finish(&self->output, error);
}

pz_tally *pz_predict_files(pz_predictor *predictor, const char *const *paths, size_t count,
                           const char *output, const pz_observer *observer, pz_error *error) {
    for (size_t p = 0; p < count; p++)
        if (!pz_output_check(output, paths[p], error))
            return NULL;
    g_auto(stream) self = {.predictor = predictor,
                           .model = predictor->model,
                           .observer = observer,
                           .text = g_string_new(""),
                           .ids = g_string_new("")};
    self.feed = pz_feed_open(self.model, paths, count, predictor->options, observer, error);
    return self.feed && predict_all(&self, output, error) ? g_steal_pointer(&self.tally) : NULL;
}

pz_tally *pz_predict_file(pz_predictor *predictor, const char *path, const char *output,
                          const pz_observer *observer, pz_error *error) {
    return pz_predict_files(predictor, &path, 1, output, observer, error);
}
