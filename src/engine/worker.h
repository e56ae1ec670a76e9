/* An open device, and what it has done so far. */
#ifndef PZ_ENGINE_WORKER_H
#define PZ_ENGINE_WORKER_H

#include "engine/backend.h"
#include "engine/schedule.h"

typedef struct pz_worker pz_worker;

typedef struct {
    pz_worker *worker;
    int index;
    pz_seat seat;
    const pz_job *loaded;
    atomic_bool heard; /* the device gave a sign of life since the dispatcher last looked */
} pz_lane;

/* Reference-counted, as a lane that hangs keeps it. The last reference closes the device. */
struct pz_worker {
    pz_device device;
    void *handle;
    pz_lane *lanes;
    bool own;    /* it is this process's threads, which cannot hang */
    int helpers; /* host threads that one of its lanes may use to score candidates */
    bool named;  /* the user asked for it, so it gets a batch however slow it is */
    bool failed;
    int unchecked;        /* lanes that owe a spot check */
    double start_up;      /* seconds to open and test it */
    double units;         /* such as subsets; a batch that two devices ran counts for the first to finish */
    double seconds;       /* at work, as the mean of its lanes */
    double check_seconds; /* on spot checks, likewise */
};

/* Opens a device and tests it. */
pz_worker *pz_worker_open(const pz_device *device, const pz_options *options, bool own, pz_error *error);
void pz_worker_release(void *worker);

/* What a job gives a back end as its `abandoned` callback. */
static inline bool pz_lane_abandoned(pz_lane *lane) {
    atomic_store_explicit(&lane->heard, true, memory_order_relaxed);
    return lane->seat.abandoned;
}

#endif
