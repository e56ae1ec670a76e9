#include "engine/space.h"

#include <math.h>

#define TOO_MANY (PZ_MAX_SUBSETS + 1)

/* What it costs to prepare a row or a column for one case, in cells. They steer layout and batch sizes only.
 */
#define ROW_COST 200.0
#define COLUMN_COST 100.0
#define EFFORT_SAMPLES 16

/* Bands from `first_band` on are `rows` high, up to the next such run. */
typedef struct {
    uint64_t first_block, first_band, rows;
} band_run;

/* The columns before `end` make subsets with the rows [first_row, end_row). */
typedef struct {
    uint64_t end, first_row, end_row;
} column_run;

static uint64_t divide_up(uint64_t a, uint64_t b) {
    return (a + b - 1) / b;
}

static uint64_t binomial(int n, int k) {
    unsigned __int128 count = k <= n;
    for (int q = 1; q <= MIN(k, n - k) && count < TOO_MANY; q++)
        count = count * (unsigned)(n - q + 1) / (unsigned)q;
    return (uint64_t)MIN(count, TOO_MANY);
}

uint64_t pz_count_subsets(int features, int min_size, int max_size) {
    uint64_t count = 0;
    for (int size = min_size; size <= max_size && count < TOO_MANY; size++)
        count += binomial(features, size);
    return MIN(count, TOO_MANY);
}

static uint64_t choose(const pz_space *space, int n, int k) {
    return space->choose[k * space->stride + n];
}

/* How many members of a family have fewer than `size` features. */
static uint64_t members_below(pz_family family, int size) {
    return pz_count_subsets(family.count, family.least, MIN(size - 1, family.most));
}

static pz_sheet sheet_of(int features, int min_size, int max_size, pz_family rows, pz_family columns) {
    return (pz_sheet){
        .min_size = min_size,
        .max_size = max_size,
        .rows = rows,
        .columns = columns,
        .row_count = members_below(rows, rows.most + 1),
        .column_count = members_below(columns, columns.most + 1),
        .subsets = pz_count_subsets(features, min_size, max_size),
    };
}

static double overhead(const pz_sheet *sheet) {
    return ROW_COST * (double)sheet->row_count + COLUMN_COST * (double)sheet->column_count;
}

static pz_sheet staircase_split(int features, int lower, int upper) {
    return sheet_of(features, lower + upper, lower + upper, (pz_family){0, 1, features - upper, lower, lower},
                    (pz_family){features - 1, -1, features - lower, upper, upper});
}

/* An odd feature goes to the rows: the more a row knows, the fewer cases lie near in it. */
static pz_sheet staircase(int features, int size) {
    return staircase_split(features, size - size / 2, size / 2);
}

static pz_family all_sets(int origin, int step, int count, int others, int min_size, int max_size) {
    return (pz_family){origin, step, count, MAX(0, min_size - others), MIN(count, max_size)};
}

static pz_sheet all_sizes(int features, int min_size, int max_size) {
    int upper = features / 2, lower = features - upper;
    return sheet_of(features, min_size, max_size, all_sets(0, 1, lower, upper, min_size, max_size),
                    all_sets(features - 1, -1, upper, lower, min_size, max_size));
}

static void choose_layout(pz_space *space) {
    space->sheet_count = space->max_size - space->min_size + 1;
    space->sheets = g_new(pz_sheet, space->sheet_count);
    double staircases = 0;
    for (int s = 0; s < space->sheet_count; s++) {
        space->sheets[s] = staircase(space->features, space->min_size + s);
        staircases += overhead(&space->sheets[s]);
    }
    if (space->features > 2 * PZ_MAX_HALF)
        return;
    pz_sheet whole = all_sizes(space->features, space->min_size, space->max_size);
    double waste = (double)whole.row_count * (double)whole.column_count - (double)whole.subsets;
    if (overhead(&whole) + waste < staircases) {
        space->sheet_count = 1;
        space->sheets[0] = whole;
    }
}

/* The run that `column` lies in: those of one size, or in a staircase those with one first feature. */
static column_run run_at(const pz_space *space, const pz_sheet *sheet, uint64_t column) {
    uint64_t rank = column;
    int size = pz_half_size(space->choose, space->stride, sheet->columns, &rank);
    if (size == 0 || sheet->rows.count + sheet->columns.count == space->features)
        return (column_run){members_below(sheet->columns, size + 1),
                            members_below(sheet->rows, sheet->min_size - size),
                            members_below(sheet->rows, sheet->max_size - size + 1)};
    int last = pz_half_peel(space->choose, space->stride, size, sheet->columns.count, &rank);
    return (column_run){choose(space, last + 1, size), 0,
                        choose(space, sheet->columns.origin - last, sheet->rows.most)};
}

/* No column needs more rows than the one before it, so a band is as high as its first column. */
static void cut_into_blocks(const pz_space *space, pz_sheet *sheet) {
    sheet->bands = g_array_new(FALSE, FALSE, sizeof(band_run));
    for (uint64_t band = 0; band * space->block_columns < sheet->column_count;) {
        column_run columns = run_at(space, sheet, band * space->block_columns);
        band_run run = {sheet->first_block + sheet->blocks, band, columns.end_row};
        g_array_append_val(sheet->bands, run);
        band = divide_up(columns.end, space->block_columns);
        sheet->blocks += (band - run.first_band) * divide_up(run.rows, space->block_rows);
    }
}

