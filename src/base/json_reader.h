/* Reads strict JSON (RFC 8259) of any depth, in one pass. Values are slices of the text, and know
 * their lines. A string may not hold U+0000, and a number must fit a double. */
#ifndef BASE_JSON_READER_H
#define BASE_JSON_READER_H

#include <plangate/read.h>

#include "base/arena.h"
#include "base/number.h"

enum json_type {
    JSON_TYPE_NULL,
    JSON_TYPE_FALSE,
    JSON_TYPE_TRUE,
    JSON_TYPE_NUMBER,
    JSON_TYPE_STRING,
    JSON_TYPE_ARRAY,
    JSON_TYPE_OBJECT,
};

struct json_value {
    plangate_text key;              /* Empty unless it is a member of an object. */
    plangate_text text;             /* A string's content, or any other scalar as it is written. */
    const struct json_value *first; /* Its items or members, in the order of the text. */
    const struct json_value *next;
    const struct json_value *parent;
    uint32_t line; /* Where it starts, from 0. */
    enum json_type type;
};

/* Set the first four fields, and zero the rest. */
struct json_document {
    struct arena *values;
    struct arena *strings;   /* For those that have escapes. It may be the same arena. */
    bool rejects_duplicates; /* Otherwise each of the members with one key is kept. */
    bool (*may_repeat)(plangate_text key); /* The exceptions; may be NULL. */

    const struct json_value *root; /* NULL after a fault. */
    size_t count;                  /* Of values. Past PLANGATE_MAX_DETAILS, the reading fails. */
    const char *fault;             /* It quotes none of the text, which may hold literals. */
    uint32_t fault_line;           /* From 0. */
    size_t fault_offset;           /* Just past the token that is to blame. */
};

/* Two NULs must follow the text. It is left as it was, but flex needs it to be writable.
 * Returns PLANGATE_OK, PLANGATE_BAD_INPUT or PLANGATE_NO_MEMORY. */
plangate_status json_read_in_place(struct json_document *document, char *text, size_t size);

/* The same for any text, which is copied to the arena of strings. */
plangate_status json_read(struct json_document *document, plangate_text text);

/* Each of the rest takes NULL, and a value of another type, for one that is missing. */

static inline bool json_is(const struct json_value *value, enum json_type type)
{
    return value && value->type == type;
}

static inline const struct json_value *json_first_item(const struct json_value *array)
{
    return array && array->type == JSON_TYPE_ARRAY ? array->first : NULL;
}

static inline const struct json_value *json_first_member(const struct json_value *object)
{
    return object && object->type == JSON_TYPE_OBJECT ? object->first : NULL;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_EACH_JSON_ITEM(item, array) \
    for (const struct json_value *item = json_first_item(array); item; item = item->next)
#define FOR_EACH_JSON_MEMBER(member, object) \
    for (const struct json_value *member = json_first_member(object); member; member = member->next)
// NOLINTEND(bugprone-macro-parentheses)

/* The last member with this key, or NULL. It looks at every member. */
ALWAYS_INLINE const struct json_value *json_member(const struct json_value *object, const char *key)
{
    const struct json_value *found = NULL;
    plangate_text wanted = text_of_string(key);
    FOR_EACH_JSON_MEMBER (member, object)
        if (text_equal(wanted, member->key))
            found = member;
    return found;
}

static inline plangate_text json_string_of(const struct json_value *value)
{
    return value && value->type == JSON_TYPE_STRING ? value->text : NO_TEXT;
}

/* NAN if it is none. */
double json_number_of(const struct json_value *value);

#endif
