/* Kept rows go stale when an outer value changes, but only VERBOSE prints the output lists and the
 * arguments of aggregates in which one may stand. So an InitPlan inside a SubPlan may run once, or
 * for every call, and look the same. The planner charges for every call in both cases. */
#include "base/number.h"
#include "engines/postgresql/correlation.h"
#include "engines/postgresql/references.h"
#include "passes/runs.h"

/* About what it costs to scan 10,000 rows, and to do so 500 times. */
#define COSTLY_RUN 100
#define COSTLY_REPETITION 50000

enum {
    MAX_NUMBER = 64 /* Of a parameter that has a bit. An InitPlan with a higher one is in doubt. */
};

static bool is_verbose(const plangate_plan *plan)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        if (plangate_operator_token(&plan->nodes[i]->op, "Output"))
            return true;
    return false;
}

/* A bit for each parameter in a label such as "InitPlan 1 (returns $0,$1)". */
static uint64_t parameters_set_by(const struct node *node)
{
    uint64_t bits = 0;
    plangate_text label = node->op.role == PLANGATE_ROLE_INITPLAN ? facts_of(node)->label : NO_TEXT;
    for (struct reference reference; (reference = take_reference(&label)).kind;) {
        uint32_t number;
        if (reference.kind == TO_PARAMETER && count_parse(text_drop(reference.name, 1), &number) &&
            number < MAX_NUMBER)
            bits |= UINT64_C(1) << number;
    }
    return bits;
}

/* Each Gather and each CTE takes a parameter. Missing one far below only leaves more in doubt. */
static int parameters_used_within(const plangate_plan *plan, const struct node *top)
{
    int count = 0;
    for (uint32_t i = top->position; i < top->op.end && i < top->position + MAX_NUMBER; i++)
        count += text_starts_nocase(plan->nodes[i]->base_name, "gather") +
                 (plan->nodes[i]->op.role == PLANGATE_ROLE_CTE);
    return plan->has_partial_actuals ? 0 : count; /* A Gather Motion takes none. */
}

/* An outer value is a parameter too, and gets its number before the result of an InitPlan that uses
 * it. So there is none if all lower numbers are accounted for. */
static bool follows_no_outer_value(const plangate_plan *plan, const struct node *node,
                                   uint64_t all_results)
{
    uint64_t own = parameters_set_by(node);
    uint64_t lower = ~own & (own - 1);
    return own && __builtin_popcountll(lower & ~all_results) <= parameters_used_within(plan, node);
}

/* No form prints the count or the offset of a Limit. The planner takes one that it does not know
 * for a tenth of the rows. */
static bool has_variable_limit(const plangate_plan *plan, const struct node *node)
{
    const struct node *input = first_input(plan, node);
    if (node->op.kind != PLANGATE_KIND_LIMIT || !input || !(input->op.rows > 100))
        return false;
    double share = node->op.rows / input->op.rows;
    return fabs(share - 0.1) < 0.001 || fabs(node->min_share - share - 0.1) < 0.001;
}

static bool computes_outputs(const struct node *node)
{
    if (is_subplan(node))
        return node->is_kept;
    return (may_top_subquery(node) && !text_is_nocase(node->base_name, "hash")) ||
           node->op.kind == PLANGATE_KIND_ROUTINE || node->remote;
}

/* A recursion passes only its work table, which is always printed. */
static const struct node *loop_with_values(const plangate_plan *plan, const struct node *node)
{
    const struct node *loop = facts_of(node)->loop;
    while (loop && (!passes_values(loop) || is_recursive_term(loop, plan->nodes[loop->op.parent])))
        loop = loop_around(plan, loop);
    return loop;
}

/* Gives each node that may use a value unseen the bit of the innermost loop that passes any. */
static void assume_hidden_values(const plangate_plan *plan, bool shows_outputs)
{
    uint64_t all_results = 0;
    for (uint32_t i = 1; i < plan->summary.operator_count; i++)
        all_results |= parameters_set_by(plan->nodes[i]);
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        const struct node *node = plan->nodes[i];
        const struct node *loop = loop_with_values(plan, node);
        if (follows_no_outer_value(plan, node, all_results)) {
            i = node->op.end - 1;
        } else if (loop &&
                   (shows_outputs ? has_variable_limit(plan, node) : computes_outputs(node))) {
            /* A hashed aggregate reads its input again if its own arguments change. */
            bool rereads = !shows_outputs && node->op.kind == PLANGATE_KIND_AGGREGATE &&
                           first_input(plan, node) && (node->op.traits & PLANGATE_KEEPS_ROWS);
            facts_of(rereads ? first_input(plan, node) : node)->outer_bits |= bit_of(loop);
        }
    }
}

/* The innermost loop with which its kept rows may go stale, if they are not known to. */
static const struct node *doubtful_loop(const plangate_plan *plan, const struct node *node)
{
    if (!node->reruns_with && (node->op.traits & PLANGATE_CORRELATED))
        return NULL;
    for (const struct node *loop = facts_of(node)->loop; loop && loop != node->reruns_with;
         loop = loop_around(plan, loop))
        if (loop != node && (facts_of(node)->outer_bits & bit_of(loop)))
            return loop;
    return NULL;
}

static bool is_costly_to_repeat(const plangate_plan *plan, const struct node *node,
                                const struct node *loop)
{
    const plangate_operator *root = &plan->nodes[0]->op;
    double cost = node->op.cost * facts_of(loop)->max_runs;
    return node->op.cost >= COSTLY_RUN &&
           (root->kind == PLANGATE_KIND_LIMIT ? fmin(cost, root->cost) : cost) >= COSTLY_REPETITION;
}

static void leave_open(plangate_plan *plan, struct node *node)
{
    node->request_quality = PLANGATE_AT_LEAST;
    if (plan->is_incomplete)
        return;
    plan->summary.remark = "a subquery may use an outer value that is not printed, and then runs "
                           "for each row, so the estimates are lower bounds";
    plan->remedy = "to see how often a subquery runs, dump the plan with EXPLAIN (VERBOSE)";
}

/* The worse case is counted, unless that could stop a healthy plan which VERBOSE would clear. Then
 * the better case stands as a lower bound. */
static void settle_runs(plangate_plan *plan, struct node *node, const struct node *loop,
                        bool shows_outputs)
{
    if (node->op.actual_requests <= node->actual_copies * node->runs_per_request)
        return;
    if (isnan(node->op.actual_requests) && !shows_outputs && is_costly_to_repeat(plan, node, loop))
        leave_open(plan, node);
    else
        node->reruns_with = loop;
}

static bool is_kept_in_loop(const plangate_plan *plan, const struct node *node)
{
    return facts_of(node)->loop && is_kept(node, plan->nodes[node->op.parent]) &&
           loop_with_values(plan, node);
}

void postgresql_allow_for_hidden_values(plangate_plan *plan)
{
    uint32_t i = 1;
    while (i < plan->summary.operator_count && !is_kept_in_loop(plan, plan->nodes[i]))
        i++;
    if (i == plan->summary.operator_count)
        return;
    bool shows_outputs = is_verbose(plan);
    assume_hidden_values(plan, shows_outputs);
    spread_outer_bits(plan);
    postgresql_derive_max_runs(plan);
    for (; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        const struct node *loop = is_kept_in_loop(plan, node) ? doubtful_loop(plan, node) : NULL;
        if (loop)
            settle_runs(plan, node, loop, shows_outputs);
    }
}
