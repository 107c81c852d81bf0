/* An operator that is not in its engine's table may be a join or an exchange, or read any rows. */
#include "passes/passes.h"

#include <stdio.h>

bool derive_unknown_work(struct builder *builder)
{
    plangate_plan *plan = builder->plan;
    const struct node *first = NULL;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        if (node->op.kind != PLANGATE_KIND_UNKNOWN)
            continue;
        first = first ? first : node;
        if (node->op.end == i + 1)
            node->op.traits |= PLANGATE_HIDES_WORK;
    }
    if (!first || plan->is_incomplete)
        return true;
    char remark[128];
    (void)snprintf(
        remark, sizeof remark,
        "the operator in line %llu is of a type that is not understood, so the estimates "
        "are lower bounds",
        (unsigned long long)first->op.line);
    plan->is_incomplete = true;
    plan->remedy = plan->summary.remark =
        build_checked(builder, arena_string(builder->arena, text_of_string(remark)));
    return plan->remedy;
}
