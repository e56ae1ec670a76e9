/* Which column is the label, which identify cases, which are features; and joins. */
#include <string.h>

#include "table/fixture.h"

/* A column called `name`, beside one feature and the label. */
#define WITH(name, a, b, c, d) name ",f,class\n" a ",1.5,x\n" b ",2,x\n" c ",7,y\n" d ",4,y\n"
#define REST "f=1.5,2,7,4 class:x,x,y,y"
#define FAULT(line, cell) "error: t.csv, line " line ", column 1 ('v'): '" cell "' is *"
#define GRADES "f,grade\n1.5,I\n2,II\n7,III\n4,IV\n5,ii\n"
#define PAIRS(names) names ",f,class\n1,7,1.5,x\n1,8,2,x\n2,7,7,y\n2,8,4,y\n3,9,3,x\n4,9,1,y\n"

static const example LABELS[] = {
    {"by-name", "Diagnosis,f\nM,1.5\nB,2\n", NULL, "f=1.5,2 Diagnosis:M,B", NULL},
    {"last-column", "f,kind\n1.5,3\n2,1\n7,3\n", NULL, "f=1.5,2,7 kind:3,1,3", "the last column, 'kind'"},
    {"last-column-is-a-measurement", "kind,f\na,1.5\nb,2\na,7\n", NULL, "error: *--label*'kind'*", NULL},
    {"several-names", WITH("status", "a", "b", "a", "b"), NULL, "error: *any of 'status' and 'class'*--label",
     NULL},
    {"other-label-in-words", WITH("status", "a", "b", "a", "b"), "label=class", REST,
     "other labels: 'status'"},
    {"other-label-in-numbers", WITH("target", "0", "0", "1", "1"), "label=CLASS", REST,
     "other labels: 'target'"},
    {"other-label-wanted", WITH("status", "a", "b", "a", "b"), "as-feature=status", "status=0,1,0,1 " REST,
     NULL},
    {"by-number", "1.5,x,3\n2,y,8\n", "label=2", "1=1.5,2 3=3,8 2:x,y", NULL},
    {"unknown", GRADES, "label=grde", "error: --label: t.csv has no column 'grde'; did you mean 'grade'?",
     NULL},
    {"echoed-unchanged", "f,y\n1.5,-1\n2,+1\n7,+1\n4,1.0\n", NULL, "f=1.5,2,7,4 y:-1,+1,+1,+1", NULL},
    {"case-and-accents", "f,y\n1.5,Bénin\n2, be\u0301nin\n7,Bénin\n4,良\n", NULL,
     "f=* y:Bénin,Bénin,Bénin,良", "one case"},
    {"missing", "f,y\n1.5,a\n2,\n7,NA\n4,b\n", NULL, "f=1.5,4 y:a,b",
     "missing in 2 rows, which are left out (the first at line 3)"},
    {"one-class", "f,y\n1.5,a\n2,A\n", NULL, "error: t.csv: every case is of class 'a'*", NULL},
    {"spreadsheet-error", "f,y\n1.5,a\n2,#REF!\n", NULL, "error: t.csv, line 3, column 2 ('y'): '#REF!'*",
     NULL},
    {"totals-row", "y,f\na,1\nb,3\na,2\nTotal,6\n", NULL, "error: t.csv, line 5, column 1 ('y'): *summary*",
     NULL},
    {"stray-stop", "y,f\na,1\nb,3\na.,2\n", NULL, "error: t.csv, line 4, column 1 ('y'): *'a.'*", NULL},
    {"classes", GRADES, "classes=low=II;high=III, iv", "f=2,7,4,5 grade:low,high,high,low",
     "leaves out 1 row, labelled 'I'"},
    {"classes-kept", GRADES, "classes=I,IV", "f=1.5,4 grade:I,IV", NULL},
    {"classes-by-value", "f,y\n1.5,1.0\n2,2.0\n7,3.0\n", "classes=a=1;b=2,3", "f=1.5,2,7 y:a,b,b", NULL},
    {"classes-unknown", GRADES, "classes=low=II;high=V", "error: --classes: column 'grade' has no label 'V'*",
     NULL},
    {"classes-twice", GRADES, "classes=low=II;high=II,III",
     "error: --classes: the label 'II' is listed twice", NULL}};

