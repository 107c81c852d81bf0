/* The server prints a literal's newlines as they are, so a line of a plan may be part of a literal,
 * whatever it looks like. */
#ifndef ENGINES_POSTGRESQL_LITERALS_H
#define ENGINES_POSTGRESQL_LITERALS_H

#include "base/text.h"

/* Of a line that grows. Zero at its start. */
struct quoting {
    size_t scanned;
    char quote; /* The one that is open. */
};

/* Follows `line`, from where it was last left. */
void quoting_follow(struct quoting *quoting, plangate_text line);

static inline bool quoting_in_literal(const struct quoting *quoting)
{
    return quoting->quote == '\'';
}

/* Whether `rest`, which starts inside a literal, closes it as SQL would. Where a literal was cut
 * short, the next quote is really the start of another. */
bool closes_literal(plangate_text rest);

#endif
