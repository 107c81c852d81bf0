/* Writes compact JSON straight into a buffer.
 *
 * Each call takes a member's key, which must need no escapes, or NULL for an item of an array.
 * Every value is written with a comma after it, which json_end and json_finish take back, so there
 * is no state but the text. */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include "base/buffer.h"

/* A string in quotes. A byte that is not UTF-8 becomes U+FFFD. */
void json_add_quoted(struct buffer *out, plangate_text text);

/* To 15 significant digits, unless it is whole; null unless it is finite. */
void json_add_number(struct buffer *out, double value);

ALWAYS_INLINE void json_put_key(struct buffer *out, const char *key)
{
    plangate_text name = text_of_string(key);
    char *room = key ? buffer_reserve(out, name.size + 3) : NULL;
    if (!room)
        return;
    out->size += name.size + 3;
    *room = '"';
    memcpy(room + 1, name.data, name.size);
    room[name.size + 1] = '"';
    room[name.size + 2] = ':';
}

/* `bracket` is '{' or '['. */
ALWAYS_INLINE void json_begin(struct buffer *out, const char *key, char bracket)
{
    json_put_key(out, key);
    buffer_add_char(out, bracket);
}

/* Call it after the outermost value. */
ALWAYS_INLINE void json_finish(struct buffer *out)
{
    out->size -= out->size && out->data[out->size - 1] == ',';
}

/* `bracket` is '}' or ']'. */
ALWAYS_INLINE void json_end(struct buffer *out, char bracket)
{
    json_finish(out);
    buffer_add_text(out, (plangate_text){(const char[]){bracket, ','}, 2});
}

ALWAYS_INLINE void json_put_null(struct buffer *out, const char *key)
{
    json_put_key(out, key);
    buffer_add(out, "null,");
}

ALWAYS_INLINE void json_put_flag(struct buffer *out, const char *key, bool flag)
{
    json_put_key(out, key);
    if (flag)
        buffer_add(out, "true,");
    else
        buffer_add(out, "false,");
}

ALWAYS_INLINE void json_put_count(struct buffer *out, const char *key, uint64_t count)
{
    json_put_key(out, key);
    buffer_add_integer(out, count);
    buffer_add_char(out, ',');
}

/* An empty string stays one. */
ALWAYS_INLINE void json_put_any_text(struct buffer *out, const char *key, plangate_text text)
{
    json_put_key(out, key);
    json_add_quoted(out, text);
    buffer_add_char(out, ',');
}

/* Each of the rest gives null for what is absent: empty text, a NULL string, NAN. */

ALWAYS_INLINE void json_put_text(struct buffer *out, const char *key, plangate_text text)
{
    if (text.size)
        json_put_any_text(out, key, text);
    else
        json_put_null(out, key);
}

ALWAYS_INLINE void json_put_string(struct buffer *out, const char *key, const char *string)
{
    json_put_text(out, key, text_of_string(string));
}

ALWAYS_INLINE void json_put_figure(struct buffer *out, const char *key, double value)
{
    json_put_key(out, key);
    json_add_number(out, value);
    buffer_add_char(out, ',');
}

#endif
