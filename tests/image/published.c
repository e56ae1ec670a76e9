/* Public images and the values that others computed for them, from the folder that PARZEN_DATA names. */
#include <unistd.h>

#include "fixture.h"
#include "image/texture.h"

/* Makes the folder's images appear as "images". */
static void link_data(void) {
    g_autofree char *images = g_build_filename(g_getenv("PARZEN_DATA"), "images", NULL);
    g_assert_cmpint(symlink(images, "images"), ==, 0);
}

static void assert_row(const char *csv, const char *name, const char *expected, const char *expected_name) {
    for (int f = 0; f < PZ_TEXTURE_FEATURES; f++) {
        double got = cell(csv, name, pz_texture_names[f]),
               wanted = cell(expected, expected_name, pz_texture_names[f]);
        g_assert_cmpfloat_with_epsilon(got, wanted, 1e-9 * fabs(wanted));
    }
}

static void ultrasound(void) {
    link_data();
    g_autoptr(outcome) result = extract_file("images/ultrasound/cases.csv", "");
    g_autofree char *expected = read_text("images/ultrasound/expected-features.csv");
    int rows = 0;
    for (const char *line = strchr(expected, '\n') + 1; *line; line = strchr(line, '\n') + 1, rows++) {
        g_autofree char *name = g_strndup(line, strcspn(line, ","));
        assert_row(result->csv, name, expected, name);
    }
    g_assert_cmpint(rows, ==, 120);
    g_autoptr(outcome) rgba =
        extract_pair("case101.png", "case101_tumor.png", "image-folder=images/ultrasound/as-published");
    assert_row(rgba->csv, "a", expected, "case101");
}

static double as_ibsi_gives_it(const char *csv, const char *name) {
    if (strcmp(name, "SD^2") == 0)
        return pow(cell(csv, "a", "SD"), 2);
    if (strcmp(name, "KURT-3") == 0)
        return cell(csv, "a", "KURT") - 3;
    if (strcmp(name, "SAV/2") == 0)
        return cell(csv, "a", "SAV_mean") / 2;
    g_autofree char *mean = g_strconcat(name, "_mean", NULL);
    return cell(csv, "a", strstr(csv, mean) ? mean : name);
}

static void phantom(void) {
    link_data();
    g_autofree char *reference = read_text("images/ibsi/reference_values.csv");
    g_autofree char *slices = read_text("images/ibsi/computed_per_slice_40.csv");
    for (int fixed = 0; fixed < 2; fixed++) {
        g_autoptr(outcome) result = extract_pair("images/ibsi/phantom.nii.gz", "images/ibsi/mask.nii.gz",
                                                 fixed ? "bin-width=1" : "bins=6");
        int rows = 0;
        for (const char *line = strchr(reference, '\n') + 1; *line; line = strchr(line, '\n') + 1, rows++) {
            g_autofree char *name = g_strndup(line, strcspn(line, ","));
            char rounded[G_ASCII_DTOSTR_BUF_SIZE];
            g_ascii_formatd(rounded, sizeof rounded, "%.3g", as_ibsi_gives_it(result->csv, name));
            assert_close(g_ascii_strtod(rounded, NULL), cell(reference, name, "published_value"));
        }
        g_assert_cmpint(rows, ==, 22);
        for (int f = PZ_ASM_MEAN; f < PZ_TEXTURE_FEATURES; f++) {
            double sum = 0;
            for (char slice[] = "0"; *slice < '4'; ++*slice)
                sum += cell(slices, slice, pz_texture_names[f]);
            assert_close(cell(result->csv, "a", pz_texture_names[f]), sum / 4);
        }
    }
}

static void dicom(void) {
    link_data();
    if (!HAS_DICOM) {
        g_test_skip("built without GDCM");
        return;
    }
    write_flat("long.png", 256, 1024, 1);
    write_flat("square.png", 1760, 1760, 1);
    g_autoptr(outcome) lossless = extract_pair("images/dicom/JPEG-LL.dcm", "long.png", "size");
    assert_close(cell(lossless->csv, "a", "MV"), 3596452.0 / 256 / 1024);
    assert_close(cell(lossless->csv, "a", "AREA_mm2"), 256 * 1024 * 2.26 * 2.26);
    /* Releases of OpenJPEG round a lossy image's pixels a little differently. */
    g_autoptr(outcome) inverse = extract_pair("images/dicom/RG3_J2KI.dcm", "square.png", "");
    g_assert_cmpfloat_with_epsilon(cell(inverse->csv, "a", "MV"), 1023 - 1030622924.0 / 1760 / 1760, 1e-3);
}

static double dice(const char *one_path, const char *other_path) {
    g_auto(pz_picture) one = read_picture(one_path), other = read_picture(other_path);
    double both = 0, each = 0;
    for (size_t p = 0; p < (size_t)one.width * one.height; p++) {
        int marks = (pz_picture_sample(&one, p) > 0) + (pz_picture_sample(&other, p) > 0);
        both += marks == 2;
        each += marks;
    }
    return 2 * both / each;
}

static void nuclei(void) {
    static const char *const columns[] = {"NUCLEI", "AREA_mean", "PERIM_mean", "ECC_mean", "CONCAV_mean"};
    /* From regionprops of scikit-image 0.26, on each mask's objects. */
    static const struct {
        const char *name;
        double expected[G_N_ELEMENTS(columns)];
    } tiles[] = {{"AC-A2FO-01A-01-TS1", {148, 443.047297297, 83.7036245182, 0.762079094718, 0.0644587028509}},
                 {"AO-A0J2-01A-01-BSA", {85, 642.352941176, 103.246294819, 0.767258035172, 0.0836992055229}},
                 {"FG-A4MU-01B-01-TS1", {112, 465.464285714, 85.7975529696, 0.729148619149, 0.0718359332753}},
                 {"HT-8564-01Z-00-DX1", {61, 385.737704918, 77.1282437521, 0.761912372708, 0.0761879607994}}};
    link_data();
    double sum = 0;
    for (size_t t = 0; t < G_N_ELEMENTS(tiles); t++) {
        g_autofree char *image = g_strdup_printf("images/nuclei/TCGA-%s.png", tiles[t].name);
        g_autofree char *mask = g_strdup_printf("images/nuclei/TCGA-%s_mask.png", tiles[t].name);
        g_autoptr(outcome) given = extract_pair(image, mask, "nuclei size");
        for (size_t c = 0; c < G_N_ELEMENTS(columns); c++)
            assert_close(cell(given->csv, "a", columns[c]), tiles[t].expected[c]);
        g_autoptr(outcome) found = extract_pair(image, "", "nuclei edge-nuclei=keep save-masks=.");
        g_assert_nonnull(found->csv);
        sum += dice("a_nuclei.png", mask);
    }
    g_test_message("mean Dice %.3f", sum / 4);
    g_assert_cmpfloat(sum / 4, >=, 0.75);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    if (!g_getenv("PARZEN_DATA") || !*g_getenv("PARZEN_DATA")) {
        g_print("1..0 # SKIP PARZEN_DATA is not set\n");
        return 77;
    }
    add_test("/published/ultrasound", ultrasound);
    add_test("/published/phantom", phantom);
    add_test("/published/dicom", dicom);
    add_test("/published/nuclei", nuclei);
    return g_test_run();
}
