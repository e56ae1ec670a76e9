/* How the ranks of a node share out its processors and cards. */
#ifndef PZ_BACKEND_MPI_SHARE_H
#define PZ_BACKEND_MPI_SHARE_H

#include "engine/backend.h"

enum { PZ_DIGEST = 65 };

/* Where a rank runs, and what. */
typedef struct {
    char node[256];
    char mask[PZ_DIGEST];    /* of the processors that it may use */
    char command[PZ_DIGEST]; /* of its release and its arguments */
    int threads;             /* that it could keep busy if it were alone */
} pz_place;

/* A device as one rank lists it. */
typedef struct {
    int rank;
    int backend;      /* its place in the list of back ends: 0 is the processor's */
    pz_device device; /* whose `backend` means nothing on another rank */
} pz_sighting;

/* Ranks that may use the same processors divide them, with one thread each at the least. */
int pz_share_threads(const pz_place *places, int ranks, int rank);

/* The sightings that are left, in their order, when each card has gone to one rank: to one that sees it
 * through the earliest back end, and among those to the one with the fewest cards. */
GArray *pz_share_cards(const pz_place *places, int ranks, const GArray *sightings);

#endif
