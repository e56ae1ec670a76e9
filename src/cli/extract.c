#include "base/error.h"
#include "cli/cli.h"

/* The topics that reading a list needs also bring options that act only on a table of features. */
static bool check_options(const cli_call *call, pz_error *error) {
    static const char *const used[] = {"label",     "group",   "id",     "fold-column", "sheet", "encoding",
                                       "separator", "decimal", "header", "threads",     NULL};
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++)
        for (const char *const *name = call->given; *name; name += 2)
            if (g_str_equal(*name, option->name) && option->topic != PZ_TOPIC_EXTRACT &&
                !g_strv_contains(used, *name))
                return pz_fail(error, PZ_BAD_INPUT, "--%s does nothing in extract; give it to search", *name);
    return true;
}

static bool run(const cli_call *call, pz_error *error) {
    if (!check_options(call, error))
        return false;
    const char *output = g_strcmp0(call->output, "-") == 0 ? NULL : call->output;
    size_t failed = 0;
    char *csv = pz_extract(call->arguments[0], output, call->options, call->observer, &failed, error);
    if (csv && output)
        pz_text_free(csv);
    else if (!cli_print(csv, error))
        return false;
    return !failed;
}

const cli_command cli_extract = {.name = "extract",
                                 .usage = "CASES",
                                 .summary = "measure outlined images, or their nuclei, into a table",
                                 .least = 1,
                                 .most = 1,
                                 .topics = PZ_TOPIC_EXTRACT | PZ_TOPIC_TABLE | PZ_TOPIC_DEVICES,
                                 .flags = CLI_OUTPUT,
                                 .run = run};
