#include <glib/gstdio.h>
#include <unistd.h>

#include "base/options.h"
#include "fixture.h"
#include "table/table.h"

/* Flat images, so that each one's MV is the number in its name. */
static void write_images(void) {
    write_flat("10.png", 6, 5, 10);
    write_flat("20.png", 6, 5, 20);
    write_flat("60.png", 6, 5, 60);
    write_flat("70.png", 6, 5, 70);
    write_flat("m.png", 6, 5, 1);
}

static void columns(void) {
    write_images();
    g_autoptr(outcome) result = extract_list("Diagnosis;Mask path;notes;Patient ID;IMAGE;Case "
                                             "No\r\n-1;m.png;x;p1;10.png;a\r\n+1;m.png;y;p2;20.png;b\r\n",
                                             "");
    g_assert_true(g_str_has_prefix(result->csv, "case,patient,MV,SD,SKEW,KURT,ASM_mean,ASM_range,"));
    assert_holds(result->csv, ",RP_mean,RP_range,class\na,p1,10,");
    assert_holds(result->csv, ",-1\nb,p2,20,");
    assert_holds(result->notices->str, "These columns of cases.csv are not used: 'notes'.");

    g_autoptr(outcome) lacking = extract_list("case,image\na,10.png\n", ""),
                       empty = extract_list("case,image,mask\n", "");
    assert_holds(lacking->error.message, "no column 'mask'");
    assert_holds(empty->error.message, "lists no cases");
    g_autoptr(outcome) two = extract_list("case,image,mask,status,outcome\na,10.png,m.png,x,y\n", "");
    assert_holds(two->error.message, "'status' and 'outcome' could each be the class");
    g_autoptr(outcome) chosen = extract_file("cases.csv", "label=outcome fold-column=status");
    g_assert_true(g_str_has_prefix(chosen->csv, "case,status,MV,"));
    assert_holds(chosen->csv, "\na,x,10,");
    g_assert_true(g_str_has_suffix(chosen->csv, ",y\n"));
}

static void paths(void) {
    g_assert_cmpint(g_mkdir_with_parents("study/scans", 0777), ==, 0);
    write_flat("study/scans/a b.png", 6, 5, 33);
    write_text("study/list.csv", "case,image,mask\na,scans\\a b.png,scans/a b.png\n");
    g_autoptr(outcome) beside = extract_file("study/list.csv", "");
    assert_close(cell(beside->csv, "a", "MV"), 33);
    g_autoptr(outcome) elsewhere = extract_pair("a b.png", "a b.png", "image-folder=study/scans");
    g_assert_cmpstr(elsewhere->csv, ==, beside->csv);
    g_autofree char *folder = g_strnfill(200, 'x'), *deep = g_build_filename(folder, "gone.png", NULL);
    g_autoptr(outcome) lost = extract_pair(deep, deep, "");
    assert_holds(lost->error.message, "xxx/gone.png: there is no such file");
}

static void modalities(void) {
    write_images();
    g_autoptr(outcome) result = extract_list("case,image,mask,modality,class\n"
                                             "a,10.png,m.png,US,x\nb,70.png,m.png,US,y\n"
                                             "a,60.png,m.png,DM,\na,20.png,m.png,us,x\n",
                                             "overlays=.");
    g_auto(GStrv) cells = g_strsplit_set(result->csv, ",\n", -1);
    g_assert_cmpuint(g_strv_length(cells), ==, 3 * 82 + 1);
    assert_close(cell(result->csv, "a", "MV_US"), 15);
    assert_close(cell(result->csv, "a", "MV_DM"), 60);
    g_assert_true(isnan(cell(result->csv, "b", "MV_DM")));
    assert_holds(result->notices->str, "no DM image, so those cells are empty: 'b'");
    g_assert_true(g_file_test("a_US_overlay.png", G_FILE_TEST_EXISTS));
    g_assert_true(g_file_test("a_us.2_overlay.png", G_FILE_TEST_EXISTS));

    g_autoptr(outcome) one = extract_list("case,image,mask,modality\na,10.png,m.png,US\n", "");
    assert_close(cell(one->csv, "a", "MV"), 10);
}

static void shared_image(void) {
    write_images();
    g_autoptr(outcome) result =
        extract_list("case,image,mask\na,10.png,m.png\nb,20.png,m.png\nc,./10.png,60.png\n", "");
    assert_holds(result->csv, "\nb,b,20,");
    assert_holds(result->csv, "\nc,a,10,");
    g_autoptr(outcome) apart = extract_file("cases.csv", "group=none");
    assert_holds(apart->csv, "\nc,10,");
}

static void bad_cases(void) {
    write_images();
    g_autoptr(outcome) result = extract_list("case,patient,image,mask,class\n"
                                             "a,p,10.png,m.png,x\na,p,gone.png,m.png,x\n"
                                             "b,q,20.png,m.png,x\nb,q,20.png,m.png,y\n"
                                             "c,r,60.png,,x\n,s,60.png,m.png,x\nd,t,70.png,m.png,y\n",
                                             "o=features.csv");
    g_assert_cmpuint(result->failed, ==, 4);
    assert_holds(result->notices->str,
                 "Case 'a' is left out (cases.csv, line 3): image gone.png: there is no such");
    assert_holds(result->notices->str, "line 5): its class is 'y' here and 'x' on an earlier line");
    assert_holds(result->notices->str, "line 6): the row names no mask");
    assert_holds(result->notices->str, "line 7): the row names no case");
    g_autofree char *written = read_text("features.csv");
    g_assert_cmpstr(written, ==, result->csv);
    g_auto(GStrv) lines = g_strsplit(written, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 3);
    g_assert_true(g_str_has_prefix(lines[1], "d,t,70,"));

    g_autoptr(outcome) hopeless = extract_pair("gone.png", "m.png", "o=features.csv");
    g_autofree char *kept = read_text("features.csv");
    assert_holds(hopeless->error.message,
                 "1 of 1 cases could not be measured: 'a' (image gone.png: there is no");
    g_assert_cmpstr(kept, ==, written);
}

