#include <string.h>

#include "base/error.h"
#include "base/observer.h"
#include "base/output.h"
#include "cli/cli.h"

static void mention_unused(const cli_call *call) {
    static const char *const unused[] = {"classes", "group", "ignore", "as-feature", "fold-column", NULL};
    for (const char *const *name = call->given; *name; name += 2)
        if (g_strv_contains(unused, *name))
            pz_notify(call->observer,
                      "--%s has no effect here: the model says which columns and classes count.", *name);
}

/* While standard output carries the predictions, the counts go with the notices. */
static bool report(const cli_call *call, const pz_tally *tally, bool as_notices, pz_error *error) {
    char *text = pz_tally_report(tally, call->format);
    if (!as_notices)
        return cli_print(text, error);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++)
        pz_notify(call->observer, "%s", *line);
    pz_text_free(text);
    return true;
}

static bool run(const cli_call *call, pz_error *error) {
    const char *output = call->output ? call->output : "-";
    bool piped = strcmp(output, "-") == 0;
    if (piped && call->format == PZ_FORMAT_JSON)
        return pz_fail(error, PZ_BAD_INPUT,
                       "--json prints the counts, so name a file for the predictions with -o");
    mention_unused(call);
    pz_model *model =
        pz_output_check(output, call->arguments[0], error) ? pz_model_load(call->arguments[0], error) : NULL;
    pz_predictor *predictor = model ? pz_predictor_new(model, call->options, error) : NULL;
    pz_tally *tally = predictor ? pz_predict_files(predictor, call->arguments + 1, call->count - 1, output,
                                                   call->observer, error)
                                : NULL;
    bool done = tally && report(call, tally, piped, error);
    pz_tally_free(tally);
    pz_predictor_free(predictor);
    pz_model_free(model);
    return done;
}

const cli_command cli_predict = {
    .name = "predict",
    .usage = "MODEL TABLE...",
    .summary = "classify a table's cases with a saved model, as CSV",
    .least = 2,
    .most = SIZE_MAX,
    .topics = PZ_TOPIC_TABLE | PZ_TOPIC_PREDICTION | PZ_TOPIC_DEVICES,
    .flags = CLI_OUTPUT | CLI_JSON,
    .run = run,
};
