#include "cli/report/json_values.h"

#include "base/arena.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local struct arena values;
static _Thread_local bool keeps_values;

static void *allocate(size_t size)
{
    if (!values.newest)
        values.block_size = 64 << 10;
    void *memory = arena_alloc(&values, size);
    if (!memory) {
        (void)fputs("plangate: error: out of memory\n", stderr);
        exit(2); // NOLINT(concurrency-mt-unsafe): the only handler removes temporary files
    }
    return memory;
}

static void leave(void *memory)
{
    (void)memory;
}

void json_set_up(void)
{
    json_set_alloc_funcs(allocate, leave);
    json_object_seed(1); /* Saves opening /dev/urandom. */
}

void json_keep_values(bool keep)
{
    keeps_values = keep;
    if (!keep)
        arena_free(&values);
}

json_t *json_any_text(plangate_text text)
{
    json_t *string = json_stringn(text.size ? text.data : "", text.size);
    if (string)
        return string;
    struct buffer mended = {0};
    add_plain_lines(&mended, text);
    string = json_stringn_nocheck(buffer_text(&mended).data, mended.size);
    buffer_free(&mended);
    return string;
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
    if (!isfinite(value))
        return json_null();
    return value == floor(value) && fabs(value) < 0x1p63 ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

json_t *json_take(struct buffer *buffer)
{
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

json_t *json_add_fields(json_t *object, const struct json_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fields[i].value)
            json_object_set_new_nocheck(object, fields[i].key, fields[i].value);
    return object;
}

void json_push(json_t *array, json_t *value)
{
    json_array_append_new(array, value);
}

json_t *json_sorted(const json_t *array, int (*compare)(const void *a, const void *b))
{
    size_t count = json_array_size(array);
    json_t **items = allocate(count * sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        items[i] = json_array_get(array, i);
    qsort(items, count, sizeof(json_t *), compare);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count; i++)
        json_push(sorted, items[i]);
    return sorted;
}

static int add_bytes(const char *bytes, size_t size, void *out)
{
    buffer_add_text(out, (plangate_text){bytes, size});
    return 0;
}

void json_write(struct buffer *out, const json_t *value)
{
    json_dump_callback(value, add_bytes, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_keep_values(keeps_values);
}
