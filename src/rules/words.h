/* The values of a script's words. Those that the grammar's calls read are in script.h. */
#ifndef RULES_WORDS_H
#define RULES_WORDS_H

#include "rules/script.h"

/* Each of these fails with a recorded error. */
bool read_number(struct script *script, struct word *number, bool has_fraction);
bool read_sql_text(struct script *script, const char *quote, plangate_text *string);

/* "hh:mm" in minutes; more than a day's if it is no time. */
uint64_t read_time(plangate_text time);

#endif
