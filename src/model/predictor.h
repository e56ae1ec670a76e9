#ifndef PZ_MODEL_PREDICTOR_H
#define PZ_MODEL_PREDICTOR_H

#include "engine/pool.h"
#include "model/parts.h"

struct pz_predictor {
    const pz_model *model;
    pz_options *options;
    pz_pool *pool;

    /* So far. A case that two devices ran counts twice. */
    atomic_size_t by_reference; /* cases that no back end settled */
    atomic_size_t measured;     /* distances that back ends asked the host for */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_predictor, pz_predictor_free)

/* pz_predictor_new with other back ends; see pz_pool_new. */
pz_predictor *pz_predictor_on(const pz_backend *const *backends, const pz_model *model,
                              const pz_options *options, pz_error *error);

#endif
