/* `parzen search` and `parzen score`, which differ in one call. */
#include "cli/cli.h"

typedef pz_result *(*finder)(const pz_table *, const pz_options *, const pz_observer *, pz_error *);

/* A search that is stopped gets its page too. All else goes straight to the call's observer. */

static const pz_observer *observer_of(const cli_call *call) {
    return call->observer;
}

static void relay_notice(void *call, const char *text) {
    observer_of(call)->notice(observer_of(call)->context, text);
}

static bool relay_progress(void *call, const pz_progress *progress) {
    return observer_of(call)->progress(observer_of(call)->context, progress);
}

static void relay_spent(void *call, const char *checkpoint) {
    observer_of(call)->spent(observer_of(call)->context, checkpoint);
}

static void deliver_partial(void *call, const pz_result *partial) {
    pz_error error;
    observer_of(call)->stopped(observer_of(call)->context, partial);
    if (!pz_page_save(((const cli_call *)call)->options, partial, NULL, &error))
        relay_notice(call, error.message);
}

static bool report(finder find, const cli_call *call, pz_error *error) {
    if (!pz_page_check(call->options, call->arguments, call->count, error))
        return false;
    pz_table *table = cli_read_table(call, 0, error);
    pz_observer observer = {relay_notice, relay_progress, (void *)call, relay_spent, deliver_partial};
    pz_result *result = table ? find(table, call->options, &observer, error) : NULL;
    bool saved = result && pz_page_save(call->options, result, NULL, error);
    bool printed = result && cli_print(pz_result_report(result, call->format), error);
    pz_result_free(result);
    pz_table_free(table);
    return saved && printed;
}

static bool search(const cli_call *call, pz_error *error) {
    return report(pz_select, call, error);
}

static bool score(const cli_call *call, pz_error *error) {
    return report(pz_score, call, error);
}

const cli_command cli_search = {
    .name = "search",
    .usage = "TABLE...",
    .summary = "try every subset of the features, and rank the best",
    .least = 1,
    .most = SIZE_MAX,
    .topics = PZ_TOPIC_TABLE | PZ_TOPIC_MODEL | PZ_TOPIC_SEARCH | PZ_TOPIC_SELECTION | PZ_TOPIC_RUN |
              PZ_TOPIC_DEVICES | PZ_TOPIC_PAGE,
    .flags = CLI_JSON | CLI_CSV,
    .run = search,
};

const cli_command cli_score = {
    .name = "score",
    .usage = "TABLE...",
    .summary = "score the one subset that --features names, in detail",
    .least = 1,
    .most = SIZE_MAX,
    .topics = PZ_TOPIC_TABLE | PZ_TOPIC_MODEL | PZ_TOPIC_DEVICES,
    .flags = CLI_JSON | CLI_CSV,
    .run = score,
};
