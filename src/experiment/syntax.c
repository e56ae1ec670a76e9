#include "experiment/syntax.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "table/names.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
/* libconfig accepts a comment or string that is never closed. This setting then goes missing. */
#define LAST_SETTING "end-of-the-file"
#define COMMENT "#.*|//.*|/\\*(?s:.*?)\\*/"
#define OUTSIDE_TEXT "(?:\"(?:\\\\.|[^\"\\\\])*+\"|" COMMENT ")(*SKIP)(*FAIL)|"
/* Whole numbers of ten digits, or eight hexadecimal ones. Without an L they could wrap silently. */
#define LONG_NUMBER OUTSIDE_TEXT "(?<![\\w.])(?:\\d{10,}|0[xX][[:xdigit:]]{8,})(?![\\w.])"
/* Commenting out the last arm leaves one, which libconfig 1.5 refuses. */
#define LAST_COMMA OUTSIDE_TEXT ",(?=(?:\\s|" COMMENT ")*+[)\\]])"
enum { MOST_BYTES = 1 << 22 };

static char *read_text(const char *path, pz_error *error) {
    FILE *file = fopen(path, "rb");
    g_autofree char *text = g_malloc(MOST_BYTES + 1);
    size_t size = file ? fread(text, 1, MOST_BYTES + 1, file) : 0;
    int cause = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (cause)
        pz_set_error(error, PZ_BAD_INPUT, "cannot read %s: %s", path, g_strerror(cause));
    else if (size > MOST_BYTES)
        pz_set_error(error, PZ_BAD_INPUT, "%s is past the limit of 4 MiB for an experiment file", path);
    else if (!g_utf8_validate(text, (gssize)size, NULL))
        pz_set_error(error, PZ_BAD_INPUT, "%s is not UTF-8 text; save it with that encoding", path);
    else
        return g_strndup(text, size);
    return NULL;
}

static char *replace(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_NEWLINE_LF, 0, NULL);
    char *replaced = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
    return replaced ? replaced : g_strdup(text);
}

/* libconfig looks for an included file in the working directory, and ends the process on a folder. */
static bool refuse_includes(const char *path, char **lines, pz_error *error) {
    for (int line = 0; lines[line]; line++)
        if (g_str_has_prefix(lines[line] + strspn(lines[line], " \t"), "@include"))
            return pz_fail(error, PZ_BAD_INPUT,
                           "%s:%d: an experiment is one file, so @include is not supported", path, line + 1);
    return true;
}

static const char *advice_on(const char *cause, const char *line) {
    if (strstr(cause, "mismatched"))
        return "; a list that mixes kinds, such as 0.5 and 1, needs ( ) around it";
    if (!strstr(cause, "syntax"))
        return "";
    if (*line == '{')
        return "; arms stand in round brackets, with commas between them";
    return strstr(line, "\u00a0")
               ? "; it has a no-break space, which must be a plain one"
               : "; a setting is name = 0.5; or name = \"text\"; with plain quotes and a decimal point";
}

static bool explain(const config_t *config, const char *path, char **lines, pz_error *error) {
    int line = config_error_line(config);
    const char *cause = config_error_text(config);
    /* A missing value is noticed only at the next setting. */
    char *before = line > 1 && line - 1 <= (int)g_strv_length(lines) ? g_strstrip(lines[line - 2]) : NULL;
    if (before && g_regex_match_simple("^[\\w-]+\\s*=$", before, 0, 0))
        return pz_fail(error, PZ_BAD_INPUT, "%s:%d: '%s' has no value", path, line - 1,
                       g_strchomp(g_strdelimit(before, "=", ' ')));
    if (!cause || line < 1 || line > (int)g_strv_length(lines))
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s: the file ends inside a setting; is a quote, bracket or comment left open?", path);
    const char *text = g_strstrip(lines[line - 1]);
    return pz_fail(error, PZ_BAD_INPUT, "%s:%d: %s in '%s'%s", path, line, cause, PZ_SHOWN(text),
                   advice_on(cause, text));
}

config_t *pz_config_read(const char *path, pz_error *error) {
    g_autofree char *raw = read_text(path, error);
    if (!raw)
        return NULL;
    g_autofree char *text =
        replace(raw + (g_str_has_prefix(raw, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0), "\r\n?", "\n");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (!refuse_includes(path, lines, error))
        return NULL;
    g_autofree char *widened = replace(text, LONG_NUMBER, "\\0L");
    g_autofree char *trimmed = replace(widened, LAST_COMMA, "");
    g_autofree char *closed = g_strconcat(trimmed, "\n" LAST_SETTING " = true;\n", NULL);
    g_autoptr(config_t) config = g_new(config_t, 1);
    config_init(config);
    locale_t locale = uselocale((locale_t)0); /* which parsing resets */
    bool parsed = config_read_string(config, closed);
    uselocale(locale);
    if (parsed && config_setting_remove(config_root_setting(config), LAST_SETTING))
        return g_steal_pointer(&config);
    explain(config, path, lines, error);
    return NULL;
}

void pz_config_free(config_t *config) {
    config_destroy(config);
    g_free(config);
}

void pz_config_append_string(GString *out, const char *text) {
    bool valid = g_utf8_validate(text, -1, NULL);
    g_string_append_c(out, '"');
    for (const guchar *at = (const guchar *)text; *at; at++)
        if (*at < ' ' || (*at > '~' && !valid))
            g_string_append_printf(out, "\\x%02x", *at);
        else
            g_string_append_printf(out, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    g_string_append_c(out, '"');
}
