/* Which outer values a node uses, and so with which loop it must run anew.
 *
 * A loop is a subtree that is run again and again with new values: the inner side of a Nested Loop,
 * a SubPlan, or a recursive term. Loops nest. Each node gets a bit for every loop around it whose
 * values it, or a node below it, uses. */
#include "engines/postgresql/reader.h"
#include "plan/names.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 63 /* Deeper loops count as part of this one. */
};

/* A plan gives each of its scans a name of its own. */
struct source {
    plangate_text name;
    uint32_t position;
};

struct correlation {
    struct builder *builder;
    struct source *sources; /* Sorted by name, once one is sought. */
    uint32_t source_count;
};

static uint64_t bit_of(const struct node *loop)
{
    return UINT64_C(1) << facts_of(loop)->depth;
}

static bool contains(const struct node *top, uint32_t position)
{
    return position >= top->position && position < top->op.end;
}

static const struct node *loop_around(const plangate_plan *plan, const struct node *loop)
{
    return facts_of(plan->nodes[loop->op.parent])->loop;
}

/* Outer values change no figure where the inner side runs once, or is one lookup of one row. */
static bool starts_loop(const plangate_plan *plan, const struct node *node,
                        const struct node *parent)
{
    if (node->op.role == PLANGATE_ROLE_SUBPLAN || is_recursive_term(node, parent))
        return true;
    if (node->op.role != PLANGATE_ROLE_INNER || parent->op.join_method != PLANGATE_JOIN_NESTED)
        return false;
    bool is_lookup = node->op.end == node->position + 1 && node->op.rows <= 1 &&
                     node->op.access == PLANGATE_ACCESS_RANGE;
    return facts_of(parent)->loop || (first_input(plan, parent)->op.rows > 1 && !is_lookup);
}

static bool find_loops(const plangate_plan *plan)
{
    bool has_loops = false;
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        const struct node *node = plan->nodes[i];
        const struct node *parent = plan->nodes[node->op.parent];
        bool starts = facts_of(parent)->depth < MAX_DEPTH && starts_loop(plan, node, parent);
        facts_of(node)->loop = starts ? node : facts_of(parent)->loop;
        facts_of(node)->depth = facts_of(parent)->depth + starts;
        has_loops |= starts;
    }
    return has_loops;
}

static plangate_text source_name(const plangate_operator *op)
{
    return op->alias.size ? op->alias : text_bare_name(op->table);
}

static int by_name(const void *a, const void *b)
{
    return text_order(((const struct source *)a)->name, ((const struct source *)b)->name);
}

static bool list_sources(struct correlation *correlation)
{
    const plangate_plan *plan = correlation->builder->plan;
    struct source *sources = correlation->sources =
        BUILD_ARRAY(correlation->builder, struct source, plan->summary.operator_count);
    if (!sources)
        return false;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if ((op->table.size || op->alias.size) && !is_write(op->kind))
            sources[correlation->source_count++] = (struct source){source_name(op), i};
    }
    qsort(sources, correlation->source_count, sizeof *sources, by_name);
    return true;
}

static const struct source *find_source(struct correlation *correlation, plangate_text name)
{
    if (!correlation->sources && !list_sources(correlation))
        return NULL;
    return bsearch(&(struct source){name, 0}, correlation->sources, correlation->source_count,
                   sizeof *correlation->sources, by_name);
}

/* Above an Append, columns bear the name of the partitioned table, "o" or "o_1", which no scan has.
 * Its partitions are "o_2" and so on. */
static bool reads_partitions_of(const plangate_plan *plan, const struct node *top,
                                plangate_text name)
{
    const uint32_t furthest = 64;
    for (uint32_t i = top->position; i < top->op.end && i < top->position + furthest; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if (i && plan->nodes[op->parent]->op.kind == PLANGATE_KIND_UNION &&
            text_equal(without_counter(op->alias), without_counter(name)))
            return true;
    }
    return false;
}

/* For a value whose origin is not known. The planner keeps rows only where they do not change. */
static uint64_t assumed_bit(const struct node *node)
{
    const struct node *loop = facts_of(node)->loop;
    return text_is_nocase(loop->base_name, "materialize") ? 0 : bit_of(loop);
}

static uint64_t bit_for_column(struct correlation *correlation, const struct node *node,
                               plangate_text name)
{
    const plangate_plan *plan = correlation->builder->plan;
    if (is_name_of(name, node->op.alias.size ? node->op.alias : node->op.table))
        return 0;
    const struct source *source = find_source(correlation, name);
    if (!source)
        return reads_partitions_of(plan, node, name) ? 0 : assumed_bit(node);
    for (const struct node *loop = facts_of(node)->loop; loop && !contains(loop, source->position);
         loop = loop_around(plan, loop))
        if (contains(plan->nodes[loop->op.parent], source->position))
            return bit_of(loop);
    return 0;
}

static void read_terms(struct correlation *correlation, const struct node *node,
                       const struct term *top)
{
    struct node_facts *facts = facts_of(node);
    for (const struct term *term = first_part(top); term <= top; term++) {
        if (term->kind == TERM_COLUMN && term->qualifier.size)
            facts->outer_bits |= bit_for_column(correlation, node, text_bare_name(term->qualifier));
        facts->uses_parameter |= term->kind == TERM_PARAMETER || term->kind == TERM_SUBPLAN;
    }
}

