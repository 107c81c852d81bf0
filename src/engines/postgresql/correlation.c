/* Which outer values a node is seen to use, and so with which loop it must run anew. */
#include "engines/postgresql/correlation.h"

#include "engines/postgresql/references.h"
#include "passes/runs.h"
#include "plan/names.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 63 /* Each loop needs a bit. */
};

/* A plan gives each of its scans a name of its own. Above an Append, columns bear the name of the
 * partitioned table, "o" or "o_1", which no scan has. So its partitions, "o_2" and so on, are also
 * listed without their counters. */
struct source {
    plangate_text name;
    bool is_partition;
    uint32_t position;
    uint32_t end; /* Of the range of positions, in a key that is sought. */
};

struct correlation {
    struct builder *builder;
    struct source *sources; /* Sorted by name, once one is sought. */
    uint32_t source_count;
};

static bool contains(const struct node *top, uint32_t position)
{
    return position >= top->position && position < top->op.end;
}

/* Outer values change no figure where the inner side runs once, or is one lookup of one row. */
static bool starts_loop(const plangate_plan *plan, const struct node *node,
                        const struct node *parent)
{
    if (node->op.role == PLANGATE_ROLE_SUBPLAN || is_recursive_term(node, parent))
        return true;
    if (!is_probed(node, parent))
        return false;
    bool is_lookup = node->op.end == node->position + 1 && node->op.rows <= 1 &&
                     node->op.access == PLANGATE_ACCESS_RANGE;
    return facts_of(parent)->loop || (first_input(plan, parent)->op.rows > 1 && !is_lookup);
}

static void give_up(plangate_plan *plan)
{
    const char *why =
        "loops nest too deep to follow their values, so the estimates are lower bounds";
    plan_mark_incomplete(plan, why, why);
}

static bool find_loops(plangate_plan *plan)
{
    bool has_loops = false;
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        const struct node *node = plan->nodes[i];
        const struct node *parent = plan->nodes[node->op.parent];
        struct node_facts *facts = facts_of(node);
        if (has_loops) {
            facts->loop = facts_of(parent)->loop;
            facts->depth = facts_of(parent)->depth;
        }
        if (!starts_loop(plan, node, parent))
            continue;
        has_loops = true;
        if (facts->depth == MAX_DEPTH) {
            give_up(plan);
        } else {
            facts->loop = node;
            facts->depth++;
        }
    }
    return has_loops;
}

static plangate_text source_name(const plangate_operator *op)
{
    return op->alias.size ? op->alias : text_bare_name(op->table);
}

/* Two sources of one name are equal if their ranges overlap. */
static int by_name_then_position(const void *left, const void *right)
{
    const struct source *a = left;
    const struct source *b = right;
    int order = a->is_partition != b->is_partition ? a->is_partition - b->is_partition
                                                   : text_order(a->name, b->name);
    return order ? order : (a->position >= b->end) - (a->end <= b->position);
}

static bool list_sources(struct correlation *correlation)
{
    const plangate_plan *plan = correlation->builder->plan;
    struct source *sources = correlation->sources =
        BUILD_ARRAY(correlation->builder, struct source, 2 * (size_t)plan->summary.operator_count);
    if (!sources)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if ((op->table.size || op->alias.size) && !is_write(op->kind))
            sources[count++] = (struct source){source_name(op), false, i, i + 1};
        if (op->alias.size && i && plan->nodes[op->parent]->op.kind == PLANGATE_KIND_UNION)
            sources[count++] = (struct source){without_counter(op->alias), true, i, i + 1};
    }
    qsort(sources, count, sizeof *sources, by_name_then_position);
    correlation->source_count = count;
    return true;
}

static const struct source *find_source(struct correlation *correlation, struct source key)
{
    if (!correlation->sources && !list_sources(correlation))
        return NULL;
    return bsearch(&key, correlation->sources, correlation->source_count, sizeof key,
                   by_name_then_position);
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
    const struct source *source =
        find_source(correlation, (struct source){name, false, 0, UINT32_MAX});
    if (!source) {
        struct source partition = {without_counter(name), true, node->position, node->op.end};
        return find_source(correlation, partition) ? 0 : assumed_bit(node);
    }
    for (const struct node *loop = facts_of(node)->loop; loop && !contains(loop, source->position);
         loop = loop_around(plan, loop))
        if (contains(plan->nodes[loop->op.parent], source->position))
            return bit_of(loop);
    return 0;
}

static void read_expressions(struct correlation *correlation, const struct node *node)
{
    struct node_facts *facts = facts_of(node);
    for (uint32_t i = 0; i < node->op.token_count; i++) {
        const plangate_token *token = &node->op.tokens[i];
        plangate_text rest = token->type == PLANGATE_TOKEN_EXPRESSION ? token->value : NO_TEXT;
        struct reference reference = take_reference(&rest);
        if (!reference.kind || !clause_of(correlation->builder->plan, token))
            continue;
        for (; reference.kind; reference = take_reference(&rest)) {
            if (reference.kind == TO_COLUMN) /* An outer column is always qualified. */
                facts->outer_bits |= bit_for_column(correlation, node, reference.name);
            else
                facts->uses_parameter = true;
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

/* Returns whether an InitPlan or a CTE has any. */
static bool pass_bits_up(const plangate_plan *plan)
{
    bool has_readers = false;
    for (uint32_t i = plan->summary.operator_count - 1; i > 0; i--) {
        const struct node *node = plan->nodes[i];
        const struct node_facts *facts = facts_of(node);
        struct node_facts *above = facts_of(plan->nodes[node->op.parent]);
        above->outer_bits |= facts->outer_bits & (facts->loop == node ? bit_of(node) - 1 : ~0ULL);
        if (node->op.role == PLANGATE_ROLE_INITPLAN)
            above->parameter_bits |= facts->outer_bits;
        has_readers |= node->op.role > PLANGATE_ROLE_SUBPLAN && facts->outer_bits;
    }
    return has_readers;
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
        if (node->op.ref_count && plan->nodes[node->op.refs[0]]->op.role == PLANGATE_ROLE_CTE)
            facts->outer_bits |= facts_of(plan->nodes[node->op.refs[0]])->outer_bits;
    }
}

void spread_outer_bits(const plangate_plan *plan)
{
    if (!pass_bits_up(plan))
        return;
    pass_bits_to_readers(plan);
    pass_bits_up(plan);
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
    plangate_plan *plan = builder->plan;
    if (!find_loops(plan))
        return;
    struct correlation correlation = {builder, NULL, 0};
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        const struct node *node = plan->nodes[i];
        if (!facts_of(node)->loop)
            continue;
        read_expressions(&correlation, node);
        if (text_is_nocase(node->base_name, "worktable scan"))
            facts_of(node)->outer_bits |= bit_for_work_table(plan, node);
    }
    spread_outer_bits(plan);
    for (uint32_t i = 1; i < plan->summary.operator_count; i++)
        settle(plan, plan->nodes[i]);
}
