#include "table/workbook.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unzip.h>

#include "base/error.h"
#include "table/limits.h"
#include "table/names.h"

/* XML cannot hold this character, so no cell starts with it. The converter wants its code in decimal. */
#define SHEET_SIGN '\x1E'
#define SHEET_SIGN_ARGUMENT "x30"

static const char HIDDEN_ROWS_OPTION[] = "--include-hidden-rows";

/* Both files are in memory: a pipe can be read too, and no patient's data is left in a temporary folder. */
struct pz_workbook {
    char *source;
    int archive, complaints;
    GPid converter; /* 0 when none runs */
    bool hides_rows;
};

bool pz_is_workbook(const pz_lines *file) {
    return pz_lines_start_with(file, "PK\3\4");
}

/* The converter unpacks no more of a part than the archive declares. */
static bool check_archive(const pz_workbook *workbook, pz_error *error) {
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", workbook->archive);
    unzFile archive = unzOpen64(path);
    if (!archive)
        return pz_fail(error, PZ_BAD_INPUT, "%s: the workbook is damaged or cut short", workbook->source);
    double unpacked = 0;
    unz_file_info64 part;
    for (int status = unzGoToFirstFile(archive); status == UNZ_OK; status = unzGoToNextFile(archive))
        if (unzGetCurrentFileInfo64(archive, &part, NULL, 0, NULL, 0, NULL, 0) == UNZ_OK)
            unpacked += (double)part.uncompressed_size;
    bool is_xlsx = unzLocateFile(archive, "xl/workbook.xml", 2) == UNZ_OK;
    unzClose(archive);
    if (!is_xlsx)
        return pz_fail(error, PZ_BAD_INPUT,
                       "%s is a zip archive but no xlsx workbook; unpack it, or save it as xlsx or CSV",
                       workbook->source);
    return unpacked <= PZ_MAX_UNPACKED_WORKBOOK_BYTES ||
           pz_fail(error, PZ_BAD_INPUT, "%s unpacks to more than the limit of %d MiB; save it as CSV",
                   workbook->source, PZ_MAX_UNPACKED_WORKBOOK_BYTES >> 20);
}

/* From version 0.8 the converter drops the rows that a filter hides, unless given an option that earlier
 * versions refuse. */
static bool converter_hides_rows(void) {
    g_autofree char *help = NULL, *complaints = NULL;
    return g_spawn_command_line_sync("xlsx2csv --help", &help, &complaints, NULL, NULL) &&
           strstr(help, HIDDEN_ROWS_OPTION);
}

pz_workbook *pz_workbook_open(pz_lines *file, const char *source, pz_error *error) {
    g_autoptr(pz_workbook) workbook = g_new0(pz_workbook, 1);
    workbook->source = g_strdup(source);
    workbook->archive = memfd_create("workbook", MFD_CLOEXEC);
    workbook->complaints = memfd_create("complaints", MFD_CLOEXEC);
    if (workbook->archive < 0 || workbook->complaints < 0) {
        pz_set_error(error, PZ_FAILED, "cannot copy %s: %s", source, g_strerror(errno));
        return NULL;
    }
    bool ok = pz_lines_copy_bytes(file, workbook->archive, PZ_MAX_WORKBOOK_BYTES, error) &&
              check_archive(workbook, error);
    workbook->hides_rows = ok && converter_hides_rows();
    return ok ? g_steal_pointer(&workbook) : NULL;
}

/* Returns the converter's wait status. */
static int await_converter(pz_workbook *workbook) {
    int status = 0;
    while (workbook->converter && waitpid(workbook->converter, &status, 0) < 0 && errno == EINTR)
        continue;
    workbook->converter = 0;
    return status;
}

static void stop_converter(pz_workbook *workbook) {
    if (workbook->converter)
        kill(workbook->converter, SIGKILL);
    await_converter(workbook);
}

void pz_workbook_free(pz_workbook *workbook) {
    if (!workbook)
        return;
    stop_converter(workbook);
    if (workbook->archive >= 0)
        close(workbook->archive);
    if (workbook->complaints >= 0)
        close(workbook->complaints);
    g_free(workbook->source);
    g_free(workbook);
}

pz_lines *pz_workbook_start(pz_workbook *workbook, pz_error *error) {
    /* Without --ignore-formats, numbers would be rounded to what the sheet shows, or to six places. */
    g_autofree char *line = g_strjoin(
        " ", "xlsx2csv /dev/stdin --all --exclude_hidden_sheets --no-line-breaks",
        "--sheetdelimiter " SHEET_SIGN_ARGUMENT, "--dateformat %Y-%m-%d --ignore-formats float percentage",
        workbook->hides_rows ? HIDDEN_ROWS_OPTION : NULL, NULL);
    g_auto(GStrv) command = g_strsplit(line, " ", -1);
    stop_converter(workbook);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PYTHONIOENCODING", "utf-8", true);
    g_autoptr(GError) failure = NULL;
    int output = -1;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)command, (const char *const *)environment,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, NULL, NULL,
            workbook->archive, -1, workbook->complaints, NULL, NULL, 0, &workbook->converter, NULL, &output,
            NULL, &failure)) {
        pz_set_error(error, PZ_FAILED,
                     "%s: reading xlsx needs the program xlsx2csv; install it, or save the sheet as CSV (%s)",
                     workbook->source, failure->message);
        return NULL;
    }
    return pz_lines_open(output, workbook->source, NULL, error);
}

bool pz_workbook_check(pz_workbook *workbook, const pz_lines *lines, pz_error *error) {
    if (!pz_lines_exhausted(lines) || await_converter(workbook) == 0)
        return true;
    char tail[512] = "";
    off_t start = lseek(workbook->complaints, 0, SEEK_END) - (off_t)(sizeof tail - 1);
    if (pread(workbook->complaints, tail, sizeof tail - 1, MAX(start, 0)) < 0)
        *tail = '\0';
    const char *last_line = strrchr(g_strchomp(tail), '\n');
    return pz_fail(error, PZ_BAD_INPUT, "%s: xlsx2csv cannot read the workbook (%s); save the sheet as CSV",
                   workbook->source, PZ_SHOWN(last_line ? last_line + 1 : tail));
}

bool pz_workbook_next_sheet(pz_workbook *workbook, pz_lines *lines, char **name, pz_error *error) {
    *name = NULL;
    pz_line heading; /* the sign, then " NUMBER - NAME" */
    if (!pz_lines_next_section(lines, SHEET_SIGN, &heading, error))
        return false;
    if (!heading.text)
        return pz_workbook_check(workbook, lines, error);
    g_autofree char *text = g_strndup(heading.text, heading.length);
    const char *dash = strstr(text, " - ");
    *name = g_strdup(dash ? dash + 3 : "");
    return true;
}
