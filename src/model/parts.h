/* What a model consists of. */
#ifndef PZ_MODEL_PARTS_H
#define PZ_MODEL_PARTS_H

#include <jansson.h>

#include "base/options.h"
#include "engine/backend.h"
#include "model/model.h"

enum { PZ_MODEL_FORMAT = 1 };

typedef struct {
    char *name;
    char *words[2]; /* the texts for 0 and 1, or two NULLs */
    double median;
    double spread; /* 0 where the training values are all equal */
} pz_model_feature;

struct pz_model {
    pz_network network; /* the back ends' view: only the features that vary */

    /* What the file holds. A text is NULL where it does not apply. */
    int cases, features, classes;
    pz_model_feature *feature;
    char **class_name;
    int *class_start; /* [classes + 1] */
    char *label_name, *id_name, *question;
    char **merged_label, **merged_class; /* as a table's */
    int columns;                         /* of the table that it was trained on */
    bool has_names; /* which that table gave its columns, so a name such as 2 is no position */
    double sigma;
    pz_scale scale;
    pz_priors priors;
    double spacing, radius; /* in spreads: see docs/models.md */
    pz_validated validated;
    const double *value; /* [cases][features], sorted by class, with medians filled in */
    void *storage;       /* what `value` points into */

    /* What pz_model_derive works out. */
    double *factor, *centre; /* [features]: a coordinate is (value - centre) * factor */
    double *least, *most;    /* [features] */
    int *varying;            /* [network.features] */
    double *weight;          /* [classes], of one training case */
    bool fits_floats;        /* or else no back end is asked */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_model, pz_model_free)

bool pz_model_within_limits(const char *source, size_t cases, size_t features, size_t classes,
                            pz_error *error);
/* Fails if a feature's values are not finite or too far apart to subtract. */
bool pz_model_derive(pz_model *model, const char *source, pz_error *error);

/* The distance, in the sense of backend.h, between two cases that lie so many spreads apart. */
double pz_model_distance(const pz_model *model, double spreads);
/* As pz_network's `locate`, for any case's values. */
double pz_model_locate(const pz_model *model, const double *values, double *position);

/* Everything but the training values, as the file has it. */
json_t *pz_model_describe(const pz_model *model);
/* The reverse, into an empty model. */
bool pz_model_interpret(pz_model *model, json_t *description, const char *source, pz_error *error);

#endif
