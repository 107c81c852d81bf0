/* Figures as engines print them and as people read them. strtod and printf are of no use here:
 * both follow the locale, and neither knows the engines' thousands separators. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/text.h"

#include <math.h>

/* Returns the figure that the text starts with, such as "-1,687.5" or "1.68E+006", and drops it.
 * NAN if there is none. */
double number_take(plangate_text *text);

/* NAN unless the whole text is a figure. */
static inline double number_parse(plangate_text text)
{
    double value = number_take(&text);
    return text.size ? NAN : value;
}

enum {
    DIGITS_THAT_FIT = 18
};

extern const double powers_of_ten[23];

/* An `end` for text in which something is known to follow the figure. */
#define UNBOUNDED NULL

/* Returns the end of the run of digits at `p`. A run that does not fit overflows. */
ALWAYS_INLINE const char *add_digits(const char *p, const char *end, uint64_t *digits)
{
    for (uint64_t digit; p != end && (digit = (uint8_t)*p - (uint64_t)'0') < 10; p++)
        *digits = *digits * 10 + digit;
    return p;
}

/* The same for a point and digits, if they are at `p`. Sets how many places that adds. */
ALWAYS_INLINE const char *add_fraction(const char *p, const char *end, uint64_t *digits,
                                       int *places)
{
    bool has_fraction = p != end && p[0] == '.' && p + 1 != end && is_digit(p[1]);
    const char *after = has_fraction ? add_digits(p + 1, end, digits) : p;
    *places = has_fraction ? (int)(after - p - 1) : 0;
    return after;
}

/* Reads a figure without a sign, groups or an exponent, and returns its end. */
ALWAYS_INLINE const char *plain_number_at(const char *start, const char *end,
                                          bool may_have_fraction, double *value)
{
    uint64_t digits = 0;
    int places = 0;
    const char *p = add_digits(start, end, &digits);
    if (may_have_fraction)
        p = add_fraction(p, end, &digits, &places);
    if (RARELY(p - start > DIGITS_THAT_FIT))
        *value = number_parse(text_between(start, p));
    else
        *value = (double)(int64_t)digits / (may_have_fraction ? powers_of_ten[places] : 1);
    return p;
}

/* number_take for such a figure. `text` is not NULL. */
ALWAYS_INLINE bool plain_number_take(plangate_text *text, bool may_have_fraction, double *value)
{
    const char *start = text->data;
    const char *end = start + text->size;
    *text = text_between(plain_number_at(start, end, may_have_fraction, value), end);
    return text->data != start;
}

/* Takes a whole number of at most nine digits. Returns false if there is none. */
static inline bool count_take(plangate_text *text, uint32_t *count)
{
    size_t size = 0;
    uint32_t value = 0;
    for (; size < text->size && is_digit(text->data[size]); size++)
        value = value * 10 + (uint32_t)(text->data[size] - '0');
    if (size == 0 || size > 9)
        return false;
    *text = text_after(*text, size);
    *count = value;
    return true;
}

static inline bool count_parse(plangate_text text, uint32_t *count)
{
    return count_take(&text, count) && !text.size;
}

struct figure {
    char text[32];
};

/* "1,687,500", "28.8", "0.0039", "2.5e+21"; "?" for NAN. */
struct figure number_format(double value);

#endif
