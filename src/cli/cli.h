/* What main.c hands to a command. Commands use the library through parzen.h, as any program would. */
#ifndef PZ_CLI_CLI_H
#define PZ_CLI_CLI_H

#include <glib.h>

#include "parzen.h"

typedef struct {
    const char *const *arguments; /* the words that were no options */
    size_t count;
    const pz_options *options;
    const char *const *given; /* the options that were typed, as name, value, name, value ... NULL */
    pz_format format;
    const char *output;          /* the value of -o, or NULL */
    const pz_observer *observer; /* draws progress, prints notices, and stops the work on Ctrl-C */
} cli_call;

typedef enum { CLI_JSON = 1, CLI_CSV = 2, CLI_OUTPUT = 4 } cli_flag;

typedef struct {
    const char *name;
    const char *usage;   /* its arguments, such as "TABLE..." */
    const char *summary; /* one line for the help */
    size_t least, most;  /* arguments */
    unsigned topics;     /* the pz_topic of each option that it takes */
    unsigned flags;      /* cli_flag */
    /* On failure main prints the message and exits with the status. */
    bool (*run)(const cli_call *call, pz_error *error);
} cli_command;

/* Reads the tables that the arguments from `first` on name, and passes their notices to the observer. */
pz_table *cli_read_table(const cli_call *call, size_t first, pz_error *error);

/* Writes a report to standard output and releases it. A NULL report fails, leaving `error` as it is. */
bool cli_print(char *report, pz_error *error);

#endif
