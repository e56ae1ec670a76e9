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
    PZ_TOPIC_TABLE = 1,        /* how a file is read */
    PZ_TOPIC_MODEL = 2,        /* how a subset is scored */
    PZ_TOPIC_SEARCH = 4,       /* which subsets are tried and reported */
    PZ_TOPIC_DEVICES = 8,      /* where the work runs */
    PZ_TOPIC_EXTRACT = 16,     /* how images become features */
    PZ_TOPIC_SELECTION = 32,   /* which method and classifier choose the features */
    PZ_TOPIC_VALIDATION = 64,  /* how cases are split to test a choice */
    PZ_TOPIC_PREDICTION = 128, /* how a model is applied */
    PZ_TOPIC_RUN = 256,        /* how long work is saved and limited */
    PZ_TOPIC_EXPERIMENT = 512, /* how an experiment file is carried out */
    PZ_TOPIC_PAGE = 1024       /* where the HTML report goes */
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

/* Watching long work. The functions are called on the caller's thread, and any may be NULL. */

typedef struct {
    const char *unit; /* what is counted, such as "subsets" */
    double done, total;
    double seconds;     /* since the work began */
    const char *remark; /* such as the best so far; may be empty */
} pz_progress;

typedef struct pz_result pz_result;

typedef struct {
    /* A sentence for the user: what was decided, left out or went wrong without stopping the work. */
    void (*notice)(void *context, const char *text);
    /* Called about ten times a second. Returning false stops the work with PZ_INTERRUPTED. */
    bool (*progress)(void *context, const pz_progress *progress);
    void *context;
    /* Finished work removes its checkpoint. Given this function it names the file instead, so that the caller
     * can remove it once the result is safely written. */
    void (*spent)(void *context, const char *checkpoint);
    /* Shows the best so far of a pz_search that was stopped, which itself fails. The result lasts for this
     * call. */
    void (*stopped)(void *context, const pz_result *partial);
} pz_observer;

/* Results. `observer` may be NULL wherever it is taken. */

typedef struct {
    size_t size;
    const int *features; /* the table's features, in column order */
    size_t correct;      /* cases, each classified while it was held out */
    double accuracy, balanced_accuracy;
    double sigma;             /* the kernel width that it was scored with, if by a PNN */
    const double *class_rate; /* the share of each class that was correct, classes in sorted order */
} pz_subset;

/* Scores every subset with a PNN of one width, and ranks the best. The table must outlive the result. */
pz_result *pz_search(const pz_table *table, const pz_options *options, const pz_observer *observer,
                     pz_error *error);
/* The same by any method and classifier, with a prefilter, or with several widths to choose from. */
pz_result *pz_select(const pz_table *table, const pz_options *options, const pz_observer *observer,
                     pz_error *error);
/* Scores the one subset that the option "features" names. */
pz_result *pz_score(const pz_table *table, const pz_options *options, const pz_observer *observer,
                    pz_error *error);

/* The subset at `rank`, counted from 0, or NULL past the last. */
const pz_subset *pz_result_top(const pz_result *result, size_t rank);
/* The best subset of the `index`-th size searched, or NULL past the last. */
const pz_subset *pz_result_best_by_size(const pz_result *result, size_t index);
void pz_result_free(pz_result *result);

/* Validation: everything that learns is done afresh on each split's training part, and tested on the rest. */

typedef struct pz_validation pz_validation;

/* The table must outlive the validation. */
pz_validation *pz_validate(const pz_table *table, const pz_options *options, const pz_observer *observer,
                           pz_error *error);
/* The mean over the repeats, as a fraction. The JSON report has the other statistics. */
double pz_validation_accuracy(const pz_validation *validation, bool balanced);
void pz_validation_free(pz_validation *validation);

/* Reports. Each returns text that the caller releases with pz_text_free. */

typedef enum { PZ_FORMAT_TEXT, PZ_FORMAT_JSON, PZ_FORMAT_CSV } pz_format;

char *pz_result_report(const pz_result *result, pz_format format);
char *pz_validation_report(const pz_validation *validation, pz_format format);
/* Lists the devices of this machine, and why any back end has none. */
char *pz_devices_report(const pz_options *options, pz_format format);
/* Times the same searches on each device alone and on all together. With a NULL table it generates some. */
char *pz_bench_report(const pz_table *table, const pz_options *options, pz_format format,
                      const pz_observer *observer, pz_error *error);
void pz_text_free(char *text);

/* Models. One holds its training values, but no identifiers. It never changes, so threads may share it. */

typedef struct pz_model pz_model;

