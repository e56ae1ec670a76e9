/* The jobs of parzen-dicom. GDCM gives stored samples; their meaning is read from the tags here, because its
 * own slope, intercept and spacing ignore the tags for some modalities. */
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "image/codec/codec.h"
#include "image/codec/gdcm.h"

enum {
    IMAGER_SPACING = 0x00181164,
    ULTRASOUND_REGIONS = 0x00186011,
    REGION_UNITS_X = 0x00186024,
    REGION_UNITS_Y = 0x00186026,
    REGION_DELTA_X = 0x0018602c,
    REGION_DELTA_Y = 0x0018602e,
    POSITION = 0x00200032,
    ORIENTATION = 0x00200037,
    PLANE_POSITION = 0x00209113,
    PLANE_ORIENTATION = 0x00209116,
    PIXEL_SPACING = 0x00280030,
    INTERCEPT = 0x00281052,
    SLOPE = 0x00281053,
    MODALITY_LUT = 0x00283000,
    PIXEL_MEASURES = 0x00289110,
    VALUE_TRANSFORMATION = 0x00289145,
    SHARED_GROUPS = 0x52009229,
    FRAME_GROUPS = 0x52009230,
};
enum { CENTIMETRES = 3 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gdcm_file, gdcm_close)

/* Reads a decimal string of `count` numbers. An absent tag leaves them as they are, a bad one gives NaN. */
static void read_decimals(const gdcm_set *set, uint32_t tag, double *numbers, unsigned count) {
    size_t size = 0;
    const char *value = gdcm_value(set, tag, &size);
    g_autofree char *text = g_strndup(value ? value : "", size);
    g_auto(GStrv) words = g_strsplit(g_strstrip(text), "\\", -1);
    for (unsigned n = 0; words[0] && n < count; n++) {
        char *end = NULL;
        numbers[n] = n < g_strv_length(words) ? g_ascii_strtod(g_strstrip(words[n]), &end) : NAN;
        if (end && (*end || end == words[n]))
            numbers[n] = NAN;
    }
}

static bool read_binary(const gdcm_set *set, uint32_t tag, void *number, size_t size) {
    size_t found = 0;
    const char *value = gdcm_value(set, tag, &found);
    return found == size && memcpy(number, value, size);
}

/* Enhanced files keep a frame's tags in a functional group, its own or a shared one. */
static const gdcm_set *group_of(gdcm_file *file, uint32_t group, size_t frame) {
    const gdcm_set *root = gdcm_root(file);
    const gdcm_set *own = gdcm_item(file, gdcm_item(file, root, FRAME_GROUPS, frame), group, 0);
    const gdcm_set *shared = gdcm_item(file, gdcm_item(file, root, SHARED_GROUPS, 0), group, 0);
    return own ? own : shared ? shared : root;
}

/* 0 unless the regions that are pictures, and not traces against time, agree. */
static double ultrasound_pixel_area(gdcm_file *file) {
    double area = 0;
    const gdcm_set *region = NULL;
    for (size_t r = 0; (region = gdcm_item(file, gdcm_root(file), ULTRASOUND_REGIONS, r)); r++) {
        uint16_t units[2] = {0};
        double delta[2] = {0};
        if (!read_binary(region, REGION_UNITS_X, &units[0], 2) || units[0] != CENTIMETRES ||
            !read_binary(region, REGION_UNITS_Y, &units[1], 2) || units[1] != CENTIMETRES ||
            !read_binary(region, REGION_DELTA_X, &delta[0], 8) ||
            !read_binary(region, REGION_DELTA_Y, &delta[1], 8))
            continue;
        double own = fabs(100 * delta[0] * delta[1]);
        if (area && fabs(own - area) > 1e-3 * area)
            return 0;
        area = own;
    }
    return area;
}

static void read_spacing(gdcm_file *file, pz_picture *picture) {
    double spacing[2] = {0};
    read_decimals(gdcm_root(file), IMAGER_SPACING, spacing, 2);
    read_decimals(group_of(file, PIXEL_MEASURES, 0), PIXEL_SPACING, spacing, 2);
    double area = spacing[0] * spacing[1];
    picture->pixel_area = isfinite(area) && area > 0 ? area : ultrasound_pixel_area(file);
}

