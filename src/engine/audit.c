#include "engine/audit.h"

#include "base/error.h"

enum { UNSEEN = -1 };

typedef struct {
    int limit; /* the lowest that lets everything pass, since a screen may count coarsely under a high one */
    int *claimed; /* [row][column], the highest cost submitted */
    uint64_t outside;
} claims;

static void no_bars(const pz_batch *batch, pz_bar *bars) {
    int limit = ((const claims *)batch->context)->limit;
    for (int size = batch->sheet->min_size; size <= batch->sheet->max_size; size++)
        bars[size] = (pz_bar){.limit = limit, .late_limit = limit};
}

static void record(const pz_batch *batch, pz_candidate *candidates, size_t count) {
    claims *seen = batch->context;
    for (const pz_candidate *next = candidates; next < candidates + count; next++)
        if (next->row < batch->sheet->row_count && next->column < batch->sheet->column_count) {
            int *claimed = &seen->claimed[next->row * batch->sheet->column_count + next->column];
            *claimed = MAX(*claimed, next->cost);
        } else {
            seen->outside++;
        }
}

static bool never(const pz_batch *batch G_GNUC_UNUSED) {
    return false;
}

static void judge(const pz_sweep *sweep, const pz_batch *batch, pz_findings *findings) {
    const claims *seen = batch->context;
    const pz_sheet *sheet = batch->sheet;
    pz_reference *reference = pz_reference_new(sweep->problem);
    findings->strays += seen->outside;
    for (uint64_t cell = 0; cell < sheet->row_count * sheet->column_count; cell++) {
        int features[PZ_MAX_SIZE], claimed = seen->claimed[cell];
        int size = pz_space_subset(sweep->space, sheet, cell / sheet->column_count,
                                   cell % sheet->column_count, features);
        if (!pz_sheet_holds(sheet, features, size)) {
            findings->strays += claimed != UNSEEN;
            continue;
        }
        int cost = pz_sweep_cost_on(sweep, reference, features, size, batch->cases, batch->case_count);
        findings->missing += claimed == UNSEEN;
        findings->overcharged += claimed > cost;
        findings->found += MAX(claimed, 0);
        findings->cost += cost;
    }
    pz_reference_free(reference);
}

bool pz_audit(const pz_device *device, void *handle, const pz_sweep *sweep, int stage, const int *cases,
              int count, pz_findings *findings, pz_error *error) {
    int limit = 0;
    for (int at = 0; at < count; at++)
        limit += sweep->work.cost[sweep->problem->label[cases[at]]];
    if (!device->backend->load(handle, 0, &sweep->work, error))
        return false;
    for (int s = 0; s < sweep->space->sheet_count; s++) {
        const pz_sheet *sheet = &sweep->space->sheets[s];
        g_autofree int *claimed = g_new(int, sheet->row_count * sheet->column_count);
        for (uint64_t cell = 0; cell < sheet->row_count * sheet->column_count; cell++)
            claimed[cell] = UNSEEN;
        claims seen = {limit, claimed, 0};
        pz_batch batch = {sheet,
                          sheet->first_block,
                          sheet->first_block + sheet->blocks,
                          cases,
                          count,
                          stage,
                          no_bars,
                          record,
                          never,
                          &seen};
        if (!device->backend->screen(handle, 0, &batch, error))
            return false;
        judge(sweep, &batch, findings);
    }
    return true;
}

enum { TEST_CASES = 18, TEST_FEATURES = 7, TEST_SIZE = 3, TEST_HELD_OUT = 6 };

static pz_sweep *test_sweep(void) {
    static const char *const names[] = {"a", "b", "c"};
    const char *labels[TEST_CASES];
    double values[TEST_CASES * TEST_FEATURES];
    int columns[TEST_FEATURES];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int v = 0; v < TEST_CASES * TEST_FEATURES; v++) {
        values[v] = g_rand_double(random);
        labels[v / TEST_FEATURES] = names[v / TEST_FEATURES % 3];
        columns[v % TEST_FEATURES] = v % TEST_FEATURES;
    }
    g_autoptr(pz_table) table = pz_table_new(TEST_CASES, TEST_FEATURES, values, NULL, labels, NULL, NULL);
    pz_problem *problem = pz_problem_new(table, columns, TEST_FEATURES, 0, &(pz_options){.sigma = 0.35}, 1);
    return pz_sweep_new(problem, TEST_SIZE, TEST_SIZE, PZ_METRIC_ACCURACY, 1);
}

bool pz_self_test(const pz_device *device, void *handle, pz_error *error) {
    static const int cases[TEST_HELD_OUT] = {0, 4, 7, 11, 12, 17};
    g_autoptr(pz_sweep) sweep = test_sweep();
    for (int stage = 1; stage <= device->backend->stages; stage++) {
        pz_findings findings = {0};
        if (!pz_audit(device, handle, sweep, stage, cases, TEST_HELD_OUT, &findings, error))
            return false;
        if (findings.missing || findings.strays || findings.overcharged || findings.found < findings.cost / 4)
            return pz_fail(error, PZ_FAILED, "it gave wrong answers in stage %d of its self-test", stage);
    }
    return true;
}
