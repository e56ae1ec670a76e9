#include "base/grid.h"
#include "report/json.h"
#include "report/result.h"
#include "search/search.h"

enum { FORMAT = 1 };

static char *devices_json(const GArray *listings) {
    GString *out = pz_json_begin(FORMAT);
    json_t *absent = json_object();
    pz_json_open_list(out, "devices");
    for (guint b = 0; b < listings->len; b++) {
        const pz_listing *listing = &g_array_index(listings, pz_listing, b);
        if (listing->devices->len == 0)
            json_object_set_new(absent, listing->backend->name, pz_json_text(listing->error.message));
        for (guint d = 0; d < listing->devices->len; d++) {
            const pz_device *device = &g_array_index(listing->devices, pz_device, d);
            const char *skipped = pz_auto_skips(listings, device);
            pz_json_item(out, json_pack("{ss si so so sb sb so*}", "backend", listing->backend->name, "index",
                                        device->index, "name", pz_json_text(device->name), "detail",
                                        pz_json_text(device->detail), "usable", !device->unusable[0], "auto",
                                        !skipped, "why_not", skipped ? pz_json_text(skipped) : NULL));
        }
    }
    pz_json_close_list(out);
    pz_json_member(out, "absent", absent);
    return pz_json_end(out);
}

static void add_row(pz_grid *grid, const char *label, const char *name, const char *why_not) {
    g_autofree char *use = why_not ? g_strconcat("no: ", why_not, NULL) : g_strdup("yes");
    pz_grid_text(grid, label);
    pz_grid_text(grid, name);
    pz_grid_text(grid, use);
    pz_grid_end_row(grid);
}

char *pz_devices_report(const pz_options *options, pz_format format) {
    g_autoptr(GArray) listings = pz_list_devices(pz_backends, options);
    if (format == PZ_FORMAT_JSON)
        return devices_json(listings);
    g_autoptr(pz_grid) grid = pz_grid_new();
    pz_grid_titles(grid, "device|name|used by default");
    for (guint b = 0; b < listings->len; b++) {
        const pz_listing *listing = &g_array_index(listings, pz_listing, b);
        if (listing->devices->len == 0)
            add_row(grid, listing->backend->name, "none", listing->error.message);
        for (guint d = 0; d < listing->devices->len; d++) {
            const pz_device *device = &g_array_index(listing->devices, pz_device, d);
            g_autofree char *label = g_strdup_printf("%s:%d", listing->backend->name, device->index);
            g_autofree char *name = g_strdup_printf("%s (%s)", device->name, device->detail);
            add_row(grid, label, name, pz_auto_skips(listings, device));
        }
    }
    if (format == PZ_FORMAT_CSV)
        return pz_csv_of(grid);
    GString *out = g_string_new("");
    pz_grid_print(grid, out);
    return g_string_free(out, FALSE);
}
