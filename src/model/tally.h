/* What became of the rows of one table. */
#ifndef PZ_MODEL_TALLY_H
#define PZ_MODEL_TALLY_H

#include "model/predictor.h"

enum { PZ_NO_LABEL = -1, PZ_OTHER_LABEL = -2 };

typedef struct {
    pz_device device;
    double cases, seconds;
} pz_tally_share;

struct pz_tally {
    int classes;
    char **class_name;
    size_t cases, ties, unlike, missing;
    size_t *predicted; /* [class] */

    size_t labelled;   /* cases of one of the model's classes */
    size_t *count;     /* [true class][classes + 1], as a pz_truth has it */
    size_t *of_class;  /* [true class] */
    size_t other;      /* cases with a label that is none of them */
    char *other_label; /* the first such */

    GArray *shares; /* of pz_tally_share, since the predictor was made */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_tally, pz_tally_free)

pz_tally *pz_tally_new(const pz_model *model);
/* `label` is a class, PZ_NO_LABEL or PZ_OTHER_LABEL. */
void pz_tally_add(pz_tally *tally, int label, int predicted, int flags);
void pz_tally_take_shares(pz_tally *tally, const pz_pool *pool);

#endif
