#include "base/options.h"

#include <limits.h>
#include <string.h>

#include "base/error.h"

typedef enum { TEXT, PATH, SWITCH, CHOICE, INTEGER, NUMBER } value_kind;

typedef struct {
    pz_option about;
    value_kind kind;
    size_t offset;
    double initial, least, most; /* for INTEGER and NUMBER */
} option_row;

static const option_row rows[] = {
#define ROW(kind, field, name, value, initial, least, most, help)                                            \
    {{name, value, help, PZ_TOPIC}, kind, offsetof(pz_options, field), initial, least, most},
#define PZ_TEXT(field, name, value, help) ROW(TEXT, field, name, value, 0, 0, 0, help)
#define PZ_PATH(field, name, value, help) ROW(PATH, field, name, value, 0, 0, 0, help)
#define PZ_SWITCH(field, name, help) ROW(SWITCH, field, name, NULL, 0, 0, 0, help)
#define PZ_CHOICE(field, name, words, help) ROW(CHOICE, field, name, words, 0, 0, 0, help)
#define PZ_INTEGER(...) ROW(INTEGER, __VA_ARGS__)
#define PZ_NUMBER(...) ROW(NUMBER, __VA_ARGS__)
#include "base/options/all.inc"
};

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

static bool holds_text(const option_row *row) {
    return row->kind == TEXT || row->kind == PATH;
}

pz_options *pz_options_new(void) {
    pz_options *options = g_new0(pz_options, 1);
    for (const option_row *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
        if (row->kind == INTEGER)
            *(int *)field_of(options, row) = (int)row->initial;
        else if (row->kind == NUMBER)
            *(double *)field_of(options, row) = row->initial;
    return options;
}

pz_options *pz_options_copy(const pz_options *options) {
    pz_options *copy = g_memdup2(options, sizeof *options);
    for (const option_row *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
        if (holds_text(row))
            *(char **)field_of(copy, row) = g_strdup(*(char **)field_of(copy, row));
    return copy;
}

void pz_options_free(pz_options *options) {
    for (const option_row *row = rows; options && row < rows + G_N_ELEMENTS(rows); row++)
        if (holds_text(row))
            g_free(*(char **)field_of(options, row));
    g_free(options);
}

static bool parse_switch(const option_row *row, const char *value, bool *on, pz_error *error) {
    if (strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
        return pz_fail(error, PZ_BAD_INPUT, "--%s: '%s' is neither true nor false", row->about.name, value);
    *on = *value == 't';
    return true;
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
    case SWITCH:
        return parse_switch(row, value, field, error);
    case CHOICE:
        return parse_choice(row, value, field, error);
    case INTEGER:
        return parse_integer(row, value, field, error);
    case NUMBER:
        return parse_number(row, value, field, error);
    case TEXT:
    case PATH:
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
