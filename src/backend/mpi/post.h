/* Carries letters between the threads of different ranks. One postman thread makes all calls to MPI. As a
 * process can join MPI only once, there is one post, and it lasts as long as the process. */
#ifndef PZ_BACKEND_MPI_POST_H
#define PZ_BACKEND_MPI_POST_H

#include "backend/mpi/letter.h"
#include "backend/mpi/wire.h"

/* `reception` takes over the letters to mailbox 0, on the postman's thread. The postman looks for letters at
 * least once in `longest_nap` microseconds. */
void pz_post_start(const pz_wire *wire, void (*reception)(pz_letter *letter), int longest_nap);

typedef enum {
    PZ_POST_PLAIN,
    PZ_POST_EAGER, /* somebody will wait for what comes back, so the postman looks often for a while */
    PZ_POST_LAST   /* later letters to that rank are dropped */
} pz_postage;

/* Takes over the letter, and never waits. */
void pz_post(int rank, GBytes *letter, pz_postage postage);

/* Ends the postman; with `flush`, only once all letters have left. */
void pz_post_stop(bool flush);

/* The first of `count` numbers that no mailbox has had. For rank 0. */
uint64_t pz_mailbox_numbers(int count);
/* A queue of pz_letter, valid until it is closed. Letters to a closed mailbox are dropped. */
GAsyncQueue *pz_mailbox_open(uint64_t number);
void pz_mailbox_close(uint64_t number);
/* The next letter, or NULL once the monotonic clock has passed `until`. */
pz_letter *pz_mailbox_wait(GAsyncQueue *mailbox, gint64 until);

#endif
