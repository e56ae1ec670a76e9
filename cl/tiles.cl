/* The start and the end of a tile's life. One work-group takes one tile. */

/* A half beyond the edge of the sheet has a size that fits no subset, even with another such. */
PZ_FUNCTION void unrank(const arguments *in, pz_tile tile, int number, PZ_GLOBAL int *set) {
    bool is_row = number < PZ_ROWS;
    int offset = is_row ? number : number - PZ_ROWS;
    if (offset >= (is_row ? tile.rows : tile.columns)) {
        HALF_SIZE(set) = -PZ_BAR_INTS;
        HALF_TERMS(set) = 1;
        HALF_TERM(set, 0) = term_of(in->job.features + ZERO_ENTRY);
        return;
    }
    pz_family family = is_row ? in->job.rows : in->job.columns;
    pz_u64 rank = (is_row ? tile.row : tile.column) + offset;
    int size = pz_half_size(in->choose, in->job.choose_stride, family, &rank);
    for (int left = size, neighbour = family.count; left > 0; left--) {
        neighbour = pz_half_peel(in->choose, in->job.choose_stride, left, neighbour, &rank);
        HALF_TERM(set, left - 1) = term_of(family.origin + neighbour * family.step);
    }
    HALF_TERM(set, size) = term_of(in->job.features + (is_row ? KEPT_ENTRY : ZERO_ENTRY));
    HALF_SIZE(set) = size;
    HALF_TERMS(set) = size + (size == 0 || (is_row && in->job.kept > 0));
}

/* A row that starts the pivot counts as early, and is left for stage 2 to sort out. */
PZ_FUNCTION bool is_late(half_set row, PZ_GLOBAL const int *bar) {
    return compare_with_pivot(row, bar) > 0;
}

/* Flags the cells of a block that are subsets of one size, and in `late` all cells of its late rows. `edge`
 * is the term of a row's last feature or a column's first. */
PZ_FUNCTION ints subsets_of_size(const arguments *in, int block, int size, PZ_LOCAL const int *edge,
                                 int *late) {
    half_set halves = half_of(in, GROUP, 0);
    ints flags = INTS(0);
    *late = 0;
    ROLLED
    for (int r = 0; r < PZ_HEIGHT; r++) {
        int row = block_row(block) + r, rest = size - HALF_SIZE(halves + row);
        if (rest < 0)
            continue;
        if (is_late(halves + row, bar_of(in, in->tile_bars, size)))
            *late |= ((1 << VECTORS) - 1) << (r * VECTORS);
        EACH (v, VECTORS) {
            int at = PZ_ROWS + block_column(block) + v * VECTOR_STEP;
            flags = flags |
                    ((LOAD(halves + at) == rest) & (LOAD(edge + at) > edge[row]) & (1 << (r * VECTORS + v)));
        }
    }
    return flags;
}

/* Gives each cell of a block its limit, and returns the flags of those that are subsets and have one. */
PZ_FUNCTION ints open_block(const arguments *in, pz_tile tile, int block, PZ_LOCAL const int *edge) {
    half_set rows = half_of(in, GROUP, 0), columns = rows + PZ_ROWS;
    int least = max(HALF_SIZE(rows) + HALF_SIZE(columns), in->job.min_size);
    int most = min(HALF_SIZE(rows + tile.rows - 1) + HALF_SIZE(columns + tile.columns - 1), in->job.max_size);
    PZ_GLOBAL ints *planes = planes_of(in, GROUP, block);
    ints live = INTS(0);
    for (int size = least, late_rows; size <= most; size++) {
        PZ_GLOBAL const int *bar = bar_of(in, in->tile_bars, size);
        int limit = bar[0], late_limit = bar[1];
        ints subsets = subsets_of_size(in, block, size, edge, &late_rows);
        ints early = subsets & (limit < 0 ? 0 : ~late_rows),
             late = subsets & (late_limit < 0 ? 0 : late_rows);
        bool is_first = !any_flag(live);
        live = live | early | late;
        ROLLED
        for (int p = any_flag(live) ? in->job.planes - 1 : -1; p >= 0; p--) {
            ints bits = (early & -(limit >> p & 1)) | (late & -(late_limit >> p & 1));
            planes[(1 + p) * BLOCKS] = is_first ? bits : bits | planes[(1 + p) * BLOCKS];
        }
    }
    planes[0] = live;
    return live;
}

