#include "cli/report/json_values.h"

#include "base/arena.h"
#include "base/json_writer.h"
#include "cli/report/phrases.h"

#include <stdio.h>
#include <stdlib.h>

/* As base/json_writer.h writes it, but for the end of an array or an object. */
struct json_piece {
    char *text;
    size_t size;
    size_t capacity;
    char closer; /* 0 for any other value. */
};

static _Thread_local struct arena values;
static _Thread_local struct buffer draft;

static void require_memory(bool is_there)
{
    if (is_there)
        return;
    (void)fputs("plangate: error: out of memory\n", stderr);
    exit(2); // NOLINT(concurrency-mt-unsafe): the only handler removes temporary files
}

static void *allocate(size_t size)
{
    if (!values.newest)
        values.block_size = 64 << 10;
    void *memory = arena_alloc(&values, size);
    require_memory(memory);
    return memory;
}

/* Moves the draft to the end of the value. */
static json_t *append_draft(json_t *value)
{
    require_memory(!draft.failed);
    size_t size = value->size + draft.size;
    if (!value->text || size > value->capacity) {
        value->capacity = value->text ? 2 * size : size;
        char *larger = allocate(value->capacity);
        value->text = value->text ? memcpy(larger, value->text, value->size) : larger;
    }
    memcpy(value->text + value->size, buffer_text(&draft).data, draft.size);
    value->size = size;
    draft.size = 0;
    return value;
}

struct buffer *json_draft(void)
{
    return &draft;
}

json_t *json_drafted(char closer)
{
    json_t *value = allocate(sizeof *value);
    *value = (json_t){.closer = closer};
    return append_draft(value);
}

json_t *json_object(void)
{
    json_begin(&draft, NULL, '{');
    return json_drafted('}');
}

json_t *json_array(void)
{
    json_begin(&draft, NULL, '[');
    return json_drafted(']');
}

json_t *json_null(void)
{
    json_put_null(&draft, NULL);
    return json_drafted(0);
}

json_t *json_boolean(bool flag)
{
    json_put_flag(&draft, NULL, flag);
    return json_drafted(0);
}

json_t *json_any_text(plangate_text text)
{
    json_put_any_text(&draft, NULL, text);
    return json_drafted(0);
}

json_t *json_text(plangate_text text)
{
    return text.size ? json_any_text(text) : json_null();
}

json_t *json_cstring(const char *string)
{
    return json_text(text_of_string(string));
}

json_t *json_figure(double value)
{
    json_put_figure(&draft, NULL, value);
    return json_drafted(0);
}

json_t *json_count(uint64_t count)
{
    json_put_count(&draft, NULL, count);
    return json_drafted(0);
}

json_t *json_take(struct buffer *buffer)
{
    require_memory(!buffer->failed);
    json_t *string = json_text(buffer_text(buffer));
    buffer_free(buffer);
    return string;
}

json_t *json_sql(struct page *page, const plangate_plan *plan, plangate_text sql)
{
    page->scratch.size = 0;
    add_raw_sql(page, &page->scratch, plan, sql, NULL);
    return json_text(buffer_text(&page->scratch));
}

json_t *json_key(uint64_t key)
{
    struct buffer digits = {0};
    add_key(&digits, key);
    return json_take(&digits);
}

static void put_value(struct buffer *out, const json_t *value)
{
    buffer_add_text(out, (plangate_text){value->text, value->size});
    if (value->closer)
        json_end(out, value->closer);
}

json_t *json_add_fields(json_t *object, const struct json_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!fields[i].value)
            continue;
        json_add_quoted(&draft, text_of_string(fields[i].key));
        buffer_add_char(&draft, ':');
        put_value(&draft, fields[i].value);
    }
    return append_draft(object);
}

void json_push(json_t *array, json_t *value)
{
    if (value)
        put_value(&draft, value);
    append_draft(array);
}

void json_write(struct buffer *out, const json_t *value)
{
    put_value(out, value);
    json_finish(out);
    arena_free(&values);
    buffer_free(&draft);
}
