#include "base/options.h"

#include <limits.h>
#include <string.h>

#include "base/error.h"

typedef enum { TEXT, CHOICE, INTEGER, NUMBER } value_kind;

typedef struct {
    pz_option about;
    value_kind kind;
    size_t offset;
    double least, most; /* for INTEGER and NUMBER */
} option_row;

#define FIELD(name) .offset = offsetof(pz_options, name)

/* clang-format off */
static const option_row rows[] = {
    {{"label", "COL", "the column that holds each case's class", PZ_TOPIC_TABLE}, TEXT, FIELD(label)},
    {{"group", "COL|none", "the column, such as a patient number, whose cases are held out together",
      PZ_TOPIC_TABLE}, TEXT, FIELD(group)},
    {{"id", "COL", "the column that identifies a case", PZ_TOPIC_TABLE}, TEXT, FIELD(id)},
    {{"ignore", "COLS", "columns to leave out (names or globs)", PZ_TOPIC_TABLE}, TEXT, FIELD(ignore)},

    {{"features", "COLS", "the features to use (names or globs; default: all)", PZ_TOPIC_MODEL},
     TEXT, FIELD(features)},
    {{"sigma", "X", "kernel width, in units of each feature's spread (default: 0.7)", PZ_TOPIC_MODEL},
     NUMBER, FIELD(sigma), 1e-30, 1e30},
    {{"priors", "equal|empirical", "weigh classes alike (default), or by their size", PZ_TOPIC_MODEL},
     CHOICE, FIELD(priors)},
    {{"scale", "zscore|minmax|none", "a feature's spread: standard deviation (default), half its range, or 1",
      PZ_TOPIC_MODEL}, CHOICE, FIELD(scale)},

    {{"metric", "accuracy|balanced", "rank by correct cases (default), or by the mean per-class rate",
      PZ_TOPIC_SEARCH}, CHOICE, FIELD(metric)},
    {{"keep", "COLS", "features that are in every subset and count toward its size", PZ_TOPIC_SEARCH},
     TEXT, FIELD(keep)},
    {{"min-size", "K", "the fewest features in a subset (default: 1)", PZ_TOPIC_SEARCH},
     INTEGER, FIELD(min_size), 1, INT_MAX},
    {{"max-size", "K", "the most features in a subset (default: up to 6, by the table's size)",
      PZ_TOPIC_SEARCH}, INTEGER, FIELD(max_size), 1, INT_MAX},
    {{"top", "N", "how many subsets to rank (default: 10)", PZ_TOPIC_SEARCH},
     INTEGER, FIELD(top), 1, PZ_MAX_TOP},
    {{"seed", "N", "seeds random choices; a search's ranking never depends on it (default: 1)",
      PZ_TOPIC_SEARCH}, INTEGER, FIELD(seed), 0, INT_MAX},

    {{"devices", "auto|LIST", "where to search, such as cpu, opencl, cuda or cpu,cuda:0 (default: auto)",
      PZ_TOPIC_DEVICES}, TEXT, FIELD(devices)},
    {{"threads", "N", "CPU threads (default: as many as the process may use)", PZ_TOPIC_DEVICES},
     INTEGER, FIELD(threads), 1, PZ_MAX_THREADS},
    {{"isa", "auto|avx512|avx2|baseline", "the CPU's instruction set (default: the widest that it has)",
      PZ_TOPIC_DEVICES}, CHOICE, FIELD(isa)},
};
/* clang-format on */

const pz_option *pz_option_at(size_t index) {
    return index < G_N_ELEMENTS(rows) ? &rows[index].about : NULL;
}

static const option_row *find_row(const char *name) {
    for (size_t r = 0; r < G_N_ELEMENTS(rows); r++)
        if (strcmp(rows[r].about.name, name) == 0)
            return &rows[r];
    return NULL;
}

static void *field_of(pz_options *options, const option_row *row) {
    return (char *)options + row->offset;
}

pz_options *pz_options_new(void) {
    pz_options *options = g_new(pz_options, 1);
    *options = (pz_options){.sigma = 0.7, .top = 10, .seed = 1};
    return options;
}

void pz_options_free(pz_options *options) {
    for (size_t r = 0; options && r < G_N_ELEMENTS(rows); r++)
        if (rows[r].kind == TEXT)
            g_free(*(char **)field_of(options, &rows[r]));
    g_free(options);
}

static bool parse_choice(const option_row *row, const char *value, int *choice, pz_error *error) {
    g_auto(GStrv) words = g_strsplit(row->about.value, "|", -1);
    for (int w = 0; words[w]; w++)
        if (g_ascii_strcasecmp(words[w], value) == 0) {
            *choice = w;
            return true;
        }
    g_autofree char *list = g_strjoinv(", ", words);
    return pz_fail(error, PZ_BAD_INPUT, "--%s: '%s' is not one of %s", row->about.name, value, list);
}

static bool parse_integer(const option_row *row, const char *value, int *integer, pz_error *error) {
    gint64 parsed = 0;
    if (!g_ascii_string_to_signed(value, 10, (gint64)row->least, (gint64)row->most, &parsed, NULL))
        return pz_fail(error, PZ_BAD_INPUT, "--%s: '%s' is not a whole number from %.0f to %.0f",
                       row->about.name, value, row->least, row->most);
    *integer = (int)parsed;
    return true;
}

static bool parse_number(const option_row *row, const char *value, double *number, pz_error *error) {
    char *end = NULL;
    double parsed = g_ascii_strtod(value, &end);
    if (end == value || *end || !(parsed >= row->least && parsed <= row->most))
        return pz_fail(error, PZ_BAD_INPUT, "--%s: '%s' is not a number from %g to %g, such as 0.5",
                       row->about.name, value, row->least, row->most);
    *number = parsed;
    return true;
}

bool pz_options_set(pz_options *options, const char *name, const char *value, pz_error *error) {
    const option_row *row = find_row(name);
    if (!row)
        return pz_fail(error, PZ_BAD_INPUT, "there is no option --%s", name);
    void *field = field_of(options, row);
    switch (row->kind) {
    case CHOICE:
        return parse_choice(row, value, field, error);
    case INTEGER:
        return parse_integer(row, value, field, error);
    case NUMBER:
        return parse_number(row, value, field, error);
    case TEXT:
        break;
    }
    g_free(*(char **)field);
    *(char **)field = g_strdup(value);
    return true;
}

char *pz_option_choice(const char *name, int choice) {
    g_auto(GStrv) words = g_strsplit(find_row(name)->about.value, "|", -1);
    return g_strdup(words[choice]);
}