/* Most loops are a lookup by key, or a scalar subquery of one table. They keep no rows, so it does
 * not matter which values they use; and had a lookup used none, the planner would have kept its
 * rows. */
static bool is_simple(const plangate_plan *plan, const struct node *loop)
{
    const uint32_t most_nodes = 3;
    const double most_pairs = 1e5;
    const plangate_operator *top = &loop->op;
    if (facts_of(loop)->depth > 1 || top->end - loop->position > most_nodes)
        return false;
    for (uint32_t i = loop->position; i < top->end; i++) {
        const struct node *node = plan->nodes[i];
        plangate_kind kind = node->op.kind;
        if ((i > loop->position && is_subplan(node)) || (node->op.traits & PLANGATE_KEEPS_ROWS) ||
            (kind != PLANGATE_KIND_SCAN && kind != PLANGATE_KIND_AGGREGATE &&
             kind != PLANGATE_KIND_LIMIT))
            return false;
    }
    if (top->role == PLANGATE_ROLE_SUBPLAN)
        return top->rows <= 1;
    return top->role == PLANGATE_ROLE_INNER && top->access == PLANGATE_ACCESS_RANGE &&
           top->rows * plan->nodes[top->parent + 1]->op.rows < most_pairs;
}

static void read_expressions(struct correlation *correlation, const struct node *node)
{
    struct node_facts *facts = facts_of(node);
    struct expression expression;
    for (uint32_t i = 0; i < node->op.token_count; i++) {
        /* An outer column is always qualified, and a parameter has one of the two signs. */
        plangate_text rest = node->op.tokens[i].value;
        if (text_span_any(rest, ".$") == rest.size ||
            !clause_of(correlation->builder->plan, &node->op.tokens[i]))
            continue;
        if (is_simple(correlation->builder->plan, facts->loop)) {
            facts->outer_bits |= assumed_bit(node);
            return;
        }
        while (rest.size) {
            const struct term *top = expression_take(&expression, &postgresql_engine.sql, &rest);
            if (top)
                read_terms(correlation, node, top);
            else
                facts->outer_bits |= assumed_bit(node);
        }
    }
}

/* The work table changes with each round of the recursion that it stands in. */
static uint64_t bit_for_work_table(const plangate_plan *plan, const struct node *scan)
{
    for (const struct node *loop = facts_of(scan)->loop; loop; loop = loop_around(plan, loop))
        if (is_recursive_term(loop, plan->nodes[loop->op.parent]))
            return bit_of(loop);
    return 0;
}

static void pass_bits_up(const plangate_plan *plan)
{
    for (uint32_t i = plan->summary.operator_count - 1; i > 0; i--) {
        const struct node *node = plan->nodes[i];
        const struct node_facts *facts = facts_of(node);
        struct node_facts *above = facts_of(plan->nodes[node->op.parent]);
        above->outer_bits |= facts->outer_bits & (facts->loop == node ? bit_of(node) - 1 : ~0ULL);
        if (node->op.role == PLANGATE_ROLE_INITPLAN)
            above->parameter_bits |= facts->outer_bits;
    }
}

/* What reads a CTE, or an InitPlan's result, changes whenever that does. */
static void pass_bits_to_readers(const plangate_plan *plan)
{
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        const struct node *node = plan->nodes[i];
        struct node_facts *facts = facts_of(node);
        facts->parameter_bits |= facts_of(plan->nodes[node->op.parent])->parameter_bits;
        if (facts->uses_parameter)
            facts->outer_bits |= facts->parameter_bits;
        if (node->op.ref_count)
            facts->outer_bits |= facts_of(plan->nodes[node->op.refs[0]])->outer_bits;
    }
}

static void settle(const plangate_plan *plan, struct node *node)
{
    struct node_facts *facts = facts_of(node);
    facts->has_values = facts->loop == node && (facts->outer_bits & bit_of(node));
    for (const struct node *loop = facts->loop; loop && !node->reruns_with;
         loop = loop_around(plan, loop)) {
        if (!(facts->outer_bits & bit_of(loop)))
            continue;
        node->reruns_with = loop == node ? NULL : loop;
        /* A work table is no value from outside the recursion. */
        if (!is_recursive_term(loop, plan->nodes[loop->op.parent]) ||
            node->op.role == PLANGATE_ROLE_INNER)
            node->op.traits |= PLANGATE_CORRELATED;
    }
}

void postgresql_derive_correlation(struct builder *builder)
{
    const plangate_plan *plan = builder->plan;
    if (!find_loops(plan))
        return;
    struct correlation correlation = {builder, NULL, 0};
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        const struct node *node = plan->nodes[i];
        if (facts_of(node)->loop)
            read_expressions(&correlation, node);
        if (text_is_nocase(node->base_name, "worktable scan"))
            facts_of(node)->outer_bits |= bit_for_work_table(plan, node);
    }
    pass_bits_up(plan);
    pass_bits_to_readers(plan);
    pass_bits_up(plan);
    for (uint32_t i = 1; i < plan->summary.operator_count; i++)
        settle(plan, plan->nodes[i]);
}
