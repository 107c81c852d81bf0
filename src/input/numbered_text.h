/* Text whose lines each remember their number in the file. */
#ifndef INPUT_NUMBERED_TEXT_H
#define INPUT_NUMBERED_TEXT_H

#include "base/buffer.h"

/* All zeros is an empty one. The last line has no end yet, so that more can be added to it. */
struct numbered_text {
    struct buffer text;
    struct buffer offsets; /* A uint32_t for each line, from `first_line`. */
    uint64_t first_line;
};

static inline uint32_t numbered_count(const struct numbered_text *text)
{
    return (uint32_t)(text->offsets.size / sizeof(uint32_t));
}

static inline const uint32_t *numbered_offsets(const struct numbered_text *text)
{
    return (const void *)text->offsets.data;
}

static inline void numbered_start_line(struct numbered_text *text, uint64_t number)
{
    if (text->offsets.size)
        buffer_add_char(&text->text, '\n');
    else
        text->first_line = number;
    uint32_t offset = (uint32_t)(number - text->first_line);
    buffer_add_text(&text->offsets, (plangate_text){(const char *)&offset, sizeof offset});
}

static inline bool numbered_failed(const struct numbered_text *text)
{
    return text->text.failed || text->offsets.failed;
}

static inline void numbered_clear(struct numbered_text *text)
{
    text->text.size = text->offsets.size = 0;
}

static inline void numbered_free(struct numbered_text *text)
{
    buffer_free(&text->text);
    buffer_free(&text->offsets);
}

#endif
