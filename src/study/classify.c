#include "base/parallel.h"
#include "study/classifier.h"
#include "study/trials.h"

typedef struct {
    const pz_crew *crew;
    const pz_problem *problem;
    const pz_options *options;
    int tested, parts;
    int first, count; /* of the problem's members */
    int *predicted;
    double *score;
} classifying;

static void classify_part(void *context, size_t part, int worker G_GNUC_UNUSED) {
    const classifying *task = context;
    const pz_problem *problem = task->problem;
    const pz_classifier *classifier = pz_classifier_for(task->options);
    void *state = classifier->open(problem, task->options, task->tested, &task->crew->stopping);
    classifier->fit(state, NULL, 0);
    size_t end = task->count * (part + 1) / task->parts;
    for (size_t at = task->count * part / task->parts; at < end && !task->crew->stopping; at++) {
        int i = problem->member[task->first + at];
        double *score = task->score + (size_t)problem->row[i] * problem->classes;
        task->predicted[problem->row[i]] = classifier->classify(state, i, score);
        pz_normalise(score, problem->classes, score);
    }
    classifier->close(state);
}

void pz_classify_cases(const pz_crew *crew, const pz_table *table, const int *features, int size,
                       const pz_options *options, int tested, int threads, int *predicted, double *score) {
    pz_problem *problem = pz_problem_new(table, features, 0, size, options, threads);
    bool all = tested == PZ_EVERY_GROUP;
    int first = all ? 0 : problem->group_start[tested];
    int count = all ? problem->cases : problem->group_start[tested + 1] - first;
    classifying task = {crew, problem, options, tested, MIN(threads, count), first, count, NULL, NULL};
    task.predicted = predicted;
    task.score = score;
    pz_parallel_for(task.parts, task.parts, classify_part, &task);
    pz_problem_free(problem);
}
