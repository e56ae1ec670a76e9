#include <stdio.h>
#include <sys/stat.h>
#include <tiffio.h>
#include <zlib.h>

#include "fixture.h"

#include <jpeglib.h>
#include <nifti1.h>

enum { WIDTH = 37, HEIGHT = 22 };

static void png(void) {
    for (int channels = 1; channels <= 4; channels++)
        for (int bits = 8; bits <= (channels % 2 ? 16 : 8); bits += 8) {
            g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, channels, bits == 8 ? 255 : 37530);
            write_png("image.png", image, bits);
            assert_decodes("image.png", image);
            assert_refused_when_cut("image.png");
        }
}

typedef struct {
    const char *mode; /* libtiff's: "wb" is big-endian and "w8" BigTIFF */
    int channels, bits, photometric, compression, pages;
    bool planar, tiled;
} tiff_form;

static void write_tiff_page(TIFF *file, grid *image, int top, tiff_form form) {
    enum { TILE = 16 };
    int planes = form.planar ? form.channels : 1, wide = form.tiled ? TILE : WIDTH;
    TIFFSetField(file, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(file, TIFFTAG_IMAGELENGTH, HEIGHT);
    TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, form.channels);
    TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, form.bits);
    TIFFSetField(file, TIFFTAG_PHOTOMETRIC, form.photometric);
    TIFFSetField(file, TIFFTAG_COMPRESSION, form.compression);
    TIFFSetField(file, TIFFTAG_PLANARCONFIG, form.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(file, form.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TILE);
    if (form.tiled)
        TIFFSetField(file, TIFFTAG_TILEWIDTH, TILE);
    g_autoptr(grid) block = grid_new(wide, TILE, form.channels / planes, 0);
    for (int plane = 0, index = 0; plane < planes; plane++)
        for (int y = 0; y < HEIGHT; y += TILE)
            for (int x = 0; x < WIDTH; x += wide, index++) {
                int rows = MIN(TILE, HEIGHT - y);
                for (int r = 0; r < rows; r++)
                    for (int c = 0; c < MIN(wide, WIDTH - x); c++)
                        memcpy(grid_at(block, c, r), grid_at(image, x + c, top + y + r) + plane,
                               block->channels * sizeof(int));
                g_autofree void *packed = grid_pack(block, form.bits);
                tmsize_t written =
                    form.tiled ? TIFFWriteEncodedTile(file, index, packed, -1)
                               : TIFFWriteEncodedStrip(file, index, packed, TIFFVStripSize(file, rows));
                g_assert_cmpint(written, >, 0);
            }
    g_assert_true(TIFFWriteDirectory(file));
}

static void tiff(void) {
    static const tiff_form forms[] = {
        {"w", 1, 8, PHOTOMETRIC_MINISBLACK, COMPRESSION_NONE, 1, false, false},
        {"wb", 1, 16, PHOTOMETRIC_MINISBLACK, COMPRESSION_LZW, 3, false, false},
        {"w", 1, 16, PHOTOMETRIC_MINISWHITE, COMPRESSION_PACKBITS, 1, false, true},
        {"w8", 3, 8, PHOTOMETRIC_RGB, COMPRESSION_ADOBE_DEFLATE, 1, false, true},
        {"w", 3, 16, PHOTOMETRIC_RGB, COMPRESSION_NONE, 2, true, false},
    };
    for (const tiff_form *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        g_autoptr(grid) image =
            grid_noise(WIDTH, HEIGHT * form->pages, form->channels, form->bits == 8 ? 255 : 37530);
        TIFF *file = TIFFOpen("image.tif", form->mode);
        for (int page = 0; page < form->pages; page++)
            write_tiff_page(file, image, page * HEIGHT, *form);
        TIFFClose(file);
        for (size_t s = 0; form->photometric == PHOTOMETRIC_MINISWHITE && s < grid_samples(image); s++)
            image->value[s] = 65535 - image->value[s];
        assert_decodes("image.tif", image);
        assert_refused_when_cut("image.tif");
    }
}

