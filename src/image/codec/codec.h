/* A codec program is serve.c and a table of jobs. */
#ifndef PZ_IMAGE_CODEC_CODEC_H
#define PZ_IMAGE_CODEC_CODEC_H

#include <stdio.h>

#include "base/error.h"
#include "image/wire.h"

/* Turns a request into its reply. `file` is the request's path, open for reading, or NULL for a job that
 * writes. The server frees the payload, and takes its size from the picture where the job leaves it 0. */
typedef bool (*codec_job)(FILE *file, pz_message *message);
extern const codec_job codec_jobs[PZ_JOBS];

#define codec_fail(message, ...) pz_fail(&(message)->error, PZ_BAD_INPUT, __VA_ARGS__)

bool codec_read_png(FILE *file, pz_message *message);
bool codec_write_png(FILE *file, pz_message *message);
bool codec_read_jpeg(FILE *file, pz_message *message);
bool codec_read_tiff(FILE *file, pz_message *message);
bool codec_read_nifti(FILE *file, pz_message *message);
bool codec_read_outlines(FILE *file, pz_message *message);

typedef struct {
    size_t count;
    uint8_t (*entry)[4]; /* red, green, blue, alpha */
} codec_palette;

/* Replaces a picture of indices by its colours. A mask whose index 0 is background and whose palette has
 * colour keeps its indices, for those are the labels that its author knows. */
bool codec_apply_palette(pz_message *message, codec_palette palette);

#endif
