/* DICOM files are written here byte by byte, in implicit little-endian form; gdcmconv compresses them. */
#include "fixture.h"

enum { WIDTH = 38, HEIGHT = 22 };

static void put(GString *set, uint32_t tag, const void *value, size_t size) {
    const uint32_t head[2] = {tag << 16 | tag >> 16, (uint32_t)(size + size % 2)};
    g_string_append_len(set, (const char *)head, sizeof head);
    g_string_append_len(set, value, (gssize)size);
    if (size % 2)
        g_string_append_c(set, tag >> 16 == 8 ? '\0' : ' ');
}

static void put_text(GString *set, uint32_t tag, const char *text) {
    if (text)
        put(set, tag, text, strlen(text));
}

static void put_short(GString *set, uint32_t tag, int number) {
    put(set, tag, &(uint16_t){(uint16_t)number}, 2);
}

/* Makes all of `set` the value of one element: an item, or a sequence of the items in it. */
static void wrap(GString *set, uint32_t tag) {
    const uint32_t head[2] = {tag << 16 | tag >> 16, (uint32_t)set->len};
    g_string_prepend_len(set, (const char *)head, sizeof head);
}
static const uint32_t ITEM = 0xfffee000;

typedef struct {
    const char *photometric, *spacing, *slope, *intercept, *frames;
    int bits; /* stored */
    bool is_signed, planar;
    const GString *extra; /* further elements */
    const char *storage;  /* its SOP class */
} form;

static void write_dicom(const char *path, const grid *image, form as) {
    static const char meta[] = "DICM\2\0\0\0UL\4\0\x1a\0\0\0\2\0\x10\0UI\x12\0"
                               "1.2.840.10008.1.2";
    g_autoptr(GString) file = g_string_new_len((char[128]){0}, 128);
    g_string_append_len(file, meta, sizeof meta);
    /* For a mammogram GDCM itself ignores the rescale tags. */
    const char *usual = as.frames ? "1.2.840.10008.5.1.4.1.1.7.3" : "1.2.840.10008.5.1.4.1.1.1.2";
    put_text(file, 0x00080016, as.storage ? as.storage : usual);
    put_text(file, 0x00080018, "1.2.3.4");
    put_text(file, 0x00100010, "Secret^Name");
    put_short(file, 0x00280002, image->channels);
    put_text(file, 0x00280004, as.photometric ? as.photometric : "MONOCHROME2");
    if (image->channels == 3)
        put_short(file, 0x00280006, as.planar);
    put_text(file, 0x00280008, as.frames);
    put_short(file, 0x00280010, HEIGHT);
    put_short(file, 0x00280011, WIDTH);
    put_text(file, 0x00280030, as.spacing);
    put_short(file, 0x00280100, as.bits > 8 ? 16 : 8);
    put_short(file, 0x00280101, as.bits);
    put_short(file, 0x00280102, as.bits - 1);
    put_short(file, 0x00280103, as.is_signed);
    put_text(file, 0x00281052, as.intercept);
    put_text(file, 0x00281053, as.slope);
    if (as.extra)
        g_string_append_len(file, as.extra->str, (gssize)as.extra->len);
    g_autofree void *packed = grid_pack(image, as.bits);
    put(file, 0x7fe00010, packed, grid_samples(image) * (as.bits > 8 ? 2 : 1));
    write_bytes(path, file->str, file->len);
}

static void transform(grid *image, int slope, int intercept) {
    for (size_t s = 0; s < grid_samples(image); s++)
        image->value[s] = slope * image->value[s] + intercept;
}

static void run_tool(const char *command) {
    int status = 0;
    g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

static bool lacks_tools(void) {
    g_autofree char *tool = g_find_program_in_path("gdcmconv");
    if (!tool)
        g_test_skip("gdcmconv is not installed");
    return !tool;
}

static void compressed(void) {
    static const char *const ways[] = {"explicit", "jpeg", "jpegls", "j2k", "rle", "deflated"};
    if (lacks_tools())
        return;
    for (int channels = 1; channels <= 3; channels += 2) {
        g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, channels, channels == 1 ? 37530 : 255);
        write_dicom("plain.dcm", image, channels == 1 ? (form){.bits = 16} : (form){"RGB", .bits = 8});
        for (size_t w = 0; w < G_N_ELEMENTS(ways); w++) {
            g_autofree char *command = g_strdup_printf("gdcmconv --%s plain.dcm packed.dcm", ways[w]);
            run_tool(command);
            assert_decodes("packed.dcm", image);
            if (channels == 1)
                assert_refused_when_cut("packed.dcm");
        }
    }
}

