/* Turns a grammar's complaint into a plan's error. */
#ifndef PLAN_SYNTAX_H
#define PLAN_SYNTAX_H

#include "base/scan.h"
#include "plan/builder.h"

/* The place of a slice on the line of the latest token. */
static inline struct place scan_place(const struct scan *scan, plangate_text span)
{
    return (struct place){scan->token_line, span};
}

/* `complaint` is bison's, about the scanner's latest token. */
void build_syntax_error(struct builder *builder, const struct scan *scan, const char *complaint)
    __attribute__((cold));

#endif
