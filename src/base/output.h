/* A file that is written piece by piece and appears whole or not at all. */
#ifndef PZ_BASE_OUTPUT_H
#define PZ_BASE_OUTPUT_H

#include <glib.h>
#include <stdio.h>

#include "parzen.h"

typedef struct {
    const char *path; /* NULL for standard output */
    char *draft;      /* its name until it is finished; NULL for a stream */
    FILE *file;
} pz_output;

/* What all the paths and links to one file have in common, or NULL if there is none. Free it with g_free. */
char *pz_file_identity(const char *path);
bool pz_same_file(const char *left, const char *right);

/* Fails if `path` cannot be written, or is the file `input`, which may be NULL. Either may be "-". */
bool pz_output_check(const char *path, const char *input, pz_error *error);

/* The path "-" is standard output. */
bool pz_output_open(pz_output *output, const char *path, pz_error *error);
bool pz_output_write(pz_output *output, const void *bytes, size_t size, pz_error *error);
bool pz_output_finish(pz_output *output, pz_error *error);
/* Removes the draft of an unfinished file. */
void pz_output_clear(pz_output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_output, pz_output_clear)

/* All of that at once. */
bool pz_output_save(const char *path, const void *bytes, size_t size, pz_error *error);

#endif
