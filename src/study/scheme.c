#include "study/scheme.h"

#include <string.h>

#include "base/error.h"
#include "base/observer.h"
#include "base/text.h"
#include "pnn/problem.h"
#include "table/names.h"

#define MOST_SCORES 2e8
enum { DEFAULT_FOLDS = 10, DEFAULT_REPEATS = 5, MOST_SPLITS = 1000000, SHUFFLING = -1 };

/* The cases, by group. */
typedef struct {
    int count;
    int *start; /* [count + 1], into `member` */
    int *member;
} grouping;

static void grouping_clear(grouping *groups) {
    g_free(groups->start);
    g_free(groups->member);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(grouping, grouping_clear)

static int *counting(int count) {
    int *numbers = g_new(int, count);
    for (int at = 0; at < count; at++)
        numbers[at] = at;
    return numbers;
}

static grouping grouping_of(const pz_table *table) {
    int cases = (int)table->cases;
    grouping groups = {.count = table->groups ? table->groups : cases};
    g_autofree int *alone = counting(cases);
    groups.member = pz_sort_by_key(table->groups ? table->group : alone, cases, groups.count, &groups.start);
    return groups;
}

int *pz_group_classes(const pz_table *table) {
    g_auto(grouping) groups = grouping_of(table);
    int *class = g_new0(int, groups.count);
    for (int g = 0; g < groups.count; g++) {
        class[g] = table->label[groups.member[groups.start[g]]];
        for (int at = groups.start[g]; at < groups.start[g + 1]; at++)
            class[g] = table->label[groups.member[at]] == class[g] ? class[g] : -1;
    }
    return class;
}

/* GLib's generator is the Mersenne Twister, which gives the same numbers on every platform. */
static GRand *random_for(const pz_scheme *scheme, int permutation, int repeat) {
    guint32 seeds[] = {scheme->seed, permutation, repeat};
    return g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
}

static void shuffle(int *values, int count, GRand *random) {
    for (int at = count - 1; at > 0; at--) {
        int other = g_rand_int_range(random, 0, at + 1), value = values[at];
        values[at] = values[other];
        values[other] = value;
    }
}

static void shuffle_labels(const pz_scheme *scheme, const grouping *groups, int permutation, int *label) {
    const pz_table *table = scheme->table;
    g_autoptr(GRand) random = random_for(scheme, permutation, SHUFFLING);
    g_autofree int *class = pz_group_classes(table);
    g_autofree int *source = g_memdup2(groups->member, table->cases * sizeof(int));
    bool mixed = false;
    for (int g = 0; g < groups->count; g++)
        mixed |= class[g] < 0;
    shuffle(class, groups->count, random);
    for (int g = 0; g < groups->count; g++) {
        if (mixed)
            shuffle(source + groups->start[g], groups->start[g + 1] - groups->start[g], random);
        for (int at = groups->start[g]; at < groups->start[g + 1]; at++)
            label[groups->member[at]] = mixed ? table->label[source[at]] : class[g];
    }
}

/* Deals whole groups to folds, each where it keeps the classes' shares most even. */
typedef struct {
    const grouping *groups;
    const int *label;
    int classes, folds;
    double holdout;
    int *class_size;
    int *held;  /* [fold][class] */
    int *total; /* [fold] */
} dealing;

static int rarest_class_in(const dealing *deal, int group) {
    int rarest = deal->label[deal->groups->member[deal->groups->start[group]]];
    for (int at = deal->groups->start[group]; at < deal->groups->start[group + 1]; at++) {
        int class = deal->label[deal->groups->member[at]];
        rarest = deal->class_size[class] < deal->class_size[rarest] ? class : rarest;
    }
    return rarest;
}

/* How much the group would add to the fold's sum of squared class shares, for the fold's size. */
static double crowding(const dealing *deal, int group, int fold) {
    const grouping *groups = deal->groups;
    double sum = 0, size = groups->start[group + 1] - groups->start[group];
    for (int at = groups->start[group]; at < groups->start[group + 1]; at++) {
        int class = deal->label[groups->member[at]];
        double whole = deal->class_size[class];
        sum += (2.0 * deal->held[(size_t)fold * deal->classes + class] + size) / (whole * whole);
    }
    return deal->holdout == 0 ? sum : sum / (fold == 0 ? deal->holdout : 1 - deal->holdout);
}

/* A fold that lacks the class goes first, and of equals the one with the fewest cases. */
static int best_fold(const dealing *deal, int group, int class) {
    int best = 0;
    double least = crowding(deal, group, 0);
    for (int fold = 1; fold < deal->folds; fold++) {
        double crowded = crowding(deal, group, fold);
        int order = !!deal->held[(size_t)fold * deal->classes + class] -
                    !!deal->held[(size_t)best * deal->classes + class];
        order = order              ? order
                : crowded != least ? (crowded > least) - (crowded < least)
                                   : deal->total[fold] - deal->total[best];
        best = order < 0 ? fold : best;
        least = order < 0 ? crowded : least;
    }
    return best;
}

static void deal_folds(const pz_scheme *scheme, const grouping *groups, const int *label, GRand *random,
                       int *fold) {
    int classes = scheme->table->classes, folds = scheme->holdout > 0 ? 2 : scheme->folds;
    g_autofree int *counts = g_new0(int, classes + folds + (size_t)folds * classes);
    dealing deal = {groups,          label, classes, folds, scheme->holdout, counts, counts + classes + folds,
                    counts + classes};
    for (size_t i = 0; i < scheme->table->cases; i++)
        deal.class_size[label[i]]++;

    g_autofree int *drawn = counting(groups->count);
    g_autofree int *stratum = g_new(int, groups->count);
    shuffle(drawn, groups->count, random);
    for (int at = 0; at < groups->count; at++)
        stratum[at] = rarest_class_in(&deal, drawn[at]);
    g_autofree int *starts = NULL;
    g_autofree int *order = pz_sort_by_key(stratum, groups->count, classes, &starts);
    for (int turn = 0; turn < groups->count; turn++) {
        int group = drawn[order[turn]], chosen = best_fold(&deal, group, stratum[order[turn]]);
        for (int at = groups->start[group]; at < groups->start[group + 1]; at++) {
            fold[groups->member[at]] = chosen;
            deal.held[(size_t)chosen * classes + label[groups->member[at]]]++;
            deal.total[chosen]++;
        }
    }
}

void pz_scheme_draw(const pz_scheme *scheme, int permutation, int repeat, int *label, int *fold) {
    const pz_table *table = scheme->table;
    g_auto(grouping) groups = grouping_of(table);
    g_autoptr(GRand) random = random_for(scheme, permutation, repeat);
    if (permutation > 0)
        shuffle_labels(scheme, &groups, permutation, label);
    else
        memcpy(label, table->label, table->cases * sizeof *label);
    if (table->folds)
        memcpy(fold, table->fold, table->cases * sizeof *fold);
    else
        deal_folds(scheme, &groups, label, random, fold);
}

/* Returns the class that lies in the fewest groups, and sets how many those are. */
static int rarest_class(const pz_table *table, int *fewest) {
    g_auto(grouping) groups = grouping_of(table);
    g_autofree int *count = g_new0(int, table->classes);
    g_autofree int *counted = g_new0(int, table->classes); /* the groups before this one */
    for (int g = 0; g < groups.count; g++)
        for (int at = groups.start[g]; at < groups.start[g + 1]; at++) {
            int class = table->label[groups.member[at]];
            count[class] += counted[class] <= g;
            counted[class] = g + 1;
        }
    int rarest = 0;
    for (int c = 1; c < table->classes; c++)
        rarest = count[c] < count[rarest] ? c : rarest;
    *fewest = count[rarest];
    return rarest;
}

static bool plan_random(pz_scheme *scheme, const pz_options *options, const pz_observer *observer,
                        pz_error *error) {
    const pz_table *table = scheme->table;
    int fewest = 0, asked = options->folds ? options->folds : DEFAULT_FOLDS;
    const char *rarest = table->class_name[rarest_class(table, &fewest)],
               *unit = table->groups ? "group" : "case";
    if (options->folds && options->holdout > 0)
        return pz_fail(error, PZ_BAD_INPUT, "give --folds or --holdout, not both");
    if (fewest < 2)
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s: class '%s' has only one %s, so it cannot be both learnt and tested; merge it or "
                       "leave it out with --classes",
                       table->source, PZ_SHOWN(rarest), unit);
    scheme->repeats = options->repeats ? options->repeats : DEFAULT_REPEATS;
    scheme->holdout = options->holdout;
    scheme->folds = options->holdout > 0 ? 1 : MIN(asked, fewest);
    if (options->holdout == 0 && fewest < asked)
        pz_notify(observer, "Using %d folds, not %d: class '%s' has only %d %ss.", fewest, asked,
                  PZ_SHOWN(rarest), fewest, unit);
    g_snprintf(scheme->text, sizeof scheme->text, "%s%s, %d repeat%s",
               pz_number_text("%g", options->holdout > 0 ? 100 * options->holdout : scheme->folds).text,
               options->holdout > 0 ? "% held out" : " folds", scheme->repeats,
               scheme->repeats > 1 ? "s" : "");
    return true;
}

