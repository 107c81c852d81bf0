/* Gives the writer what the reader has read. */
#ifndef TESTS_JSON_REWRITE_H
#define TESTS_JSON_REWRITE_H

#include "base/json_reader.h"
#include "base/json_writer.h"

/* Numbers keep their own digits, unless `with_values` asks for all 17 of the value that was
 * read. */
static inline void rewrite_start(struct buffer *out, const struct json_value *value,
                                 bool with_values)
{
    if (json_is(value->parent, JSON_TYPE_OBJECT)) {
        json_add_quoted(out, value->key);
        buffer_add_char(out, ':');
    }
    if (value->type >= JSON_TYPE_ARRAY)
        json_begin(out, NULL, value->type == JSON_TYPE_ARRAY ? '[' : '{');
    else if (value->type == JSON_TYPE_STRING)
        json_put_any_text(out, NULL, value->text);
    else if (value->type == JSON_TYPE_NUMBER && with_values)
        buffer_printf(out, "%.17g,", json_number_of(value));
    else
        buffer_printf(out, "%.*s,", TEXT_ARGS(value->text));
}

static inline void rewrite(struct buffer *out, const struct json_value *value, bool with_values)
{
    while (value) {
        rewrite_start(out, value, with_values);
        if (value->first) {
            value = value->first;
            continue;
        }
        for (;; value = value->parent) {
            if (value->type >= JSON_TYPE_ARRAY)
                json_end(out, value->type == JSON_TYPE_ARRAY ? ']' : '}');
            if (value->next || !value->parent)
                break;
        }
        value = value->next;
    }
    json_finish(out);
}

#endif
