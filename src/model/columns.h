/* Where a table of new cases has what a model needs. */
#ifndef PZ_MODEL_COLUMNS_H
#define PZ_MODEL_COLUMNS_H

#include "model/parts.h"
#include "table/rows.h"

typedef struct {
    size_t *feature;     /* [the model's features] */
    ptrdiff_t id, label; /* or -1 */
} pz_columns;

/* Uses the options label and id. Release `feature` with g_free, also after a failure. */
bool pz_columns_match(pz_columns *columns, const pz_model *model, const pz_header *header,
                      const pz_options *options, pz_error *error);
/* Only the features, by the names that a join gives them. */
bool pz_columns_match_joined(pz_columns *columns, const pz_model *model, const pz_header *header,
                             pz_error *error);

#endif
