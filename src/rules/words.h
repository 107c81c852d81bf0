/* The scanner's helpers, and the report of a syntax error. */
#ifndef RULES_WORDS_H
#define RULES_WORDS_H

#include "rules/script.h"

/* Each of these fails with a recorded error. */
bool read_number(struct script *script, struct word *number);
bool read_sql_text(struct script *script, const char *quote, plangate_text *string);

/* "hh:mm" in minutes; more than a day's if it is no time. */
uint64_t read_time(plangate_text time);

/* Where a transcript's commands start, after the client's banner. */
const char *skip_banner(const struct script *script);

/* Where the script goes on after a command that changes nothing, and after its output. */
const char *skip_command(struct script *script, plangate_text start);

/* One thing that the grammar would have taken. */
struct expectation {
    int token;
    const char *name;
};

void script_syntax_error(struct script *script, bool at_end, const struct expectation *expected,
                         size_t count);

#endif
