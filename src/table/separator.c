/* Each possible separator is tried on the first lines, and the one that yields the most numbers wins. */
#include <string.h>

#include "table/layout.h"
#include "table/number.h"

typedef struct {
    char separator;
    const char *shows_as;
    size_t cut;      /* lines that it cuts into two cells or more */
    size_t agreeing; /* lines with the commonest number of cells */
    size_t numbers, number_bytes;
} trial;

static bool holds_any(const pz_line *line, const char *characters) {
    for (; *characters; characters++)
        if (memchr(line->text, *characters, line->length))
            return true;
    return false;
}

static void count_line(trial *tried, const pz_record *record, GHashTable *widths) {
    if (record->fault || record->count < 2)
        return;
    tried->cut++;
    size_t alike = GPOINTER_TO_SIZE(g_hash_table_lookup(widths, GSIZE_TO_POINTER(record->count))) + 1;
    g_hash_table_insert(widths, GSIZE_TO_POINTER(record->count), GSIZE_TO_POINTER(alike));
    tried->agreeing = MAX(tried->agreeing, alike);
    for (size_t c = 0; c < record->count; c++) {
        double value = 0;
        char mark = 0;
        if (pz_number_parse(record->cell[c], &value, &mark) ||
            pz_number_parse_grouped(record->cell[c], ',', &value)) {
            tried->numbers++;
            tried->number_bytes += strlen(record->cell[c]);
        }
    }
}

static bool run_trial(pz_lines *lines, trial *tried, pz_error *error) {
    g_autoptr(pz_cutter) cutter = pz_cutter_new(tried->separator);
    g_autoptr(GHashTable) widths = g_hash_table_new(NULL, NULL);
    pz_line line;
    bool ok = true;
    pz_lines_mark(lines);
    while (!pz_lines_seen_enough(lines) && (ok = pz_lines_next(lines, &line, error)) && line.text)
        if (holds_any(&line, tried->shows_as))
            count_line(tried, pz_cutter_cut(cutter, &line), widths);
    pz_lines_rewind(lines);
    return ok;
}

/* A separator that cuts only a few lines is part of a title or of a remark. */
static bool beats(const trial *a, const trial *b) {
    if (a->cut > 4 * b->cut || b->cut > 4 * a->cut || a->number_bytes == b->number_bytes)
        return a->agreeing > b->agreeing;
    return a->number_bytes > b->number_bytes;
}

/* Names and paths hold spaces too, so blanks must line up more lines, and yield numbers. */
static bool blanks_beat(const trial *blanks, const trial *other) {
    return blanks->agreeing > other->agreeing && blanks->number_bytes >= other->number_bytes &&
           2 * blanks->numbers >= blanks->cut;
}

bool pz_find_separator(pz_lines *lines, char *separator, pz_error *error) {
    trial trials[] = {{.separator = ',', .shows_as = ","},
                      {.separator = ';', .shows_as = ";"},
                      {.separator = '\t', .shows_as = "\t"},
                      {.separator = PZ_BLANKS, .shows_as = " \t"},
                      {.separator = PZ_WIDE_BLANKS, .shows_as = " \t"}};
    const trial *best = trials;
    for (trial *tried = trials; tried < trials + G_N_ELEMENTS(trials); tried++) {
        if (!run_trial(lines, tried, error))
            return false;
        if (*tried->shows_as == ' ' ? blanks_beat(tried, best) : beats(tried, best))
            best = tried;
    }
    *separator = best->separator;
    return true;
}
