/* How often PostgreSQL runs a node, and what a scan reads. */
#include "engines/postgresql/correlation.h"
#include "engines/postgresql/planner_costs.h"
#include "passes/runs.h"

/* The planner's guess, for want of any statistics on it. */
#define RECURSION_ROUNDS 10

/* The input runs on each miss. Their share shows in the loops, or else in the cost of the join. */
static void derive_misses(const plangate_plan *plan, struct node *node, const struct node *cache)
{
    double share = node->op.actual_requests / cache->op.actual_requests;
    if (isnan(share) && cache->op.role == PLANGATE_ROLE_INNER) {
        const plangate_operator *join = &plan->nodes[cache->op.parent]->op;
        const plangate_operator *outer = &plan->nodes[cache->op.parent + 1]->op;
        share = (join->cost - outer->cost) / (outer->rows * node->op.cost);
    }
    node->runs_per_request = share > 0 && share < 1 ? share : 1;
}

/* Only VERBOSE prints outputs and the arguments of aggregates, where an outer value may stand. But
 * without one, a subquery would be an InitPlan, or have its rows kept for the next request. */
static bool hides_values(const struct postgresql_reader *reader, const struct node *loop)
{
    const plangate_plan *plan = reader->builder->plan;
    const plangate_operator *op = &loop->op;
    const struct node *input = first_input(plan, loop);
    if (input && text_is_nocase(loop->base_name, "memoize")) /* Its key is used somewhere below. */
        return input->reruns_with != loop;
    if (facts_of(loop)->has_values || loop->is_kept || op->kind == PLANGATE_KIND_MATERIALIZE)
        return false;
    if (op->role == PLANGATE_ROLE_SUBPLAN)
        return true;
    /* The costs must agree: the join pays for all of it, for each outer row. */
    const plangate_operator *join = &plan->nodes[op->parent]->op;
    double probes = plan->nodes[op->parent + 1]->op.rows;
    return may_top_subquery(loop) && !reader->has_motions &&
           !plangate_operator_token(op, "Output") && probes >= 2 &&
           join->cost >= probes * op->cost / 2;
}

/* The executor keeps a sort's rows only in a loop that passes no values, or for a merge join to
 * step back in. A hashed aggregate starts again if its own arguments change. */
static bool forgets_rows(const plangate_plan *plan, const struct node *keeper)
{
    const struct node *loop = facts_of(keeper)->loop;
    if (!loop || !passes_values(loop))
        return false;
    bool is_merged = keeper->op.role == PLANGATE_ROLE_INNER &&
                     plan->nodes[keeper->op.parent]->op.join_method == PLANGATE_JOIN_MERGE;
    if (keeper->op.kind == PLANGATE_KIND_SORT)
        return !is_merged;
    if (keeper->op.kind == PLANGATE_KIND_AGGREGATE)
        return facts_of(loop)->hides_values || keeper->reruns_with == loop || keeper == loop;
    return is_merged;
}

static void derive_runs(const struct postgresql_reader *reader, struct node *node,
                        const struct node *parent)
{
    const plangate_plan *plan = reader->builder->plan;
    /* A join asks for its hash table once, and keeps it. */
    bool is_hash = node->op.role == PLANGATE_ROLE_INNER && text_is_nocase(node->base_name, "hash");
    if (node->op.role > PLANGATE_ROLE_SUBPLAN || is_hash)
        node->is_kept = true;
    else if (is_recursive_term(node, parent))
        node->runs_per_request = RECURSION_ROUNDS;
    else if (parent->op.kind == PLANGATE_KIND_MATERIALIZE &&
             !(parent->op.traits & PLANGATE_KEEPS_ROWS))
        derive_misses(plan, node, parent);
    else if ((parent->op.traits & PLANGATE_KEEPS_ROWS) && !is_subplan(node) &&
             forgets_rows(plan, parent))
        node->reruns_with = facts_of(parent)->loop;
    if (facts_of(node)->loop == node && hides_values(reader, node)) {
        facts_of(node)->hides_values = true;
        node->op.traits |= PLANGATE_CORRELATED;
    }
}

void postgresql_derive_max_runs(const plangate_plan *plan)
{
    facts_of(plan->nodes[0])->max_runs = 1;
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        const struct node *node = plan->nodes[i];
        const struct node *parent = plan->nodes[node->op.parent];
        facts_of(node)->max_runs =
            facts_of(parent)->max_runs * runs_per_request(plan, node, parent);
    }
}

/* Workers run side by side, and each counts as a loop. */
static void derive_actual_copies(struct node *node, const struct node *parent)
{
    node->actual_copies = parent ? parent->actual_copies : 1;
    if (parent && parent->op.kind == PLANGATE_KIND_EXCHANGE && node->op.role == PLANGATE_ROLE_INPUT)
        node->actual_copies =
            fmax(1, node->op.actual_requests / fmax(1, parent->op.actual_requests));
}

/* An OFFSET shows only in the costs, and so does a node that reads all before its first row. */
static void read_costs(const plangate_plan *plan, struct node *node, const struct node *input)
{
    double prepaid = 0; /* For the InitPlans and CTEs that hang from it. */
    for (uint32_t i = input->op.end; i < node->op.end; i = plan->nodes[i]->op.end)
        prepaid +=
            plan->nodes[i]->op.role > PLANGATE_ROLE_SUBPLAN ? plan->nodes[i]->op.cost + 0.01 : 0;
    double startup = facts_of(node)->startup_cost - prepaid;
    double input_startup = facts_of(input)->startup_cost;
    if (node->op.kind == PLANGATE_KIND_LIMIT && startup > input_startup + 0.01)
        node->min_share =
            fmin(1, (node->op.cost - prepaid - input_startup) / (input->op.cost - input_startup));
    else if (facts_of(node)->inputs == 1 && node->op.kind != PLANGATE_KIND_EXCHANGE &&
             startup + (prepaid > 0 ? 0.02 : 0) >= input->op.cost && input->op.cost > input_startup)
        node->op.traits |= PLANGATE_BLOCKING;
}

