#include "table/levels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "table/names.h"

typedef struct {
    const char *text;
    char *key;
    double value; /* NaN for a word */
    size_t uses;
    int first_seen;
} spelling;

static double value_of(const char *text) {
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    return end == text || *end || !isfinite(value) || strpbrk(text, "xX") ? NAN : value;
}

/* Spreadsheets drop the zeros of 007 and pandas writes 7.0, and all are one patient. Returns where the
 * part that counts starts; in anything but a whole number, that is all of it. */
static const char *without_padding(const char *text, size_t *length) {
    size_t digits = 0;
    while (g_ascii_isdigit(text[digits]))
        digits++;
    if (!digits || (text[digits] && strcmp(text + digits, ".0") != 0)) {
        *length = strlen(text);
        return text;
    }
    for (; digits > 1 && *text == '0'; digits--)
        text++;
    *length = digits;
    return text;
}

char *pz_level_key(const char *text, bool by_value) {
    char *key = pz_name_key(text);
    size_t length = 0;
    const char *start = without_padding(key, &length);
    memmove(key, start, length);
    key[length] = '\0';
    double value = by_value ? value_of(key) : NAN;
    if (isnan(value))
        return key;
    key = g_realloc(key, G_ASCII_DTOSTR_BUF_SIZE);
    return g_ascii_dtostr(key, G_ASCII_DTOSTR_BUF_SIZE, value + 0.0);
}

uint64_t pz_level_digest(const char *text) {
    const char *end = text;
    while (g_ascii_isgraph(*end))
        end++;
    g_autofree char *key = *end ? pz_name_key(text) : NULL; /* most identifiers need no copy */
    uint64_t digest = 0xCBF29CE484222325;                   /* FNV-1a */
    size_t length = 0;
    for (const char *at = without_padding(key ? key : text, &length); length--; at++)
        digest = (digest ^ (unsigned char)(g_ascii_isupper(*at) ? *at | 0x20 : *at)) * 0x100000001B3;
    return digest;
}

/* Numbers go before words. Within a level the commonest spelling comes first. */
static int compare_spellings(const void *left, const void *right) {
    const spelling *a = left, *b = right;
    bool a_word = isnan(a->value), b_word = isnan(b->value);
    if (a_word != b_word)
        return a_word ? 1 : -1;
    if (!a_word && a->value != b->value)
        return a->value < b->value ? -1 : 1;
    int order = strcmp(a->key, b->key);
    if (order)
        return order;
    if (a->uses != b->uses)
        return a->uses > b->uses ? -1 : 1;
    return a->first_seen - b->first_seen;
}

/* Lists each distinct text once, and sets of[case] to its place in the list. */
static GArray *list_spellings(const char *const *texts, size_t cases, bool by_value, int *of) {
    GArray *spellings = g_array_new(false, false, sizeof(spelling));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; c < cases; c++) {
        gpointer place = GINT_TO_POINTER(-1);
        if (texts[c] && !g_hash_table_lookup_extended(seen, texts[c], NULL, &place)) {
            spelling added = {texts[c], pz_level_key(texts[c], by_value), 0, 0, (int)spellings->len};
            added.value = value_of(added.key);
            place = GINT_TO_POINTER(added.first_seen);
            g_hash_table_insert(seen, (gpointer)texts[c], place);
            g_array_append_val(spellings, added);
        }
        of[c] = GPOINTER_TO_INT(place);
        if (texts[c])
            g_array_index(spellings, spelling, of[c]).uses++;
    }
    return spellings;
}

pz_levels pz_levels_of(const char *const *texts, size_t cases, bool by_value) {
    pz_levels levels = {.of = g_new(int, cases)};
    g_autoptr(GArray) spellings = list_spellings(texts, cases, by_value, levels.of);
    g_array_sort(spellings, compare_spellings);
    spelling *sorted = (spelling *)spellings->data;

    g_autofree int *level_of = g_new0(int, spellings->len + 1);
    levels.name = g_new0(char *, spellings->len + 1);
    for (size_t s = 0; s < spellings->len; s++) {
        if (s == 0 || strcmp(sorted[s].key, sorted[s - 1].key) != 0)
            levels.name[levels.count++] = g_strstrip(g_strdup(sorted[s].text));
        level_of[sorted[s].first_seen] = levels.count - 1;
    }
    for (size_t s = 0; s < spellings->len; s++)
        g_free(sorted[s].key);
    for (size_t c = 0; c < cases; c++)
        if (levels.of[c] >= 0)
            levels.of[c] = level_of[levels.of[c]];
    return levels;
}

void pz_levels_clear(pz_levels *levels) {
    g_strfreev(levels->name);
    g_free(levels->of);
    *levels = (pz_levels){0};
}
