#include "base/text.h"

#include <glib.h>
#include <inttypes.h>

pz_short_text pz_count_text(uint64_t count) {
    pz_short_text out = {""};
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            out.text[to++] = ',';
        out.text[to++] = digits[from];
    }
    return out;
}

pz_short_text pz_number_text(const char *format, double x) {
    pz_short_text out;
    g_ascii_formatd(out.text, sizeof out.text, format, x);
    return out;
}

static pz_short_text with_unit(const char *format, double x, const char *unit) {
    pz_short_text out = pz_number_text(format, x);
    g_strlcat(out.text, unit, sizeof out.text);
    return out;
}

pz_short_text pz_percent_text(double fraction) {
    return with_unit("%.1f", 100 * fraction, "%");
}

pz_short_text pz_rate_text(double rate) {
    static const char *const prefixes[] = {"", " k", " M", " G", " T", " P"};
    size_t prefix = 0;
    for (; rate >= 999.5 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++)
        rate /= 1000;
    return with_unit("%.3g", rate, prefixes[prefix]);
}

pz_short_text pz_duration_text(double seconds) {
    const double minute = 60, hour = 60 * minute, day = 24 * hour, year = 365.25 * day;
    if (seconds < 100)
        return with_unit(seconds < 0.1 ? "%.3f" : seconds < 10 ? "%.2f" : "%.0f", seconds, " s");
    if (seconds < 2 * hour)
        return with_unit("%.0f", seconds / minute, " min");
    if (seconds < 2 * day)
        return with_unit("%.1f", seconds / hour, " h");
    return seconds < year ? with_unit("%.0f", seconds / day, " days")
                          : with_unit("%.3g", seconds / year, " years");
}