/* At full quality, flat blocks of 16 x 16 survive exactly. */
static void jpeg(void) {
    for (int channels = 1; channels <= 3; channels += 2) {
        g_autoptr(grid) image = grid_new(64, 48, channels, 0);
        for (int block = 0; block < 12; block++)
            grid_fill(image, block % 4 * 16, block / 4 * 16, 16, 16, block * 97 % 256);
        g_autofree uint8_t *packed = grid_pack(image, 8);
        struct jpeg_error_mgr errors;
        struct jpeg_compress_struct writer = {.err = jpeg_std_error(&errors)};
        FILE *file = fopen("image.jpg", "wb");
        jpeg_create_compress(&writer);
        jpeg_stdio_dest(&writer, file);
        writer.image_width = image->width;
        writer.image_height = image->height;
        writer.input_components = channels;
        writer.in_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&writer);
        jpeg_set_quality(&writer, 100, TRUE);
        jpeg_start_compress(&writer, TRUE);
        for (int y = 0; y < image->height; y++)
            jpeg_write_scanlines(&writer, (JSAMPROW[]){packed + y * image->width * channels}, 1);
        jpeg_finish_compress(&writer);
        jpeg_destroy_compress(&writer);
        fclose(file);
        assert_decodes("image.jpg", image);
        assert_refused_when_cut("image.jpg");
    }
}

static nifti_1_header nifti_header(short slices) {
    return (nifti_1_header){.sizeof_hdr = 348,
                            .dim = {3, WIDTH, HEIGHT, slices, 1, 1, 1, 1},
                            .datatype = NIFTI_TYPE_FLOAT32,
                            .bitpix = 32,
                            .pixdim = {1, 0.5F, 0.25F, 3},
                            .vox_offset = 352,
                            .sform_code = 1,
                            .srow_x = {0.5F},
                            .srow_y = {0, 0.25F},
                            .srow_z = {0, 0, 3},
                            .magic = "n+1"};
}

/* A negative value is written as NaN. */
static void write_nifti(const char *path, nifti_1_header header, const grid *image) {
    gzFile file = gzopen(path, g_str_has_suffix(path, ".gz") ? "wb" : "wbT");
    gzwrite(file, &header, sizeof header);
    gzwrite(file, "\0\0\0", 4);
    for (size_t s = 0; s < grid_samples(image); s++)
        gzwrite(file, &(float){image->value[s] < 0 ? NAN : (float)image->value[s]}, sizeof(float));
    g_assert_cmpint(gzclose(file), ==, Z_OK);
}

static void nifti(void) {
    g_autoptr(grid) image = grid_noise(WIDTH, 2 * HEIGHT, 1, 37530);
    nifti_1_header header = nifti_header(2);
    write_nifti("image.nii.gz", header, image);
    header.scl_slope = 2;
    header.scl_inter = -1024;
    write_nifti("image.nii", header, image);
    assert_decodes("image.nii.gz", image);
    for (size_t s = 0; s < grid_samples(image); s++)
        image->value[s] = 2 * image->value[s] - 1024;
    assert_decodes("image.nii", image);
    assert_refused_when_cut("image.nii");
    assert_refused_when_cut("image.nii.gz");

    header.dim[0] = header.dim[4] = 4;
    write_nifti("series.nii", header, image);
    assert_refused("series.nii", "several volumes");
    header = nifti_header(30000);
    header.dim[1] = header.dim[2] = 30000;
    write_nifti("huge.nii", header, image);
    assert_refused("huge.nii", "past the limit");
}

/* Levels come from the whole volume: alone, the second slice would have a contrast of 31 squared. */
static void volume(void) {
    g_autoptr(grid) image = grid_new(WIDTH, 3 * HEIGHT, 1, 0), mask = grid_new(WIDTH, 3 * HEIGHT, 1, 0);
    grid_fill(mask, 0, HEIGHT - 1, 2, 2, 1); /* the last row of one slice and the first of the next */
    *grid_at(image, 1, HEIGHT - 1) = 320;
    *grid_at(image, 1, HEIGHT) = 20;
    *grid_at(image, 5, 5) = -1;
    write_nifti("image.nii", nifti_header(3), image);
    write_nifti("mask.nii", nifti_header(3), mask);
    g_autoptr(outcome) result = extract_pair("image.nii", "mask.nii", "size overlays=.");
    assert_close(cell(result->csv, "a", "MV"), 85);
    assert_close(cell(result->csv, "a", "CONTR_mean"), (31 * 31 + 2 * 2) / 2.0);
    assert_close(cell(result->csv, "a", "CONTR_range"), 0);
    assert_close(cell(result->csv, "a", "AREA_mm2"), 2 * 0.5 * 0.25);
    g_auto(pz_picture) overlay = read_picture("a_overlay.png");
    g_assert_cmpint(overlay.width, ==, 2 * WIDTH);

    *grid_at(mask, 5, 5) = 1;
    write_nifti("mask.nii", nifti_header(3), mask);
    g_autoptr(outcome) undefined = extract_pair("image.nii", "mask.nii", "");
    assert_holds(undefined->notices->str, "NaN");
}

