#include <png.h>
#include <stdlib.h>

#include "image/codec/codec.h"

static void give_up(png_structp png, png_const_charp cause) {
    pz_message *message = png_get_error_ptr(png);
    pz_set_error(&message->error, PZ_BAD_INPUT, "it is cut short or damaged (libpng: %s)", cause);
    png_longjmp(png, 1);
}

static bool apply_palette(png_structp png, png_infop info, pz_message *message) {
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colours, &count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    uint8_t entry[PNG_MAX_PALETTE_LENGTH][4];
    for (int i = 0; i < count; i++) {
        entry[i][0] = colours[i].red;
        entry[i][1] = colours[i].green;
        entry[i][2] = colours[i].blue;
        entry[i][3] = i < alpha_count ? alphas[i] : UINT8_MAX;
    }
    return codec_apply_palette(message, (codec_palette){count, entry});
}

/* Samples stay as stored: no gamma, and fewer than 8 bits are not stretched. */
static bool decode(png_structp png, png_infop info, pz_message *message) {
    pz_picture *picture = &message->picture;
    png_read_info(png, info);
    png_set_packing(png);
    /* Optimisers turn a plain alpha into one transparent colour. */
    if (message->mask && png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE &&
        png_get_valid(png, info, PNG_INFO_tRNS))
        png_set_tRNS_to_alpha(png);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!pz_picture_allocate(picture, png_get_image_width(png, info), png_get_image_height(png, info), 1,
                             png_get_channels(png, info), png_get_bit_depth(png, info) > 8 ? PZ_U16 : PZ_U8,
                             &message->error))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < picture->height; y++)
            png_read_row(png, pz_picture_row(picture, y), NULL);
    png_read_end(png, NULL);
    return png_get_color_type(png, info) != PNG_COLOR_TYPE_PALETTE || apply_palette(png, info, message);
}

static bool encode(png_structp png, png_infop info, pz_message *message) {
    const pz_picture *picture = &message->picture;
    png_set_IHDR(png, info, picture->width, picture->height, picture->type == PZ_U8 ? 8 : 16,
                 picture->channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* The defaults take several times as long as measuring the image. */
    png_set_compression_level(png, 1);
    png_set_filter(png, 0, PNG_FILTER_SUB);
    png_write_info(png, info);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, pz_picture_row(picture, y));
    png_write_end(png, NULL);
    return true;
}

static bool guarded(bool (*work)(png_structp, png_infop, pz_message *), png_structp png, png_infop info,
                    FILE *file) {
    pz_message *message = png_get_error_ptr(png);
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    return work(png, info, message);
}

bool codec_read_png(FILE *file, pz_message *message) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, message, give_up, NULL);
    png_infop info = png_create_info_struct(png);
#ifdef PNG_IGNORE_ADLER32
    /* Each chunk has a CRC already, so the pixels need not be summed again. */
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    bool done = guarded(decode, png, info, file);
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}

bool codec_write_png(FILE *file, pz_message *message) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    file = open_memstream(&bytes, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, message, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    bool done = guarded(encode, png, info, file);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    pz_picture_clear(&message->picture);
    g_autoptr(GError) cause = NULL;
    return done && (g_file_set_contents_full(message->path, bytes, (gssize)size,
                                             G_FILE_SET_CONTENTS_CONSISTENT, 0666, &cause) ||
                    pz_fail(&message->error, PZ_FAILED, "%s", cause->message));
}
