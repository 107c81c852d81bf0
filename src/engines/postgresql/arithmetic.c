/* How often PostgreSQL runs a node, and what a scan reads. */
#include "engines/postgresql/reader.h"

/* Where an owner's conditions or outputs name a subplan: "(hashed SubPlan 2)". */
enum mention {
    UNMENTIONED,
    IN_OUTPUT,
    IN_FILTER,
    HASHED,
};

static enum mention mention_of(const struct node *owner, plangate_text label)
{
    enum mention mention = UNMENTIONED;
    for (uint32_t i = 0; i < owner->op.token_count; i++) {
        const plangate_token *token = &owner->op.tokens[i];
        const char *found =
            token->value.size ? memmem(token->value.data, token->value.size, label.data, label.size)
                              : NULL;
        plangate_text before = found ? text_between(token->value.data, found) : NO_TEXT;
        if (text_ends_nocase(before, "hashed ") || text_ends_nocase(before, "alternatives: "))
            return HASHED;
        if (found && mention != IN_FILTER)
            mention = text_ends_nocase(token->key, "Filter") ? IN_FILTER : IN_OUTPUT;
    }
    return mention;
}

static bool has_correlated_node(const plangate_plan *plan, const struct node *top)
{
    const uint32_t furthest = 200;
    for (uint32_t i = top->position; i < top->op.end && i < top->position + furthest; i++)
        if (plan->nodes[i]->op.traits & PLANGATE_CORRELATED)
            return true;
    return false;
}

/* A filter sees more rows than pass it. The planner charges the subplan for each, which tells how
 * many. */
static double rows_into_filter(const plangate_plan *plan, const struct node *owner,
                               const struct node *subplan)
{
    const struct node *input = first_input(plan, owner);
    if (input && owner->op.kind != PLANGATE_KIND_JOIN && owner->op.kind != PLANGATE_KIND_AGGREGATE)
        return input->op.rows;
    double charged = owner->op.cost - (input ? input->op.cost : 0);
    return fmax(owner->op.rows, subplan->op.cost >= 1 ? floor(charged / subplan->op.cost) : 0);
}

static void derive_subplan_runs(const plangate_plan *plan, struct node *node,
                                const struct node *owner)
{
    enum mention mention = mention_of(owner, facts_of(node)->label);
    if (mention == HASHED || (mention == UNMENTIONED && !has_correlated_node(plan, node) &&
                              !plangate_operator_token(&owner->op, "Filter")))
        node->is_kept = true;
    else
        node->runs_per_request =
            mention == IN_FILTER ? rows_into_filter(plan, owner, node) : owner->op.rows;
}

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

static void derive_runs(const plangate_plan *plan, struct node *node, const struct node *parent)
{
    if (node->op.role == PLANGATE_ROLE_SUBPLAN)
        derive_subplan_runs(plan, node, parent);
    else if (node->op.role > PLANGATE_ROLE_SUBPLAN)
        node->is_kept = true;
    else if (parent->op.kind == PLANGATE_KIND_MATERIALIZE &&
             !(parent->op.traits & PLANGATE_KEEPS_ROWS))
        derive_misses(plan, node, parent);
}

/* An OFFSET shows only in the costs, and so does a node that reads all before its first row. */
static void read_costs(struct node *node, const struct node *input)
{
    double startup = facts_of(node)->startup_cost;
    double input_startup = facts_of(input)->startup_cost;
    if (node->op.kind == PLANGATE_KIND_LIMIT && startup > input_startup + 0.01)
        node->min_share =
            fmin(1, (node->op.cost - input_startup) / (input->op.cost - input_startup));
    else if (facts_of(node)->inputs == 1 && node->op.kind != PLANGATE_KIND_EXCHANGE &&
             startup >= input->op.cost && input->op.cost > input_startup)
        node->op.traits |= PLANGATE_BLOCKING;
}

/* Before version 18, a disabled node shows only as a penalty in its cost. */
static void read_penalty(const plangate_plan *plan, struct node *node)
{
    const double penalty = 1e10;
    if (!(facts_of(node)->startup_cost >= penalty))
        return;
    double own_cost = node->op.cost;
    FOR_EACH_CHILD (child, plan, node->position)
        own_cost -= plan->nodes[child]->op.cost;
    if (fabs(own_cost / penalty - 1) < 0.01)
        node->op.traits |= PLANGATE_DISABLED;
}

static void derive_reads(const struct postgresql_reader *reader, struct node *node,
                         const struct node *input)
{
    plangate_operator *op = &node->op;
    bool is_filtered =
        (op->traits & PLANGATE_FILTERED) || postgresql_may_have_lost_filter(reader, node);
    if (is_write(op->kind)) {
        node->reads =
            input ? estimate_of(input->op.rows * input->copies / node->copies, PLANGATE_EXACT)
                  : estimate_of(op->rows, PLANGATE_AT_LEAST);
    } else if (op->kind != PLANGATE_KIND_SCAN) {
        return;
    } else if ((op->traits & PLANGATE_FETCHES) && input) {
        node->reads = estimate_of(fmax(op->rows, input->op.rows * input->copies / node->copies),
                                  PLANGATE_APPROXIMATE);
        op->index = input->op.index;
    } else if (is_filtered && op->actual_requests > 0 && !reader->has_motions && !node->remote) {
        op->accessed =
            estimate_of(op->actual_rows + fmax(0, op->removed_rows), PLANGATE_APPROXIMATE);
    } else if (is_filtered || op->access == PLANGATE_ACCESS_UNKNOWN) {
        node->reads = estimate_of(op->rows, PLANGATE_AT_LEAST);
    } else {
        node->reads = estimate_of(
            op->rows, op->access == PLANGATE_ACCESS_FULL ? PLANGATE_EXACT : PLANGATE_APPROXIMATE);
    }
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
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        const struct node *input = first_input(plan, node);
        if (i)
            derive_runs(plan, node, plan->nodes[node->op.parent]);
        assume_correlation(plan, node);
        derive_reads(reader, node, input);
        read_penalty(plan, node);
        if (input)
            read_costs(node, input);
    }
}
