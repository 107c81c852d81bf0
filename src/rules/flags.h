/* The flags that ask for an operator or a table by name. */
#ifndef RULES_FLAGS_H
#define RULES_FLAGS_H

#include <plangate/verdict.h>

#include "plan/model.h"

/* Whether one operator makes an OPERATOR, TABLE or FULL_SCAN flag true. */
plangate_result flag_at(const plangate_condition *condition, const struct node *node);

#endif
