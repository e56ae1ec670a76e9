#include "base/grid.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *text; /* NULL ends a row */
    bool figure;
} cell;

struct pz_grid {
    GArray *cells;
    GStringChunk *texts;
};

pz_grid *pz_grid_new(void) {
    pz_grid *grid = g_new(pz_grid, 1);
    *grid = (pz_grid){g_array_new(FALSE, FALSE, sizeof(cell)), g_string_chunk_new(4096)};
    return grid;
}

void pz_grid_free(pz_grid *grid) {
    g_array_unref(grid->cells);
    g_string_chunk_free(grid->texts);
    g_free(grid);
}

static void add(pz_grid *grid, const char *text, bool figure) {
    cell next = {text ? g_string_chunk_insert(grid->texts, text) : NULL, figure};
    g_array_append_val(grid->cells, next);
}

void pz_grid_text(pz_grid *grid, const char *text) {
    add(grid, text, false);
}

void pz_grid_figure(pz_grid *grid, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add(grid, text, true);
}

void pz_grid_titles(pz_grid *grid, const char *titles) {
    g_auto(GStrv) words = g_strsplit(titles, "|", -1);
    for (char **word = words; *word; word++)
        add(grid, *word + (**word == '>'), **word == '>');
    pz_grid_end_row(grid);
}

void pz_grid_end_row(pz_grid *grid) {
    add(grid, NULL, false);
}

static int width_of(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += character < 128 ? 1 : g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

void pz_append_printable(GString *out, const char *text) {
    for (; *text; text = g_utf8_next_char(text))
        g_string_append_unichar(out, g_unichar_iscntrl(g_utf8_get_char(text)) ? ' ' : g_utf8_get_char(text));
}

void pz_grid_print(const pz_grid *grid, GString *out) {
    const cell *first = (const cell *)grid->cells->data, *end = first + grid->cells->len;
    g_autoptr(GArray) widths = g_array_new(FALSE, TRUE, sizeof(int));
    guint column = 0;
    for (const cell *at = first; at < end; column = at++->text ? column + 1 : 0) {
        g_array_set_size(widths, MAX(widths->len, column + 1));
        int width = at->text ? width_of(at->text) : 0;
        g_array_index(widths, int, column) = MAX(g_array_index(widths, int, column), width);
    }
    int owed = 0; /* blanks, which are written only if something follows them */
    for (const cell *at = first; at < end; column = at++->text ? column + 1 : 0) {
        if (!at->text) {
            g_string_append_c(out, '\n');
            owed = 0;
            continue;
        }
        int spare = g_array_index(widths, int, column) - width_of(at->text);
        for (owed += 2 + (at->figure ? spare : 0); owed > 0 && at->text[0]; owed--)
            g_string_append_c(out, ' ');
        pz_append_printable(out, at->text);
        owed += at->figure ? 0 : spare;
    }
}

void pz_csv_append_text(GString *out, const char *text) {
    char *end = NULL;
    g_ascii_strtod(text, &end);
    bool formula = *end && strchr("=+-@\t\r", text[0]), quoted = strpbrk(text, ",;\"\t\r\n");
    g_string_append(out, quoted ? "\"" : "");
    g_string_append(out, formula ? "'" : "");
    for (; *text; text++)
        g_string_append_len(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    g_string_append(out, quoted ? "\"" : "");
}

void pz_grid_print_csv(const pz_grid *grid, GString *out) {
    const cell *first = (const cell *)grid->cells->data;
    for (const cell *at = first; at < first + grid->cells->len; at++) {
        if (at->text && at > first && at[-1].text)
            g_string_append_c(out, ',');
        if (at->text && !at->figure)
            pz_csv_append_text(out, at->text);
        else
            g_string_append(out, at->text ? at->text : "\n");
    }
}
