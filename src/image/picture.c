#include "image/picture.h"

#include <inttypes.h>

#include "base/error.h"

size_t pz_sample_size(pz_sample type) {
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}

size_t pz_picture_row_size(const pz_picture *picture) {
    return pz_sample_size(picture->type) * picture->channels * picture->width;
}

size_t pz_picture_size(const pz_picture *picture) {
    return pz_picture_row_size(picture) * picture->height * picture->slices;
}

void *pz_picture_row(const pz_picture *picture, size_t row) {
    return (char *)picture->pixels + row * pz_picture_row_size(picture);
}

bool pz_picture_allocate(pz_picture *picture, int64_t width, int64_t height, int64_t slices, int channels,
                         pz_sample type, pz_error *error) {
    if (width < 1 || height < 1 || slices < 1)
        return pz_fail(error, PZ_BAD_INPUT, "it has no pixels");
    if (MAX(MAX(width, height), slices) > PZ_MAX_SIDE || width * height * slices > PZ_MAX_PIXELS)
        return pz_fail(error, PZ_BAD_INPUT,
                       "its %" PRId64 " x %" PRId64 " x %" PRId64
                       " pixels are past the limit of %d a side and %d in all",
                       width, height, slices, PZ_MAX_SIDE, PZ_MAX_PIXELS);
    if (channels < 1 || channels > 4 || (channels > 1 && type != PZ_U8 && type != PZ_U16))
        return pz_fail(error, PZ_BAD_INPUT, "its %d channels are neither grey nor RGB of 8 or 16 bits",
                       channels);
    *picture = (pz_picture){(int)width, (int)height, (int)slices, channels, type, .slope = 1};
    picture->pixels = g_try_malloc0(pz_picture_size(picture));
    return picture->pixels || pz_fail(error, PZ_FAILED, "there is not enough memory for its pixels");
}

void pz_picture_clear(pz_picture *picture) {
    g_free(picture->pixels);
    *picture = (pz_picture){0};
}

static void grey_values(const pz_picture *picture, size_t first, int count, double *values) {
    for (int i = 0; i < count; i++) {
        uint32_t red = pz_picture_colour(picture, first + i, 0),
                 green = pz_picture_colour(picture, first + i, 1),
                 blue = pz_picture_colour(picture, first + i, 2);
        values[i] = (19595 * red + 38470 * green + 7471 * blue + 32768) >> 16;
    }
}

static void plain_values(const pz_picture *picture, size_t first, int count, double *restrict values) {
#define WIDEN(name, sample)                                                                                  \
    case name:                                                                                               \
        for (int i = 0; i < count; i++)                                                                      \
            values[i] = (double)((const sample *)picture->pixels)[first + i];                                \
        break;
    switch (picture->type) {
        WIDEN(PZ_U8, uint8_t)
        WIDEN(PZ_I8, int8_t)
        WIDEN(PZ_U16, uint16_t)
        WIDEN(PZ_I16, int16_t)
        WIDEN(PZ_U32, uint32_t)
        WIDEN(PZ_I32, int32_t)
        WIDEN(PZ_U64, uint64_t)
        WIDEN(PZ_I64, int64_t)
        WIDEN(PZ_F32, float)
        WIDEN(PZ_F64, double)
    }
#undef WIDEN
}

void pz_picture_values(const pz_picture *picture, size_t row, int x, int count, double *values) {
    (picture->channels == 1 ? plain_values : grey_values)(picture, row * picture->width + x, count, values);
    double slope = picture->slope, intercept = picture->intercept;
    if (slope != 1 || intercept != 0)
        for (int i = 0; i < count; i++)
            values[i] = slope * values[i] + intercept;
}

uint32_t pz_picture_white(const pz_picture *picture) {
    uint32_t white = UINT8_MAX;
    size_t pixels = (size_t)picture->width * picture->height * picture->slices;
    for (size_t p = 0; picture->type == PZ_U16 && p < pixels; p++)
        for (int colour = 0; colour < 3; colour++)
            while (pz_picture_colour(picture, p, colour) > white)
                white = white * 4 + 3;
    return white;
}
