/* A random table whose every subset is screened against one bar and checked against the reference. */
#ifndef PZ_TESTS_TRIAL_H
#define PZ_TESTS_TRIAL_H

#include "backend/backends.h"

typedef struct {
    int cases, features, classes, min_size, max_size;
    const char *sigma; /* NULL for the default */
    int class_cost;    /* class c costs 1 + c * class_cost */
    int limit, late_limit;
    int pivot[3];
} trial_plan;

typedef struct trial trial;

trial *trial_new(trial_plan plan);
void trial_free(trial *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trial, trial_free)

/* Loads and screens. On success it asserts that just the subsets within the bar were submitted, each once and
 * with its true cost, and that there were some. */
bool trial_run(const trial *self, const pz_backend *backend, void *handle, int lane, pz_error *error);

/* The devices of a back end, or NULL with the reason. */
GArray *devices_of(const pz_backend *backend, pz_error *error);

#endif
