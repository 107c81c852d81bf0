/* Whether a file that people write is UTF-8 text. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/text.h"

#include <utf8proc.h>

/* How many bytes stand before the first that is NUL, or no part of a character. */
static inline size_t utf8_span(plangate_text bytes)
{
    size_t size = text_is_plain(bytes) ? bytes.size : 0;
    while (size < bytes.size && bytes.data[size]) {
        utf8proc_int32_t code;
        utf8proc_ssize_t step = utf8proc_iterate((const utf8proc_uint8_t *)bytes.data + size,
                                                 (utf8proc_ssize_t)(bytes.size - size), &code);
        if (step < 0)
            break;
        size += (size_t)step;
    }
    return size;
}

#endif
