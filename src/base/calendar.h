/* Dates and times as they are written, with no time zone. Times are in microseconds from 1970. */
#ifndef BASE_CALENDAR_H
#define BASE_CALENDAR_H

#include "base/buffer.h"

#define SECOND INT64_C(1000000)
#define DAY (86400 * SECOND)

/* Takes "2027-06-30" or "2027/06/30", and the time of day if one follows after a blank or a T. */
bool timestamp_take(plangate_text *text, int64_t *time);

/* Takes "h:mm:ss" or "h:mm:ss.ffffff". */
bool duration_take(plangate_text *text, int64_t *time);

/* "2027-06-30T14:05:09.25", with `separator` between the two parts. */
void add_timestamp(struct buffer *out, int64_t time, char separator);

/* "1:05:09.25". */
void add_duration(struct buffer *out, int64_t time);

#endif
