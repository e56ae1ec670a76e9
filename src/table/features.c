/* Of the columns that have no role, which are features. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "table/levels.h"
#include "table/names.h"
#include "table/roles.h"

typedef enum {
    NUMERIC,
    TWO_WORDS,
    INCOMPLETE,
    DIAGNOSTICS,
    DATE,
    TEXT,
    OTHER_LABEL,
    LABEL_COPY,
    EMPTY,
    STRAY,
    IGNORED,
    VERDICTS
} verdict;

static const struct {
    const char *reason; /* for a column that is left out */
    const char *notice; /* goes between "These columns" and their list */
    const char *option;
} VERDICT[VERDICTS] = {
    [TWO_WORDS] = {NULL, "are read as 0/1 features", " (--ignore)"},
    [INCOMPLETE] = {NULL, "have missing values, which take the column's median", ""},
    [DIAGNOSTICS] = {"it is one of pyradiomics's diagnostics", "are left out as pyradiomics diagnostics",
                     " (--as-feature)"},
    [DATE] = {"it holds dates", "are left out as dates", ""},
    [TEXT] = {"it is text, and not of two values", "are left out as text that is not of two values", ""},
    [OTHER_LABEL] = {"it is named like a label", "are left out as other labels", " (--as-feature)"},
    [LABEL_COPY] = {"it restates the label", "are left out as they restate the label", " (--as-feature)"},
    [EMPTY] = {"it is empty", "are left out as empty", ""},
    [STRAY] = {"it has no name and few values", "are left out as unnamed and mostly empty",
               " (--as-feature)"},
    [IGNORED] = {"--ignore names it", NULL, NULL}};

enum { FEW_VALUES = 10, SAMPLED_WORDS = 200, FIRST_YEAR = 1900 };

static const char DATE_PATTERN[] =
    "^(\\d{1,4}([-/.])\\d{1,2}\\2\\d{1,4}($|[ T])|\\d{1,2}[- ]\\pL{3,9}[- ]\\d{2,4}$|"
    "\\pL{3,9} \\d{1,2},? \\d{4}$|\\d{1,2}:\\d\\d)";
/* A measurement with something beside it: 12 mm, 4.5%, <0.1, (1.5), 1.5-, 1,234, (1.5+0j); or inf. */
static const char DRESSED_PATTERN[] =
    "^[-+(<>=~\u2264\u2265$\u20AC\u00A3 ]*(\\d+([.,]\\d{3})*[.,]\\d+(e[-+]?\\d+)?\\D{0,12}|"
    "\\d+( \\D{1,12}|[%)-])|[-+.e\\d]+[ij]\\)?|inf(inity)?)$";

typedef struct {
    pz_frame *frame;
    pz_table *table;
    GRegex *date, *dressed; /* compiled when a word is first met */
    GPtrArray *names[VERDICTS];
} sorter;

