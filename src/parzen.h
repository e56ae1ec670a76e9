/* libparzen: exhaustive feature selection with a probabilistic neural network.
 *
 * Data flows one way: options and files give a table, a table gives a result, a result gives a report.
 * The library never prints or exits. A call that can fail takes a pz_error last, and on failure fills
 * it in and returns NULL or false. Strings are UTF-8 and belong to the handle that they came from,
 * unless a comment says otherwise. Every *_free function accepts NULL. */
#ifndef PARZEN_H
#define PARZEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *pz_version(void);

/* Errors. The values are the program's exit statuses. */

typedef enum { PZ_OK = 0, PZ_FAILED = 1, PZ_BAD_INPUT = 2, PZ_INTERRUPTED = 130 } pz_status;

typedef struct {
    pz_status status;
    char message[1024];
} pz_error;

/* Options. Names and values are spelled as on the command line: ("max-size", "6").
 * A switch takes "true" or "false". */

typedef struct pz_options pz_options;

typedef enum {
    PZ_TOPIC_TABLE = 1,   /* how a file is read */
    PZ_TOPIC_MODEL = 2,   /* how a subset is scored */
    PZ_TOPIC_SEARCH = 4,  /* which subsets are tried and reported */
    PZ_TOPIC_DEVICES = 8, /* where the work runs */
    PZ_TOPIC_EXTRACT = 16 /* how images become features */
} pz_topic;

typedef struct {
    const char *name;
    const char *value; /* a placeholder such as "COL", the choices as "a|b", or NULL for a switch */
    const char *help;
    pz_topic topic;
} pz_option;

/* Describes option `index`, or returns NULL past the last. */
const pz_option *pz_option_at(size_t index);

pz_options *pz_options_new(void);
bool pz_options_set(pz_options *options, const char *name, const char *value, pz_error *error);
void pz_options_free(pz_options *options);

/* Tables. */

typedef struct pz_table pz_table;

/* Reads one table, or joins several on their identifier. The path "-" is standard input. */
pz_table *pz_table_read(const char *const *paths, size_t count, const pz_options *options, pz_error *error);

/* Copies a table from memory. `values` is [cases][features], with NaN for a missing value.
 * `names` (one per feature) and `groups` (one per case) may be NULL. */
pz_table *pz_table_new(size_t cases, size_t features, const double *values, const char *const *names,
                       const char *const *labels, const char *const *groups, pz_error *error);

size_t pz_table_cases(const pz_table *table);
size_t pz_table_features(const pz_table *table);
const char *pz_table_feature_name(const pz_table *table, size_t feature);

/* What was inferred or left out while reading: sentence `index`, or NULL past the last. */
const char *pz_table_notice(const pz_table *table, size_t index);
void pz_table_free(pz_table *table);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
