#include "table/meaning.h"

#include <glib.h>
#include <string.h>

char *pz_name_words(const char *name) {
    GString *words = g_string_new(" ");
    for (const char *at = name; *at; at++) {
        bool in_word = g_ascii_isalnum(*at) || (*at & 0x80);
        bool new_word = at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]);
        if ((!in_word || new_word) && words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
        if (in_word)
            g_string_append_c(words, g_ascii_tolower(*at));
    }
    if (words->str[words->len - 1] != ' ')
        g_string_append_c(words, ' ');
    return g_string_free(words, false);
}

static char *without_spaces(const char *words) {
    char *joined = g_strdup(words), *to = joined;
    for (; *words; words++)
        if (*words != ' ')
            *to++ = *words;
    *to = '\0';
    return joined;
}

static pz_id_kind id_kind(const char *words, const char *joined) {
    static const struct {
        const char *stem;
        pz_id_kind kind;
    } stems[] = {{"patient", PZ_ID_PATIENT},
                 {"subject", PZ_ID_PATIENT},
                 {"id", PZ_ID_CASE},
                 {"case", PZ_ID_CASE},
                 {"lesion", PZ_ID_LESION}};
    static const char *const endings[] = {"", "id", "no", "nr", "num", "number", NULL};
    for (size_t s = 0; s < G_N_ELEMENTS(stems); s++)
        if ((g_str_has_prefix(joined, stems[s].stem) &&
             g_strv_contains(endings, joined + strlen(stems[s].stem))) ||
            (g_str_has_prefix(joined, "id") && strcmp(joined + 2, stems[s].stem) == 0))
            return stems[s].kind;
    static const char *const people[] = {"patientname", "patientcode",   "subjectname", "subjectcode",
                                         "participant", "participantid", NULL};
    if (g_strv_contains(people, joined))
        return PZ_ID_PATIENT;
    if (g_str_has_prefix(words, " unnamed 0 "))
        return PZ_ID_ROW;
    /* The co-occurrence feature "inverse difference" is whole in a flat region. */
    if (!g_str_has_suffix(words, " id ") || g_str_has_suffix(words, " glcm id "))
        return PZ_ID_NONE;
    bool of_patient = g_str_has_suffix(words, " patient id ") || g_str_has_suffix(words, " subject id ");
    return of_patient ? PZ_ID_PATIENT : PZ_ID_OTHER;
}

pz_meaning pz_meaning_of(const char *name) {
    static const char *const labels[] = {"class",   "label",  "target", "diagnosis",
                                         "outcome", "status", "y",      NULL};
    static const char *const counters[] = {"", "no", "nr", "number", "index", "row", NULL};
    g_autofree char *words = pz_name_words(name), *joined = without_spaces(words);
    return (pz_meaning){.id = id_kind(words, joined),
                        .label = g_strv_contains(labels, joined),
                        .date = strstr(words, " date ") || strcmp(joined, "dob") == 0,
                        .diagnostics = strstr(words, " diagnostics ") && strcmp(joined, "diagnostics") != 0,
                        .counter = g_strv_contains(counters, joined)};
}
