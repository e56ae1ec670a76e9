/* What a program that a test ran left behind. */
#ifndef PZ_TESTS_RUN_H
#define PZ_TESTS_RUN_H

#include <glib.h>

typedef struct {
    int status;
    char *out, *err;
} run;

static inline void run_clear(run *done) {
    g_free(done->out);
    g_free(done->err);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run, run_clear)

#endif
