/* Figures as engines print them and as people read them. strtod and printf are of no use here:
 * both follow the locale, and neither knows the engines' thousands separators. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/text.h"

#include <math.h>

/* Returns the figure that the text starts with, such as "-1,687.5" or "1.68E+006", and drops it.
 * NAN if there is none. */
double number_take(plangate_text *text);

/* The same for digits alone. */
double whole_take(plangate_text *text);

/* NAN unless the whole text is a figure. */
static inline double number_parse(plangate_text text)
{
    double value = number_take(&text);
    return text.size ? NAN : value;
}

/* The same for a whole number of at most nine digits. Returns false if there is none. */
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
