#include "image/codecs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/helper.h"
#include "image/wire.h"

static const struct {
    const char *program, *needs;
} codec_table[] = {{"parzen-images", "libpng, libjpeg, libtiff, libnifti2 and expat"},
                   {"parzen-dicom", "GDCM"}};

static char *find_codec(int which, pz_error *error) {
    char *path = pz_find_helper(codec_table[which].program);
    if (!path)
        pz_set_error(error, PZ_FAILED, "this needs libexec/parzen/%s, which is missing: build Parzen with %s",
                     codec_table[which].program, codec_table[which].needs);
    return path;
}

bool pz_codecs_available(pz_error *error) {
    g_autofree char *path = find_codec(0, error);
    return path != NULL;
}

/* The child's output is discarded, since GDCM prints the fields of a file that it dislikes. */
static bool start(struct pz_child *child, int which, pz_error *error) {
    g_autofree char *path = find_codec(which, error);
    int ends[2];
    if (!path)
        return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return pz_fail(error, PZ_FAILED, "cannot start %s: %s", path, g_strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t process = 0;
    int cause = posix_spawn(&process, path, &actions, NULL, (char *[]){path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        return pz_fail(error, PZ_FAILED, "cannot start %s: %s", path, g_strerror(cause));
    }
    *child = (struct pz_child){process, ends[0]};
    return true;
}

/* Returns the child's wait status. */
static int stop(struct pz_child *child) {
    int status = 0;
    if (child->process) {
        shutdown(child->socket, SHUT_RDWR);
        close(child->socket);
        while (waitpid(child->process, &status, 0) < 0 && errno == EINTR)
            continue;
    }
    child->process = 0;
    return status;
}

void pz_codecs_clear(pz_codecs *codecs) {
    for (size_t c = 0; c < G_N_ELEMENTS(codecs->child); c++)
        stop(&codecs->child[c]);
}

static bool explain_loss(int status, int which, pz_error *error) {
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return pz_fail(error, PZ_BAD_INPUT, "decoding it did not end; it may be damaged");
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
        return pz_fail(error, PZ_BAD_INPUT, "the decoder stopped on it (%s); it may be cut short or damaged",
                       g_strsignal(WTERMSIG(status)));
    return pz_fail(error, PZ_FAILED,
                   "%s ended early: memory ran out, or it lacks a library or is from another release",
                   codec_table[which].program);
}

static bool ask(pz_codecs *codecs, pz_message request, const char *path, pz_message *reply, pz_error *error) {
    request.version = PZ_WIRE_VERSION;
    request.threads = codecs->threads;
    if (g_strlcpy(request.path, path, sizeof request.path) >= sizeof request.path)
        return pz_fail(error, PZ_BAD_INPUT, "%s", g_strerror(ENAMETOOLONG));
    for (;; request.job = reply->job) {
        int which = request.job >= PZ_READ_DICOM;
        struct pz_child *child = &codecs->child[which];
        if (!child->process && !start(child, which, error))
            return false;
        if (!pz_message_send(child->socket, &request) || !pz_message_receive(child->socket, reply))
            return explain_loss(stop(child), which, error);
        if (reply->error.status == PZ_OK)
            return true;
        pz_picture_clear(&reply->picture);
        if (reply->job == request.job)
            return pz_fail(error, reply->error.status, "%s", reply->error.message);
    }
}

enum { HEAD = 132 };

static bool read_head(const char *path, char head[HEAD], pz_error *error) {
    struct stat about;
    if (stat(path, &about) != 0)
        return pz_fail(error, PZ_BAD_INPUT, "%s",
                       errno == ENOENT ? "there is no such file" : g_strerror(errno));
    if (!S_ISREG(about.st_mode))
        return pz_fail(error, PZ_BAD_INPUT, "it is %s",
                       S_ISDIR(about.st_mode) ? "a folder; give each image a row of its own"
                                              : "not a plain file");
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = file < 0 ? -1 : read(file, head, HEAD);
    int cause = errno;
    if (file >= 0)
        close(file);
    return got > 0 || pz_fail(error, PZ_BAD_INPUT, "%s", got ? g_strerror(cause) : "the file is empty");
}

/* DICOM comes first: its preamble may be a TIFF header. Old DICOM files start with group 2 or 8. */
static pz_job job_for(const char *head) {
    static const struct {
        size_t offset, size;
        const char *bytes;
        pz_job job;
    } signatures[] = {{128, 4, "DICM", PZ_READ_DICOM},     {0, 4, "\x89PNG", PZ_READ_PNG},
                      {0, 2, "\xff\xd8", PZ_READ_JPEG},    {0, 2, "II", PZ_READ_TIFF},
                      {0, 2, "MM", PZ_READ_TIFF},          {0, 2, "\x1f\x8b", PZ_READ_NIFTI},
                      {0, 4, "\x5c\1\0\0", PZ_READ_NIFTI}, {0, 4, "\0\0\1\x5c", PZ_READ_NIFTI},
                      {0, 4, "\x1c\2\0\0", PZ_READ_NIFTI}, {0, 4, "\0\0\2\x1c", PZ_READ_NIFTI},
                      {0, 2, "\2\0", PZ_READ_DICOM},       {0, 2, "\x08\0", PZ_READ_DICOM}};
    for (size_t s = 0; s < G_N_ELEMENTS(signatures); s++)
        if (memcmp(head + signatures[s].offset, signatures[s].bytes, signatures[s].size) == 0)
            return signatures[s].job;
    return PZ_JOBS;
}

bool pz_read_picture(pz_codecs *codecs, const char *path, bool mask, pz_picture *picture, pz_error *error) {
    char head[HEAD] = {0};
    if (!read_head(path, head, error))
        return false;
    pz_message request = {.job = job_for(head), .mask = mask}, reply;
    if (request.job == PZ_JOBS)
        return pz_fail(error, PZ_BAD_INPUT, "it is not a DICOM, PNG, TIFF, JPEG or NIfTI file");
    if (!ask(codecs, request, path, &reply, error))
        return false;
    *picture = reply.picture;
    return true;
}

bool pz_write_png(pz_codecs *codecs, const char *path, const pz_picture *picture, pz_error *error) {
    pz_message request = {.job = PZ_WRITE_PNG, .picture = *picture, .size = pz_picture_size(picture)}, reply;
    if (!ask(codecs, request, path, &reply, error))
        return false;
    pz_picture_clear(&reply.picture);
    return true;
}

GVariant *pz_read_outlines(pz_codecs *codecs, const char *path, pz_error *error) {
    char head[HEAD];
    pz_message reply;
    if (!read_head(path, head, error) ||
        !ask(codecs, (pz_message){.job = PZ_READ_OUTLINES}, path, &reply, error))
        return NULL;
    void *data = reply.picture.pixels;
    return g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(PZ_OUTLINES_TYPE), data, reply.size, false, g_free, data));
}
