#include "table/number.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { EXACT_DIGITS = 19, EXACT_POWER = 22, EXACT_LONG_POWER = 27, HUGE_EXPONENT = 1000000 };

static const char DIGITS[] = "0123456789";

static bool is_digit(char character) {
    return (unsigned)(character - '0') < 10;
}

static const char *skip_sign(const char *text, bool *negative) {
    if (*text == '\xE2' && strncmp(text, "\u2212", 3) == 0) { /* the typographic minus */
        *negative = true;
        return text + 3;
    }
    *negative = *text == '-';
    return text + (*text == '-' || *text == '+');
}

/* Takes up to eight digits at a time, with no branch on how many there are. */
static inline const char *add_digits(const char *text, const char *limit, uint64_t *digits) {
    static const uint64_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    uint64_t sum = *digits;
    int count = 8;
    for (; count == 8 && limit - text >= 8; text += count) {
        uint64_t bytes = 0;
        memcpy(&bytes, text, 8);
        bytes = GUINT64_FROM_LE(bytes) ^ 0x3030303030303030;
        uint64_t others = (bytes | (bytes + 0x7676767676767676)) & 0x8080808080808080;
        count = others ? __builtin_ctzll(others) / 8 : 8;
        bytes = bytes << (32 - 4 * count) << (32 - 4 * count);
        bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;   /* pairs of digits */
        bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFF; /* fours */
        sum = sum * tens[count] + ((bytes * 10000 + (bytes >> 32)) & 0xFFFFFFFF);
    }
    for (; count == 8 && is_digit(*text); text++)
        sum = sum * 10 + (uint64_t)(*text - '0');
    *digits = sum;
    return text;
}

/* Returns the end of the exponent at `text`, or `text` when there is none. */
static const char *add_exponent(const char *text, long *exponent) {
    if (*text != 'e' && *text != 'E')
        return text;
    const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*at))
        return text;
    long size = 0;
    for (; is_digit(*at); at++)
        size = MIN(size * 10 + (*at - '0'), HUGE_EXPONENT);
    *exponent += text[1] == '-' ? -size : size;
    return at;
}

/* strtod would take most of a large file's reading time. When the digits and the power of ten are both
 * exact, one operation rounds rightly (Clinger, 1990). In long double that covers the 17 digits that
 * programs write, unless the result lands midway between two doubles and would be rounded twice. */
static bool scale_exactly(uint64_t digits, long exponent, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    long size = labs(exponent);
    if (digits >> DBL_MANT_DIG == 0 && size <= EXACT_POWER && FLT_EVAL_METHOD == 0) {
        *value = exponent < 0 ? (double)digits / powers[size] : (double)digits * powers[size];
        return true;
    }
    if (size > EXACT_LONG_POWER || (LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113))
        return false;
    long double power = (long double)powers[size / 2] * powers[size - size / 2];
    long double close = exponent < 0 ? digits / power : digits * power;
    *value = (double)close;
    long double mirrored = close + (close - *value);
    return close == *value || mirrored != (double)mirrored;
}

static double parse_slowly(const char *text, const char *end) {
    g_autofree char *copy = g_strdelimit(g_strndup(text, (gsize)(end - text)), ",", '.');
    return g_ascii_strtod(copy, NULL);
}

const char *pz_number_scan(const char *text, const char *limit, char mark, double *value) {
    bool negative = false;
    uint64_t digits = 0;
    long exponent = 0;
    const char *start = skip_sign(text, &negative), *end = add_digits(start, limit, &digits);
    long count = end - start;
    if (*end == mark && mark && (mark == '.' || is_digit(end[1]))) {
        const char *fraction = end + 1;
        end = add_digits(fraction, limit, &digits);
        exponent = fraction - end;
        count -= exponent;
    }
    if (!count)
        return NULL;
    end = add_exponent(end, &exponent);
    for (const char *at = start; count > EXACT_DIGITS && at < end && (*at == '0' || *at == mark); at++)
        count -= *at == '0';
    double size = 0;
    if (count > EXACT_DIGITS || !scale_exactly(digits, exponent, &size))
        size = parse_slowly(start, end);
    *value = size * (1 - 2 * negative);
    return isfinite(size) ? end : NULL;
}

bool pz_number_parse(const char *text, double *value, char *mark) {
    *mark = '\0';
    if (g_ascii_isalpha(*text))
        return false;
    const char *limit = text;
    for (; *limit; limit++)
        if (*limit == '.' || *limit == ',')
            *mark = *limit;
    return pz_number_scan(text, limit, *mark, value) == limit;
}

/* The length of the first group of digits, or 0 if no number with thousands starts so. */
static size_t first_group(const char *text) {
    size_t length = strspn(text, DIGITS);
    return *text != '0' && length <= 3 ? length : 0;
}

bool pz_number_parse_grouped(const char *text, char mark, double *value) {
    bool negative = false;
    const char *at = skip_sign(text, &negative);
    if (!first_group(at))
        return false;
    at += first_group(at);
    gunichar gap = g_utf8_get_char(at);
    if (gap == (gunichar)mark || !(gap == '.' || gap == ',' || gap == '\'' || g_unichar_isspace(gap)))
        return false;
    g_autoptr(GString) plain = g_string_new_len(text, at - text);
    while (g_utf8_get_char(at) == gap && strspn(g_utf8_next_char(at), DIGITS) == 3) {
        at = g_utf8_next_char(at) + 3;
        g_string_append_len(plain, at - 3, 3);
    }
    return (!*at || *at == mark) && pz_number_parse(g_string_append(plain, at)->str, value, &mark);
}

bool pz_number_is_doubtful(const char *text) {
    bool negative = false;
    const char *start = skip_sign(text, &negative), *mark = start + first_group(start);
    return mark > start && (*mark == '.' || *mark == ',') && strspn(mark + 1, DIGITS) == 3 && !mark[4];
}

bool pz_cell_is_missing(const char *cell) {
    static const char *const spellings[] = {"NA", "NaN", "N/A", "?", "<NA>"};
    for (size_t s = 0; s < G_N_ELEMENTS(spellings); s++)
        if ((*cell | 0x20) == (*spellings[s] | 0x20) && g_ascii_strcasecmp(cell, spellings[s]) == 0)
            return true;
    return !*cell;
}

/* The words are translated, as in #WERT! or #NOM?, so only the shape is matched. */
bool pz_cell_is_error(const char *cell) {
    return *cell == '#' && cell[1] && (strpbrk(cell, "!?/") || cell[1] == '#');
}
