#include "cli/cli.h"

static bool print(void *context G_GNUC_UNUSED, const char *report, pz_error *error) {
    return cli_print(g_strdup(report), error);
}

static bool run(const cli_call *call, pz_error *error) {
    pz_delivery delivery = {call->format, print, NULL};
    return pz_run(call->arguments[0], call->given, call->output, &delivery, call->observer, error);
}

const cli_command cli_run = {
    .name = "run",
    .usage = "FILE.cfg",
    .summary = "carry out a whole experiment; options override the file's settings",
    .least = 1,
    .most = 1,
    .topics = ~(unsigned)PZ_TOPIC_PREDICTION,
    .flags = CLI_JSON | CLI_CSV | CLI_OUTPUT,
    .run = run,
};
