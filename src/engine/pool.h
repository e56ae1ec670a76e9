/* The devices that the option "devices" asks for: opened, tested, and kept for as many jobs as follow. */
#ifndef PZ_ENGINE_POOL_H
#define PZ_ENGINE_POOL_H

#include "engine/devices.h"
#include "engine/schedule.h"

typedef struct pz_worker pz_worker;

typedef struct {
    pz_worker *worker;
    int index;
    pz_seat seat;
    const pz_job *loaded;
} pz_lane;

/* An open device, and what it has done so far. */
struct pz_worker {
    pz_device device;
    void *handle;
    pz_lane *lanes;
    int helpers; /* host threads that one of its lanes may use to score candidates */
    bool named;  /* the user asked for it, so it gets a batch however slow it is */
    bool failed;
    double start_up; /* seconds to open and test it */
    double units;    /* such as subsets; a batch that two devices ran counts for the first to finish */
    double seconds;  /* at work, as the mean of its lanes */
};

typedef struct pz_pool pz_pool;

pz_pool *pz_pool_new(const pz_backend *const *backends, const pz_options *options, pz_error *error);
/* Never waits for a device that is still being opened. */
void pz_pool_free(pz_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_pool, pz_pool_free)

/* The processor threads that the options allow. */
int pz_pool_threads(const pz_pool *pool);
/* Worker `index`, or NULL past the last. */
pz_worker *pz_pool_worker(const pz_pool *pool, size_t index);

/* Under "auto", begins to open the other devices once the work looks long enough, and admits those that
 * are ready. `worked` is the seconds since the last call and `ahead` those still expected. */
void pz_pool_update(pz_pool *pool, double worked, double ahead, const pz_observer *observer);

#endif
