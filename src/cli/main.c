#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "backend/mpi/cluster.h"
#include "base/error.h"
#include "base/grid.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "search/search.h"

extern const cli_command cli_search, cli_score, cli_validate, cli_train, cli_predict, cli_run, cli_extract,
    cli_devices, cli_bench;
static const cli_command *const commands[] = {&cli_search,  &cli_score, &cli_validate, &cli_train,
                                              &cli_predict, &cli_run,   &cli_extract,  &cli_devices,
                                              &cli_bench,   NULL};

static char *overview(void) {
    g_autoptr(pz_grid) grid = pz_grid_new();
    for (const cli_command *const *command = commands; *command; command++) {
        g_autofree char *usage = g_strdup_printf("parzen %s %s", (*command)->name, (*command)->usage);
        pz_grid_text(grid, usage);
        pz_grid_text(grid, (*command)->summary);
        pz_grid_end_row(grid);
    }
    GString *out = g_string_new("Parzen finds the few features that best tell a table's classes apart.\n\n");
    pz_grid_print(grid, out);
    return g_string_free(g_string_append(out, "\n'parzen COMMAND --help' lists a command's options.\n"),
                         FALSE);
}

static bool run_command(const cli_command *command, char **words, cli_console *console, pz_error *error) {
    g_auto(cli_flags) flags = {0};
    if (!cli_flags_parse(&flags, command, words, error))
        return false;
    if (flags.help)
        return cli_print(cli_help(command), error);
    size_t count = flags.arguments ? g_strv_length(flags.arguments) : 0;
    if (count < command->least)
        return pz_fail(error, PZ_BAD_INPUT, "an argument is missing: parzen %s %s", command->name,
                       command->usage);
    if (count > command->most)
        return pz_fail(error, PZ_BAD_INPUT, "'%s' is one argument too many: parzen %s %s",
                       flags.arguments[command->most], command->name, command->usage);
    if (!(command->topics & PZ_TOPIC_RUN))
        pz_cluster_end(PZ_FAILED); /* it has no searches to spread */
    pz_format format = flags.json ? PZ_FORMAT_JSON : flags.csv ? PZ_FORMAT_CSV : PZ_FORMAT_TEXT;
    pz_observer observer = cli_console_observer(console, flags.quiet, format, flags.options);
    cli_call call = {
        .arguments = (const char *const *)flags.arguments,
        .count = count,
        .options = flags.options,
        .given = (const char *const *)flags.given->pdata,
        .format = format,
        .output = flags.output,
        .observer = &observer,
    };
    return command->run(&call, error);
}

static bool run(char **words, cli_console *console, pz_error *error) {
    if (!words[0])
        return cli_print(overview(), error) && pz_fail(error, PZ_BAD_INPUT, "a command is needed");
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, words[0]))
        return cli_print(overview(), error);
    if (strcmp(words[0], "--version") == 0)
        return cli_print(g_strdup_printf("parzen %s\n", pz_version()), error);
    for (const cli_command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, words[0]) == 0)
            return run_command(*command, words, console, error);
    return pz_fail(error, PZ_BAD_INPUT, "there is no command '%s'; see 'parzen --help'", words[0]);
}

int main(int count G_GNUC_UNUSED, char **words) {
    signal(SIGPIPE, SIG_IGN); /* a closed pipe is reported like any other failed write */
    cli_console console = {0};
    pz_error error = {PZ_FAILED, ""};
    bool serves = pz_launched_rank() > 0;
    if (serves) { /* rank 0 decides when to stop, and needs the others until it has saved */
        signal(SIGINT, SIG_IGN);
        signal(SIGTERM, SIG_IGN);
    }
    bool succeeded =
        pz_cluster_join(pz_backends, words + 1, &error) && (serves || run(words + 1, &console, &error));
    cli_console_end(&console, succeeded);
    if (!succeeded)
        cli_console_say(&console, "parzen: ", error.message);
    int status = succeeded ? PZ_OK : (int)error.status;
    pz_cluster_end(status);
#ifdef __SANITIZE_ADDRESS__
    return status; /* which lets the leak check run */
#else
    /* A driver may still be starting on another thread, and must not be torn down under it. */
    quick_exit(status);
#endif
}
