/* No engine marks every cross product, so this gathers the evidence that a plan has. */
#include "passes/passes.h"

/* Three row counts, each cut to three digits, can disagree by this much. */
#define TRUNCATION_ERROR 0.02

static bool is_product(const plangate_plan *plan, const struct node *join)
{
    const plangate_operator *op = &join->op;
    if (op->join_type != PLANGATE_JOIN_INNER || (op->traits & PLANGATE_HAS_CONDITION))
        return false;
    const struct node *outer = plan_child(plan, join->position, PLANGATE_ROLE_OUTER);
    const struct node *inner = plan_child(plan, join->position, PLANGATE_ROLE_INNER);
    if (!outer || !inner)
        return false;
    bool both_many =
        plan->row_quality != PLANGATE_UNKNOWN && outer->op.rows > 1 && inner->op.rows > 1;
    if (op->join_method == PLANGATE_JOIN_NESTED)
        return join->described && both_many && !(inner->op.traits & PLANGATE_CORRELATED);
    if (op->join_method != PLANGATE_JOIN_HASH)
        return false;
    double pairs = outer->op.rows * inner->op.rows;
    return join->described || (both_many && fabs(op->rows - pairs) <= pairs * TRUNCATION_ERROR);
}

void derive_products(plangate_plan *plan)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        if (plan->nodes[i]->op.kind == PLANGATE_KIND_JOIN && is_product(plan, plan->nodes[i]))
            plan->nodes[i]->op.traits |= PLANGATE_PRODUCT;
}
