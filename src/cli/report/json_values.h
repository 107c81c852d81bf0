/* Values for jansson, and their way into a buffer.
 *
 * Values live until the next json_write on their thread, and are never freed one by one. Running
 * out of memory ends the process, as jansson would otherwise leave fields out without a word. */
#ifndef CLI_REPORT_JSON_VALUES_H
#define CLI_REPORT_JSON_VALUES_H

#include "cli/report/report.h"

#include <jansson.h>

/* Call once, before any thread uses jansson. */
void json_set_up(void);

/* While this is on, json_write leaves the values alone. Turning it off frees them. */
void json_keep_values(bool keep);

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

/* `compare` gets pointers to two `json_t *`. */
json_t *json_sorted(const json_t *array, int (*compare)(const void *a, const void *b));

/* Writes the value on one line, then releases all values. */
void json_write(struct buffer *out, const json_t *value);

#endif