static void read_axes(gdcm_file *file, pz_picture *picture) {
    double axes[9] = {0}, first[3] = {0}, length[3] = {0};
    read_decimals(group_of(file, PLANE_ORIENTATION, 0), ORIENTATION, axes, 6);
    read_decimals(group_of(file, PLANE_POSITION, 0), POSITION, first, 3);
    read_decimals(group_of(file, PLANE_POSITION, picture->slices - 1), POSITION, axes + 6, 3);
    for (int c = 0; c < 9; c++) {
        double step = c < 6 ? axes[c] : axes[c] - first[c % 3];
        picture->place[c / 3][c % 3] = c % 3 < 2 ? -step : step; /* DICOM's first two point the other way */
        length[c / 3] += step * step;
    }
    if (length[0] > 0 && length[1] > 0)
        picture->placed = length[2] > 0 ? PZ_PLACED_IN_DEPTH : PZ_PLACED_IN_PLANE;
}

typedef struct {
    double slope, intercept;
} rescale;

/* MONOCHROME1 is mirrored within the stored range first, so that brighter is higher as in any other file. */
static rescale rescale_of(gdcm_file *file, const gdcm_layout *layout, size_t frame) {
    const gdcm_set *set = group_of(file, VALUE_TRANSFORMATION, frame);
    rescale by = {1, 0};
    read_decimals(set, SLOPE, &by.slope, 1);
    read_decimals(set, INTERCEPT, &by.intercept, 1);
    if (layout->colours != GDCM_INVERSE)
        return by;
    double ends = layout->is_signed ? -1 : exp2(layout->bits_stored) - 1;
    return (rescale){-by.slope, by.intercept + by.slope * ends};
}

static bool apply_rescale(gdcm_file *file, const gdcm_layout *layout, pz_message *message) {
    if (gdcm_item(file, gdcm_root(file), MODALITY_LUT, 0))
        return codec_fail(message, "its values go through a modality look-up table, which is not supported");
    pz_picture *picture = &message->picture;
    g_autofree rescale *by = g_new0(rescale, picture->slices);
    bool alike = true;
    for (int frame = 0; frame < picture->slices; frame++) {
        by[frame] = rescale_of(file, layout, frame);
        if (by[frame].slope == 0 || !isfinite(by[frame].slope + by[frame].intercept))
            return codec_fail(message, "its rescale slope is 0, or its slope or intercept is not a number");
        alike &= by[frame].slope == by[0].slope && by[frame].intercept == by[0].intercept;
    }
    if (alike) {
        picture->slope = by[0].slope;
        picture->intercept = by[0].intercept;
        return true;
    }
    g_auto(pz_picture) stored = *picture;
    picture->pixels = NULL;
    if (!pz_picture_allocate(picture, stored.width, stored.height, stored.slices, 1, PZ_F64, &message->error))
        return false;
    for (int row = 0; row < stored.height * stored.slices; row++) {
        stored.slope = by[row / stored.height].slope;
        stored.intercept = by[row / stored.height].intercept;
        pz_picture_values(&stored, row, 0, stored.width, pz_picture_row(picture, row));
    }
    return true;
}

static void convert_ybr(double colour[3], double most) {
    double luma = colour[0], blue = colour[1] - (most + 1) / 2, red = colour[2] - (most + 1) / 2;
    double rgb[3] = {luma + 1.402 * red, luma - 0.344136286 * blue - 0.714136286 * red, luma + 1.772 * blue};
    for (int c = 0; c < 3; c++)
        colour[c] = CLAMP(floor(rgb[c] + 0.5), 0, most);
}

/* Makes RGB, pixel by pixel, of a palette's indices, of planes and of YBR. */
static bool make_rgb(gdcm_file *file, const gdcm_layout *layout, pz_message *message) {
    pz_picture *rgb = &message->picture;
    g_auto(pz_picture) stored = *rgb;
    rgb->pixels = NULL;
    if (!pz_picture_allocate(rgb, stored.width, stored.height, stored.slices, 3, stored.type,
                             &message->error))
        return false;
    if (layout->colours == GDCM_PALETTE)
        return gdcm_apply_palette(file, stored.pixels, layout->size, rgb->pixels) ||
               codec_fail(message, "its palette is damaged");
    size_t plane = (size_t)stored.width * stored.height;
    double most = exp2(layout->bits_stored) - 1;
    for (size_t frame = 0, to = 0; frame < (size_t)stored.slices; frame++)
        for (size_t p = 0; p < plane; p++) {
            double colour[3];
            for (size_t c = 0; c < 3; c++)
                colour[c] = pz_picture_sample(&stored, layout->planar ? (frame * 3 + c) * plane + p : to + c);
            if (layout->colours == GDCM_YBR)
                convert_ybr(colour, most);
            for (size_t c = 0; c < 3; c++, to++)
                if (rgb->type == PZ_U8)
                    ((uint8_t *)rgb->pixels)[to] = (uint8_t)colour[c];
                else
                    ((uint16_t *)rgb->pixels)[to] = (uint16_t)colour[c];
        }
    return true;
}