static void read_penalty(const plangate_plan *plan, struct node *node)
{
    if (!(facts_of(node)->startup_cost >= DISABLED_COST))
        return;
    double own_cost = node->op.cost;
    FOR_EACH_CHILD (child, plan, node->position)
        own_cost -= plan->nodes[child]->op.cost;
    if (fabs(own_cost / DISABLED_COST - 1) < 0.01)
        node->op.traits |= PLANGATE_DISABLED;
}

static void derive_actual_reads(const plangate_plan *plan, struct node *scan)
{
    const plangate_operator *op = &scan->op;
    const struct node_facts *facts = facts_of(scan);
    scan->actual_reads = fmax(op->actual_rows + fmax(0, op->removed_rows),
                              facts->rows_scanned * op->actual_requests);
    scan->has_actual_reads = op->actual_requests >= 0 && !plan->has_partial_actuals &&
                             !scan->remote &&
                             (!facts->hides_removed_rows || facts->rows_scanned > 0);
}

/* A filter hides how many rows a scan reads. In a typical table each costs 0.01, as much again for
 * its part of a page, and a little for the filter; through an index it is twice that. This does not
 * hold for Greenplum, whose optimizer has units of its own. */
static void guess_reads(const plangate_plan *plan, struct node *scan)
{
    const double cost_per_row = scan->op.traits & PLANGATE_VIA_INDEX ? 0.05 : 0.025;
    bool pays_for_subplans = plan_child(plan, scan->position, PLANGATE_ROLE_SUBPLAN);
    if (!pays_for_subplans && !scan->remote)
        scan->likely_reads = (scan->op.cost - facts_of(scan)->startup_cost) / cost_per_row;
}

static void derive_reads(const struct postgresql_reader *reader, struct node *scan,
                         const struct node *input)
{
    const plangate_plan *plan = reader->builder->plan;
    plangate_operator *op = &scan->op;
    bool is_filtered = op->traits & PLANGATE_FILTERED;
    if (is_filtered && !reader->has_motions)
        guess_reads(plan, scan);
    bool may_be_cut = !reader->has_trailer && postgresql_may_have_lost_filter(reader, scan);
    is_filtered |= may_be_cut;
    if (!isnan(op->actual_rows))
        derive_actual_reads(plan, scan);
    if ((op->traits & PLANGATE_FETCHES) && input) {
        scan->reads = estimate_of(fmax(op->rows, input->op.rows * input->copies / scan->copies),
                                  PLANGATE_APPROXIMATE);
        op->index = input->op.index;
    } else if (is_filtered && op->actual_requests > 0 && scan->has_actual_reads) {
        op->accessed =
            estimate_of(scan->actual_reads, may_be_cut ? PLANGATE_AT_LEAST : PLANGATE_APPROXIMATE);
    } else if (is_filtered || op->access == PLANGATE_ACCESS_UNKNOWN) {
        scan->reads = estimate_of(op->rows, PLANGATE_AT_LEAST);
    } else {
        scan->reads = estimate_of(
            op->rows, op->access == PLANGATE_ACCESS_FULL ? PLANGATE_EXACT : PLANGATE_APPROXIMATE);
    }
}

static plangate_estimate rows_written(const struct node *write, const struct node *input)
{
    return input ? estimate_of(input->op.rows * input->copies / write->copies, PLANGATE_EXACT)
                 : estimate_of(write->op.rows, PLANGATE_AT_LEAST);
}

/* Only VERBOSE prints what a function or a foreign scan is given, so either may be lateral. Two
 * functions side by side seldom are. */
static void assume_correlation(const plangate_plan *plan, struct node *node)
{
    if (node->op.role != PLANGATE_ROLE_INNER ||
        (node->op.kind != PLANGATE_KIND_ROUTINE && !node->remote) ||
        plangate_operator_token(&node->op, "Function Call"))
        return;
    if (plan->nodes[node->op.parent + 1]->op.kind != PLANGATE_KIND_ROUTINE)
        node->op.traits |= PLANGATE_CORRELATED;
}

void postgresql_derive_rows(struct postgresql_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    bool has_run = !isnan(plan->nodes[0]->op.actual_requests);
    bool keeps_rows_in_loop = false;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        const struct node *input = first_input(plan, node);
        const struct node *parent = i ? plan->nodes[node->op.parent] : NULL;
        if (parent) {
            derive_runs(reader, node, parent);
            assume_correlation(plan, node);
            keeps_rows_in_loop |= facts_of(node)->loop && is_kept(node, parent);
        }
        if (has_run)
            derive_actual_copies(node, parent);
        if (node->op.kind == PLANGATE_KIND_SCAN)
            derive_reads(reader, node, input);
        else if (is_write(node->op.kind))
            node->reads = rows_written(node, input);
        read_penalty(plan, node);
        if (input)
            read_costs(plan, node, input);
        if (plan_child(plan, i, PLANGATE_ROLE_SUBPLAN))
            postgresql_derive_calls(reader->builder, node);
    }
    if (keeps_rows_in_loop)
        postgresql_allow_for_hidden_values(plan);
}