static const example IDENTIFIERS[] = {
    {"patient-no", WITH("Patient No.", "007", "12", "9", "31"), NULL, REST " id:007,12,9,31", "identifiers"},
    {"camel-case", WITH("SubjectID", "s4", "s2", "s9", "s1"), NULL, REST " id:s4,s2,s9,s1", NULL},
    {"unnamed", WITH("", "0", "4", "5", "9"), NULL, REST " id:0,4,5,9", NULL},
    {"unnamed-0", WITH("Unnamed: 0", "0", "4", "5", "9"), NULL, REST " id:0,4,5,9", NULL},
    {"consecutive", WITH("n", "11", "12", "13", "14"), NULL, REST " id:11,12,13,14", "row numbers: 'n'"},
    {"consecutive-wanted", WITH("n", "11", "12", "13", "14"), "as-feature=n", "n=11,12,13,14 " REST, NULL},
    {"glcm-id", WITH("original_glcm_Id", "0.41", "0.44", "1", "0.5"), NULL,
     "original_glcm_Id=0.41,0.44,1,0.5 " REST, NULL},
    {"glcm-id-of-flat-regions", WITH("original_glcm_Id", "1", "1", "1", "1"), NULL,
     "original_glcm_Id=1,1,1,1 " REST, NULL},
    {"fractions", WITH("Id", "0.41", "0.44", "1", "0.5"), NULL, "Id=0.41,0.44,1,0.5 " REST, "has fractions"},
    {"lesion-volume", WITH("lesion_volume", "41", "44", "1", "5"), NULL, "lesion_volume=41,44,1,5 " REST,
     NULL},
    {"no-header", "815,1.5,x\n23,2,y\n400,7,x\n", NULL, "1=815,23,400 2=1.5,2,7 3:x,y,x", "--id"},
    {"repeats", WITH("case", "a", "b", "A", "b"), NULL, REST " groups:0,1,0,1 id:a,b,A,b",
     "held out together"},
    {"patient-name", WITH("PatientName", "a", "b", "a", "b"), NULL, REST " groups:0,1,0,1 id:*", NULL},
    {"repeats-and-ignored", WITH("case", "a", "b", "a", "b"), "ignore=case", REST " groups:0,1,0,1 id:*",
     NULL},
    {"group-none", WITH("case", "a", "b", "a", "b"), "group=none", REST " id:a,b,a,b", NULL},
    {"given-and-repeats", WITH("mrn", "5", "3", "5", "3"), "id=mrn", REST " groups:1,0,1,0 id:5,3,5,3", NULL},
    {"scanner", WITH("scanner_id", "1", "2", "1", "2"), NULL, REST " id:1,2,1,2", "one by one"},
    {"scanner-given", WITH("scanner_id", "1", "2", "1", "2"), "group=scanner_id", REST " groups:0,1,0,1 id:*",
     NULL},
    {"patient-before-lesion", PAIRS("lesion,patient"), NULL, "f=* groups:0,1,0,1,2,2 id:*", NULL},
    {"case-before-lesion", PAIRS("case,lesion"), NULL, "f=* groups:0,0,1,1,2,3 id:*", NULL},
    {"class-in-one-group", WITH("case", "1", "1", "0", "0"), NULL,
     "error: *class 'x'*'case'*Which is meant?*", NULL},
    {"merged-cells", WITH("patient", "a", "", "b", ""), NULL,
     "error: t.csv, line 3, column 1 ('patient'): *merged*", NULL},
    {"id-first", WITH("ID_patient", "5", "3", "5", "3"), NULL, REST " groups:1,0,1,0 id:*", NULL},
    {"padded", WITH("patient", "007", "3", "7", "3.0"), NULL, REST " groups:1,0,1,0 id:007,3,7,3.0", NULL},
    {"unnamed-repeats", WITH("", "5", "3", "5", "3"), NULL, REST " id:5,3,5,3", "one by one"},
    {"row-of-means", WITH("patient", "5", "2", "5", "2") "3.5,3.6,\n", NULL, REST " groups:1,0,1,0 id:*",
     NULL},
    {"counted-above-summaries", WITH("n", "1", "2", "3", "4") "5,9,\n6,8,x\nMean,3.6,\nSD,2.5,\n", NULL,
     "f=1.5,2,7,4,8 class:* id:1,2,3,4,6", NULL},
    {"counted-above-their-mean", WITH("n", "1", "2", "3", "4") "2.5,3.6,\n", NULL, REST " id:1,2,3,4", NULL},
    {"under-a-two-row-header",
     "Patient,GLCM,,,,,Class\n,a,b,c,d,e,\n5,1.5,1,1,1,1,x\n2,2,1,1,1,1,x\n5,7,1,1,1,1,y\n2,4,1,1,1,1,y\n",
     NULL, "a=1.5,2,7,4 b=* Class:x,x,y,y groups:1,0,1,0 id:5,2,5,2", NULL},
    {"folds", WITH("site", "10", "9", "9", "10"), "fold-column=site", REST " folds:10,9,9,10", NULL},
    {"fold-missing", WITH("site", "a", "b", "", "a"), "fold-column=site",
     "error: t.csv, line 4, column 1 ('site'): *no fold", NULL},
    {"label-and-group", GRADES, "label=grade|group=grade", "error: --label: *it gives the groups", NULL}};

