/* Comparisons and the test of a rule, which compilation and execution rules share. */
#ifndef RULES_LOGIC_H
#define RULES_LOGIC_H

#include "base/bytes.h"
#include "plan/truth.h"

static inline bool has_constant(const plangate_condition *condition)
{
    return condition->test == PLANGATE_TEST_ESTIMATE || condition->test == PLANGATE_TEST_COUNTER;
}

/* Whether it asks how the plan differs from its baseline. */
static inline bool tests_change(const plangate_condition *condition)
{
    return condition->test == PLANGATE_TEST_REGRESSED ||
           condition->test == PLANGATE_TEST_NEW_STATEMENT ||
           condition->test == PLANGATE_TEST_WASTEFUL;
}

/* long double keeps 64-bit constants exact. */
static inline unsigned order_of(long double left, long double right)
{
    if (left == right)
        return PLANGATE_EQUAL;
    return left < right ? PLANGATE_BELOW : PLANGATE_ABOVE;
}

/* A whole number may have more digits than a double keeps. */
static inline long double constant_in(const plangate_condition *condition)
{
    return condition->threshold > (double)condition->number ? condition->threshold
                                                            : (long double)condition->number;
}

/* A lower bound on one side leaves more orders possible than that of the two values. The comparison
 * is decided if all of them satisfy it, or none. */
static inline plangate_result compare(unsigned order, bool left_is_bound, unsigned comparison,
                                      bool right_is_bound)
{
    if (!left_is_bound && !right_is_bound)
        return result_of(order & comparison);
    unsigned orders = order;
    if (left_is_bound && order != PLANGATE_ABOVE)
        orders |= PLANGATE_EQUAL | PLANGATE_ABOVE;
    if (right_is_bound && order != PLANGATE_BELOW)
        orders |= PLANGATE_EQUAL | PLANGATE_BELOW;
    if (!(orders & comparison))
        return PLANGATE_RESULT_FALSE;
    return orders & ~comparison ? PLANGATE_RESULT_UNKNOWN : PLANGATE_RESULT_TRUE;
}

typedef plangate_result condition_test(const plangate_condition *condition, const void *subject);

/* Tests the conditions in written order, until one settles the rule. If `reason` is not NULL, it
 * gets WMS's words for why the rule is true. */
ALWAYS_INLINE plangate_result test_rule(const plangate_rule *rule, condition_test *test,
                                        const void *subject, const char **reason)
{
    plangate_result result = test(&rule->conditions[0], subject);
    uint32_t tested = 1;
    while (tested < rule->condition_count && result != result_of(rule->any)) {
        plangate_result next = test(&rule->conditions[tested++], subject);
        result = rule->any ? result_or(result, next) : result_and(result, next);
    }
    if (reason)
        *reason =
            rule->any || tested == 1 ? rule->conditions[tested - 1].text : "ALL EXPRESSIONS = TRUE";
    return result;
}

#endif
