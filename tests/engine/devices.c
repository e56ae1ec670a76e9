/* Which devices are used, with made-up back ends that stand for a machine with one card seen twice. */
#include <string.h>

#include "backend/backends.h"
#include "engine/pool.h"

static const pz_backend first_api, second_api;
static atomic_int times_listed;

static void add(GArray *devices, const pz_backend *backend, int index, const char *uuid, const char *pci,
                bool is_host) {
    pz_device device = {.backend = backend, .index = index, .is_host = is_host, .lanes = 1};
    g_strlcpy(device.uuid, uuid, sizeof device.uuid);
    g_strlcpy(device.pci, pci, sizeof device.pci);
    g_array_append_val(devices, device);
}

static bool list_first(const pz_options *options G_GNUC_UNUSED, GArray *devices,
                       pz_error *error G_GNUC_UNUSED) {
    times_listed++;
    add(devices, &first_api, 0, "aa", "0000:01:00", false);
    add(devices, &first_api, 1, "bb", "0000:02:00", false);
    return true;
}

static bool list_second(const pz_options *options G_GNUC_UNUSED, GArray *devices,
                        pz_error *error G_GNUC_UNUSED) {
    add(devices, &second_api, 0, "", "", true);
    add(devices, &second_api, 1, "aa", "", false);
    add(devices, &second_api, 2, "", "0000:02:00", false);
    add(devices, &second_api, 3, "cc", "0000:03:00", false);
    return true;
}

static void *open_device(const pz_device *device, const pz_options *options G_GNUC_UNUSED,
                         pz_error *error G_GNUC_UNUSED) {
    return g_memdup2(device, sizeof *device);
}

static const pz_backend first_api = {
    .name = "first", .list = list_first, .open = open_device, .close = g_free};
static const pz_backend second_api = {
    .name = "second", .list = list_second, .open = open_device, .close = g_free};
static const pz_backend *const backends[] = {&pz_cpu_backend, &first_api, &second_api, NULL};

static char *names_of(const GArray *devices) {
    GString *names = g_string_new("");
    for (guint d = 0; d < devices->len; d++) {
        const pz_device *device = &g_array_index(devices, pz_device, d);
        g_string_append_printf(names, "%s:%d ", device->backend->name, device->index);
    }
    return g_string_free(names, FALSE);
}

static void test_auto_takes_each_card_once(void) {
    g_autoptr(pz_options) options = pz_options_new();
    g_autoptr(GArray) devices = pz_automatic_devices(backends, options);
    g_autofree char *names = names_of(devices);
    g_assert_cmpstr(names, ==, "cpu:0 first:0 first:1 second:3 ");
}

static void test_naming(void) {
    static const char *const cases[][2] = {
        {"second:2, CPU,first,first:0", "second:2 cpu:0 first:0 first:1 "},
        {"first:2", "--devices: there is no first:2; the last is first:1"},
        {"first:x", "--devices: in 'first:x', 'x' is no device number"},
        {"cpu,gpu", "--devices: 'gpu' is no back end"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_autoptr(pz_options) options = pz_options_new();
        pz_options_set(options, "devices", cases[c][0], NULL);
        pz_error error = {0};
        g_autoptr(GArray) devices = pz_named_devices(backends, options, &error);
        g_autofree char *outcome = devices ? names_of(devices) : g_strdup(error.message);
        g_assert_true(g_str_has_prefix(outcome, cases[c][1]));
    }
}

static void test_drivers_wait_for_long_work(void) {
    g_autoptr(pz_options) options = pz_options_new();
    times_listed = 0;
    g_autoptr(pz_pool) pool = pz_pool_new(backends, options, NULL);
    pz_pool_update(pool, 0.1, 0.3, NULL);
    g_usleep(50000);
    g_assert_cmpint(times_listed, ==, 0);
    for (pz_pool_update(pool, 0.1, 0.4, NULL); !pz_pool_worker(pool, 3); pz_pool_update(pool, 0, 0, NULL))
        g_usleep(1000);
    g_assert_cmpint(times_listed, ==, 1);
    g_assert_null(pz_pool_worker(pool, 4));
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/devices/auto", test_auto_takes_each_card_once);
    g_test_add_func("/devices/naming", test_naming);
    g_test_add_func("/devices/late-drivers", test_drivers_wait_for_long_work);
    return g_test_run();
}
