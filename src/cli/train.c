#include <string.h>

#include "base/error.h"
#include "base/output.h"
#include "cli/cli.h"

static bool run(const cli_call *call, pz_error *error) {
    if (!call->output || strcmp(call->output, "-") == 0)
        return pz_fail(error, PZ_BAD_INPUT, "name the model's file: parzen train TABLE -o MODEL");
    for (size_t a = 0; a < call->count; a++)
        if (!pz_output_check(call->output, call->arguments[a], error))
            return false;
    pz_table *table = cli_read_table(call, 0, error);
    pz_model *model = table ? pz_model_train(table, call->options, call->observer, error) : NULL;
    bool done = model && pz_model_save(model, call->output, error) &&
                cli_print(pz_model_report(model, call->format), error);
    pz_model_free(model);
    pz_table_free(table);
    return done;
}

const cli_command cli_train = {
    .name = "train",
    .usage = "TABLE... -o MODEL",
    .summary = "select features, and save a model for new cases",
    .least = 1,
    .most = SIZE_MAX,
    .topics = PZ_TOPIC_TABLE | PZ_TOPIC_MODEL | PZ_TOPIC_SEARCH | PZ_TOPIC_SELECTION | PZ_TOPIC_RUN |
              PZ_TOPIC_DEVICES,
    .flags = CLI_OUTPUT | CLI_JSON | CLI_CSV,
    .run = run,
};
