/* Stage 2: one subset at a time. It subtracts the subset's true smallest distance and compensates its sums,
 * so it has no limit of range and its margin does not grow with the number of cases. */

typedef struct {
    half_set row, column;
} subset;

PZ_FUNCTION subset subset_of(const arguments *in, int tile, int cell) {
    subset halves = {half_of(in, tile, cell / COLUMNS), half_of(in, tile, PZ_ROWS + cell % COLUMNS)};
    return halves;
}

PZ_FUNCTION int subset_limit(const arguments *in, subset set) {
    int lower = HALF_SIZE(set.row), size = lower + HALF_SIZE(set.column);
    PZ_GLOBAL const int *bar = bar_of(in, in->bars, size);
    int order = compare_with_pivot(set.row, bar);
    for (int q = lower; q < size && order == 0; q++)
        order = HALF_TERM(set.column, size - 1 - q) - term_of(bar[2 + q]);
    return bar[order > 0];
}

PZ_FUNCTION slice subset_distances(const arguments *in, subset set, int slot, int first) {
    PZ_GLOBAL const floats *table = table_at(in, slot, first);
    return add_terms(half_distances(table, set.row), table, set.column, 0);
}

PZ_FUNCTION float sum_between(slice kernels, int first, int end) {
    float_lanes sums = {FLOATS(0)};
    EACH (s, SLICE_VECTORS) {
        /* 1 between the two, and 0 elsewhere. Comparisons would use up the mask registers of AMD's GPUs. */
        floats position = AS_FLOATS(counting_from(s * PZ_WIDTH));
        floats inside = min(position - (float)(first - 1), FLOATS((float)end) - position);
        sums.all = sums.all + kernels.part[s] * min(max(inside, FLOATS(0)), FLOATS(1));
    }
    UNROLL
    for (int step = PZ_WIDTH / 2; step > 0; step /= 2)
        EACH (l, step) {
            sums.lane[l] += sums.lane[l + step];
        }
    return sums.lane[0];
}

PZ_FUNCTION bool surely_wrong(const arguments *in, subset set, int slot) {
    floats nearest = FLOATS(INFINITY);
    for (int first = 0; first < in->job.cases; first += PZ_SLICE)
        nearest = least_so_far(nearest, subset_distances(in, set, slot, first));
    floats least = FLOATS(least_lane(nearest));

    PZ_GLOBAL const pz_segment *segments = in->segments + (pz_u64)slot * in->job.classes;
    float own = 0, sum = 0, excess = 0;
    bool wrong = false;
    for (int first = 0, at = 0, start = 0; first < in->job.cases && !wrong; first += PZ_SLICE) {
        slice kernels = subset_distances(in, set, slot, first);
        EACH (s, SLICE_VECTORS) {
            kernels.part[s] = EXP2(least - kernels.part[s]);
        }
        for (; at < in->job.classes; at++) {
            pz_segment segment = segments[at];
            float term = sum_between(kernels, start - first, segment.end - first) - excess;
            float total = sum + term;
            excess = (total - sum) - term; /* Kahan's summation */
            sum = total;
            if (segment.end > first + PZ_SLICE)
                break;
            wrong |= segment.is_rival && sum > own * segment.subset_ratio;
            own = segment.is_rival ? own : sum + in->job.lost;
            sum = excess = 0;
            start = segment.end;
        }
    }
    return wrong;
}

/* `splits` work-items share the turns of a survivor, so its costs are read and written atomically. */
KERNEL(screen_subsets) {
    GATHER(in);
    int share = GROUP * PZ_ITEMS + ITEM, split = share / job.count;
    if (split >= job.splits)
        return;
    PZ_GLOBAL pz_survivor *survivor = survivors + share % job.count;
    int taken = tiles[survivor->tile].turns;
    int turn = (job.recount ? job.first_turn : max(job.first_turn, taken)) + split;
    int end = job.recount ? min(job.end_turn, taken) : job.end_turn;
    subset set = subset_of(in, survivor->tile, survivor->cell);
    int limit = subset_limit(in, set), cost = atomic_add(&survivor->cost, 0), added = 0;
    if (job.recount && cost <= limit)
        cost = atomic_add(&survivor->recount, 0);
    for (; turn < end && cost + added <= limit; turn += job.splits)
        if (surely_wrong(in, set, turns[turn].slot))
            added += turns[turn].cost;
    if (added > 0 && !job.recount)
        atomic_add(&survivor->cost, added);
    if (added > 0)
        atomic_add(&survivor->recount, added);
    if (cost + added <= limit)
        atomic_max(&counters->last_step, job.step);
}

/* Copies the survivors that are still within their bars. There is room for all of them. */
KERNEL(collect) {
    GATHER(in);
    int share = GROUP * PZ_ITEMS + ITEM;
    if (share >= job.count)
        return;
    pz_survivor survivor = survivors[share];
    survivor.cost = max(survivor.cost, survivor.recount);
    if (survivor.cost <= subset_limit(in, subset_of(in, survivor.tile, survivor.cell)))
        candidates[atomic_add(&counters->found, 1)] = survivor;
}
