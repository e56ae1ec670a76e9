/* What the tests of extraction share. Each test runs in an empty folder of its own, so paths are relative. */
#ifndef PZ_TESTS_IMAGE_FIXTURE_H
#define PZ_TESTS_IMAGE_FIXTURE_H

#include <glib.h>
#include <math.h>
#include <string.h>

#include "image/codecs.h"

void add_test(const char *path, void (*test)(void));

/* Pictures of whole numbers, [y][x][channel]. */
typedef struct {
    int width, height, channels;
    int value[];
} grid;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(grid, g_free)

grid *grid_new(int width, int height, int channels, int value);
/* Seeded values from 0 to `most`, both of which occur. */
grid *grid_noise(int width, int height, int channels, int most);
size_t grid_samples(const grid *picture);
int *grid_at(grid *picture, int x, int y);
void grid_fill(grid *picture, int left, int top, int width, int height, int value);
/* The samples as bytes or, past 8 bits, as uint16_t. */
void *grid_pack(const grid *picture, int bits);

void write_png(const char *path, const grid *picture, int bits);
/* A PNG of 8-bit grey: noise, or one value throughout. */
void write_noise(const char *path, int width, int height);
void write_flat(const char *path, int width, int height, int value);
void write_bytes(const char *path, const char *bytes, size_t size);
void write_text(const char *path, const char *text);
char *read_text(const char *path);
pz_picture read_picture(const char *path);

/* The file decodes to the grey of `expected`, its slices one below the other. */
void assert_decodes(const char *path, const grid *expected);
/* The file is refused with a message that holds `cause`. */
void assert_refused(const char *path, const char *cause);
/* The same for copies of it that end at several places. */
void assert_refused_when_cut(const char *path);

typedef struct {
    char *csv; /* NULL when the call failed */
    GString *notices;
    size_t failed;
    pz_error error;
} outcome;
void outcome_free(outcome *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outcome, outcome_free)

/* `options` is like "size bins=8", and "o=PATH" names the output. */
outcome *extract_file(const char *path, const char *options);
/* Writes the text to cases.csv first. */
outcome *extract_list(const char *list, const char *options);
/* One case, "a", of an image and a mask. */
outcome *extract_pair(const char *image, const char *mask, const char *options);

/* The cell of a CSV without quotes in the row that starts with `name`. It must be there. */
double cell(const char *csv, const char *name, const char *column);

#define assert_holds(text, part) g_assert_cmpstr(strstr(text, part) ? (part) : (text), ==, part)
#define assert_close(got, wanted)                                                                            \
    g_assert_cmpfloat_with_epsilon(got, wanted, 1e-9 * fabs((double)(wanted)) + 1e-12)

#endif
