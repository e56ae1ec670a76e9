/* Stage 1: for one held-out case, a tile's class sums are a matrix product.
 *
 *                 rows        columns
 *              +---------+---------------+     The panel, in local memory, holds each half's kernel values
 *    a slice   |  | a |  |  | b |  | b | |     for a slice of training cases. A block takes a x b from the
 *    of cases  |  |   |  |  |   |  |   | |     sums in its registers, one case at a time.
 *              +---------+---------------+
 *
 * The own class comes first. Each other class then starts from the own sum times its ratio, so a sum that
 * ends up negative is a certain error. */
enum { PANEL_VECTORS = HALVES / PZ_WIDTH + 1 }; /* the spare one keeps cases out of each other's cache sets */

typedef union {
    floats vectors[PZ_SLICE][PANEL_VECTORS];
    float numbers[PZ_SLICE][PANEL_VECTORS * PZ_WIDTH];
} kernel_panel;

typedef struct {
    floats sum[PZ_HEIGHT][VECTORS];
#if PZ_MANY
    floats own[PZ_HEIGHT][VECTORS];
#endif
} block_sums;

PZ_FUNCTION bool half_in_use(pz_tile tile, int number) {
    return number < tile.rows || (number >= PZ_ROWS && number < PZ_ROWS + tile.columns);
}

/* What to add to a half's exponents so that the largest is PZ_TOP. Any value would be correct, as it is
 * common to all classes, but one that was rounded up by much could overflow. */
PZ_FUNCTION float find_shift(const arguments *in, int slot, half_set set) {
    floats nearest = FLOATS(INFINITY);
    for (int first = 0; first < in->job.cases; first += PZ_SLICE)
        nearest = least_so_far(nearest, half_distances(table_at(in, slot, first), set));
    float least = least_lane(nearest) * in->job.sharpness;
    return least < 0x1p20f ? least + PZ_TOP : least;
}

PZ_FUNCTION void fill_panel(const arguments *in, PZ_LOCAL kernel_panel *panel, int number, slice distances,
                            float shift) {
    EACH (s, SLICE_VECTORS) {
        float_lanes kernels = {EXP2(distances.part[s] * -in->job.sharpness + shift)};
        EACH (l, PZ_WIDTH) {
            panel->numbers[s * PZ_WIDTH + l][number] = kernels.lane[l];
        }
    }
}

PZ_FUNCTION void multiply(block_sums *sums, PZ_LOCAL const kernel_panel *panel, int block, int first,
                          int end) {
    int row = block_row(block), column = (PZ_ROWS + block_column(block)) / PZ_WIDTH;
    UNROLL_TWICE
    for (int j = first; j < end; j++) {
        floats b[VECTORS];
        EACH (v, VECTORS) {
            b[v] = panel->vectors[j][column + v * PZ_ACROSS];
        }
        EACH_VECTOR(r, v) {
            sums->sum[r][v] = sums->sum[r][v] - b[v] * panel->numbers[j][row + r];
        }
    }
}

PZ_FUNCTION ints negative_sums(const block_sums *sums) {
    ints flags = INTS(0);
    EACH_VECTOR(r, v) {
        flags = flags | ((BITS_OF(sums->sum[r][v]) >> 31) & (1 << (r * VECTORS + v)));
    }
    return flags;
}

PZ_FUNCTION void start_rival(block_sums *sums, PZ_GLOBAL const pz_segment *ended) {
    float ratio = ended[1].tile_ratio;
    EACH_VECTOR(r, v) {
#if PZ_MANY
        if (!ended->is_rival)
            sums->own[r][v] = sums->sum[r][v];
        sums->sum[r][v] = sums->own[r][v] * -ratio;
#else
        sums->sum[r][v] = sums->sum[r][v] * -ratio;
#endif
    }
}

/* Takes a block through the slice from position `first`, which lies in `segment`. Adds to `wrong` the cells
 * that a class which ends here surely wins. */
PZ_FUNCTION void take_slice(const arguments *in, block_sums *sums, PZ_LOCAL const kernel_panel *panel,
                            int block, PZ_GLOBAL const pz_segment *segment, int first, PZ_LOCAL ints *wrong) {
    ROLLED
    for (int j = 0;; segment++) {
        int end = segment->end - first;
        multiply(sums, panel, block, j, min(end, PZ_SLICE));
        if (end > PZ_SLICE)
            return;
        if (segment->is_rival)
            *wrong = *wrong | negative_sums(sums);
        if (first + end == in->job.cases)
            return;
        start_rival(sums, segment);
        j = end;
    }
}

