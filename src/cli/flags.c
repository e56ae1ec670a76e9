#include "cli/flags.h"

#include <string.h>

#include "base/error.h"
#include "base/grid.h"

static gboolean note_option(const char *flag, const char *value, void *data, GError **error G_GNUC_UNUSED) {
    cli_flags *flags = data;
    g_ptr_array_add(flags->given, g_strdup(flag + strlen("--")));
    g_ptr_array_add(flags->given, g_strdup(value ? value : "true"));
    return TRUE;
}

static void add_entry(GArray *entries, GOptionEntry entry) {
    g_array_append_val(entries, entry);
}

static void add_switch(GArray *entries, const char *name, char letter, gboolean *on, const char *help) {
    add_entry(entries, (GOptionEntry){name, letter, 0, G_OPTION_ARG_NONE, on, help, NULL});
}

/* Values are taken as file names, which GLib passes on without converting them from the locale. */
static GArray *entries_for(const cli_command *command, cli_flags *flags) {
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    const pz_option *option = NULL;
    for (size_t index = 0; (option = pz_option_at(index)); index++)
        if (option->topic & command->topics)
            add_entry(entries, (GOptionEntry){option->name, 0,
                                              option->value ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
                                              G_OPTION_ARG_CALLBACK, (void *)note_option, option->help,
                                              option->value});
    if (command->flags & CLI_OUTPUT)
        add_entry(entries, (GOptionEntry){"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->output,
                                          "where to write the result", "PATH"});
    if (command->flags & CLI_JSON)
        add_switch(entries, "json", 0, &flags->json, "print the result as JSON");
    if (command->flags & CLI_CSV)
        add_switch(entries, "csv", 0, &flags->csv, "print the result as CSV");
    add_switch(entries, "quiet", 'q', &flags->quiet, "show no progress and no notices");
    add_switch(entries, "help", 'h', &flags->help, "show this help");
    return entries;
}

bool cli_flags_parse(cli_flags *flags, const cli_command *command, char **words, pz_error *error) {
    *flags = (cli_flags){.options = pz_options_new(), .given = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GArray) entries = entries_for(command, flags);
    add_entry(entries, (GOptionEntry){G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                      &flags->arguments, NULL, NULL});
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_main_group(context, g_option_group_new(command->name, "", "", flags, NULL));
    g_option_context_add_main_entries(context, (const GOptionEntry *)entries->data, NULL);

    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) rest = g_strdupv(words);
    if (!g_option_context_parse_strv(context, &rest, &cause))
        return pz_fail(error, PZ_BAD_INPUT, "%c%s; see 'parzen %s --help'",
                       g_ascii_tolower(cause->message[0]), cause->message + 1, command->name);
    for (guint at = 0; at < flags->given->len; at += 2)
        if (!pz_options_set(flags->options, flags->given->pdata[at], flags->given->pdata[at + 1], error))
            return false;
    g_ptr_array_add(flags->given, NULL);
    return !(flags->json && flags->csv) || pz_fail(error, PZ_BAD_INPUT, "give --json or --csv, not both");
}

void cli_flags_clear(cli_flags *flags) {
    pz_options_free(flags->options);
    g_clear_pointer(&flags->given, g_ptr_array_unref);
    g_strfreev(flags->arguments);
    g_free(flags->output);
}

char *cli_help(const cli_command *command) {
    g_autoptr(GArray) entries = entries_for(command, &(cli_flags){0});
    g_autoptr(pz_grid) grid = pz_grid_new();
    for (const GOptionEntry *entry = (const GOptionEntry *)entries->data; entry->long_name; entry++) {
        char letter[] = {'-', entry->short_name, ',', ' ', '\0'};
        g_autofree char *flag =
            g_strdup_printf("%s--%s %s", entry->short_name ? letter : "", entry->long_name,
                            entry->arg_description ? entry->arg_description : "");
        pz_grid_text(grid, flag);
        pz_grid_text(grid, entry->description);
        pz_grid_end_row(grid);
    }
    GString *out = g_string_new("");
    g_string_printf(out, "Usage: parzen %s %s%s[OPTIONS]\n%c%s.\n\n", command->name, command->usage,
                    command->usage[0] ? " " : "", g_ascii_toupper(command->summary[0]), command->summary + 1);
    pz_grid_print(grid, out);
    return g_string_free(out, FALSE);
}
