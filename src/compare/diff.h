/* Comparing plans that belong to workloads. */
#ifndef COMPARE_DIFF_H
#define COMPARE_DIFF_H

#include "compare/circumstances.h"

/* As plangate_plan_compare. */
plangate_status compare_in_traffic(const plangate_plan *before, const plangate_plan *after,
                                   const plangate_tolerance *tolerance, struct traffic traffic,
                                   plangate_diff **diff);

#endif
