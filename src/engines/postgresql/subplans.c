/* How often a SubPlan runs. Two things tell: the expression that calls it, where that is printed,
 * and its owner's cost, in which the planner charges for each call. */
#include "engines/postgresql/planner_costs.h"
#include "engines/postgresql/reader.h"
#include "passes/runs.h"

/* Where an owner calls a subplan. */
enum call_site {
    SITE_OUTPUT,  /* Or wherever else the plan does not print. */
    SITE_REQUEST, /* In an index condition or a one-time filter. */
    SITE_CONDITION,
    SITE_UNPARSED, /* In a condition that is not understood. */
    SITE_HASHED,
};

struct call {
    enum call_site site;
    bool is_test; /* IN, ANY, ALL or EXISTS, which stop at the first row that decides. */
    /* Cheaper conditions come first. Of the rows that they leave, this share passes the rest. It is
     * 0 where there are none, or the planner's figure cannot be known. */
    double selectivity;
    struct node *subplan;
};

/* "SubPlan 2", without what Greenplum adds. */
static plangate_text name_of(const struct node *subplan)
{
    plangate_text label = facts_of(subplan)->label;
    return text_trim_end(text_take_until(&label, '('));
}

/* "SubPlan 1" is not "SubPlan 10". Returns what stands before the name, or the whole text. */
static plangate_text before_name(plangate_text text, plangate_text name)
{
    const char *end = text_end(text);
    for (const char *found = text.data;
         name.size && found && (found = memmem(found, (size_t)(end - found), name.data, name.size));
         found++)
        if (found + name.size == end || !is_digit(found[name.size]))
            return text_between(text.data, found);
    return text;
}

static const struct term *find_call(const struct term *top, plangate_text name)
{
    for (const struct term *term = first_part(top); term <= top; term++)
        if (term->kind == TERM_SUBPLAN &&
            (name.size ? text_equal(term->name, name)
                       : !term->qualifier.size && text_starts_nocase(term->name, "Sub")))
            return term;
    return NULL;
}

/* The planner's defaults for a condition on a value that it knows nothing about. */
static double selectivity_of(const struct term *condition)
{
    if (condition->kind != TERM_OPERATION)
        return 0.5;
    if (text_is_nocase(condition->name, "<>") || text_is_nocase(condition->name, "is not null"))
        return 1;
    if (text_span_any(condition->name, "<>") == 0)
        return 1.0 / 3;
    return find_part(condition, TERM_COLUMN) ? 0 : 0.005;
}

/* A scalar subquery is the operand of something that computes. */
static bool is_test(const struct term *top, const struct term *call)
{
    const struct term *user = NULL;
    for (const struct term *term = call + 1; term <= top; term++) {
        if (first_part(term) > call)
            continue;
        if (term->kind == TERM_QUANTIFIER)
            return true;
        user = user ? user : term;
    }
    return !user || user->kind == TERM_AND || user->kind == TERM_OR || user->kind == TERM_NOT;
}

static struct call call_in_condition(plangate_text condition, plangate_text name)
{
    struct expression expression;
    const struct term *top = expression_take(&expression, &postgresql_engine.sql, &condition);
    if (!top)
        return (struct call){.site = SITE_UNPARSED};
    const struct term *call = find_call(top, name);
    if (!call)
        return (struct call){.site = SITE_OUTPUT};
    double selectivity = 1;
    bool has_cheaper = false;
    for (const struct term *term = last_joined(top, TERM_AND); term;
         term = last_joined(operand_before(top, term), TERM_AND)) {
        if (find_call(term, NO_TEXT))
            selectivity *= selectivity_of(term);
        else
            has_cheaper = true;
    }
    return (struct call){.site = SITE_CONDITION,
                         .is_test = is_test(top, call),
                         .selectivity = has_cheaper ? selectivity : 0};
}

static struct call call_in(const plangate_plan *plan, const struct node *owner, plangate_text name)
{
    for (uint32_t i = 0; i < owner->op.token_count; i++) {
        const plangate_token *token = &owner->op.tokens[i];
        plangate_text before = before_name(token->value, name);
        if (before.size == token->value.size)
            continue;
        /* Of two alternatives the executor picks the cheaper, which for many rows is the hashed. */
        if (text_ends_nocase(before, "hashed ") || text_ends_nocase(before, "alternatives: "))
            return (struct call){.site = SITE_HASHED};
        enum clause clause = clause_of(plan, token);
        if (clause == CLAUSE_KEY || text_is_nocase(token->key, "One-Time Filter"))
            return (struct call){.site = SITE_REQUEST};
        struct call call = {.site = SITE_OUTPUT};
        if (clause & CLAUSE_CONDITIONS)
            call = call_in_condition(token->value, name);
        if (call.site != SITE_OUTPUT)
            return call;
    }
    return (struct call){.site = SITE_OUTPUT};
}

