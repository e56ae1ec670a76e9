/* What a search or a scoring found. */
#ifndef PZ_SEARCH_RESULT_H
#define PZ_SEARCH_RESULT_H

#include "engine/pool.h"
#include "search/plan.h"

typedef struct {
    pz_device device;
    double subsets, seconds, start_up;
} pz_share;

/* A feature that passed the prefilter. */
typedef struct {
    int feature;
    double criterion, p; /* of its rank test */
    double correlation;  /* its mean absolute correlation with those kept before it */
} pz_filtered;

struct pz_result {
    const pz_table *table;
    pz_options *options; /* their sigma is the winner's */
    bool searched;       /* or else one subset was scored, and `plan` and the shares are empty */
    pz_plan plan;        /* its subsets are those that the method scored, over all sigmas */
    char *description;   /* the method and classifier in words, or NULL for those of pz_search */
    double seconds;
    double covered; /* the share of the subsets that were searched: 1 unless the search was stopped */
    int *class_size;

    GArray *top, *best_by_size; /* of pz_subset */
    GArray *best_by_sigma;      /* likewise, by rising sigma; empty when there was only one */
    GArray *prefiltered;        /* of pz_filtered, in the order in which they were kept */
    int *predicted;             /* [the table's case], by the first of `top`: a class or PZ_TIE */
    double *score;              /* [the table's case][class], likewise; each case's sum to 1 */
    GArray *shares;             /* of pz_share; empty when the work did not go through the dispatcher */
};

pz_result *pz_result_new(const pz_table *table, const pz_options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_result, pz_result_free)

/* Appends a subset to one of the result's lists. `wrong` counts its errors in each class. */
void pz_result_add(const pz_result *result, GArray *list, const int *features, int size, const int *wrong,
                   double sigma);

/* Fills in `predicted` and `score` from the problem's kept features and `size` more. */
void pz_result_classify(pz_result *result, const pz_problem *problem, const int *features, int size,
                        int threads);

/* Appends a pz_share for each device: all that it has done since the pool was made. */
void pz_shares_add(GArray *shares, const pz_pool *pool);

#endif
