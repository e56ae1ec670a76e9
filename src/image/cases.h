/* What is to be measured: cases, and the images of each, from a list or from XML outlines. */
#ifndef PZ_IMAGE_CASES_H
#define PZ_IMAGE_CASES_H

#include "image/codecs.h"
#include "image/texture.h"

typedef struct {
    const char *name;
    const char *patient, *fold, *class_name; /* NULL where none is given */
    bool failed;
} pz_case;

typedef struct {
    double features[PZ_TEXTURE_FEATURES]; /* or the fewer nuclear ones */
    double pixels;                        /* of the region, in the mean slice that it touches */
    double pixel_area;                    /* in square millimetres, or 0 */
    int nuclei;
    bool soft, clipped, surrounds; /* see mask.h */
} pz_measurement;

/* One image with its region. */
typedef struct {
    size_t of, line; /* its case, and its line in the source */
    const char *modality;
    const char *image, *mask;             /* paths that can be opened; a mask is optional */
    const char *image_shown, *mask_shown; /* what messages call them */
    const char *mask_label;
    GPtrArray *polygons;              /* in place of a mask's pixels, or NULL */
    const char *overlay, *saved_mask; /* paths to write, or NULL */
    char *problem;                    /* why its case fails, or NULL */
    pz_measurement measured;
} pz_entry;

/* Every constant string above lives in `strings`. */
typedef struct {
    const char *source, *folder; /* the list, and where its relative paths start */
    const char *shown;           /* what messages call the list, such as a workbook with its sheet */
    GArray *cases, *entries;
    bool has_patient, has_class;
    const char *fold_column; /* or NULL */
    GStringChunk *strings;
} pz_cases;

pz_cases *pz_cases_read(const char *path, const pz_options *options, const pz_observer *observer,
                        pz_error *error);
void pz_cases_free(pz_cases *cases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pz_cases, pz_cases_free)

static inline pz_case *pz_case_at(const pz_cases *cases, size_t index) {
    return &g_array_index(cases->cases, pz_case, index);
}

static inline pz_entry *pz_entry_at(const pz_cases *cases, size_t index) {
    return &g_array_index(cases->entries, pz_entry, index);
}

/* A string that lasts as long as the cases. */
const char *pz_cases_text(pz_cases *cases, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Records the entry's first problem. */
void pz_entry_fail(pz_entry *entry, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For the two readers. */

bool pz_names_xml(const char *path);
bool pz_cases_from_list(pz_cases *cases, const pz_options *options, const pz_observer *observer,
                        pz_error *error);
bool pz_cases_from_outlines(pz_cases *cases, const pz_observer *observer, pz_error *error);
/* Gives each entry whose mask is an XML file the polygons that the file has for its image. */
void pz_cases_attach_outlines(pz_cases *cases);

#endif
