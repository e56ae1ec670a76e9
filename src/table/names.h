/* Finding columns by the names that users type. */
#ifndef PZ_TABLE_NAMES_H
#define PZ_TABLE_NAMES_H

#include <glib.h>

#include "parzen.h"

/* The form in which two spellings compare equal: no letter case, one Unicode form, no outer spaces and
 * single inner ones. Free it with g_free. */
char *pz_name_key(const char *name);

/* Returns the index of `wanted`, or -1. An exact match goes before the only one with the same key. */
ptrdiff_t pz_names_find(const char *const *names, size_t count, const char *wanted);

/* Sets chosen[n] for each name that `list` gives: names or globs with commas between them. A name goes
 * before a glob, and may itself hold commas. Returns NULL, or a copy of an entry that matches nothing. */
char *pz_names_choose(const char *const *names, size_t count, const char *list, bool *chosen);
/* The same, but returns every such entry. */
GPtrArray *pz_names_choose_known(const char *const *names, size_t count, const char *list, bool *chosen);

/* The end of a message about `wanted`: the nearest name if one is near, or else the first few names.
 * Free it with g_free. */
char *pz_names_hint(const char *const *names, size_t count, const char *wanted);

/* "'a', 'b', 'c' and 12 more". Free it with g_free. */
char *pz_names_list(const char *const *names, size_t count);
/* The same without quotes. */
char *pz_phrases_list(const char *const *phrases, size_t count);

/* A cell's text cut to a length that suits a message, without control characters. */
typedef struct {
    char text[200];
} pz_excerpt;
pz_excerpt pz_excerpt_of(const char *text);
#define PZ_SHOWN(cell) (pz_excerpt_of(cell).text)

#endif
