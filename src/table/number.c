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

static const char *add_digits(const char *text, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; is_digit(*text); text++)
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

static double parse_slowly(const char *text) {
    g_autofree char *copy = g_strdelimit(g_strdup(text), ",", '.');
    return g_ascii_strtod(copy, NULL);
}

bool pz_number_parse(const char *text, double *value, char *mark) {
    bool negative = false;
    uint64_t digits = 0;
    long exponent = 0;
    const char *start = skip_sign(text, &negative), *at = add_digits(start, &digits);
    long count = at - start;
    *mark = '\0';
    if (*at == '.' || (*at == ',' && is_digit(at[1]))) {
        *mark = *at;
        const char *fraction = at + 1;
        at = add_digits(fraction, &digits);
        exponent = fraction - at;
        count -= exponent;
    }
    if (!count || *add_exponent(at, &exponent))
        return false;
    for (at = start; count > EXACT_DIGITS && (*at == '0' || *at == '.' || *at == ','); at++)
        count -= *at == '0';
    if (count > EXACT_DIGITS || !scale_exactly(digits, exponent, value))
        *value = parse_slowly(start);
    *value = negative ? -*value : *value;
    return isfinite(*value);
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