static bool keeps_rows(const struct node *subplan)
{
    return text_is_nocase(subplan->base_name, "materialize");
}

/* The planner expects EXISTS, which needs no columns, to read one row, and IN to read half. */
static double share_read(const struct node *subplan, struct call call)
{
    if (facts_of(subplan)->has_no_columns)
        return 1 / fmax(1, subplan->op.rows);
    return (call.is_test && subplan->op.rows > 1) || keeps_rows(subplan) ? 0.5 : 1;
}

static double cost_per_call(const struct node *subplan)
{
    double startup = facts_of(subplan)->startup_cost;
    double comparisons = subplan->share_read < 1 ? subplan->op.rows * OPERATOR_COST : 0;
    return (keeps_rows(subplan) ? 0 : startup) +
           subplan->share_read * (subplan->op.cost - startup + comparisons);
}

/* What is left of a node's cost for the calls of its subplans, and for its own work. */
static double own_cost(const plangate_plan *plan, const struct node *node)
{
    double cost = node->op.cost;
    FOR_EACH_CHILD (position, plan, node->position) {
        const struct node *child = plan->nodes[position];
        bool is_rerun = is_probed(child, node) && child->op.kind != PLANGATE_KIND_MATERIALIZE;
        if (child->op.role != PLANGATE_ROLE_SUBPLAN || child->is_kept)
            cost -= child->op.cost * (is_rerun ? first_input(plan, node)->op.rows : 1);
    }
    return cost;
}

/* Without VERBOSE, an output does not say that its subplan is hashed. But building the table is
 * then part of the owner's start-up, and its rows add nothing. */
static bool seems_hashed(const plangate_plan *plan, const struct node *subplan,
                         const struct node *owner, double cost_left)
{
    const struct node *input = first_input(plan, owner);
    if (facts_of(subplan)->has_values || keeps_rows(subplan) || !(subplan->op.rows > 1))
        return false;
    if (is_write(owner->op.kind))
        return true;
    double startup = facts_of(owner)->startup_cost - (input ? facts_of(input)->startup_cost : 0);
    if (!(startup >= subplan->op.cost))
        return false;
    return !input || cost_left < owner->op.rows * cost_per_call(subplan) / 2;
}

/* `charged` is how many calls the owner's cost would pay for. */
static double rows_into_condition(const plangate_plan *plan, const struct node *owner,
                                  double charged)
{
    const struct node *input = first_input(plan, owner);
    if (input && owner->op.kind != PLANGATE_KIND_JOIN && owner->op.kind != PLANGATE_KIND_AGGREGATE)
        return input->op.rows;
    const struct node *inner = plan_child(plan, owner->position, PLANGATE_ROLE_INNER);
    if (input && inner && owner->op.join_method == PLANGATE_JOIN_NESTED)
        return fmin(charged, input->op.rows * inner->op.rows);
    return fmax(owner->op.rows, charged);
}

static double calls_by(const plangate_plan *plan, const struct node *owner, struct call call,
                       double charged)
{
    const struct node *input = first_input(plan, owner);
    double rows = owner->op.rows;
    if (call.site == SITE_HASHED || call.site == SITE_REQUEST)
        return 1;
    if (input && is_write(owner->op.kind)) /* The planner charges nothing for these. */
        return input->op.rows;
    if (call.site != SITE_OUTPUT) {
        double seen = rows_into_condition(plan, owner, charged);
        return call.selectivity > 0 ? fmin(seen, round(rows / call.selectivity)) : seen;
    }
    /* An aggregate's argument is computed for each input row, and its output for each group. */
    if (input && owner->op.kind == PLANGATE_KIND_AGGREGATE)
        return charged > sqrt(rows * input->op.rows) ? input->op.rows : rows;
    /* Only a node that does next to nothing else can tell by its cost that there are more. */
    bool is_idle = owner->op.kind == PLANGATE_KIND_OTHER && !(owner->op.traits & PLANGATE_FILTERED);
    return is_idle && charged > 10 * rows ? charged : rows;
}

