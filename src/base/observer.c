#include "base/observer.h"

#include "base/error.h"

void pz_notify(const pz_observer *observer, const char *format, ...) {
    if (!observer || !observer->notice)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    observer->notice(observer->context, text);
}

bool pz_report_progress(const pz_observer *observer, const pz_progress *progress, pz_error *error) {
    return !observer || !observer->progress || observer->progress(observer->context, progress) ||
           pz_fail(error, PZ_INTERRUPTED, "interrupted");
}

double pz_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
