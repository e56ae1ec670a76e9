#include "base/options.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

#define DEFAULT_SIGMA 0.7
#define SIGMA_RULE "morita-hoya"

typedef struct {
    pz_option about;
    pz_value_kind kind;
    size_t offset;
    double initial, least, most; /* for INTEGER and NUMBER */
} option_row;

static const option_row rows[] = {
#define ROW(kind, field, name, value, initial, least, most, help)                                            \
    {{name, value, help, PZ_TOPIC}, PZ_VALUE_##kind, offsetof(pz_options, field), initial, least, most},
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
    return row->kind == PZ_VALUE_TEXT || row->kind == PZ_VALUE_PATH;
}

pz_options *pz_options_new(void) {
    pz_options *options = g_new0(pz_options, 1);
    options->sigma = DEFAULT_SIGMA;
    for (const option_row *row = rows; row < rows + G_N_ELEMENTS(rows); row++)
        if (row->kind == PZ_VALUE_INTEGER)
            *(int *)field_of(options, row) = (int)row->initial;
        else if (row->kind == PZ_VALUE_NUMBER)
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

/* Appends one number, or the range FROM:TO:STEP. */
static bool parse_sigma_entry(const char *entry, GArray *sigmas, pz_error *error) {
    static const option_row width = {.about.name = "sigma", .least = 1e-30, .most = 1e30};
    g_auto(GStrv) words = g_strsplit(entry, ":", -1);
    if (g_strv_length(words) <= 1) {
        g_array_set_size(sigmas, sigmas->len + 1);
        return parse_number(&width, entry, &g_array_index(sigmas, double, sigmas->len - 1), error);
    }
    double from = 0, to = 0, step = 0;
    if (g_strv_length(words) != 3 || !parse_number(&width, g_strstrip(words[0]), &from, NULL) ||
        !parse_number(&width, g_strstrip(words[1]), &to, NULL) ||
        !parse_number(&width, g_strstrip(words[2]), &step, NULL) || to < from)
        return pz_fail(error, PZ_BAD_INPUT, "--sigma: '%s' is not a range FROM:TO:STEP, such as 0.1:0.9:0.02",
                       entry);
    for (int s = 0; s <= (to - from) / step + 1e-9 && sigmas->len <= PZ_MAX_SIGMAS; s++) {
        /* Rounding makes 0.1 + 2 x 0.1 the very number that typing 0.3 gives. */
        double sigma = g_ascii_strtod(pz_number_text("%.14g", from + s * step).text, NULL);
        g_array_append_val(sigmas, sigma);
    }
    return true;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static GArray *parse_sigmas(const char *text, pz_error *error) {
    g_autoptr(GArray) sigmas = g_array_new(FALSE, TRUE, sizeof(double));
    g_auto(GStrv) entries = g_strsplit(text, ",", -1);
    for (char **entry = entries; *entry; entry++)
        if (!parse_sigma_entry(g_strstrip(*entry), sigmas, error))
            return NULL;
    if (sigmas->len == 0 || sigmas->len > PZ_MAX_SIGMAS) {
        pz_set_error(error, PZ_BAD_INPUT, "--sigma: give from 1 to %d widths", PZ_MAX_SIGMAS);
        return NULL;
    }
    g_array_sort(sigmas, compare_numbers);
    for (guint s = sigmas->len - 1; s > 0; s--)
        if (g_array_index(sigmas, double, s) == g_array_index(sigmas, double, s - 1))
            g_array_remove_index(sigmas, s);
    return g_steal_pointer(&sigmas);
}

static bool set_sigma(pz_options *options, const char *value, pz_error *error) {
    bool rule = g_ascii_strcasecmp(value, SIGMA_RULE) == 0;
    g_autoptr(GArray) sigmas = rule ? NULL : parse_sigmas(value, error);
    if (!rule && !sigmas)
        return false;
    g_free(options->sigmas);
    options->sigmas = rule ? g_strdup(SIGMA_RULE) : sigmas->len > 1 ? g_strdup(value) : NULL;
    options->sigma = rule ? DEFAULT_SIGMA : g_array_index(sigmas, double, sigmas->len - 1);
    return true;
}

GArray *pz_options_sigmas(const pz_options *options, int features, int classes) {
    if (options->sigmas && strcmp(options->sigmas, SIGMA_RULE) != 0)
        return parse_sigmas(options->sigmas, NULL);
    double sigma = options->sigmas ? sqrt(features / 2.0) / classes : options->sigma;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(double)), &sigma, 1);
}

bool pz_options_set(pz_options *options, const char *name, const char *value, pz_error *error) {
    const option_row *row = find_row(name);
    if (!row)
        return pz_fail(error, PZ_BAD_INPUT, "there is no option --%s", name);
    void *field = field_of(options, row);
    if (field == &options->sigmas)
        return set_sigma(options, value, error);
    switch (row->kind) {
    case PZ_VALUE_SWITCH:
        return parse_switch(row, value, field, error);
    case PZ_VALUE_CHOICE:
        return parse_choice(row, value, field, error);
    case PZ_VALUE_INTEGER:
        return parse_integer(row, value, field, error);
    case PZ_VALUE_NUMBER:
        return parse_number(row, value, field, error);
    case PZ_VALUE_TEXT:
    case PZ_VALUE_PATH:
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

pz_value_kind pz_option_kind(const char *name) {
    return find_row(name)->kind;
}

char *pz_exact_number(double number) {
    pz_short_text text = pz_number_text("%.15g", number);
    return g_strdup(g_ascii_strtod(text.text, NULL) == number ? text.text
                                                              : pz_number_text("%.17g", number).text);
}

char *pz_options_get(const pz_options *options, const char *name) {
    const option_row *row = find_row(name);
    const void *field = (const char *)options + row->offset;
    if (field == &options->sigmas && !options->sigmas)
        return pz_exact_number(options->sigma);
    if (holds_text(row))
        return g_strdup(*(char *const *)field);
    if (row->kind == PZ_VALUE_SWITCH)
        return g_strdup(*(const bool *)field ? "true" : "false");
    if (row->kind == PZ_VALUE_CHOICE)
        return pz_option_choice(name, *(const int *)field);
    double number = row->kind == PZ_VALUE_INTEGER ? *(const int *)field : *(const double *)field;
    return number < row->least ? NULL : pz_exact_number(number);
}
