#include "cli/cli.h"

/* Under --watch the command goes on, and the next design needs the checkpoint's place. */
static bool print(void *context, const char *report, pz_error *error) {
    const pz_observer *observer = context;
    if (!cli_print(g_strdup(report), error))
        return false;
    observer->spent(observer->context, NULL);
    return true;
}

static bool run(const cli_call *call, pz_error *error) {
    pz_delivery delivery = {call->format, print, (void *)call->observer};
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
