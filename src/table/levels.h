/* The distinct values of a column that names things: classes, groups, identifiers. */
#ifndef PZ_TABLE_LEVELS_H
#define PZ_TABLE_LEVELS_H

#include <glib.h>

#include "parzen.h"

/* Spellings that differ only in letter case or spaces are one level, as are 7, 007 and 7.0. */
typedef struct {
    int count;
    char **name; /* [level], its commonest spelling; in sorted order, by value when all are numbers */
    int *of;     /* [case], an index into name, or -1 for a NULL text */
} pz_levels;

/* With `by_value`, spellings of one number (1, +1, 1.0) are one level too. */
pz_levels pz_levels_of(const char *const *texts, size_t cases, bool by_value);
void pz_levels_clear(pz_levels *levels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_levels, pz_levels_clear)

/* The form in which two spellings of a level compare equal. Free it with g_free. */
char *pz_level_key(const char *text, bool by_value);

/* A digest of that form, not by value. */
uint64_t pz_level_digest(const char *text);

#endif