static bool check_groups_whole(const pz_table *table, pz_error *error) {
    g_auto(grouping) groups = grouping_of(table);
    for (int g = 0; g < groups.count; g++)
        for (int at = groups.start[g] + 1; at < groups.start[g + 1]; at++) {
            int a = groups.member[at - 1], b = groups.member[at];
            if (table->fold[a] != table->fold[b])
                return pz_fail(
                    error, PZ_BAD_INPUT,
                    "%s: cases %d and %d have the same '%s' but lie in folds '%s' and '%s', so one would "
                    "give "
                    "the other away; put them in one fold, or give --group none if they are unrelated",
                    table->source, a + 1, b + 1, PZ_SHOWN(table->group_name),
                    PZ_SHOWN(table->fold_name[table->fold[a]]), PZ_SHOWN(table->fold_name[table->fold[b]]));
        }
    return true;
}

static bool leaves_two_classes(const pz_table *table, int fold) {
    int seen = -1;
    for (size_t i = 0; i < table->cases; i++)
        if (table->fold[i] != fold) {
            if (seen >= 0 && seen != table->label[i])
                return true;
            seen = table->label[i];
        }
    return false;
}

static bool plan_given(pz_scheme *scheme, const pz_options *options, pz_error *error) {
    const pz_table *table = scheme->table;
    if (options->folds || options->holdout > 0 || options->repeats > 1)
        return pz_fail(error, PZ_BAD_INPUT, "--fold-column fixes the splits, so it cannot go with --%s",
                       options->folds         ? "folds"
                       : options->holdout > 0 ? "holdout"
                                              : "repeats");
    for (int fold = 0; fold < table->folds; fold++)
        if (!leaves_two_classes(table, fold))
            return pz_fail(
                error, PZ_BAD_INPUT,
                "%s: holding out fold '%s' of column '%s' leaves fewer than two classes to learn from",
                table->source, PZ_SHOWN(table->fold_name[fold]), PZ_SHOWN(table->fold_column));
    scheme->repeats = 1;
    scheme->folds = table->folds;
    g_snprintf(scheme->text, sizeof scheme->text, "%d folds from column '%s'", table->folds,
               PZ_SHOWN(table->fold_column));
    return check_groups_whole(table, error);
}

