#include "backend/cpu/view.h"

#include <math.h>
#include <string.h>

#include "backend/cpu/kernels.h"

/* No sum of own distances comes near one capped rival distance, so such a rival never wins. */
#define OWN_CAP 1e25F
#define RIVAL_CAP 1e30F

void *pz_vectors_new(size_t bytes) {
    return g_aligned_alloc(bytes / PZ_VECTOR_BYTES + 2, PZ_VECTOR_BYTES, PZ_VECTOR_BYTES);
}

void pz_vectors_free(void *vectors) {
    g_aligned_free(vectors);
}

static float *row_new(int padded) {
    return memset(pz_vectors_new(padded * sizeof(float)), 0, padded * sizeof(float));
}

pz_view *pz_view_new(const pz_problem *problem, const pz_kernels *kernels, double margin) {
    int padded = (problem->cases + kernels->lanes - 1) / kernels->lanes * kernels->lanes;
    /* A narrower strip keeps its panel in the first-level cache, and dies sooner. */
    int strip = problem->cases <= 96 ? 128 : problem->cases <= 160 ? 64 : 32;
    pz_view *view = g_new(pz_view, 1);
    *view = (pz_view){
        .problem = problem,
        .kernels = kernels,
        .margin = margin,
        .padded = padded,
        .pairs = CLAMP(strip / (2 * kernels->lanes), 1, PZ_MAX_PAIRS),
        .held_out = -1,
        .base = row_new(padded),
        .own_far = row_new(padded),
        .stretch = row_new(padded),
        .cap = row_new(padded),
        .zero = row_new(padded),
        .class_end = g_new0(int, padded),
        .scratch = pz_vectors_new(PZ_CELLS_AT_ONCE * sizeof(float) * padded),
        .weight = g_new(double, problem->classes),
        .slot_of = g_new(int, problem->features),
    };
    for (int f = 0; f < problem->features; f++)
        view->slot_of[f] = -1;
    return view;
}

void pz_view_free(pz_view *view) {
    if (!view)
        return;
    float *rows[] = {view->base, view->own_far, view->stretch, view->cap,
                     view->zero, view->scratch, view->distance};
    for (size_t r = 0; r < G_N_ELEMENTS(rows); r++)
        pz_vectors_free(rows[r]);
    g_free(view->class_end);
    g_free(view->weight);
    g_free(view->slot_of);
    g_free(view->feature_at);
    g_free(view->computed_for);
    g_free(view);
}

static int position_of(const pz_view *view, int index) {
    return index - view->rotation + (index < view->rotation ? view->problem->cases : 0);
}

static void rotate_to(pz_view *view, int own) {
    const pz_problem *problem = view->problem;
    int terms = MIN(problem->features, PZ_MAX_SIZE) + problem->kept + 1;
    double delta = view->margin * (terms + 4) * PZ_ROUNDOFF;
    view->rotation = problem->class_start[own + 1];
    view->own_first = position_of(view, problem->class_start[own]);
    for (int p = 0; p < view->padded; p++) {
        bool rival = p < view->own_first;
        view->own_far[p] = rival ? 0 : PZ_FAR;
        view->stretch[p] = (float)(M_LOG2E * (rival ? 1 + delta : 1 - delta));
        view->cap[p] = rival ? RIVAL_CAP : OWN_CAP;
    }
    for (int i = 0; i < problem->cases; i++)
        view->class_end[position_of(view, i)] =
            position_of(view, problem->class_start[problem->label[i] + 1] - 1) + 1;
}

static void weigh_classes(pz_view *view) {
    const pz_problem *problem = view->problem;
    double heaviest = 0;
    pz_problem_weights(problem, view->held_out, view->weight);
    for (int c = 0; c < problem->classes; c++)
        heaviest = MAX(heaviest, view->weight[c]);
    for (int c = 0; c < problem->classes; c++) {
        int first = position_of(view, problem->class_start[c]);
        int end = first + problem->class_start[c + 1] - problem->class_start[c];
        float bits = view->weight[c] > 0 ? (float)log(heaviest / view->weight[c]) * view->stretch[first] : 0;
        for (int p = first; p < end; p++)
            view->base[p] = bits;
    }
}

void pz_view_hold_out(pz_view *view, int held_out) {
    const pz_problem *problem = view->problem;
    if (view->held_out < 0 || problem->label[view->held_out] != problem->label[held_out])
        rotate_to(view, problem->label[held_out]);
    view->held_out = held_out;
    weigh_classes(view);
    for (int k = 0; k < problem->kept; k++) {
        view->kernels->measure(view, problem->features + k, view->scratch);
        for (int p = 0; p < problem->cases; p++)
            view->base[p] += view->scratch[p];
    }
    for (int p = problem->cases; p < view->padded; p++)
        view->base[p] = PZ_FAR;
    int group = problem->group[held_out];
    for (int at = problem->group_start[group]; at < problem->group_start[group + 1]; at++)
        view->base[position_of(view, problem->member[at])] = PZ_FAR;
}

static void grow(pz_view *view) {
    view->capacity = MIN(MAX(2 * view->capacity, 128), view->problem->features);
    view->feature_at = g_renew(int, view->feature_at, view->capacity);
    view->computed_for = g_renew(int, view->computed_for, view->capacity);
    pz_vectors_free(view->distance);
    view->distance = pz_vectors_new((size_t)view->capacity * view->padded * sizeof(float));
    for (int s = 0; s < view->slots; s++)
        view->computed_for[s] = -1;
}

void pz_view_assign_slots(pz_view *view, const int *features, int size, int *slots) {
    slots[0] = size;
    for (int q = 0; q < size; q++) {
        if (view->slot_of[features[q]] < 0) {
            if (view->slots == view->capacity)
                grow(view);
            view->feature_at[view->slots] = features[q];
            view->computed_for[view->slots] = -1;
            view->slot_of[features[q]] = view->slots++;
        }
        slots[q + 1] = view->slot_of[features[q]];
    }
}

void pz_view_clear_slots(pz_view *view) {
    while (view->slots > 0)
        view->slot_of[view->feature_at[--view->slots]] = -1;
}
