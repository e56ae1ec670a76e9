#ifndef PZ_BASE_ERROR_H
#define PZ_BASE_ERROR_H

#include <glib.h>

#include "parzen.h"

/* Fills in `error`, which may be NULL. A message starts in lower case and has no final stop. */
void pz_set_error(pz_error *error, pz_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same as an expression that is false, for `return pz_fail(...)`. */
#define pz_fail(...) (pz_set_error(__VA_ARGS__), false)

#endif
