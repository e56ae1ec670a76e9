/* Times the start of each arm's real work, which tells more than any model of its cost. */
#include "base/error.h"
#include "base/observer.h"
#include "experiment/experiment.h"

#define ENOUGH_SECONDS 0.5
#define ENOUGH_SEARCHES 0.2
#define MOST_SECONDS 3.0
#define BRIEF_SECONDS 0.1 /* a trial that took less is made again with more splits */

typedef struct {
    const pz_observer *observer;
    double began;
    double seconds, searches; /* as of the last report */
    bool enough;
} stopwatch;

static void pass_notice(void *context, const char *text) {
    pz_notify(((const stopwatch *)context)->observer, "%s", text);
}

static bool time_progress(void *context, const pz_progress *progress) {
    stopwatch *watch = context;
    watch->seconds = pz_now() - watch->began;
    watch->searches = progress->done;
    if (!pz_report_progress(watch->observer, &(pz_progress){"", 1, 1, 0, ""}, NULL))
        return false;
    watch->enough = watch->searches > 0 &&
                    watch->seconds > (watch->searches >= ENOUGH_SEARCHES ? ENOUGH_SECONDS : MOST_SECONDS);
    return !watch->enough;
}

static bool time_arm(pz_crew *crew, stopwatch *watch, const pz_experiment *experiment, const pz_arm *arm,
                     pz_error *error) {
    int all = experiment->scheme.repeats * experiment->scheme.folds;
    for (int splits = MIN(pz_pool_threads(crew->pool), all);; splits = MIN(4 * splits, all)) {
        *watch = (stopwatch){.observer = watch->observer, .began = pz_now()};
        crew->millionths = 0;
        crew->stopping = false;
        if (!pz_validation_rehearse(crew, &arm->recipe, &experiment->scheme, splits, error))
            return watch->enough;
        if (watch->seconds >= BRIEF_SECONDS || splits == all)
            return true;
    }
}

/* A trial must leave no checkpoint, and obey no limit of time. */
static pz_options *device_options(const pz_options *all) {
    pz_options *options = pz_options_new();
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++) {
        g_autofree char *value = option->topic == PZ_TOPIC_DEVICES ? pz_options_get(all, option->name) : NULL;
        if (value)
            pz_options_set(options, option->name, value, NULL);
    }
    return options;
}

bool pz_experiment_estimate(const pz_experiment *experiment, double *seconds, const pz_observer *observer,
                            pz_error *error) {
    stopwatch watch = {.observer = observer};
    pz_observer timing = {pass_notice, time_progress, &watch};
    g_autoptr(pz_options) options = device_options(experiment->design->options);
    g_autoptr(pz_crew) crew = pz_crew_new(options, NULL, G_MAXDOUBLE, &timing, error);
    for (int a = 0; crew && a < experiment->arm_count; a++) {
        if (!time_arm(crew, &watch, experiment, &experiment->arms[a], error))
            return false;
        seconds[a] = watch.seconds / watch.searches * pz_arm_searches(experiment, &experiment->arms[a]);
    }
    return crew;
}
