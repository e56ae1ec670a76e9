#include <png.h>

#include "fixture.h"

enum { WIDTH = 24, HEIGHT = 18, AREA = 10 * 7 };

/* Paints the pixels of the one rectangle that these tests outline. */
static grid *mask_of(int channels, const int *outside, const int *inside) {
    grid *mask = grid_new(WIDTH, HEIGHT, channels, 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(grid_at(mask, x, y), x >= 3 && x < 13 && y >= 5 && y < 12 ? inside : outside,
                   channels * sizeof(int));
    return mask;
}

static outcome *extract_with(const grid *mask, int bits, const char *options) {
    write_noise("image.png", WIDTH, HEIGHT);
    write_png("mask.png", mask, bits);
    return extract_pair("image.png", "mask.png", options);
}

static void spellings(void) {
    static const struct {
        int channels, bits, outside[4], inside[4];
    } masks[] = {{1, 8, {0}, {255}},
                 {1, 8, {0}, {1}},
                 {1, 16, {0}, {256}},
                 {2, 8, {0, 255}, {1, 255}},
                 {3, 8, {0, 0, 0}, {0, 0, 1}},
                 {4, 8, {0, 0, 0, 0}, {255, 255, 255, 255}},
                 {4, 8, {0, 0, 0, 255}, {255, 0, 0, 255}},
                 {4, 8, {0, 0, 0, 0}, {255, 255, 255, 0}},
                 {4, 8, {255, 255, 255, 0}, {255, 0, 0, 90}},
                 {4, 8, {255, 255, 255, 0}, {0, 0, 0, 255}},
                 {4, 8, {0, 0, 0, 0}, {0, 0, 0, 255}}};
    g_autofree char *first = NULL;
    for (size_t m = 0; m < G_N_ELEMENTS(masks); m++) {
        g_autoptr(grid) mask = mask_of(masks[m].channels, masks[m].outside, masks[m].inside);
        g_autoptr(outcome) result = extract_with(mask, masks[m].bits, "size");
        g_assert_cmpfloat(cell(result->csv, "a", "AREA_px"), ==, AREA);
        first = first ? first : g_strdup(result->csv);
        g_assert_cmpstr(result->csv, ==, first);
    }
}

static void full_and_empty(void) {
    g_autoptr(grid) full = grid_new(WIDTH, HEIGHT, 1, 255), empty = grid_new(WIDTH, HEIGHT, 1, 0);
    g_autoptr(outcome) all = extract_with(full, 8, "size"), none = extract_with(empty, 8, "");
    g_assert_cmpfloat(cell(all->csv, "a", "AREA_px"), ==, WIDTH * HEIGHT);
    g_assert_cmpstr(all->notices->str, ==, "");
    assert_holds(none->notices->str, "Case 'a' is left out (cases.csv, line 2): mask mask.png: it is empty");
    g_assert_cmpint(none->error.status, ==, PZ_BAD_INPUT);
}

static void black_on_white(void) {
    g_autoptr(grid) mask = mask_of(1, (int[]){255}, (int[]){0});
    g_autoptr(outcome) opaque = extract_with(mask, 8, "size");
    g_assert_cmpfloat(cell(opaque->csv, "a", "AREA_px"), ==, WIDTH * HEIGHT - AREA);
    assert_holds(opaque->notices->str, "These masks may be inverted");

    /* After the header comes a chunk that makes white transparent. */
    enum { HEADER = 33 };
    g_autofree char *bytes = NULL;
    size_t size = 0;
    g_assert_true(g_file_get_contents("mask.png", &bytes, &size, NULL));
    g_autoptr(GString) keyed = g_string_new_len(bytes, (gssize)size);
    g_string_insert_len(keyed, HEADER, "\0\0\0\2tRNS\0\xff\x5b\x91\x22\xb5", 14);
    write_bytes("mask.png", keyed->str, keyed->len);
    g_autoptr(outcome) clear = extract_pair("image.png", "mask.png", "size");
    g_assert_cmpfloat(cell(clear->csv, "a", "AREA_px"), ==, AREA);
    g_assert_cmpstr(clear->notices->str, ==, "");
}

static void wrong_size(void) {
    g_autoptr(grid) row_short = grid_new(WIDTH, HEIGHT - 1, 1, 1), turned = grid_new(HEIGHT, WIDTH, 1, 1);
    g_autoptr(outcome) one = extract_with(row_short, 8, ""), other = extract_with(turned, 8, "");
    assert_holds(one->notices->str, "it is 24 x 17 pixels and the image is 24 x 18.\n");
    assert_holds(other->notices->str, "it is 18 x 24 pixels and the image is 24 x 18; it may be transposed");
}

static void several_labels(void) {
    g_autoptr(grid) mask = mask_of(1, (int[]){0}, (int[]){2});
    grid_fill(mask, 13, 5, 4, 7, 7);
    g_autoptr(outcome) unsure = extract_with(mask, 8, ""), absent = extract_with(mask, 8, "mask-label=3");
    assert_holds(unsure->notices->str, "several values besides 0 (2, 7)");
    assert_holds(absent->notices->str, "no pixel has the label '3'; it has 2, 7");
    g_autoptr(outcome) by_row = extract_list(
        "case,image,mask,mask_label\na,image.png,mask.png,7\nb,image.png,mask.png,\n", "size mask-label=2");
    g_assert_cmpfloat(cell(by_row->csv, "a", "AREA_px"), ==, 28);
    g_assert_cmpfloat(cell(by_row->csv, "b", "AREA_px"), ==, AREA);

    g_autoptr(outcome) all = extract_with(mask, 8, "mask-label=all");
    grid_fill(mask, 13, 5, 4, 7, 2);
    g_autoptr(outcome) merged = extract_with(mask, 8, "");
    g_assert_nonnull(all->csv);
    g_assert_cmpstr(all->csv, ==, merged->csv);
}

static void colours(void) {
    g_autoptr(grid) mask = mask_of(3, (int[]){0, 128, 0}, (int[]){255, 0, 0});
    g_autoptr(outcome) unsure = extract_with(mask, 8, ""),
                       red = extract_with(mask, 8, "size mask-label=#ff0000");
    assert_holds(unsure->notices->str, "(#008000, #ff0000)");
    g_assert_cmpfloat(cell(red->csv, "a", "AREA_px"), ==, AREA);
}

/* A palette of labels is read by index, and one of white and black by what it shows. */
static void palettes(void) {
    static const uint8_t entries[2][9] = {{0, 0, 0, 128, 0, 0, 0, 128, 0}, {255, 255, 255, 0, 0, 0, 0, 0, 0}};
    write_noise("image.png", WIDTH, HEIGHT);
    for (int grey = 0; grey < 2; grey++) {
        g_autoptr(grid) mask = mask_of(1, (int[]){1}, (int[]){grey ? 0 : 2});
        g_autofree void *indices = grid_pack(mask, 8);
        png_image png = {NULL,   PNG_IMAGE_VERSION,       WIDTH,
                         HEIGHT, PNG_FORMAT_RGB_COLORMAP, .colormap_entries = 3};
        g_assert_true(png_image_write_to_file(&png, "mask.png", false, indices, 0, entries[grey]));
        g_autoptr(outcome) result =
            extract_pair("image.png", "mask.png", grey ? "size" : "size mask-label=2");
        g_assert_cmpfloat(cell(result->csv, "a", "AREA_px"), ==, AREA);
    }
}

static void soft_edges(void) {
    g_autoptr(grid) mask = mask_of(1, (int[]){0}, (int[]){255}), ripple = grid_noise(WIDTH, HEIGHT, 1, 12);
    for (size_t p = 0; p < grid_samples(mask); p++)
        mask->value[p] = ABS(mask->value[p] - ripple->value[p]);
    g_autoptr(outcome) result = extract_with(mask, 8, "size");
    g_assert_cmpfloat(cell(result->csv, "a", "AREA_px"), ==, AREA);
    assert_holds(result->notices->str, "cut at half their height: 'a'");

    g_autoptr(outcome) swapped = extract_pair("mask.png", "image.png", "");
    assert_holds(swapped->notices->str, "several values");
}

static void overlay(void) {
    g_autoptr(grid) mask = mask_of(1, (int[]){0}, (int[]){1}), image = grid_noise(WIDTH, HEIGHT, 1, 255);
    g_autoptr(outcome) result = extract_with(mask, 8, "overlays=new/folder save-masks=new");
    g_assert_nonnull(result->csv);
    g_autoptr(grid) expected = grid_new(WIDTH, HEIGHT, 3, 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            bool border = *grid_at(mask, x, y) && (x == 3 || x == 12 || y == 5 || y == 11);
            for (int c = 0; c < 3; c++)
                grid_at(expected, x, y)[c] = border ? 255 * (c == 1) : *grid_at(image, x, y);
            *grid_at(mask, x, y) *= 255;
        }
    g_auto(pz_picture) drawn = read_picture("new/folder/a_overlay.png");
    g_autofree void *packed = grid_pack(expected, 8);
    g_assert_cmpmem(drawn.pixels, pz_picture_size(&drawn), packed, grid_samples(expected));
    assert_decodes("new/a_region.png", mask);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test("/masks/spellings", spellings);
    add_test("/masks/full-and-empty", full_and_empty);
    add_test("/masks/black-on-white", black_on_white);
    add_test("/masks/wrong-size", wrong_size);
    add_test("/masks/several-labels", several_labels);
    add_test("/masks/colours", colours);
    add_test("/masks/palettes", palettes);
    add_test("/masks/soft-edges", soft_edges);
    add_test("/masks/overlay", overlay);
    return g_test_run();
}
