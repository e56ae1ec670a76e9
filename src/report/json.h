/* Writes one JSON object, a member or a list's item to a line, without ever holding a long list as a tree. */
#ifndef PZ_REPORT_JSON_H
#define PZ_REPORT_JSON_H

#include <glib.h>
#include <jansson.h>

/* Starts with the members "parzen" (its version) and "format" (that of this kind of report). */
GString *pz_json_begin(int format);
char *pz_json_end(GString *out);

/* Both release the value. An item goes into the list that was opened last. */
void pz_json_member(GString *out, const char *name, json_t *value);
void pz_json_item(GString *out, json_t *value);
void pz_json_open_list(GString *out, const char *name);
void pz_json_close_list(GString *out);

/* Null for NaN. */
json_t *pz_json_number(double number);
/* A string from text that need not be valid UTF-8, such as a file name. */
json_t *pz_json_text(const char *text);

#endif
