#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Far above any engine's cap, and low enough that a product of two figures stays finite. */
#define LARGEST_FIGURE 1e150

struct decimal {
    uint64_t digits;
    int exponent;
};

/* One operation on two exact values rounds correctly, which covers all that engines print. */
static inline double decimal_value(struct decimal decimal)
{
    double digits = (double)(int64_t)decimal.digits;
    size_t places = (size_t)abs(decimal.exponent);
    if (places < COUNT_OF(powers_of_ten))
        return decimal.exponent < 0 ? digits / powers_of_ten[places]
                                    : digits * powers_of_ten[places];
    return decimal.digits ? fmin(digits * pow(10, decimal.exponent), LARGEST_FIGURE) : 0;
}

/* Keeps the digits that fit, and only counts the rest. */
static struct decimal shorten(plangate_text mantissa, int exponent)
{
    struct decimal decimal = {.exponent = exponent};
    for (size_t i = 0; i < mantissa.size; i++) {
        if (!is_digit(mantissa.data[i]))
            continue;
        if (decimal.digits < INT64_MAX / 10)
            decimal.digits = decimal.digits * 10 + (uint8_t)(mantissa.data[i] - '0');
        else
            decimal.exponent++;
    }
    return decimal;
}

static bool starts_group(const char *p, const char *end)
{
    return end - p > 3 && p[0] == ',' && is_digit(p[1]) && is_digit(p[2]) && is_digit(p[3]);
}

ALWAYS_INLINE const char *read_mantissa(const char *start, const char *end, struct decimal *decimal)
{
    const char *p = add_digits(start, end, &decimal->digits);
    while (starts_group(p, end) && p != start)
        p = add_digits(p + 1, end, &decimal->digits);
    int places;
    p = add_fraction(p, end, &decimal->digits, &places);
    decimal->exponent = -places;
    if (p - start > DIGITS_THAT_FIT)
        *decimal = shorten(text_between(start, p), decimal->exponent);
    return p;
}

ALWAYS_INLINE const char *read_exponent(const char *p, const char *end, struct decimal *decimal)
{
    if (end - p < 2 || !same_letter(*p, 'e'))
        return p;
    const ptrdiff_t most_digits = 9;
    const char *start = p + 1 + (p[1] == '+' || p[1] == '-');
    uint64_t exponent = 0;
    const char *after = add_digits(start, end, &exponent);
    if (after == start || after - start > most_digits)
        return p;
    decimal->exponent += p[1] == '-' ? -(int)exponent : (int)exponent;
    return after;
}

double number_take(plangate_text *text)
{
    if (!text->size)
        return NAN;
    const char *end = text_end(*text);
    bool negative = text->data[0] == '-';
    const char *start = text->data + negative;
    struct decimal decimal = {0};
    const char *p = read_mantissa(start, end, &decimal);
    if (p == start)
        return NAN;
    *text = text_between(read_exponent(p, end, &decimal), end);
    return negative ? -decimal_value(decimal) : decimal_value(decimal);
}

/* Writes `scaled`, which counts units of the last of `decimals` places. Returns the end. */
static char *write_fixed(char *out, uint64_t scaled, int decimals)
{
    for (; decimals && scaled % 10 == 0; decimals--)
        scaled /= 10;
    char reversed[sizeof(struct figure)];
    size_t size = 0;
    for (int place = -decimals; scaled || place <= 0; place++) {
        if (place == 0 && decimals)
            reversed[size++] = '.';
        else if (place > 0 && place % 3 == 0)
            reversed[size++] = ',';
        reversed[size++] = (char)('0' + scaled % 10);
        scaled /= 10;
    }
    while (size)
        *out++ = reversed[--size];
    return out;
}

struct figure number_format(double value)
{
    struct figure figure = {{0}};
    char *out = figure.text;
    if (!isfinite(value))
        return (struct figure){"?"};
    if (value < 0) {
        *out++ = '-';
        value = -value;
    }
    if (value >= 1e15 || (value > 0 && value < 1e-6)) {
        int exponent = (int)floor(log10(value));
        out = write_fixed(out, (uint64_t)llround(value / pow(10, exponent) * 100), 2);
        (void)snprintf(out, sizeof "e+308", "e%+d", exponent % 1000);
        return figure;
    }
    /* Two decimals while they matter, and more where two significant digits need them. */
    int decimals = value < 10000 ? 2 : 0;
    while (value > 0 && value * powers_of_ten[decimals] < 10)
        decimals++;
    write_fixed(out, (uint64_t)(value * powers_of_ten[decimals] + 0.5), decimals);
    return figure;
}
