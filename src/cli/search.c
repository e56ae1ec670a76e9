/* `parzen search` and `parzen score`, which differ in one call. */
#include "cli/cli.h"

typedef pz_result *(*finder)(const pz_table *, const pz_options *, const pz_observer *, pz_error *);

static bool report(finder find, const cli_call *call, pz_error *error) {
    if (!pz_page_check(call->options, call->arguments, call->count, error))
        return false;
    pz_table *table = cli_read_table(call, 0, error);
    pz_result *result = table ? find(table, call->options, call->observer, error) : NULL;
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
