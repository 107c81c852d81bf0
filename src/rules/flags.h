/* The flags that ask for an operator, a table or a finding by name. */
#ifndef RULES_FLAGS_H
#define RULES_FLAGS_H

#include <plangate/verdict.h>

#include "plan/model.h"

/* Whether one operator makes an OPERATOR, TABLE, FULL_SCAN or FINDING flag true. */
plangate_result flag_at(const plangate_condition *condition, const plangate_plan *plan,
                        uint32_t position);

/* Whether any operator does. */
plangate_result flag_anywhere(const plangate_condition *condition, const plangate_plan *plan);

/* Whether plangate_condition_blame would name the operator. */
bool is_culprit(const plangate_condition *condition, const plangate_plan *plan, uint32_t position);

#endif
