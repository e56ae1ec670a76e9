#include "table/names.h"

#include <string.h>

enum { LISTED_NAMES = 8, EXCERPT_CHARACTERS = 48, COMPARED_BYTES = 128, COMMAS_IN_A_NAME = 16 };

char *pz_name_key(const char *name) {
    char *key = NULL;
    if (g_str_is_ascii(name)) {
        key = g_ascii_strdown(name, -1);
    } else {
        g_autofree char *valid = g_utf8_make_valid(name, -1);
        g_autofree char *folded = g_utf8_casefold(valid, -1);
        key = g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE);
    }
    char *to = key;
    for (const char *from = g_strstrip(key); *from; from++)
        if (!g_ascii_isspace(*from))
            *to++ = *from;
        else if (to[-1] != ' ')
            *to++ = ' ';
    *to = '\0';
    return key;
}

static ptrdiff_t find_exact(const char *const *names, size_t count, const char *wanted) {
    for (size_t n = 0; n < count; n++)
        if (strcmp(names[n], wanted) == 0)
            return (ptrdiff_t)n;
    return -1;
}

ptrdiff_t pz_names_find(const char *const *names, size_t count, const char *wanted) {
    ptrdiff_t found = find_exact(names, count, wanted);
    if (found >= 0)
        return found;
    g_autofree char *wanted_key = pz_name_key(wanted);
    for (size_t n = 0; n < count; n++) {
        g_autofree char *key = pz_name_key(names[n]);
        if (strcmp(key, wanted_key) != 0)
            continue;
        if (found >= 0)
            return -1;
        found = (ptrdiff_t)n;
    }
    return found;
}

static bool choose_by_glob(const char *const *names, size_t count, const char *glob, bool *chosen) {
    g_autoptr(GPatternSpec) pattern = g_pattern_spec_new(glob);
    bool matched = false;
    for (size_t n = 0; n < count; n++)
        if (g_pattern_spec_match_string(pattern, names[n]))
            chosen[n] = matched = true;
    return matched;
}

/* Finds the longest run of `pieces` that spells a name with commas in it. Returns its length, or 0. */
static size_t choose_name_with_commas(const char *const *names, size_t count, char **pieces, bool *chosen) {
    g_autoptr(GString) joined = g_string_new(pieces[0]);
    ptrdiff_t best = -1;
    size_t used = 0;
    for (size_t p = 1; pieces[p] && p <= COMMAS_IN_A_NAME; p++) {
        g_string_append_printf(joined, ",%s", pieces[p]);
        ptrdiff_t found = find_exact(names, count, joined->str + strspn(joined->str, " "));
        if (found >= 0) {
            best = found;
            used = p + 1;
        }
    }
    if (used)
        chosen[best] = true;
    return used;
}

GPtrArray *pz_names_choose_known(const char *const *names, size_t count, const char *list, bool *chosen) {
    GPtrArray *unknown = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *valid = g_utf8_make_valid(list, -1);
    g_auto(GStrv) pieces = g_strsplit(valid, ",", -1);
    bool any = false;
    for (char **piece = pieces; *piece; piece++) {
        size_t used = choose_name_with_commas(names, count, piece, chosen);
        if (used) {
            piece += used - 1;
        } else if (*g_strstrip(*piece)) {
            ptrdiff_t found = pz_names_find(names, count, *piece);
            if (found >= 0)
                chosen[found] = true;
            else if (!choose_by_glob(names, count, *piece, chosen))
                g_ptr_array_add(unknown, g_strdup(*piece));
        } else {
            continue;
        }
        any = true;
    }
    if (!any)
        g_ptr_array_add(unknown, g_steal_pointer(&valid));
    return unknown;
}

char *pz_names_choose(const char *const *names, size_t count, const char *list, bool *chosen) {
    g_autoptr(GPtrArray) unknown = pz_names_choose_known(names, count, list, chosen);
    return unknown->len ? g_ptr_array_steal_index(unknown, 0) : NULL;
}

/* Levenshtein's distance between the first COMPARED_BYTES bytes of each. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, COMPARED_BYTES), b_length = strnlen(b, COMPARED_BYTES);
    size_t row[COMPARED_BYTES + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (a[i - 1] != b[j - 1]), added = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, added);
        }
    }
    return row[b_length];
}

char *pz_names_hint(const char *const *names, size_t count, const char *wanted) {
    g_autofree char *wanted_key = pz_name_key(wanted);
    const char *nearest = NULL;
    size_t least = 2 + strlen(wanted_key) / 4;
    for (size_t n = 0; n < count; n++) {
        g_autofree char *key = pz_name_key(names[n]);
        size_t distance = edit_distance(key, wanted_key);
        if (distance < least) {
            least = distance;
            nearest = names[n];
        }
    }
    if (nearest)
        return g_strdup_printf("did you mean '%s'?", PZ_SHOWN(nearest));
    g_autofree char *list = pz_names_list(names, count);
    return g_strdup_printf("it has %s", list);
}

static char *list_of(const char *const *names, size_t count, bool quoted) {
    GString *list = g_string_new(count ? "" : "none");
    size_t shown = count > LISTED_NAMES ? LISTED_NAMES - 2 : count;
    for (size_t n = 0; n < shown; n++) {
        const char *before = n + 1 == count ? " and " : ", ";
        g_string_append(list, n ? before : "");
        if (quoted)
            g_string_append_printf(list, "'%s'", PZ_SHOWN(names[n]));
        else
            g_string_append(list, names[n]);
    }
    if (shown < count)
        g_string_append_printf(list, " and %zu more", count - shown);
    return g_string_free(list, false);
}

char *pz_names_list(const char *const *names, size_t count) {
    return list_of(names, count, true);
}

char *pz_phrases_list(const char *const *phrases, size_t count) {
    return list_of(phrases, count, false);
}

pz_excerpt pz_excerpt_of(const char *text) {
    pz_excerpt excerpt = {{0}};
    char *to = excerpt.text;
    for (int shown = 0; *text && shown < EXCERPT_CHARACTERS; shown++) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool valid = g_unichar_validate(character);
        text = valid ? g_utf8_next_char(text) : text + 1;
        if (!valid)
            character = 0xFFFD;
        to += g_unichar_to_utf8(g_unichar_iscntrl(character) ? ' ' : character, to);
    }
    if (*text)
        memcpy(to, "...", 4);
    return excerpt;
}
