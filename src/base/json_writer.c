#include "base/json_writer.h"

#include "base/json_chars.h"
#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

/* Adds the first character of a text that does not start with plain ASCII. Returns its size. */
static size_t add_character(struct buffer *out, plangate_text text)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t size =
        utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, &code);
    if (size <= 0) {
        buffer_add(out, "\uFFFD");
        return 1;
    }
    size_t known = text_span(TEXT(JSON_ESCAPED), text.data[0]);
    if (known < strlen(JSON_ESCAPED)) {
        buffer_add_char(out, '\\');
        buffer_add_char(out, JSON_ESCAPE_LETTERS[known]);
    } else if (code < 0xA0) { /* A terminal may obey the controls past ASCII too. */
        buffer_printf(out, "\\u%04X", (unsigned)code);
    } else {
        buffer_add_text(out, text_head(text, (size_t)size));
    }
    return (size_t)size;
}

void json_add_quoted(struct buffer *out, plangate_text text)
{
    buffer_add_char(out, '"');
    while (text.size) {
        size_t size = json_plain_span(text);
        buffer_add_text(out, (plangate_text){text.data, size});
        text = text_drop(text, size);
        if (text.size)
            text = text_drop(text, add_character(out, text));
    }
    buffer_add_char(out, '"');
}

/* Sums of an engine's figures are not exact in their last two digits. */
enum {
    SIGNIFICANT = 15
};

/* `digits` counts units of the last of `places` decimal places. */
static void add_fixed(struct buffer *out, uint64_t digits, int places)
{
    for (; places >= 4 && digits % 10000 == 0; places -= 4)
        digits /= 10000;
    for (; places && digits % 10 == 0; places--)
        digits /= 10;
    char text[sizeof(struct figure)];
    char *end = text + sizeof text;
    char *start = end;
    for (int place = -places; digits || place <= 0; place++) {
        if (!place && places)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
        digits /= 10;
    }
    buffer_add_text(out, text_between(start, end));
}

/* Rounds as printf does, in a tenth of its time. fma gives what the product lost. */
static void add_fractional(struct buffer *out, double value)
{
    int places = 0;
    while (value * powers_of_ten[places] < powers_of_ten[SIGNIFICANT - 1])
        places++;
    double scaled = value * powers_of_ten[places];
    uint64_t digits = (uint64_t)scaled;
    double excess = scaled - (double)digits - 0.5;
    if (excess == 0)
        excess = fma(value, powers_of_ten[places], -scaled);
    digits += excess > 0 || (excess == 0 && digits % 2);
    add_fixed(out, digits, places);
    if (digits % (uint64_t)powers_of_ten[places] == 0)
        buffer_add(out, ".0"); /* It is whole only by rounding. */
}

/* Only the digits are taken from printf, as its decimal point is the locale's. */
static void add_scientific(struct buffer *out, double value)
{
    char text[64];
    (void)snprintf(text, sizeof text, "%.*e", SIGNIFICANT - 1, value);
    const char *exponent = strrchr(text, 'e');
    uint64_t digits = (uint64_t)(text[0] - '0');
    add_digits(exponent - (SIGNIFICANT - 1), exponent, &digits);
    add_fixed(out, digits, SIGNIFICANT - 1);
    buffer_add(out, exponent[1] == '-' ? "e-" : "e");
    buffer_add_text(out, text_skip(text_of_string(exponent + 2), "0"));
}

void json_add_number(struct buffer *out, double value)
{
    if (!isfinite(value)) {
        buffer_add(out, "null");
        return;
    }
    if (value < 0)
        buffer_add_char(out, '-');
    value = fabs(value);
    if (value < 0x1p63 && value == (double)(int64_t)value)
        buffer_add_integer(out, (uint64_t)value);
    else if (value >= 1e-4 && value < powers_of_ten[SIGNIFICANT])
        add_fractional(out, value);
    else
        add_scientific(out, value);
}
