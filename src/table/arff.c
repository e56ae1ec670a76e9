#include "table/arff.h"

#include <string.h>

#include "base/error.h"
#include "table/limits.h"

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static bool is_remark(const pz_line *line) {
    const char *text = skip_blanks(line->text);
    return *text == '%' || text == line->text + line->length;
}

/* The text after `keyword`, or NULL if the line starts otherwise. */
static const char *after(const char *text, const char *keyword) {
    text = skip_blanks(text);
    size_t length = strlen(keyword);
    bool found =
        g_ascii_strncasecmp(text, keyword, length) == 0 && (!text[length] || g_ascii_isspace(text[length]));
    return found ? skip_blanks(text + length) : NULL;
}

/* Reads the name, quoted or not, that `text` starts with, and moves `text` past it. */
static char *take_name(const char **text, const char *end) {
    GString *name = g_string_new("");
    const char *at = *text;
    bool quoted = *at == '\'' || *at == '"';
    for (at += quoted; at < end && (quoted ? *at != **text : !strchr(" \t{", *at)); at++) {
        at += quoted && *at == '\\' && at + 1 < end;
        g_string_append_c(name, *at);
    }
    *text = at + (quoted && at < end);
    return g_strstrip(g_string_free(name, false));
}

static bool read_attributes(pz_lines *lines, const char *source, GPtrArray *names, pz_error *error) {
    pz_line line;
    while (pz_lines_next(lines, &line, error)) {
        if (!line.text)
            return pz_fail(error, PZ_BAD_INPUT, "%s: this ARFF file has no @data line", source);
        if (is_remark(&line) || after(line.text, "@relation"))
            continue;
        if (after(line.text, "@data"))
            return names->len || pz_fail(error, PZ_BAD_INPUT, "%s: this ARFF file has no @attribute", source);
        const char *text = after(line.text, "@attribute");
        if (!text)
            return pz_fail(error, PZ_BAD_INPUT, "%s, line %zu: @attribute or @data was expected", source,
                           line.number);
        if (names->len == PZ_MAX_COLUMNS)
            return pz_fail(error, PZ_BAD_INPUT, "%s has more columns than the limit of %d", source,
                           PZ_MAX_COLUMNS);
        g_ptr_array_add(names, take_name(&text, line.text + line.length));
        if (after(text, "relational"))
            return pz_fail(error, PZ_BAD_INPUT, "%s, line %zu: relational attributes are not read", source,
                           line.number);
    }
    return false;
}

bool pz_arff_open(pz_lines *lines, const char *source, pz_layout *layout, pz_error *error) {
    pz_line line = {0};
    bool ok = true;
    pz_lines_mark(lines);
    while (!pz_lines_seen_enough(lines) && (ok = pz_lines_next(lines, &line, error)) && line.text &&
           is_remark(&line))
        continue;
    /* Only ARFF opens with a whole sample's worth of % remarks. */
    bool is_arff = ok && line.text &&
                   (after(line.text, "@relation") || (pz_lines_seen_enough(lines) && *line.text == '%'));
    pz_lines_rewind(lines);
    if (!is_arff)
        return ok;

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!read_attributes(lines, source, names, error))
        return false;
    *layout = (pz_layout){.columns = names->len, .mark = '.'};
    g_ptr_array_add(names, NULL);
    layout->name = (char **)g_ptr_array_steal(names, NULL);
    return true;
}

/* Rewrites a row as CSV: double quotes, no backslashes, and no remark at its end. */
static void requote(const pz_line *line, GString *csv) {
    char quote = '\0';
    for (const char *at = line->text, *end = at + line->length; at < end; at++) {
        if (!quote && *at == '%')
            break;
        if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = (char)(quote ? 0 : *at);
            g_string_append_c(csv, '"');
            continue;
        }
        at += quote && *at == '\\' && at + 1 < end;
        if (*at == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *at);
    }
}

bool pz_arff_next(pz_cutter *cutter, pz_lines *lines, pz_record **record, pz_error *error) {
    *record = NULL;
    pz_line line;
    if (!pz_lines_next(lines, &line, error))
        return false;
    if (!line.text)
        return true;
    g_autoptr(GString) csv = g_string_sized_new(line.length);
    requote(&line, csv);
    *record = pz_cutter_cut(cutter, &(pz_line){csv->str, csv->len, line.number});
    if (*skip_blanks(csv->str) == '{') {
        (*record)->count = 0;
        (*record)->fault = "sparse ARFF rows are not read; convert them with Weka's SparseToNonSparse filter";
    }
    return true;
}
