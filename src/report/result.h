/* The three forms of pz_result_report. Release each with g_free. */
#ifndef PZ_REPORT_RESULT_H
#define PZ_REPORT_RESULT_H

#include "search/result.h"

char *pz_result_text(const pz_result *result);
char *pz_result_json(const pz_result *result);
char *pz_result_csv(const pz_result *result);

#endif
