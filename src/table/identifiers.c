/* Columns that name a case, a patient or a fold. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "table/levels.h"
#include "table/names.h"
#include "table/roles.h"

enum { COUNTED_ROWS_FIRST = 3 };

static const char IDENTIFIER[] = "it is an identifier";

/* Whole numbers that go up by one. A row without a number, such as a subheading, may use one up or not. */
static bool counts_rows(const pz_column *column, size_t rows, size_t least) {
    size_t counted = 0, last_row = 0;
    double last = 0;
    for (size_t r = 0; r < rows; r++) {
        double value = pz_column_value(column, r);
        if (isnan(value))
            continue;
        if (value != trunc(value) || (counted && (value <= last || value - last > (double)(r - last_row))))
            return false;
        last = value;
        last_row = r;
        counted++;
    }
    return counted >= least && 2 * counted > rows;
}

/* Row numbers after the sheet was sorted by another column: each of 0 or 1 ... once. */
static bool counts_sorted_rows(const pz_column *column, size_t rows) {
    g_autofree bool *seen = g_new0(bool, rows + 1);
    for (size_t r = 0; r < rows; r++) {
        double value = pz_column_value(column, r);
        if (value != trunc(value) || value < 0 || value > (double)rows || seen[(size_t)value])
            return false;
        seen[(size_t)value] = true;
    }
    return rows >= PZ_TELLING_ROWS && !(seen[0] && seen[rows]);
}

static pz_id_kind kind_of(const pz_column *column, size_t rows, bool first) {
    pz_id_kind named = column->meaning.id;
    if (!named && !(first && (pz_column_lacks_name(column) || column->meaning.counter))) {
        bool counts = first
                          ? counts_rows(column, rows, COUNTED_ROWS_FIRST) || counts_sorted_rows(column, rows)
                          : counts_rows(column, rows, PZ_TELLING_ROWS);
        return counts ? PZ_ID_ROW : PZ_ID_NONE;
    }
    pz_census census = pz_column_census(column, rows);
    if (census.fractions || !(census.numbers + census.words))
        return PZ_ID_NONE;
    if (named && named != PZ_ID_ROW)
        return named;
    return census.words > census.numbers ? PZ_ID_OTHER : PZ_ID_ROW;
}

static bool is_margin(const pz_column *column, size_t rows) {
    if (!column->cell || !pz_column_lacks_name(column))
        return false;
    for (size_t r = 0; r < rows; r++)
        if (!isnan(column->cell[r]) || pz_column_text(column, r))
            return false;
    return true;
}

void pz_mark_identifiers(pz_frame *frame) {
    bool first = true;
    for (pz_column *column = frame->column; column < frame->column + frame->columns; column++) {
        first |= column->position == 0;
        if (!column->id && !column->role && !column->forced)
            column->id = kind_of(column, frame->rows, first);
        first = first && is_margin(column, frame->rows);
    }
}

const char *pz_group_option(const pz_options *options) {
    return options->group && g_ascii_strcasecmp(options->group, "none") != 0 ? options->group : NULL;
}

static bool check_filled(const pz_column *column, size_t rows, const char *advice, pz_error *error) {
    for (size_t r = 0; r < rows; r++)
        if (isnan(column->cell[r]) && !pz_column_text(column, r))
            return pz_column_fail(column, r, error, "the value is missing, so %s", advice);
    return true;
}

bool pz_take_folds(pz_frame *frame, const pz_options *options, pz_table *table, pz_error *error) {
    if (!options->fold_column)
        return true;
    pz_column *column = pz_frame_find(frame, "fold-column", options->fold_column, error);
    if (!column || !pz_claim(frame, column, "it gives the folds", error))
        return false;
    g_autofree const char **texts = pz_column_texts(column, frame->rows);
    if (!check_filled(column, frame->rows, "the case has no fold", error))
        return false;
    pz_levels folds = pz_levels_of(texts, frame->rows, true);
    table->folds = folds.count;
    table->fold = folds.of;
    table->fold_name = folds.name;
    table->fold_column = g_strdup(column->own_name);
    return true;
}

static const char NO_GROUP[] =
    "the case's group is unknown. Fill it in (a merged cell fills only its first row), "
    "or give --group none if the rows are independent";

