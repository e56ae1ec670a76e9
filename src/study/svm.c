/* Support vector machines, by LIBSVM with its defaults.
 *
 * Leaving out cases that are no support vectors changes nothing, provided that the scaling stays the same.
 * So once two groups share a scaling, a machine is trained on all cases and answers for every such group.
 * That happens under --scale minmax or none; a standard deviation moves with every case. */
#include <dlfcn.h>
#include <libsvm/svm.h>
#include <math.h>
#include <setjmp.h>
#include <string.h>

#include "base/error.h"
#include "base/observer.h"
#include "study/classifier.h"

#define LIBRARY "libsvm.so.3"
#define PATIENCE 0.25 /* seconds that a training may take before it is abandoned for a stop */
enum { NO_GROUP = -1 };

/* It is loaded on first use: with its C++ runtime it would slow the start of every command. */
static struct {
    __typeof__(svm_train) *train;
    __typeof__(svm_predict_values) *predict_values;
    __typeof__(svm_free_and_destroy_model) *destroy;
} libsvm;

typedef struct {
    const atomic_bool *stopping;
    double deadline;
    jmp_buf escape;
} training;

static _Thread_local training *under_way;

/* LIBSVM has no way to stop, but prints a dot every thousand iterations. Jumping out from there loses that
 * training's memory, so a short one is left to finish. */
static void on_print(const char *text G_GNUC_UNUSED) {
    if (under_way && *under_way->stopping && pz_now() > under_way->deadline)
        longjmp(under_way->escape, 1);
}

static struct svm_model *train_unless_stopped(const struct svm_problem *cases,
                                              const struct svm_parameter *settings,
                                              const atomic_bool *stopping) {
    training now = {.stopping = stopping, .deadline = pz_now() + PATIENCE};
    struct svm_model *volatile model = NULL;
    under_way = &now;
    if (!setjmp(now.escape))
        model = *stopping ? NULL : libsvm.train(cases, settings);
    under_way = NULL;
    return model;
}

/* Returns NULL, or why it failed. */
static void *load(void *unused G_GNUC_UNUSED) {
    void *library = dlopen(LIBRARY, RTLD_NOW);
    if (!library)
        return g_strdup(dlerror());
    libsvm.train = dlsym(library, "svm_train");
    libsvm.predict_values = dlsym(library, "svm_predict_values");
    libsvm.destroy = dlsym(library, "svm_free_and_destroy_model");
    ((__typeof__(svm_set_print_string_function) *)dlsym(library, "svm_set_print_string_function"))(on_print);
    return NULL;
}

bool pz_svm_load(pz_error *error) {
    static GOnce once = G_ONCE_INIT;
    const char *cause = g_once(&once, load, NULL);
    return !cause ||
           pz_fail(error, PZ_FAILED, "--classifier svm needs LIBSVM (the package libsvm3): %s", cause);
}

typedef struct {
    double centre, factor;
} scaling;

typedef struct {
    scaling *scalings;      /* [size] */
    struct svm_node *nodes; /* [case][size + 1]; the model points into them */
    struct svm_model *model;
} machine;

typedef struct {
    const pz_problem *problem;
    const pz_options *options;
    const atomic_bool *stopping;
    const int *features;
    int chosen, size; /* without and with the kept features */

    int group;              /* that was held out last */
    scaling *scalings;      /* [size], fitted without it */
    const machine *current; /* which answers for it */
    machine part, whole;
    bool *supports; /* [group], whether it holds a support vector of `whole` */

    struct svm_node **rows; /* [cases] */
    double *labels;         /* [cases] */
    double *margins;        /* [pair of classes] */
    double *votes;          /* [class] */
} svm;

static void *open_svm(const pz_problem *problem, const pz_options *options, int tested G_GNUC_UNUSED,
                      const atomic_bool *stopping) {
    svm *state = g_new(svm, 1);
    *state = (svm){
        .problem = problem,
        .options = options,
        .stopping = stopping,
        .supports = g_new(bool, problem->groups),
        .rows = g_new(struct svm_node *, problem->cases),
        .labels = g_new(double, problem->cases),
        .margins = g_new(double, problem->classes * problem->classes),
        .votes = g_new(double, problem->classes),
    };
    return state;
}

static void clear_machine(machine *old) {
    if (old->model)
        libsvm.destroy(&old->model);
    g_free(old->scalings);
    g_free(old->nodes);
    *old = (machine){0};
}

static void fit(void *data, const int *features, int size) {
    svm *state = data;
    clear_machine(&state->part);
    clear_machine(&state->whole);
    g_clear_pointer(&state->scalings, g_free);
    state->features = features;
    state->chosen = size;
    state->size = size + state->problem->kept;
    state->group = NO_GROUP;
}

static void close_svm(void *data) {
    svm *state = data;
    fit(state, NULL, 0);
    g_free(state->supports);
    g_free(state->rows);
    g_free(state->labels);
    g_free(state->margins);
    g_free(state->votes);
    g_free(state);
}

