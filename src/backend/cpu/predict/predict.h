/* Prediction on the processor, in two passes. The first writes down the rough distance from each of a few
 * queries to every training case. The second adds up the near ones, and has the host measure the nearest of
 * them exactly, until the host is content.
 *
 * Coordinates are floats, or 16-bit integers where that pays: they multiply twice as fast, but are so rough
 * that many of a query's neighbours must be measured again. */
#ifndef PZ_CPU_PREDICT_H
#define PZ_CPU_PREDICT_H

#include "engine/backend.h"

/* The training cases as the kernels read them; all lanes share them. */
typedef struct pz_panels pz_panels;
/* `lanes` is the floats in a vector, which names the instruction set. */
pz_panels *pz_panels_new(const pz_network *network, int lanes, int threads);
void pz_panels_free(pz_panels *panels);

/* One lane's scratch. */
typedef struct pz_desk pz_desk;
pz_desk *pz_desk_new(const pz_panels *panels);
void pz_desk_free(pz_desk *desk);
void pz_desk_predict(pz_desk *desk, const pz_queries *queries);

#endif
