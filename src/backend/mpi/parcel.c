#include "backend/mpi/parcel.h"

/* Calls ARRAY(member, length) for each array of a pz_problem. */
#define PROBLEM_ARRAYS(problem, ARRAY)                                                                       \
    size_t cases = (problem)->cases, columns = (problem)->features + (problem)->kept;                        \
    ARRAY(column, columns);                                                                                  \
    ARRAY(row, cases);                                                                                       \
    ARRAY(label, cases);                                                                                     \
    ARRAY(class_start, (problem)->classes + 1);                                                              \
    ARRAY(group, cases);                                                                                     \
    ARRAY(group_start, (problem)->groups + 1);                                                               \
    ARRAY(member, cases);                                                                                    \
    ARRAY(value, (cases * columns) + PZ_VALUE_OVERRUN);                                                      \
    ARRAY(factor, (cases * columns));                                                                        \
    ARRAY(nearest, (cases * columns))

typedef struct {
    pz_work_name name;
    int min_size, max_size;
    double margin;
    pz_problem problem;
} contents;

GBytes *pz_parcel_pack(const pz_work *work) {
    const pz_problem *problem = work->problem;
    contents list = {
        {work, work->serial}, work->space->min_size, work->space->max_size, work->margin, *problem};
    GString *draft = pz_draft(PZ_LETTER_WORK, 0);
    PZ_PUT(draft, list);
    pz_put(draft, work->cost, problem->classes * sizeof *work->cost);
#define PUT(member, length) pz_put(draft, problem->member, (length) * sizeof *problem->member)
    PROBLEM_ARRAYS(problem, PUT);
    return pz_seal(draft);
}

pz_parcel *pz_parcel_unpack(pz_letter *letter) {
    contents list = PZ_TAKE(letter, contents);
    pz_parcel *parcel = g_atomic_rc_box_new(pz_parcel);
    pz_problem *problem = &parcel->problem;
    *parcel = (pz_parcel){.name = list.name, .problem = list.problem, .letter = letter};
    parcel->work = (pz_work){
        .problem = problem,
        .space = pz_space_new(problem->features, list.min_size, list.max_size, problem->cases),
        .cost = pz_take(letter, problem->classes * sizeof *parcel->work.cost),
        .margin = list.margin,
        .serial = list.name.serial,
    };
#define TAKE(member, length) problem->member = pz_take(letter, (length) * sizeof *problem->member)
    PROBLEM_ARRAYS(problem, TAKE);
    return parcel;
}

static void parcel_clear(void *data) {
    pz_parcel *parcel = data;
    pz_space_free((pz_space *)parcel->work.space);
    pz_letter_free(parcel->letter);
}

void pz_parcel_release(void *parcel) {
    if (parcel)
        g_atomic_rc_box_release_full(parcel, parcel_clear);
}
