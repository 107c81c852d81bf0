/* The names that a plan gives to tables and indexes. */
#ifndef PLAN_NAMES_H
#define PLAN_NAMES_H

#include "plan/model.h"

plangate_text without_end_digits(plangate_text name);

/* Without the counter that an engine adds, as in "o_2". */
plangate_text without_counter(plangate_text alias);

/* Without its counter; nothing if it only repeats the table. */
plangate_text alias_of(const plangate_operator *op);

/* What follows `stem` in `name`, as "_pkey" does in orders_pkey; nothing unless it starts so. */
plangate_text suffix_after(plangate_text name, plangate_text stem);

/* The table that the operator's own is a partition of; empty if it is none. */
static inline plangate_text parent_table_of(const plangate_plan *plan, const plangate_operator *op)
{
    return plan->engine->parent_table && op->table.size ? plan->engine->parent_table(plan, op)
                                                        : NO_TEXT;
}

#endif
