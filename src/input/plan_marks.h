/* Notices text that looks like part of a plan, in any engine's format. */
#ifndef INPUT_PLAN_MARKS_H
#define INPUT_PLAN_MARKS_H

#include "engines/engine.h"

/* The first mark in the text, or NULL. */
const struct plan_mark *find_plan_mark(plangate_text text);

static inline bool holds_plan_text(plangate_text text)
{
    return find_plan_mark(text);
}

#endif
