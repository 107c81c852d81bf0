/* What the JSON reader and the writer both know of strings. */
#ifndef BASE_JSON_CHARS_H
#define BASE_JSON_CHARS_H

#include "base/text.h"

/* The characters that have a short escape, and the letter of each. */
#define JSON_ESCAPED "\"\\\b\f\n\r\t/"
#define JSON_ESCAPE_LETTERS "\"\\bfnrt/"

/* How many bytes stand before the first quote, backslash, control character or byte past ASCII. */
ALWAYS_INLINE size_t json_plain_span(plangate_text text)
{
    for (size_t size = 0;; size += sizeof(chunk)) {
        chunk bytes = chunk_of(text.data + size, text.size - size);
        unsigned others = chunk_bits((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
        if (others)
            return size + (size_t)__builtin_ctz(others);
    }
}

#endif
