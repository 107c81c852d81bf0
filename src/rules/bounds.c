#include "rules/bounds.h"

#include "base/text.h"
#include "rules/logic.h"

#include <float.h>
#include <math.h>

static bool is_guarded(const plangate_rule *rule, plangate_operand operand)
{
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        const plangate_condition *condition = &rule->conditions[i];
        if (condition->test == PLANGATE_TEST_KNOWN && condition->operand == operand &&
            !condition->negated)
            return true;
    }
    return false;
}

struct trigger trigger_of(const plangate_rule *rule)
{
    if (rule->any && rule->condition_count > 1)
        return (struct trigger){0};
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        const plangate_condition *condition = &rule->conditions[i];
        if (condition->negated)
            continue;
        if (tests_change(condition))
            return (struct trigger){.needs_baseline = true};
        bool is_flag = condition->test == PLANGATE_TEST_FLAG;
        if (is_flag || (condition->test == PLANGATE_TEST_ESTIMATE &&
                        !(condition->comparison & PLANGATE_BELOW)))
            return (struct trigger){
                .operand = condition->operand,
                .least = is_flag ? DBL_TRUE_MIN : condition->threshold,
                .is_settled_by = {[PLANGATE_EXACT] = true,
                                  [PLANGATE_APPROXIMATE] = true,
                                  [PLANGATE_UNKNOWN] = is_guarded(rule, condition->operand)}};
    }
    return (struct trigger){0};
}

/* Conditions that ask the same question have the same hash. */
static uint32_t hash_question(const plangate_condition *condition)
{
    const uint32_t multiplier = 131;
    uint32_t hash = condition->test * multiplier + condition->operand + condition->attribute;
    for (const char *c = condition->value; c && *c; c++)
        hash = hash * multiplier + (uint8_t)to_lower(*c);
    return hash;
}

struct interval interval_of(const plangate_condition *condition)
{
    if (!has_constant(condition)) {
        uint32_t hash = hash_question(condition);
        return (struct interval){AXIS_COUNT - 1 - hash % NAME_AXES, hash, hash};
    }
    double constant = condition->threshold * condition->percent / 100;
    return (struct interval){condition->test == PLANGATE_TEST_COUNTER
                                 ? PLANGATE_OPERAND_COUNT + (unsigned)condition->counter
                                 : condition->operand,
                             condition->comparison & PLANGATE_BELOW ? 0 : constant,
                             condition->comparison & PLANGATE_ABOVE ? INFINITY : constant};
}
