/* The statistics of a validation. A tie is an error throughout. */
#include <math.h>
#include <string.h>

#include "pnn/reference.h"
#include "study/validation.h"

double pz_balanced_rate(const int *correct, const int *cases, int classes) {
    double sum = 0, present = 0;
    for (int c = 0; c < classes; c++)
        if (cases[c] > 0) {
            sum += (double)correct[c] / cases[c];
            present++;
        }
    return sum / present;
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

/* Gorodkin's form for any number of classes. Ties count as a class that no case has. */
static double matthews(const int *correct, const int *cases, const int *named, int classes) {
    double total = 0, hits = 0, chance = 0, true_squares = 0, named_squares = 0, decided = 0;
    for (int c = 0; c < classes; c++) {
        total += cases[c];
        hits += correct[c];
        decided += named[c];
        chance += (double)cases[c] * named[c];
        true_squares += (double)cases[c] * cases[c];
        named_squares += (double)named[c] * named[c];
    }
    named_squares += (total - decided) * (total - decided);
    double scale = sqrt((total * total - true_squares) * (total * total - named_squares));
    return scale > 0 ? (hits * total - chance) / scale : 0;
}

static double mean_auc(const pz_validation *validation, size_t repeat) {
    const pz_table *table = validation->table;
    size_t classes = table->classes, count = 0;
    g_autofree double *score = g_new(double, table->cases *classes);
    g_autofree int *label = g_new(int, table->cases);
    for (size_t i = 0, place = repeat * table->cases; i < table->cases; i++, place++)
        if (validation->predicted[place] != PZ_UNTESTED) {
            memcpy(score + count * classes, validation->score + place * classes, classes * sizeof *score);
            label[count++] = table->label[i];
        }
    g_autofree double *areas = g_new(double, classes);
    for (size_t c = 0; c < classes; c++)
        areas[c] = pz_auc(score + c, classes, label, count, (int)c);
    return classes == 2 ? areas[validation->scheme.positive] : pz_spread_of(areas, classes).mean;
}

static void measure_repeat(pz_validation *validation, size_t repeat) {
    const pz_table *table = validation->table;
    const int *predicted = validation->predicted + repeat * table->cases;
    int classes = table->classes, positive = validation->scheme.positive;
    g_autofree int *correct = g_new0(int, 3 * classes);
    int *cases = correct + classes, *named = cases + classes, total = 0, hits = 0, cleared = 0;
    for (size_t i = 0; i < table->cases; i++) {
        int label = table->label[i];
        total += predicted[i] != PZ_UNTESTED;
        cases[label] += predicted[i] != PZ_UNTESTED;
        if (predicted[i] < 0)
            continue;
        named[predicted[i]]++;
        correct[label] += predicted[i] == label;
        hits += predicted[i] == label;
        cleared += label != positive && predicted[i] != positive;
    }
    double *const *of = validation->by_repeat;
    of[PZ_ACCURACY][repeat] = ratio(hits, total);
    of[PZ_BALANCED_ACCURACY][repeat] = pz_balanced_rate(correct, cases, classes);
    of[PZ_SENSITIVITY][repeat] = positive < 0 ? NAN : ratio(correct[positive], cases[positive]);
    of[PZ_SPECIFICITY][repeat] = positive < 0 ? NAN : ratio(cleared, total - cases[positive]);
    of[PZ_MCC][repeat] = matthews(correct, cases, named, classes);
    of[PZ_AUC][repeat] = mean_auc(validation, repeat);
    of[PZ_GROUP_ACCURACY][repeat] = NAN;
}

/* Returns the class that one repeat gives the verdict's cases together, and adds to its mean score. */
static int decide_together(const pz_validation *validation, pz_verdict *verdict, const int *members,
                           size_t repeat) {
    size_t classes = validation->table->classes, first = repeat * validation->table->cases;
    int alone = validation->predicted[first + members[0]];
    g_autofree double *score = g_new0(double, classes);
    for (int at = 0; at < verdict->cases; at++)
        for (size_t c = 0; c < classes; c++)
            score[c] += validation->score[(first + members[at]) * classes + c] / verdict->cases;
    for (size_t c = 0; c < classes; c++)
        verdict->score[c] += score[c];
    return verdict->cases == 1 || alone == PZ_UNTESTED ? alone : pz_winner(score, (int)classes);
}

/* If `tally` is given, tally[repeat] counts the verdicts that were right, and then those that were made. */
static pz_verdict verdict_on(const pz_validation *validation, const int *members, int count, int class,
                             int (*tally)[2]) {
    int classes = validation->table->classes;
    pz_verdict verdict = {
        .first_case = members[0], .cases = count, .class = class, .score = g_new0(double, classes)};
    g_autofree double *votes = g_new0(double, classes);
    for (int r = 0; r < validation->scheme.repeats; r++) {
        int decision = decide_together(validation, &verdict, members, r);
        if (decision == PZ_UNTESTED)
            continue;
        verdict.tested++;
        verdict.wrong += class >= 0 && decision != class;
        if (decision != PZ_TIE)
            votes[decision]++;
        if (tally) {
            tally[r][0] += decision == class;
            tally[r][1]++;
        }
    }
    for (int c = 0; c < classes; c++)
        verdict.score[c] = ratio(verdict.score[c], verdict.tested);
    verdict.predicted = verdict.tested ? pz_winner(votes, classes) : PZ_UNTESTED;
    return verdict;
}

static void judge_groups(pz_validation *validation) {
    const pz_table *table = validation->table;
    g_autofree int *start = NULL;
    g_autofree int *member = pz_sort_by_key(table->group, (int)table->cases, table->groups, &start);
    g_autofree int *class = pz_group_classes(table);
    int(*tally)[2] = g_malloc0_n(validation->scheme.repeats, sizeof *tally);
    bool mixed = false;
    validation->groups = g_new(pz_verdict, table->groups);
    for (int g = 0; g < table->groups; g++) {
        validation->groups[g] =
            verdict_on(validation, member + start[g], start[g + 1] - start[g], class[g], tally);
        mixed |= class[g] < 0;
    }
    for (int r = 0; !mixed && r < validation->scheme.repeats; r++)
        validation->by_repeat[PZ_GROUP_ACCURACY][r] = ratio(tally[r][0], tally[r][1]);
    g_free(tally);
}

pz_interval pz_validation_difference(const pz_validation *a, const pz_validation *b, pz_measure measure) {
    g_autofree double *values = g_new(double, a->split_count);
    double tested = 0;
    for (int s = 0; s < a->split_count; s++) {
        values[s] = a->splits[s].measure[measure] - (b ? b->splits[s].measure[measure] : 0);
        tested += a->splits[s].cases;
    }
    return pz_interval_of(values, a->split_count,
                          tested / ((double)a->table->cases * a->split_count - tested));
}

static void summarise_splits(pz_validation *validation) {
    int count = validation->split_count;
    g_autofree double *scores = g_new(double, count);
    g_autofree double *sizes = g_new(double, count);
    validation->times_selected = g_new0(int, validation->table->features);
    for (int s = 0; s < count; s++) {
        const pz_split *split = &validation->splits[s];
        scores[s] = split->selection_score;
        sizes[s] = split->size;
        for (int q = 0; q < split->size; q++)
            validation->times_selected[split->features[q]]++;
    }
    validation->selection_score = pz_spread_of(scores, count);
    validation->size = pz_spread_of(sizes, count);
    for (int m = 0; m < PZ_SPLIT_MEASURES; m++) {
        pz_interval *interval = &validation->interval[m];
        *interval = pz_validation_difference(validation, NULL, m);
        interval->low = CLAMP(interval->low, 0, 1);
        interval->high = CLAMP(interval->high, 0, 1);
    }
}

void pz_validation_summarise(pz_validation *validation) {
    const pz_table *table = validation->table;
    int repeats = validation->scheme.repeats;
    for (int m = 0; m < PZ_MEASURES; m++)
        validation->by_repeat[m] = g_new(double, repeats);
    for (int r = 0; r < repeats; r++)
        measure_repeat(validation, r);
    validation->cases = g_new(pz_verdict, table->cases);
    for (int i = 0; i < (int)table->cases; i++)
        validation->cases[i] = verdict_on(validation, &i, 1, table->label[i], NULL);
    if (table->groups)
        judge_groups(validation);
    for (int m = 0; m < PZ_MEASURES; m++)
        validation->measure[m] = pz_spread_of(validation->by_repeat[m], repeats);
    summarise_splits(validation);
}
