/* Spot checks. A device screens one block again, on a few cases and under a bar that some cells pass and
 * others fail, and a sample of both kinds is compared with the reference. */
#include "engine/spot.h"

#include "base/error.h"

enum { SAMPLES = 48, ATTEMPTS = 4 * SAMPLES, CASES = 4 };

typedef struct {
    pz_candidate cell; /* with its true cost */
    int claimed;       /* or -1 while it has not been submitted */
} sample;

typedef struct {
    pz_lane *lane;
    int limit, count;
    sample samples[SAMPLES];
} spot;

static void draw_samples(const pz_sweep *sweep, const pz_batch *batch, GRand *random, spot *check) {
    g_autoptr(pz_reference) reference = pz_reference_new(sweep->problem);
    pz_patch patch = {0};
    pz_space_next_patch(sweep->space, batch->sheet, &(uint64_t){batch->first_block}, batch->end_block,
                        &patch);
    for (int attempt = 0; attempt < ATTEMPTS && check->count < SAMPLES; attempt++) {
        pz_candidate cell = {.row = patch.row + g_rand_int_range(random, 0, (int)patch.rows)};
        /* The first columns are the likeliest to make subsets. */
        cell.column = patch.column + (g_rand_int_range(random, 0, patch.columns) >> attempt * 12 / ATTEMPTS);
        int features[PZ_MAX_SIZE],
            size = pz_space_subset(sweep->space, batch->sheet, cell.row, cell.column, features);
        if (!pz_sheet_holds(batch->sheet, features, size))
            continue;
        cell.cost = pz_sweep_cost_on(sweep, reference, features, size, batch->cases, batch->case_count);
        check->limit = MIN(check->limit, cell.cost);
        check->samples[check->count++] = (sample){cell, -1};
    }
}

static void read_bars(const pz_batch *batch, pz_bar *bars) {
    int limit = ((const spot *)batch->context)->limit;
    for (int size = batch->sheet->min_size; size <= batch->sheet->max_size; size++)
        bars[size] = (pz_bar){.limit = limit, .late_limit = limit};
}

static void note(const pz_batch *batch, pz_candidate *candidates, size_t count) {
    spot *check = batch->context;
    for (const pz_candidate *next = candidates; next < candidates + count; next++)
        for (sample *one = check->samples; one < check->samples + check->count; one++)
            if (one->cell.column == next->column && one->cell.row == next->row)
                one->claimed = MAX(one->claimed, next->cost);
}

static bool abandoned(const pz_batch *batch) {
    return pz_lane_abandoned(((const spot *)batch->context)->lane);
}

pz_health pz_spot_check(pz_job *job, pz_lane *lane, pz_error *error) {
    const pz_sweep *sweep = (const pz_sweep *)job;
    pz_range range = lane->seat.range;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_get_monotonic_time());
    uint64_t block = range.first + g_rand_int(random) % (range.end - range.first);
    spot check = {.lane = lane, .limit = PZ_MAX_COST};
    /* The hardest cases come first; those a little further on are wrong for some subsets and right for
     * others. */
    int count = MIN(CASES, sweep->case_count),
        skipped = g_rand_int_range(random, 0, (sweep->case_count - count) / 4 + 1);
    pz_batch batch = {&sweep->space->sheets[range.part],
                      block,
                      block + 1,
                      pz_sweep_cases(sweep, range.part) + skipped,
                      count,
                      0,
                      read_bars,
                      note,
                      abandoned,
                      &check};
    draw_samples(sweep, &batch, random, &check);
    if (check.count == 0)
        return PZ_SOUND;
    if (!pz_sweep_screen(sweep, lane, &batch, error))
        return PZ_BROKEN;
    for (const sample *one = check.samples; one < check.samples + check.count && !lane->seat.abandoned; one++)
        if (one->claimed > one->cell.cost || (one->claimed < 0 && one->cell.cost <= check.limit)) {
            pz_set_error(error, PZ_FAILED,
                         one->claimed < 0 ? "it rejected a subset that passes"
                                          : "it was certain of an error that is none");
            return PZ_WRONG;
        }
    return PZ_SOUND;
}
