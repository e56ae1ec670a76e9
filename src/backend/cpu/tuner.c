#include "backend/cpu/tuner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEVELS = 12, TRIAL_ROWS = 8, FIRST_TRIALS = 6 };

#define CACHE_BYTES 40000 /* a panel up to this size stays in the first-level cache */
#define LEAST_POWER 5.0
#define MOST_POWER 100.0
#define PRIOR_ERRORS 30.0 /* what other cases' trials count for beside a case's own */

/* Sums over trials, older ones counting for less. */
typedef struct {
    float found[PZ_ARITHMETICS][LEVELS]; /* errors */
    float terms[PZ_ARITHMETICS][LEVELS]; /* in a row */
    float most_found, weight;
    float worked; /* cycles since the last trial */
    int trials;
} record;

struct pz_tuner {
    pz_prices prices;
    int cases;
    float typical; /* distance between two cases in a row's features */
    double power;
    record pooled, *of_case;
    int turn;
};

pz_prices pz_prices_for(const pz_view *view, const pz_sheet *sheet) {
    double vectors = (double)view->padded / view->kernels->lanes,
           strip = 2 * view->pairs * view->kernels->lanes;
    double bytes = view->padded * strip * sizeof(int16_t);
    double row = 70 + vectors * 13;
    double near = 0.9 + view->pairs * 0.6, far = 1.8 * view->pairs, term = bytes <= CACHE_BYTES ? near : far;
    return (pz_prices){
        .row = {30 + vectors * 6, row, row, row},
        .panel = strip * (10 + vectors * 8),
        .cell = (40 + vectors * (7 + sheet->max_size / 2.0)) * 1.1,
        .visit = 12 + 4 * view->pairs,
        .term = {view->pairs * view->kernels->byte_cycles / 2 *
                     (1 + 8.0 * (view->problem->classes - 2) / view->padded),
                 term, 2 * bytes <= CACHE_BYTES ? 2 * near - 0.5 : 2 * far, term},
    };
}

/* A geometric mean, which outliers do not sway. */
static float typical_distance(const pz_problem *problem, int size) {
    enum { SAMPLES = 64 };
    double logs = 0;
    for (unsigned s = 0; s < SAMPLES; s++) {
        double sum = 1e-3;
        for (int q = 0; q < size + problem->kept; q++) {
            int feature = q < size ? (int)((s * 7919U + q * 104729U) % problem->features)
                                   : problem->features + q - size;
            pz_axis axis = pz_problem_axis(problem, (int)(s * 15485863U % problem->cases), feature);
            sum +=
                fmax(PZ_AXIS_DISTANCE(axis, axis.value[(s * s * 31U + s * 611953U + 1) % problem->cases]), 0);
        }
        logs += log(fmin(sum, 1e20));
    }
    return (float)(exp(logs / SAMPLES) * M_LOG2E);
}

pz_tuner *pz_tuner_new(const pz_tile *tile, int row_size) {
    pz_tuner *tuner = g_new0(pz_tuner, 1);
    tuner->prices = pz_prices_for(tile->view, tile->sheet);
    tuner->cases = tile->work->problem->cases;
    tuner->typical = typical_distance(tile->work->problem, row_size);
    /* Subsets differ by about the root of their errors, so the more errors, the less a share of them can be
     * spared. */
    double errors = (double)MAX(tile->bars[tile->sheet->max_size].limit, 0) / MAX(tile->work->cost[0], 1);
    tuner->power = CLAMP(sqrt(errors), LEAST_POWER, MOST_POWER);
    tuner->of_case = g_new0(record, tile->work->problem->cases);
    return tuner;
}

void pz_tuner_free(pz_tuner *tuner) {
    if (tuner)
        g_free(tuner->of_case);
    g_free(tuner);
}

static pz_setting setting_at(const pz_tuner *tuner, pz_arithmetic arithmetic, int level) {
    static const float share[LEVELS] = {0.04F, 0.06F, 0.09F, 0.13F, 0.2F, 0.3F,
                                        0.45F, 0.65F, 1,     1.5F,  2.5F, 1e9F};
    float reach = tuner->typical * share[level];
    return (pz_setting){arithmetic, arithmetic == PZ_MIN_16 ? reach : MIN(reach, PZ_SUM_REACH),
                        MIN(1000 / tuner->typical, 256)};
}

