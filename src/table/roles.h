/* The steps from a frame to a table, in the order in which read.c takes them. Each sets the `role` of the
 * columns that it uses up, and adds to the table's notices what it inferred. */
#ifndef PZ_TABLE_ROLES_H
#define PZ_TABLE_ROLES_H

#include "table/frame.h"
#include "table/table.h"

/* In fewer rows, a real feature could count the rows or follow the classes by chance. */
enum { PZ_TELLING_ROWS = 20 };

/* Sets the `id` of each column that has none yet: first while the rows are in the file's order, and again
 * once rows are dropped, as a row of means puts a fraction among the patients' numbers. */
void pz_mark_identifiers(pz_frame *frame);

/* Moves the columns of `frames[1 ...]` into `frames[0]`, aligned on their identifier. */
bool pz_join(pz_frame *const *frames, const char *const *paths, size_t count, const pz_options *options,
             pz_table *table, pz_error *error);

/* Gives `column` a role that holds for a whole case. Its namesakes in joined tables must agree with it,
 * and fill its gaps. */
bool pz_claim(pz_frame *frame, pz_column *column, const char *role, pz_error *error);

/* Drops the rows that have no class. */
bool pz_take_label(pz_frame *frame, const pz_options *options, pz_table *table, pz_error *error);

bool pz_take_folds(pz_frame *frame, const pz_options *options, pz_table *table, pz_error *error);
bool pz_take_identifiers(pz_frame *frame, const pz_options *options, pz_table *table, pz_error *error);
bool pz_take_features(pz_frame *frame, pz_table *table, pz_error *error);

/* The value of --group, unless it is "none". */
const char *pz_group_option(const pz_options *options);

#endif
