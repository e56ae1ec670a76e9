#ifndef PZ_BASE_OBSERVER_H
#define PZ_BASE_OBSERVER_H

#include <glib.h>

#include "parzen.h"

/* In both, `observer` may be NULL. */
void pz_notify(const pz_observer *observer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Fails with PZ_INTERRUPTED when the observer wants the work stopped. */
bool pz_report_progress(const pz_observer *observer, const pz_progress *progress, pz_error *error);

/* Seconds on a clock that never steps back. */
double pz_now(void);

#endif