/* Finds a tile's halves and its live cells, and trims it to the blocks that have any. */
KERNEL(open_tiles) {
    GATHER(in);
    PZ_SHARED int edge[HALVES], live, rows, columns;
    pz_tile tile = tiles[GROUP];
    if (ITEM == 0)
        live = rows = columns = 0;
    EACH_HALF(number) {
        PZ_GLOBAL int *set = half_of(in, GROUP, number);
        unrank(in, tile, number, set);
        int size = HALF_SIZE(set);
        edge[number] = size > 0 ? HALF_TERM(set, size - 1) : number < PZ_ROWS ? -1 : term_of(job.features);
    }
    BARRIER();
    int my_live = 0, my_rows = 0, my_columns = 0;
    for (int block = ITEM; block < BLOCKS; block += PZ_ITEMS) {
        int count = count_flags(open_block(in, tile, block, edge));
        my_live += count;
        my_rows = max(my_rows, count ? block_row(block) + PZ_HEIGHT : 0);
        my_columns = max(my_columns, count ? (block_column(block) / STRIP + 1) * STRIP : 0);
    }
    if (my_live > 0) {
        atomic_add(&live, my_live);
        atomic_max(&rows, my_rows);
        atomic_max(&columns, my_columns);
    }
    BARRIER();
    if (ITEM == 0) {
        pz_tile opened = {tile.row, tile.column, rows, columns, 0, live};
        tiles[GROUP] = opened;
        if (live <= job.handover)
            atomic_add(&counters->stopped, 1);
    }
}

PZ_FUNCTION pz_survivor survivor_at(const arguments *in, int block, int lane, int bit) {
    int row = block_row(block) + bit / VECTORS;
    int column = block_column(block) + bit % VECTORS * VECTOR_STEP + lane;
    int size = HALF_SIZE(half_of(in, GROUP, row)) + HALF_SIZE(half_of(in, GROUP, PZ_ROWS + column));
    PZ_GLOBAL const int *bar = bar_of(in, in->tile_bars, size);
    int cost = bar[is_late(half_of(in, GROUP, row), bar)];
    PZ_GLOBAL const int *planes = (PZ_GLOBAL const int *)planes_of(in, GROUP, block) + lane;
    for (int p = 0; p < in->job.planes; p++)
        cost -= (planes[(1 + p) * BLOCKS * PZ_WIDTH] >> bit & 1) << p;
    pz_survivor survivor = {GROUP, row * COLUMNS + column, cost, 0};
    return survivor;
}

/* Moves a tile's live cells to the queue, all or none. A tile that finds no room waits for the next launch.
 */
KERNEL(hand_over) {
    GATHER(in);
    PZ_SHARED int first, filled;
    int live = tiles[GROUP].live;
    if (ITEM == 0) {
        first = live > 0 ? atomic_add(&counters->reserved, live) : 0;
        filled = 0;
    }
    BARRIER();
    if (live == 0 || first + live > job.capacity)
        return;
    for (int block = ITEM; block < BLOCKS; block += PZ_ITEMS) {
        PZ_GLOBAL const ints *flags = planes_of(in, GROUP, block);
        int count = count_flags(*flags), at = count > 0 ? first + atomic_add(&filled, count) : 0;
        ROLLED
        for (int lane = 0; lane < (count > 0 ? PZ_WIDTH : 0); lane++)
            for (int bits = ((PZ_GLOBAL const int *)flags)[lane]; bits != 0; bits &= bits - 1)
                survivors[at++] = survivor_at(in, block, lane, popcount(~bits & (bits - 1)));
    }
    if (ITEM == 0) {
        tiles[GROUP].live = 0;
        atomic_max(&counters->queued, first + live);
        atomic_max(&counters->most_left, job.turn_count - tiles[GROUP].turns);
    }
}