/* Some scanners put signed samples into JPEG 2000 as unsigned ones, which GDCM passes on as they are. */
static void extend_sign(const gdcm_layout *layout, uint16_t *sample) {
    unsigned sign = 1U << (CLAMP(layout->bits_stored, 1, 16) - 1);
    for (size_t s = 0; s < layout->size / 2; s++)
        sample[s] = (uint16_t)(((sample[s] & (2 * sign - 1)) ^ sign) - sign);
}

/* Whether the deflated data, which follows the file's meta group, reaches its end mark. */
static bool inflates_whole(FILE *stream) {
    enum { META_LENGTH_AT = 140 };
    uint32_t length = 0;
    z_stream zip = {0};
    if (fseek(stream, META_LENGTH_AT, SEEK_SET) != 0 || fread(&length, sizeof length, 1, stream) != 1 ||
        fseek(stream, GUINT32_FROM_LE(length), SEEK_CUR) != 0)
        return false;
    uint8_t in[1 << 14], out[1 << 16];
    int status = inflateInit2(&zip, -MAX_WBITS);
    while (status == Z_OK) {
        if (!zip.avail_in) {
            zip.next_in = in;
            zip.avail_in = (uInt)fread(in, 1, sizeof in, stream);
        }
        zip.next_out = out;
        zip.avail_out = sizeof out;
        status = inflate(&zip, Z_NO_FLUSH);
    }
    inflateEnd(&zip);
    return status == Z_STREAM_END;
}

static const char *refusal(const gdcm_layout *layout) {
    unsigned bits = layout->bits_allocated;
    if (layout->cut_short)
        return "it is cut short";
    if (layout->colours == GDCM_OTHER || layout->channels != (layout->colours >= GDCM_RGB ? 3U : 1U))
        return "its colours are not monochrome, palette, RGB or full-range YBR";
    if (bits != 8 && bits != 12 && bits != 16 && bits != 32)
        return "its samples are not of 8, 16 or 32 bits";
    if (layout->rle && layout->channels == 3 && bits > 8)
        return "GDCM decodes RGB of over 8 bits with RLE wrongly; save it uncompressed";
    if (layout->big_endian && bits == 32)
        return "GDCM decodes 32-bit big-endian samples wrongly; save it little-endian";
    return NULL;
}

static bool decode(FILE *stream, pz_message *message) {
    /* GDCM has no way to pass this on to OpenJPEG, the slowest decoder by far. 0 starts no thread. */
    g_autofree char *threads = g_strdup_printf("%d", message->threads > 1 ? message->threads : 0);
    g_setenv("OPJ_NUM_THREADS", threads, true);
    gdcm_layout layout;
    g_autoptr(gdcm_file) file =
        (message->job == PZ_READ_DICOM ? gdcm_open_dicom : gdcm_open_jpeg)(message->path, &layout);
    if (!file)
        return codec_fail(message, "it is cut short or damaged, or holds no image");
    layout.cut_short |= layout.deflated && !inflates_whole(stream);
    if (refusal(&layout))
        return codec_fail(message, "%s", refusal(&layout));
    pz_picture *picture = &message->picture;
    pz_sample type = layout.bits_allocated == 8 ? PZ_U8 : layout.bits_allocated == 32 ? PZ_U32 : PZ_U16;
    if (!pz_picture_allocate(picture, layout.width, layout.height, layout.frames, (int)layout.channels,
                             type + layout.is_signed, &message->error))
        return false;
    if (pz_picture_size(picture) != layout.size || !gdcm_decode(file, picture->pixels))
        return codec_fail(message, "its pixels are damaged, or compressed in a way that GDCM cannot decode");
    if (picture->type == PZ_I16)
        extend_sign(&layout, picture->pixels);
    bool grey = layout.colours <= GDCM_INVERSE, rgb = layout.colours == GDCM_RGB && !layout.planar;
    if (grey ? !message->mask && !apply_rescale(file, &layout, message)
             : !rgb && !make_rgb(file, &layout, message))
        return false;
    read_spacing(file, picture);
    read_axes(file, picture);
    return true;
}

const codec_job codec_jobs[PZ_JOBS] = {[PZ_READ_DICOM] = decode, [PZ_READ_DEEP_JPEG] = decode};
