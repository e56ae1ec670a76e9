/* An experiment: several arms, each validated on the same splits and then designed on the whole table. */
#ifndef PZ_EXPERIMENT_EXPERIMENT_H
#define PZ_EXPERIMENT_EXPERIMENT_H

#include "experiment/design.h"
#include "study/validation.h"

/* What pz_run was asked. */
typedef struct {
    const char *path;
    const char *const *given;
    const char *output;
} pz_request;

typedef struct {
    const char *name, *stem; /* the design's */
    pz_recipe recipe;
    pz_validation *validation; /* both are NULL until the experiment has run */
    pz_result *result;
} pz_arm;

typedef struct {
    pz_design *design;
    char *output;          /* the folder */
    char *stamp;           /* of the files, from just before they were read */
    GPtrArray *checksums;  /* of char *, one for each of the design's inputs */
    GPtrArray *contents;   /* of GBytes, likewise; kept only for watching */
    char *values_checksum; /* of the table as it was read */

    pz_table *table;
    pz_scheme scheme;
    int arm_count;
    pz_arm *arms;

    GArray *shares; /* of pz_share */
    double seconds;
    char *changes; /* when watching, lines on what differs from the last design; or NULL */
} pz_experiment;

/* Reads the file and its tables, and checks all that can be checked before the work begins. */
pz_experiment *pz_experiment_open(const pz_request *request, const pz_observer *observer, pz_error *error);
bool pz_experiment_run(pz_experiment *experiment, const pz_observer *observer, pz_error *error);
void pz_experiment_free(pz_experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_experiment, pz_experiment_free)

/* How many searches an arm makes. */
double pz_arm_searches(const pz_experiment *experiment, const pz_arm *arm);
/* Fills seconds[arm] from a short trial of each. */
bool pz_experiment_estimate(const pz_experiment *experiment, double *seconds, const pz_observer *observer,
                            pz_error *error);

/* A line for the design's file and then each input, which changes when it is saved. Free it with g_free. */
char *pz_design_stamp(const pz_design *design);

/* Fails if saving would replace an input, or a file that no earlier run wrote. */
bool pz_folder_check(const pz_experiment *experiment, pz_error *error);
/* Writes every file beside its place before it moves any there, and removes what is left of the last run. */
bool pz_folder_save(const pz_experiment *experiment, pz_error *error);

/* Waits for a change, and returns the first redesign that succeeds, saved. Fails only when it is stopped,
 * or at the `deadline`, a time of pz_now. */
pz_experiment *pz_experiment_next(const pz_experiment *last, const pz_request *request, double deadline,
                                  const pz_observer *observer, pz_error *error);

/* Reports; release each with g_free. `files` lists the names in the folder. */
char *pz_experiment_resolved(const pz_experiment *experiment, const GPtrArray *files);
char *pz_experiment_report(const pz_experiment *experiment, pz_format format);
char *pz_experiment_differences_csv(const pz_experiment *experiment);
char *pz_experiment_plan(const pz_experiment *experiment, const double *seconds, pz_format format);

#endif
