#ifndef PZ_IMAGE_SHEET_H
#define PZ_IMAGE_SHEET_H

#include "image/cases.h"

/* Fails the entries that name no modality when others name several, and refuses too many. */
bool pz_check_modalities(pz_cases *cases, pz_error *error);

/* The CSV of the cases that have not failed, with each one's images averaged by modality. Free it with
 * g_free. */
char *pz_feature_sheet(const pz_cases *cases, const pz_options *options, const pz_observer *observer);

#endif