/* Selects features and sigma as the options say, and keeps every case of the table. */
pz_model *pz_model_train(const pz_table *table, const pz_options *options, const pz_observer *observer,
                         pz_error *error);
/* Replaces the file in one step, so a reader finds the old model or the new one. */
bool pz_model_save(const pz_model *model, const char *path, pz_error *error);
pz_model *pz_model_load(const char *path, pz_error *error);
/* The same bytes in memory. Release them with pz_text_free. */
char *pz_model_encode(const pz_model *model, size_t *size);
pz_model *pz_model_decode(const void *bytes, size_t size, pz_error *error);
void pz_model_free(pz_model *model);

size_t pz_model_features(const pz_model *model);
size_t pz_model_classes(const pz_model *model);
/* Both return NULL past the last. Classes are in sorted order. */
const char *pz_model_feature_name(const pz_model *model, size_t feature);
const char *pz_model_class_name(const pz_model *model, size_t class_index);
double pz_model_sigma(const pz_model *model);
char *pz_model_report(const pz_model *model, pz_format format);

/* Prediction. A predictor keeps the devices open between calls, and serves one thread at a time. */

typedef struct pz_predictor pz_predictor;

typedef enum {
    PZ_FLAG_TIE = 1,    /* the best classes score alike, and the first of them is named */
    PZ_FLAG_UNLIKE = 2, /* the case lies far from every training case */
    PZ_FLAG_MISSING = 4 /* a training median stood in for a missing value */
} pz_flag;

/* The model must outlive the predictor. */
pz_predictor *pz_predictor_new(const pz_model *model, const pz_options *options, pz_error *error);
void pz_predictor_free(pz_predictor *predictor);

/* `values` is [cases][the model's features], with NaN for a missing value. Fills classes[case],
 * probabilities[case][class] and flags[case], a sum of pz_flag. Any of the three may be NULL. */
bool pz_predict(pz_predictor *predictor, size_t cases, const double *values, int *classes,
                double *probabilities, int *flags, const pz_observer *observer, pz_error *error);

typedef struct pz_tally pz_tally;

/* Streams the table at `path` through the model, and writes CSV to `output`, which appears whole or not at
 * all. The path "-" is standard input or output. Returns the counts, with a truth table if it has labels. */
pz_tally *pz_predict_file(pz_predictor *predictor, const char *path, const char *output,
                          const pz_observer *observer, pz_error *error);
/* pz_predict_file for one table or more. Several are joined in memory, as pz_table_read joins them. */
pz_tally *pz_predict_files(pz_predictor *predictor, const char *const *paths, size_t count,
                           const char *output, const pz_observer *observer, pz_error *error);
char *pz_tally_report(const pz_tally *tally, pz_format format);
void pz_tally_free(pz_tally *tally);

/* From images to a table. `cases` is the path of a list of cases, or of XML outlines. */

/* Returns the features as CSV, which the caller releases with pz_text_free, and writes it to `output` unless
 * that is NULL. A bad case gets a notice and no row. `failed` counts those, and if there are any `error` is
 * filled in too; the result is NULL only when no case is left. */
char *pz_extract(const char *cases, const char *output, const pz_options *options,
                 const pz_observer *observer, size_t *failed, pz_error *error);

/* The same features as a table, to which the table options apply. Here any bad case fails the call. */
pz_table *pz_extract_table(const char *cases, const pz_options *options, const pz_observer *observer,
                           pz_error *error);

/* The HTML report, which goes where the option "report" says. Without that option both calls do nothing. */

/* For use before the work: fails if the page could not be written, or would replace one of `inputs`. */
bool pz_page_check(const pz_options *options, const char *const *inputs, size_t count, pz_error *error);
/* Writes the page, and each figure beside it. Give a result, a validation, or both from the same table and
 * options. */
bool pz_page_save(const pz_options *options, const pz_result *result, const pz_validation *validation,
                  pz_error *error);

/* Experiments. */

typedef struct {
    pz_format format;
    /* Receives the plan of a dry run, or the summary of each design. It fills in `error` if it fails. */
    bool (*report)(void *context, const char *text, pz_error *error);
    void *context;
} pz_delivery;

/* Carries out the experiment file, or folder of results, at `path`, and writes the folder `output`. `given`
 * lists options that override the file's, as name, value ... NULL. It, `output` and `delivery` may be NULL.
 * With the option "watch", it returns only when the observer stops it. */
bool pz_run(const char *path, const char *const *given, const char *output, const pz_delivery *delivery,
            const pz_observer *observer, pz_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
