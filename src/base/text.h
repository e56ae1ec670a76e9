/* Numbers as people read them, whatever the locale. The text lives until the end of the full expression. */
#ifndef PZ_BASE_TEXT_H
#define PZ_BASE_TEXT_H

#include <stdint.h>

typedef struct {
    char text[48];
} pz_short_text;

pz_short_text pz_count_text(uint64_t count);                /* 1,048,575 */
pz_short_text pz_number_text(const char *format, double x); /* one printf conversion, such as "%.2f" */
pz_short_text pz_percent_text(double fraction);             /* 96.5% */
pz_short_text pz_rate_text(double rate);                    /* 1.25 G */
pz_short_text pz_duration_text(double seconds);             /* 0.31 s, 12 min */

#endif