pz_space *pz_space_new(int features, int min_size, int max_size, int cases) {
    pz_space *space = g_new(pz_space, 1);
    *space = (pz_space){
        .features = features,
        .min_size = min_size,
        .max_size = max_size,
        .subsets = pz_count_subsets(features, min_size, max_size),
        /* A subset's work grows with the square of the cases, so blocks get lower as those get many. */
        .block_rows = cases <= 256    ? 64
                      : cases <= 1024 ? 16
                                      : 4,
        .block_columns = PZ_MAX_BAND,
        .stride = features + 1,
        .choose = g_new0(uint64_t, (size_t)(max_size + 1) * (features + 1)),
    };
    for (int k = 0; k <= max_size; k++)
        for (int n = k; n <= features; n++) {
            uint64_t count = k == 0 ? 1 : choose(space, n - 1, k - 1) + choose(space, n - 1, k);
            space->choose[k * space->stride + n] = MIN(count, TOO_MANY);
        }
    choose_layout(space);
    for (int s = 0; s < space->sheet_count; s++) {
        space->sheets[s].first_block = space->blocks;
        cut_into_blocks(space, &space->sheets[s]);
        space->blocks += space->sheets[s].blocks;
    }
    return space;
}

void pz_space_free(pz_space *space) {
    if (!space)
        return;
    for (int s = 0; s < space->sheet_count; s++)
        g_array_unref(space->sheets[s].bands);
    g_free(space->sheets);
    g_free(space->choose);
    g_free(space);
}

bool pz_space_next_patch(const pz_space *space, const pz_sheet *sheet, uint64_t *first, uint64_t end,
                         pz_patch *patch) {
    if (*first >= end)
        return false;
    const band_run *run = &g_array_index(sheet->bands, band_run, 0);
    for (guint count = sheet->bands->len; count > 1; count -= count / 2)
        run += run[count / 2].first_block <= *first ? count / 2 : 0;

    uint64_t height = divide_up(run->rows, space->block_rows), offset = *first - run->first_block;
    uint64_t blocks = MIN(height - offset % height, end - *first);
    patch->row = offset % height * space->block_rows;
    patch->rows = MIN(blocks * space->block_rows, run->rows - patch->row);
    patch->column = (run->first_band + offset / height) * space->block_columns;
    patch->columns = (int)MIN((uint64_t)space->block_columns, sheet->column_count - patch->column);
    *first += blocks;
    return true;
}

uint64_t pz_space_subsets_in(const pz_space *space, const pz_sheet *sheet, uint64_t first, uint64_t end) {
    uint64_t subsets = 0;
    for (pz_patch patch; pz_space_next_patch(space, sheet, &first, end, &patch);)
        for (uint64_t column = patch.column, last = patch.column + patch.columns; column < last;) {
            column_run run = run_at(space, sheet, column);
            uint64_t top = MAX(run.first_row, patch.row), bottom = MIN(run.end_row, patch.row + patch.rows);
            if (top < bottom)
                subsets += (bottom - top) * (MIN(run.end, last) - column);
            column = run.end;
        }
    return subsets;
}

void pz_half_at(const pz_space *space, pz_family family, uint64_t rank, pz_half *half) {
    half->size = pz_half_size(space->choose, space->stride, family, &rank);
    for (int size = half->size, neighbour = family.count; size > 0; size--) {
        neighbour = pz_half_peel(space->choose, space->stride, size, neighbour, &rank);
        half->feature[size - 1] = family.origin + neighbour * family.step;
    }
}

void pz_half_next(pz_family family, pz_half *half) {
    int beyond = family.origin + family.count * family.step;
    for (int q = 0; q < half->size; q++) {
        half->feature[q] += family.step;
        if (half->feature[q] != (q + 1 < half->size ? half->feature[q + 1] : beyond))
            return;
        half->feature[q] = family.origin + q * family.step;
    }
    half->feature[half->size] = family.origin + half->size * family.step;
    half->size++;
}

uint64_t pz_space_width(const pz_space *space, const pz_sheet *sheet, const pz_half *row) {
    if (row->size == 0 || sheet->rows.count + sheet->columns.count == space->features)
        return sheet->column_count;
    return choose(space, sheet->columns.origin - row->feature[row->size - 1], sheet->columns.most);
}

double pz_space_effort(const pz_space *space, const pz_sheet *sheet, uint64_t first, uint64_t end) {
    uint64_t samples = MIN(end - first, EFFORT_SAMPLES);
    double step = (double)(end - first) / (double)samples, effort = 0;
    for (uint64_t s = 0; s < samples; s++) {
        uint64_t block = first + (uint64_t)(((double)s + 0.5) * step);
        pz_patch patch = {0};
        pz_half middle = {0};
        pz_space_next_patch(space, sheet, &block, block + 1, &patch);
        pz_half_at(space, sheet->rows, patch.row + patch.rows / 2, &middle);
        double width = (double)pz_space_width(space, sheet, &middle) - (double)patch.column;
        effort += (double)patch.rows * (CLAMP(width, 0, patch.columns) + ROW_COST);
    }
    return effort * step;
}

int pz_space_subset(const pz_space *space, const pz_sheet *sheet, uint64_t row, uint64_t column,
                    int *features) {
    pz_half lower = {0}, upper = {0};
    pz_half_at(space, sheet->rows, row, &lower);
    pz_half_at(space, sheet->columns, column, &upper);
    int size = 0;
    for (int q = 0; q < lower.size; q++)
        features[size++] = lower.feature[q];
    for (int q = upper.size - 1; q >= 0; q--)
        features[size++] = upper.feature[q];
    return size;
}

bool pz_sheet_holds(const pz_sheet *sheet, const int *features, int size) {
    for (int q = 1; q < size; q++)
        if (features[q - 1] >= features[q])
            return false;
    return size >= sheet->min_size && size <= sheet->max_size;
}
