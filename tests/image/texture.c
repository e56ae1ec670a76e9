/* The texture features against their definitions, written out the slow way. */
#include "image/texture.h"
#include "fixture.h"

enum { MOST = 40, ANGULAR = 18 };
enum { ASM, CONTR, COR, ACOR, SOQ, IDM, ENTR, SENTR, SAV, SVAR, DVAR, DENTR, VAR, GLNU, RLNU, LRE, SRE, RP };

static int level_at(grid *levels, int x, int y) {
    return x < 0 || y < 0 || x >= levels->width || y >= levels->height ? 0 : *grid_at(levels, x, y);
}

static double entropy(double p) {
    return p > 0 ? -p * log2(p) : 0;
}

static void pair_features(double p[MOST][MOST], double mean_level, double *f) {
    double sum[2 * MOST] = {0}, gap[MOST] = {0}, mean = 0, mean_gap = 0, covariance = 0;
    for (int i = 0; i < MOST; i++)
        for (int j = 0; j < MOST; j++) {
            sum[i + j] += p[i][j];
            gap[ABS(i - j)] += p[i][j];
            mean += i * p[i][j];
            mean_gap += ABS(i - j) * p[i][j];
            f[SAV] += (i + j) * p[i][j];
        }
    for (int i = 0; i < MOST; i++)
        for (int j = 0; j < MOST; j++) {
            f[ASM] += p[i][j] * p[i][j];
            f[CONTR] += (i - j) * (i - j) * p[i][j];
            f[ACOR] += i * j * p[i][j];
            f[SOQ] += pow(i - mean_level, 2) * p[i][j];
            f[IDM] += p[i][j] / (1 + (i - j) * (i - j));
            f[ENTR] += entropy(p[i][j]);
            f[SVAR] += pow(i + j - f[SAV], 2) * p[i][j];
            f[DVAR] += pow(ABS(i - j) - mean_gap, 2) * p[i][j];
            f[VAR] += pow(i - mean, 2) * p[i][j];
            covariance += (i - mean) * (j - mean) * p[i][j];
        }
    f[COR] = f[VAR] > 1e-20 ? covariance / f[VAR] : 1;
    for (int k = 0; k < 2 * MOST; k++) {
        f[SENTR] += entropy(sum[k]);
        f[DENTR] += k < MOST ? entropy(gap[k]) : 0;
    }
}

static bool angle_features(grid *levels, int dx, int dy, double *f) {
    double p[MOST][MOST] = {0}, by_level[MOST] = {0}, by_length[MOST] = {0};
    double pairs = 0, runs = 0, pixels = 0, level_sum = 0;
    for (int y = 0; y < levels->height; y++)
        for (int x = 0; x < levels->width; x++) {
            int level = level_at(levels, x, y), next = level_at(levels, x + dx, y + dy), length = 1;
            pixels += level > 0;
            level_sum += level;
            if (level && next) {
                p[level][next]++;
                p[next][level]++;
                pairs += 2;
            }
            if (!level || level_at(levels, x - dx, y - dy) == level)
                continue;
            while (level_at(levels, x + length * dx, y + length * dy) == level)
                length++;
            by_level[level]++;
            by_length[length]++;
            runs++;
        }
    for (int i = 1; pairs > 0 && i < MOST; i++) {
        for (int j = 0; j < MOST; j++)
            p[i][j] /= pairs;
        f[GLNU] += by_level[i] * by_level[i] / runs;
        f[RLNU] += by_length[i] * by_length[i] / runs;
        f[LRE] += by_length[i] * i * i / runs;
        f[SRE] += by_length[i] / i / i / runs;
    }
    f[RP] = runs / pixels;
    pair_features(p, level_sum / pixels, f);
    return pairs > 0;
}

static void assert_angular(const char *csv, const char *name, grid *levels) {
    double at[4][ANGULAR] = {0};
    bool used[4];
    for (int a = 0; a < 4; a++)
        used[a] = angle_features(levels, a ? a - 2 : 1, a > 0, at[a]);
    for (int f = 0; f < ANGULAR; f++) {
        double sum = 0, count = 0, least = INFINITY, most = -INFINITY;
        for (int a = 0; a < 4; a++)
            if (used[a]) {
                sum += at[a][f];
                count++;
                least = fmin(least, at[a][f]);
                most = fmax(most, at[a][f]);
            }
        double mean = cell(csv, name, pz_texture_names[4 + 2 * f]),
               range = cell(csv, name, pz_texture_names[5 + 2 * f]);
        assert_close(mean, sum / count);
        g_assert_cmpfloat_with_epsilon(range, most - least, 1e-9 * (1 + fabs(most)));
    }
}

