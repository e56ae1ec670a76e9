/* The sheets of an xlsx file as CSV, through the converter xlsx2csv in a child process. */
#ifndef PZ_TABLE_WORKBOOK_H
#define PZ_TABLE_WORKBOOK_H

#include "table/lines.h"

typedef struct pz_workbook pz_workbook;

/* Whether a file from which nothing has been read is a zip archive, as a workbook is. */
bool pz_is_workbook(const pz_lines *file);

pz_workbook *pz_workbook_open(pz_lines *file, const char *source, pz_error *error);
void pz_workbook_free(pz_workbook *workbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_workbook, pz_workbook_free)

/* Returns the lines of every visible sheet from the first on, or NULL. The caller frees them. */
pz_lines *pz_workbook_start(pz_workbook *workbook, pz_error *error);

/* Moves `lines` to the next sheet. `name`, which the caller frees, becomes NULL past the last. */
bool pz_workbook_next_sheet(pz_workbook *workbook, pz_lines *lines, char **name, pz_error *error);

/* To call when a sheet's lines end: fails if that is because the converter gave up. */
bool pz_workbook_check(pz_workbook *workbook, const pz_lines *lines, pz_error *error);

#endif