static bool may_overflow(const pz_tuner *tuner, pz_arithmetic arithmetic) {
    return (arithmetic == PZ_SUM_8 && tuner->cases > PZ_SUM_8_CASES) ||
           (arithmetic == PZ_SUM_16 && tuner->cases > PZ_SUM_16_CASES);
}

pz_setting pz_tuner_in_turn(const pz_tuner *tuner, pz_arithmetic arithmetic, int turn) {
    return setting_at(tuner, may_overflow(tuner, arithmetic) ? PZ_SUM_32 : arithmetic,
                      LEVELS - 1 - turn % LEVELS);
}

/* A few rows of one strip, copied so that every live cell dies of its first error. */
typedef struct {
    int count, alive;
    pz_slots half[TRIAL_ROWS];
    int16_t budget[TRIAL_ROWS * PZ_MAX_STRIP];
    const pz_slots *columns;
} sample;

static void draw_sample(pz_tuner *tuner, const pz_tile *tile, sample *drawn) {
    int strip = 0, rows[PZ_MAX_TILE_ROWS];
    tuner->turn = (tuner->turn + 37) % 1009;
    do
        strip = tuner->turn++ % tile->strips;
    while (tile->alive[strip] == 0);
    int count = pz_tile_rows_in(tile, strip, tile->live_rows, tile->live_count, rows);
    *drawn = (sample){.count = MIN(count, TRIAL_ROWS), .columns = tile->column + strip * tile->strip};
    for (int r = 0; r < drawn->count; r++) {
        int row = rows[(r * count / drawn->count + tuner->turn) % count];
        const int16_t *budget = pz_tile_budgets(tile, strip) + row * tile->strip;
        drawn->half[r] = tile->row[row];
        for (int c = 0; c < tile->strip; c++) {
            drawn->budget[r * tile->strip + c] = (int16_t)(budget[c] < 0 ? -1 : 0);
            drawn->alive += budget[c] >= 0;
        }
    }
}

static void try_setting(pz_tile *tile, const sample *drawn, pz_setting setting, float *found, float *terms) {
    static const int rows[TRIAL_ROWS] = {0, 1, 2, 3, 4, 5, 6, 7};
    int16_t budget[TRIAL_ROWS * PZ_MAX_STRIP];
    uint64_t live[TRIAL_ROWS] = {0};
    memcpy(budget, drawn->budget, sizeof budget);
    const pz_kernels *kernels = tile->view->kernels;
    kernels->list_rows(tile->view, setting, drawn->half, rows, drawn->count, &tile->terms);
    pz_strip strip = {rows, drawn->count, budget, 1, live, 1};
    *found =
        (float)(drawn->alive - kernels->multiply(tile->view, setting, &tile->terms, tile->panel, &strip));
    *terms = 0;
    for (int r = 0; r < drawn->count; r++)
        *terms += (float)(tile->terms.list[r].count + 2 * tile->terms.list[r].splits) / (float)drawn->count;
}

/* Shortens the reach until most errors are lost; those that are not tried count as finding none. */
static void try_arithmetic(const pz_tuner *tuner, pz_tile *tile, const sample *drawn,
                           pz_arithmetic arithmetic, record *trial) {
    if (may_overflow(tuner, arithmetic))
        return;
    float *found = trial->found[arithmetic], *terms = trial->terms[arithmetic];
    tile->view->kernels->build_panel(tile->view, setting_at(tuner, arithmetic, 0), drawn->columns,
                                     tile->panel);
    for (int level = LEVELS - 1; level >= (arithmetic == PZ_SUM_8 ? LEVELS - 1 : 0); level--) {
        if (level < LEVELS - 1 && found[level + 1] <= trial->most_found / 2) {
            terms[level] = terms[level + 1] * 0.7F;
            continue;
        }
        try_setting(tile, drawn, setting_at(tuner, arithmetic, level), &found[level], &terms[level]);
        trial->most_found = MAX(trial->most_found, found[level]);
    }
}