/* A cache above an index scan computes its key for each lookup, also for one that hits. */
static double calls_by_cache(const plangate_plan *plan, const struct node *node, plangate_text name)
{
    for (int i = 0; i < 2 && node->position && !is_subplan(node); i++) {
        const struct node *parent = plan->nodes[node->op.parent];
        const plangate_token *key = plangate_operator_token(&parent->op, "Cache Key");
        if (key && before_name(key->value, name).size < key->value.size)
            return 1 / node->runs_per_request;
        node = parent;
    }
    return 0;
}

static double calls_paid_for(double cost, double cost_of_calls)
{
    return round(cost / (cost_of_calls + 2 * ROW_COST));
}

static bool has_subplans(const plangate_plan *plan, const struct node *node)
{
    return plan_child(plan, node->position, PLANGATE_ROLE_SUBPLAN);
}

/* The partitions of a table share their subplans, which are printed under the first one only. */
static bool may_share_subplans(const plangate_plan *plan, const struct node *owner)
{
    const struct node *append = owner->position ? plan->nodes[owner->op.parent] : NULL;
    return append && append->op.kind == PLANGATE_KIND_UNION && owner->op.end < append->op.end &&
           !has_subplans(plan, plan->nodes[owner->op.end]);
}

static bool add_calls_of_siblings(struct builder *builder, struct node *subplan,
                                  const struct node *owner, bool is_printed, double cost_of_calls)
{
    const plangate_plan *plan = builder->plan;
    const struct node *append = plan->nodes[owner->op.parent];
    for (uint32_t i = owner->op.end; i < append->op.end && !has_subplans(plan, plan->nodes[i]);
         i = plan->nodes[i]->op.end) {
        struct node *sibling = plan->nodes[i];
        struct call call = call_in(plan, sibling, name_of(subplan));
        double charged = calls_paid_for(own_cost(plan, sibling), cost_of_calls);
        if (call.site == SITE_OUTPUT && !is_printed && subplan->is_kept &&
            facts_of(sibling)->startup_cost >= subplan->op.cost)
            call.site = SITE_HASHED;
        if (call.site == SITE_OUTPUT &&
            (is_printed || subplan->is_kept || !(charged >= sibling->op.rows / 2)))
            continue;
        subplan->runs_per_request += calls_by(plan, sibling, call, charged);
        if (!build_ref(builder, sibling, subplan->position))
            return false;
    }
    return true;
}

void postgresql_derive_calls(struct builder *builder, const struct node *owner)
{
    /* Further ones are taken to be called for the rows of all partitions, so that a plan of many
     * subplans and partitions takes linear time. */
    const uint32_t max_sought = 16;
    const plangate_plan *plan = builder->plan;
    double cost_of_calls = 0;
    double cost_left = own_cost(plan, owner);
    LIST_OF(struct call) calls = {0};
    FOR_EACH_CHILD (child, plan, owner->position) {
        struct node *subplan = plan->nodes[child];
        if (subplan->op.role != PLANGATE_ROLE_SUBPLAN)
            continue;
        struct call call = call_in(plan, owner, name_of(subplan));
        struct call *slot = build_checked(builder, LIST_ADD(builder->arena, calls));
        if (!slot)
            return;
        *slot = call;
        slot->subplan = subplan;
        subplan->share_read = share_read(subplan, call);
        subplan->is_kept =
            call.site == SITE_HASHED || ((call.site == SITE_OUTPUT || call.site == SITE_UNPARSED) &&
                                         seems_hashed(plan, subplan, owner, cost_left));
        if (subplan->is_kept)
            subplan->share_read = 1;
        else
            cost_of_calls += cost_per_call(subplan);
    }
    double charged = calls_paid_for(own_cost(plan, owner), cost_of_calls);
    bool is_shared = may_share_subplans(plan, owner);
    for (uint32_t i = 0; i < calls.count; i++) {
        struct call call = calls.items[i];
        struct node *subplan = call.subplan;
        if (!subplan->is_kept)
            subplan->runs_per_request = calls_by(plan, owner, call, charged) +
                                        calls_by_cache(plan, owner, name_of(subplan));
        if (is_shared && i >= max_sought)
            subplan->runs_per_request *=
                fmax(1, plan->nodes[owner->op.parent]->op.rows / fmax(1, owner->op.rows));
        else if (is_shared && !add_calls_of_siblings(builder, subplan, owner,
                                                     call.site != SITE_OUTPUT, cost_of_calls))
            return;
    }
}