static void sorter_clear(sorter *sorting) {
    g_clear_pointer(&sorting->date, g_regex_unref);
    g_clear_pointer(&sorting->dressed, g_regex_unref);
    for (int v = 0; v < VERDICTS; v++)
        g_ptr_array_unref(sorting->names[v]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sorter, sorter_clear)

/* Turns the cells that were kept as spelled into numbers, and counts. */
static pz_census parse_cells(pz_column *column, size_t rows) {
    pz_census census = {0};
    for (size_t r = 0; r < rows; r++) {
        const char *text = isnan(column->cell[r]) ? pz_column_text(column, r) : NULL;
        double value = 0;
        if (text && pz_rows_parse(column->file->rows, text, 0, 0, &value, NULL))
            column->cell[r] = value;
        else
            census.words += text != NULL;
        census.numbers += !isnan(column->cell[r]);
    }
    return census;
}

/* Whether most of the column's first words match. */
static bool most_words_match(const pz_column *column, size_t rows, GRegex **regex, const char *pattern) {
    if (!*regex)
        *regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    size_t words = 0, matches = 0;
    for (size_t r = 0; r < rows && words < SAMPLED_WORDS; r++) {
        const char *text = pz_column_text(column, r);
        words += text != NULL;
        matches += text && g_regex_match(*regex, text, 0, NULL);
    }
    return 2 * matches > words;
}

/* The first row with a word, or with `errors` the first with a spreadsheet's error; `rows` when none has. */
static size_t first_word(const pz_column *column, size_t rows, bool errors) {
    size_t r = 0;
    while (r < rows &&
           !(pz_column_text(column, r) && (!errors || pz_cell_is_error(pz_column_text(column, r)))))
        r++;
    return r;
}

static bool fail_at_word(const pz_column *column, size_t row, pz_error *error) {
    pz_error cause = {0};
    double value = 0;
    pz_rows_parse(column->file->rows, pz_column_text(column, row), pz_file_line(column->file, row),
                  column->position, &value, &cause);
    return pz_fail(error, PZ_BAD_INPUT, "%s. --ignore leaves the column out", cause.message);
}

static bool all_at_least(const pz_column *column, size_t rows, double least) {
    for (size_t r = 0; r < rows; r++)
        if (column->cell[r] < least)
            return false;
    return true;
}

static verdict judge_numbers(const pz_column *column, size_t rows) {
    if (column->forced)
        return NUMERIC;
    if (column->meaning.date && all_at_least(column, rows, FIRST_YEAR))
        return DATE;
    /* With the classes in two columns, as words and as numbers, one would give the other away. */
    return column->meaning.label && pz_column_distinct(column, rows).numbers <= FEW_VALUES ? OTHER_LABEL
                                                                                           : NUMERIC;
}

static verdict code_two_words(pz_column *column, size_t rows, char **words) {
    g_autofree const char **texts = pz_column_texts(column, rows);
    g_auto(pz_levels) levels = pz_levels_of(texts, rows, false);
    if (levels.count != 2)
        return TEXT;
    for (size_t r = 0; r < rows; r++)
        column->cell[r] = texts[r] ? (double)levels.of[r] : NAN;
    words[0] = g_strdup(levels.name[0]);
    words[1] = g_strdup(levels.name[1]);
    return TWO_WORDS;
}

/* A few bad cells must not turn a numeric column, or one of yes and no, into text that is left out. */
static bool judge_words(sorter *sorting, pz_column *column, pz_census census, verdict *found,
                        pz_error *error) {
    size_t rows = sorting->frame->rows;
    *found = OTHER_LABEL;
    if (column->meaning.label && !column->forced && census.words > census.numbers)
        return true;
    *found = DATE;
    if ((census.words >= census.numbers || column->meaning.date) &&
        most_words_match(column, rows, &sorting->date, DATE_PATTERN))
        return true;
    pz_census distinct = pz_column_distinct(column, rows);
    size_t failed = first_word(column, rows, true);
    if (census.numbers >= census.words || distinct.numbers > distinct.words)
        return fail_at_word(column, first_word(column, rows, false), error);
    if (failed < rows && distinct.words <= FEW_VALUES)
        return pz_column_fail(
            column, failed, error,
            "'%s' is a spreadsheet's error; correct the cell, or leave the column out with --ignore",
            PZ_SHOWN(pz_column_text(column, failed)));
    if ((census.numbers || distinct.words > FEW_VALUES ||
         pz_number_is_doubtful(pz_column_text(column, first_word(column, rows, false)))) &&
        most_words_match(column, rows, &sorting->dressed, DRESSED_PATTERN))
        return fail_at_word(column, first_word(column, rows, false), error);
    pz_table *table = sorting->table;
    *found = distinct.words < PZ_MANY ? code_two_words(column, rows, table->words[table->features]) : TEXT;
    return true;
}

/* Whether the class settles the column's value, and not all classes have the same. */
static bool follows_label(const pz_column *column, const pz_table *table) {
    g_autofree const double **of_class = g_new0(const double *, table->classes);
    const double *first = NULL;
    size_t filled = 0;
    bool varies = false;
    for (size_t c = 0; c < table->cases; c++) {
        const double *cell = &column->cell[c], **known = &of_class[table->label[c]];
        if (isnan(*cell))
            continue;
        if (*known && **known != *cell)
            return false;
        *known = cell;
        first = first ? first : cell;
        varies |= *cell != *first;
        filled++;
    }
    return varies && filled >= PZ_TELLING_ROWS;
}

/* As class_code is, or `malignant` when that is a class. */
static bool is_named_after_label(const pz_column *column, const pz_table *table) {
    g_autofree char *classes = g_strjoinv(" ", table->class_name);
    g_autofree char *label = g_strjoin(" ", table->label_name, classes, NULL);
    g_autofree char *their_words = pz_name_words(label), *own_words = pz_name_words(column->own_name);
    g_auto(GStrv) theirs = g_strsplit(their_words, " ", -1), own = g_strsplit(own_words, " ", -1);
    for (char **word = own; *word; word++)
        if (strlen(*word) > 1 &&
            (pz_meaning_of(*word).label || g_strv_contains((const char *const *)theirs, *word)))
            return true;
    return false;
}

static bool restates_label(const pz_column *column, verdict found, const pz_table *table) {
    return !column->forced && !VERDICT[found].reason && follows_label(column, table) &&
           (found == TWO_WORDS || is_named_after_label(column, table));
}

static bool judge(sorter *sorting, pz_column *column, verdict *found, pz_error *error) {
    size_t rows = sorting->frame->rows;
    *found = column->ignored ? IGNORED : DIAGNOSTICS;
    if (!column->forced && (column->ignored || column->meaning.diagnostics))
        return true;
    pz_census census = parse_cells(column, rows);
    size_t filled = census.numbers + census.words;
    if (!filled)
        *found = EMPTY;
    else if (pz_column_lacks_name(column) && 2 * filled <= rows && !column->forced)
        *found = STRAY;
    else if (!census.words)
        *found = judge_numbers(column, rows);
    else if (!judge_words(sorting, column, census, found, error))
        return false;
    if (restates_label(column, *found, sorting->table)) {
        *found = LABEL_COPY;
        for (int w = 0; w < 2; w++)
            g_clear_pointer(&sorting->table->words[sorting->table->features][w], g_free);
    }
    if (!VERDICT[*found].reason && filled < rows)
        g_ptr_array_add(sorting->names[INCOMPLETE],
                        g_strdup_printf("'%s' (%zu)", PZ_SHOWN(pz_column_name(column)), rows - filled));
    return !column->forced || !VERDICT[*found].reason ||
           pz_fail(error, PZ_BAD_INPUT, "--as-feature: column '%s' cannot be a feature: %s",
                   PZ_SHOWN(pz_column_name(column)), VERDICT[*found].reason);
}

/* How a notice lists the column, or NULL if none does. */
static char *describe(const sorter *sorting, const pz_column *column, verdict found) {
    pz_excerpt name = pz_excerpt_of(pz_column_name(column));
    char *const *words = sorting->table->words[sorting->table->features];
    if (found == TWO_WORDS)
        return g_strdup_printf("'%s' (%s = 0, %s = 1)", name.text, PZ_SHOWN(words[0]), PZ_SHOWN(words[1]));
    if (found == TEXT)
        return g_strdup_printf(
            "'%s' (such as '%s')", name.text,
            PZ_SHOWN(pz_column_text(column, first_word(column, sorting->frame->rows, false))));
    /* The converter takes any number format with one of the letters d, m, y, h or s in it for a date's. */
    if (found == DATE && pz_rows_header(column->file->rows)->is_sheet && !column->meaning.date)
        return g_strdup_printf("'%s' (if it holds numbers, give its cells the format General)", name.text);
    bool margin = found == EMPTY && pz_rows_header(column->file->rows)->unnamed[column->position];
    return VERDICT[found].notice && !margin ? g_strdup_printf("'%s'", name.text) : NULL;
}

static int compare_values(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool rises(const double *values, size_t count) {
    for (size_t v = 1; v < count; v++)
        if (values[v] <= values[v - 1])
            return false;
    return true;
}

/* Whole numbers that rise or, in a first column with no name to go by, that are distinct. */
static bool could_number_cases(const pz_column *column, size_t rows) {
    bool in_any_order = column->position == 0 && !pz_rows_header(column->file->rows)->present;
    if (!in_any_order && (rows <= FEW_VALUES || !rises(column->cell, rows)))
        return false;
    pz_census census = pz_column_census(column, rows);
    if (census.fractions || census.numbers < rows)
        return false;
    g_autofree double *sorted = g_memdup2(column->cell, rows * sizeof *sorted);
    qsort(sorted, rows, sizeof *sorted, compare_values);
    return rises(sorted, rows);
}

/* Record numbers in a sorted file predict the class, but so could a count; only the user can tell. */
static void mention_doubts(const pz_column *column, size_t rows, pz_table *table) {
    const char *what = NULL, *advice = "names the cases, give --id";
    if (column->meaning.id && column->meaning.id < PZ_ID_OTHER) {
        what = "has fractions";
    } else if (could_number_cases(column, rows)) {
        what = "holds distinct whole numbers";
    } else if (follows_label(column, table)) {
        what = "has one value in each class";
        advice = "restates the label, give --ignore";
    }
    if (what)
        pz_table_add_notice(table, "Column '%s' %s and is used as a feature; if it %s.",
                            PZ_SHOWN(pz_column_name(column)), what, advice);
}

static bool sort_column(sorter *sorting, pz_column *column, pz_error *error) {
    pz_table *table = sorting->table;
    verdict found = NUMERIC;
    if (!column->role) {
        if (!judge(sorting, column, &found, error))
            return false;
        column->role = VERDICT[found].reason;
        char *entry = found == NUMERIC ? NULL : describe(sorting, column, found);
        if (entry)
            g_ptr_array_add(sorting->names[found], entry);
    }
    if (column->role) {
        g_hash_table_insert(table->left_out, g_strdup(pz_column_name(column)), g_strdup(column->role));
        return true;
    }
    if (!column->forced && found == NUMERIC)
        mention_doubts(column, table->cases, table);
    table->feature_name[table->features] = g_strdup(pz_column_name(column));
    table->column[table->features++] = g_steal_pointer(&column->cell);
    return true;
}

bool pz_take_features(pz_frame *frame, pz_table *table, pz_error *error) {
    g_auto(sorter) sorting = {.frame = frame, .table = table};
    for (int v = 0; v < VERDICTS; v++)
        sorting.names[v] = g_ptr_array_new_with_free_func(g_free);
    table->column = g_new0(double *, frame->columns);
    table->feature_name = g_new0(char *, frame->columns);
    table->words = g_malloc0_n(frame->columns, sizeof *table->words);
    for (size_t c = 0; c < frame->columns; c++)
        if (!sort_column(&sorting, &frame->column[c], error))
            return false;

    g_autoptr(GString) lost = g_string_new("");
    for (int v = 0; v < VERDICTS; v++) {
        if (!sorting.names[v]->len)
            continue;
        g_autofree char *list =
            pz_phrases_list((const char *const *)sorting.names[v]->pdata, sorting.names[v]->len);
        pz_table_add_notice(table, "These columns %s: %s%s.", VERDICT[v].notice, list, VERDICT[v].option);
        g_string_append_printf(lost, "; these columns %s: %s", VERDICT[v].notice, list);
    }
    return table->features ||
           pz_fail(error, PZ_BAD_INPUT, "%s has no numeric feature besides its label and identifiers%s",
                   table->source, lost->str);
}
