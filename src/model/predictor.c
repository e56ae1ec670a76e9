/* Prediction as a job for the dispatcher. */
#include "model/predictor.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/observer.h"
#include "base/parallel.h"
#include "engine/dispatch.h"
#include "model/probe.h"
#include "search/search.h"
#include "table/names.h"

/* Work is counted in pairs of values. */
#define CASE_WORK 8      /* what a training case costs besides its features */
#define QUERY_WORK 8e3   /* and what a query costs besides its training cases */
#define BLOCK_WORK 1.6e7 /* about what starting the dispatcher's threads costs */
#define SHORT_JOB 4e9    /* a few of the schedule's shortest batches */
#define WORK_PER_HELPER 5e5
enum { BLOCK_MULTIPLE = 48, MOST_BLOCKS = 1 << 20 };

typedef struct {
    pz_job job;
    pz_predictor *predictor;
    size_t cases, block_cases;
    const double *values;
    int *classes, *flags;
    double *probabilities;
    atomic_bool *settled;   /* [case]; whoever sets it writes the results, as two devices may have the case */
    atomic_size_t infinite; /* one more than the index of some infinite value, or 0 */
} prediction;

/* One batch, on one lane. */
typedef struct {
    prediction *all;
    pz_lane *lane;
    size_t first;
    pz_probe probe;
    size_t measured;
    bool on_trial, wrong; /* the first verdict of a new device is checked against the reference */
    size_t *doubtful;
} batch;

static const double *values_of(const prediction *all, size_t index) {
    return all->values + index * all->predictor->model->features;
}

static void publish(prediction *all, size_t index, const pz_probe *probe) {
    const pz_model *model = probe->model;
    if (atomic_exchange(&all->settled[index], true))
        return;
    const double *values = values_of(all, index);
    int flags = probe->flags;
    for (int f = 0; f < model->features; f++)
        if (!isfinite(values[f])) {
            flags |= PZ_FLAG_MISSING;
            if (isinf(values[f]))
                all->infinite = index * model->features + f + 1;
        }
    if (all->classes)
        all->classes[index] = probe->class_index;
    if (all->flags)
        all->flags[index] = flags;
    if (all->probabilities)
        memcpy(all->probabilities + index * model->classes, probe->probability,
               model->classes * sizeof(double));
}

static double locate(const pz_queries *queries, int query, double *position) {
    const batch *own = queries->context;
    double from_origin = pz_model_locate(own->probe.model, values_of(own->all, own->first + query), position);
    if (from_origin <= PZ_FARTHEST)
        return from_origin;
    memset(position, 0, queries->network->features * sizeof *position);
    return INFINITY;
}

static bool agrees_with_reference(const pz_probe *verdict, const double *values) {
    g_auto(pz_probe) reference = pz_probe_new(verdict->model);
    pz_probe_aim(&reference, values);
    pz_probe_judge(&reference);
    bool agrees = reference.class_index == verdict->class_index && reference.flags == verdict->flags;
    for (int c = 0; c < verdict->model->classes; c++)
        agrees &= fabs(reference.probability[c] - verdict->probability[c]) <= PZ_PROBABILITY_TOLERANCE;
    return agrees;
}

static bool offer(const pz_queries *queries, int query, const pz_evidence *evidence) {
    batch *own = queries->context;
    if (own->wrong || !pz_probe_weigh(&own->probe, evidence))
        return false;
    own->wrong =
        own->on_trial && !agrees_with_reference(&own->probe, values_of(own->all, own->first + query));
    own->on_trial = false;
    if (!own->wrong)
        publish(own->all, own->first + query, &own->probe);
    return !own->wrong;
}

static void measure(const pz_queries *queries, int query, const int *cases, int count, double *distance) {
    batch *own = queries->context;
    const double *values = values_of(own->all, own->first + query);
    if (own->probe.query != values)
        pz_probe_aim(&own->probe, values);
    for (int k = 0; k < count; k++)
        distance[k] = own->probe.base + pz_probe_excess(&own->probe, cases[k]);
    own->measured += count;
}

static bool abandoned(const pz_queries *queries) {
    return pz_lane_abandoned(((const batch *)queries->context)->lane);
}

static double work_per_case(const pz_model *model) {
    return (double)model->cases * (model->features + CASE_WORK) + QUERY_WORK;
}

static void judge_doubtful(void *context, size_t at, int thread G_GNUC_UNUSED) {
    const batch *own = context;
    if (pz_lane_abandoned(own->lane))
        return;
    g_auto(pz_probe) probe = pz_probe_new(own->probe.model);
    pz_probe_aim(&probe, values_of(own->all, own->doubtful[at]));
    pz_probe_judge(&probe);
    publish(own->all, own->doubtful[at], &probe);
}

static void settle_the_rest(batch *own, size_t end) {
    g_autofree size_t *doubtful = own->doubtful = g_new(size_t, end - own->first);
    size_t count = 0;
    for (size_t index = own->first; index < end; index++)
        if (!own->all->settled[index])
            doubtful[count++] = index;
    double helpers = (double)count * work_per_case(own->probe.model) / WORK_PER_HELPER + 1;
    pz_parallel_for((int)MIN(own->lane->worker->helpers, helpers), count, judge_doubtful, own);
    own->all->predictor->by_reference += count;
    own->all->predictor->measured += own->measured;
}

static size_t case_at(const prediction *all, uint64_t block) {
    return MIN(block * all->block_cases, all->cases);
}

