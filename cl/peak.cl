/* For benchmarks: each work-item does `count` rounds of PZ_PEAK_SUMS x PZ_PEAK_SUMS vector multiply-adds. */
KERNEL(peak) {
    GATHER(in);
    floats sums[PZ_PEAK_SUMS];
    EACH (s, PZ_PEAK_SUMS) {
        float_lanes start;
        EACH (l, PZ_WIDTH) {
            start.lane[l] = (float)(ITEM + s * PZ_WIDTH + l);
        }
        sums[s] = start.all;
    }
    for (int round = 0; round < job.count; round++)
        EACH (repeat, PZ_PEAK_SUMS)
            EACH (s, PZ_PEAK_SUMS) {
                sums[s] = sums[s] * job.sharpness + job.lost;
            }
    floats total = FLOATS(0);
    EACH (s, PZ_PEAK_SUMS) {
        total = total + sums[s];
    }
    if (least_lane(total) < 0) /* never, but the compiler cannot know */
        in->counters->found = 1;
}
