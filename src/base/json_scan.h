/* What the actions of lexer/json.l build values with. A call that fails records why. */
#ifndef BASE_JSON_SCAN_H
#define BASE_JSON_SCAN_H

#include "base/json_chars.h"
#include "base/json_reader.h"
#include "base/scan.h"

struct json_scan {
    struct scan scan;
    struct json_document *document;
    const struct json_value *open;  /* The innermost array or object; NULL at the top. */
    const struct json_value **link; /* Where the next value goes. */
    plangate_text key;              /* Of the next value. */
    struct json_key *keys;          /* Those of large objects, if duplicates are rejected. */
    const char *expected;           /* The fault, while the token to blame is sought. */
    plangate_status status;
};

bool json_scan(struct json_scan *reader);

/* Each of these returns false or NULL after a fault. */

bool json_fail(struct json_scan *reader, const char *end, const char *fault) __attribute__((cold));
bool json_no_memory(struct json_scan *reader) __attribute__((cold));

/* For a number that has an exponent, or very many digits. */
bool json_check_range(struct json_scan *reader, plangate_text number);

/* For the reader's `key`, which ends at `end`. */
bool json_check_unique(struct json_scan *reader, const char *end);

/* The rest of json_take_string, for one that is not all plain ASCII. */
const char *json_decode_string(struct json_scan *reader, const char *start, plangate_text *content);

/* `start` is just past the opening quote. Returns the place just past the closing one. */
ALWAYS_INLINE const char *json_take_string(struct json_scan *reader, const char *start,
                                           plangate_text *content)
{
    const char *end = start + json_plain_span(text_between(start, scan_end(&reader->scan)));
    *content = text_between(start, end);
    return RARELY(*end != '"') ? json_decode_string(reader, start, content) : end + 1;
}

ALWAYS_INLINE bool json_add_value(struct json_scan *reader, enum json_type type, plangate_text text)
{
    if (RARELY(++reader->document->count > PLANGATE_MAX_DETAILS))
        return json_fail(reader, text_end(reader->scan.token), "too many values");
    struct json_value *value = ARENA_ARRAY(reader->document->values, struct json_value, 1);
    if (RARELY(!value))
        return json_no_memory(reader);
    *value = (struct json_value){.key = reader->key,
                                 .text = text,
                                 .parent = reader->open,
                                 .line = reader->scan.lines_done,
                                 .type = type};
    *reader->link = value;
    reader->link = type >= JSON_TYPE_ARRAY ? &value->first : &value->next;
    reader->open = type >= JSON_TYPE_ARRAY ? value : reader->open;
    reader->key = NO_TEXT;
    return true;
}

static inline void json_close_value(struct json_scan *reader)
{
    reader->link = &((struct json_value *)reader->open)->next;
    reader->open = reader->open->parent;
}

#endif
