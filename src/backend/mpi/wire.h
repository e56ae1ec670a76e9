/* All that Parzen asks of MPI. It lives in a module of its own, so that only a cluster pays for loading MPI.
 * Calls never overlap. After `gather` none of them waits for another rank, except `finish`. */
#ifndef PZ_BACKEND_MPI_WIRE_H
#define PZ_BACKEND_MPI_WIRE_H

#include <glib.h>
#include <stdbool.h>

/* Sizes are multiples of this, which lets MPI's int count reach 128 GiB. */
enum { PZ_WIRE_UNIT = 64 };

typedef struct {
    /* False if MPI does not allow threads. */
    bool (*start)(int *rank, int *ranks);
    /* Rank 0 gets `size` bytes from each rank in `all`. */
    void (*gather)(const void *own, int size, void *all);
    /* Takes over `bytes`. What one rank sends another arrives in order. */
    void (*send)(int rank, GBytes *bytes);
    /* NULL when nothing has arrived. */
    GBytes *(*receive)(int *rank);
    /* Whether anything is on its way in or out. */
    bool (*busy)(void);
    void (*finish)(void);
    /* Ends all ranks. */
    void (*abort)(int status);
} pz_wire;

#define PZ_WIRE_SYMBOL "pz_wire_1"

#endif
