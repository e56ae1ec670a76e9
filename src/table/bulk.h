/* The fast way through a large file: ordinary lines are cut and parsed in one pass, on several threads.
 * It stops at any line that is not plainly regular, so every doubt and every error is pz_rows_next's. */
#ifndef PZ_TABLE_BULK_H
#define PZ_TABLE_BULK_H

#include "table/frame.h"

typedef struct pz_bulk pz_bulk;

/* `threads` is 0 for as many as the process may use. */
pz_bulk *pz_bulk_new(pz_frame *frame, int threads);
void pz_bulk_free(pz_bulk *bulk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_bulk, pz_bulk_free)

/* Adds rows to the frame up to the next irregular line, the end of the file, or `most` rows in all. */
bool pz_bulk_read(pz_bulk *bulk, size_t most, pz_error *error);

#endif
