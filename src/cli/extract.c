#include "image/extract.h"
#include "base/error.h"
#include "cli/cli.h"

static bool run(const cli_call *call, pz_error *error) {
    const char *output = g_strcmp0(call->output, "-") == 0 ? NULL : call->output;
    size_t failed = 0;
    char *csv = pz_extract(call->arguments[0], output, call->options, call->observer, &failed, error);
    if (csv && output)
        pz_text_free(csv);
    else if (!cli_print(csv, error))
        return false;
    return !failed || pz_fail(error, PZ_BAD_INPUT, "%zu %s left out; the others were written", failed,
                              failed == 1 ? "case was" : "cases were");
}

const cli_command cli_extract = {.name = "extract",
                                 .usage = "CASES",
                                 .summary = "measure outlined images, or their nuclei, into a table",
                                 .least = 1,
                                 .most = 1,
                                 .topics = PZ_TOPIC_EXTRACT | PZ_TOPIC_TABLE | PZ_TOPIC_DEVICES,
                                 .flags = CLI_OUTPUT,
                                 .run = run};
