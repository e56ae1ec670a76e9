/* One thread's screening of batches, tile by tile. */
#ifndef PZ_CPU_SCREEN_H
#define PZ_CPU_SCREEN_H

#include "backend/cpu/kernels.h"
#include "engine/backend.h"

/* Stages 1 to PZ_ARITHMETICS are the products; the last judges cells one by one. */
enum { PZ_CPU_STAGES = PZ_ARITHMETICS + 1 };

typedef struct pz_screen pz_screen;

pz_screen *pz_screen_new(const pz_work *work, const pz_kernels *kernels);
void pz_screen_free(pz_screen *screen);
void pz_screen_batch(pz_screen *screen, const pz_batch *batch);

#endif
