/* Puts a syntax error into words. */
#ifndef RULES_SYNTAX_ERROR_H
#define RULES_SYNTAX_ERROR_H

#include "rules/script.h"

/* One thing that the grammar would have taken. */
struct expectation {
    int token;
    const char *name;
};

void script_syntax_error(struct script *script, bool at_end, const struct expectation *expected,
                         size_t count);

#endif