static void assert_definitions(const grid *image, const grid *mask, int bins, int width) {
    write_png("image.png", image, 16);
    write_png("mask.png", mask, 8);
    g_autofree char *options =
        width ? g_strdup_printf("bin-width=%d", width) : g_strdup_printf("bins=%d", bins);
    g_autoptr(outcome) result = extract_pair("image.png", "mask.png", options);
    int least = INT_MAX, most = 0;
    double n = 0, sum = 0, moment[5] = {0};
    for (size_t p = 0; p < grid_samples(image); p++)
        if (mask->value[p]) {
            least = MIN(least, image->value[p]);
            most = MAX(most, image->value[p]);
            sum += image->value[p];
            n++;
        }
    g_autoptr(grid) levels = grid_new(image->width, image->height, 1, 0);
    for (size_t p = 0; p < grid_samples(image); p++)
        if (mask->value[p]) {
            int above = image->value[p] - least;
            levels->value[p] = width ? above / width + 1 : MIN(bins, bins * above / MAX(most - least, 1) + 1);
            for (int power = 2; power <= 4; power++)
                moment[power] += pow(image->value[p] - sum / n, power) / n;
        }
    assert_close(cell(result->csv, "a", "MV"), sum / n);
    assert_close(cell(result->csv, "a", "SD"), sqrt(moment[2]));
    assert_close(cell(result->csv, "a", "SKEW"), most > least ? moment[3] / pow(moment[2], 1.5) : 0);
    assert_close(cell(result->csv, "a", "KURT"), most > least ? moment[4] / pow(moment[2], 2) : 0);
    assert_angular(result->csv, "a", levels);
}

/* Regions with holes, gaps of whole rows and pixels of value 0, from few levels to values past 32,767. */
static void random_regions(void) {
    static const int tops[] = {1, 3, 96, 255, 37530};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 30; trial++) {
        int width = g_rand_int_range(random, 2, 30), height = g_rand_int_range(random, 4, 30),
            top = tops[trial % 5];
        g_autoptr(grid) image = grid_noise(width, height, 1, top),
                        mask = grid_noise(width, height, 1, trial % 7 + 1);
        for (size_t p = 0; p < grid_samples(mask); p++)
            mask->value[p] = p < 2 || mask->value[p];
        grid_fill(mask, 0, 2, width, trial % 3, 0);
        assert_definitions(image, mask, g_rand_int_range(random, 2, 33), trial % 4 ? 0 : top / 30 + 1);
    }
}

static void flat_region(void) {
    g_autoptr(grid) image = grid_new(9, 7, 1, 0), mask = grid_new(9, 7, 1, 255);
    assert_definitions(image, mask, 32, 0);
    g_autoptr(outcome) result = extract_pair("image.png", "mask.png", "");
    assert_holds(result->csv, "\na,0,0,0,0,1,0,0,0,1,0,1,0,");
}

static void lines(void) {
    for (int upright = 0; upright < 2; upright++) {
        int width = upright ? 1 : 20, height = upright ? 20 : 1;
        g_autoptr(grid) image = grid_noise(width, height, 1, 255), mask = grid_new(width, height, 1, 1);
        assert_definitions(image, mask, 32, 0);
        g_autoptr(outcome) result = extract_pair("image.png", "mask.png", "");
        g_assert_cmpfloat(cell(result->csv, "a", "CONTR_range"), ==, 0);
        g_assert_cmpfloat(cell(result->csv, "a", "RP_range"), ==, 0);
    }
}

static void no_pair(void) {
    write_noise("image.png", 9, 7);
    g_autoptr(grid) mask = grid_new(9, 7, 1, 0);
    for (int pixels = 1; pixels <= 2; pixels++) {
        *grid_at(mask, 2 * pixels, 3) = 255;
        write_png("mask.png", mask, 8);
        g_autoptr(outcome) result = extract_pair("image.png", "mask.png", "");
        g_assert_null(result->csv);
        assert_holds(result->notices->str, pixels == 1 ? "is a single pixel" : "no two neighbouring pixels");
    }
}

static void bad_levels(void) {
    write_noise("image.png", 9, 7);
    write_flat("mask.png", 9, 7, 1);
    g_autoptr(outcome) fine = extract_pair("image.png", "mask.png", "bin-width=0.01");
    assert_holds(fine->notices->str, "more than 4096 levels");
    g_autoptr(outcome) both = extract_pair("image.png", "mask.png", "bins=8 bin-width=2");
    assert_holds(both->error.message, "either --bins or --bin-width");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test("/texture/random-regions", random_regions);
    add_test("/texture/flat-region", flat_region);
    add_test("/texture/lines", lines);
    add_test("/texture/no-pair", no_pair);
    add_test("/texture/bad-levels", bad_levels);
    return g_test_run();
}
