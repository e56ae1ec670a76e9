/* Choosing the label column, and turning its values into classes. */
#include <string.h>

#include "base/error.h"
#include "table/levels.h"
#include "table/names.h"
#include "table/roles.h"

enum { FEW_VALUES = 10 };

static bool is_free(const pz_column *column) {
    return !column->role && !column->ignored && !column->forced;
}

/* "At most ten values, or text that repeats." */
static bool could_be_label(pz_column *column, size_t rows) {
    pz_census census = pz_column_census(column, rows);
    size_t filled = census.words + census.numbers;
    if (census.words <= census.numbers) { /* not spelled out, which would round a feature's values */
        pz_census distinct = pz_column_distinct(column, rows);
        size_t count = distinct.numbers + distinct.words;
        return count >= 2 && count <= FEW_VALUES && count < filled;
    }
    g_autofree const char **texts = pz_column_texts(column, rows);
    g_auto(pz_levels) levels = pz_levels_of(texts, rows, true);
    return levels.count >= 2 && (levels.count <= FEW_VALUES || 2 * (size_t)levels.count <= filled);
}

/* Adds a column unless its namesake from another table is there. */
static void add_candidate(GPtrArray *candidates, pz_column *column) {
    for (guint c = 0; c < candidates->len; c++) {
        const pz_column *other = candidates->pdata[c];
        if (other->file != column->file && pz_names_find(&other->own_name, 1, column->own_name) == 0)
            return;
    }
    g_ptr_array_add(candidates, column);
}

/* Empty columns and stray remarks right of the table do not count. */
static void add_last_columns(pz_frame *frame, GPtrArray *candidates) {
    const pz_file *done = NULL;
    for (size_t c = frame->columns; c-- > 0;) {
        pz_column *column = &frame->column[c];
        if (column->file == done || !is_free(column))
            continue;
        pz_census census = pz_column_census(column, frame->rows);
        if (pz_column_lacks_name(column) && 2 * (census.numbers + census.words) <= frame->rows)
            continue;
        done = column->file;
        if (!column->id && could_be_label(column, frame->rows))
            add_candidate(candidates, column);
    }
}

static char *list_columns(const GPtrArray *columns) {
    g_autofree const char **names = g_new(const char *, columns->len + 1);
    for (guint c = 0; c < columns->len; c++)
        names[c] = ((const pz_column *)columns->pdata[c])->own_name;
    return pz_names_list(names, columns->len);
}

static void fail_without_label(const pz_frame *frame, pz_error *error) {
    g_autoptr(GPtrArray) few = g_ptr_array_new();
    for (pz_column *column = frame->column; column < frame->column + frame->columns; column++) {
        pz_census distinct = pz_column_distinct(column, frame->rows);
        size_t count = distinct.numbers + distinct.words;
        if (is_free(column) && count >= 2 && count <= FEW_VALUES)
            g_ptr_array_add(few, column);
    }
    g_autofree char *list = list_columns(few);
    pz_set_error(
        error, PZ_BAD_INPUT,
        "%s: no column is named class, label, target, diagnosis, outcome, status or y, and the last does "
        "not hold classes. Name the label with --label. Columns with 2 to %d values: %s",
        frame->source, FEW_VALUES, list);
}

static pz_column *infer_label(pz_frame *frame, pz_table *table, pz_error *error) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (pz_column *column = frame->column; column < frame->column + frame->columns; column++)
        if (column->meaning.label && is_free(column) && candidates->len < PZ_MANY)
            add_candidate(candidates, column);
    bool by_name = candidates->len > 0;
    if (!by_name)
        add_last_columns(frame, candidates);
    g_autofree char *list = list_columns(candidates);
    if (candidates->len == 1) {
        pz_table_add_notice(table, "The label is %s %s (--label).", by_name ? "column" : "the last column,",
                            list);
        return candidates->pdata[0];
    }
    if (candidates->len)
        pz_set_error(error, PZ_BAD_INPUT, "%s: the label could be any of %s; choose one with --label",
                     frame->source, list);
    else
        fail_without_label(frame, error);
    return NULL;
}

