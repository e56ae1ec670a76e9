#include "engine/ranking.h"

#include <gmp.h>
#include <string.h>

#include "pnn/metric.h"

struct pz_ranking {
    const pz_problem *problem;
    int top;
    int *class_size, *cost_down, *cost_up; /* [class] */
    bool exact;                            /* the two are equal */

    GMutex lock;
    GTree *tree; /* of the best `top` entries */
    pz_entry *last;
    pz_entry *best[PZ_MAX_SIZE + 1];
};

/* What a whole class costs under the balanced metric: a multiple of every class size, if one fits. */
static int balanced_unit(const pz_problem *problem, const int *class_size) {
    unsigned long most = (unsigned long)(PZ_MAX_COST - 1 - problem->cases) / problem->classes;
    mpz_t multiple;
    mpz_init_set_ui(multiple, 1);
    for (int c = 0; c < problem->classes && mpz_cmp_ui(multiple, most) <= 0; c++)
        mpz_lcm_ui(multiple, multiple, MAX(class_size[c], 1));
    int unit = (int)(mpz_cmp_ui(multiple, most) <= 0 ? mpz_get_ui(multiple) : most);
    mpz_clear(multiple);
    return unit;
}

static int compare_features(const int *left, const int *right, int size) {
    for (int q = 0; q < size; q++)
        if (left[q] != right[q])
            return left[q] - right[q];
    return 0;
}

/* Negative when `left` ranks first. */
static int compare_entries(const void *left, const void *right, void *context) {
    const pz_entry *a = left, *b = right;
    const pz_ranking *ranking = context;
    int order = ranking->exact
                    ? a->cost - b->cost
                    : pz_compare_rates(ranking->problem->classes, ranking->class_size, a->wrong, b->wrong);
    if (!order)
        order = a->size - b->size;
    return order ? order : compare_features(a->feature, b->feature, a->size);
}

pz_ranking *pz_ranking_new(const pz_problem *problem, pz_metric metric, int top) {
    pz_ranking *ranking = g_new(pz_ranking, 1);
    *ranking = (pz_ranking){
        .problem = problem,
        .top = top,
        .cost_down = g_new(int, problem->classes),
        .cost_up = g_new(int, problem->classes),
        .exact = true,
        .tree = g_tree_new_full(compare_entries, ranking, g_free, NULL),
    };
    g_mutex_init(&ranking->lock);
    int *class_size = ranking->class_size = g_new(int, problem->classes);
    for (int c = 0; c < problem->classes; c++)
        class_size[c] = problem->class_start[c + 1] - problem->class_start[c];
    int unit = metric == PZ_METRIC_BALANCED ? balanced_unit(problem, class_size) : 1;
    for (int c = 0; c < problem->classes; c++) {
        int share = metric == PZ_METRIC_BALANCED ? MAX(class_size[c], 1) : 1;
        ranking->cost_down[c] = unit / share;
        ranking->cost_up[c] = (unit + share - 1) / share;
        ranking->exact &= unit % share == 0;
    }
    return ranking;
}

void pz_ranking_free(pz_ranking *ranking) {
    if (!ranking)
        return;
    for (int size = 0; size <= PZ_MAX_SIZE; size++)
        g_free(ranking->best[size]);
    g_tree_unref(ranking->tree);
    g_mutex_clear(&ranking->lock);
    g_free(ranking->class_size);
    g_free(ranking->cost_down);
    g_free(ranking->cost_up);
    g_free(ranking);
}

const int *pz_ranking_costs(const pz_ranking *ranking) {
    return ranking->cost_down;
}

static pz_entry *entry_new(const pz_ranking *ranking, const int *features, int size, const int *wrong) {
    int classes = ranking->problem->classes;
    pz_entry *entry = g_malloc(sizeof *entry + (size + classes) * sizeof(int));
    *entry = (pz_entry){.size = size, .wrong = entry->feature + size};
    memcpy(entry->feature, features, size * sizeof *features);
    memcpy(entry->wrong, wrong, classes * sizeof *wrong);
    for (int c = 0; c < classes; c++)
        entry->cost += wrong[c] * ranking->cost_up[c];
    return entry;
}

