/* Checks that the tree is whole, and fills in what the server leaves out or overcounts. */
#include "engines/inputs.h"
#include "engines/mysql/reader.h"
#include "engines/phrases.h"

void mysql_set_actuals(struct node *node, double rows, double last_row_ms, double loops)
{
    node->op.actual_requests = loops;
    node->op.actual_rows = rows * loops;
    node->op.own_ms = node->op.actual_ms = last_row_ms * loops;
}

/* What the operators below it have made is no table, although it has a name like one. */
static void note_temporary_table(struct node *scan)
{
    const double assumed_rows = 10; /* By the server, for a key of an index that it makes itself. */
    plangate_operator *op = &scan->op;
    bool is_unique =
        op->access == PLANGATE_ACCESS_UNIQUE || text_is_nocase(op->index, "<auto_distinct_key>");
    mysql_facts_of(scan)->rows_for_key = is_unique ? 1 : assumed_rows;
    op->kind = PLANGATE_KIND_MATERIALIZE;
    op->access = PLANGATE_ACCESS_UNKNOWN;
    op->traits &= ~(uint32_t)PLANGATE_VIA_INDEX;
    op->alias = op->table;
    op->table = op->index = NO_TEXT;
}

static bool uses_other_tables(const struct node *node, plangate_text table)
{
    bool uses = mysql_facts_of(node)->uses_other_tables;
    for (uint32_t i = 0; i < node->op.token_count && !uses; i++)
        uses = node->op.tokens[i].type == PLANGATE_TOKEN_EXPRESSION &&
               mysql_names_other_table(node->op.tokens[i].value, table);
    return uses;
}

static const struct node *below_filters(const plangate_plan *plan, const struct node *node)
{
    while (mysql_is_filter(node))
        node = first_input(plan, node);
    return node;
}

/* A nested loop's condition is in the lookup or the filters of its inner side. Only a plain scan
 * can be shown to have none. */
static bool depends_on_outer(const plangate_plan *plan, const struct node *inner)
{
    const struct node *scan = below_filters(plan, inner);
    const struct node *source = first_input(plan, scan);
    plangate_text table = source ? scan->op.alias : scan->op.table;
    if (!table.size || (source && !source->is_kept))
        return true;
    for (uint32_t i = scan->position + 1; i-- > inner->position;)
        if (uses_other_tables(plan->nodes[i], table))
            return true;
    return false;
}

static void note_condition(const plangate_plan *plan, struct node *join)
{
    const struct node *inner = second_input(plan, join);
    bool is_nested = join->op.join_method == PLANGATE_JOIN_NESTED;
    if (!mysql_facts_of(join)->is_unconditional ||
        (join->position && mysql_is_filter(plan->nodes[join->op.parent])) ||
        (is_nested && inner->op.rows > 1 && depends_on_outer(plan, inner)))
        join->op.traits |= PLANGATE_HAS_CONDITION;
}

/* The most that the inputs allow. That is no estimate for a hash join on a condition. */
static double implied_rows(const plangate_plan *plan, const struct node *node)
{
    const struct mysql_facts *facts = mysql_facts_of(node);
    const struct node *input = first_input(plan, node);
    if (facts->returns_one_row)
        return 1;
    if (!input)
        return node->op.kind == PLANGATE_KIND_VALUES ? 0 : NAN;
    if (node->op.kind == PLANGATE_KIND_JOIN) {
        double inner = second_input(plan, node)->op.rows;
        if (node->op.join_type >= PLANGATE_JOIN_SEMI)
            return input->op.rows;
        bool matches_keys = node->op.join_method == PLANGATE_JOIN_HASH && !facts->is_unconditional;
        return matches_keys && input->op.rows > 1 && inner > 1 ? NAN : input->op.rows * inner;
    }
    bool is_lookup = node->op.kind == PLANGATE_KIND_MATERIALIZE && node->op.alias.size &&
                     plangate_operator_token(&node->op, "key");
    return is_lookup ? fmin(input->op.rows, facts->rows_for_key)
                     : input_rows(plan, node, facts->limit);
}

/* The server may count all the rows of a temporary table for each lookup in it. */
static bool overcounts_lookups(const plangate_plan *plan, const struct node *join)
{
    const double beyond_rounding = 2;
    const struct node *inner = second_input(plan, join);
    return join->op.join_method == PLANGATE_JOIN_NESTED && inner->op.rows >= 1 &&
           join->op.rows > beyond_rounding * first_input(plan, join)->op.rows * inner->op.rows &&
           mysql_facts_of(below_filters(plan, inner))->rows_for_key > 0;
}

