/* The words of the rule language. */
#ifndef RULES_KEYWORDS_H
#define RULES_KEYWORDS_H

#include "base/nearest.h"
#include "rules/script.h"

struct keyword {
    const char *word;
    int token;
    unsigned value;
};

/* Goes through all keywords, the operands included. False past the last. */
bool keyword_at(size_t position, struct keyword *keyword);

/* The grammar's token for a word, and its value; UNKNOWN_WORD if it is no keyword. */
int keyword_token(struct word *word);

/* The estimate that a counter may be compared with; PLANGATE_OPERAND_COUNT if it has none. */
plangate_operand counter_partner(plangate_counter counter);

#endif
