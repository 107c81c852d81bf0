#include "compare/work.h"

#include "findings/windows.h"

/* Only as much of the cost counts as the rows explain. The rest is a walk along the index, or rows
 * that a filter drops. With a filter and no count of what it sees, either may be the case. */
static double cost_of_disk(const struct prices *prices, const struct node *scan)
{
    const double descent_pages = 2;
    const plangate_operator *op = &scan->op;
    bool fetches = op->traits & PLANGATE_FETCHES;
    double rows = fetches ? fmax(op->rows, scan->reads.value) : op->rows;
    double cold = fmin(op->own_cost, prices->cold_row * (rows + descent_pages));
    if ((op->traits & PLANGATE_FILTERED) && !fetches)
        cold = fmin(cold, cold / 2 + prices->cold_row * descent_pages);
    return fmax(0, cold - prices->lookup - prices->fetched_row * rows);
}

/* What the planner charges for each request of the operator, and a run does not take. */
static double overcharge(const struct prices *prices, const struct node *node)
{
    const plangate_operator *op = &node->op;
    if (op->kind == PLANGATE_KIND_SCAN && uses_index(op) && !(op->traits & PLANGATE_FEEDS_FETCH))
        return cost_of_disk(prices, node);
    if (op->kind != PLANGATE_KIND_UNION)
        return 0;
    const plangate_token *pruned = plangate_operator_token(op, prices->pruned_key);
    return pruned && plangate_token_number(pruned) > 0 ? op->own_cost : 0;
}

/* For a layout without costs. NAN where a scan's rows are unknown. */
static double work_of_rows(const struct prices *prices, const plangate_plan *plan)
{
    double work = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if (is_write(op->kind))
            work += op->accessed.value * prices->written_row;
        else if (op->access == PLANGATE_ACCESS_FULL)
            work += op->accessed.value * prices->scanned_row;
        else if (op->kind == PLANGATE_KIND_SCAN)
            work += op->requests * prices->lookup + op->accessed.value * prices->fetched_row;
    }
    return plan->row_quality == PLANGATE_UNKNOWN ? NAN : work;
}

double work_of_plan(const plangate_plan *plan)
{
    const struct prices *prices = plan->engine->prices;
    double cost = plan->estimates[PLANGATE_EST_COST].value;
    if (!prices)
        return cost;
    if (isnan(cost))
        return work_of_rows(prices, plan);
    const plangate_operator *root = &plan->nodes[0]->op;
    /* A join that stops early pays for less than its inputs print, so the overcharges can add up to
     * too much. */
    double least = cost * prices->fetched_row / prices->cold_row;
    double unpriced = is_write(root->kind) ? 0 : fmax(0, root->rows) * prices->returned_row;
    double in_full = 1; /* How many times the printed cost it takes if a row limit saves nothing. */
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const struct node *node = plan->nodes[i];
        const plangate_operator *op = &node->op;
        cost -= fmax(0, overcharge(prices, node) * op->requests * node->share);
        if (op->access == PLANGATE_ACCESS_FULL)
            least = fmax(least, fmin(root->cost, op->own_cost * node->share));
        if (root->cost > 0 && op->cost > root->cost * in_full && defeats_limit(plan, node))
            in_full = op->cost / root->cost;
        if (is_write(op->kind))
            unpriced += fmax(0, op->accessed.value) * prices->written_row;
    }
    return fmax(cost, least) * in_full + unpriced;
}

double cost_gambled(const plangate_plan *plan, const struct node *scan)
{
    const plangate_operator *op = &scan->op;
    if (op->kind != PLANGATE_KIND_SCAN || !(op->traits & PLANGATE_FILTERED))
        return 0;
    /* Where no operator shows the limit, the whole still costs less than this part of it. */
    double unpaid = op->own_cost - plan->nodes[0]->op.cost;
    return fmax(0, fmax(unpaid, op->own_cost * op->requests * (1 - scan->share)));
}

bool keeps_few_rows(const plangate_plan *plan, const plangate_operator *scan)
{
    const double rows_for_each_kept = 80;
    const struct prices *prices = plan->engine->prices;
    return prices && (scan->traits & PLANGATE_FILTERED) &&
           scan->own_cost / prices->scanned_row >= rows_for_each_kept * scan->rows;
}
