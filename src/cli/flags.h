/* A command's flags: the library's options of its topics, and those that choose the form of its output. */
#ifndef PZ_CLI_FLAGS_H
#define PZ_CLI_FLAGS_H

#include "cli/cli.h"

typedef struct {
    pz_options *options;
    GPtrArray *given;
    char **arguments;
    char *output;
    gboolean json, csv, quiet, help;
} cli_flags;

/* `words` begins with the command's name. */
bool cli_flags_parse(cli_flags *flags, const cli_command *command, char **words, pz_error *error);
void cli_flags_clear(cli_flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_flags, cli_flags_clear)

/* Release it with g_free. */
char *cli_help(const cli_command *command);

#endif
