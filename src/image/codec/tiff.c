#include <string.h>
#include <tiffio.h>

#include "image/codec/codec.h"

/* libtiff's handler takes no context. A codec has one thread and reads one file at a time. */
static char complaint[200];

static void on_error(const char *module, const char *format, va_list arguments) {
    (void)module;
    if (!complaint[0])
        g_vsnprintf(complaint, sizeof complaint, format, arguments);
}

static bool damaged(pz_message *message) {
    return codec_fail(
        message, complaint[0] ? "it is cut short or damaged (libtiff: %s)" : "it is cut short or damaged",
        complaint);
}

typedef struct {
    uint32_t width, height;
    uint16_t channels, bits, format, photometric;
} page;

static page page_of(TIFF *tiff) {
    page of = {.photometric = PHOTOMETRIC_MINISBLACK};
    uint16_t compression = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &of.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &of.height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &of.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &of.channels);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &of.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &of.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    if (of.photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        of.photometric = PHOTOMETRIC_RGB;
    }
    return of;
}

/* Thumbnails and the levels of a pyramid are no slices. */
static bool is_slice(TIFF *tiff, page first) {
    page this = page_of(tiff);
    return memcmp(&this, &first, sizeof this) == 0;
}

static bool sample_of(page of, pz_sample *type) {
    bool whole_bytes = of.bits == 8 || of.bits == 16 || of.bits == 32 || of.bits == 64;
    if (of.format == SAMPLEFORMAT_IEEEFP) {
        *type = of.bits == 32 ? PZ_F32 : PZ_F64;
        return of.bits == 32 || of.bits == 64;
    }
    *type = of.bits <= 8 ? PZ_U8 : of.bits <= 16 ? PZ_U16 : of.bits == 32 ? PZ_U32 : PZ_U64;
    if (of.format == SAMPLEFORMAT_INT) {
        ++*type;
        return whole_bytes;
    }
    return of.format == SAMPLEFORMAT_UINT && (whole_bytes || of.bits < 16);
}

/* Copies `count` samples to every `step`-th place. Odd sizes are packed from the highest bit down. */
static void copy_samples(uint8_t *to, size_t step, const uint8_t *from, size_t count, size_t bits) {
    size_t size = (bits + 7) / 8;
    if (bits % 8 == 0 && step == 1) {
        memcpy(to, from, count * size);
        return;
    }
    for (size_t i = 0; i < count; i++, to += step * size) {
        uint16_t value = 0;
        for (size_t bit = i * bits; bits % 8 && bit < (i + 1) * bits; bit++)
            value = (uint16_t)(value << 1 | (from[bit / 8] >> (7 - bit % 8) & 1));
        if (bits < 8)
            *to = (uint8_t)value;
        else
            memcpy(to, bits % 8 ? (const uint8_t *)&value : from + i * size, size);
    }
}

/* A strip is read as a tile as wide as the page. */
static bool read_page(TIFF *tiff, page of, int slice, pz_picture *picture) {
    bool tiled = TIFFIsTiled(tiff);
    uint32_t wide = of.width, high = 0;
    uint16_t planar = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &high);
    if (tiled)
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &wide);
    size_t planes = planar == PLANARCONFIG_SEPARATE ? of.channels : 1, size = pz_sample_size(picture->type);
    size_t stride = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    g_autofree uint8_t *block = g_try_malloc0(tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
    if (!block || !wide || !high)
        return false;
    for (size_t plane = 0; plane < planes; plane++)
        for (size_t y = 0; y < of.height; y += high)
            for (size_t x = 0; x < of.width; x += wide) {
                size_t rows = MIN(high, of.height - y), columns = MIN(wide, of.width - x);
                tmsize_t got = tiled
                                   ? TIFFReadTile(tiff, block, x, y, 0, plane)
                                   : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), block, -1);
                if (got < (tmsize_t)(rows * stride))
                    return false;
                for (size_t r = 0; r < rows; r++) {
                    uint8_t *row = pz_picture_row(picture, (size_t)slice * of.height + y + r);
                    copy_samples(row + (x * of.channels + plane) * size, planes, block + r * stride,
                                 columns * of.channels / planes, of.bits);
                }
            }
    return true;
}

static bool apply_palette(TIFF *tiff, page of, pz_message *message) {
    uint16_t *map[3] = {0};
    if (of.bits > 16 || of.format != SAMPLEFORMAT_UINT ||
        !TIFFGetField(tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
        return damaged(message);
    size_t count = (size_t)1 << of.bits;
    g_autofree uint8_t(*entry)[4] = g_malloc_n(count, sizeof *entry);
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < 4; c++)
            entry[i][c] = c < 3 ? map[c][i] >> 8 : UINT8_MAX;
    return codec_apply_palette(message, (codec_palette){count, entry});
}

static bool decode(TIFF *tiff, pz_message *message) {
    pz_picture *picture = &message->picture;
    page first = page_of(tiff);
    pz_sample type = PZ_U8;
    if (!sample_of(first, &type) || first.photometric > PHOTOMETRIC_PALETTE)
        return codec_fail(message, "its %d-bit samples are not grey, RGB or palette values", first.bits);
    int slices = 1;
    while (slices <= PZ_MAX_SIDE && TIFFReadDirectory(tiff))
        slices += is_slice(tiff, first);
    if (complaint[0] || !TIFFSetDirectory(tiff, 0))
        return damaged(message);
    if (!pz_picture_allocate(picture, first.width, first.height, slices, first.channels, type,
                             &message->error))
        return false;
    for (int slice = 0; slice < slices;)
        if ((is_slice(tiff, first) && !read_page(tiff, first, slice++, picture)) ||
            (slice < slices && !TIFFReadDirectory(tiff)))
            return damaged(message);
    /* As with DICOM's MONOCHROME1, a higher value is made the brighter one. */
    if (first.photometric == PHOTOMETRIC_MINISWHITE && !message->mask) {
        picture->slope = -1;
        picture->intercept =
            first.format == SAMPLEFORMAT_UINT ? (double)(UINT64_MAX >> (64 - first.bits)) : 0;
    }
    return first.photometric != PHOTOMETRIC_PALETTE || apply_palette(tiff, first, message);
}

bool codec_read_tiff(FILE *file, pz_message *message) {
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(NULL);
    complaint[0] = '\0';
    /* libtiff quotes this name in its messages, so it is not the path. */
    TIFF *tiff = TIFFFdOpen(fileno(file), "TIFF", "r");
    if (!tiff)
        return damaged(message);
    complaint[0] = '\0';
    bool done = decode(tiff, message);
    TIFFCleanup(tiff);
    return done;
}
