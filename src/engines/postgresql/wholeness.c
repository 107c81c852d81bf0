/* The text format has no end mark, so a plan that was cut shows it only by what does not add up. */
#include "engines/postgresql/reader.h"
#include "sql/tokens.h"

#define DISABLED_COST 1e10
#define LOWER_BOUNDS " and its estimates are lower bounds"

enum {
    SMALL_COST = 100,
    MAX_SOUGHT = 32, /* Parameters, each among all labels. */
    LONGEST_LABEL = 1024,
};

static void mark_incomplete(plangate_plan *plan, const char *remark)
{
    plan->is_incomplete = true;
    plan->summary.remark = remark;
    plan->remedy = "the plan is cut off, filtered or edited: dump it again, whole";
}

void postgresql_check_start(struct postgresql_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    plan->lacks_root |=
        text_is_nocase(plan->nodes[0]->base_name, "hash"); /* It only ever feeds a join. */
    if (plan->lacks_root)
        mark_incomplete(plan,
                        "the text starts below the root, so the plan is incomplete" LOWER_BOUNDS);
}

static const struct node *last_node(const struct builder *builder)
{
    return builder->nodes.items[builder->nodes.count - 1];
}

/* Some published plans have had nodes cut out of the middle. What is left is kept, as a lower
 * bound. */
bool postgresql_check_node(const struct postgresql_reader *reader, struct node *node)
{
    struct builder *builder = reader->builder;
    const struct node_facts *facts = facts_of(node);
    if (node->op.kind == PLANGATE_KIND_UNKNOWN)
        return true;
    bool lost_branches = node->op.kind == PLANGATE_KIND_UNION && !facts->inputs &&
                         !plangate_operator_token(&node->op, "Subplans Removed");
    if (facts->inputs >= facts->min_inputs && !lost_branches)
        return true;
    if (!reader->has_trailer && node->op.cost != 0 && !builder->plan->lacks_root)
        return build_fail_at(builder, node, "incomplete plan: %.*s lacks an input" DUMP_AGAIN,
                             TEXT_ARGS(node->op.name));
    node->op.traits |= PLANGATE_HIDES_WORK;
    mark_incomplete(builder->plan, "a node lacks an input, so the plan is incomplete" LOWER_BOUNDS);
    return true;
}

/* Without a filter, a Seq Scan costs its pages, a whole number, and a hundredth for each row. */
bool postgresql_may_have_lost_filter(const struct postgresql_reader *reader,
                                     const struct node *node)
{
    const struct builder *builder = reader->builder;
    if (reader->has_trailer || !builder->piece->origin.has_heading || node != last_node(builder))
        return false;
    double pages = node->op.cost - node->op.rows / 100;
    return node->op.access != PLANGATE_ACCESS_FULL || fabs(pages - round(pages)) > 0.015 ||
           pages > node->op.rows + 10;
}

/* An Append costs its branches and 0.005 for each row. Subquery Scans that are not printed add to
 * that, but get no benefit of the doubt where psql's row count is missing too. */
static bool lacks_branches(const struct builder *builder, const struct node *append)
{
    const plangate_plan *plan = builder->plan;
    if (!text_is_nocase(append->op.name, "append") ||
        plangate_operator_token(&append->op, "Subplans Removed"))
        return false;
    double cost =
        append->op.cost - append->op.rows * (builder->piece->origin.has_heading ? 0.005 : 0.02);
    FOR_EACH_CHILD (child, plan, append->position)
        cost -= plan->nodes[child]->op.cost;
    return cost > 1 + append->op.cost / 50;
}

/* Drops all up to the next "$2", "InitPlan 2" or "SubPlan 2" outside literals, and returns that. */
static plangate_text take_parameter(plangate_text *sql)
{
    while (sql->size) {
        plangate_text word =
            sql_take(&(struct sql_lexer){.dialect = &postgresql_engine.sql}, sql).text;
        if ((text_is_nocase(word, "InitPlan") || text_is_nocase(word, "SubPlan")) &&
            text_take_nocase(sql, " ") && sql->size)
            return text_between(
                word.data,
                text_end(
                    sql_take(&(struct sql_lexer){.dialect = &postgresql_engine.sql}, sql).text));
        if (word.size > 1 && word.data[0] == '$' && is_digit(word.data[1]))
            return word;
    }
    return NO_TEXT;
}

/* Whether a label, such as "InitPlan 1 (returns $0,$1)", has the parameter. */
static bool is_set(const plangate_plan *plan, plangate_text parameter)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        plangate_text label = text_head(facts_of(plan->nodes[i])->label, LONGEST_LABEL);
        for (plangate_text name; (name = take_parameter(&label)).size;)
            if (text_equal(name, parameter))
                return true;
    }
    return false;
}

