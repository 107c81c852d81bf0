/* Each node's own time, from times that include its children's and are averages per loop. */
#include "engines/postgresql/reader.h"

/* Workers run side by side, so their loops do not add up to elapsed time. */
static void derive_inclusive_time(struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    double all_ms = facts->ms_each * node->op.actual_requests;
    /* The leader took what the workers leave of the sum, and the slowest sets the pace. */
    double ms = facts->has_worker_times ? fmax(all_ms - facts->workers_ms, facts->slowest_worker_ms)
                                        : all_ms / node->actual_copies;
    node->op.actual_ms = node->op.actual_requests > 0 ? ms : 0;
    node->op.own_ms = node->op.actual_ms;
}

/* Returns what is still owed. */
static double take_from(plangate_operator *op, double owed)
{
    double taken = fmin(op->own_ms, owed);
    op->own_ms -= taken;
    return owed - taken;
}

/* An InitPlan runs inside whichever node first needs its value: the owner, or one near it. */
static void charge_init_plan(const plangate_plan *plan, const plangate_operator *init_plan)
{
    const uint32_t furthest = 64;
    double owed = init_plan->actual_ms;
    uint32_t owner = init_plan->parent;
    for (uint32_t i = owner; i < owner + furthest && i < plan->nodes[owner]->op.end && owed > 0;
         i++) {
        plangate_operator *op = &plan->nodes[i]->op;
        if (i > owner && op->role >= PLANGATE_ROLE_INITPLAN)
            i = op->end - 1;
        else if (op->own_ms >= owed * 0.9 || i == owner)
            owed = take_from(op, owed);
    }
}

/* A CTE's time is also in the scans that first fetch its rows. */
static void charge_ctes(const plangate_plan *plan)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        facts_of(plan->nodes[i])->unpaid_ms = plan->nodes[i]->op.actual_ms;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        plangate_operator *op = &plan->nodes[i]->op;
        const struct node *cte = op->ref_count ? plan->nodes[op->refs[0]] : NULL;
        if (!cte || cte->op.role != PLANGATE_ROLE_CTE || (i >= cte->position && i < cte->op.end))
            continue;
        struct node_facts *facts = facts_of(cte);
        facts->unpaid_ms = take_from(op, facts->unpaid_ms);
        facts->is_read = true;
    }
}

/* Times are rounded per loop, so children can seem to take longer than their parent. Scaling makes
 * the parts add up to the root's time again. A CTE that nothing reads runs after the root has
 * ended. */
static void scale_to_root(const plangate_plan *plan)
{
    double sum = 0;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
            plangate_operator *op = &plan->nodes[i]->op;
            if (op->role == PLANGATE_ROLE_CTE && !facts_of(plan->nodes[i])->is_read)
                i = op->end - 1;
            else if (pass == 0)
                sum += op->own_ms;
            else if (sum > 0)
                op->own_ms *= plan->nodes[0]->op.actual_ms / sum;
        }
}

void postgresql_derive_times(plangate_plan *plan)
{
    if (isnan(facts_of(plan->nodes[0])->ms_each))
        return;
    uint32_t count = plan->summary.operator_count;
    for (uint32_t i = 0; i < count; i++)
        derive_inclusive_time(plan->nodes[i]);
    for (uint32_t i = 1; i < count; i++)
        if (plan->nodes[i]->op.role < PLANGATE_ROLE_INITPLAN)
            take_from(&plan->nodes[plan->nodes[i]->op.parent]->op, plan->nodes[i]->op.actual_ms);
    charge_ctes(plan);
    for (uint32_t i = 1; i < count; i++)
        if (plan->nodes[i]->op.role == PLANGATE_ROLE_INITPLAN)
            charge_init_plan(plan, &plan->nodes[i]->op);
    scale_to_root(plan);
}