static pz_entry *entry_copy(const pz_ranking *ranking, const pz_entry *entry) {
    return entry ? entry_new(ranking, entry->feature, entry->size, entry->wrong) : NULL;
}

void pz_ranking_add(pz_ranking *ranking, const int *features, int size, const int *wrong) {
    g_autofree pz_entry *entry = entry_new(ranking, features, size, wrong);
    g_mutex_lock(&ranking->lock);
    if (!ranking->best[size] || compare_entries(entry, ranking->best[size], ranking) < 0) {
        g_free(ranking->best[size]);
        ranking->best[size] = entry_copy(ranking, entry);
    }
    if (!ranking->last || compare_entries(entry, ranking->last, ranking) < 0) {
        g_tree_insert(ranking->tree, g_steal_pointer(&entry), NULL); /* which frees a duplicate */
        if (g_tree_nnodes(ranking->tree) > ranking->top)
            g_tree_remove(ranking->tree, ranking->last);
        if (g_tree_nnodes(ranking->tree) == ranking->top)
            ranking->last = g_tree_node_key(g_tree_node_last(ranking->tree));
    }
    g_mutex_unlock(&ranking->lock);
}

bool pz_ranking_holds(pz_ranking *ranking, const int *features, int size, int cost) {
    if (!ranking->exact)
        return false;
    g_autofree pz_entry *key = g_malloc(sizeof *key + size * sizeof(int));
    *key = (pz_entry){.size = size, .cost = cost};
    memcpy(key->feature, features, size * sizeof *features);
    g_mutex_lock(&ranking->lock);
    bool held = g_tree_lookup_node(ranking->tree, key);
    g_mutex_unlock(&ranking->lock);
    return held;
}

/* A subset is reported if it beats the best of its size or the last of a full list: so, the worse of the
 * two. Costs are whole numbers, so one that must beat that entry outright costs at least 1 less. */
void pz_ranking_bar(pz_ranking *ranking, int size, pz_bar *bar) {
    g_mutex_lock(&ranking->lock);
    const pz_entry *best = ranking->best[size], *last = ranking->last;
    *bar = (pz_bar){.limit = PZ_MAX_COST - 1, .late_limit = PZ_MAX_COST - 1};
    if (best && last) {
        const pz_entry *rival = compare_entries(best, last, ranking) > 0 ? best : last;
        bar->limit = rival->cost - (rival->size < size);
        bar->late_limit = rival->cost - (rival->size <= size);
        if (rival->size == size)
            memcpy(bar->pivot, rival->feature, size * sizeof(int));
    }
    g_mutex_unlock(&ranking->lock);
}

int pz_bar_limit(const pz_bar *bar, const int *features, int size) {
    return compare_features(features, bar->pivot, size) > 0 ? bar->late_limit : bar->limit;
}

pz_entry *pz_ranking_first(pz_ranking *ranking) {
    g_mutex_lock(&ranking->lock);
    GTreeNode *node = g_tree_node_first(ranking->tree);
    pz_entry *copy = entry_copy(ranking, node ? g_tree_node_key(node) : NULL);
    g_mutex_unlock(&ranking->lock);
    return copy;
}

pz_entry *pz_ranking_best_of_size(pz_ranking *ranking, int size) {
    g_mutex_lock(&ranking->lock);
    pz_entry *copy = entry_copy(ranking, ranking->best[size]);
    g_mutex_unlock(&ranking->lock);
    return copy;
}

GPtrArray *pz_ranking_top(pz_ranking *ranking) {
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    g_mutex_lock(&ranking->lock);
    for (GTreeNode *node = g_tree_node_first(ranking->tree); node; node = g_tree_node_next(node))
        g_ptr_array_add(entries, entry_copy(ranking, g_tree_node_key(node)));
    g_mutex_unlock(&ranking->lock);
    return entries;
}

GPtrArray *pz_ranking_entries(pz_ranking *ranking) {
    GPtrArray *entries = pz_ranking_top(ranking);
    for (int size = 0; size <= PZ_MAX_SIZE; size++) {
        pz_entry *best = pz_ranking_best_of_size(ranking, size);
        if (best)
            g_ptr_array_add(entries, best);
    }
    return entries;
}
