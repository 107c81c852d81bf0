/* Pieces of JSON text, for a report that is put together out of order.
 *
 * Adding a value to another copies its text, so finish it first, and add each key once. Values live
 * until the next json_write on their thread. Running out of memory ends the process. */
#ifndef CLI_REPORT_JSON_VALUES_H
#define CLI_REPORT_JSON_VALUES_H

#include "cli/report/report.h"

typedef struct json_piece json_t;

json_t *json_object(void);
json_t *json_array(void);
json_t *json_null(void);
json_t *json_boolean(bool flag);

/* Each gives null for what is absent: empty text, a NULL string, NAN. */
json_t *json_text(plangate_text text);
json_t *json_cstring(const char *string);
json_t *json_figure(double value);
json_t *json_sql(struct page *page, const plangate_plan *plan, plangate_text sql);

/* An empty string stays one. */
json_t *json_any_text(plangate_text text);

json_t *json_count(uint64_t count);
json_t *json_key(uint64_t key);

/* Takes the text out of a buffer, and frees that. */
json_t *json_take(struct buffer *buffer);

struct json_field {
    const char *key;
    json_t *value; /* NULL leaves the field out. */
};

json_t *json_add_fields(json_t *object, const struct json_field *fields, size_t count);

/* JSON_ADD(object, {"key", value}, ...) and JSON_OBJECT({"key", value}, ...) return the object. */
#define JSON_ADD(object, ...)                                         \
    json_add_fields(object, (const struct json_field[]){__VA_ARGS__}, \
                    sizeof((const struct json_field[]){__VA_ARGS__}) / sizeof(struct json_field))
#define JSON_OBJECT(...) JSON_ADD(json_object(), __VA_ARGS__)

void json_push(json_t *array, json_t *value);

/* Write one value to the draft with base/json_writer.h, and then take it. Leave an array or an
 * object open, and give the bracket that ends it; give 0 for any other value. */
struct buffer *json_draft(void);
json_t *json_drafted(char closer);

/* Writes the value on one line, then releases all values. */
void json_write(struct buffer *out, const json_t *value);

#endif
