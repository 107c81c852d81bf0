/* Text that grows. It remembers running out of memory, so a writer checks once, at the end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/text.h"

/* All zeros is an empty buffer. */
struct buffer {
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, size_t extra) __attribute__((cold));

/* Makes room for `extra` bytes after the text. False if there is no memory. */
ALWAYS_INLINE bool buffer_make_room(struct buffer *buffer, size_t extra)
{
    return extra < buffer->capacity - buffer->size || buffer_grow(buffer, extra);
}

/* The same. Returns where they go, or NULL. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    return buffer_make_room(buffer, extra) ? buffer->data + buffer->size : NULL;
}

static inline void buffer_add_text(struct buffer *buffer, plangate_text text)
{
    if (buffer_make_room(buffer, text.size) && text.size) {
        char *room = buffer->data + buffer->size;
        buffer->size += text.size;
        memcpy(room, text.data, text.size);
    }
}

static inline void buffer_add(struct buffer *buffer, const char *string)
{
    buffer_add_text(buffer, text_of_string(string));
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    if (buffer_make_room(buffer, 1))
        buffer->data[buffer->size++] = c;
}

static inline plangate_text buffer_text(const struct buffer *buffer)
{
    return buffer->data ? (plangate_text){buffer->data, buffer->size} : NO_TEXT;
}

/* The text with a terminator. It holds until the buffer next changes. */
const char *buffer_string(struct buffer *buffer);

void buffer_repeat(struct buffer *buffer, char c, size_t count);
void buffer_add_integer(struct buffer *buffer, uint64_t value);
void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_free(struct buffer *buffer);

#endif