/* Flags, for each of the work-item's blocks, the cells that surely get the case in `slot` wrong. */
PZ_FUNCTION void judge(const arguments *in, int number, pz_tile tile, int slot, PZ_LOCAL kernel_panel *panel,
                       PZ_LOCAL float *shifts, PZ_LOCAL ints *wrong) {
    EACH_HALF(h) {
        if (half_in_use(tile, h))
            shifts[h] = find_shift(in, slot, half_of(in, number, h));
    }

    block_sums between_slices[ITEM_BLOCKS]; /* these are registers where a work-item has one block */
    bool live[ITEM_BLOCKS];
    for (int b = 0; b < ITEM_BLOCKS; b++) {
        live[b] = any_flag(*planes_of(in, number, b * PZ_ITEMS + ITEM));
        wrong[b * PZ_ITEMS] = INTS(0);
        if (ITEM_BLOCKS == 1 || live[b])
            EACH_VECTOR(r, v) {
                between_slices[b].sum[r][v] = FLOATS(-in->job.lost);
#if PZ_MANY
                between_slices[b].own[r][v] = FLOATS(0);
#endif
            }
    }
    PZ_GLOBAL const pz_segment *segment = in->segments + (pz_u64)slot * in->job.classes;
    for (int first = 0; first < in->job.cases; first += PZ_SLICE) {
        PZ_GLOBAL const floats *table = table_at(in, slot, first);
        EACH_HALF(h) {
            if (half_in_use(tile, h))
                fill_panel(in, panel, h, half_distances(table, half_of(in, number, h)), shifts[h]);
        }
        while (segment->end <= first)
            segment++;
        BARRIER();
        for (int b = 0; b < ITEM_BLOCKS; b++)
            if (live[b]) {
                block_sums sums = between_slices[b];
                take_slice(in, &sums, panel, b * PZ_ITEMS + ITEM, segment, first, wrong + b * PZ_ITEMS);
                between_slices[b] = sums;
            }
        BARRIER();
    }
}

/* Charges `cost` to the wrong cells of a block, all at once by subtracting bit by bit. Returns how many could
 * not afford it. */
PZ_FUNCTION int charge(const arguments *in, PZ_GLOBAL ints *planes, ints wrong, int cost) {
    ints live = planes[0], borrow = INTS(0);
    wrong = wrong & live;
    if (!any_flag(wrong))
        return 0;
    for (int p = 0; p < in->job.planes; p++) {
        ints bit = planes[(1 + p) * BLOCKS], due = wrong & -(cost >> p & 1);
        planes[(1 + p) * BLOCKS] = bit ^ due ^ borrow;
        borrow = (~bit & (due | borrow)) | (due & borrow);
    }
    ints dead = cost >> in->job.planes ? wrong : borrow;
    planes[0] = live ^ dead;
    return count_flags(dead);
}

/* With both duties a work-group takes a tile through the launch's turns. Otherwise a launch that only judges
 * gives each turn a work-group of its own, and one that only tallies follows it. */
KERNEL(screen_tiles) {
    GATHER(in);
    PZ_SHARED kernel_panel panel;
    PZ_SHARED float shifts[HALVES];
    PZ_SHARED ints wrong[BLOCKS]; /* a GPU has no registers to spare for these */
    PZ_SHARED int live;
    int splits = job.duties == PZ_JUDGE ? job.splits : 1;
    int number = (int)((pz_u32)GROUP / splits), turn = job.first_turn + GROUP - number * splits;
    pz_tile tile = tiles[number];
    if (tile.live <= job.handover)
        return;
    if (ITEM == 0)
        live = tile.live;

    for (bool goes_on = true; goes_on;) {
        BARRIER();
        if (job.duties & PZ_JUDGE)
            judge(in, number, tile, turns[turn].slot, &panel, shifts, wrong + ITEM);
        int dead = 0;
        for (int b = 0; b < ITEM_BLOCKS; b++) {
            int block = b * PZ_ITEMS + ITEM;
            int verdict = (number * job.splits + turn - job.first_turn) * BLOCKS + block;
            if (job.duties == PZ_JUDGE)
                verdicts[verdict] = wrong[block];
            else
                dead += charge(in, planes_of(in, number, block),
                               job.duties & PZ_JUDGE ? wrong[block] : verdicts[verdict], turns[turn].cost);
        }
        if (dead > 0)
            atomic_add(&live, -dead);
        BARRIER();
        goes_on = ++turn < job.end_turn && job.duties != PZ_JUDGE && live > job.handover;
    }
    if (ITEM == 0 && job.duties != PZ_JUDGE) {
        tiles[number].turns = turn;
        tiles[number].live = live;
        if (live <= job.handover)
            atomic_add(&counters->stopped, 1);
    }
    BARRIER(); /* without this, PoCL 3.1 lets every work-item follow the first into the branch above */
}
