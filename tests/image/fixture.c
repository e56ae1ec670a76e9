#include "fixture.h"

#include <ftw.h>
#include <png.h>
#include <stdio.h>
#include <unistd.h>

#include "base/options.h"

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static void run_in_new_folder(gconstpointer test) {
    g_autofree char *folder = g_dir_make_tmp("parzen-images-XXXXXX", NULL), *home = g_get_current_dir();
    g_assert_cmpint(chdir(folder), ==, 0);
    ((void (*)(void))test)();
    g_assert_cmpint(chdir(home), ==, 0);
    g_assert_cmpint(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), ==, 0);
}

void add_test(const char *path, void (*test)(void)) {
    g_test_add_data_func(path, (gconstpointer)test, run_in_new_folder);
}

size_t grid_samples(const grid *picture) {
    return (size_t)picture->width * picture->height * picture->channels;
}

grid *grid_new(int width, int height, int channels, int value) {
    grid *picture = g_malloc(sizeof *picture + sizeof(int) * width * height * channels);
    *picture = (grid){width, height, channels};
    grid_fill(picture, 0, 0, width, height, value);
    return picture;
}

grid *grid_noise(int width, int height, int channels, int most) {
    g_autoptr(GRand) random = g_rand_new_with_seed(width + 1000 * height);
    grid *picture = grid_new(width, height, channels, 0);
    for (size_t s = 1; s < grid_samples(picture); s++)
        picture->value[s] = s == 1 ? most : g_rand_int_range(random, 0, most + 1);
    return picture;
}

int *grid_at(grid *picture, int x, int y) {
    return &picture->value[((size_t)y * picture->width + x) * picture->channels];
}

void grid_fill(grid *picture, int left, int top, int width, int height, int value) {
    for (int y = top; y < top + height; y++)
        for (int s = 0; s < width * picture->channels; s++)
            grid_at(picture, left, y)[s] = value;
}

void *grid_pack(const grid *picture, int bits) {
    void *packed = g_new0(uint16_t, grid_samples(picture));
    for (size_t s = 0; s < grid_samples(picture); s++)
        if (bits > 8)
            ((uint16_t *)packed)[s] = (uint16_t)picture->value[s];
        else
            ((uint8_t *)packed)[s] = (uint8_t)picture->value[s];
    return packed;
}

void write_png(const char *path, const grid *picture, int bits) {
    static const unsigned formats[] = {0, PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = picture->width,
                     .height = picture->height,
                     .format = formats[picture->channels] | (bits > 8 ? PNG_FORMAT_FLAG_LINEAR : 0),
                     .flags = PNG_IMAGE_FLAG_FAST};
    g_autofree void *packed = grid_pack(picture, bits);
    g_assert_true(png_image_write_to_file(&png, path, false, packed, 0, NULL));
}

void write_noise(const char *path, int width, int height) {
    g_autoptr(grid) picture = grid_noise(width, height, 1, 255);
    write_png(path, picture, 8);
}

void write_flat(const char *path, int width, int height, int value) {
    g_autoptr(grid) picture = grid_new(width, height, 1, value);
    write_png(path, picture, 8);
}

void write_bytes(const char *path, const char *bytes, size_t size) {
    g_assert_true(
        g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

char *read_text(const char *path) {
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

pz_picture read_picture(const char *path) {
    g_auto(pz_codecs) codecs = {0};
    pz_picture picture = {0};
    pz_error error = {0};
    pz_read_picture(&codecs, path, false, &picture, &error);
    g_assert_cmpstr(error.message, ==, "");
    return picture;
}

void assert_decodes(const char *path, const grid *expected) {
    g_test_message("%s", path);
    g_auto(pz_picture) picture = read_picture(path);
    g_assert_cmpint(picture.width, ==, expected->width);
    g_assert_cmpint(picture.height * picture.slices, ==, expected->height);
    const int *wanted = expected->value;
    for (int y = 0; y < expected->height; y++)
        for (int x = 0; x < expected->width; x++, wanted += expected->channels) {
            double got = 0;
            pz_picture_values(&picture, y, x, 1, &got);
            int64_t grey =
                expected->channels < 3
                    ? wanted[0]
                    : (19595LL * wanted[0] + 38470LL * wanted[1] + 7471LL * wanted[2] + 32768) >> 16;
            g_assert_cmpfloat(got, ==, grey);
        }
}

static void assert_refused_by(pz_codecs *codecs, const char *path, const char *cause) {
    pz_picture picture = {0};
    pz_error error = {0};
    g_assert_false(pz_read_picture(codecs, path, false, &picture, &error));
    assert_holds(error.message, cause);
    g_assert_cmpint(error.status, ==, PZ_BAD_INPUT);
}

void assert_refused(const char *path, const char *cause) {
    g_auto(pz_codecs) codecs = {0};
    assert_refused_by(&codecs, path, cause);
}

void assert_refused_when_cut(const char *path) {
    g_auto(pz_codecs) codecs = {0};
    g_autofree char *bytes = NULL, *cut = g_strconcat("cut-", path, NULL);
    size_t size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    const size_t lengths[] = {size - 20, size / 2, 170};
    for (size_t l = 0; l < G_N_ELEMENTS(lengths); l++) {
        write_bytes(cut, bytes, lengths[l]);
        assert_refused_by(&codecs, cut, "cut short");
    }
}

void outcome_free(outcome *result) {
    g_free(result->csv);
    g_string_free(result->notices, true);
    g_free(result);
}

static void keep_notice(void *notices, const char *text) {
    g_string_append_printf(notices, "%s\n", text);
}

outcome *extract_file(const char *path, const char *options) {
    g_autoptr(pz_options) parsed = pz_options_new();
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    const char *output = NULL;
    for (char **word = words; *word; word++) {
        char *value = strchr(*word, '=');
        if (value)
            *value++ = '\0';
        if (strcmp(*word, "o") == 0)
            output = value;
        else
            g_assert_true(pz_options_set(parsed, *word, value ? value : "true", NULL));
    }
    outcome *result = g_new0(outcome, 1);
    result->notices = g_string_new("");
    pz_observer observer = {.notice = keep_notice, .context = result->notices};
    result->csv = pz_extract(path, output, parsed, &observer, &result->failed, &result->error);
    g_test_message("%s%s", result->notices->str, result->error.message);
    return result;
}

outcome *extract_list(const char *list, const char *options) {
    write_text("cases.csv", list);
    return extract_file("cases.csv", options);
}

outcome *extract_pair(const char *image, const char *mask, const char *options) {
    g_autofree char *list = g_strdup_printf("case,image,mask\na,%s,%s\n", image, mask);
    return extract_list(list, options);
}

static char **cells_of_line(const char *line) {
    g_autofree char *text = g_strndup(line, strcspn(line, "\r\n"));
    return g_strsplit(text, ",", -1);
}

double cell(const char *csv, const char *name, const char *column) {
    g_assert_nonnull(csv);
    g_autofree char *start = g_strdup_printf("\n%s,", name);
    assert_holds(csv, start);
    g_auto(GStrv) header = cells_of_line(csv), row = cells_of_line(strstr(csv, start) + 1);
    g_assert_cmpuint(g_strv_length(header), ==, g_strv_length(row));
    for (size_t c = 0; header[c]; c++)
        if (strcmp(header[c], column) == 0)
            return *row[c] ? g_ascii_strtod(row[c], NULL) : NAN;
    g_error("no column %s", column);
}
