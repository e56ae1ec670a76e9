/* What ranks say to each other. All run the same build, so values travel as they lie in memory. */
#ifndef PZ_BACKEND_MPI_LETTER_H
#define PZ_BACKEND_MPI_LETTER_H

#include "engine/backend.h"

typedef enum {
    /* From rank 0 to a rank as a whole. */
    PZ_LETTER_SURVEY, /* mailbox to answer to, options: answered by DONE, with sightings */
    PZ_LETTER_OPEN,   /* mailbox of lane 0, sighting, options: answered by DONE */
    PZ_LETTER_WORK,   /* see parcel.h */
    PZ_LETTER_FORGET, /* pz_work_name */
    PZ_LETTER_END,    /* mailbox to answer to: answered by DONE */

    /* From rank 0 to a lane. */
    PZ_LETTER_BATCH, /* pz_order, cases, bars: answered by any CANDIDATES and PULSE, and last by DONE */
    PZ_LETTER_NEWS,  /* pz_news, bars */
    PZ_LETTER_CLOSE,

    /* To rank 0. */
    PZ_LETTER_CANDIDATES, /* size_t, candidates: answered by NEWS */
    PZ_LETTER_PULSE,      /* the device is alive: answered by NEWS, if there is any */
    PZ_LETTER_DONE        /* an outcome */
} pz_letter_kind;

typedef struct {
    const pz_work *address; /* on rank 0 */
    int64_t serial;
} pz_work_name;

static inline bool pz_same_work(pz_work_name a, pz_work_name b) {
    return a.address == b.address && a.serial == b.serial;
}

typedef struct {
    pz_work_name work;
    uint64_t first_block, end_block;
    int sheet, case_count;
    double pulse; /* seconds */
} pz_order;

typedef struct {
    bool scored; /* it answers CANDIDATES */
    bool abandoned;
} pz_news;

/* Writing. A lane has a mailbox of the same number on rank 0 and on its own rank; 0 is a rank as a whole. */

GString *pz_draft(pz_letter_kind kind, uint64_t mailbox);
void pz_put(GString *draft, const void *data, size_t size);
#define PZ_PUT(draft, value) pz_put(draft, &(value), sizeof(value))
/* Those of the topic PZ_TOPIC_DEVICES. */
void pz_put_options(GString *draft, const pz_options *options);
void pz_put_bars(GString *draft, const pz_sheet *sheet, const pz_bar *bars);
/* A letter DONE that begins with its outcome. `failure` is NULL after success. */
GString *pz_draft_done(uint64_t mailbox, const pz_error *failure);
/* Takes over the draft. */
GBytes *pz_seal(GString *draft);

/* Reading, in the order of writing. */

typedef struct {
    int sender;
    pz_letter_kind kind;
    uint64_t mailbox;
    GBytes *bytes;
    char *unread;
} pz_letter;

/* Takes over `bytes`, which nobody else may hold. */
pz_letter *pz_letter_new(int sender, GBytes *bytes);
void pz_letter_free(void *letter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_letter, pz_letter_free)

/* Points into the letter. */
void *pz_take(pz_letter *letter, size_t size);
#define PZ_TAKE(letter, type) (*(type *)pz_take(letter, sizeof(type)))
pz_options *pz_take_options(pz_letter *letter);
void pz_take_bars(pz_letter *letter, const pz_sheet *sheet, pz_bar *bars);
bool pz_take_outcome(pz_letter *letter, pz_error *error);

#endif