static void remember(record *sum, const record *trial, float kept) {
    for (int a = 0; a < PZ_ARITHMETICS; a++)
        for (int level = 0; level < LEVELS; level++) {
            sum->found[a][level] = sum->found[a][level] * kept + trial->found[a][level];
            sum->terms[a][level] = sum->terms[a][level] * kept + trial->terms[a][level];
        }
    sum->most_found = sum->most_found * kept + trial->most_found;
    sum->weight = sum->weight * kept + 1;
    sum->worked = 0;
    sum->trials++;
}

static void run_trial(pz_tuner *tuner, pz_tile *tile, record *of_case) {
    sample drawn;
    record trial = {0};
    draw_sample(tuner, tile, &drawn);
    try_arithmetic(tuner, tile, &drawn, PZ_SUM_32, &trial);
    try_arithmetic(tuner, tile, &drawn, PZ_MIN_16, &trial);
    try_arithmetic(tuner, tile, &drawn, PZ_SUM_8, &trial);
    try_arithmetic(tuner, tile, &drawn, PZ_SUM_16, &trial);
    remember(of_case, &trial, 0.9F);
    remember(&tuner->pooled, &trial, 0.97F);
}

/* A missed error has to be made up for by later cases, which are wrong ever less often: so the share of
 * errors that a setting finds counts to a power against its price. */
static pz_setting best_setting(const pz_tuner *tuner, const record *of_case, double fixed_price,
                               double rows_per_visit) {
    const record *pooled = &tuner->pooled, *measured = of_case->trials ? of_case : pooled;
    pz_setting best = setting_at(tuner, PZ_SUM_32, LEVELS - 1);
    double best_worth = 0, prior = PRIOR_ERRORS / MAX(pooled->most_found, 1);
    for (int a = 0; a < PZ_ARITHMETICS && pooled->trials > 0; a++)
        for (int level = 0; level < LEVELS; level++) {
            double found = of_case->found[a][level] + prior * pooled->found[a][level];
            double price = fixed_price + rows_per_visit * tuner->prices.row[a] +
                           tuner->prices.term[a] * measured->terms[a][level] / measured->weight;
            double share = found / (of_case->most_found + prior * pooled->most_found + 1e-9);
            double worth = share > best_worth * price ? powf((float)share, (float)tuner->power) / price : 0;
            if (worth > best_worth) {
                best_worth = worth;
                best = setting_at(tuner, (pz_arithmetic)a, level);
            }
        }
    return best;
}

pz_setting pz_tuner_choose(pz_tuner *tuner, pz_tile *tile) {
    const pz_prices *prices = &tuner->prices;
    double visits = 0, panels = 0;
    for (int r = 0; r < tile->live_count; r++)
        visits += __builtin_popcountll(tile->live[tile->live_rows[r]]);
    for (int s = 0; s < tile->strips; s++)
        panels += tile->alive[s] > 0;
    double fixed_price = prices->visit + panels * prices->panel / visits;
    double product = prices->term[PZ_SUM_32] * tile->view->padded / 3;
    double step = visits * (fixed_price + product) + tile->live_count * prices->row[PZ_SUM_32];
    double trial =
        PZ_ARITHMETICS * (prices->panel + LEVELS / 2.0 * TRIAL_ROWS * (prices->row[PZ_SUM_32] + product));

    record *of_case = &tuner->of_case[tile->view->held_out];
    of_case->worked += (float)step;
    tuner->pooled.worked += (float)step;
    if (of_case->worked > trial * 8 * (1 << MIN(of_case->trials, 4)) ||
        tuner->pooled.worked > trial * (4 + tuner->pooled.trials) ||
        (tuner->pooled.trials < FIRST_TRIALS && step * 4 > trial * (tuner->pooled.trials + 1)))
        run_trial(tuner, tile, of_case);
    return best_setting(tuner, of_case, fixed_price, tile->live_count / visits);
}

/* Where most subsets end close to the limit, a few missed errors leave them all to be judged one by one. */
void pz_tuner_review(pz_tuner *tuner, double products, double cells) {
    if (products > 0)
        tuner->power =
            CLAMP(tuner->power * CLAMP(sqrt(2 * cells / products), 0.85, 2), LEAST_POWER, MOST_POWER);
}
