/* The layout of a tile, and what both stages do with a half.
 *
 *            <---- strip ---->
 *           +--+--+--+--+--+--+-----   A work-group owns a tile and a work-item one or more of its blocks.
 *   height  | 0| 1| 2| 0| 1| 2|        Here `across` is 3 and `vectors` is 2: blocks interleave, so that
 *           +--+--+--+--+--+--+ ...    neighbouring work-items read neighbouring vectors. Blocks run down
 *           | 3| 4| 5| 3| 4| 5|        each strip in turn.
 *           +--+--+--+--+--+--+-----
 *
 * One `ints` holds a flag for each cell of a block: that of row r and vector v is bit r * VECTORS + v of the
 * cell's lane. Rows and columns are both halves, numbered rows first. */
enum {
    COLUMNS = PZ_COLUMNS >> PZ_MANY,
    VECTORS = PZ_VECTORS >> PZ_MANY,
    HALVES = PZ_ROWS + COLUMNS,
    VECTOR_STEP = PZ_ACROSS * PZ_WIDTH,
    STRIP = VECTORS * VECTOR_STEP,
    BLOCKS = PZ_ROWS / PZ_HEIGHT * (COLUMNS / (VECTORS * PZ_WIDTH)),
    ITEM_BLOCKS = BLOCKS / PZ_ITEMS,
    SLICE_VECTORS = PZ_SLICE / PZ_WIDTH
};

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-non-const-parameter): these declare names */
#define AS_FIELD(type, name) PZ_GLOBAL type *name;
#define AS_PARAMETER(type, name) , PZ_GLOBAL type *name
#define AS_VALUE(type, name) , name

typedef struct {
    pz_job job;
    PZ_BUFFERS(AS_FIELD)
} arguments;

/* Begins the kernel `name`, whose body sees all its arguments as `in`. */
#define KERNEL(name) PZ_ENTRY name(pz_job job PZ_BUFFERS(AS_PARAMETER))
#define GATHER(in) const arguments gathered = {job PZ_BUFFERS(AS_VALUE)}, *in = &gathered

#define EACH(index, count) UNROLL for (int index = 0; index < (count); index++)
#define EACH_VECTOR(r, v)                                                                                    \
    EACH (r, PZ_HEIGHT)                                                                                      \
        EACH (v, VECTORS)
/* The work-item's share of the halves. Counting rounds lets the compiler see when there is only one. */
#define EACH_HALF(h)                                                                                         \
    ROLLED for (int h = ITEM, round = 0; round < HALVES && h < HALVES; h += PZ_ITEMS, round += PZ_ITEMS)
/* NOLINTEND(bugprone-macro-parentheses,readability-non-const-parameter) */

typedef union {
    floats all;
    float lane[PZ_WIDTH];
} float_lanes;

typedef union {
    ints all;
    int lane[PZ_WIDTH];
} int_lanes;

PZ_FUNCTION ints counting_from(int first) {
    int_lanes numbers;
    EACH (l, PZ_WIDTH) {
        numbers.lane[l] = l;
    }
    return numbers.all + first;
}

PZ_FUNCTION bool any_flag(ints flags) {
    int_lanes lanes = {flags};
    int all = 0;
    EACH (l, PZ_WIDTH) {
        all |= lanes.lane[l];
    }
    return all != 0;
}

PZ_FUNCTION int count_flags(ints flags) {
    int_lanes lanes = {flags};
    int count = 0;
    EACH (l, PZ_WIDTH) {
        count += popcount(lanes.lane[l]);
    }
    return count;
}

PZ_FUNCTION int block_row(int block) {
    return block / PZ_ACROSS % (PZ_ROWS / PZ_HEIGHT) * PZ_HEIGHT;
}

PZ_FUNCTION int block_column(int block) {
    return block / (PZ_ACROSS * (PZ_ROWS / PZ_HEIGHT)) * STRIP + block % PZ_ACROSS * PZ_WIDTH;
}

