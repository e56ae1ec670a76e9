#include "cli/cli.h"

static bool run(const cli_call *call, pz_error *error) {
    pz_table *table = call->count ? cli_read_table(call, 0, error) : NULL;
    bool printed =
        (table || !call->count) &&
        cli_print(pz_bench_report(table, call->options, call->format, call->observer, error), error);
    pz_table_free(table);
    return printed;
}

const cli_command cli_bench = {
    .name = "bench",
    .usage = "[TABLE...]",
    .summary = "time a search on each device alone and on all together",
    .most = SIZE_MAX,
    .topics = PZ_TOPIC_TABLE | PZ_TOPIC_MODEL | PZ_TOPIC_SEARCH | PZ_TOPIC_DEVICES,
    .flags = CLI_JSON | CLI_CSV,
    .run = run,
};
