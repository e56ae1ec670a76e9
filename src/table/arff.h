/* Weka's ARFF: a list of attributes, then comma-separated rows with either kind of quote. */
#ifndef PZ_TABLE_ARFF_H
#define PZ_TABLE_ARFF_H

#include "table/layout.h"

/* If the lines are ARFF, reads them up to the data and fills in `layout`. If not, layout->name stays NULL. */
bool pz_arff_open(pz_lines *lines, const char *source, pz_layout *layout, pz_error *error);

/* As pz_cutter_next. */
bool pz_arff_next(pz_cutter *cutter, pz_lines *lines, pz_record **record, pz_error *error);

#endif
