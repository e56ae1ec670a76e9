#include "image/wire.h"

#include <errno.h>
#include <sys/socket.h>

static bool transfer(int socket, char *bytes, size_t size, bool sending) {
    while (size > 0) {
        ssize_t moved = sending ? send(socket, bytes, size, MSG_NOSIGNAL) : recv(socket, bytes, size, 0);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0)
            return false;
        bytes += moved;
        size -= moved;
    }
    return true;
}

bool pz_message_send(int socket, const pz_message *message) {
    return transfer(socket, (char *)message, sizeof *message, true) &&
           transfer(socket, message->picture.pixels, message->size, true);
}

bool pz_message_receive(int socket, pz_message *message) {
    bool whole =
        transfer(socket, (char *)message, sizeof *message, false) && message->version == PZ_WIRE_VERSION;
    message->picture.pixels = whole ? g_try_malloc(message->size + 1) : NULL;
    if (message->picture.pixels && transfer(socket, message->picture.pixels, message->size, false))
        return true;
    pz_picture_clear(&message->picture);
    return false;
}
