/* Notices text that looks like part of a plan, in any engine's format. */
#ifndef INPUT_PLAN_MARKS_H
#define INPUT_PLAN_MARKS_H

#include "engines/engine.h"

enum {
    MAX_MARKS = 127
};

/* The marks of all engines, chained by a byte beside their sign, in lower case. 0 ends a chain. */
struct mark_index {
    uint8_t by_last[UINT8_MAX + 1]; /* The last before the sign. */
    uint8_t by_next[UINT8_MAX + 1]; /* For a mark with none, the next that is no blank. */
    uint8_t next[MAX_MARKS + 1];
    const struct plan_mark *marks[MAX_MARKS + 1];
};

/* It starts as zeros. */
void mark_index_fill(struct mark_index *index);

/* The first mark in the text, or NULL. */
const struct plan_mark *find_plan_mark(const struct mark_index *index, plangate_text text);

static inline bool holds_plan_text(const struct mark_index *index, plangate_text text)
{
    return find_plan_mark(index, text);
}

#endif
