/* Prints what the reader makes of some files: show_table [--OPTION VALUE]... TABLE...
 * The digest covers every value and label, and none of the names. */
#include <stdio.h>
#include <string.h>

#include "base/options.h"
#include "table/table.h"

static void print_table(const pz_table *table) {
    uint64_t digest = 0;
    for (size_t f = 0; f < table->features; f++)
        for (size_t c = 0; c < table->cases; c++) {
            uint64_t bits = 0;
            memcpy(&bits, &table->column[f][c], sizeof bits);
            digest = (digest << 7 | digest >> 57) + (bits ^ (uint64_t)table->label[c]);
        }
    printf("%zu cases, %zu features, %d classes, %d groups, digest %016" G_GINT64_MODIFIER "x\n",
           table->cases, table->features, table->classes, table->groups, digest);
    for (size_t n = 0; pz_table_notice(table, n); n++)
        fprintf(stderr, "%s\n", pz_table_notice(table, n));
}

int main(int count, char **words) {
    g_autoptr(pz_options) options = pz_options_new();
    pz_error error = {0};
    int at = 1;
    while (at + 1 < count && g_str_has_prefix(words[at], "--") &&
           pz_options_set(options, words[at] + 2, words[at + 1], &error))
        at += 2;
    g_autoptr(pz_table) table =
        error.status ? NULL
                     : pz_table_read((const char *const *)words + at, (size_t)(count - at), options, &error);
    if (table)
        print_table(table);
    else
        fprintf(stderr, "%s\n", error.message);
    return (int)error.status;
}
