#include "base/error.h"

void pz_set_error(pz_error *error, pz_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error->status = status;
    g_strlcpy(error->message, message, sizeof error->message);
    g_free(message);

    /* A long message may have been cut inside a character. */
    const char *valid_end = NULL;
    if (!g_utf8_validate(error->message, -1, &valid_end) &&
        valid_end + 4 >= error->message + sizeof error->message)
        error->message[valid_end - error->message] = '\0';
}

const char *pz_version(void) {
    return PZ_VERSION;
}
