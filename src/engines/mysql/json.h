/* What both versions of FORMAT=JSON share. */
#ifndef ENGINES_MYSQL_JSON_H
#define ENGINES_MYSQL_JSON_H

#include "base/json_reader.h"
#include "engines/mysql/reader.h"
#include "plan/text_copy.h"

/* Each of these takes NULL, and a value of another type, as one that is missing. */

/* Version 1 has most figures in strings. NAN if it is none. */
static inline double figure_of(const struct json_value *value)
{
    if (!value)
        return NAN;
    double figure =
        json_is(value, JSON_TYPE_STRING) ? number_parse(value->text) : json_number_of(value);
    return figure >= 0 ? (figure < 1e150 ? figure : 1e150) : NAN;
}

ALWAYS_INLINE double figure_in(const struct json_value *object, const char *key)
{
    return figure_of(json_member(object, key));
}

ALWAYS_INLINE bool flag_in(const struct json_value *object, const char *key)
{
    const struct json_value *value = json_member(object, key);
    return value && value->type != JSON_TYPE_FALSE;
}

/* It lasts as long as the plan. */
ALWAYS_INLINE plangate_text string_in(const struct json_value *object, const char *key)
{
    return json_string_of(json_member(object, key));
}

/* What follows a value and all that it holds, in the order of the text. NULL at the end of `top`.
 */
static inline const struct json_value *value_after(const struct json_value *value,
                                                   const struct json_value *top)
{
    while (!value->next && value->parent != top)
        value = value->parent;
    return value->next;
}

/* Of the member with that key, or else of the object. */
static inline uint32_t line_of(const struct json_value *object, const char *key)
{
    const struct json_value *member = json_member(object, key);
    return member ? member->line : object->line;
}

/* json_text.c: reads the builder's text. The caller frees `values`, even if this returns NULL. */
const struct json_value *mysql_load_json(struct builder *builder, struct arena *values);

/* json.c: makes the plan incomplete if more members, at any depth, have the key than were
 * read. A later release may put a part of the plan under a key of its own. */
void mysql_note_unread_members(plangate_plan *plan, const struct json_value *top, const char *key,
                               size_t read_count);

/* query_blocks.c: version 1. */
bool mysql_add_query_blocks(struct builder *builder, const struct json_value *top);

#endif
