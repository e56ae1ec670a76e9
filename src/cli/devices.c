#include "cli/cli.h"

static bool run(const cli_call *call, pz_error *error) {
    return cli_print(pz_devices_report(call->options, call->format), error);
}

const cli_command cli_devices = {
    .name = "devices",
    .usage = "",
    .summary = "list this machine's devices, and why any is not used",
    .topics = PZ_TOPIC_DEVICES,
    .flags = CLI_JSON | CLI_CSV,
    .run = run,
};
