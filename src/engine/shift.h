/* The lanes' side of one dispatch: what their threads do, and the state that they share with its watcher. */
#ifndef PZ_ENGINE_SHIFT_H
#define PZ_ENGINE_SHIFT_H

#include "engine/job.h"

typedef struct pz_shift pz_shift;

typedef struct {
    pz_shift *shift;
    pz_lane *lane;
    pz_job *in_hand; /* while the thread is in a call to the device */
    bool unchecked;  /* its last batch counted, and no spot check has followed */
    bool dismissed;  /* it is out of the schedule */
    double silence;  /* seconds */
} pz_runner;

/* Reference-counted, as a lane that hangs keeps it. */
struct pz_shift {
    GMutex lock; /* guards all of this, and the tallies of workers and jobs */
    GCond changed;
    pz_schedule *schedule;
    GPtrArray *runners;  /* those not dismissed */
    GHashTable *done_by; /* a worker -> the ranges that it did */
    int unchecked;       /* runners that owe a last spot check */
    bool stopping;
    double units_done;
    GPtrArray *failures; /* of char *, not yet told to the observer */
};

pz_shift *pz_shift_new(void);
void pz_shift_release(pz_shift *shift);

/* The lock must be held for the rest. */

/* Starts a thread for each of the worker's lanes, or for `most` of them. */
void pz_shift_start(pz_shift *shift, pz_worker *worker, uint64_t most);
bool pz_shift_done(const pz_shift *shift);
/* Takes a device out, and redoes what it did since its last spot check. Its lanes leave as they return. */
void pz_shift_fail(pz_shift *shift, pz_worker *worker, const char *why);
/* Hands a runner's batch back, without waiting for its thread. */
void pz_shift_dismiss(pz_runner *runner);

#endif
