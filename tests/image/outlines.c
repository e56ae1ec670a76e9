#include <glib/gstdio.h>

#include "fixture.h"

#define POINT(x, y) "<point><x>" #x "</x><y>" #y "</y></point>"
#define LINE(points) "<drawing id='1' type='line'>" points POINT(0, 0) "</drawing>"
#define RECT(x, y, width, height)                                                                            \
    "<drawing id='2' type='rect'><x>" #x "</x><y>" #y "</y><width>" #width "</width><height>" #height        \
    "</height></drawing>"
#define SERIES(modality, path, drawings)                                                                     \
    "<Series><SeriesModality>" modality "</SeriesModality><Instances><Instance />\n<fromImage>" path         \
    "</fromImage><comments>Secret</comments><drawings>" drawings "</drawings></Instances></Series>"
#define PATIENT(id, series)                                                                                  \
    "<Patient><PatientName>Secret Name</PatientName><PatientID>Secret " id                                   \
    "</PatientID><Studies><Study><Serieses>" series "</Serieses></Study></Studies></Patient>"
#define FILE_OF(patients) "<?xml version='1.0'?><DicomDir><Patients>" patients "</Patients></DicomDir>"
#define ONE_IMAGE(drawings) FILE_OF(PATIENT("1", SERIES("MG", "C:\\Secret scans\\a.png", drawings)))

static outcome *extract_xml(const char *xml, const char *options) {
    write_noise("a.png", 30, 20);
    write_text("outlines.xml", xml);
    outcome *result = extract_file("outlines.xml", options);
    g_assert_null(strstr(result->csv ? result->csv : result->error.message, "Secret"));
    g_assert_null(strstr(result->notices->str, "Secret"));
    return result;
}

static void shapes(void) {
    static const struct {
        const char *xml;
        int area;
    } drawn[] = {
        {ONE_IMAGE(RECT(3, 4, 10, 5)), 50},
        {ONE_IMAGE(RECT(3, 4, 10, 5) RECT(8, 4, 10, 5)), 75},
        {ONE_IMAGE(RECT(25, 15, 10, 10)), 25},
        {ONE_IMAGE(LINE(POINT(10, 5) POINT(20, 5) POINT(10, 15))), 66},
        {ONE_IMAGE(LINE(POINT(0, 0) POINT(0, 10) POINT(10, 0))), 66},
        {ONE_IMAGE(LINE(POINT(1.5, 1.5) POINT(5.5, 1.5) POINT(5.5, 4.5) POINT(1.5, 4.5))), 12},
        /* By Pick's theorem, from an area of 60 and 40 points on the outline. */
        {ONE_IMAGE(LINE(POINT(2, 2) POINT(14, 2) POINT(14, 10) POINT(8, 4) POINT(2, 10))), 60 + 40 / 2 + 1},
        {ONE_IMAGE(LINE(POINT(2, 2) POINT(9, 2) POINT(9, 9) POINT(2, 9) POINT(2, 2) POINT(9, 2) POINT(9, 9))),
         64}};
    for (size_t d = 0; d < G_N_ELEMENTS(drawn); d++) {
        g_autoptr(outcome) result = extract_xml(drawn[d].xml, "size");
        g_assert_cmpfloat(cell(result->csv, "case001", "AREA_px"), ==, drawn[d].area);
        g_assert_cmpint(strstr(result->notices->str, "reach past the image") != NULL, ==, d == 2);
    }
}

static void as_a_mask(void) {
    g_autoptr(grid) mask = grid_new(30, 20, 1, 0);
    grid_fill(mask, 3, 4, 10, 5, 1);
    write_png("mask.png", mask, 8);
    g_autoptr(outcome) direct = extract_xml(ONE_IMAGE(RECT(3, 4, 10, 5)), "");
    g_autoptr(outcome) listed = extract_list("case,image,mask\ncase001,a.png,outlines.xml\n", "");
    g_autoptr(outcome) painted = extract_list("case,image,mask\ncase001,a.png,mask.png\n", "");
    g_assert_nonnull(painted->csv);
    g_assert_cmpstr(direct->csv, ==, painted->csv);
    g_assert_cmpstr(listed->csv, ==, painted->csv);
    g_autoptr(outcome) other = extract_pair("mask.png", "outlines.xml", "");
    assert_holds(other->notices->str, "no drawing on an image of this name");
}

