/* How ranks share out processors and cards, in layouts that one machine cannot show. */
#include "backend/mpi/share.h"

enum { CPU, CUDA, OPENCL };

static void test_threads(void) {
    const pz_place places[] = {{"a", "all", "", 8},  {"a", "all", "", 8}, {"a", "all", "", 8},
                               {"b", "all", "", 8},  {"c", "low", "", 4}, {"c", "high", "", 4},
                               {"d", "core", "", 1}, {"d", "core", "", 1}};
    const int expected[] = {2, 3, 3, 8, 4, 4, 1, 1};
    for (int rank = 0; rank < (int)G_N_ELEMENTS(places); rank++)
        g_assert_cmpint(pz_share_threads(places, G_N_ELEMENTS(places), rank), ==, expected[rank]);
}

/* Ranks 0 and 1 are on one node, and rank 2 is on another. `expected` lists rank/back end:index. */
static void check(const pz_sighting *seen, size_t count, const char *expected) {
    const pz_place places[] = {{"a"}, {"a"}, {"b"}};
    g_autoptr(GArray) all = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *seen), seen, count);
    g_autoptr(GArray) kept = pz_share_cards(places, G_N_ELEMENTS(places), all);
    g_autoptr(GString) found = g_string_new("");
    for (guint s = 0; s < kept->len; s++) {
        const pz_sighting *one = &g_array_index(kept, pz_sighting, s);
        g_string_append_printf(found, "%s%d/%d:%d", s ? " " : "", one->rank, one->backend, one->device.index);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_all_see_all(void) {
    pz_sighting seen[15];
    for (int s = 0; s < 15; s++) {
        seen[s] = (pz_sighting){s / 5, s % 5 ? CUDA : CPU, {.index = MAX(s % 5 - 1, 0)}};
        g_snprintf(seen[s].device.pci, sizeof seen[s].device.pci, "0000:0%d:00", s % 5);
    }
    check(seen, 15, "0/0:0 0/1:0 0/1:2 1/0:0 1/1:1 1/1:3 2/0:0 2/1:0 2/1:1 2/1:2 2/1:3");
}

/* Each rank calls its own card number 0. Slices of one card have one address. */
static void test_masked(void) {
    const pz_sighting seen[] = {{0, CUDA, {.uuid = "aa", .pci = "0000:01:00"}},
                                {1, CUDA, {.uuid = "bb", .pci = "0000:01:00"}}};
    check(seen, G_N_ELEMENTS(seen), "0/1:0 1/1:0");
}

static void test_masked_from_cuda_only(void) {
    const pz_sighting seen[] = {{0, CUDA, {.uuid = "bb"}},
                                {0, OPENCL, {.uuid = "aa"}},
                                {0, OPENCL, {.index = 2, .uuid = "cc"}},
                                {1, CUDA, {.uuid = "aa"}},
                                {1, CUDA, {.index = 1, .uuid = "cc"}},
                                {1, OPENCL, {.index = 1, .uuid = "bb"}}};
    check(seen, G_N_ELEMENTS(seen), "0/1:0 1/1:0 1/1:1");
}

static void test_no_identity(void) {
    const pz_sighting seen[] = {{0, OPENCL}, {1, OPENCL}, {2, OPENCL}};
    check(seen, G_N_ELEMENTS(seen), "0/2:0 2/2:0");
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/share/threads", test_threads);
    g_test_add_func("/share/all-see-all", test_all_see_all);
    g_test_add_func("/share/masked", test_masked);
    g_test_add_func("/share/masked-from-cuda-only", test_masked_from_cuda_only);
    g_test_add_func("/share/no-identity", test_no_identity);
    return g_test_run();
}
