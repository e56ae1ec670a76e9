#include "fixture.h"
#include "image/watershed.h"

enum { SIDE = 120 };
static const int EOSIN[3] = {235, 180, 205}, GLASS[3] = {252, 252, 252}, NUCLEUS[3] = {80, 45, 130};

static void draw_ellipse(grid *image, double cx, double cy, double rx, double ry, const int *colour) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (pow((x - cx) / rx, 2) + pow((y - cy) / ry, 2) <= 1)
                memcpy(grid_at(image, x, y), colour, image->channels * sizeof(int));
}

static grid *slide(const int *background) {
    grid *image = grid_new(SIDE, SIDE, 3, 0);
    draw_ellipse(image, 0, 0, 1e6, 1e6, background);
    return image;
}

static outcome *find_in(const grid *image, const char *options) {
    g_autoptr(grid) grainy = grid_noise(SIDE, SIDE, 3, 12);
    for (size_t s = 0; s < grid_samples(image); s++)
        grainy->value[s] = image->value[s] - grainy->value[s];
    write_png("image.png", grainy, 8);
    g_autofree char *all = g_strconcat("nuclei size", *options ? " " : "", options, NULL);
    return extract_list("case,image\na,image.png\n", all);
}

/* Discs whose centres are from 1.6 to 1.9 radii apart, turned at random, on tissue and on glass. */
static void clumps(void) {
    static const struct {
        int count;
        double at[5][2];
    } shapes[] = {{1, {{0, 0}}},
                  {2, {{-0.5, 0}, {0.5, 0}}},
                  {3, {{-0.5, -0.29}, {0.5, -0.29}, {0, 0.576}}},
                  {4, {{-1.5, 0}, {-0.5, 0}, {0.5, 0}, {1.5, 0}}},
                  {4, {{-0.53, -0.53}, {0.53, -0.53}, {-0.53, 0.53}, {0.53, 0.53}}},
                  {5, {{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t trial = 0; trial < 4 * G_N_ELEMENTS(shapes); trial++) {
        double radius = g_rand_double_range(random, 11, 14), turn = g_rand_double_range(random, 0, 2 * G_PI);
        double apart = radius * g_rand_double_range(random, 1.6, 1.9), c = apart * cos(turn),
               s = apart * sin(turn);
        g_autoptr(grid) image = slide(trial % 2 ? EOSIN : GLASS);
        for (int n = 0; n < shapes[trial / 4].count; n++) {
            const double *at = shapes[trial / 4].at[n];
            draw_ellipse(image, 60 + c * at[0] - s * at[1], 60 + s * at[0] + c * at[1], radius, radius,
                         NUCLEUS);
        }
        g_autoptr(outcome) result = find_in(image, "");
        g_assert_cmpint((int)cell(result->csv, "a", "NUCLEI"), ==, shapes[trial / 4].count);
    }
}

static void clean_up(void) {
    g_autoptr(grid) image = slide(EOSIN);
    draw_ellipse(image, 40, 25, 28, 9, NUCLEUS); /* long, and still one */
    draw_ellipse(image, 40, 80, 14, 14, NUCLEUS);
    draw_ellipse(image, 41, 80, 6, 6, EOSIN);       /* with a pale middle */
    draw_ellipse(image, 90, 60, 3, 3, NUCLEUS);     /* a speck */
    draw_ellipse(image, 118, 100, 12, 12, NUCLEUS); /* cut by the edge */
    g_autoptr(outcome) result = find_in(image, "save-masks=."), all = find_in(image, "edge-nuclei=keep");
    g_assert_cmpfloat(cell(result->csv, "a", "NUCLEI"), ==, 2);
    g_assert_cmpfloat_with_epsilon(cell(result->csv, "a", "AREA_mean"), G_PI * (28 * 9 + 14 * 14) / 2, 20);
    g_assert_cmpfloat(cell(all->csv, "a", "NUCLEI"), ==, 3);
    assert_close(cell(result->csv, "a", "CROWDING"), 3e6 / SIDE / SIDE);

    g_autoptr(outcome) again = extract_pair("image.png", "a_nuclei.png", "nuclei");
    assert_close(cell(again->csv, "a", "ROUND_sd"), cell(result->csv, "a", "ROUND_sd"));
}

static void none(void) {
    for (int tissue = 0; tissue < 2; tissue++) {
        g_autoptr(grid) image = slide(GLASS);
        if (tissue)
            draw_ellipse(image, 60, 60, 40, 30, EOSIN);
        g_autoptr(outcome) result = find_in(image, "");
        assert_holds(result->notices->str, "no nuclei were found");
    }
}

/* Two rectangles that touch, told apart by their numbers, and an L. The L's values are scikit-image's. */
static void given_shapes(void) {
    g_autoptr(grid) image = slide(NUCLEUS), mask = grid_new(SIDE, SIDE, 1, 0);
    write_png("image.png", image, 8);
    grid_fill(mask, 0, 10, 10, 6, 300);
    grid_fill(mask, 10, 10, 20, 6, 7);
    write_png("mask.png", mask, 16);
    g_autoptr(outcome) two = extract_pair("image.png", "mask.png", "nuclei");
    g_auto(GStrv) cells = g_strsplit_set(two->csv, ",\n", -1);
    g_assert_cmpuint(g_strv_length(cells), ==, 2 * 21 + 1);
    assert_close(cell(two->csv, "a", "AREA_mean"), 90);
    assert_close(cell(two->csv, "a", "AREA_sd"), 30);
    assert_close(cell(two->csv, "a", "PERIM_mean"), (28 + 48) / 2.0);
    assert_close(cell(two->csv, "a", "ROUND_mean"), 2 * G_PI * (60.0 / 28 / 28 + 120.0 / 48 / 48));
    assert_close(cell(two->csv, "a", "ECC_mean"), (sqrt(1 - 35.0 / 99) + sqrt(1 - 35.0 / 399)) / 2);
    assert_close(cell(two->csv, "a", "CONCAV_mean"), 0);
    assert_close(cell(two->csv, "a", "NEAR_mean"), 15);
    assert_close(cell(two->csv, "a", "ENERGY_mean"), 1);
    assert_close(cell(two->csv, "a", "INERTIA_mean"), 0);
    g_assert_cmpfloat_with_epsilon(cell(two->csv, "a", "OD_mean"), 0.7197, 1e-4);

    grid_fill(mask, 0, 0, SIDE, SIDE, 0);
    grid_fill(mask, 20, 20, 13, 4, 255);
    grid_fill(mask, 20, 20, 5, 11, 255);
    write_png("mask.png", mask, 8);
    g_autoptr(outcome) one = extract_pair("image.png", "mask.png", "nuclei");
    assert_close(cell(one->csv, "a", "PERIM_mean"), 43.4142135624);
    assert_close(cell(one->csv, "a", "ECC_mean"), 0.811276104919);
    assert_close(cell(one->csv, "a", "CONCAV_mean"), 1 - 87.0 / 112);
    g_assert_true(isnan(cell(one->csv, "a", "NEAR_mean")));
}

/* A nucleus's texture is that of the same pixels as a region. */
static void given_texture(void) {
    static const char *const names[][2] = {{"CHROM_mean", "SD"},           {"ENERGY_mean", "ASM_mean"},
                                           {"INERTIA_mean", "CONTR_mean"}, {"ENTR_mean", "ENTR_mean"},
                                           {"COR_mean", "COR_mean"},       {"SRE_mean", "SRE_mean"},
                                           {"LRE_mean", "LRE_mean"}};
    g_autoptr(grid) image = grid_noise(SIDE, SIDE, 3, 255), mask = grid_new(SIDE, SIDE, 1, 0);
    draw_ellipse(mask, 50, 60, 15, 9, (int[]){1});
    write_png("image.png", image, 8);
    write_png("mask.png", mask, 8);
    g_autoptr(outcome) nucleus = extract_pair("image.png", "mask.png", "nuclei");
    g_autoptr(outcome) region = extract_pair("image.png", "mask.png", "");
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
        assert_close(cell(nucleus->csv, "a", names[n][0]), cell(region->csv, "a", names[n][1]));
}

static void distances(void) {
    for (int rarity = 1; rarity < 200; rarity *= 3) {
        g_autoptr(grid) drawn = grid_noise(23, 17 + rarity % 5, 1, rarity);
        g_auto(pz_picture) binary = {drawn->width, drawn->height, 1, 1, PZ_U8, .pixels = grid_pack(drawn, 8)};
        g_autofree float *distance = pz_distances(&binary, 0);
        for (int p = 0, pixels = (int)grid_samples(drawn); p < pixels; p++) {
            double nearest = INFINITY;
            for (int q = 0; q < pixels; q++) {
                int dx = p % 23 - q % 23, dy = p / 23 - q / 23;
                nearest = drawn->value[q] ? nearest : fmin(nearest, hypot(dx, dy));
            }
            g_assert_cmpfloat_with_epsilon(distance[p], nearest, 1e-5);
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test("/nuclei/clumps", clumps);
    add_test("/nuclei/clean-up", clean_up);
    add_test("/nuclei/none", none);
    add_test("/nuclei/given-shapes", given_shapes);
    add_test("/nuclei/given-texture", given_texture);
    add_test("/nuclei/distances", distances);
    return g_test_run();
}
