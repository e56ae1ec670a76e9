/* Selections, many at a time. A trial is one selection on one training table. */
#ifndef PZ_STUDY_TRIALS_H
#define PZ_STUDY_TRIALS_H

#include "search/result.h"
#include "study/board.h"
#include "study/crew.h"

/* What is settled once for a whole table: the features on offer, the sizes and the widths to try. */
typedef struct {
    const pz_table *table;
    pz_options *options;
    pz_plan plan;   /* its features are those before the prefilter, its sizes and subsets those after */
    GArray *sigmas; /* of double, ascending */
} pz_recipe;

bool pz_recipe_init(pz_recipe *recipe, const pz_table *table, const pz_options *options,
                    const pz_observer *observer, pz_error *error);
void pz_recipe_clear(pz_recipe *recipe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_recipe, pz_recipe_clear)

/* The table's features that the options name, constant ones too. Free them with g_free. */
bool pz_offered_features(const pz_table *table, const pz_options *options, int **features, int *count,
                         pz_error *error);
/* Its method, sizes and classifier in words. Free it with g_free. */
char *pz_recipe_text(const pz_recipe *recipe);
/* Whether its searches go to the dispatcher, or else run on CPU threads. */
bool pz_recipe_dispatches(const pz_recipe *recipe);

typedef struct {
    const pz_table *table; /* the training cases, with all the columns of the recipe's table */
    pz_table *owned;       /* is released when the trial is over */
    void *extra;           /* likewise, with g_free */
    pz_plan plan;          /* what is left of the recipe's for these cases */
    GArray *prefiltered;   /* of pz_filtered */
    pz_board *board;       /* settled when the trial ends */
} pz_trial;

/* Calls for different trials overlap. */
typedef struct {
    size_t count;
    /* Only the best subset is wanted, and where there is no choice, not even its errors. */
    bool winner_only;
    void (*begin)(void *context, size_t index, pz_trial *trial); /* sets the first three fields */
    void (*end)(void *context, size_t index, const pz_trial *trial, int threads);
    void *context;
} pz_trials;

/* Counts one search of progress for each trial and sigma. */
bool pz_trials_run(pz_crew *crew, const pz_recipe *recipe, const pz_trials *trials, pz_error *error);

/* Fills in predicted[case] and score[case][class] for the table's cases, with their groups held out in turn,
 * or only for those of the group `tested`. Returns early when the crew is stopping. */
void pz_classify_cases(const pz_crew *crew, const pz_table *table, const int *features, int size,
                       const pz_options *options, int tested, int threads, int *predicted, double *score);

#endif
