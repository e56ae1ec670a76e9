#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>

#include "base/error.h"

pz_table *cli_read_table(const cli_call *call, size_t first, pz_error *error) {
    pz_table *table = pz_table_read(call->arguments + first, call->count - first, call->options, error);
    const char *notice = NULL;
    for (size_t index = 0; table && (notice = pz_table_notice(table, index)); index++)
        call->observer->notice(call->observer->context, notice);
    return table;
}

bool cli_print(char *report, pz_error *error) {
    if (!report)
        return false;
    bool written = (fputs(report, stdout) >= 0 && fflush(stdout) == 0) ||
                   pz_fail(error, PZ_FAILED, "cannot write to standard output: %s", g_strerror(errno));
    pz_text_free(report);
    return written;
}
