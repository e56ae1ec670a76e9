/* The three forms of pz_result_report. Release each with g_free. */
#ifndef PZ_REPORT_RESULT_H
#define PZ_REPORT_RESULT_H

#include "base/grid.h"
#include "report/json.h"
#include "search/result.h"

char *pz_result_text(const pz_result *result);
char *pz_result_json(const pz_result *result);
char *pz_result_csv(const pz_result *result);

/* Parts that other reports have too. */

char *pz_features_text(const pz_table *table, const int *features, size_t size, const char *separator);
char *pz_csv_of(const pz_grid *grid);
/* Prints an empty line and a table of the pz_share given, if there are any. */
void pz_print_shares(const GArray *shares, GString *out);

json_t *pz_features_json(const pz_table *table, const int *features, size_t size);
/* NULL for a classifier that has no sigma. */
json_t *pz_sigma_json(const pz_options *options, double sigma);
json_t *pz_subset_json(const pz_result *result, const pz_subset *subset);
/* Each adds members to an open object. */
void pz_json_add_question(GString *out, const pz_table *table, const pz_options *options);
void pz_json_add_selection(GString *out, const pz_plan *plan, const pz_options *options);
void pz_json_add_shares(GString *out, const GArray *shares);

#endif
