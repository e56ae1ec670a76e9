#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

/* Such as a pipe or /dev/null, which is written to and never replaced. */
static bool is_stream(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && (S_ISCHR(about.st_mode) || S_ISFIFO(about.st_mode));
}

char *pz_file_identity(const char *path) {
    struct stat about;
    return path && stat(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &about) == 0
               ? g_strdup_printf("%ju:%ju", (uintmax_t)about.st_dev, (uintmax_t)about.st_ino)
               : NULL;
}

bool pz_same_file(const char *left, const char *right) {
    g_autofree char *a = pz_file_identity(left), *b = pz_file_identity(right);
    return a && g_strcmp0(a, b) == 0;
}

bool pz_output_check(const char *path, const char *input, pz_error *error) {
    bool standard = strcmp(path, "-") == 0;
    if (standard && g_file_test("/dev/stdout", G_FILE_TEST_IS_REGULAR) && pz_same_file("/dev/stdout", input))
        return pz_fail(error, PZ_BAD_INPUT, "standard output goes to the input %s; write somewhere else",
                       input);
    if (standard || is_stream(path))
        return true;
    if (pz_same_file(path, input))
        return pz_fail(error, PZ_BAD_INPUT, "%s is one of the inputs; write somewhere else", path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return pz_fail(error, PZ_BAD_INPUT, "cannot write %s: it is not a plain file", path);
    g_autofree char *folder = g_path_get_dirname(path);
    return access(folder, W_OK) == 0 ||
           pz_fail(error, PZ_BAD_INPUT, "cannot write %s: %s", path, g_strerror(errno));
}

static bool check(bool succeeded, const pz_output *output, pz_error *error) {
    return succeeded || pz_fail(error, PZ_FAILED, "cannot write %s: %s",
                                output->path ? output->path : "to standard output", g_strerror(errno));
}

bool pz_output_open(pz_output *output, const char *path, pz_error *error) {
    if (strcmp(path, "-") == 0) {
        output->file = stdout;
        return true;
    }
    if (is_stream(path)) {
        *output = (pz_output){.path = path, .file = fopen(path, "wbe")};
        return check(output->file, output, error);
    }
    if (!pz_output_check(path, NULL, error))
        return false;
    /* A file that was kept private stays so. */
    struct stat old;
    int mode = stat(path, &old) == 0 ? (int)(old.st_mode & 0666) : 0666;
    *output = (pz_output){.path = path, .draft = g_strconcat(path, ".XXXXXX", NULL)};
    int descriptor = g_mkstemp_full(output->draft, O_WRONLY | O_CLOEXEC, mode);
    output->file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    return check(output->file, output, error);
}

bool pz_output_write(pz_output *output, const void *bytes, size_t size, pz_error *error) {
    return check(fwrite(bytes, 1, size, output->file) == size && fflush(output->file) == 0, output, error);
}

bool pz_output_finish(pz_output *output, pz_error *error) {
    if (!output->draft)
        return true;
    if (!check(fsync(fileno(output->file)) == 0 && rename(output->draft, output->path) == 0, output, error))
        return false;
    fclose(g_steal_pointer(&output->file));
    return true;
}

void pz_output_clear(pz_output *output) {
    if (output->draft && output->file)
        unlink(output->draft);
    if (output->path && output->file)
        fclose(output->file);
    g_free(output->draft);
}

bool pz_output_save(const char *path, const void *bytes, size_t size, pz_error *error) {
    g_auto(pz_output) output = {0};
    return pz_output_open(&output, path, error) && pz_output_write(&output, bytes, size, error) &&
           pz_output_finish(&output, error);
}
