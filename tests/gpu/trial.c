#include "trial.h"

#include "pnn/reference.h"

struct trial {
    trial_plan plan;
    pz_problem *problem;
    pz_space *space;
    int *cost, *cases;
};

typedef struct {
    const trial *self;
    int *submitted; /* [row][column]: 1 + the cost, or 0 */
} sheet_result;

static pz_table *random_table(const trial_plan *plan) {
    static const char *const NAMES[] = {"a", "b", "c", "d", "e"};
    g_autoptr(GRand) random = g_rand_new_with_seed(plan->cases);
    double *values = g_new(double, (size_t)plan->cases * plan->features);
    const char **labels = g_new(const char *, plan->cases);
    for (int i = 0; i < plan->cases; i++) {
        labels[i] = NAMES[i % plan->classes];
        for (int f = 0; f < plan->features; f++)
            values[i * plan->features + f] = g_rand_double(random) + 0.1 * (f % 4) * (i % plan->classes);
    }
    pz_table *table = pz_table_new(plan->cases, plan->features, values, NULL, labels, NULL, NULL);
    g_free(values);
    g_free(labels);
    return table;
}

static int *count_to(int count, int first, int step) {
    int *numbers = g_new(int, count);
    for (int n = 0; n < count; n++)
        numbers[n] = first + n * step;
    return numbers;
}

trial *trial_new(trial_plan plan) {
    g_autoptr(pz_options) options = pz_options_new();
    g_assert_true(!plan.sigma || pz_options_set(options, "sigma", plan.sigma, NULL));
    g_autoptr(pz_table) table = random_table(&plan);
    int *columns = count_to(plan.features, 0, 1);
    trial self = {plan, pz_problem_new(table, columns, plan.features, 0, options, 1),
                  pz_space_new(plan.features, plan.min_size, plan.max_size, plan.cases),
                  count_to(plan.classes, 1, plan.class_cost), count_to(plan.cases, plan.cases - 1, -1)};
    g_free(columns);
    return g_memdup2(&self, sizeof self);
}

void trial_free(trial *self) {
    pz_problem_free(self->problem);
    pz_space_free(self->space);
    g_free(self->cost);
    g_free(self->cases);
    g_free(self);
}

static void read_bars(const pz_batch *batch, pz_bar *bars) {
    const trial_plan *plan = &((const sheet_result *)batch->context)->self->plan;
    for (int size = batch->sheet->min_size; size <= batch->sheet->max_size; size++)
        bars[size] =
            (pz_bar){plan->limit, plan->late_limit, {plan->pivot[0], plan->pivot[1], plan->pivot[2]}};
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the interface lets it reorder them */
static void submit(const pz_batch *batch, pz_candidate *candidates, size_t count) {
    int *submitted = ((const sheet_result *)batch->context)->submitted;
    for (const pz_candidate *next = candidates; next < candidates + count; next++) {
        int *cell = submitted + next->row * batch->sheet->column_count + next->column;
        g_assert_cmpint(*cell, ==, 0);
        *cell = 1 + next->cost;
    }
}

static bool never(const pz_batch *batch G_GNUC_UNUSED) {
    return false;
}

/* Negative for a cell that is no subset of the sheet. */
static int limit_of(const trial *self, const pz_sheet *sheet, const int *features, int size) {
    int order = 0;
    for (int q = 1; q < size; q++)
        if (features[q - 1] >= features[q])
            return -1;
    for (int q = 0; q < MIN(size, 3) && order == 0; q++)
        order = features[q] - self->plan.pivot[q];
    return size < sheet->min_size || size > sheet->max_size ? -1
           : order > 0                                      ? self->plan.late_limit
                                                            : self->plan.limit;
}

/* The values are continuous, so with these seeds stage 2 is sure of every error and the costs are exact. */
static int check_sheet(const trial *self, const pz_sheet *sheet, const int *submitted) {
    pz_reference *reference = pz_reference_new(self->problem);
    int passed = 0, features[PZ_MAX_SIZE];
    for (uint64_t cell = 0; cell < sheet->row_count * sheet->column_count; cell++) {
        int size = pz_space_subset(self->space, sheet, cell / sheet->column_count, cell % sheet->column_count,
                                   features);
        int limit = limit_of(self, sheet, features, size), cost = 0;
        for (int i = 0; i < self->plan.cases && cost <= limit; i++)
            if (pz_reference_classify(reference, features, size, i) != self->problem->label[i])
                cost += self->cost[self->problem->label[i]];
        g_assert_cmpint(submitted[cell], ==, cost <= limit ? 1 + cost : 0);
        passed += cost <= limit;
    }
    pz_reference_free(reference);
    return passed;
}

bool trial_run(const trial *self, const pz_backend *backend, void *handle, int lane, pz_error *error) {
    pz_work work = {self->problem, self->space, self->cost, 1};
    if (!backend->load(handle, lane, &work, error))
        return false;
    int passed = 0;
    for (const pz_sheet *sheet = self->space->sheets; sheet < self->space->sheets + self->space->sheet_count;
         sheet++) {
        g_autofree int *submitted = g_new0(int, sheet->row_count * sheet->column_count);
        sheet_result result = {self, submitted};
        pz_batch batch = {.sheet = sheet,
                          .first_block = sheet->first_block,
                          .end_block = sheet->first_block + sheet->blocks,
                          .cases = self->cases,
                          .case_count = self->plan.cases,
                          .read_bars = read_bars,
                          .submit = submit,
                          .abandoned = never,
                          .context = &result};
        if (!backend->screen(handle, lane, &batch, error))
            return false;
        passed += check_sheet(self, sheet, submitted);
    }
    g_assert_cmpint(passed, >, 0);
    return true;
}

GArray *devices_of(const pz_backend *backend, pz_error *error) {
    g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(pz_device));
    g_autoptr(pz_options) options = pz_options_new();
    return backend->list(options, devices, error) ? g_steal_pointer(&devices) : NULL;
}
