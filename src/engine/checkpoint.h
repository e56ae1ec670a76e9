/* What one command has done so far, kept in a file so that running it again resumes.
 *
 * A command numbers its jobs and tasks from 0, alike on every machine, and keeps a record for each.
 * All calls are made on one thread, and all but pz_checkpoint_open accept NULL for no checkpoint. */
#ifndef PZ_ENGINE_CHECKPOINT_H
#define PZ_ENGINE_CHECKPOINT_H

#include "base/options.h"
#include "table/table.h"

typedef struct pz_checkpoint pz_checkpoint;

/* A fingerprint covers everything that decides a command's results. An experiment adds each arm's options. */
GChecksum *pz_fingerprint_new(const char *command, const pz_table *table, const pz_options *options);
void pz_fingerprint_add(GChecksum *fingerprint, const pz_options *options);

/* Uses the options "checkpoint", "checkpoint-every" and "time-limit". `observer` must outlive it. */
pz_checkpoint *pz_checkpoint_open(GChecksum *fingerprint, const pz_options *options,
                                  const pz_observer *observer, pz_error *error);
/* Says that the command has its whole result. */
void pz_checkpoint_finish(pz_checkpoint *checkpoint);
/* Removes the file of a finished command, and saves that of any other. */
void pz_checkpoint_close(pz_checkpoint *checkpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_checkpoint, pz_checkpoint_close)

/* Returns the first of the next `count` numbers. */
uint64_t pz_checkpoint_claim(pz_checkpoint *checkpoint, size_t count);
/* A new reference, or NULL. */
GBytes *pz_checkpoint_recall(pz_checkpoint *checkpoint, uint64_t number);
void pz_checkpoint_record(pz_checkpoint *checkpoint, uint64_t number, GBytes *record);
/* Fails because a record makes no sense, and leaves the file as it is from then on. */
bool pz_checkpoint_refuse(pz_checkpoint *checkpoint, const char *why, pz_error *error);

bool pz_checkpoint_due(const pz_checkpoint *checkpoint);
/* A failure is told to the observer, but never stops the work that the file is there to protect. */
void pz_checkpoint_save(pz_checkpoint *checkpoint);
/* Fails with PZ_INTERRUPTED past the time limit. */
bool pz_checkpoint_in_time(const pz_checkpoint *checkpoint, pz_error *error);

#endif
