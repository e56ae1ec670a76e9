/* A checkpoint's file: three lines of text, then the records.
 *
 *     parzen checkpoint 1
 *     the command's fingerprint
 *     the SHA-256 of what follows
 *     a little-endian GVariant of type a(tay): the number and bytes of each record
 */
#ifndef PZ_ENGINE_CHECKPOINT_FILE_H
#define PZ_ENGINE_CHECKPOINT_FILE_H

#include <glib.h>
#include <stdbool.h>

/* `records` holds a GBytes or NULL for each number. Each of these returns NULL, or what went wrong as the
 * end of a sentence about the file, to be released with g_free. */
char *pz_checkpoint_read(const char *path, const char *fingerprint, GPtrArray *records);
char *pz_checkpoint_write(const char *path, const char *fingerprint, const GPtrArray *records);

/* The lock is a file beside the checkpoint, which is itself replaced at each save. */
char *pz_checkpoint_lock(const char *path, int *lock);
void pz_checkpoint_unlock(const char *path, int lock);

#endif
