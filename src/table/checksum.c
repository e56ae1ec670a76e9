#include <string.h>

#include "table/table.h"

static void sum_texts(GChecksum *sum, char *const *texts, size_t count) {
    for (size_t at = 0; at < count; at++)
        g_checksum_update(sum, (const guchar *)texts[at], (gssize)strlen(texts[at]) + 1);
}

char *pz_table_checksum(const pz_table *table) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    sum_texts(sum, table->feature_name, table->features);
    sum_texts(sum, table->class_name, table->classes);
    for (size_t f = 0; f < table->features; f++)
        g_checksum_update(sum, (const guchar *)table->column[f], (gssize)(table->cases * sizeof(double)));
    const int *numbers[] = {table->label, table->group, table->fold};
    for (size_t at = 0; at < G_N_ELEMENTS(numbers); at++)
        if (numbers[at])
            g_checksum_update(sum, (const guchar *)numbers[at], (gssize)(table->cases * sizeof(int)));
    return g_strdup(g_checksum_get_string(sum));
}
