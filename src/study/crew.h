/* The devices and threads that one command works with, and the account that it gives of its progress. */
#ifndef PZ_STUDY_CREW_H
#define PZ_STUDY_CREW_H

#include <stdatomic.h>

#include "engine/dispatch.h"

typedef struct {
    pz_pool *pool;
    const pz_observer *observer;
    pz_checkpoint *checkpoint; /* or NULL. The owner finishes it once the command has its whole result */

    /* Progress counts searches: one selection, on one training part, with one sigma. */
    double began, total;
    atomic_llong millionths; /* of a search, done */
    const char *remark;
    atomic_bool stopping;
} pz_crew;

/* `searches` is how many the whole command will make. Without a `fingerprint` nothing is saved. */
pz_crew *pz_crew_new(const pz_options *options, GChecksum *fingerprint, double searches,
                     const pz_observer *observer, pz_error *error);
void pz_crew_free(pz_crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_crew, pz_crew_free)

/* Any thread may count progress. */
void pz_crew_advance(pz_crew *crew, double searches);

/* The next three work on other threads while the caller's keeps the observer informed, and fail when it
 * stops them. Long work should return early once crew->stopping is set. It may use `threads` threads. */

typedef void (*pz_chore)(void *context, size_t index, int threads);
bool pz_crew_for(pz_crew *crew, size_t count, pz_chore chore, void *context, pz_error *error);

/* Tasks are independent searches with a small plain result. Returns those results, as GBytes. */
typedef GBytes *(*pz_search_task)(void *context, size_t index, int threads);
GPtrArray *pz_crew_tasks(pz_crew *crew, size_t count, pz_search_task task, void *context, pz_error *error);

/* Each job is one search. */
bool pz_crew_dispatch(pz_crew *crew, pz_job *const *jobs, size_t count, pz_error *error);

#endif
