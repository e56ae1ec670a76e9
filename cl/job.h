/* What the host hands the device kernels. Like half.h, which must come first, this is C, OpenCL C and CUDA at
 * once. docs/gpu.md explains the kernels and derives every allowance for rounding. */
#ifndef PZ_JOB_H
#define PZ_JOB_H

enum {
    PZ_BAR_INTS = 66,   /* a pz_bar: limit, late limit, pivot */
    PZ_HALF_HEADER = 2, /* a half's size and its number of terms precede its features */
    PZ_RUN = 8,         /* features whose entries lie side by side in the distance table */
    PZ_TOP = 54,        /* a half's largest kernel value is 2^54, so 2^17 products add up to a finite sum */
    PZ_PEAK_SUMS = 8    /* independent vectors per work-item of the `peak` kernel */
};

/* A held-out case with a place in the distance table. It sees the cases in rotated order, from `first` on, so
 * that the `own` cases of its class come first. */
typedef struct {
    int held_out, first, own;
} pz_slot;

/* One feature from one held-out case: a training value x adds factor^2 |x - nearest| |x - mirror| bits.
 * Positions are sums of a high and a low float. */
typedef struct {
    float nearest_high, nearest_low, mirror_high, mirror_low;
    float factor_down, factor_up;
} pz_float_axis;

/* One class in a slot's order. It surely wins if its sum exceeds the own class's times the stage's ratio. */
typedef struct {
    int end, is_rival;
    float tile_ratio, subset_ratio;
} pz_segment;

/* One of the batch's cases, in the order that they are held out. */
typedef struct {
    int slot, cost;
} pz_turn;

typedef struct {
    pz_u64 row, column; /* of its first cell in the sheet */
    int rows, columns;
    int turns; /* taken so far */
    int live;  /* cells within their bar that are not handed over yet */
} pz_tile;

/* A cell that outlived its tile. Both costs are certain, so the larger one counts. */
typedef struct {
    int tile, cell;
    int cost;    /* the tile's turns by stage 1, and later turns by stage 2 */
    int recount; /* any turns by stage 2 */
} pz_survivor;

typedef struct {
    int stopped;   /* tiles that need no more turns */
    int reserved;  /* places asked for in the queue of survivors */
    int queued;    /* places filled */
    int most_left; /* turns that the tile of a queued survivor has not taken */
    int last_step; /* of stage 2, after which a survivor may still have been within its bar */
    int found;     /* candidates */
} pz_counters;

/* Prediction takes training cases in runs. This is one feature of one run. */
typedef struct __attribute__((aligned(16))) {
    float of_case[PZ_RUN];
} pz_run_feature;

enum { PZ_FEATURES_AT_ONCE = 32 }; /* their squares are added up apart, so that rounding grows slowly */
#define PZ_TILE_VECTORS(items) ((items) % 8 ? 1 : 8) /* of queries, for one work-group */
#define PZ_UNREACHED 1e36F                           /* the least distance of no case at all */

/* A tile's turns are judged and tallied at once, unless tiles are too few to fill the device. */
enum { PZ_JUDGE = 1, PZ_TALLY = 2 };

typedef struct {
    int cases, classes, features, kept;
    int positions;   /* `cases`, rounded up to whole slices */
    int entries;     /* of a position in the table: `features` + 2, rounded up to whole runs */
    float slack;     /* scales the absolute error of a position */
    float lost;      /* bounds what a sum can lose to underflow */
    float sharpness; /* a power of two, at most 1, that multiplies the exponents of stage 1 */

    pz_family rows, columns;
    int min_size, max_size, choose_stride;
    int half_ints; /* the header and the most terms that a half has */
    int planes;    /* bits of the largest limit */
    int turn_count;
    int handover; /* a tile stops when it has no more live cells than this */
    int capacity; /* of the queue of survivors */

    int stretches; /* in prediction: of a few runs each, all of one class */

    /* These change from launch to launch. */
    int count; /* of slots, tiles, survivors or vectors of queries */
    int first_turn, end_turn;
    int splits;  /* how many work-groups share a tile's turns, or work-items a survivor's */
    int duties;  /* PZ_JUDGE, PZ_TALLY or both */
    int step;    /* counts the launches of stage 2 on one queue, from 1 */
    int recount; /* stage 2 takes the turns that the tile took, not the later ones */
} pz_job;

/* Every kernel takes a pz_job and then all of these. `floats` and `ints` are vectors of the shape's width. */
#define PZ_BUFFERS(X)                                                                                        \
    X(const float, values)        /* [features + kept][high, low][cases + positions], repeating */           \
    X(const int, groups)          /* [cases + positions], repeating */                                       \
    X(const pz_u64, choose)       /* see half.h */                                                           \
    X(const pz_slot, slots)       /* [slot] */                                                               \
    X(const pz_float_axis, axes)  /* [cases][features + kept] */                                             \
    X(const pz_segment, segments) /* [slot][classes] */                                                      \
    X(const pz_turn, turns)       /* [turn_count] */                                                         \
    X(const int, tile_bars)       /* [size - min_size], as they were when the tiles were opened */           \
    X(const int, bars)            /* the same, as they are now */                                            \
    X(floats, table)              /* [slot][slice][run][vector of the slice][PZ_RUN] */                      \
    X(pz_tile, tiles)                                                                                        \
    X(int, halves)    /* [tile][half_ints][rows, then columns] */                                            \
    X(ints, planes)   /* [tile][live, then planes][block] */                                                 \
    X(ints, verdicts) /* [tile][splits][block] */                                                            \
    X(pz_survivor, survivors)                                                                                \
    X(pz_survivor, candidates)                                                                               \
    X(pz_counters, counters)                                                                                 \
    X(const pz_run_feature, training) /* [run][features]; this and the rest are for prediction */            \
    X(const int, starts)     /* [classes + 1] into the stretches, then [stretches + 1] into the runs */      \
    X(const floats, queries) /* [tile][features][vector of the tile] */                                      \
    X(floats, pairs)         /* [stretches][least, sum][count] */                                            \
    X(floats, scores)        /* [classes][least, sum][count] */

#define PZ_SEARCH_KERNELS(X)                                                                                 \
    X(measure) X(open_tiles) X(screen_tiles) X(hand_over) X(screen_subsets) X(collect)
#define PZ_KERNELS(X) PZ_SEARCH_KERNELS(X) X(sum_stretches) X(sum_classes) X(peak)

#define PZ_AS_BUFFER(type, name) PZ_BUFFER_##name,
#define PZ_AS_KERNEL(name) PZ_KERNEL_##name,
typedef enum { PZ_BUFFERS(PZ_AS_BUFFER) PZ_BUFFER_COUNT } pz_buffer;
typedef enum { PZ_KERNELS(PZ_AS_KERNEL) PZ_KERNEL_COUNT } pz_kernel;

#endif