static void deep_jpeg(void) {
    if (lacks_tools())
        return;
    g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, 1, 37530);
    write_dicom("plain.dcm", image, (form){.bits = 16});
    run_tool("gdcmconv --jpeg plain.dcm packed.dcm");
    run_tool("gdcmraw packed.dcm image.jpg");
    assert_decodes("image.jpg", image);
    assert_refused_when_cut("image.jpg");
}

static void wrongly_decoded(void) {
    if (lacks_tools())
        return;
    g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, 3, 37530);
    write_dicom("plain.dcm", image, (form){"RGB", .bits = 16});
    assert_decodes("plain.dcm", image);
    run_tool("gdcmconv --rle plain.dcm packed.dcm");
    assert_refused("packed.dcm", "RGB of over 8 bits with RLE");
}

static void values(void) {
    g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, 1, 4095);
    write_dicom("rescaled.dcm", image, (form){.bits = 12, .slope = "2", .intercept = " -1.0e3"});
    write_dicom("inverse.dcm", image, (form){"MONOCHROME1", .bits = 12, .slope = "2", .intercept = "-1000"});
    write_dicom("bad.dcm", image, (form){.bits = 12, .slope = "0", .intercept = "0"});
    write_dicom("signed.dcm", image, (form){.bits = 12, .is_signed = true});
    transform(image, 1, 0x8000);
    write_dicom("unused-bits.dcm", image, (form){.bits = 12});
    transform(image, 1, -0x8000);
    assert_decodes("unused-bits.dcm", image);
    assert_refused("bad.dcm", "slope");
    assert_refused_when_cut("rescaled.dcm");

    transform(image, 2, -1000);
    assert_decodes("rescaled.dcm", image);
    transform(image, -1, 2 * 4095 - 2000);
    assert_decodes("inverse.dcm", image);
    g_autoptr(grid) negative = grid_noise(WIDTH, HEIGHT, 1, 4095);
    for (size_t s = 0; s < grid_samples(negative); s++)
        negative->value[s] -= negative->value[s] >= 2048 ? 4096 : 0;
    assert_decodes("signed.dcm", negative);
}

/* GDCM's ImageReader aborts on this file. */
static void magnetic_resonance_with_an_empty_slope(void) {
    g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, 1, 4095);
    write_dicom("image.dcm", image, (form){.bits = 12, .slope = "", .storage = "1.2.840.10008.5.1.4.1.1.4"});
    assert_decodes("image.dcm", image);
}

static void frames_with_their_own_rescale(void) {
    g_autoptr(GString) frames = g_string_new("");
    for (int frame = 0; frame < 2; frame++) {
        g_autoptr(GString) item = g_string_new("");
        put_text(item, 0x00281052, frame ? "-7" : "0");
        put_text(item, 0x00281053, frame ? "3" : "1");
        wrap(item, ITEM);
        wrap(item, 0x00289145);
        wrap(item, ITEM);
        g_string_append_len(frames, item->str, (gssize)item->len);
    }
    wrap(frames, 0x52009230);
    g_autoptr(grid) image = grid_noise(WIDTH, 2 * HEIGHT, 1, 4095);
    write_dicom("image.dcm", image, (form){.bits = 16, .frames = "2", .extra = frames});
    for (size_t s = grid_samples(image) / 2; s < grid_samples(image); s++)
        image->value[s] = 3 * image->value[s] - 7;
    assert_decodes("image.dcm", image);
}

static void put_group(GString *item, uint32_t group, uint32_t tag, const char *text) {
    g_autoptr(GString) set = g_string_new("");
    put_text(set, tag, text);
    wrap(set, ITEM);
    wrap(set, group);
    g_string_append_len(item, set->str, (gssize)set->len);
}

static void write_placed_frames(const char *path, const char *orientation, const char *second_position) {
    g_autoptr(GString) frames = g_string_new("");
    for (int frame = 0; frame < 2; frame++) {
        g_autoptr(GString) item = g_string_new("");
        put_group(item, 0x00209113, 0x00200032, frame ? second_position : "5\\5\\5");
        put_group(item, 0x00209116, 0x00200037, orientation);
        wrap(item, ITEM);
        g_string_append_len(frames, item->str, (gssize)item->len);
    }
    wrap(frames, 0x52009230);
    g_autoptr(grid) ones = grid_new(WIDTH, 2 * HEIGHT, 1, 1);
    write_dicom(path, ones, (form){.bits = 8, .frames = "2", .extra = frames});
}