static bool group_by(pz_frame *frame, pz_column *column, bool inferred, pz_table *table, pz_error *error) {
    if (!pz_claim(frame, column, "it gives the groups", error))
        return false;
    g_autofree const char **texts = pz_column_texts(column, frame->rows);
    return check_filled(column, frame->rows, NO_GROUP, error) &&
           pz_table_set_groups(table, column->own_name, texts, inferred, error);
}

typedef struct {
    pz_column *column;
    bool repeats;
} identifier;

static int compare_identifiers(const void *left, const void *right) {
    const pz_column *a = ((const identifier *)left)->column, *b = ((const identifier *)right)->column;
    return a->id != b->id ? (int)a->id - (int)b->id : (a > b) - (a < b);
}

/* Best first. An identifier that --ignore names is listed too: ignoring it must not undo the groups. */
static GArray *list_identifiers(pz_frame *frame) {
    GArray *list = g_array_new(false, false, sizeof(identifier));
    for (pz_column *column = frame->column; column < frame->column + frame->columns; column++) {
        if (!column->id)
            continue;
        bool counts = column->id == PZ_ID_ROW && counts_rows(column, frame->rows, 1);
        identifier found = {column, !counts && pz_column_repeats(column, frame->rows)};
        g_array_append_val(list, found);
    }
    g_array_sort(list, compare_identifiers);
    return list;
}

static bool infer_groups(pz_frame *frame, const GArray *list, pz_table *table, pz_error *error) {
    for (guint i = 0; i < list->len; i++) {
        const identifier *id = &g_array_index(list, identifier, i);
        const char *name = id->column->own_name;
        if (id->column->id > PZ_ID_LESION) {
            if (id->repeats && !id->column->ignored && !id->column->role)
                pz_table_add_notice(table,
                                    "Column '%s' repeats, but its rows are held out one by one (--group).",
                                    PZ_SHOWN(name));
        } else if (id->repeats) {
            if (!group_by(frame, id->column, true, table, error))
                return false;
            pz_table_add_notice(
                table,
                "Column '%s' repeats, so the rows of each of its %d values are held out together (--group).",
                PZ_SHOWN(name), table->groups);
            return true;
        } else if (!check_filled(id->column, frame->rows, NO_GROUP, error)) {
            return false;
        }
    }
    return true;
}

/* One that tells all cases apart, else the one of the groups, else the row number. */
static pz_column *best_identifier(const GArray *list) {
    for (guint i = 0; i < list->len; i++) {
        const identifier *id = &g_array_index(list, identifier, i);
        if (!id->repeats && id->column->id != PZ_ID_ROW)
            return id->column;
    }
    return list->len ? g_array_index(list, identifier, 0).column : NULL;
}

/* The table takes over the column's texts. */
static void name_cases(pz_column *column, pz_table *table) {
    const char **texts = pz_column_steal_texts(column, table->cases);
    for (size_t c = 0; c < table->cases; c++)
        texts[c] = texts[c] ? texts[c] : "";
    table->case_id = (char **)texts;
    table->case_id_text = g_steal_pointer(&column->text);
    table->id_name = g_strdup(column->own_name);
}

static void list_in_notice(const GArray *list, const pz_column *given, pz_table *table) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < list->len; i++) {
        pz_column *column = g_array_index(list, identifier, i).column;
        if (!column->role && !column->ignored && column != given)
            g_ptr_array_add(names, (gpointer)pz_column_name(column));
        column->role = column->role ? column->role : IDENTIFIER;
    }
    g_autofree char *text = pz_names_list((const char *const *)names->pdata, names->len);
    if (names->len)
        pz_table_add_notice(
            table, "These columns are left out as identifiers or row numbers: %s (--as-feature).", text);
}

bool pz_take_identifiers(pz_frame *frame, const pz_options *options, pz_table *table, pz_error *error) {
    pz_column *given = options->id ? pz_frame_find(frame, "id", options->id, error) : NULL;
    if (options->id && !given)
        return false;
    if (given && (!given->id || given->id > PZ_ID_LESION))
        given->id = PZ_ID_CASE;
    if (pz_group_option(options)) {
        pz_column *column = pz_frame_find(frame, "group", options->group, error);
        if (!column || !group_by(frame, column, false, table, error))
            return false;
    }
    g_autoptr(GArray) list = list_identifiers(frame);
    if (!options->group && !infer_groups(frame, list, table, error))
        return false;
    list_in_notice(list, given, table);
    pz_column *best = given ? given : best_identifier(list);
    if (best)
        name_cases(best, table);
    return true;
}
