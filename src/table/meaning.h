/* What a column's name says about it. */
#ifndef PZ_TABLE_MEANING_H
#define PZ_TABLE_MEANING_H

#include <stdbool.h>

/* Kinds of identifier. Of those that repeat, the first from PZ_ID_PATIENT to PZ_ID_LESION is the group. */
typedef enum { PZ_ID_NONE, PZ_ID_PATIENT, PZ_ID_CASE, PZ_ID_LESION, PZ_ID_OTHER, PZ_ID_ROW } pz_id_kind;

typedef struct {
    pz_id_kind id; /* unless its values are fractional */
    bool label, date, diagnostics;
    bool counter; /* such as "No." or "index": a row number if it is the first column */
} pz_meaning;

pz_meaning pz_meaning_of(const char *name);

/* The words of a name in lower case, with a space before and after each: " patient id " for "Patient_ID"
 * and for "PatientID". Free it with g_free. */
char *pz_name_words(const char *name);

#endif
