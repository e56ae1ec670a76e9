/* The start and the end of a tile's life. One work-group takes one tile. */

/* A half beyond the edge of the sheet has no term and a size that fits no subset. */
PZ_FUNCTION void unrank(const arguments *in, pz_tile tile, int number, half_set set) {
    bool is_row = number < PZ_ROWS;
    int offset = is_row ? number : number - PZ_ROWS;
    if (offset >= (is_row ? tile.rows : tile.columns)) {
        HALF_SIZE(set) = -PZ_BAR_INTS;
        HALF_TERMS(set) = 0;
        return;
    }
    pz_family family = is_row ? in->job.rows : in->job.columns;
    pz_u64 rank = (is_row ? tile.row : tile.column) + offset;
    int size = pz_half_size(in->choose, in->job.choose_stride, family, &rank);
    for (int left = size, neighbour = family.count; left > 0; left--) {
        neighbour = pz_half_peel(in->choose, in->job.choose_stride, left, neighbour, &rank);
        HALF_TERM(set, left - 1) = family.origin + neighbour * family.step;
    }
    HALF_TERM(set, size) = in->job.features;
    HALF_SIZE(set) = size;
    /* A row needs one term at least, which rules out the cases that do not train. */
    HALF_TERMS(set) = size + (is_row && (size == 0 || in->job.kept > 0));
}

/* The limit for a row's subsets of one size. A row that starts the pivot is left for stage 2 to sort out. */
PZ_FUNCTION int row_limit(const arguments *in, half_set row, int column_size) {
    int size = HALF_SIZE(row) + column_size;
    if (size < in->job.min_size || size > in->job.max_size)
        return -1;
    PZ_GLOBAL const int *bar = bar_of(in, in->tile_bars, size);
    return bar[compare_with_pivot(row, bar) > 0];
}

/* Gives each cell of a block its limit, and returns the flags of those that are subsets and have one.
 * `edge` is a row's last feature or a column's first. */
PZ_FUNCTION ints open_block(const arguments *in, int block, int columns, PZ_LOCAL const int *edge) {
    int row = block_row(block), column = PZ_ROWS + block_column(block);
    half_set halves = half_of(in, GROUP, 0);
    ints limit[PZ_HEIGHT][VECTORS];
    EACH_VECTOR(r, v) {
        limit[r][v] = INTS(-1);
    }
    ROLLED
    for (int size = HALF_SIZE(halves + PZ_ROWS); size <= HALF_SIZE(halves + PZ_ROWS + columns - 1); size++)
        EACH(r, PZ_HEIGHT) {
            int allowed = row_limit(in, halves + row + r, size);
            EACH(v, VECTORS) {
                int at = column + v * VECTOR_STEP;
                ints fits = (LOAD(halves + at) == size) & (LOAD(edge + at) > edge[row + r]);
                limit[r][v] = CHOOSE(fits, INTS(allowed), limit[r][v]);
            }
        }

    PZ_GLOBAL ints *planes = planes_of(in, GROUP, block);
    ints live = INTS(0);
    EACH_VECTOR(r, v) {
        live = live | ((limit[r][v] > -1) & (1 << (r * VECTORS + v)));
    }
    planes[0] = live;
    int count = any_flag(live) ? in->job.planes : 0;
    ROLLED
    for (int p = 0; p < count; p++) {
        ints plane = INTS(0);
        EACH_VECTOR(r, v) {
            plane = plane | (((limit[r][v] >> p) & 1) << (r * VECTORS + v));
        }
        planes[(1 + p) * BLOCKS] = plane;
    }
    return live;
}

/* Finds a tile's halves and its live cells, and trims it to the blocks that have any. */
KERNEL(open_tiles) {
    GATHER(in);
    PZ_SHARED int edge[HALVES], live, rows, columns;
    pz_tile tile = tiles[GROUP];
    if (ITEM == 0)
        live = rows = columns = 0;
    for (int number = ITEM; number < HALVES; number += PZ_ITEMS) {
        half_set set = half_of(in, GROUP, number);
        unrank(in, tile, number, set);
        int size = HALF_SIZE(set);
        edge[number] = size > 0 ? HALF_TERM(set, size - 1) : number < PZ_ROWS ? -1 : job.features;
    }
    BARRIER();
    int my_live = 0, my_rows = 0, my_columns = 0;
    for (int block = ITEM; block < BLOCKS; block += PZ_ITEMS) {
        int count = count_flags(open_block(in, block, tile.columns, edge));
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
    int cost = row_limit(in, half_of(in, GROUP, row), HALF_SIZE(half_of(in, GROUP, PZ_ROWS + column)));
    PZ_GLOBAL const int *planes = (PZ_GLOBAL const int *)planes_of(in, GROUP, block) + lane;
    for (int p = 0; p < in->job.planes; p++)
        cost -= (planes[(1 + p) * BLOCKS * PZ_WIDTH] >> bit & 1) << p;
    pz_survivor survivor = {GROUP, row * COLUMNS + column, cost, 0};
    return survivor;
}

/* Moves a tile's live cells to the queue, all or none. A tile that finds no room waits for the next launch. */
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
    }
}
