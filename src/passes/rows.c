/* From rows per request, as engines print them, to totals. */
#include "passes/passes.h"

/* Nested joins multiply, and a deep chain of them must not reach infinity. */
static double capped(double rows)
{
    const double most = 1e150;
    return rows > most ? most : rows;
}

static void derive_requests(const plangate_plan *plan, struct node *node)
{
    plangate_operator *op = &node->op;
    if (!isnan(op->requests))
        return;
    if (node->position == 0) {
        op->requests = 1;
        return;
    }
    const struct node *parent = plan->nodes[op->parent];
    op->requests = parent->op.requests;
    node->derived_requests = parent->derived_requests;
    if (op->role == PLANGATE_ROLE_INNER && parent->op.join_method == PLANGATE_JOIN_NESTED) {
        double outer_rows = plan->nodes[op->parent + 1]->op.rows;
        op->requests =
            plan->row_quality == PLANGATE_UNKNOWN ? NAN : capped(op->requests * outer_rows);
        node->derived_requests = true;
    }
}

static double share_of(const plangate_plan *plan, const struct node *node)
{
    const plangate_operator *op = &node->op;
    const struct node *parent = plan->nodes[op->parent];
    bool is_hashed =
        op->role == PLANGATE_ROLE_INNER && parent->op.join_method == PLANGATE_JOIN_HASH;
    if (is_hashed || (parent->op.traits & PLANGATE_BLOCKING))
        return 1;
    if (parent->op.kind == PLANGATE_KIND_LIMIT && parent->op.rows < op->rows)
        return parent->share * parent->op.rows / op->rows;
    return parent->share;
}

static void derive_accessed(const plangate_plan *plan, struct node *node, plangate_quality quality)
{
    plangate_operator *op = &node->op;
    if (op->accessed.quality != PLANGATE_UNKNOWN)
        return;
    double share = plan->dialect->limits_cut_access ? node->share : 1;
    quality = worse_quality(quality, node->reads.quality);
    if (share < 1)
        quality = worse_quality(quality, PLANGATE_APPROXIMATE);
    op->accessed = estimate_of(capped(node->reads.value * op->requests * share), quality);
}

void derive_rows(plangate_plan *plan)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        plangate_operator *op = &node->op;
        derive_requests(plan, node);
        if (i)
            node->share = share_of(plan, node);
        plangate_quality quality = plan->row_quality;
        if (node->derived_requests)
            quality = worse_quality(quality, PLANGATE_APPROXIMATE);
        derive_accessed(plan, node, quality);
        if (node->share < 1)
            quality = worse_quality(quality, PLANGATE_APPROXIMATE);
        op->total_rows = estimate_of(capped(op->rows * op->requests * node->share), quality);
    }
}