/* In a list of labels, 1.0 may be typed for 1. */
static char *respell(const pz_levels *labels, const char *list) {
    g_auto(GStrv) pieces = g_strsplit(list, ",", -1);
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *wanted = pz_level_key(*piece, true);
        for (int l = 0; l < labels->count; l++) {
            g_autofree char *key = pz_level_key(labels->name[l], true);
            if (strcmp(key, wanted) == 0) {
                g_free(*piece);
                *piece = g_strdup(labels->name[l]);
            }
        }
    }
    return g_strjoinv(",", pieces);
}

/* Applies one entry of --classes: NAME=LABELS, or LABELS that each stay a class. */
static bool merge_entry(const pz_levels *labels, const char *column, char *entry, char **class_of,
                        pz_error *error) {
    const char *const *names = (const char *const *)labels->name;
    size_t count = (size_t)labels->count;
    char *sign = pz_names_find(names, count, entry) < 0 ? strchr(entry, '=') : NULL;
    g_autofree char *merged = sign ? g_strstrip(g_strndup(entry, (size_t)(sign - entry))) : NULL;
    if (merged && !*merged)
        return pz_fail(error, PZ_BAD_INPUT, "--classes: '%s' has no name before its =", PZ_SHOWN(entry));
    g_autofree char *list = respell(labels, sign ? sign + 1 : entry);
    g_autofree bool *chosen = g_new0(bool, count);
    g_autofree char *unknown = pz_names_choose(names, count, list, chosen);
    if (unknown) {
        g_autofree char *known = pz_names_list(names, count);
        return pz_fail(
            error, PZ_BAD_INPUT,
            "--classes: column '%s' has no label '%s'; it has %s. Write as in \"low=II;high=III,IV\"",
            PZ_SHOWN(column), PZ_SHOWN(unknown), known);
    }
    for (size_t l = 0; l < count; l++) {
        if (chosen[l] && class_of[l])
            return pz_fail(error, PZ_BAD_INPUT, "--classes: the label '%s' is listed twice",
                           PZ_SHOWN(names[l]));
        if (chosen[l])
            class_of[l] = g_strdup(merged ? merged : names[l]);
    }
    return true;
}

/* Replaces each text by its class, which the table owns, or by NULL. */
static bool merge_labels(const char *map, const char **texts, size_t rows, pz_table *table, pz_error *error) {
    g_auto(pz_levels) labels = pz_levels_of(texts, rows, true);
    g_autoptr(GPtrArray) class_of = g_ptr_array_new_with_free_func(g_free), dropped = g_ptr_array_new();
    g_ptr_array_set_size(class_of, labels.count);
    g_autofree char *valid = g_utf8_make_valid(map, -1);
    g_auto(GStrv) entries = g_strsplit(valid, ";", -1);
    for (char **entry = entries; *entry; entry++)
        if (*g_strstrip(*entry) &&
            !merge_entry(&labels, table->label_name, *entry, (char **)class_of->pdata, error))
            return false;

    table->merged_label = g_new0(char *, labels.count + 1);
    table->merged_class = g_new0(char *, labels.count + 1);
    g_autofree const char **kept_as = g_new0(const char *, labels.count);
    for (int l = 0, kept = 0; l < labels.count; l++)
        if (class_of->pdata[l]) {
            table->merged_label[kept] = g_strdup(labels.name[l]);
            kept_as[l] = table->merged_class[kept++] = g_strdup(class_of->pdata[l]);
        } else {
            g_ptr_array_add(dropped, labels.name[l]);
        }
    size_t lost = 0;
    for (size_t r = 0; r < rows; r++)
        if (texts[r]) {
            texts[r] = kept_as[labels.of[r]];
            lost += !texts[r];
        }
    g_autofree char *list = pz_names_list((const char *const *)dropped->pdata, dropped->len);
    if (lost)
        pz_table_add_notice(table, "The option --classes leaves out %zu row%s, labelled %s.", lost,
                            lost == 1 ? "" : "s", list);
    return lost == 0 || *table->merged_label || pz_fail(error, PZ_BAD_INPUT, "--classes lists no label");
}

