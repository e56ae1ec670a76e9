/* New cases, one at a time: streamed from one table, or taken from several that are joined in memory. */
#ifndef PZ_MODEL_FEED_H
#define PZ_MODEL_FEED_H

#include "model/parts.h"

typedef struct pz_feed pz_feed;

/* Fails unless the tables have the model's features. What is inferred about them goes to the observer. */
pz_feed *pz_feed_open(const pz_model *model, const char *const *paths, size_t count,
                      const pz_options *options, const pz_observer *observer, pz_error *error);
void pz_feed_free(pz_feed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_feed, pz_feed_free)

/* What to call the identifiers' column, or NULL if there is none. */
const char *pz_feed_id_title(const pz_feed *feed);

typedef struct {
    bool ended;             /* there was no further case */
    const char *id, *label; /* NULL without such a column; they last until the next call */
} pz_new_case;

/* Fills values[the model's features]. */
bool pz_feed_next(pz_feed *feed, double *values, pz_new_case *next, pz_error *error);

#endif