static const example FEATURES[] = {
    {"diagnostics", WITH("diagnostics_Mask-original_VoxelNum", "40", "31", "900", "800"), NULL, REST,
     "diagnostics"},
    {"diagnostics-text", WITH("diagnostics_Image-original_Size", "\"(1, 2)\"", "\"(1, 2)\"", "(3)", "(3)"),
     NULL, REST, NULL},
    {"two-dates", WITH("scanned", "2020-01-02", "2020-01-02", "3/4/2021", "3/4/2021"), NULL, REST,
     "dates: 'scanned'"},
    {"dates-as-numbers", WITH("StudyDate", "20200102", "20200305", "20210101", "20210708"), NULL, REST,
     "dates"},
    {"text", WITH("site", "a", "b", "c", "a"), NULL, REST, "'site' (such as 'a')"},
    {"two-words", WITH("sex", "M", "f", "F", ""), NULL, "sex=1,0,0,nan " REST, "'sex' (f = 0, M = 1)"},
    {"missing", "v,f,class\n,1.5,x\nNA,2,x\nnan,7,y\nN/A,4,y\n?,1,y\n3,1,x\n", NULL,
     "v=nan,nan,nan,nan,nan,3 f=*", "'v' (5)"},
    {"all-missing", WITH("v", "", "NA", "", ""), NULL, REST, "empty: 'v'"},
    {"ignore", "a1,a2,g,f,class\n1,5,#REF!,1.5,x\n7,3,2,2,y\n", "ignore=a*,3", "f=1.5,2 class:x,y", NULL},
    {"ignore-unknown", GRADES, "ignore=f,size", "error: --ignore: t.csv has no column 'size'*", NULL},
    {"none-left", "site,class\na,x\nb,y\nc,x\n", NULL, "error: t.csv has no numeric feature*'site'*", NULL},
    {"name-error", WITH("v", "1", "#NAME?", "3", "9"), NULL, FAULT("3", "#NAME?"), NULL},
    {"mostly-errors", WITH("v", "1", "#DIV/0!", "#DIV/0!", "#DIV/0!"), NULL, FAULT("3", "#DIV/0!"), NULL},
    {"error-among-two-words", WITH("v", "yes", "no", "#N/A", "no"), NULL, FAULT("4", "#N/A"), NULL},
    {"complex", WITH("v", "1", "5", "3", "1+2j"), NULL, FAULT("5", "1+2j"), NULL},
    {"infinite", WITH("v", "inf", "5", "3", "1"), NULL, FAULT("2", "inf"), NULL},
    {"mostly-infinite", WITH("v", "0", "inf", "inf", "inf"), NULL, FAULT("3", "inf"), NULL},
    {"overflow", WITH("v", "1", "1e999", "3", "1"), NULL, FAULT("3", "1e999"), NULL},
    {"hexadecimal", WITH("v", "1", "0x10", "3", "1"), NULL, FAULT("3", "0x10"), NULL},
    {"word-in-a-constant", WITH("v", "14.62", "14.62", "none", "14.62"), NULL, FAULT("4", "none"), NULL},
    {"below-detection", WITH("v", "<0.1", "<0.1", "<0.1", "0.4"), NULL, FAULT("2", "<0.1"), NULL}};