static void frames_with_their_own_place(void) {
    write_placed_frames("image.dcm", "1\\0\\0\\0\\1\\0", "5\\5\\7");
    write_placed_frames("flipped.dcm", "1\\0\\0\\0\\-1\\0", "5\\5\\7");
    write_placed_frames("reversed.dcm", "1\\0\\0\\0\\1\\0", "5\\5\\3");
    g_autoptr(outcome) result = extract_list(
        "case,image,mask\na,image.dcm,flipped.dcm\nb,image.dcm,reversed.dcm\nc,image.dcm,image.dcm\n", "");
    assert_holds(result->notices->str, "flipped.dcm: its orientation");
    assert_holds(result->notices->str, "reversed.dcm: its orientation");
    g_assert_cmpuint(result->failed, ==, 2);
}

static void colours(void) {
    enum { PIXELS = WIDTH * HEIGHT };
    static const int ybr[2][3] = {{76, 85, 255}, {90, 128, 128}}, rgb[2][3] = {{254, 0, 0}, {90, 90, 90}};
    g_autoptr(grid) indices = grid_noise(WIDTH, HEIGHT, 1, 1), expected = grid_new(WIDTH, HEIGHT, 3, 0);
    g_autoptr(grid) planes = grid_new(WIDTH, HEIGHT, 3, 0), luma = grid_new(WIDTH, HEIGHT, 3, 0);
    for (int s = 0; s < 3 * PIXELS; s++) {
        planes->value[s % 3 * PIXELS + s / 3] = expected->value[s] = rgb[indices->value[s / 3]][s % 3];
        luma->value[s] = ybr[indices->value[s / 3]][s % 3];
    }
    g_autoptr(GString) palette = g_string_new("");
    for (int c = 0; c < 3; c++)
        put(palette, 0x00281101 + c, (uint16_t[]){256, 0, 16}, 6);
    for (int c = 0; c < 3; c++)
        put(palette, 0x00281201 + c, (uint16_t[256]){rgb[0][c] * 257, rgb[1][c] * 257}, 512);
    write_dicom("planar.dcm", planes, (form){"RGB", .bits = 8, .planar = true});
    write_dicom("ybr.dcm", luma, (form){"YBR_FULL", .bits = 8});
    write_dicom("palette.dcm", indices, (form){"PALETTE COLOR", .bits = 8, .extra = palette});
    assert_decodes("planar.dcm", expected);
    assert_decodes("ybr.dcm", expected);
    assert_decodes("palette.dcm", expected);
}

static void spacing_and_privacy(void) {
    g_autoptr(GString) regions = g_string_new(""), imager = g_string_new("");
    put_short(regions, 0x00186024, 3);
    put_short(regions, 0x00186026, 3);
    put(regions, 0x0018602c, &(double){0.01}, 8);
    put(regions, 0x0018602e, &(double){0.02}, 8);
    wrap(regions, ITEM);
    wrap(regions, 0x00186011);
    put_text(imager, 0x00181164, "2\\2");
    g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, 1, 255);
    write_dicom("a.dcm", image, (form){.bits = 8, .spacing = "0.5\\0.25", .extra = imager});
    write_dicom("b.dcm", image, (form){.bits = 8, .extra = imager});
    write_dicom("c.dcm", image, (form){.bits = 8, .extra = regions});
    write_dicom("d.dcm", image, (form){.bits = 8, .slope = "Secret"});
    write_flat("m.png", WIDTH, HEIGHT, 1);
    g_autoptr(outcome) result = extract_list(
        "case,image,mask\nd,d.dcm,m.png\na,a.dcm,m.png\nb,b.dcm,m.png\nc,c.dcm,m.png\n", "size threads=1");
    assert_close(cell(result->csv, "a", "AREA_mm2"), WIDTH * HEIGHT * 0.125);
    assert_close(cell(result->csv, "b", "AREA_mm2"), WIDTH * HEIGHT * 4);
    assert_close(cell(result->csv, "c", "AREA_mm2"), WIDTH * HEIGHT * 0.02);
    g_assert_cmpuint(result->failed, ==, 1);
    g_assert_null(strstr(result->csv, "Secret"));
    g_assert_null(strstr(result->notices->str, "Secret"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test("/dicom/compressed", compressed);
    add_test("/dicom/deep-jpeg", deep_jpeg);
    add_test("/dicom/wrongly-decoded", wrongly_decoded);
    add_test("/dicom/values", values);
    add_test("/dicom/empty-slope", magnetic_resonance_with_an_empty_slope);
    add_test("/dicom/frames", frames_with_their_own_rescale);
    add_test("/dicom/placed-frames", frames_with_their_own_place);
    add_test("/dicom/colours", colours);
    add_test("/dicom/spacing-and-privacy", spacing_and_privacy);
    return g_test_run();
}