/* Word 0 flags the live cells. Word 1 + p holds bit p of the cost that each can still afford. */
PZ_FUNCTION PZ_GLOBAL ints *planes_of(const arguments *in, int tile, int block) {
    return in->planes + tile * (in->job.planes + 1) * BLOCKS + block;
}

/* The distance table has two entries after the features': the sum of the kept ones, and zero. */
enum { KEPT_ENTRY, ZERO_ENTRY };

/* Where an entry starts within a slice of the table. Its vectors follow at a fixed step, which costs no
 * arithmetic, and neighbouring features share a cache line. The order of the entries is kept. */
PZ_FUNCTION int term_of(int entry) {
    return entry / PZ_RUN * PZ_RUN * SLICE_VECTORS + entry % PZ_RUN;
}

/* A half is a column of its tile's array, so that neighbouring work-items read neighbouring words. It has one
 * term or more: its features, and then the kept ones if it is a row, or zero if it has no other. */
typedef PZ_GLOBAL const int *half_set;
#define HALF_SIZE(set) (set)[0]
#define HALF_TERMS(set) (set)[HALVES]
#define HALF_TERM(set, q) (set)[(PZ_HALF_HEADER + (q)) * HALVES]

PZ_FUNCTION PZ_GLOBAL int *half_of(const arguments *in, int tile, int number) {
    return in->halves + tile * in->job.half_ints * HALVES + number;
}

PZ_FUNCTION PZ_GLOBAL const int *bar_of(const arguments *in, PZ_GLOBAL const int *bars, int size) {
    return bars + (size - in->job.min_size) * PZ_BAR_INTS;
}

/* Negative, zero or positive as a row comes before, starts or comes after the bar's pivot. */
PZ_FUNCTION int compare_with_pivot(half_set row, PZ_GLOBAL const int *bar) {
    int order = 0;
    ROLLED
    for (int q = 0; q < HALF_SIZE(row) && order == 0; q++)
        order = HALF_TERM(row, q) - term_of(bar[2 + q]);
    return order;
}

/* The slice of the table that starts at position `first`. */
PZ_FUNCTION PZ_GLOBAL floats *table_at(const arguments *in, int slot, int first) {
    return in->table +
           (pz_u64)((pz_u32)(slot * in->job.positions + first) / PZ_WIDTH) * (pz_u32)in->job.entries;
}

typedef struct {
    floats part[SLICE_VECTORS];
} slice;

/* Adds a half's terms from number `from` on to the distances of the slice that starts at `table`. */
PZ_FUNCTION slice add_terms(slice sum, PZ_GLOBAL const floats *table, half_set set, int from) {
    PZ_GLOBAL const int *term = &HALF_TERM(set, from);
    ROLLED
    for (int left = HALF_TERMS(set) - from; left > 0; left--, term += HALVES) {
        PZ_GLOBAL const floats *entry = table + (pz_u32)*term;
        EACH (s, SLICE_VECTORS) {
            sum.part[s] = sum.part[s] + entry[s * PZ_RUN];
        }
    }
    return sum;
}

PZ_FUNCTION slice half_distances(PZ_GLOBAL const floats *table, half_set set) {
    PZ_GLOBAL const floats *entry = table + (pz_u32)HALF_TERM(set, 0);
    slice sum;
    EACH (s, SLICE_VECTORS) {
        sum.part[s] = entry[s * PZ_RUN];
    }
    return add_terms(sum, table, set, 1);
}

/* Distances are never NaN, so this needs none of fmin's care. */
PZ_FUNCTION floats least_so_far(floats least, slice distances) {
    EACH (s, SLICE_VECTORS) {
        least = min(least, distances.part[s]);
    }
    return least;
}

PZ_FUNCTION float least_lane(floats values) {
    float_lanes lanes = {values};
    float least = lanes.lane[0];
    EACH (l, PZ_WIDTH) {
        least = min(least, lanes.lane[l]);
    }
    return least;
}