/* 24 rows sorted by class, under `name` the numbers start + step * row, modulo `cycle`. */
static const char *write_numbered(const char *name, int start, int step, int cycle) {
    g_autoptr(GString) text = g_string_new(name);
    g_string_append(text, ",f,class\n");
    for (int r = 0; r < 24; r++)
        g_string_append_printf(text, "%s%d,%d.5,%c\n", strchr(name, ',') ? "0.5," : "",
                               start + step * r % cycle, r % 5, "xy"[r / 12]);
    return write_file("t.csv", text->str, -1);
}

static void test_numbered_rows(void) {
    check_files(write_numbered("sample", 1, 7, 24), NULL, "f=* id:1,8,15,*", "row numbers: 'sample'");
    check_files(write_numbered("age", 30, 7, 24), NULL, "age=30,37,44,*", NULL);
    check_files(write_numbered("g,record", 100, 3, 1000), NULL, "g=* record=100,103,*", "'record' holds");
}

static void check_copy(const char *name, const char *low, const char *high, const char *settings,
                       const char *expected, const char *notice) {
    g_autoptr(GString) text = g_string_new(name);
    g_string_append(text, ",f,class\n");
    for (int r = 0; r < 24; r++)
        g_string_append_printf(text, "%s,%d.5,%s\n", r % 2 ? high : low, r % 5,
                               r % 2 ? "malignant" : "benign");
    check_files(write_file("t.csv", text->str, -1), settings, expected, notice);
}

static void test_copies_of_label(void) {
    check_copy("cancer", "no", "yes", NULL, "f=*", "restate the label: 'cancer'");
    check_copy("label_encoded", "0", "1", NULL, "f=*", "restate the label");
    check_copy("is_malignant", "0", "1", NULL, "f=*", "restate the label");
    check_copy("cancer", "no", "yes", "as-feature=cancer", "cancer=0,1,*", NULL);
    check_copy("marker", "0", "1", NULL, "marker=0,1,*", "one value in each class");
    check_copy("class_size", "3", "3", NULL, "class_size=3,3,*", NULL);
}

#define JOINED "SD_US=1.5,2,7 SD_DM=30,10,20 class:x,y,x id:p1,p2,p3"

static void check_join(const char *second, const char *settings, const char *expected, const char *notice) {
    write_file("features_US.csv", "patient,SD,class\np1,1.5,x\np2,2,y\np3,7,x\n", -1);
    write_file("features_DM.csv", second, -1);
    check_files("features_US.csv features_DM.csv", settings, expected, notice);
}

static void test_join(void) {
    check_join("Patient;class;SD\nP2;y;10\np3;;20\np1;X;30\n", NULL, JOINED, "joined on 'patient'");
    check_join(",SD,subject\n0,10,p2\n1,20,p3\n2,30,p1\n", NULL, JOINED, NULL);
    check_join("patient,SD\np2,10\np3,20\np1,30\n", "suffixes=a,b|ignore=SD_a", "SD_b=30,10,20 class:*",
               NULL);
    check_join("patient,SD,MV\np2,10,4\np3,20,6\np1,30,1\n", "ignore=SD", "MV_DM=1,4,6 class:*", NULL);
    check_join("patient,SD\np2,10\np1,30\np4,1\n", "join=common",
               "SD_US=1.5,2 SD_DM=30,10 class:x,y id:p1,p2", "features_DM.csv lacks: 'p3'");
}

static void test_join_of_numbered_cases(void) {
    write_file("a.csv", "id,f,class\n007,1.5,x\n012,2,y\n030,7,x\n", -1);
    write_file("b.csv", "id;f;site\n12;0,25;1\n7;0,5;1\n30;0,75;2\n", -1);
    check_files("a.csv b.csv", "ignore=site", "f_a=1.5,2,7 f_b=0.5,0.25,0.75 class:x,y,x id:007,012,030",
                "In b.csv, cells are");
    /* Looking for the label in b's last column must leave that column as it was. */
    write_file("a.csv", "id,f,kind\n7,1.5,x\n12,2,y\n30,7,x\n", -1);
    check_files("a.csv b.csv", "ignore=site", "f_a=1.5,2,7 f_b=0.5,0.25,0.75 kind:x,y,x id:*", NULL);
}

