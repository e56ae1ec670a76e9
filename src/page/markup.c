#include "page/markup.h"

#include <math.h>
#include <string.h>

enum { FEATURES_NAMED = 12 };

/* XML has no way to write the first two kinds, and an override of direction would reverse the figures that
 * follow a name. */
static bool is_unfit(gunichar c) {
    return g_unichar_iscntrl(c) || c == 0xFFFE || c == 0xFFFF || (c >= 0x202A && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

G_GNUC_PRINTF(2, 0) static void say(GString *out, const char *format, va_list arguments) {
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    for (char *at = valid; *at; at = g_utf8_next_char(at))
        if (is_unfit(g_utf8_get_char(at)))
            memset(at, ' ', g_utf8_next_char(at) - at);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(out, escaped);
}

void pz_say(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(out, format, arguments);
    va_end(arguments);
}

void pz_element(GString *out, const char *tag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(out, "<%s>", tag);
    say(out, format, arguments);
    g_string_append_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
    va_end(arguments);
}

void pz_open_table(GString *out, const char *caption, const char *titles) {
    g_string_append(out, "<table>");
    pz_element(out, "caption", "%s", caption);
    pz_add_titles(g_string_append(out, "<thead><tr>"), titles);
}

void pz_add_titles(GString *out, const char *titles) {
    g_auto(GStrv) words = g_strsplit(titles, "|", -1);
    for (char **word = words; *word; word++)
        pz_element(out, **word == '>' ? "th class='n'" : "th", "%s", *word + (**word == '>'));
}

void pz_open_row(GString *out) {
    g_string_append(out, g_str_has_suffix(out->str + out->len - strlen("</th>"), "</th>")
                             ? "</tr></thead><tbody>\n<tr>"
                             : "</tr>\n<tr>");
}

void pz_close_table(GString *out) {
    g_string_append(out, "</tr></tbody></table>\n");
}

void pz_number_cell(GString *out, const char *format, double x) {
    pz_figure_cell(out, "%s", isnan(x) ? "–" : NUMBER(format, x));
}

void pz_features_cell(GString *out, const pz_table *table, const int *features, size_t size) {
    g_string_append(out, "<td>");
    for (size_t q = 0; q < MIN(size, FEATURES_NAMED); q++)
        pz_element(g_string_append(out, q ? ", " : ""), "bdi", "%s", table->feature_name[features[q]]);
    if (size > FEATURES_NAMED)
        pz_say(out, " and %s more", COUNT(size - FEATURES_NAMED));
    g_string_append(out, "</td>");
}

static double advance_of(const char *at) {
    gunichar c = g_utf8_get_char(at);
    if (c < 128 && strchr(" .,:;'()-fijlrtI", (int)c))
        return 4.2;
    if (g_unichar_iswide(c) || (c < 128 && strchr("mwMW%@", (int)c)))
        return 13;
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_isupper(c) ? 9.6 : c < 128 ? 7.3 : 8;
}

double pz_width_of(const char *text) {
    double width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += advance_of(text);
    return width;
}

/* Both ends stay, since the names of related features often differ only at one of them. */
char *pz_shortened(const char *text, double room) {
    if (pz_width_of(text) <= room)
        return g_strdup(text);
    const char *head = text, *tail = text + strlen(text);
    double left = 13, right = 13; /* for the ellipsis, and for the last character to be taken */
    while (left + right < room && head < tail)
        if (left <= right) {
            left += advance_of(head);
            head = g_utf8_next_char(head);
        } else {
            tail = g_utf8_prev_char(tail);
            right += advance_of(tail);
        }
    return g_strdup_printf("%.*s…%s", (int)(head - text), text, tail);
}
