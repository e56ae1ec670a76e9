/* From images to a table. `cases` is the path of a list of cases, or of XML outlines. */
#ifndef PZ_IMAGE_EXTRACT_H
#define PZ_IMAGE_EXTRACT_H

#include "parzen.h"

#pragma GCC visibility push(default)

/* Returns the features as CSV, which the caller releases with pz_text_free, and writes it to `output` unless
 * that is NULL. A bad case gets a notice and no row. `failed` counts those, and if there are any `error` is
 * filled in too; the result is NULL only when no case is left. */
char *pz_extract(const char *cases, const char *output, const pz_options *options,
                 const pz_observer *observer, size_t *failed, pz_error *error);

/* The same features as a table, to which the table options apply. Here any bad case fails the call. */
pz_table *pz_extract_table(const char *cases, const pz_options *options, const pz_observer *observer,
                           pz_error *error);

#pragma GCC visibility pop
#endif