/* InitPlans are printed before inputs, so only a node without any can end with them. From $1 on, a
 * parameter may also be the client's, and then adds nothing to the start-up cost. */
static bool may_end_with(const struct node *node, plangate_text name)
{
    if (text_starts_nocase(name, "SubPlan"))
        return true;
    return !facts_of(node)->inputs && (name.data[0] != '$' || text_is_nocase(name, "$0") ||
                                       facts_of(node)->startup_cost > SMALL_COST);
}

static bool lacks_subplan(const plangate_plan *plan, const struct node *node, unsigned *sought)
{
    for (uint32_t i = 0; i < node->op.token_count; i++) {
        plangate_text value = node->op.tokens[i].value;
        if (!text_has(value, '$') && !text_contains_nocase(value, "Plan "))
            continue;
        for (plangate_text name; *sought < MAX_SOUGHT && (name = take_parameter(&value)).size;) {
            *sought += may_end_with(node, name);
            if (may_end_with(node, name) && !is_set(plan, name))
                return true;
        }
    }
    return false;
}

/* A Seq Scan has nothing of its own to do before its first row. Below the root, it may be charged
 * for a SubPlan that is printed elsewhere. */
static bool starts_late(const struct node *node)
{
    return !node->position && !node->op.ref_count && (node->op.traits & PLANGATE_FILTERED) &&
           text_is_nocase(node->base_name, "seq scan") &&
           fmod(facts_of(node)->startup_cost, DISABLED_COST) > 10 * SMALL_COST;
}

/* A Result or a Partition Selector may have an input or none. Without one it costs little. */
static bool lacks_optional_input(const struct node *last)
{
    return last->op.cost > SMALL_COST && (text_is_nocase(last->op.name, "result") ||
                                          text_is_nocase(last->op.name, "partition selector"));
}

/* What a node costs beyond its children, however often it may run them. */
static double own_cost_at_least(const plangate_plan *plan, const struct node *node, double *rows)
{
    double cost = node->op.cost -
                  fmax(0, floor(facts_of(node)->startup_cost / DISABLED_COST) * DISABLED_COST);
    double runs = 1;
    *rows = node->op.rows;
    FOR_EACH_CHILD (position, plan, node->position) {
        const plangate_operator *child = &plan->nodes[position]->op;
        cost -= child->cost * (child->role == PLANGATE_ROLE_SUBPLAN ? *rows : runs);
        *rows += child->rows * runs;
        if (child->role == PLANGATE_ROLE_OUTER && node->op.join_method == PLANGATE_JOIN_NESTED)
            runs = child->rows;
    }
    return cost;
}

/* A SubPlan of the output list is named nowhere, and shows only in its owner's cost. Where psql's
 * row count is missing too, a costly function or a bloated table gets less benefit of the doubt. */
static bool costs_too_much(const struct builder *builder, const struct node *node)
{
    const double largest_table_pages = 4294967296.0;
    bool lacks_footer = builder->piece->origin.has_heading;
    const plangate_operator *op = &node->op;
    if (op->cost < (lacks_footer ? 1e3 : 1e6) || op->kind == PLANGATE_KIND_ROUTINE ||
        node->remote || (op->kind == PLANGATE_KIND_SCAN && op->access == PLANGATE_ACCESS_UNKNOWN))
        return false;
    double rows;
    double cost = own_cost_at_least(builder->plan, node, &rows);
    if (op->kind == PLANGATE_KIND_SCAN && (op->traits & PLANGATE_FILTERED))
        return cost > 2 * largest_table_pages; /* It may read any number of rows. */
    return lacks_footer ? cost > 1e3 + 30 * rows : cost > 1e6 + 1e3 * rows;
}

void postgresql_check_end(const struct postgresql_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    const struct node *node = last_node(reader->builder);
    if (reader->has_trailer)
        return;
    if (lacks_optional_input(node))
        mark_incomplete(
            plan,
            "the last node costs too much for a leaf, so the plan seems cut off" LOWER_BOUNDS);
    if (reader->has_motions)
        return;
    unsigned sought = 0;
    for (uint32_t i = node->position; i != PLANGATE_NONE; i = plan->nodes[i]->op.parent) {
        if (lacks_subplan(plan, plan->nodes[i], &sought))
            mark_incomplete(
                plan,
                "a node lacks a subplan that it names, so the plan seems cut off" LOWER_BOUNDS);
        if (costs_too_much(reader->builder, plan->nodes[i]) || starts_late(plan->nodes[i]))
            mark_incomplete(
                plan, "nothing accounts for a node's cost, so the plan seems cut off" LOWER_BOUNDS);
        if (lacks_branches(reader->builder, plan->nodes[i]))
            mark_incomplete(
                plan,
                "an Append costs more than its branches, so the plan seems cut off" LOWER_BOUNDS);
    }
}
