/* Which operators made a condition true, or left it unknown. */
#include "rules/flags.h"

/* Totals that only the root prints are put down to the operators that cost most themselves. */
static bool is_cost(plangate_operand operand)
{
    return operand == PLANGATE_EST_TOTAL_TIME || operand == PLANGATE_EST_CPU_TIME ||
           operand == PLANGATE_EST_COST;
}

static double weight_in_estimate(const plangate_plan *plan, plangate_operand operand,
                                 uint32_t position)
{
    const plangate_operator *op = &plan->nodes[position]->op;
    if (is_cost(operand))
        return plan->estimates[operand].quality == PLANGATE_UNKNOWN ? NAN : op->own_cost;
    if (operand == PLANGATE_EST_TOTAL_MEMORY && position)
        return op->memory_kb;
    plangate_estimate part;
    if (operand == PLANGATE_NUM_OPERATORS || operand == PLANGATE_UPDATE_STATS_WARNING ||
        !plangate_plan_source(plan, operand, position, &part))
        return NAN;
    return part.value;
}

/* Not above zero for an operator that is not to blame. */
static double weight_of(const plangate_condition *condition, const plangate_plan *plan,
                        uint32_t position)
{
    if (condition->negated)
        return NAN;
    switch (condition->test) {
    case PLANGATE_TEST_ESTIMATE:
    case PLANGATE_TEST_FLAG:
        return weight_in_estimate(plan, condition->operand, position);
    case PLANGATE_TEST_OPERATOR:
    case PLANGATE_TEST_TABLE:
    case PLANGATE_TEST_FULL_SCAN:
    case PLANGATE_TEST_FINDING:
        return flag_at(condition, plan, position);
    case PLANGATE_TEST_NOT_CANCELLABLE:
        return plan->nodes[position]->opens == PLANGATE_FRAGMENT_REMOTE;
    default:
        return NAN;
    }
}

bool is_culprit(const plangate_condition *condition, const plangate_plan *plan, uint32_t position)
{
    return weight_of(condition, plan, position) > 0;
}

size_t plangate_condition_blame(const plangate_condition *condition, const plangate_plan *plan,
                                uint32_t *positions, size_t capacity)
{
    size_t count = 0;
    for (uint32_t position = 0; position < plan->summary.operator_count; position++) {
        double weight = weight_of(condition, plan, position);
        if (!(weight > 0))
            continue;
        size_t slot = count < capacity ? count : capacity;
        for (; slot && weight_of(condition, plan, positions[slot - 1]) < weight; slot--)
            if (slot < capacity)
                positions[slot] = positions[slot - 1];
        if (slot < capacity)
            positions[slot] = position;
        count++;
    }
    return count;
}