static void test_join_faults(void) {
    check_join("patient,SD\np2,10\np1,30\n", NULL, "error: features_DM.csv lacks 1 case*'p3'*--join common*",
               NULL);
    check_join("patient,SD\np2,10\np1,30\np2,1\n", NULL,
               "error: features_DM.csv, line 4, column 1 ('patient'): 'p2' is also at line 2*", NULL);
    check_join(
        "patient,SD,class\np2,10,y\np3,20,y\np1,30,x\n", NULL,
        "error: features_DM.csv, line 3, column 3 ('class'): *'y' here but 'x' in features_US.csv, line 4",
        NULL);
    check_join("n,SD\n1,10\n2,20\n3,30\n", NULL, "error: features_DM.csv has no identifier*--id", NULL);
    check_join("lesion,SD\np1,10\np2,20\np3,30\n", NULL, "error: *'patient' but*'lesion'*", NULL);
    check_join("patient,SD\np2,10\np3,bad\np1,30\n", NULL,
               "error: features_DM.csv, line 3, column 2 ('SD'): 'bad'*", NULL);
}

/* The label's twin must not become a feature, and the patients must still be the groups. */
static void test_join_of_lesions(void) {
    write_file("a.csv", "patient,lesion,f,grade\n1,5,1.5,2\n1,6,2,3\n2,8,7,2\n2,7,4,3\n", -1);
    write_file("b.csv", "patient,lesion,f,grade\n2,7,40,3\n2,8,70,2\n1,5,15,2\n1,6,20,3\n", -1);
    check_files("a.csv b.csv", NULL, "f_a=1.5,2,7,4 f_b=15,20,70,40 grade:2,3,2,3 groups:0,0,1,1 id:5,6,8,7",
                NULL);
}

static void test_subset(void) {
    write_file(
        "t.csv",
        "patient,sex,f,site,grade\na,M,1.5,k,2\nb,F,2,l,3\na,M,7,k,4\nc,F,4,l,2\nc,F,5,l,1\nd,F,6,k,3\n", -1);
    pz_error error = {0};
    g_autoptr(pz_table) table = read_files("t.csv", "fold-column=site|classes=low=2;high=3,4", &error);
    g_autoptr(pz_table) part = pz_table_subset(table, (const int[]){3, 0}, 2, (const int[]){1, 0}, 2);
    g_autoptr(pz_table) whole = pz_table_subset(table, NULL, 0, NULL, 0);
    g_autofree char *text = table_text(part, NULL), *original = table_text(table, NULL),
                    *copy = table_text(whole, NULL);
    g_assert_cmpstr(text, ==, "f=4,1.5 sex=0,1 grade:low,low groups:0,1 id:c,a folds:l,k");
    g_assert_cmpstr(copy, ==, original);
    g_assert_true(part->classes == 2 && part->label[0] == 1 && part->groups == 2);
    g_assert_null(part->words[0][0]);
    g_assert_cmpstr(part->words[1][1], ==, "M");
    g_assert_cmpstr(part->id_name, ==, "patient");
    g_assert_cmpstr(pz_merged_class(part->merged_label, part->merged_class, "4.0"), ==, "high");
    g_assert_null(pz_merged_class(part->merged_label, part->merged_class, "1"));
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    add_examples("label", LABELS, G_N_ELEMENTS(LABELS));
    add_examples("identifier", IDENTIFIERS, G_N_ELEMENTS(IDENTIFIERS));
    add_examples("feature", FEATURES, G_N_ELEMENTS(FEATURES));
    g_test_add_func("/join/aligned", test_join);
    g_test_add_func("/identifier/numbered-rows", test_numbered_rows);
    g_test_add_func("/feature/copies-of-label", test_copies_of_label);
    g_test_add_func("/join/numbered-cases", test_join_of_numbered_cases);
    g_test_add_func("/join/faults", test_join_faults);
    g_test_add_func("/join/lesions", test_join_of_lesions);
    g_test_add_func("/subset", test_subset);
    return run_in_scratch_folder();
}