static bool count_unlabelled(const pz_column *column, const char *const *texts, size_t rows, pz_table *table,
                             pz_error *error) {
    size_t missing = 0, first = 0;
    for (size_t r = 0; r < rows; r++) {
        if (texts[r] && pz_cell_is_error(texts[r]))
            return pz_column_fail(column, r, error, "'%s' is a spreadsheet's error, not a label",
                                  PZ_SHOWN(texts[r]));
        if (!texts[r] && !missing++)
            first = r;
    }
    if (missing == rows)
        return pz_fail(error, PZ_BAD_INPUT, "%s: the label column '%s' is empty", table->source,
                       PZ_SHOWN(column->own_name));
    if (missing)
        pz_table_add_notice(table, "The label is missing in %zu row%s left out (%sline %zu).", missing,
                            missing == 1 ? ", which is" : "s, which are", missing == 1 ? "" : "the first at ",
                            pz_file_line(column->file, first));
    return true;
}

static void drop_unlabelled(pz_frame *frame, const char **texts) {
    g_autofree guint32 *kept = g_new(guint32, frame->rows);
    size_t count = 0;
    for (size_t r = 0; r < frame->rows; r++)
        if (texts[r]) {
            texts[count] = texts[r];
            kept[count++] = (guint32)r;
        }
    if (count == frame->rows)
        return;
    pz_frame_keep(frame, kept, count);
    pz_mark_identifiers(frame);
}

/* Why a label that one row alone has is probably no class, or NULL. */
static const char *suspect(const pz_table *table, const char *label) {
    static const char *const summaries[] = {"total", "totals", "sum", "mean", "average", "median", NULL};
    g_autofree char *key = pz_name_key(label);
    if (g_strv_contains(summaries, g_strchomp(g_strdelimit(key, ":", ' '))))
        return "it looks like a summary of the other rows";
    if (pz_names_find((const char *const *)&table->label_name, 1, label) == 0)
        return "it looks like a second header";
    size_t length = strlen(label);
    g_autofree char *bare = g_strndup(label, length - 1);
    if (strchr(".,;", label[length - 1]) &&
        pz_names_find((const char *const *)table->class_name, (size_t)table->classes, bare) >= 0)
        return "it differs from another only in its last character";
    return NULL;
}

static bool check_classes(const pz_column *column, bool chosen, pz_table *table, pz_error *error) {
    if (table->classes > FEW_VALUES && 2 * (size_t)table->classes > table->cases)
        return pz_fail(
            error, PZ_BAD_INPUT,
            "%s: column '%s' has %d values in %zu rows, so it holds no classes; name the label with --label",
            table->source, PZ_SHOWN(column->own_name), table->classes, table->cases);
    g_autofree size_t *size = g_new0(size_t, table->classes);
    for (size_t c = 0; c < table->cases; c++)
        size[table->label[c]]++;
    g_autoptr(GPtrArray) single = g_ptr_array_new();
    for (size_t c = 0; c < table->cases; c++) {
        char *name = table->class_name[table->label[c]];
        if (size[table->label[c]] > 1)
            continue;
        const char *doubt = chosen || single->len >= PZ_MANY ? NULL : suspect(table, name);
        if (doubt)
            return pz_column_fail(column, c, error,
                                  "no other row has the label '%s', and %s. Correct the row, or list the "
                                  "classes with --classes",
                                  PZ_SHOWN(name), doubt);
        g_ptr_array_add(single, name);
    }
    g_autofree char *list = pz_names_list((const char *const *)single->pdata, single->len);
    if (single->len)
        pz_table_add_notice(
            table, "These labels have one case, and cannot be learnt while it is held out: %s (--classes).",
            list);
    return true;
}

bool pz_take_label(pz_frame *frame, const pz_options *options, pz_table *table, pz_error *error) {
    pz_column *column = options->label ? pz_frame_find(frame, "label", options->label, error)
                                       : infer_label(frame, table, error);
    if (column && column->role)
        return pz_fail(error, PZ_BAD_INPUT, "--label: column '%s' cannot be the label, as %s",
                       PZ_SHOWN(column->own_name), column->role);
    if (!column || !pz_claim(frame, column, "it is the label", error))
        return false;
    column->id = PZ_ID_NONE;
    table->label_name = g_strdup(column->own_name);
    g_autofree const char **texts = pz_column_steal_texts(column, frame->rows);
    if (!count_unlabelled(column, texts, frame->rows, table, error) ||
        (options->classes && !merge_labels(options->classes, texts, frame->rows, table, error)))
        return false;
    drop_unlabelled(frame, texts);
    table->cases = frame->rows;
    return pz_table_set_classes(table, texts, error) && check_classes(column, options->classes, table, error);
}