/* Such a join, a semijoin or an antijoin may print the product of its inputs, and those above it
 * build on that. Returns whether it has changed the figure. */
static bool correct_rows(const plangate_plan *plan, struct node *node)
{
    plangate_operator *op = &node->op;
    const struct node *input = first_input(plan, node);
    if (!input)
        return false;
    double overcount = mysql_facts_of(input)->overcount;
    bool is_join = op->kind == PLANGATE_KIND_JOIN;
    if (is_join)
        overcount *= mysql_facts_of(second_input(plan, node))->overcount;
    bool is_capped =
        is_join && (op->join_type >= PLANGATE_JOIN_SEMI || overcounts_lookups(plan, node));
    if (overcount == 1 && !is_capped)
        return false;
    bool only_shrinks = is_capped || op->kind == PLANGATE_KIND_LIMIT ||
                        op->kind == PLANGATE_KIND_AGGREGATE || op->kind == PLANGATE_KIND_UNION ||
                        op->kind == PLANGATE_KIND_MATERIALIZE;
    double rows = only_shrinks ? implied_rows(plan, node) : op->rows / overcount;
    if (!(rows < op->rows && rows > 0))
        return false;
    mysql_facts_of(node)->overcount = op->rows / rows;
    op->rows = rows;
    return true;
}

static bool has_undercounted_input(const plangate_plan *plan, const struct node *node)
{
    FOR_EACH_CHILD (child, plan, node->position)
        if (mysql_facts_of(plan->nodes[child])->was_undercounted && !is_subplan(plan->nodes[child]))
            return true;
    return false;
}

/* Where its input has no estimate, as a window or a grouping in a temporary table may not, a
 * materialization prints 0 rows, and those above it build on that. */
static void restore_lost_rows(plangate_plan *plan, struct node *node)
{
    plangate_operator *op = &node->op;
    bool is_placeholder = op->kind == PLANGATE_KIND_MATERIALIZE && op->rows == 0 && op->cost == 0;
    if (!is_placeholder && !has_undercounted_input(plan, node))
        return;
    double rows = implied_rows(plan, node);
    if (isnan(rows) && op->kind == PLANGATE_KIND_JOIN) /* It is taken to be on a key of one side. */
        rows = fmax(first_input(plan, node)->op.rows, second_input(plan, node)->op.rows);
    if (rows <= op->rows)
        return;
    mysql_facts_of(node)->was_undercounted = true;
    op->rows = rows;
    op->cost = NAN;
    plan->row_quality = PLANGATE_APPROXIMATE;
}

static void derive_figures(plangate_plan *plan, struct node *node)
{
    plangate_operator *op = &node->op;
    const struct node *input = first_input(plan, node);
    bool is_implied = isnan(op->rows);
    if (is_implied)
        op->rows = implied_rows(plan, node);
    if ((is_implied && !mysql_facts_of(node)->returns_one_row) ||
        (!is_implied && correct_rows(plan, node)))
        plan->row_quality = PLANGATE_APPROXIMATE;
    if (!input)
        return;
    if (is_implied)
        mysql_facts_of(node)->was_undercounted = has_undercounted_input(plan, node);
    else
        restore_lost_rows(plan, node);
    /* A window may print a cost of 0 above its input's. */
    if (isnan(op->cost) || (op->cost == 0 && op->kind != PLANGATE_KIND_LIMIT)) {
        op->cost = 0;
        plan->cost_quality = PLANGATE_APPROXIMATE;
        FOR_EACH_CHILD (child, plan, node->position)
            op->cost += is_subplan(plan->nodes[child]) ? 0 : plan->nodes[child]->op.cost;
    }
    if (op->kind == PLANGATE_KIND_LIMIT)
        node->min_share = fmin(1, (op->rows + mysql_facts_of(node)->offset) / input->op.rows);
    if (mysql_is_filter(node) && input->op.actual_rows >= op->actual_rows)
        op->removed_rows = input->op.actual_rows - op->actual_rows;
}

/* A subquery in a condition runs for each row that is tested, and one in a select list for each
 * that is returned. */
static void derive_subqueries(const plangate_plan *plan, struct node *node)
{
    const struct node *asker = mysql_is_filter(node) ? first_input(plan, node) : node;
    FOR_EACH_CHILD (position, plan, node->position) {
        struct node *child = plan->nodes[position];
        child->is_kept |= child->op.role == PLANGATE_ROLE_INITPLAN;
        if (child->op.role == PLANGATE_ROLE_SUBPLAN)
            child->runs_per_request = asker->op.rows;
        subtract_child_time(node, child);
    }
}

