/* xlsx files, which are put together here from their XML. */
#include <string.h>
#include <zip.h>

#include "table/fixture.h"

#define SCHEMAS "http://schemas.openxmlformats.org/"
#define MAIN "xmlns='" SCHEMAS "spreadsheetml/2006/main'"
#define PART(name, type)                                                                                     \
    "<Override PartName='/xl/" name                                                                          \
    ".xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml." type "+xml'/>"
#define LINK(n) "<Relationship Id='r" n "' Type='worksheet' Target='worksheets/sheet" n ".xml'/>"

/* Cells have spaces between them. A prefix gives the type: ' text, ! error, ~ shown as 0.00, @ date.
 * The fourth row is hidden, as by a filter, and must be read all the same. */
static char *sheet_xml(const char *cells) {
    GString *xml = g_string_new("<worksheet " MAIN "><sheetData>");
    g_auto(GStrv) rows = g_strsplit(cells, "\n", -1);
    for (int r = 0; rows[r]; r++) {
        g_auto(GStrv) row = g_strsplit(rows[r], " ", -1);
        g_string_append_printf(xml, "<row r='%d' hidden='%d'>", r + 1, r == 3);
        for (int c = 0; row[c]; c++) {
            char kind = *row[c];
            if (!kind)
                continue;
            g_string_append_printf(xml, "<c r='%c%d' ", 'A' + c, r + 1);
            if (kind == '\'')
                g_string_append_printf(xml, "t='inlineStr'><is><t>%s</t></is></c>", row[c] + 1);
            else if (kind == '!')
                g_string_append_printf(xml, "t='e'><v>%s</v></c>", row[c] + 1);
            else
                g_string_append_printf(xml, "s='%d'><v>%s</v></c>", (kind == '~') + 2 * (kind == '@'),
                                       row[c] + (kind == '~' || kind == '@'));
        }
        g_string_append(xml, "</row>");
    }
    return g_string_free(g_string_append(xml, "</sheetData></worksheet>"), false);
}

static void add_part(zipFile archive, const char *name, const char *text) {
    g_assert_cmpint(zipOpenNewFileInZip(archive, name, NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 1), ==,
                    ZIP_OK);
    g_assert_cmpint(zipWriteInFileInZip(archive, text, (unsigned)strlen(text)), ==, ZIP_OK);
    zipCloseFileInZip(archive);
}

/* Its sheets are called Notes, Données and 1. */
static const char *write_workbook(const char *notes, const char *second, const char *third) {
    zipFile archive = zipOpen("t.xlsx", APPEND_STATUS_CREATE);
    add_part(archive, "[Content_Types].xml",
             "<Types xmlns='" SCHEMAS "package/2006/content-types'>" PART("workbook", "sheet.main")
                 PART("styles", "styles") "</Types>");
    add_part(archive, "xl/workbook.xml",
             "<workbook " MAIN " xmlns:r='" SCHEMAS
             "officeDocument/2006/relationships'><sheets><sheet name='Notes' r:id='r1'/>"
             "<sheet name='Données' r:id='r2'/><sheet name='1' r:id='r3'/></sheets></workbook>");
    add_part(archive, "xl/_rels/workbook.xml.rels",
             "<Relationships xmlns='" SCHEMAS "package/2006/relationships'>" LINK("1") LINK("2")
                 LINK("3") "</Relationships>");
    add_part(archive, "xl/styles.xml",
             "<styleSheet " MAIN
             "><cellXfs><xf numFmtId='0'/><xf numFmtId='2'/><xf numFmtId='14'/></cellXfs></styleSheet>");
    const char *sheets[] = {notes, second, third};
    for (int s = 0; s < 3; s++) {
        g_autofree char *name = g_strdup_printf("xl/worksheets/sheet%d.xml", s + 1),
                        *xml = sheet_xml(sheets[s]);
        add_part(archive, name, xml);
    }
    zipClose(archive, NULL);
    return "t.xlsx";
}

#define NOTES "'name 'meaning\n'a 'size"
#define THIRD "'z 'class\n5 'p\n2.5 'q"

static void test_cells(void) {
    write_workbook(NOTES,
                   "'Title\n\n 'a 'seen 'class 'b\n 1.23456789E-12 @44000 'bénin ~0.123456\n '1,5 @44300 "
                   "'y\n\n 3 @44000 'y 7",
                   THIRD);
    check_files("t.xlsx", "decimal=comma", "a=1.23456789e-12,1.5,3 b=0.123456,nan,7 class:bénin,y,y",
                "dates: 'seen'");
}

static void test_sheets(void) {
    write_workbook(NOTES, "'a 'class\n1.5 'x\n7 'y", THIRD);
    check_files("t.xlsx", NULL, "a=1.5,7 class:x,y", "sheet 'Données'");
    check_files("t.xlsx", "sheet=2", "a=1.5,7 class:x,y", NULL);
    check_files("t.xlsx", "sheet=1", "z=5,2.5 class:p,q", NULL);
    check_files("t.xlsx", "sheet=Results",
                "error: --sheet: t.xlsx has no sheet 'Results'; it has 'Notes', 'Données' and '1'", NULL);
}

static void test_faults(void) {
    write_workbook("", "'a 'class\n1.5 'x\n\n!#NAME? 'y\n2 'y", "'z 'class\n5 'p\n2 'q\n'<broken");
    check_files("t.xlsx", NULL, "error: t.xlsx, sheet 'Données', row 4, column 1 ('a'): '#NAME?'*", NULL);
    check_files("t.xlsx", "sheet=1", "error: t.xlsx: xlsx2csv cannot read the workbook*", NULL);
}

static void test_archives(void) {
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(write_workbook(NOTES, THIRD, THIRD), &bytes, &length, NULL));
    check_files(write_file("cut.xlsx", bytes, (gssize)length / 2), NULL, "error: cut.xlsx: *cut short", NULL);

    /* The top byte of the first part's unpacked size, in the archive's directory. */
    ((char *)memmem(bytes, length, "PK\1\2", 4))[27] = 0x50;
    check_files(write_file("huge.xlsx", bytes, (gssize)length), NULL,
                "error: huge.xlsx unpacks to more than the limit*", NULL);

    zipFile archive = zipOpen("t.zip", APPEND_STATUS_CREATE);
    add_part(archive, "t.csv", "a,class\n");
    zipClose(archive, NULL);
    check_files("t.zip", NULL, "error: t.zip is a zip archive but no xlsx workbook*", NULL);
}

static void test_without_converter(void) {
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", ".", true);
    pz_error error = {0};
    g_assert_null(read_files(write_workbook(NOTES, THIRD, THIRD), NULL, &error));
    g_assert_nonnull(strstr(error.message, "needs the program xlsx2csv"));
    g_setenv("PATH", path, true);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/workbook/cells", test_cells);
    g_test_add_func("/workbook/sheets", test_sheets);
    g_test_add_func("/workbook/faults", test_faults);
    g_test_add_func("/workbook/archives", test_archives);
    g_test_add_func("/workbook/without-converter", test_without_converter);
    return run_in_scratch_folder();
}
