/* The devices that the option "devices" asks for: opened, tested, and kept for as many jobs as follow. */
#ifndef PZ_ENGINE_POOL_H
#define PZ_ENGINE_POOL_H

#include "engine/checkpoint.h"
#include "engine/devices.h"
#include "engine/worker.h"

typedef struct pz_pool pz_pool;

/* A named device that is missing is an error. One that is there and fails is only left out, with a notice at
 * the first update, as long as another works. */
pz_pool *pz_pool_new(const pz_backend *const *backends, const pz_options *options, pz_error *error);
/* Never waits for a device that is still being opened. */
void pz_pool_free(pz_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_pool, pz_pool_free)

/* The processor threads that the options allow. */
int pz_pool_threads(const pz_pool *pool);
/* The seconds of silence after which a device counts as hung. */
double pz_pool_patience(const pz_pool *pool);
/* Worker `index`, or NULL past the last. */
pz_worker *pz_pool_worker(const pz_pool *pool, size_t index);

/* From now on, dispatches resume from `checkpoint` and save to it. It must outlive them. */
void pz_pool_use_checkpoint(pz_pool *pool, pz_checkpoint *checkpoint);
pz_checkpoint *pz_pool_checkpoint(const pz_pool *pool);

/* Under "auto", begins to open the other devices once the work looks long enough, and admits those that
 * are ready. `worked` is the seconds since the last call and `ahead` those still expected. */
void pz_pool_update(pz_pool *pool, double worked, double ahead, const pz_observer *observer);

#endif
