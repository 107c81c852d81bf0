/* Checks that the tree is whole, and fills in what the server leaves out or overcounts. */
#include "engines/inputs.h"
#include "engines/mysql/reader.h"

void mysql_set_actuals(struct node *node, double rows, double last_row_ms, double loops)
{
    node->op.actual_requests = loops;
    node->op.actual_rows = rows * loops;
    node->op.own_ms = node->op.actual_ms = last_row_ms * loops;
}

/* What the operators below it have made is no table, although it has a name like one. */
static void note_temporary_table(struct node *scan)
{
    plangate_operator *op = &scan->op;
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

/* A nested loop's condition is in the lookup or the filters of its inner side. Only a plain scan
 * can be shown to have none. */
static bool depends_on_outer(const plangate_plan *plan, const struct node *inner)
{
    const struct node *scan = inner;
    while (mysql_is_filter(scan))
        scan = first_input(plan, scan);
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

/* The most that the inputs allow. */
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
        return node->op.join_method == PLANGATE_JOIN_HASH && !facts->is_unconditional
                   ? fmax(input->op.rows, inner)
                   : input->op.rows * inner;
    }
    double rows = input_rows(plan, node, facts->limit);
    if (node->op.kind == PLANGATE_KIND_MATERIALIZE && node->op.alias.size &&
        plangate_operator_token(&node->op, "key"))
        return fmin(rows, 1);
    return rows;
}

/* A semijoin or an antijoin may print the product of its inputs, and those above it build on that.
 * Returns whether it has changed the figure. */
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
    bool is_semijoin = is_join && op->join_type >= PLANGATE_JOIN_SEMI;
    if (overcount == 1 && !is_semijoin)
        return false;
    bool only_shrinks = is_semijoin || op->kind == PLANGATE_KIND_LIMIT ||
                        op->kind == PLANGATE_KIND_AGGREGATE || op->kind == PLANGATE_KIND_UNION ||
                        op->kind == PLANGATE_KIND_MATERIALIZE;
    double rows = only_shrinks ? implied_rows(plan, node) : op->rows / overcount;
    if (!(rows < op->rows && rows > 0))
        return false;
    mysql_facts_of(node)->overcount = op->rows / rows;
    op->rows = rows;
    return true;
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
    const double least_guess = 0.01; /* What is smaller is selective, guessed or not. */
    if (scan->op.kind != PLANGATE_KIND_SCAN)
        return;
    scan->filter = filter;
    scan->has_guessed_filter = filter->op.rows > least_guess * scan->op.rows;
    scan->op.traits |= PLANGATE_FILTERED;
}

static bool interpret_operator(struct builder *builder, struct node *node)
{
    plangate_plan *plan = builder->plan;
    plangate_operator *op = &node->op;
    const struct mysql_facts *facts = mysql_facts_of(node);
    bool is_temporary = op->kind == PLANGATE_KIND_SCAN && text_starts_nocase(op->table, "<");
    uint32_t min_inputs = is_temporary && isnan(op->rows) ? 1 : facts->min_inputs;
    if (!check_inputs(builder, node, facts->inputs, min_inputs))
        return false;
    if (is_temporary || (op->kind == PLANGATE_KIND_SCAN && facts->inputs))
        note_temporary_table(node);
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
    return true;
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
            node->op.rows = fmax(1, parent->op.rows);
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
    fill_from_above(plan);
    for (uint32_t i = plan->summary.operator_count; i-- > 0;)
        if (!interpret_operator(builder, plan->nodes[i]))
            return false;
    mysql_resolve_aliases(plan);
    return true;
}
