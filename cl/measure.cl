/* Fills the distance table: what each feature adds to each training case's exponent, in bits. An entry is a
 * lower bound for a case of the held-out case's class and an upper bound for any other, with room to spare
 * for adding entries up. It is infinite for a case that does not train. */

/* A bound on factor |value - from|, never zero from above and never huge from below. */
PZ_FUNCTION floats bound_side(floats difference, float slack, pz_float_axis axis, ints own) {
    floats apart = fabs(difference);
    return CHOOSE(own, min(max(apart - slack, FLOATS(0)) * axis.factor_down, FLOATS(0x1p50f)),
                  max((apart + slack) * axis.factor_up, FLOATS(0x1p-60f)));
}

PZ_FUNCTION floats bound_term(const arguments *in, int held_out, int feature, int first, ints own) {
    int length = in->job.cases + in->job.positions;
    PZ_GLOBAL const float *values = in->values + (pz_u64)feature * 2 * length + first;
    pz_float_axis axis = in->axes[(pz_u64)held_out * (in->job.features + in->job.kept) + feature];
    floats high = LOAD(values), low = LOAD(values + length);
    float near_slack = in->job.slack * (fabs(axis.nearest_high) + 0x1p-76f);
    float far_slack = near_slack + in->job.slack * fabs(axis.mirror_high);
    return bound_side((high - axis.nearest_high) + (low - axis.nearest_low), near_slack, axis, own) *
           bound_side((high - axis.mirror_high) + (low - axis.mirror_low), far_slack, axis, own);
}

/* A work-item takes one entry and slice of one slot; `splits` work-groups take one slot. */
KERNEL(measure) {
    GATHER(in);
    int slot = GROUP / job.splits, share = GROUP % job.splits * PZ_ITEMS + ITEM;
    int entry = share % job.entries, start = share / job.entries * PZ_SLICE;
    if (start >= job.positions)
        return;
    pz_slot held = slots[slot];
    int terms = entry < job.features ? 1 : entry == job.features + KEPT_ENTRY ? job.kept : 0;
    ROLLED
    for (int s = 0; s < SLICE_VECTORS; s++) {
        int first = start + s * PZ_WIDTH;
        ints position = counting_from(first);
        floats sum = FLOATS(0);
        for (int feature = entry; feature < entry + terms; feature++)
            sum = sum + bound_term(in, held.held_out, feature, held.first + first, position < held.own);
        ints trains = (position < job.cases) & (LOAD(groups + held.first + first) != groups[held.held_out]);
        table_at(in, slot, start)[term_of(entry) + s * PZ_RUN] = CHOOSE(trains, sum, FLOATS(INFINITY));
    }
}
