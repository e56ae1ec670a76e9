/* The HTML report, and the figures and table that are saved beside it. docs/report.md describes them. */
#ifndef PZ_PAGE_PAGE_H
#define PZ_PAGE_PAGE_H

#include "search/result.h"
#include "study/validation.h"

/* A search, a validation, or both of one design. */
typedef struct {
    const char *name, *stem; /* of an experiment's arm and of its files; otherwise NULL */
    const pz_result *result;
    const pz_validation *validation;
} pz_chapter;

/* Several chapters are arms on one table and the same splits, each with a result and a validation. */
typedef struct {
    const pz_chapter *chapters;
    int count;
    const GArray *shares; /* of pz_share */
    bool images;          /* the table was measured from images */
} pz_subject;

typedef struct {
    char *html;
    GPtrArray *names, *texts; /* of char *: the files that go with it, such as "arms.svg" */
} pz_page;

pz_page pz_page_of(const pz_subject *subject);
void pz_page_clear(pz_page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pz_page, pz_page_clear)

/* Of char *: every name that the page's files might have. It needs only the chapters' stems. */
GPtrArray *pz_page_names(const pz_subject *subject);

/* Fails if the page at `path`, or a file beside it, could not be written or would replace an input, or if a
 * file of the user's own has the name of one beside it. */
bool pz_page_check_path(const pz_subject *subject, const char *path, const char *const *inputs, size_t count,
                        pz_error *error);
/* Writes "NAME.html", and "NAME.arms.svg" and so on beside it. */
bool pz_page_write(const pz_subject *subject, const char *path, pz_error *error);

#endif
