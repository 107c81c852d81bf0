/* The text format has no end mark, so a plan that was cut shows it only by what does not add up. */
#include "engines/postgresql/correlation.h"
#include "engines/postgresql/planner_costs.h"
#include "engines/postgresql/references.h"
#include "passes/runs.h"

#include <stdlib.h>

#define LOWER_BOUNDS " and its estimates are lower bounds"
#define SEEMS_CUT(sign) sign ", so the plan seems cut off" LOWER_BOUNDS

/* What a start-up or a Result can cost through functions alone. */
#define SMALL_COST 100

static void mark_incomplete(plangate_plan *plan, const char *remark)
{
    plan_mark_incomplete(plan, remark,
                         "the plan is cut off, filtered or edited: dump it again, whole");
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
__attribute__((cold)) static bool note_lost_input(const struct postgresql_reader *reader,
                                                  struct node *node)
{
    struct builder *builder = reader->builder;
    if (node->op.kind == PLANGATE_KIND_UNKNOWN ||
        (!facts_of(node)->min_inputs && plangate_operator_token(&node->op, "Subplans Removed")))
        return true;
    if (!reader->has_trailer && node->op.cost != 0 && !builder->plan->lacks_root)
        return build_fail_at(builder, node, "incomplete plan: %.*s lacks an input" DUMP_AGAIN,
                             TEXT_ARGS(node->op.name));
    node->op.traits |= PLANGATE_HIDES_WORK;
    mark_incomplete(builder->plan, "a node lacks an input, so the plan is incomplete" LOWER_BOUNDS);
    return true;
}

bool postgresql_check_node(const struct postgresql_reader *reader, struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    bool is_empty_union = node->op.kind == PLANGATE_KIND_UNION && !facts->inputs;
    return (facts->inputs >= facts->min_inputs && !is_empty_union) || note_lost_input(reader, node);
}

static bool has_heading(const struct postgresql_reader *reader)
{
    return reader->builder->piece->origin.has_heading;
}

/* Whether its parent takes bare columns from it, so that it pays for no expression. */
static bool computes_nothing(const plangate_plan *plan, const struct node *scan)
{
    const struct node *parent = scan->position ? plan->nodes[scan->op.parent] : NULL;
    return parent && !is_subplan(scan) &&
           (parent->op.kind == PLANGATE_KIND_JOIN || text_is_nocase(parent->base_name, "hash") ||
            text_is_nocase(parent->base_name, "aggregate"));
}

/* Without a filter, a scan reads at most a page for each row. A Seq Scan then costs its pages, a
 * whole number, and a hundredth for each row. Where psql has printed a heading but no row count, a
 * cut is likely, and any other scan is in doubt. */
bool postgresql_may_have_lost_filter(const struct postgresql_reader *reader,
                                     const struct node *node)
{
    const plangate_plan *plan = reader->builder->plan;
    const plangate_operator *op = &node->op;
    if (node != last_node(reader->builder))
        return false;
    if (plan->has_partial_actuals && !has_heading(reader)) /* Another planner made its costs. */
        return false;
    double pages = op->cost - facts_of(node)->startup_cost - op->rows * ROW_COST;
    if (op->traits & PLANGATE_FILTERED) /* Then it may have lost the count of removed rows. */
        return isnan(op->removed_rows) && (has_heading(reader) || pages > op->rows + SMALL_COST);
    if (op->access != PLANGATE_ACCESS_FULL)
        return has_heading(reader) || pages > 2 * RANDOM_PAGE_COST * op->rows + SMALL_COST;
    bool has_fraction = fabs(pages - round(pages)) > 1.5 * ROW_COST;
    if (has_heading(reader))
        return has_fraction || pages > op->rows + 10;
    return pages > SMALL_COST &&
           (pages > op->rows + SMALL_COST || (has_fraction && computes_nothing(plan, node)));
}

/* An Append has the rows of its branches, and their cost. Subquery Scans that are not printed add
 * a little to that. Below a Gather, each branch divides its rows among workers of its own. */
static bool lacks_branches(const plangate_plan *plan, const struct node *node)
{
    bool is_append = text_is_nocase(node->base_name, "append");
    if ((!is_append && !text_is_nocase(node->base_name, "merge append") &&
         !text_is_nocase(node->base_name, "bitmapor")) ||
        plangate_operator_token(&node->op, "Subplans Removed"))
        return false;
    double cost = node->op.cost - node->op.rows * 2 * ROW_COST;
    double rows = node->op.rows;
    FOR_EACH_CHILD (position, plan, node->position) {
        const struct node *child = plan->nodes[position];
        cost -= child->op.cost;
        rows -= is_subplan(child) ? 0 : child->op.rows + 0.5; /* Each is rounded. */
    }
    return (is_append && cost > 1 + node->op.cost / 50) ||
           (rows > 0 && !facts_of(node)->is_parallel);
}

/* What the labels of a plan define: "SubPlan 2", "InitPlan 1", "$0". */
struct definitions {
    LIST_OF(plangate_text) names; /* Sorted. */
    bool has_subplans;
};

static int by_name(const void *a, const void *b)
{
    return text_order(*(const plangate_text *)a, *(const plangate_text *)b);
}

static bool list_definitions(struct builder *builder, struct definitions *definitions)
{
    for (uint32_t i = 1; i < builder->nodes.count; i++) {
        plangate_text label = facts_of(builder->nodes.items[i])->label;
        for (struct reference reference; label.size && (reference = take_reference(&label)).kind;) {
            plangate_text *name = LIST_ADD(builder->arena, definitions->names);
            if (!build_checked(builder, name))
                return false;
            *name = reference.name;
            definitions->has_subplans |= reference.kind == TO_SUBPLAN;
        }
    }
    if (definitions->names.count)
        qsort(definitions->names.items, definitions->names.count, sizeof(plangate_text), by_name);
    return true;
}

static bool is_defined(const struct definitions *definitions, plangate_text name)
{
    return definitions->names.count &&
           bsearch(&name, definitions->names.items, definitions->names.count, sizeof name, by_name);
}

/* InitPlans are printed before inputs, so only a node without any can end with them. From $1 on, a
 * parameter may also be the client's, and then adds nothing to the start-up cost. */
static bool may_end_with(const struct node *node, struct reference reference)
{
    if (reference.kind == TO_COLUMN || reference.kind == TO_SUBPLAN)
        return reference.kind == TO_SUBPLAN;
    return !facts_of(node)->inputs &&
           (reference.kind == TO_INITPLAN || text_is_nocase(reference.name, "$0") ||
            facts_of(node)->startup_cost > SMALL_COST);
}

struct mentions {
    bool has_undefined;
    bool has_subplan;
};

static struct mentions mentions_in(const struct node *node, const struct definitions *definitions)
{
    struct mentions mentions = {0};
    for (uint32_t i = 0; i < node->op.token_count; i++) {
        plangate_text rest = node->op.tokens[i].value;
        for (struct reference reference; (reference = take_reference(&rest)).kind;) {
            mentions.has_undefined |=
                may_end_with(node, reference) && !is_defined(definitions, reference.name);
            mentions.has_subplan |= reference.kind == TO_SUBPLAN;
        }
    }
    return mentions;
}

static double without_penalties(const struct node *node, double cost)
{
    return cost - fmax(0, floor(facts_of(node)->startup_cost / DISABLED_COST) * DISABLED_COST);
}

static double cost_of_children(const plangate_plan *plan, const struct node *node)
{
    double cost = 0;
    FOR_EACH_CHILD (child, plan, node->position)
        cost += without_penalties(plan->nodes[child], plan->nodes[child]->op.cost);
    return cost;
}

/* Before its first row, a Seq Scan runs only its InitPlans and hashed SubPlans. Below the root, it
 * may be charged for a SubPlan that is printed elsewhere. */
static bool starts_late(const plangate_plan *plan, const struct node *node, bool has_subplans)
{
    if (!text_is_nocase(node->base_name, "seq scan") || (node->position && has_subplans))
        return false;
    double hashing = 0;
    FOR_EACH_CHILD (child, plan, node->position)
        hashing += plan->nodes[child]->op.rows * ROW_COST;
    return without_penalties(node, facts_of(node)->startup_cost) >
           cost_of_children(plan, node) + hashing + 10 * SMALL_COST;
}

/* A Result or a Partition Selector may have an input or none. Without one it costs little, and a
 * Result has one row, or those of a function, which cost less than the pages of a scan. */
static bool lacks_optional_input(const struct postgresql_reader *reader, const struct node *node)
{
    const plangate_plan *plan = reader->builder->plan;
    const plangate_operator *op = &node->op;
    if ((!text_is_nocase(node->base_name, "result") &&
         !text_is_nocase(node->base_name, "partition selector")) ||
        facts_of(node)->inputs || plan_child(plan, node->position, PLANGATE_ROLE_SUBPLAN))
        return false;
    double pages = op->cost - facts_of(node)->startup_cost - op->rows * ROW_COST;
    return without_penalties(node, op->cost) - cost_of_children(plan, node) > SMALL_COST ||
           (!reader->has_motions && op->rows > 1 && pages > 1 - ROW_COST);
}

struct own_work {
    double cost; /* Beyond its children's, however often it may run them. */
    double rows; /* For which it may compute expressions. */
};

static struct own_work own_work_of(const plangate_plan *plan, const struct node *node)
{
    struct own_work work = {without_penalties(node, node->op.cost), node->op.rows};
    double outer_rows = 1;
    FOR_EACH_CHILD (position, plan, node->position) {
        const struct node *child = plan->nodes[position];
        const plangate_operator *op = &child->op;
        double runs = is_probed(child, node) ? outer_rows : 1;
        /* A Materialize is paid for once. */
        double paid_runs =
            op->role == PLANGATE_ROLE_SUBPLAN ? work.rows
            : op->kind == PLANGATE_KIND_MATERIALIZE && (op->traits & PLANGATE_KEEPS_ROWS) ? 1
                                                                                          : runs;
        work.cost -= without_penalties(child, op->cost) * paid_runs;
        work.rows = fmax(work.rows, is_subplan(child) ? 0 : op->rows * runs);
        if (op->role == PLANGATE_ROLE_OUTER)
            outer_rows = op->rows;
        else if (op->role ==
                 PLANGATE_ROLE_INNER) /* With few distinct keys, all pairs are compared. */
            work.cost -= outer_rows * op->rows * OPERATOR_COST;
        else if (op->role == PLANGATE_ROLE_INPUT && node->op.kind == PLANGATE_KIND_EXCHANGE)
            work.cost -= facts_of(node)->startup_cost - facts_of(child)->startup_cost;
    }
    return work;
}

/* Without VERBOSE, a SubPlan of the output list is named nowhere, and shows only in its owner's
 * cost. The costliest functions, such as PostGIS's, add 25 for each row, and a scan of 10,000 rows
 * adds 140. A bloated table also costs much for each row, but seldom 50,000 over all its runs.
 * Where psql has printed a heading, both get less benefit of the doubt. */
static bool costs_too_much(const struct postgresql_reader *reader, const struct node *node)
{
    const double largest_table_pages = 4294967296.0;
    const double least = 1000;
    const plangate_operator *op = &node->op;
    bool names_its_subplans =
        node != last_node(reader->builder) && plangate_operator_token(op, "Output");
    bool has_opaque_cost =
        op->kind == PLANGATE_KIND_ROUTINE || node->remote || is_write(op->kind) ||
        (op->kind == PLANGATE_KIND_SCAN && op->access == PLANGATE_ACCESS_UNKNOWN);
    if (!(op->cost > least) || names_its_subplans || has_opaque_cost || op->ref_count)
        return false;
    struct own_work work = own_work_of(reader->builder->plan, node);
    if (op->kind == PLANGATE_KIND_SCAN && (op->traits & PLANGATE_FILTERED))
        return work.cost > 2 * largest_table_pages; /* It may read any number of rows. */
    if (has_heading(reader))
        return work.cost > least + 30 * work.rows;
    /* A search by an index's later column reads all of the index, for however few rows. */
    if (op->access == PLANGATE_ACCESS_RANGE && op->rows < 10)
        return work.cost > 1e6;
    return work.cost > fmax(least + 100 * work.rows, 50000 / facts_of(node)->max_runs);
}

/* Why the node seems to have lost children, or NULL. */
static const char *sign_of_cut(const struct postgresql_reader *reader, const struct node *node,
                               const struct definitions *definitions)
{
    const plangate_plan *plan = reader->builder->plan;
    if (lacks_optional_input(reader, node))
        return SEEMS_CUT("a node has too much cost or too many rows for a leaf");
    if (text_is_nocase(node->base_name, "cte scan") && !node->op.ref_count)
        return SEEMS_CUT("a CTE is missing");
    struct mentions mentions = mentions_in(node, definitions);
    if (reader->has_motions) /* Greenplum's optimizer has costs and parameters of its own. */
        return mentions.has_subplan && !definitions->has_subplans
                   ? SEEMS_CUT("a node lacks a subplan that it names")
                   : NULL;
    if (mentions.has_undefined)
        return SEEMS_CUT("a node lacks a subplan that it names");
    if (lacks_branches(plan, node))
        return SEEMS_CUT("a node has more rows or cost than its branches");
    bool pays_for_anothers =
        mentions.has_subplan && !plan_child(plan, node->position, PLANGATE_ROLE_SUBPLAN);
    if (!pays_for_anothers &&
        (costs_too_much(reader, node) || starts_late(plan, node, definitions->has_subplans)))
        return SEEMS_CUT("nothing accounts for a node's cost");
    return NULL;
}

/* Only the last node and those above it can have lost anything. */
__attribute__((noinline)) static void seek_cut(const struct postgresql_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    struct definitions definitions = {0};
    if (!list_definitions(reader->builder, &definitions))
        return;
    postgresql_derive_max_runs(plan);
    const char *sign = NULL;
    for (uint32_t i = last_node(reader->builder)->position; i != PLANGATE_NONE && !sign;
         i = plan->nodes[i]->op.parent)
        sign = sign_of_cut(reader, plan->nodes[i], &definitions);
    if (!sign && reader->builder->piece->origin.lacks_end)
        sign = SEEMS_CUT("psql's rule is wider than any line, or its row count is missing");
    if (sign)
        mark_incomplete(plan, sign);
}

void postgresql_check_end(const struct postgresql_reader *reader)
{
    if (!reader->has_trailer)
        seek_cut(reader);
}
