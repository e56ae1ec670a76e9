/* The parts of a page. Each adds itself where it has the data, and otherwise nothing. */
#ifndef PZ_PAGE_PARTS_H
#define PZ_PAGE_PARTS_H

#include "page/numbers.h"
#include "page/page.h"
#include "report/truth.h"

typedef enum {
    PZ_FILE_ARMS,
    PZ_FILE_DEVICES,
    PZ_FILE_RANK_TESTS,
    PZ_FILE_HELD_OUT_TRUTH, /* from here on, each chapter has its own */
    PZ_FILE_HELD_OUT_ROC,
    PZ_FILE_SPLITS,
    PZ_FILE_TIMES_CHOSEN,
    PZ_FILE_BY_SIZE,
    PZ_FILE_BY_SIGMA,
    PZ_FILE_SELECTION_TRUTH,
    PZ_FILE_SELECTION_ROC,
    PZ_FILE_BOXES,
    PZ_FILE_MAP,
    PZ_FILES
} pz_page_file;

#define PZ_GIVEN_FEATURES "The features were given: if these cases chose them, expect less."
#define PZ_RANK_TITLES(gap) "feature" gap "chosen" gap "statistic" gap "separation" gap "p" gap "q"

/* A page while it is written. */
typedef struct {
    const pz_subject *subject;
    const pz_table *table;
    GString *out;
    pz_page page;
    int figures;

    int class_count;           /* that the figures tell apart: all, or the largest */
    int class[PZ_CLASS_PENS];  /* ascending; each has the pen of its place here */
    int *class_size;           /* [the table's class] */
    pz_ranked *ranked;         /* [the table's features] */
    const pz_chapter *chapter; /* the one being written */
} pz_writer;

/* Takes `text`. */
void pz_writer_file(pz_writer *writer, pz_page_file file, char *text);
/* Finishes a figure, and adds it to the page with a caption and to the files without. */
void pz_writer_figure(pz_writer *writer, pz_figure *figure, pz_page_file file, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* For a caption: a sentence that starts with a space if some classes are not drawn, or else "". */
const char *pz_classes_left_out(const pz_writer *writer);

const pz_options *pz_chapter_options(const pz_chapter *chapter);
/* False where the features were given. */
bool pz_chapter_chose(const pz_chapter *chapter);
bool pz_chapter_is_partial(const pz_chapter *chapter);
/* Held out, or else as the winner of the search classified them. */
pz_calls pz_chapter_calls(const pz_chapter *chapter, bool held_out);
pz_truth pz_calls_truth(const pz_calls *calls);
/* Of int: the winner's features or, after a validation alone, as many of the commonest as a split chose. */
GArray *pz_chapter_features(const pz_chapter *chapter);

void pz_add_answer(pz_writer *writer);
void pz_add_arms(pz_writer *writer);

void pz_add_truth(pz_writer *writer, const pz_calls *calls);
void pz_add_roc(pz_writer *writer, const pz_calls *calls);
void pz_add_misclassified(pz_writer *writer, const pz_calls *calls);

void pz_add_measures(pz_writer *writer);
void pz_add_splits(pz_writer *writer);
void pz_add_times_chosen(pz_writer *writer);

void pz_add_curves(pz_writer *writer);
void pz_add_ranking(pz_writer *writer);

void pz_add_boxes(pz_writer *writer);
void pz_add_map(pz_writer *writer);
void pz_add_rank_tests(pz_writer *writer);

void pz_add_methods(pz_writer *writer);
void pz_add_devices(pz_writer *writer);
/* The text with the table's files named without their folders. Free it with g_free. */
char *pz_without_folders(const pz_table *table, const char *text);

extern const char pz_page_style[];

#endif
