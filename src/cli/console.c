#include "cli/console.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/grid.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/cli.h"

#define FIRST_BAR 0.25 /* seconds; shorter work shows none */
#define FIRST_LINE 5.0
#define LONGEST_SILENCE 300.0
enum { BAR_WIDTH = 16 };

static volatile sig_atomic_t interrupted;

static void note_signal(int number G_GNUC_UNUSED) {
    interrupted = 1;
}

/* A second signal ends the program at once. */
static void catch_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void cli_console_clear(cli_console *console) {
    if (console->bar_shown)
        fputs("\r\033[K", stderr);
    console->bar_shown = false;
}

void cli_console_say(cli_console *console, const char *prefix, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) line = g_string_new(prefix);
    pz_append_printable(line, valid);
    cli_console_clear(console);
    fprintf(stderr, "%s\n", line->str);
}

static void notice(void *context, const char *text) {
    cli_console *console = context;
    if (!console->quiet)
        cli_console_say(console, "", text);
}

static char *describe(const cli_console *console, const pz_progress *progress) {
    double rate =
        (progress->done - console->first.done) / MAX(progress->seconds - console->first.seconds, 1e-6);
    GString *line = g_string_new("");
    g_string_printf(line, "%s", pz_percent_text(progress->done / progress->total).text);
    if (rate > 0)
        g_string_append_printf(line, ", %s%s%s/s, %s left", pz_rate_text(rate).text,
                               *progress->unit ? " " : "", progress->unit,
                               pz_duration_text((progress->total - progress->done) / rate).text);
    if (progress->remark[0])
        pz_append_printable(g_string_append(line, ", "), progress->remark);
    return g_string_free(line, FALSE);
}

static void draw_bar(cli_console *console, const pz_progress *progress) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    g_autofree char *filled = g_strnfill((gsize)(BAR_WIDTH * progress->done / progress->total), '#');
    g_autofree char *text = describe(console, progress);
    g_autofree char *line = g_strdup_printf("[%-*s] %s", BAR_WIDTH, filled, text);
    fprintf(stderr, "\r%.*s\033[K", (window.ws_col ? window.ws_col : 80) - 1, line);
    console->bar_shown = true;
}

static bool show_progress(void *context, const pz_progress *progress) {
    cli_console *console = context;
    if (!console->catching)
        catch_signals();
    console->catching = true;
    if (progress->seconds < FIRST_BAR / 2)
        console->first = *progress;
    if (console->quiet || progress->done >= progress->total) {
        cli_console_clear(console);
    } else if (console->terminal && progress->seconds >= FIRST_BAR) {
        draw_bar(console, progress);
    } else if (progress->seconds >= console->next_line) {
        g_autofree char *text = describe(console, progress);
        fprintf(stderr, "%s\n", text);
        console->next_line = progress->seconds + MIN(progress->seconds, LONGEST_SILENCE);
    }
    return !interrupted;
}

void cli_console_end(cli_console *console, bool delivered) {
    cli_console_clear(console);
    /* The result may have been written in its very place. */
    g_autofree char *identity = pz_file_identity(console->spent_checkpoint);
    if (delivered && identity && g_strcmp0(identity, console->spent_identity) == 0)
        unlink(console->spent_checkpoint);
    g_clear_pointer(&console->spent_checkpoint, g_free);
    g_clear_pointer(&console->spent_identity, g_free);
}

/* An earlier one has served by now. */
static void note_spent(void *context, const char *checkpoint) {
    cli_console *console = context;
    cli_console_end(console, g_strcmp0(console->spent_checkpoint, checkpoint) != 0);
    console->spent_checkpoint = g_strdup(checkpoint);
    console->spent_identity = pz_file_identity(checkpoint);
}

static void deliver_partial(void *context, const pz_result *partial) {
    cli_console *console = context;
    cli_console_clear(console);
    cli_print(pz_result_report(partial, console->format), NULL);
    pz_error error;
    if (!pz_page_save(console->options, partial, NULL, &error))
        notice(console, error.message);
}

pz_observer cli_console_observer(cli_console *console, bool quiet, pz_format format,
                                 const pz_options *options) {
    *console = (cli_console){.quiet = quiet,
                             .format = format,
                             .options = options,
                             .terminal = isatty(STDERR_FILENO),
                             .next_line = FIRST_LINE};
    return (pz_observer){notice, show_progress, console, note_spent, deliver_partial};
}
