/* The parsed form of every option. options/all.inc is the one table that names and describes them. */
#ifndef PZ_BASE_OPTIONS_H
#define PZ_BASE_OPTIONS_H

#include <glib.h>

#include "parzen.h"

/* Choices are numbered in the order of their option's "a|b" text. */
typedef enum { PZ_PRIORS_EQUAL, PZ_PRIORS_EMPIRICAL } pz_priors;
typedef enum { PZ_METRIC_ACCURACY, PZ_METRIC_BALANCED } pz_metric;
typedef enum { PZ_SCALE_ZSCORE, PZ_SCALE_MINMAX, PZ_SCALE_NONE } pz_scale;
typedef enum { PZ_ISA_AUTO, PZ_ISA_AVX512_VNNI, PZ_ISA_AVX512, PZ_ISA_AVX2, PZ_ISA_BASELINE } pz_isa;
typedef enum {
    PZ_METHOD_EXHAUSTIVE,
    PZ_METHOD_FORWARD,
    PZ_METHOD_BACKWARD,
    PZ_METHOD_FLOATING_FORWARD,
    PZ_METHOD_FLOATING_BACKWARD,
    PZ_METHOD_NONE
} pz_method;
typedef enum {
    PZ_CLASSIFIER_PNN,
    PZ_CLASSIFIER_KNN,
    PZ_CLASSIFIER_LDA,
    PZ_CLASSIFIER_BAYES,
    PZ_CLASSIFIER_SVM
} pz_classifier_kind;
typedef enum { PZ_KERNEL_RBF, PZ_KERNEL_POLYNOMIAL } pz_svm_kernel;

enum { PZ_MAX_SIZE = 64, PZ_MAX_TOP = 1000000, PZ_MAX_THREADS = 4096, PZ_MAX_SIGMAS = 1000 };

/* A size or a thread count is 0 when it was not given. */
struct pz_options {
#define PZ_TEXT(field, ...) char *field;
#define PZ_PATH(field, ...) char *field;
#define PZ_SWITCH(field, ...) bool field;
#define PZ_CHOICE(field, ...) int field;
#define PZ_INTEGER(field, ...) int field;
#define PZ_NUMBER(field, ...) double field;
#include "base/options/all.inc"
    double sigma; /* the one width in use. `sigmas` is NULL unless a list, a range or a rule was given */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_options, pz_options_free)

pz_options *pz_options_copy(const pz_options *options);

/* The word for value `choice` of the option `name`. Free it with g_free. */
char *pz_option_choice(const char *name, int choice);

typedef enum {
    PZ_VALUE_TEXT,
    PZ_VALUE_PATH,
    PZ_VALUE_SWITCH,
    PZ_VALUE_CHOICE,
    PZ_VALUE_INTEGER,
    PZ_VALUE_NUMBER
} pz_value_kind;

pz_value_kind pz_option_kind(const char *name);
/* A text that pz_options_set reads back to the same value, or NULL if it has none. Free it with g_free. */
char *pz_options_get(const pz_options *options, const char *name);
/* The shortest text that reads back as `number`. Free it with g_free. */
char *pz_exact_number(double number);

/* The distinct widths that the option "sigma" stands for, as ascending doubles. A rule may use the counts. */
GArray *pz_options_sigmas(const pz_options *options, int features, int classes);

#endif
