/* Calls into a driver may never return, so they are made on threads that nobody has to wait for. */
#ifndef PZ_ENGINE_ERRAND_H
#define PZ_ENGINE_ERRAND_H

#include <glib.h>

/* Runs call(data) on a thread of its own, and pushes what it returns, which is never NULL, onto `results`. */
void pz_errand(GAsyncQueue *results, GThreadFunc call, void *data);

/* Returns what call(data) does, or NULL if that takes too long: then `release` gets it if it ever comes. */
void *pz_errand_within(double seconds, GThreadFunc call, void *data, GDestroyNotify release);

#endif
