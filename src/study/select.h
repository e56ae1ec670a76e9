/* Chooses the features and the kernel width for a model, by any method. */
#ifndef PZ_STUDY_SELECT_H
#define PZ_STUDY_SELECT_H

#include "study/trials.h"

typedef struct {
    int *features; /* the table's, ascending */
    int size;
    double sigma;
    /* False where there was nothing to choose: the method "none" with one sigma and no prefilter. That
     * takes no time and has no limit of size. Without a prefilter, "none" keeps constant columns too. */
    bool scored;
    size_t correct; /* this and the next two are selection scores */
    double accuracy, balanced_accuracy;
} pz_choice;

/* Takes the options of the topics MODEL, SEARCH, SELECTION and DEVICES. */
bool pz_choose(pz_choice *choice, const pz_table *table, const pz_options *options,
               const pz_observer *observer, pz_error *error);
void pz_choice_clear(pz_choice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_choice, pz_choice_clear)

/* pz_select, as part of a longer command. The result lists no devices. */
pz_result *pz_select_on(pz_crew *crew, const pz_recipe *recipe, pz_error *error);

#endif
