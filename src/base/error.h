/* Fills in a plangate_error. Every function accepts NULL for it. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/text.h"

#include <stdarg.h>

/* Sets the line and the message, and clears the rest. What follows a newline in the formatted
 * message is the hint. Returns `status`. */
plangate_status error_set(plangate_error *error, plangate_status status, uint64_t line,
                          const char *format, ...) __attribute__((format(printf, 4, 5)));
plangate_status error_vset(plangate_error *error, plangate_status status, uint64_t line,
                           const char *format, va_list arguments)
    __attribute__((format(printf, 4, 0)));

static inline plangate_status error_no_memory(plangate_error *error)
{
    error_set(error, PLANGATE_NO_MEMORY, 0, "out of memory");
    return PLANGATE_NO_MEMORY;
}

/* `path` may be NULL. */
void error_name_file(plangate_error *error, const char *path);

/* Quotes the part of `line` around the `width` bytes at `offset`, and sets the column. */
void error_quote(plangate_error *error, plangate_text line, size_t offset, size_t width);

#endif
