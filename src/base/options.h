/* The parsed form of every option. options/all.inc is the one table that names and describes them. */
#ifndef PZ_BASE_OPTIONS_H
#define PZ_BASE_OPTIONS_H

#include <glib.h>

#include "parzen.h"

/* Choices are numbered in the order of their option's "a|b" text. */
typedef enum { PZ_PRIORS_EQUAL, PZ_PRIORS_EMPIRICAL } pz_priors;
typedef enum { PZ_METRIC_ACCURACY, PZ_METRIC_BALANCED } pz_metric;
typedef enum { PZ_SCALE_ZSCORE, PZ_SCALE_MINMAX, PZ_SCALE_NONE } pz_scale;
typedef enum { PZ_ISA_AUTO, PZ_ISA_AVX512, PZ_ISA_AVX2, PZ_ISA_BASELINE } pz_isa;

enum { PZ_MAX_SIZE = 64, PZ_MAX_TOP = 1000000, PZ_MAX_THREADS = 4096 };

/* A size or a thread count is 0 when it was not given. */
struct pz_options {
#define PZ_TEXT(field, ...) char *field;
#define PZ_PATH(field, ...) char *field;
#define PZ_SWITCH(field, ...) bool field;
#define PZ_CHOICE(field, ...) int field;
#define PZ_INTEGER(field, ...) int field;
#define PZ_NUMBER(field, ...) double field;
#include "base/options/all.inc"
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_options, pz_options_free)

pz_options *pz_options_copy(const pz_options *options);

/* The word for value `choice` of the option `name`. Free it with g_free. */
char *pz_option_choice(const char *name, int choice);

#endif
