#include "base/calendar.h"

#include "base/number.h"

#include <time.h>

static bool take_sign(plangate_text *text, const char *signs)
{
    bool found = text->size && text->data[0] && strchr(signs, text->data[0]);
    *text = text_after(*text, found);
    return found;
}

bool duration_take(plangate_text *text, int64_t *time)
{
    const uint32_t max_hours = 100000;
    uint32_t hours;
    uint32_t minutes;
    uint32_t seconds;
    if (!count_take(text, &hours) || !take_sign(text, ":") || !count_take(text, &minutes) ||
        !take_sign(text, ":") || !count_take(text, &seconds) || hours > max_hours || minutes > 59 ||
        seconds > 60)
        return false;
    *time = ((hours * INT64_C(60) + minutes) * 60 + seconds) * SECOND;
    if (take_sign(text, "."))
        for (int64_t unit = SECOND / 10; text->size && is_digit(text->data[0]); unit /= 10) {
            *time += unit * (text->data[0] - '0');
            *text = text_after(*text, 1);
        }
    return true;
}

bool timestamp_take(plangate_text *text, int64_t *time)
{
    uint32_t year;
    uint32_t month;
    uint32_t day;
    if (!count_take(text, &year) || !take_sign(text, "-/") || !count_take(text, &month) ||
        !take_sign(text, "-/") || !count_take(text, &day) || year < 1970 || year > 9999 ||
        month > 12 || day > 31)
        return false;
    struct tm date = {.tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
    *time = timegm(&date) * SECOND;
    if (date.tm_mday != (int)day || date.tm_mon != (int)month - 1)
        return false;
    plangate_text rest = *text;
    int64_t clock;
    if (take_sign(&rest, " Tt") && duration_take(&rest, &clock) && clock < DAY + SECOND) {
        *time += clock;
        *text = rest;
    }
    return true;
}

static void add_two_digits(struct buffer *out, char before, int64_t value)
{
    buffer_add_text(
        out,
        (plangate_text){(char[]){before, (char)('0' + value / 10), (char)('0' + value % 10)}, 3});
}

static void add_minutes_and_seconds(struct buffer *out, int64_t time)
{
    add_two_digits(out, ':', time / SECOND / 60 % 60);
    add_two_digits(out, ':', time / SECOND % 60);
    int64_t fraction = time % SECOND;
    buffer_add(out, fraction ? "." : "");
    for (; fraction; fraction = fraction * 10 % SECOND)
        buffer_add_char(out, (char)('0' + fraction * 10 / SECOND));
}

void add_timestamp(struct buffer *out, int64_t time, char separator)
{
    struct tm date;
    gmtime_r(&(time_t){time / SECOND}, &date);
    buffer_add_integer(out, (uint64_t)date.tm_year + 1900);
    add_two_digits(out, '-', date.tm_mon + 1);
    add_two_digits(out, '-', date.tm_mday);
    add_two_digits(out, separator, date.tm_hour);
    add_minutes_and_seconds(out, time);
}

void add_duration(struct buffer *out, int64_t time)
{
    buffer_add_integer(out, (uint64_t)(time / SECOND / 3600));
    add_minutes_and_seconds(out, time);
}
