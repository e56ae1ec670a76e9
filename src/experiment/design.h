/* An experiment file, read and checked. docs/experiments.md describes it. */
#ifndef PZ_EXPERIMENT_DESIGN_H
#define PZ_EXPERIMENT_DESIGN_H

#include "base/options.h"

#define PZ_RESOLVED_NAME "resolved.cfg"
enum { PZ_RESOLVED_FORMAT = 1, PZ_MAX_ARMS = 200 };

typedef struct {
    char *name;
    char *stem; /* what its files' names begin with */
    int line;   /* 0 for the one arm of a file that lists none */
    pz_options *options;
} pz_arm_design;

/* Every path in it is absolute. */
typedef struct {
    char *path;
    GPtrArray *inputs; /* of char *: the tables, or the one list of image cases */
    bool images;
    char *output; /* or NULL */
    pz_options *options;
    GArray *arms; /* of pz_arm_design; at least one */

    /* The record of an earlier run, which only a resolved file has. */
    char *version;
    char *values_checksum; /* of the table as it was read */
    GPtrArray *files;      /* of char *: the names that it wrote in its folder */
} pz_design;

/* `path` may be a folder of results. `given` lists options that override the file's, as name, value ... NULL,
 * and may be NULL. */
pz_design *pz_design_read(const char *path, const char *const *given, pz_error *error);
void pz_design_free(pz_design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_design, pz_design_free)

/* Whether arms may differ in an option. */
bool pz_arm_may_set(const pz_option *option);

#endif
