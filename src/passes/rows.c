/* From figures per request, as engines print them, to totals. */
#include "passes/passes.h"
#include "passes/runs.h"
#include "plan/catalog.h"

/* Nested joins multiply, and a deep chain of them must not reach infinity. */
static double capped(double rows)
{
    const double most = 1e150;
    return rows > most ? most : rows;
}

void derive_correlation(plangate_plan *plan)
{
    for (uint32_t i = plan->summary.operator_count - 1; i > 0; i--) {
        const struct node *node = plan->nodes[i];
        if (!(node->op.traits & PLANGATE_CORRELATED))
            continue;
        struct node *parent = plan->nodes[node->op.parent];
        /* What is asked for row by row is taken to get its outer values from the asker. */
        if (!is_probed(node, parent) && node->op.role != PLANGATE_ROLE_SUBPLAN)
            parent->op.traits |= PLANGATE_CORRELATED;
    }
}

static bool runs_once(const struct node *node, const struct node *parent)
{
    return is_kept(node, parent) && !(node->op.traits & PLANGATE_CORRELATED) && !node->reruns_with;
}

/* How much of its work a row limit above leaves to the node, be it in rows or in requests. */
static double share_of(const struct node *node, const struct node *parent)
{
    const plangate_operator *op = &node->op;
    bool is_hashed =
        op->role == PLANGATE_ROLE_INNER && parent->op.join_method == PLANGATE_JOIN_HASH;
    /* A fetch waits for all its row ids, but not for the subplans in its filter. */
    bool blocks = (parent->op.traits & PLANGATE_BLOCKING) &&
                  !((parent->op.traits & PLANGATE_FETCHES) && is_subplan(node));
    if (is_hashed || node->is_kept || blocks ||
        (runs_once(node, parent) && parent->op.requests > 1))
        return 1;
    if (parent->op.kind == PLANGATE_KIND_LIMIT && parent->op.rows < op->rows && !is_subplan(node))
        return parent->share * fmax(parent->op.rows / op->rows, parent->min_share);
    return parent->share;
}

/* Under a row limit, what is asked for row by row is asked less often, but answers in full. */
static double limit_runs(struct node *node, double runs)
{
    double limited = fmin(runs, fmax(1, runs * node->share));
    node->share = fmin(1, runs * node->share / limited);
    return limited;
}

static void derive_requests(const plangate_plan *plan, struct node *node, const struct node *parent)
{
    plangate_operator *op = &node->op;
    if (!isnan(op->requests))
        return;
    if (!parent) {
        op->requests = 1;
        return;
    }
    double runs = runs_per_request(plan, node, parent);
    if (runs_once(node, parent)) {
        op->requests = node->runs_per_request;
        if (parent->op.requests > 1 || op->role == PLANGATE_ROLE_SUBPLAN)
            node->request_quality = worse_quality(node->request_quality, PLANGATE_APPROXIMATE);
        return;
    }
    bool is_asked = is_probed(node, parent) || op->role == PLANGATE_ROLE_SUBPLAN;
    if (is_asked && node->share < 1 && runs > 0 && !plan->engine->ignores_limits)
        runs = limit_runs(node, runs);
    double requests = parent->op.requests;
    if (node->reruns_with && is_kept(node, parent))
        requests = fmin(requests, node->reruns_with->op.requests);
    op->requests = capped(requests * runs);
    node->request_quality = worse_quality(node->request_quality, parent->request_quality);
    if (may_be_join(plan, parent) && node->position > parent->position + 1)
        node->request_quality = PLANGATE_AT_LEAST; /* It may be probed for each outer row. */
    if (runs != 1 || op->role == PLANGATE_ROLE_SUBPLAN)
        node->request_quality = worse_quality(node->request_quality, PLANGATE_APPROXIMATE);
}

static void derive_actual_rows(const plangate_plan *plan, struct node *node,
                               const struct node *parent)
{
    plangate_operator *op = &node->op;
    if (isnan(node->actual_rows_each))
        return;
    if (!parent || runs_once(node, parent))
        op->actual_requests = 1;
    else
        op->actual_requests = is_probed(node, parent)
                                  ? plan->nodes[parent->position + 1]->op.actual_rows
                                  : parent->op.actual_requests;
    op->actual_rows = node->actual_rows_each * op->actual_requests;
}

/* A full scan with a filter prints what passes it. The site may know what it reads. */
static void use_table_size(struct node *node, const plangate_catalog *catalog)
{
    bool is_ambiguous;
    if (node->op.access != PLANGATE_ACCESS_FULL || node->reads.quality < PLANGATE_AT_LEAST ||
        (node->op.traits & PLANGATE_NAME_CUT))
        return;
    double rows = catalog_table_rows(catalog, node->op.table, &is_ambiguous) / node->shared_by;
    if (!isnan(rows))
        node->reads = estimate_of(fmax(rows, node->reads.value),
                                  is_ambiguous ? PLANGATE_AT_LEAST : PLANGATE_APPROXIMATE);
}

static plangate_estimate total_of(const struct node *node, plangate_estimate each, double share)
{
    plangate_quality quality = worse_quality(each.quality, node->request_quality);
    if (share < 1 || node->copies != 1)
        quality = worse_quality(quality, PLANGATE_APPROXIMATE);
    return estimate_of(capped(each.value * node->op.requests * node->copies * share), quality);
}

/* A row limit can make a child cost more than its parent; hence the floor. */
static void derive_own_cost(struct node *node, struct node *parent)
{
    node->derives_own_cost = isnan(node->op.own_cost);
    if (node->derives_own_cost)
        node->op.own_cost = node->op.cost;
    if (parent && parent->derives_own_cost) {
        double left = parent->op.own_cost - node->op.cost;
        parent->op.own_cost = 0 > left ? 0 : left;
    }
}

void derive_rows(plangate_plan *plan, const plangate_catalog *catalog)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        plangate_operator *op = &node->op;
        struct node *parent = i ? plan->nodes[op->parent] : NULL;
        node->share = parent ? share_of(node, parent) : 1;
        derive_requests(plan, node, parent);
        derive_actual_rows(plan, node, parent);
        derive_own_cost(node, parent);
        if (node->share_read > 0)
            node->share *= node->share_read;
        op->total_rows =
            total_of(node, (plangate_estimate){op->rows, plan->row_quality}, node->share);
        if (op->accessed.quality != PLANGATE_UNKNOWN ||
            (node->reads.quality == PLANGATE_UNKNOWN && op->access != PLANGATE_ACCESS_FULL))
            continue;
        node->reads =
            estimate_of(node->reads.value, worse_quality(node->reads.quality, plan->row_quality));
        if (catalog)
            use_table_size(node, catalog);
        op->accessed = total_of(node, node->reads, plan->engine->ignores_limits ? 1 : node->share);
    }
}
