/* Reading and writing image files through child processes. A search never loads the image libraries, and a
 * file that crashes one of them costs only its own case. Messages give the cause and not the path. */
#ifndef PZ_IMAGE_CODECS_H
#define PZ_IMAGE_CODECS_H

#include "image/picture.h"

/* One thread's children. They start when first needed, and a zeroed structure has none. */
typedef struct {
    struct pz_child {
        GPid process;
        int socket;
    } child[2];
    int threads; /* that each may use, where its decoder can use several */
} pz_codecs;

void pz_codecs_clear(pz_codecs *codecs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_codecs, pz_codecs_clear)

/* Fails, saying why, in a build or an installation without the image libraries. */
bool pz_codecs_available(pz_error *error);

/* The format is told by the file's first bytes. A mask keeps its palette's indices and its stored values. */
bool pz_read_picture(pz_codecs *codecs, const char *path, bool mask, pz_picture *picture, pz_error *error);
/* Writes one slice of PZ_U8 or PZ_U16, atomically. */
bool pz_write_png(pz_codecs *codecs, const char *path, const pz_picture *picture, pz_error *error);
/* Returns a PZ_OUTLINES_TYPE. */
GVariant *pz_read_outlines(pz_codecs *codecs, const char *path, pz_error *error);

#endif
