/* The state of one flex scanner over one text. */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include "base/padded.h"
#include "base/text.h"

struct scan {
    char *text; /* Ends with a newline, and two NULs that `size` does not count. */
    size_t size;
    plangate_text token; /* The latest match. */
    uint32_t token_line; /* The line that it starts in, from 0. */
    uint32_t lines_done; /* How many lines the scanner has left behind. */

    /* flex's own state is small and of a fixed size, which wms.l checks against this room. */
    size_t memory_used;
    _Alignas(void *) char memory[512];
};

/* What follows a plan's text: those NULs, and the padding that base/padded.h asks for. */
static const char scan_padding[3 + BLOCK_SIZE] = "\0\0\n";

static inline void scan_start(struct scan *scan, char *text, size_t size)
{
    scan->text = text;
    scan->size = size;
    scan->token = (plangate_text){text, 0};
    scan->token_line = scan->lines_done = 0;
    scan->memory_used = 0;
}

/* NULL if there is no room. */
static inline void *scan_alloc(struct scan *scan, size_t size)
{
    if (size > sizeof scan->memory - scan->memory_used)
        return NULL;
    void *memory = scan->memory + scan->memory_used;
    scan->memory_used += (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    return memory;
}

static inline const char *scan_end(const struct scan *scan)
{
    return scan->text + scan->size;
}

/* From `start` up to the next newline, in a text that has `scan_padding`. */
static inline plangate_text scan_line_at(const struct scan *scan, const char *start)
{
    const char *end = padded_find(start, "\n");
    return text_between(start, end < scan_end(scan) ? end : scan_end(scan));
}

static inline void scan_count_line(struct scan *scan)
{
    scan->lines_done++;
}

/* The first byte from `from` on that is no white space. Counts the lines that it passes. */
static inline const char *scan_next_words(struct scan *scan, const char *from)
{
    for (; is_space(*from); from++)
        scan->lines_done += *from == '\n';
    return from;
}

/* Moves a wrapped line up to the end of its value. Both are slices of text that has been
 * scanned. */
static inline void scan_join(plangate_text *value, plangate_text line, bool with_blank)
{
    char *end = (char *)value->data + value->size;
    if (with_blank && value->size && line.size)
        *end++ = ' ';
    memmove(end, line.data, line.size);
    *value = text_between(value->data, end + line.size);
}

#endif