static void patients_and_folders(void) {
    g_assert_cmpint(g_mkdir("one", 0777), ==, 0);
    g_assert_cmpint(g_mkdir("two", 0777), ==, 0);
    write_flat("one/b.png", 8, 8, 10);
    write_flat("two/b.png", 8, 8, 20);
    write_flat("c.png", 8, 8, 30);
    g_autoptr(outcome) result = extract_xml(
        FILE_OF(PATIENT("1", SERIES("MG", "D:\\one\\b.png", RECT(1, 1, 4, 4))
                                 SERIES("US", "a.png", RECT(1, 1, 4, 4)))
                    PATIENT("2", SERIES("MG", "D:\\two\\b.png", RECT(1, 1, 3, 3)) SERIES("US", "a.png", ""))
                        PATIENT("3", SERIES("MG", "D:\\Secret.png", RECT(1, 1, 4, 4)))
                            PATIENT("1", SERIES("US", "c.png", RECT(1, 1, 4, 4)))),
        "");
    assert_close(cell(result->csv, "case001", "MV_MG"), 10);
    assert_close(cell(result->csv, "case002", "MV_MG"), 20);
    assert_close(cell(result->csv, "case004", "MV_US"), 30);
    assert_holds(result->csv, "\ncase004,patient001,");
    assert_holds(result->notices->str,
                 "Case 'case003' is left out (outlines.xml, line 6): the image is not in");
    g_autoptr(outcome) listed = extract_pair("two/b.png", "outlines.xml", "size");
    assert_close(cell(listed->csv, "a", "AREA_px"), 9);
}

static void namesakes(void) {
    g_assert_cmpint(g_mkdir("one", 0777), ==, 0);
    g_assert_cmpint(g_mkdir("two", 0777), ==, 0);
    write_flat("one/b.png", 8, 8, 10);
    write_flat("two/b.png", 8, 8, 20);
    write_text("o.xml", FILE_OF(PATIENT("1", SERIES("MG", "D:\\two\\b.png", RECT(1, 1, 4, 4)))));
    g_autoptr(outcome) result = extract_list("case,image,mask\na,one/b.png,o.xml\nb,two/b.png,o.xml\n", "");
    assert_holds(result->notices->str, "line 2): mask o.xml: its drawing at line 2 suits another image");
    g_assert_cmpuint(result->failed, ==, 1);
    assert_close(cell(result->csv, "b", "MV"), 20);
    write_text("o.xml", FILE_OF(PATIENT("1", SERIES("MG", "D:\\b.png", RECT(1, 1, 4, 4)))));
    g_autoptr(outcome) tied = extract_file("cases.csv", "");
    g_assert_cmpuint(tied->failed, ==, 2);
}

static void faults(void) {
    static const struct {
        const char *xml, *cause;
    } faulty[] = {{ONE_IMAGE(RECT(3, Secret, 10, 5)), "line 2: a coordinate is not a number"},
                  {ONE_IMAGE(RECT(3, 4, 0, 5)), "less than a pixel"},
                  {ONE_IMAGE(LINE("<point><x>1</x></point>")), "needs x and y"},
                  {ONE_IMAGE("<drawing type='oval'/>"), "neither line nor rect"},
                  {ONE_IMAGE(RECT(40, 4, 10, 5)), "covers none of the image's 30 x 20 pixels"},
                  {ONE_IMAGE(""), "no fromImage element with a drawing"},
                  {"<DicomDir><PatientName>Secret \xe9</PatientName></DicomDir>", "declared encoding"},
                  {"<DicomDir><PatientName>Secret", "cut short"},
                  {FILE_OF(PATIENT("1", SERIES("MG", "C:\\x\\a.png", RECT(1, 1, 4, 4))
                                            SERIES("MG", "C:\\y\\a.png", RECT(1, 1, 4, 4)))),
                   "the images of lines 2 and 3 have one name"}};
    for (size_t f = 0; f < G_N_ELEMENTS(faulty); f++) {
        g_autoptr(outcome) result = extract_xml(faulty[f].xml, "");
        g_assert_null(result->csv);
        g_string_append(result->notices, result->error.message);
        assert_holds(result->notices->str, faulty[f].cause);
    }
}

static void code_page(void) {
    write_flat("\u03b1.png", 8, 8, 10);
    g_autoptr(outcome) result = extract_xml("<?xml version='1.0' encoding='windows-1253'?>" PATIENT(
                                                "1", SERIES("US", "\xe1.png", RECT(1, 1, 4, 4))),
                                            "");
    assert_close(cell(result->csv, "case001", "MV"), 10);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test("/outlines/shapes", shapes);
    add_test("/outlines/as-a-mask", as_a_mask);
    add_test("/outlines/patients-and-folders", patients_and_folders);
    add_test("/outlines/namesakes", namesakes);
    add_test("/outlines/faults", faults);
    add_test("/outlines/code-page", code_page);
    return g_test_run();
}
