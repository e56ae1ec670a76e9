#include "engine/space.h"

#include <string.h>

/* Counts the subsets in some blocks, and fails on one that was seen before. */
static uint64_t visit(const pz_space *space, const pz_sheet *sheet, uint64_t first, uint64_t end,
                      GHashTable *seen) {
    uint64_t count = 0;
    for (pz_patch patch; pz_space_next_patch(space, sheet, &first, end, &patch);)
        for (uint64_t cell = 0; cell < patch.rows * patch.columns; cell++) {
            int features[PZ_MAX_SIZE];
            int size = pz_space_subset(space, sheet, patch.row + cell / patch.columns,
                                       patch.column + cell % patch.columns, features);
            bool rising = true;
            for (int q = 1; q < size; q++)
                rising &= features[q - 1] < features[q];
            if (!rising || size < sheet->min_size || size > sheet->max_size)
                continue;
            g_assert_true(g_hash_table_add(seen, g_bytes_new(features, size * sizeof(int))));
            count++;
        }
    return count;
}

static void test_each_subset_once(void) {
    static const int shapes[][4] = {{1, 1, 1, 10},    {5, 0, 5, 10},  {14, 1, 14, 300},
                                    {15, 6, 9, 2000}, {24, 1, 4, 50}, {2100, 1, 1, 50}};
    for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
        pz_space *space = pz_space_new(shapes[s][0], shapes[s][1], shapes[s][2], shapes[s][3]);
        g_autoptr(GHashTable) seen =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
        for (const pz_sheet *sheet = space->sheets; sheet < space->sheets + space->sheet_count; sheet++)
            for (uint64_t first = sheet->first_block, last = first + sheet->blocks; first < last;
                 first += 3) {
                uint64_t end = MIN(first + 3, last);
                g_assert_cmpuint(visit(space, sheet, first, end, seen), ==,
                                 pz_space_subsets_in(space, sheet, first, end));
            }
        g_assert_cmpuint(g_hash_table_size(seen), ==, space->subsets);
        pz_space_free(space);
    }
}

static void test_blocks_add_up(void) {
    pz_space *space = pz_space_new(80, 1, 6, 62);
    uint64_t total = 0;
    for (const pz_sheet *sheet = space->sheets; sheet < space->sheets + space->sheet_count; sheet++)
        total += pz_space_subsets_in(space, sheet, sheet->first_block, sheet->first_block + sheet->blocks);
    g_assert_cmpuint(total, ==, 326207196);
    pz_space_free(space);
    g_assert_cmpuint(pz_count_subsets(300, 1, 20), ==, PZ_MAX_SUBSETS + 1);
}

static void test_stepping_matches_numbering(void) {
    pz_space *space = pz_space_new(16, 1, 16, 50);
    pz_family families[] = {space->sheets[0].rows, space->sheets[0].columns};
    for (int f = 0; f < 2; f++) {
        pz_half stepped, numbered;
        pz_half_at(space, families[f], 0, &stepped);
        for (uint64_t rank = 1; rank < 256; rank++) {
            pz_half_next(families[f], &stepped);
            pz_half_at(space, families[f], rank, &numbered);
            g_assert_cmpmem(stepped.feature, stepped.size * sizeof(int), numbered.feature,
                            numbered.size * sizeof(int));
        }
    }
    pz_space_free(space);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/space/each-subset-once", test_each_subset_once);
    g_test_add_func("/space/blocks-add-up", test_blocks_add_up);
    g_test_add_func("/space/stepping", test_stepping_matches_numbering);
    return g_test_run();
}
