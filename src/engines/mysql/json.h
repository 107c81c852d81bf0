/* Both versions of FORMAT=JSON, and all that they ask of the JSON library. */
#ifndef ENGINES_MYSQL_JSON_H
#define ENGINES_MYSQL_JSON_H

#include "base/json_load.h"
#include "base/number.h"
#include "engines/mysql/reader.h"
#include "plan/text_copy.h"

/* Each of these takes NULL, and a value of another type, as one that is missing. */

static inline const json_t *member_of(const json_t *object, const char *key)
{
    return json_object_get(object, key);
}

static inline const json_t *item_of(const json_t *list, size_t position)
{
    return json_array_get(list, position);
}

static inline plangate_text string_of(const json_t *value)
{
    return text_of_string(json_string_value(value));
}

/* Version 1 has most figures in strings. NAN if it is none. */
static inline double figure_in(const json_t *object, const char *key)
{
    const json_t *value = member_of(object, key);
    double figure =
        json_is_number(value) ? json_number_value(value) : number_parse(string_of(value));
    return figure >= 0 ? fmin(figure, 1e150) : NAN;
}

static inline bool flag_in(const json_t *object, const char *key)
{
    const json_t *value = member_of(object, key);
    return value && !json_is_false(value);
}

/* A copy that lasts as long as the plan. */
static inline plangate_text copy_of(struct builder *builder, const json_t *object, const char *key)
{
    return build_copy(builder, string_of(member_of(object, key)));
}

/* An object's members, in the order of the text. */
struct member {
    const json_t *object;
    void *place;
    plangate_text key;
    const json_t *value;
};

/* Start with `{object}`. False after the last. */
static inline bool next_member(struct member *member)
{
    json_t *object = (json_t *)member->object;
    member->place =
        member->place ? json_object_iter_next(object, member->place) : json_object_iter(object);
    member->key = text_of_string(json_object_iter_key(member->place));
    member->value = json_object_iter_value(member->place);
    return member->place;
}

/* json_text.c */

/* Loads the builder's text; the caller owns the result. Each "operation" and "table_name" gains a
 * member with its line, and the keys that an old MariaDB repeats gain a number after a blank. */
json_t *mysql_load_json(struct builder *builder);

/* Of the object with that key, counted from 0. */
#define LINE_OF(object, key) ((uint32_t)fmin(fmax(0, figure_in(object, key " line")), UINT32_MAX))

/* query_blocks.c: version 1. */
bool mysql_add_query_blocks(struct builder *builder, const json_t *top);

#endif
