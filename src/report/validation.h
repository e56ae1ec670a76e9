/* The forms of pz_validation_report, and the other tables of an experiment's folder. Release each with
 * g_free. */
#ifndef PZ_REPORT_VALIDATION_H
#define PZ_REPORT_VALIDATION_H

#include "base/grid.h"
#include "report/json.h"
#include "study/validation.h"

char *pz_validation_text(const pz_validation *validation);
char *pz_validation_json(const pz_validation *validation);

/* CSV with a row for each case, group, split, or feature that was ever selected. */
char *pz_validation_cases_csv(const pz_validation *validation);
char *pz_validation_groups_csv(const pz_validation *validation);
char *pz_validation_splits_csv(const pz_validation *validation);
char *pz_validation_features_csv(const pz_validation *validation);

/* What they share. */

/* [PZ_MEASURES], as JSON and CSV name them. */
extern const char *const pz_measure_names[];
/* An object with the measure's mean, sd and any interval, or null. */
json_t *pz_measure_json(const pz_validation *validation, pz_measure measure);
/* The features that were ever selected, as ints, the commonest first. */
GArray *pz_validation_favourites(const pz_validation *validation);
/* A group's name, or a case's identifier, which is NULL if the table has none. */
const char *pz_verdict_id(const pz_validation *validation, const pz_verdict *verdict, bool group);
/* Adds a cell with six decimals, which is empty for NaN. */
void pz_grid_fraction(pz_grid *grid, double value);
/* "91.2% to 96.0%", or empty where there is no interval. Free it with g_free. */
char *pz_interval_text(pz_interval interval);

#endif
