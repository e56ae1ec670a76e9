/* Which devices there are, and which of them the option "devices" means.
 * `backends` ends with NULL. The first is the processor's; where two see one card, the earlier gets it. */
#ifndef PZ_ENGINE_DEVICES_H
#define PZ_ENGINE_DEVICES_H

#include "engine/backend.h"

/* What a back end lists, or why it lists nothing. */
typedef struct {
    const pz_backend *backend;
    GArray *devices; /* of pz_device */
    pz_error error;
} pz_listing;

/* One pz_listing for each back end. */
GArray *pz_list_devices(const pz_backend *const *backends, const pz_options *options);
/* Whether two devices of one machine are known to be the same card. */
bool pz_same_card(const pz_device *a, const pz_device *b);
/* Why "auto" passes over one of the listed devices, or NULL if it uses it. */
const char *pz_auto_skips(const GArray *listings, const pz_device *device);

/* The pz_device of each that the option names: none under "auto". */
GArray *pz_named_devices(const pz_backend *const *backends, const pz_options *options, pz_error *error);

/* Those that "auto" uses. This loads every driver. */
GArray *pz_automatic_devices(const pz_backend *const *backends, const pz_options *options);

/* Those that work begins with: the named ones, or only the processor, with `more_later` set; or in a cluster,
 * all that its processes have shared out. */
GArray *pz_first_devices(const pz_backend *const *backends, const pz_options *options, bool *more_later,
                         pz_error *error);

#endif
