/* jansson takes most failed allocations for syntax errors; errno tells them apart. Worse, when its
 * token buffer cannot grow it drops the byte and goes on, which can change a value or overrun the
 * heap. So it is given ["padding", text]: the buffer reaches its full size on the padding, where a
 * failure does no harm and is noticed. */
#include "base/json_load.h"

#include "base/text.h"

#include <errno.h>

struct feed {
    plangate_text parts[5]; /* The one without data is the padding. */
    size_t current;
};

/* No token is longer than the longest stretch between two quotes that are certain to count. */
static size_t padding_size(plangate_text text)
{
    size_t longest = 0;
    for (size_t size = 0; text.size;) {
        plangate_text part = text_take_until(&text, '"');
        size += part.size + 1;
        longest = size > longest ? size : longest;
        size = text_ends_nocase(part, "\\") ? size : 0;
    }
    /* The buffer grows at powers of two, and must not have to for the closing quote. */
    return (longest | 15) + 5;
}

static size_t give_more(void *buffer, size_t capacity, void *context)
{
    struct feed *feed = context;
    while (feed->current < COUNT_OF(feed->parts) && !feed->parts[feed->current].size)
        feed->current++;
    if (errno == ENOMEM || feed->current == COUNT_OF(feed->parts))
        return 0;
    plangate_text *part = &feed->parts[feed->current];
    size_t size = text_head(*part, capacity).size;
    if (part->data) {
        memcpy(buffer, part->data, size);
        part->data += size;
    } else {
        memset(buffer, ' ', size);
    }
    part->size -= size;
    return size;
}

plangate_status json_load_text(plangate_text text, size_t flags, json_t **value,
                               json_error_t *error)
{
    struct feed feed = {
        .parts = {TEXT_OF("[\""), {NULL, padding_size(text)}, TEXT_OF("\","), text, TEXT_OF("]")}};
    errno = 0;
    json_t *pair = json_load_callback(give_more, &feed, flags, error);
    bool lacks_memory = !pair && errno == ENOMEM;
    *value = json_array_size(pair) == 2 ? json_incref(json_array_get(pair, 1)) : NULL;
    if (pair && !*value && error)
        *error = (json_error_t){.text = "more than one value"};
    json_decref(pair);
    return *value ? PLANGATE_OK : lacks_memory ? PLANGATE_NO_MEMORY : PLANGATE_BAD_INPUT;
}
