/* Who does which blocks next. Pure bookkeeping: the caller brings the clock and the lock. */
#ifndef PZ_ENGINE_SCHEDULE_H
#define PZ_ENGINE_SCHEDULE_H

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct pz_job pz_job;

/* Blocks [first, end) of one part of a job, such as a sheet. A batch never spans two parts. */
typedef struct {
    pz_job *job;
    int part;
    int block_rows; /* the height of a block, to compare with a device's grain */
    uint64_t first, end;
} pz_range;

/* An estimate of the work in a range, in a unit that all jobs share. It must be quick and positive. */
typedef double (*pz_cost_function)(pz_range range);

/* One lane of one device. Its owner fills in the first two fields and zeroes the rest. */
typedef struct pz_seat pz_seat;
struct pz_seat {
    const void *device;
    int grain;

    double recent_cost, recent_seconds, largest_cost; /* of finished batches */
    bool busy;
    pz_range range;
    double cost, started;
    bool reserved;         /* nobody may repeat this batch */
    pz_seat *twin;         /* the seat that works on the same batch */
    bool overtaken;        /* the twin finished first */
    atomic_bool abandoned; /* for this or any other reason, the device may put its batch down */
};

typedef struct pz_schedule pz_schedule;

pz_schedule *pz_schedule_new(pz_cost_function cost);
void pz_schedule_free(pz_schedule *schedule);

void pz_schedule_add(pz_schedule *schedule, pz_range range);
void pz_schedule_join(pz_schedule *schedule, pz_seat *seat);
/* Takes a seat out. A batch that it held goes back to the others. */
void pz_schedule_leave(pz_schedule *schedule, pz_seat *seat);

/* Gives an idle seat its next batch in seat->range. False when there is nothing for it at present. */
bool pz_schedule_take(pz_schedule *schedule, pz_seat *seat, double now);
/* The same for a batch of one block that no faster seat may take over. */
bool pz_schedule_reserve(pz_schedule *schedule, pz_seat *seat, double now);
/* Ends a seat's batch. True unless its twin had finished it already. */
bool pz_schedule_finish(pz_schedule *schedule, pz_seat *seat, double now);

bool pz_schedule_has_pending(const pz_schedule *schedule);
bool pz_schedule_done(const pz_schedule *schedule);
/* The pz_range of all that waits or is being worked on. */
GArray *pz_schedule_unfinished(const pz_schedule *schedule);
/* For what nobody has begun, at the rates so far; 0 before any is known. */
double pz_schedule_seconds_left(const pz_schedule *schedule);

#endif
