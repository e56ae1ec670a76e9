/* Standard error: notices, and progress as a bar on a terminal or as occasional lines elsewhere. */
#ifndef PZ_CLI_CONSOLE_H
#define PZ_CLI_CONSOLE_H

#include "parzen.h"

typedef struct {
    bool quiet, terminal;
    pz_format format; /* these two say how a partial result is delivered */
    const pz_options *options;
    bool bar_shown, catching;
    double next_line;  /* seconds */
    pz_progress first; /* rates count from here, as a resumed run begins part done */
    char *spent_checkpoint, *spent_identity;
} cli_console;

/* From the first report of progress on, Ctrl-C and SIGTERM make the observer stop the work. */
pz_observer cli_console_observer(cli_console *console, bool quiet, pz_format format,
                                 const pz_options *options);
void cli_console_clear(cli_console *console);
/* Removes the checkpoint of finished work, if its result was `delivered`. */
void cli_console_end(cli_console *console, bool delivered);
/* Prints a line, whatever `quiet` says. */
void cli_console_say(cli_console *console, const char *prefix, const char *text);

#endif
