/* The back end "card": the processor posing as cards that every rank sees, each with a habit of its own. */
#ifndef PZ_TESTS_MPI_CARDS_H
#define PZ_TESTS_MPI_CARDS_H

#include "engine/backend.h"

/* A card's number. Those before FAILS_SELF_TEST are sound. */
typedef enum {
    FAILS_SELF_TEST = 3,
    FAILS_TO_LOAD,
    FAILS_TO_SCREEN,
    HANGS,
    DROPS,
    LINGERS, /* waits for the bar AWAITED_LIMIT, submits one candidate, and waits to be abandoned */
    CARDS
} habit;

enum { AWAITED_LIMIT = 7 };

/* A card's `detail` is the bytes that its rank's heap held when it was listed. */
extern const pz_backend card_backend;

#endif