static bool find_positive(pz_scheme *scheme, const char *wanted, pz_error *error) {
    const pz_table *table = scheme->table;
    const char *const *names = (const char *const *)table->class_name;
    scheme->positive = wanted                ? (int)pz_names_find(names, table->classes, wanted)
                       : table->classes == 2 ? 1
                                             : -1;
    if (!wanted || scheme->positive >= 0)
        return true;
    g_autofree char *hint = pz_names_hint(names, table->classes, wanted);
    return pz_fail(error, PZ_BAD_INPUT, "--positive: %s has no class '%s'; %s", table->source,
                   PZ_SHOWN(wanted), hint);
}

bool pz_scheme_init(pz_scheme *scheme, const pz_table *table, const pz_options *options,
                    const pz_observer *observer, pz_error *error) {
    *scheme = (pz_scheme){.table = table, .permutations = options->permutations, .seed = options->seed};
    if (!find_positive(scheme, options->positive, error) ||
        !(table->folds ? plan_given(scheme, options, error) : plan_random(scheme, options, observer, error)))
        return false;
    double scores = (double)scheme->repeats * table->classes * ((double)table->cases + scheme->permutations);
    return (scores <= MOST_SCORES && (double)scheme->repeats * scheme->folds <= MOST_SPLITS) ||
           pz_fail(error, PZ_BAD_INPUT,
                   "--repeats: %d are too many; the limits are %d splits, and 2e8 for repeats x classes x "
                   "(cases + permutations)",
                   scheme->repeats, MOST_SPLITS);
}