static void misplaced_mask(void) {
    g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, 1, 99), mask = grid_new(WIDTH, HEIGHT, 1, 1);
    nifti_1_header flipped = nifti_header(1), shifted = flipped, bare = flipped;
    write_nifti("image.nii", bare, image);
    flipped.srow_y[1] = -0.25F;
    shifted.srow_x[3] = 2;
    bare.srow_x[0] = bare.srow_y[1] = bare.srow_z[2] = 1;
    write_nifti("flipped.nii", flipped, mask);
    write_nifti("shifted.nii", shifted, mask);
    write_nifti("bare.nii", bare, mask);
    g_autoptr(outcome) result = extract_list(
        "case,image,mask\na,image.nii,flipped.nii\nb,image.nii,shifted.nii\nc,image.nii,bare.nii\n", "");
    assert_holds(result->notices->str, "flipped.nii: its orientation, spacing or origin");
    assert_holds(result->notices->str, "shifted.nii: its orientation, spacing or origin");
    g_assert_cmpuint(result->failed, ==, 2);
}

/* Its spacing of 1 has no unit, as nibabel writes it, but the file has a place. */
static void lone_upright_slice(void) {
    g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, 1, 99);
    write_png("image.png", image, 8);
    write_flat("mask.png", WIDTH, HEIGHT, 1);
    g_autoptr(outcome) flat = extract_pair("image.png", "mask.png", "");
    for (int thin = 1; thin <= 2; thin++) {
        nifti_1_header header = nifti_header(HEIGHT);
        header.dim[thin] = 1;
        header.dim[3 - thin] = WIDTH;
        header.pixdim[3 - thin] = header.pixdim[3] = 1;
        write_nifti("image.nii", header, image);
        g_autoptr(outcome) upright = extract_pair("image.nii", "mask.png", "size");
        assert_close(cell(upright->csv, "a", "CONTR_range"), cell(flat->csv, "a", "CONTR_range"));
        assert_close(cell(upright->csv, "a", "AREA_mm2"), WIDTH * HEIGHT);
    }
}

static void mixed_units(void) {
    g_autoptr(grid) image = grid_noise(WIDTH, HEIGHT, 1, 99);
    write_nifti("image.nii", nifti_header(1), image);
    write_png("image.png", image, 8);
    write_flat("mask.png", WIDTH, HEIGHT, 1);
    g_autoptr(outcome) result =
        extract_list("case,image,mask\na,image.nii,mask.png\nb,image.png,mask.png\n", "size");
    assert_close(cell(result->csv, "a", "AREA_px"), WIDTH * HEIGHT);
    assert_holds(result->notices->str, "some images have no pixel spacing (cases.csv, line 3)");
}

static void no_images(void) {
    write_text("empty.png", "");
    write_text("text.png", "not a picture");
    g_assert_cmpint(mkfifo("pipe.png", 0600), ==, 0);
    assert_refused("absent.png", "no such file");
    assert_refused("empty.png", "empty");
    assert_refused("text.png", "not a DICOM, PNG, TIFF, JPEG or NIfTI file");
    assert_refused("pipe.png", "not a plain file");
    assert_refused(".", "a folder");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test("/formats/png", png);
    add_test("/formats/tiff", tiff);
    add_test("/formats/jpeg", jpeg);
    add_test("/formats/nifti", nifti);
    add_test("/formats/volume", volume);
    add_test("/formats/misplaced-mask", misplaced_mask);
    add_test("/formats/mixed-units", mixed_units);
    add_test("/formats/no-images", no_images);
    add_test("/formats/lone-upright-slice", lone_upright_slice);
    return g_test_run();
}
