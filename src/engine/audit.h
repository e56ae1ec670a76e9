/* Checks a device's screen, cell by cell, against the reference. */
#ifndef PZ_ENGINE_AUDIT_H
#define PZ_ENGINE_AUDIT_H

#include "engine/sweep.h"

typedef struct {
    uint64_t missing;     /* subsets that were not submitted, although no bar stood in their way */
    uint64_t strays;      /* cells that were submitted and are no subsets */
    uint64_t overcharged; /* subsets with a certain error that is none */
    double found, cost;   /* of the errors that the screen was certain of, and of all errors */
} pz_findings;

/* Screens all of `sweep` on lane 0 with one stage (or 0 for the usual mix) and no bars, holding out the
 * `count` cases given, and adds to `findings`. With one case, no false error can hide behind a missed one. */
bool pz_audit(const pz_device *device, void *handle, const pz_sweep *sweep, int stage, const int *cases,
              int count, pz_findings *findings, pz_error *error);

/* Audits every stage on a small table of its own. */
bool pz_self_test(const pz_device *device, void *handle, pz_error *error);

#endif
