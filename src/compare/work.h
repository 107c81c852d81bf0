/* A plan's cost, adjusted to follow run time on a server whose data is in memory.
 *
 * A planner prices each row found through an index as a read from disk, and a row returned or
 * written at nothing. So its cost makes a longer IN list look like a lost index, and misses a lost
 * WHERE. */
#ifndef COMPARE_WORK_H
#define COMPARE_WORK_H

#include "plan/model.h"

/* In the plan's cost unit; its cost as printed if the engine has no prices, or NAN. */
double work_of_plan(const plangate_plan *plan);

/* The cost that a row limit, or an EXISTS, takes off a filtered scan, in the hope of an early
 * match. */
double cost_gambled(const plangate_plan *plan, const struct node *scan);

/* Whether the planner expects the scan's filter to keep about a row in a hundred, or fewer. */
bool keeps_few_rows(const plangate_plan *plan, const plangate_operator *scan);

static inline bool uses_index(const plangate_operator *op)
{
    return op->traits & (PLANGATE_VIA_INDEX | PLANGATE_FETCHES);
}

#endif
