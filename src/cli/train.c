#include <string.h>

#include "base/error.h"
#include "base/options.h"
#include "base/output.h"
#include "cli/cli.h"

/* Neither file need exist yet. */
static bool same_place(const char *left, const char *right) {
    g_autofree char *left_folder = g_path_get_dirname(left), *right_folder = g_path_get_dirname(right);
    g_autofree char *left_name = g_path_get_basename(left), *right_name = g_path_get_basename(right);
    return strcmp(left_name, right_name) == 0 && pz_same_file(left_folder, right_folder);
}

static bool run(const cli_call *call, pz_error *error) {
    if (!call->output || strcmp(call->output, "-") == 0)
        return pz_fail(error, PZ_BAD_INPUT, "name the model's file: parzen train TABLE -o MODEL");
    if (call->options->checkpoint && same_place(call->options->checkpoint, call->output))
        return pz_fail(error, PZ_BAD_INPUT,
                       "--checkpoint and -o need different files, as a finished run removes its checkpoint");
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