static void inputs_are_spared(void) {
    static const char *const attempts[] = {"o=./cases.csv", "o=m.png", "o=link.png", "overlays=."};
    write_images();
    write_flat("a_overlay.png", 6, 5, 1);
    g_assert_cmpint(symlink("m.png", "link.png"), ==, 0);
    for (size_t a = 0; a < G_N_ELEMENTS(attempts); a++) {
        g_autoptr(outcome) result = extract_pair("a_overlay.png", "m.png", attempts[a]);
        assert_holds(result->error.message, "is one of the inputs");
    }
    write_text("pair.hdr", "header");
    write_text("pair.img", "voxels");
    g_autoptr(outcome) voxels = extract_pair("pair.hdr", "m.png", "o=pair.img");
    assert_holds(voxels->error.message, "is one of the inputs");
    /* Messages call this list by another name than its path, as they do a workbook's sheet. */
    write_text("caf\xe9.csv", "case,image,mask\na,10.png,m.png\n");
    g_autoptr(outcome) renamed = extract_file("caf\xe9.csv", "o=caf\xe9.csv");
    assert_holds(renamed->error.message, "is one of the inputs");
    g_autoptr(outcome) nowhere = extract_pair("10.png", "m.png", "o=absent/features.csv");
    assert_holds(nowhere->error.message, "cannot write absent/features.csv");
}

static void text_stays_text(void) {
    write_images();
    g_autoptr(outcome) result =
        extract_list("case,image,mask,class\n=1+1,10.png,m.png,\"say \"\"a\"\", b\"\n../up,20.png,m.png,-1\n",
                     "overlays=in");
    assert_holds(result->csv, "\n'=1+1,10,");
    assert_holds(result->csv, ",\"say \"\"a\"\", b\"\n");
    g_assert_true(g_str_has_suffix(result->csv, ",-1\n"));
    g_assert_true(g_file_test("in/___up_overlay.png", G_FILE_TEST_EXISTS));
}

static void threads_agree(void) {
    g_autoptr(GString) list = g_string_new("case,image,mask\n");
    for (int c = 0; c < 24; c++) {
        g_autofree char *name = g_strdup_printf("%d.png", c);
        write_noise(name, 10 + c, 40 - c);
        g_string_append_printf(list, "c%d,%s,%s\n", c, name, name);
    }
    g_autoptr(outcome) one = extract_list(list->str, "mask-label=all threads=1");
    g_autoptr(outcome) five = extract_list(list->str, "mask-label=all threads=5");
    assert_holds(one->csv, "\nc23,");
    g_assert_cmpstr(one->csv, ==, five->csv);
}

static bool stop_at_once(void *total, const pz_progress *progress) {
    *(double *)total = progress->total;
    return false;
}

static void interruption(void) {
    write_images();
    write_text("cases.csv", "case,image,mask\na,10.png,m.png\nb,20.png,m.png\n");
    double total = 0;
    size_t failed = 0;
    pz_error error = {0};
    pz_observer observer = {.progress = stop_at_once, .context = &total};
    g_assert_null(pz_extract("cases.csv", "features.csv", NULL, &observer, &failed, &error));
    g_assert_cmpint(error.status, ==, PZ_INTERRUPTED);
    g_assert_cmpfloat(total, ==, 2);
    g_assert_false(g_file_test("features.csv", G_FILE_TEST_EXISTS));
}

static void as_a_table(void) {
    write_images();
    write_text("cases.csv", "case;patient;image;mask;grade\na;p;10.png;m.png;x\nb;p;20.png;m.png;y\n"
                            "c;q;60.png;m.png;x\nd;q;70.png;m.png;y\n");
    g_autoptr(pz_options) options = pz_options_new();
    pz_options_set(options, "separator", "semicolon", NULL);
    pz_options_set(options, "label", "grade", NULL);
    pz_error error = {0};
    g_autoptr(pz_table) table = pz_extract_table("cases.csv", options, NULL, &error);
    g_assert_cmpstr(error.message, ==, "");
    g_assert_cmpuint(table->features, ==, 40);
    g_assert_cmpint(table->groups, ==, 2);
    g_assert_cmpstr(table->class_name[table->label[3]], ==, "y");
    g_assert_cmpfloat(table->column[0][2], ==, 60);
    g_assert_cmpstr(table->source, ==, "cases.csv");

    g_assert_cmpint(unlink("70.png"), ==, 0);
    g_assert_null(pz_extract_table("cases.csv", options, NULL, &error));
    assert_holds(error.message, "1 of 4 cases");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test("/lists/columns", columns);
    add_test("/lists/paths", paths);
    add_test("/lists/modalities", modalities);
    add_test("/lists/shared-image", shared_image);
    add_test("/lists/bad-cases", bad_cases);
    add_test("/lists/inputs-are-spared", inputs_are_spared);
    add_test("/lists/text-stays-text", text_stays_text);
    add_test("/lists/threads-agree", threads_agree);
    add_test("/lists/interruption", interruption);
    add_test("/lists/as-a-table", as_a_table);
    return g_test_run();
}