/* Without an index or a histogram, MySQL takes an equality to keep a tenth, and MariaDB all. */
static void tie_to_scan(struct node *scan, const struct node *filter)
{
    const double min_guess = 0.01; /* What is smaller is selective, guessed or not. */
    if (scan->op.kind != PLANGATE_KIND_SCAN)
        return;
    scan->filter = filter;
    scan->has_guessed_filter = filter->op.rows > min_guess * scan->op.rows;
    scan->op.traits |= PLANGATE_FILTERED;
}

static bool check_operator(struct builder *builder, struct node *node)
{
    const plangate_operator *op = &node->op;
    const struct mysql_facts *facts = mysql_facts_of(node);
    bool is_temporary = op->kind == PLANGATE_KIND_SCAN && text_starts_nocase(op->table, "<");
    uint32_t min_inputs = is_temporary && isnan(op->rows) ? 1 : facts->min_inputs;
    if (!check_inputs(builder, node, facts->inputs, min_inputs))
        return false;
    if (is_temporary || (op->kind == PLANGATE_KIND_SCAN && facts->inputs))
        note_temporary_table(node);
    return true;
}

static void interpret_operator(plangate_plan *plan, struct node *node)
{
    plangate_operator *op = &node->op;
    if (op->kind == PLANGATE_KIND_SCAN) /* Its rows come before its filter. */
        node->reads =
            estimate_of(op->access == PLANGATE_ACCESS_UNIQUE ? 1 : op->rows,
                        op->traits & PLANGATE_FILTERED ? PLANGATE_APPROXIMATE : PLANGATE_EXACT);
    derive_figures(plan, node);
    if (is_write(op->kind))
        node->reads = estimate_of(op->rows, PLANGATE_APPROXIMATE);
    if (op->kind == PLANGATE_KIND_JOIN)
        note_condition(plan, node);
    if (mysql_is_filter(node))
        tie_to_scan(first_input(plan, node), node);
    derive_subqueries(plan, node);
}

/* The rows of the one that has the plan of this common table expression. */
static double rows_printed_elsewhere(plangate_plan *plan, const struct node *reader)
{
    const uint32_t max_searched = 1000;
    const uint32_t count = plan->summary.operator_count;
    plangate_text name = reader->op.token_count ? reader->op.tokens[0].value : NO_TEXT;
    name = take_before(&name, " (query plan");
    for (uint32_t i = 0; i < count && count <= max_searched; i++) {
        const struct node *source = plan->nodes[i];
        if (!source->is_kept || !first_input(plan, source) || !source->op.token_count ||
            !text_equal(source->op.tokens[0].value, name))
            continue;
        for (uint32_t below = source->op.end; below-- > i;)
            if (isnan(plan->nodes[below]->op.rows))
                plan->nodes[below]->op.rows = implied_rows(plan, plan->nodes[below]);
        return source->op.rows;
    }
    return NAN;
}

/* A second reader of a common table expression may print no figures for it. Early releases
 * print those of a sorted table on its sort. */
static void fill_from_above(plangate_plan *plan)
{
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        const struct node *parent = plan->nodes[node->op.parent];
        if (!isnan(node->op.rows) || is_subplan(node))
            continue;
        if (node->is_kept && !mysql_facts_of(node)->inputs) {
            node->op.rows = isnan(parent->op.rows) ? rows_printed_elsewhere(plan, node)
                                                   : fmax(1, parent->op.rows);
            plan->row_quality = isnan(parent->op.rows) ? PLANGATE_APPROXIMATE : plan->row_quality;
        } else if ((parent->op.kind == PLANGATE_KIND_SORT || mysql_is_filter(parent)) &&
                   (mysql_is_filter(node) || node->op.kind == PLANGATE_KIND_SCAN)) {
            node->op.rows = parent->op.rows;
            node->op.cost = parent->op.cost;
            plan->row_quality = PLANGATE_APPROXIMATE;
        }
    }
}

bool mysql_interpret(struct builder *builder)
{
    plangate_plan *plan = builder->plan;
    for (uint32_t i = plan->summary.operator_count; i-- > 0;)
        if (!check_operator(builder, plan->nodes[i]))
            return false;
    fill_from_above(plan);
    for (uint32_t i = plan->summary.operator_count; i-- > 0;)
        interpret_operator(plan, plan->nodes[i]);
    mysql_resolve_aliases(plan);
    if (mysql_facts_of(plan->nodes[0])->is_trees_root)
        mysql_note_omissions(plan);
    return true;
}
