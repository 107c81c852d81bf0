#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SMALLEST_CAPACITY = 256
};

bool buffer_grow(struct buffer *buffer, size_t extra)
{
    size_t capacity = 2 * buffer->capacity;
    if (capacity <= buffer->size + extra)
        capacity = buffer->size + extra + SMALLEST_CAPACITY;
    char *data = buffer->failed ? NULL : realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

const char *buffer_string(struct buffer *buffer)
{
    char *room = buffer_reserve(buffer, 1);
    if (!room)
        return "";
    *room = '\0';
    return buffer->data;
}

void buffer_repeat(struct buffer *buffer, char c, size_t count)
{
    char *room = buffer_reserve(buffer, count);
    if (room) {
        memset(room, c, count);
        buffer->size += count;
    }
}

void buffer_add_integer(struct buffer *buffer, uint64_t value)
{
    char digits[20];
    char *end = digits + sizeof digits;
    char *start = end;
    do {
        *--start = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    buffer_add_text(buffer, text_between(start, end));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t needed = 1; buffer_reserve(buffer, needed);) {
        size_t room = buffer->capacity - buffer->size;
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(buffer->data + buffer->size, room, format, arguments);
        va_end(arguments);
        if (size < 0) {
            buffer->failed = true;
            return;
        }
        needed = (size_t)size;
        if (needed < room) {
            buffer->size += needed;
            return;
        }
    }
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
