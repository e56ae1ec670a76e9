/* What a back end offers the dispatcher, and what it gets in return.
 *
 * A back end screens: it adds up the cost of the errors that it is *certain* of, and submits each subset
 * whose sum stays within its bar. It may submit too many, and a subset twice, but it must never drop one
 * that the reference would pass. The host scores what is submitted. */
#ifndef PZ_ENGINE_BACKEND_H
#define PZ_ENGINE_BACKEND_H

#include "engine/space.h"
#include "pnn/problem.h"

enum { PZ_MAX_COST = 1 << 30 }; /* the costs of all cases together stay below this */

/* What is searched. It does not change while a back end has it loaded. */
typedef struct {
    const pz_problem *problem;
    const pz_space *space;
    const int *cost; /* [class], of one error: all 1 under plain accuracy */
    double margin;   /* multiplies every allowance for rounding: 1, except in the test that removes them */
    int64_t serial;  /* tells it from an earlier one at the same address */
} pz_work;

/* The most that a subset of one size may cost and still be reported; negative when none can be. A subset
 * that comes after `pivot` in lexicographic order would lose a tie, so it has the lower `late_limit`. */
typedef struct {
    int limit, late_limit;
    int pivot[PZ_MAX_SIZE]; /* rising features, as many as the size */
} pz_bar;

typedef struct {
    uint64_t row, column; /* a cell of the batch's sheet */
    int cost;             /* of its certain errors, each case counted at most once */
} pz_candidate;

typedef struct pz_batch pz_batch;
struct pz_batch {
    const pz_sheet *sheet;
    uint64_t first_block, end_block; /* all within the sheet */

    /* The cases to hold out, those most often wrong first. Each has training cases of its own class and
     * of at least one other. There may be none. */
    const int *cases;
    int case_count;

    /* 0 in a search. From 1 to the back end's `stages`: use that one kind of arithmetic alone on every
     * cell and case, whatever it costs, so that a test can check it. */
    int only_stage;

    /* Copies the current bars into bars[size], for each size of the sheet. They only ever tighten. */
    void (*read_bars)(const pz_batch *batch, pz_bar *bars);
    /* Returns when the candidates are scored and the bars tightened. It may reorder them. */
    void (*submit)(const pz_batch *batch, pz_candidate *candidates, size_t count);
    /* True once nobody needs the batch any more: return at once, with success. Ask every 100 ms or so. */
    bool (*abandoned)(const pz_batch *batch);
    void *context;
};

/* Prediction. Every case has a position, and a training case counts for 2^-d, where the distance d is the
 * square of how far it lies from the query. A back end adds these up for each class, in whatever arithmetic
 * it likes, and says how far it may be off. The host accepts that evidence or works the query out itself. */

#define PZ_FARTHEST 1e24 /* from the origin, so that all distances fit a float */
#define PZ_NOWHERE 1e15F /* a coordinate for padding */

typedef struct pz_network pz_network;
struct pz_network {
    int cases, features, classes;
    const int *class_start; /* [classes + 1]; cases are sorted by class, and a class may have none */
    float reach;            /* cases at least reach - 1 beyond the nearest may be left out of the sums */
    double spacing;         /* the distance within which most training cases have a neighbour */
    /* Writes position[features] of a training case, and returns its distance from the origin. */
    double (*locate)(const pz_network *network, int index, double *position);
};

typedef struct {
    float relative, absolute; /* of the arithmetic */
    float shift;              /* how far rounding may have moved the two positions, together */
} pz_rounding;

/* The most by which a distance that came out as `distance` can be off. */
static inline float pz_rounding_at(pz_rounding rounding, float distance) {
    float root = __builtin_sqrtf(MAX(distance, 0) * (1 + rounding.relative) + rounding.absolute);
    return 1.001F * (rounding.relative * root * root + rounding.absolute +
                     rounding.shift * (2 * root + rounding.shift));
}

/* For the sum of squared differences of float coordinates, where no term passes through more than `additions`
 * roundings. `from_origin` is the query's distance; a training case's is bounded through its own `distance`.
 */
static inline pz_rounding pz_float_rounding(int additions, double from_origin) {
    return (pz_rounding){(float)(additions + 7) * 0x1p-24F, 1e-30F,
                         (float)(__builtin_sqrt(from_origin) * 0x1p-23)};
}

#define PZ_ROUGHEST 0.5F /* rough sums are worthless once distances within reach can be off by more */

typedef struct {
    double nearest;       /* the least distance, as computed */
    pz_rounding rounding; /* of `nearest` and of the distances in `rough` */
    float sum_error;      /* of `rough`, as a fraction of both sums, from exponentials and additions */
    /* [classes], sums of 2^(nearest - d). Those in `exact` come from the host's `measure`. */
    const double *rough, *exact;
} pz_evidence;

typedef struct pz_queries pz_queries;
struct pz_queries {
    const pz_network *network; /* the same for as long as the device is open */
    int count;

    /* As the network's. A query past PZ_FARTHEST is put at the origin, and its distance is infinite. */
    double (*locate)(const pz_queries *queries, int query, double *position);
    /* True when the query is settled. If not, a back end may offer better evidence, or leave it. */
    bool (*offer)(const pz_queries *queries, int query, const pz_evidence *evidence);
    /* The distances of some training cases, in double precision. */
    void (*measure)(const pz_queries *queries, int query, const int *cases, int count, double *distance);
    bool (*abandoned)(const pz_queries *queries); /* as a batch's */
    void *context;
};

typedef struct pz_backend pz_backend;

typedef struct {
    const pz_backend *backend;
    int index; /* among the back end's devices: the 1 of opencl:1 */
    char name[128];
    char detail[128];   /* for people, such as "132 multiprocessors, 80 GiB" */
    char unusable[160]; /* empty, or why it cannot be opened */
    bool is_host;       /* it is the processor that this program runs on */
    char uuid[33];      /* lower-case hexadecimal, or empty when unknown */
    char pci[16];       /* "0000:65:00", or empty when unknown */
    int lanes;          /* how many batches it works on at once; each lane has a host thread */
    int grain;          /* rows of a band that it likes to get at once, at the least */
} pz_device;

/* Seconds, summed over the lanes since the device was opened. */
typedef struct {
    double transfer, compute;
} pz_device_times;

/* Calls for different lanes of a device may overlap, and so may any calls for different devices. */
struct pz_backend {
    const char *name;
    int stages;

    /* Appends a pz_device for each device. Where there is none, fails with the reason. */
    bool (*list)(const pz_options *options, GArray *devices, pz_error *error);
    void *(*open)(const pz_device *device, const pz_options *options, pz_error *error);
    /* Replaces what the lane had loaded, whose pz_work may be gone by now. */
    bool (*load)(void *handle, int lane, const pz_work *work, pz_error *error);
    bool (*screen)(void *handle, int lane, const pz_batch *batch, pz_error *error);
    bool (*predict)(void *handle, int lane, const pz_queries *queries, pz_error *error);
    void (*close)(void *handle);

    /* For benchmarks, while no lane is busy. `peak` measures float multiply-adds per second on one lane of
     * a processor, or on the whole of any other device, in about 0.1 s. It returns 0 on failure. */
    pz_device_times (*times)(void *handle);
    double (*peak)(void *handle, pz_error *error);

    /* NULL, except in the back end that reaches other processes. In a cluster it appends the devices that all
     * of them have shared out, this one's included; otherwise none. */
    bool (*gather)(const pz_backend *const *backends, const pz_options *options, GArray *devices,
                   pz_error *error);
};

#endif
