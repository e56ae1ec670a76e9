/* The one option table. Flags, config keys, help and the fields of pz_options all come from it.
 *
 *   PZ_TEXT(field, name, placeholder, help)       char *, NULL when not given
 *   PZ_PATH(field, name, placeholder, help)       the same, for the name of a file or folder
 *   PZ_SWITCH(field, name, help)                  bool, false by default
 *   PZ_CHOICE(field, name, "a|b", help)           int, numbered from 0; the first is the default
 *   PZ_INTEGER(field, name, placeholder, default, least, most, help)
 *   PZ_NUMBER(field, name, placeholder, default, least, most, help)
 *
 * Whoever includes this file defines those macros; they are undefined again at its end. */

#define PZ_TOPIC PZ_TOPIC_TABLE
#include "base/options/table.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_MODEL
#include "base/options/model.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_SEARCH
#include "base/options/search.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_SELECTION
#include "base/options/selection.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_VALIDATION
#include "base/options/validation.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_EXPERIMENT
#include "base/options/experiment.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_PREDICTION
#include "base/options/prediction.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_PAGE
#include "base/options/page.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_RUN
#include "base/options/run.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_DEVICES
#include "base/options/devices.inc"
#undef PZ_TOPIC

#define PZ_TOPIC PZ_TOPIC_EXTRACT
#include "base/options/extract.inc"
#undef PZ_TOPIC

#undef PZ_TEXT
#undef PZ_PATH
#undef PZ_SWITCH
#undef PZ_CHOICE
#undef PZ_INTEGER
#undef PZ_NUMBER