static bool run(pz_job *job, pz_lane *lane, pz_error *error) {
    prediction *all = (prediction *)job;
    const pz_predictor *predictor = all->predictor;
    const pz_worker *worker = lane->worker;
    size_t first = case_at(all, lane->seat.range.first), end = case_at(all, lane->seat.range.end);
    batch own = {.all = all, .lane = lane, .first = first, .probe = pz_probe_new(predictor->model)};
    own.on_trial = !worker->own && lane->seat.largest_cost == 0;
    pz_queries queries = {
        &predictor->model->network, (int)(end - first), locate, offer, measure, abandoned, &own};
    bool asked = predictor->model->fits_floats && !predictor->options->exact;
    bool done = (!asked || worker->device.backend->predict(worker->handle, lane->index, &queries, error)) &&
                (!own.wrong || pz_fail(error, PZ_FAILED, "its prediction differs from the reference's"));
    if (done)
        settle_the_rest(&own, end);
    pz_probe_clear(&own.probe);
    return done;
}

static double cases_in(pz_range range) {
    const prediction *all = (const prediction *)range.job;
    return (double)(case_at(all, range.end) - case_at(all, range.first));
}

static double cost(pz_range range) {
    return cases_in(range) * work_per_case(((const prediction *)range.job)->predictor->model);
}

/* A batch never spans two ranges. That lets the threads share a job which the schedule would take for one
 * batch, and keeps a batch's cases countable in an int. */
static void cut_into_ranges(prediction *all) {
    double work = work_per_case(all->predictor->model);
    all->block_cases = (size_t)ceil(BLOCK_WORK / work / BLOCK_MULTIPLE) * BLOCK_MULTIPLE;
    uint64_t blocks = (all->cases + all->block_cases - 1) / all->block_cases;
    uint64_t step = work * (double)all->cases < SHORT_JOB ? 1 : MOST_BLOCKS;
    for (uint64_t first = 0; first < blocks; first += step) {
        pz_range range = {&all->job, (int)(first / step), (int)all->block_cases, first,
                          MIN(first + step, blocks)};
        g_array_append_val(all->job.ranges, range);
    }
}

/* Work that is over before threads could start runs on the caller's thread and on the first device, which
 * under "auto" is the processor. If that fails, the dispatcher will find the same and say so. */
static bool run_at_once(prediction *all) {
    pz_worker *first = pz_pool_worker(all->predictor->pool, 0);
    pz_range range = g_array_index(all->job.ranges, pz_range, 0);
    if (first->failed || (all->cases > 1 && cases_in(range) < (double)all->cases) ||
        (all->cases > 1 && cost(range) > 2 * BLOCK_WORK))
        return false;
    pz_seat *seat = &first->lanes[0].seat;
    double began = pz_now();
    seat->range = range;
    seat->abandoned = false;
    if (!run(&all->job, &first->lanes[0], NULL))
        return false;
    seat->largest_cost = MAX(seat->largest_cost, cost(range));
    first->units += (double)all->cases;
    first->seconds += pz_now() - began;
    return true;
}

static void relay_notice(void *observer, const char *text) {
    pz_notify(observer, "%s", text);
}

static bool relay_progress(void *observer, const pz_progress *progress) {
    pz_progress described = {"cases", progress->done, progress->total, progress->seconds, ""};
    return pz_report_progress(observer, &described, NULL);
}

bool pz_predict(pz_predictor *predictor, size_t cases, const double *values, int *classes,
                double *probabilities, int *flags, const pz_observer *observer, pz_error *error) {
    if (cases == 0)
        return true;
    const pz_model *model = predictor->model;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(pz_range));
    g_autofree void *settled = g_new0(atomic_bool, cases);
    prediction all = {
        .job = {.ranges = ranges, .units = (double)cases, .cost = cost, .units_in = cases_in, .run = run},
        .predictor = predictor,
        .cases = cases,
        .values = values,
        .settled = settled};
    all.classes = classes;
    all.flags = flags;
    all.probabilities = probabilities;
    cut_into_ranges(&all);
    pz_observer relay = {.notice = relay_notice, .progress = relay_progress, .context = (void *)observer};
    if (!run_at_once(&all) && !pz_dispatch(predictor->pool, (pz_job *[]){&all.job}, 1, &relay, error))
        return false;
    size_t at = all.infinite - 1;
    return !all.infinite ||
           pz_fail(error, PZ_BAD_INPUT, "feature '%s' of case %zu is infinite",
                   PZ_SHOWN(model->feature[at % model->features].name), at / model->features + 1);
}

pz_predictor *pz_predictor_on(const pz_backend *const *backends, const pz_model *model,
                              const pz_options *options, pz_error *error) {
    g_autoptr(pz_predictor) predictor = g_new0(pz_predictor, 1);
    predictor->model = model;
    predictor->options = options ? pz_options_copy(options) : pz_options_new();
    predictor->pool = pz_pool_new(backends, predictor->options, error);
    return predictor->pool ? g_steal_pointer(&predictor) : NULL;
}

pz_predictor *pz_predictor_new(const pz_model *model, const pz_options *options, pz_error *error) {
    return pz_predictor_on(pz_backends, model, options, error);
}

void pz_predictor_free(pz_predictor *predictor) {
    if (!predictor)
        return;
    pz_pool_free(predictor->pool);
    pz_options_free(predictor->options);
    g_free(predictor);
}
