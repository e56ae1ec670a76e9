#include "cli/cli.h"

static bool run(const cli_call *call, pz_error *error) {
    if (!pz_page_check(call->options, call->arguments, call->count, error))
        return false;
    pz_table *table = cli_read_table(call, 0, error);
    pz_validation *validation = table ? pz_validate(table, call->options, call->observer, error) : NULL;
    bool saved = validation && pz_page_save(call->options, NULL, validation, error);
    bool printed = validation && cli_print(pz_validation_report(validation, call->format), error);
    pz_validation_free(validation);
    pz_table_free(table);
    return saved && printed;
}

const cli_command cli_validate = {
    .name = "validate",
    .usage = "TABLE...",
    .summary = "estimate accuracy on new cases, selecting afresh in each split",
    .least = 1,
    .most = SIZE_MAX,
    .topics = PZ_TOPIC_TABLE | PZ_TOPIC_MODEL | PZ_TOPIC_SEARCH | PZ_TOPIC_SELECTION | PZ_TOPIC_VALIDATION |
              PZ_TOPIC_RUN | PZ_TOPIC_DEVICES | PZ_TOPIC_PAGE,
    .flags = CLI_JSON | CLI_CSV,
    .run = run,
};
