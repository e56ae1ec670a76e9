#include <errno.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "image/codec/codec.h"

/* No sound file within the limits of size takes this long. */
enum { SECONDS_FOR_A_FILE = 600 };

static bool run(pz_message *message) {
    if (message->job == PZ_WRITE_PNG)
        return codec_jobs[message->job](NULL, message);
    pz_picture_clear(&message->picture);
    FILE *file = fopen(message->path, "rb");
    if (!file)
        return codec_fail(message, "%s", g_strerror(errno));
    bool done = codec_jobs[message->job](file, message);
    fclose(file);
    return done;
}

int main(void) {
    /* A core file would hold the patient's name. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Keeping freed memory spares each small image its page faults. */
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    pz_message message;
    for (bool open = true; open && pz_message_receive(STDIN_FILENO, &message);) {
        alarm(SECONDS_FOR_A_FILE);
        message.size = 0;
        if (!run(&message))
            pz_picture_clear(&message.picture);
        alarm(0);
        if (!message.size)
            message.size = pz_picture_size(&message.picture);
        open = pz_message_send(STDIN_FILENO, &message);
        pz_picture_clear(&message.picture);
    }
    return 0;
}
