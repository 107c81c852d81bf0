/* The state of one flex scanner over one text. */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include "base/text.h"

struct scan {
    char *text; /* Ends with a newline, and two NULs that `size` does not count. */
    size_t size;
    plangate_text token; /* The latest match. */
    uint32_t token_line; /* The line that it starts in, from 0. */
    uint32_t lines_done; /* How many lines the scanner has left behind. */

    /* flex's own state is small and of a fixed size, so setting it up cannot fail. */
    size_t memory_used;
    _Alignas(max_align_t) char memory[512];
};

static inline void scan_start(struct scan *scan, char *text, size_t size)
{
    scan->text = text;
    scan->size = size;
    scan->token = (plangate_text){text, 0};
    scan->token_line = scan->lines_done = 0;
    scan->memory_used = 0;
}

static inline void *scan_alloc(struct scan *scan, size_t size)
{
    void *memory = scan->memory + scan->memory_used;
    scan->memory_used += (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
    return memory;
}

static inline const char *scan_end(const struct scan *scan)
{
    return scan->text + scan->size;
}

/* From `start` up to the next newline. */
static inline plangate_text scan_line_at(const struct scan *scan, const char *start)
{
    return text_between(start, memchr(start, '\n', (size_t)(scan_end(scan) - start)));
}

static inline void scan_count_line(struct scan *scan)
{
    scan->lines_done++;
}

#endif
