/* A decoded image: one slice or a stack of them, with its samples as the file stored them. */
#ifndef PZ_IMAGE_PICTURE_H
#define PZ_IMAGE_PICTURE_H

#include <glib.h>

#include "parzen.h"

enum { PZ_MAX_SIDE = 65535, PZ_MAX_PIXELS = 1 << 30 };

/* Each signed type follows its unsigned one. */
typedef enum { PZ_U8, PZ_I8, PZ_U16, PZ_I16, PZ_U32, PZ_I32, PZ_U64, PZ_I64, PZ_F32, PZ_F64 } pz_sample;

/* How much a file says about where it lies in the patient, as a count of rows of `place`. */
enum { PZ_UNPLACED = 0, PZ_PLACED_IN_PLANE = 2, PZ_PLACED_IN_DEPTH = 3, PZ_PLACED = 4 };

typedef struct {
    int width, height, slices;
    int channels; /* grey, grey and alpha, RGB or RGBA; more than one only with PZ_U8 or PZ_U16 */
    pz_sample type;
    double slope, intercept; /* a pixel's value is slope * sample + intercept */
    double pixel_area;       /* in square millimetres, or 0 when the file has no spacing */
    int placed;
    double place[4][3]; /* a step along x, y and z, then the first pixel; in NIfTI's RAS axes */
    void *pixels;       /* [slice][y][x][channel] */
} pz_picture;

size_t pz_sample_size(pz_sample type);
size_t pz_picture_row_size(const pz_picture *picture);
size_t pz_picture_size(const pz_picture *picture);
/* Rows are counted through all slices. */
void *pz_picture_row(const pz_picture *picture, size_t row);

/* Gives the picture a shape and room for its pixels, or refuses a size past the limits. */
bool pz_picture_allocate(pz_picture *picture, int64_t width, int64_t height, int64_t slices, int channels,
                         pz_sample type, pz_error *error);
void pz_picture_clear(pz_picture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_picture, pz_picture_clear)

/* The grey values of `count` pixels from column `x` on. */
void pz_picture_values(const pz_picture *picture, size_t row, int x, int count, double *values);

/* Sample `index` of a picture of PZ_U8 or PZ_U16. */
static inline uint32_t pz_picture_sample(const pz_picture *picture, size_t index) {
    return picture->type == PZ_U8 ? ((const uint8_t *)picture->pixels)[index]
                                  : ((const uint16_t *)picture->pixels)[index];
}

/* Red, green or blue of pixel `index` in such a picture; all three are alike in a grey one. */
static inline uint32_t pz_picture_colour(const pz_picture *picture, size_t index, int colour) {
    return pz_picture_sample(picture, index * picture->channels + (picture->channels < 3 ? 0 : colour));
}

/* The smallest of 255, 1023, 4095, 16383 and 65535 that no colour sample exceeds: cameras with 10 to 14
 * bits save their values unscaled in 16. */
uint32_t pz_picture_white(const pz_picture *picture);

#endif
