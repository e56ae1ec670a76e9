#include "engine/devices.h"

#include <limits.h>
#include <string.h>

#include "base/error.h"

static void listing_clear(void *listing) {
    g_array_unref(((pz_listing *)listing)->devices);
}

GArray *pz_list_devices(const pz_backend *const *backends, const pz_options *options) {
    GArray *listings = g_array_new(FALSE, FALSE, sizeof(pz_listing));
    g_array_set_clear_func(listings, listing_clear);
    for (; *backends; backends++) {
        pz_listing listing = {.backend = *backends, .devices = g_array_new(FALSE, FALSE, sizeof(pz_device))};
        listing.backend->list(options, listing.devices, &listing.error);
        g_array_append_val(listings, listing);
    }
    return listings;
}

bool pz_same_card(const pz_device *a, const pz_device *b) {
    if (a->uuid[0] && b->uuid[0])
        return strcmp(a->uuid, b->uuid) == 0;
    return a->pci[0] && strcmp(a->pci, b->pci) == 0;
}

const char *pz_auto_skips(const GArray *listings, const pz_device *device) {
    const pz_listing *listing = &g_array_index(listings, pz_listing, 0);
    if (device->unusable[0])
        return device->unusable;
    if (device->is_host && device->backend != listing->backend)
        return "it is the processor that the CPU threads use";
    for (; listing->backend != device->backend; listing++)
        for (guint d = 0; d < listing->devices->len; d++) {
            const pz_device *earlier = &g_array_index(listing->devices, pz_device, d);
            if (!earlier->unusable[0] && pz_same_card(earlier, device))
                return "another back end drives the same card";
        }
    return NULL;
}

static bool holds(const GArray *devices, const pz_device *device) {
    for (guint d = 0; d < devices->len; d++) {
        const pz_device *held = &g_array_index(devices, pz_device, d);
        if (held->backend == device->backend && held->index == device->index)
            return true;
    }
    return false;
}

static const pz_backend *backend_named(const pz_backend *const *backends, const char *name, pz_error *error) {
    g_autoptr(GString) known = g_string_new("auto, or a list of ");
    for (; *backends; backends++) {
        if (g_ascii_strcasecmp((*backends)->name, name) == 0)
            return *backends;
        g_string_append_printf(known, "%s, ", (*backends)->name);
    }
    pz_set_error(error, PZ_BAD_INPUT, "--devices: '%s' is no back end; give %seach with an optional :NUMBER",
                 name, known->str);
    return NULL;
}

/* Adds what one entry such as "cuda" or "opencl:1" names. */
static bool add_named(GArray *devices, const pz_backend *const *backends, const pz_options *options,
                      const char *entry, pz_error *error) {
    g_auto(GStrv) words = g_strsplit(entry, ":", 2);
    const pz_backend *backend = backend_named(backends, words[0] ? words[0] : "", error);
    gint64 only = -1;
    if (!backend)
        return false;
    if (words[1] && !g_ascii_string_to_signed(words[1], 10, 0, INT_MAX, &only, NULL))
        return pz_fail(error, PZ_BAD_INPUT, "--devices: in '%s', '%s' is no device number", entry, words[1]);

    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(pz_device));
    pz_error cause = {0};
    if (!backend->list(options, listed, &cause))
        return pz_fail(error, PZ_BAD_INPUT, "--devices: there is no %s device: %s", backend->name,
                       cause.message);
    if (only >= listed->len)
        return pz_fail(error, PZ_BAD_INPUT, "--devices: there is no %s; the last is %s:%u", entry,
                       backend->name, listed->len - 1);
    for (guint d = 0; d < listed->len; d++)
        if ((only < 0 || only == d) && !holds(devices, &g_array_index(listed, pz_device, d)))
            g_array_append_vals(devices, &g_array_index(listed, pz_device, d), 1);
    return true;
}

GArray *pz_named_devices(const pz_backend *const *backends, const pz_options *options, pz_error *error) {
    g_autoptr(GArray) devices = g_array_new(FALSE, FALSE, sizeof(pz_device));
    bool automatic = !options->devices || g_ascii_strcasecmp(options->devices, "auto") == 0;
    g_auto(GStrv) entries = g_strsplit(automatic ? "" : options->devices, ",", -1);
    for (char **entry = entries; *entry; entry++)
        if (!add_named(devices, backends, options, g_strstrip(*entry), error))
            return NULL;
    return g_steal_pointer(&devices);
}

GArray *pz_automatic_devices(const pz_backend *const *backends, const pz_options *options) {
    g_autoptr(GArray) listings = pz_list_devices(backends, options);
    GArray *devices = g_array_new(FALSE, FALSE, sizeof(pz_device));
    for (guint b = 0; b < listings->len; b++) {
        const GArray *listed = g_array_index(listings, pz_listing, b).devices;
        for (guint d = 0; d < listed->len; d++)
            if (!pz_auto_skips(listings, &g_array_index(listed, pz_device, d)))
                g_array_append_vals(devices, &g_array_index(listed, pz_device, d), 1);
    }
    return devices;
}

GArray *pz_first_devices(const pz_backend *const *backends, const pz_options *options, bool *more_later,
                         pz_error *error) {
    g_autoptr(GArray) shared = g_array_new(FALSE, FALSE, sizeof(pz_device));
    *more_later = false;
    for (const pz_backend *const *backend = backends + 1; *backend; backend++)
        if ((*backend)->gather && !(*backend)->gather(backends, options, shared, error))
            return NULL;
    if (shared->len > 0)
        return g_steal_pointer(&shared);

    g_autoptr(GArray) devices = pz_named_devices(backends, options, error);
    *more_later = devices && devices->len == 0;
    if (*more_later && !backends[0]->list(options, devices, error))
        return NULL;
    return g_steal_pointer(&devices);
}
