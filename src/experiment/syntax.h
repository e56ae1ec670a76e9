#ifndef PZ_EXPERIMENT_SYNTAX_H
#define PZ_EXPERIMENT_SYNTAX_H

#include <glib.h>
#include <libconfig.h>

#include "parzen.h"

/* Parses a file, clear of libconfig's traps. */
config_t *pz_config_read(const char *path, pz_error *error);
void pz_config_free(config_t *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(config_t, pz_config_free)

/* Appends a string as libconfig reads it back. */
void pz_config_append_string(GString *out, const char *text);

#endif
