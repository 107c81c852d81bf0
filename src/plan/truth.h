/* Three-valued logic: a test on what a plan does not show is unknown. */
#ifndef PLAN_TRUTH_H
#define PLAN_TRUTH_H

#include <plangate/verdict.h>

static inline plangate_result result_of(bool truth)
{
    return truth ? PLANGATE_RESULT_TRUE : PLANGATE_RESULT_FALSE;
}

/* With false < unknown < true, AND is the least and OR the greatest. */
static inline plangate_result result_and(plangate_result a, plangate_result b)
{
    return a < b ? a : b;
}

static inline plangate_result result_or(plangate_result a, plangate_result b)
{
    return a > b ? a : b;
}

static inline plangate_result result_not(plangate_result result)
{
    return (plangate_result)(PLANGATE_RESULT_TRUE - result);
}

#endif