static pz_axis axis_of(const svm *state, int held_out, int q) {
    return pz_problem_axis(state->problem, held_out,
                           pz_problem_feature(state->problem, state->features, state->chosen, q));
}

/* The radial kernel is the same about any centre, but loses precision about a distant one. */
static scaling scaling_without(const svm *state, int held_out, int q) {
    const pz_problem *problem = state->problem;
    const pz_options *options = state->options;
    pz_axis axis = axis_of(state, held_out, q);
    double least = INFINITY, most = -INFINITY, sum = 0, count = 0;
    for (int j = 0; j < problem->cases; j++)
        if (problem->group[j] != problem->group[held_out]) {
            least = MIN(least, axis.value[j]);
            most = MAX(most, axis.value[j]);
            sum += axis.value[j];
            count++;
        }
    bool raw = options->scale == PZ_SCALE_NONE && options->kernel == PZ_KERNEL_POLYNOMIAL;
    double centre = raw ? 0 : options->scale == PZ_SCALE_ZSCORE ? sum / count : (least + most) / 2;
    return (scaling){centre, sqrt(2 * axis.scale) * options->sigma};
}

static void train(svm *state, machine *fresh, int without) {
    const pz_problem *problem = state->problem;
    size_t stride = state->size + 1;
    clear_machine(fresh);
    fresh->scalings = g_memdup2(state->scalings, state->size * sizeof(scaling));
    fresh->nodes = g_new(struct svm_node, problem->cases * stride);
    for (int q = 0; q < state->size; q++) {
        const double *value = axis_of(state, 0, q).value;
        scaling by = fresh->scalings[q];
        for (int j = 0; j < problem->cases; j++)
            fresh->nodes[j * stride + q] = (struct svm_node){q + 1, (value[j] - by.centre) * by.factor};
    }
    struct svm_problem cases = {0, state->labels, state->rows};
    for (int j = 0; j < problem->cases; j++) {
        fresh->nodes[j * stride + state->size] = (struct svm_node){-1, 0};
        state->labels[cases.l] = problem->label[j];
        state->rows[cases.l] = fresh->nodes + j * stride;
        cases.l += problem->group[j] != without;
    }
    struct svm_parameter defaults = {
        .svm_type = C_SVC,
        .kernel_type = state->options->kernel == PZ_KERNEL_RBF ? RBF : POLY,
        .degree = state->options->degree,
        .gamma = 1.0 / state->size,
        .cache_size = 100,
        .eps = 1e-3,
        .C = 1,
        .shrinking = 1,
    };
    fresh->model = cases.l ? train_unless_stopped(&cases, &defaults, state->stopping) : NULL;
}

static bool scaled_alike(const svm *state, const machine *other) {
    bool alike = other->model;
    for (int q = 0; alike && q < state->size; q++)
        alike = other->scalings[q].centre == state->scalings[q].centre &&
                other->scalings[q].factor == state->scalings[q].factor;
    return alike;
}

static void hold_out(svm *state, int held_out) {
    const pz_problem *problem = state->problem;
    state->group = problem->group[held_out];
    state->scalings = g_renew(scaling, state->scalings, state->size);
    for (int q = 0; q < state->size; q++)
        state->scalings[q] = scaling_without(state, held_out, q);
    if (!state->whole.model && scaled_alike(state, &state->part)) {
        train(state, &state->whole, NO_GROUP);
        memset(state->supports, 0, problem->groups * sizeof(bool));
        for (int s = 0; state->whole.model && s < state->whole.model->l; s++)
            state->supports[problem->group[state->whole.model->sv_indices[s] - 1]] = true;
    }
    bool idle = scaled_alike(state, &state->whole) && !state->supports[state->group];
    if (!idle)
        train(state, &state->part, state->group);
    state->current = idle ? &state->whole : &state->part;
}

/* Each pair of classes votes. The scores, which only rank cases, come from the sums of the margins. */
static int classify(void *data, int held_out, double *score) {
    svm *state = data;
    int classes = state->problem->classes;
    if (state->group != state->problem->group[held_out])
        hold_out(state, held_out);
    const struct svm_model *model = state->current->model;
    int known = model ? model->nr_class : 0;
    for (int c = 0; c < classes; c++) {
        score[c] = -INFINITY;
        state->votes[c] = 0;
    }
    for (int a = 0; a < known; a++) {
        score[model->label[a]] = 0;
        state->votes[model->label[a]] = 1;
    }
    if (known > 1)
        libsvm.predict_values(model, state->current->nodes + (size_t)held_out * (state->size + 1),
                              state->margins);
    const double *margin = state->margins;
    for (int a = 0; a < known; a++)
        for (int b = a + 1; b < known; b++, margin++) {
            state->votes[model->label[*margin > 0 ? a : b]] += *margin != 0;
            score[model->label[a]] += *margin / 2;
            score[model->label[b]] -= *margin / 2;
        }
    pz_scores_from_logs(score, classes);
    return pz_winner(state->votes, classes);
}

const pz_classifier pz_svm_classifier = {open_svm, close_svm, fit, classify, NULL, NULL};
