/* What the rows read, how often they run, and the figures that the table leaves blank. */
#include "base/number.h"
#include "engines/aliases.h"
#include "engines/binds.h"
#include "engines/inputs.h"
#include "engines/oracle/reader.h"
#include "engines/phrases.h"

/* A full scan reads about this many rows, or more, for each unit of its cost. */
#define ROWS_FOR_COST 100

/* "(ROWNUM<=10)" or "(ROW_NUMBER() OVER (...)<=10)". NAN where it is a bind variable. */
static double limit_in(plangate_text predicate)
{
    const char *sign = text_last(predicate, "<");
    plangate_text rest = sign ? text_between(sign + 1, text_end(predicate)) : NO_TEXT;
    bool is_included = text_take_nocase(&rest, "=");
    return fmax(0, number_take(&rest) - !is_included) + (text_is_nocase(rest, ")") ? 0 : NAN);
}

/* An outer query's value is printed as :B1. A parallel scan's share of blocks is no predicate. */
static void read_predicates(struct node *node, bool has_section)
{
    plangate_operator *op = &node->op;
    struct oracle_facts *facts = oracle_facts_of(node);
    bool is_filtered = facts->is_starred && !has_section && op->kind != PLANGATE_KIND_JOIN &&
                       (op->access == PLANGATE_ACCESS_FULL || !(op->traits & PLANGATE_VIA_INDEX));
    for (uint32_t i = 0; i < op->token_count && facts->has_predicate; i++) {
        const plangate_token *token = &op->tokens[i];
        if (token->type != PLANGATE_TOKEN_EXPRESSION)
            continue;
        facts->uses_outer_value |= has_numbered_bind(&oracle_engine.sql, token->value, ":B");
        if (op->kind == PLANGATE_KIND_JOIN && !op->condition.size)
            op->condition = token->value;
        else if (op->kind == PLANGATE_KIND_LIMIT)
            facts->limit = limit_in(token->value);
        else
            is_filtered |= text_is_nocase(token->key, "filter");
    }
    op->traits |= is_filtered ? PLANGATE_FILTERED : 0;
    facts->is_restricted |=
        facts->is_starred || (op->traits & PLANGATE_FILTERED) ||
        (op->kind == PLANGATE_KIND_SCAN && op->access != PLANGATE_ACCESS_FULL) ||
        (op->traits & PLANGATE_HIDES_WORK) || op->kind == PLANGATE_KIND_ROUTINE;
}

/* Looks through iterators and bitmap operators, to the first index. */
static struct node *index_under(const plangate_plan *plan, struct node *node)
{
    const int deepest = 8;
    for (int i = 0; node && node->op.kind == PLANGATE_KIND_OTHER && i < deepest; i++)
        node = first_input(plan, node);
    return node && (node->op.traits & PLANGATE_VIA_INDEX) ? node : NULL;
}

static void join_to_index(const plangate_plan *plan, struct node *fetch, struct node *source)
{
    struct node *index = index_under(plan, source);
    fetch->reads = estimate_of(fmax(source->op.rows, fetch->op.rows), PLANGATE_APPROXIMATE);
    if (!index)
        return;
    bool is_whole = index->op.access == PLANGATE_ACCESS_FULL;
    fetch->op.index = index->op.index;
    fetch->op.access = is_whole ? PLANGATE_ACCESS_FULL_INDEX : index->op.access;
    if (is_whole && index->reads.quality == PLANGATE_AT_LEAST)
        fetch->reads.quality = PLANGATE_AT_LEAST;
    for (uint32_t i = index->position; i < source->op.end; i = plan->nodes[i]->op.end) {
        plangate_operator *op = &plan->nodes[i]->op;
        if (op->traits & PLANGATE_VIA_INDEX) {
            op->traits |= PLANGATE_FEEDS_FETCH;
            op->table = fetch->op.table;
        }
    }
}

static bool is_nested_loop(const struct node *node)
{
    return node && node->op.join_method == PLANGATE_JOIN_NESTED;
}

/* Oracle may join to an index, and fetch from its table above that join: either in a second nested
 * loop, or as the join's parent. */
static void read_fetch(const plangate_plan *plan, struct node *fetch)
{
    struct node *input = first_input(plan, fetch);
    if (!is_nested_loop(input)) {
        if (input)
            join_to_index(plan, fetch, input);
        return;
    }
    join_to_index(plan, fetch, plan_child(plan, input->position, PLANGATE_ROLE_INNER));
    fetch->op.rows = input->op.rows;
    fetch->reads.value =
        fmax(input->op.rows, fetch->reads.value * first_input(plan, input)->op.rows);
}

static void merge_stacked_loops(const plangate_plan *plan, struct node *upper)
{
    struct node *lower = first_input(plan, upper);
    struct node *fetch = second_input(plan, upper);
    if (!is_nested_loop(lower) || !(fetch->op.traits & PLANGATE_FETCHES) ||
        first_input(plan, fetch))
        return;
    join_to_index(plan, fetch, plan_child(plan, lower->position, PLANGATE_ROLE_INNER));
    fetch->runs_per_request = first_input(plan, lower)->op.rows;
    fetch->op.role = lower->op.role = PLANGATE_ROLE_INPUT;
    upper->op.kind = PLANGATE_KIND_OTHER;
    upper->op.join_method = PLANGATE_JOIN_NO_METHOD;
    if (isnan(upper->op.rows))
        upper->op.rows = lower->op.rows;
}

/* The most that the inputs allow. Where they set no bound, and the optimizer's figure shows nowhere
 * above, the rows are unknown. */
static double implied_rows(const plangate_plan *plan, const struct node *node)
{
    const plangate_operator *op = &node->op;
    const struct oracle_facts *facts = oracle_facts_of(node);
    const struct node *input = first_input(plan, node);
    bool is_join = op->kind == PLANGATE_KIND_JOIN;
    if (facts->returns_one_row)
        return 1;
    if (is_nested_loop(node) || (op->traits & PLANGATE_PRODUCT))
        return input->op.rows * second_input(plan, node)->op.rows;
    if ((facts->makes_rows || (is_join && op->join_type < PLANGATE_JOIN_SEMI)) &&
        !facts->has_estimate_above)
        return NAN;
    if (!input)
        return op->kind == PLANGATE_KIND_SCAN || (op->traits & PLANGATE_HIDES_WORK) ? NAN : 1;
    return input_rows(plan, node, facts->limit);
}

static void note_estimate_above(const plangate_plan *plan, const struct node *node)
{
    const struct node *parent = plan->nodes[node->op.parent];
    const struct oracle_facts *above = oracle_facts_of(parent);
    oracle_facts_of(node)->has_estimate_above =
        !above->returns_one_row && !is_subplan(node) &&
        (above->has_estimate_above || !isnan(parent->op.rows));
}

/* Under a stop key, a view has the rows that are needed, but what it only passes on may print all
 * those of its table. */
static void cap_below_stop_key(const plangate_plan *plan, const struct node *limit)
{
    struct node *node = first_input(plan, limit);
    if (!node || !text_is_nocase(node->op.name, "view"))
        return;
    for (struct node *input;
         !oracle_facts_of(node)->is_starred && (input = first_input(plan, node)); node = input) {
        bool passes_on = input->op.kind == PLANGATE_KIND_SCAN ||
                         text_starts_nocase(input->op.name, "partition ");
        if (!passes_on || !(input->op.rows > node->op.rows))
            return;
        input->op.rows = node->op.rows;
    }
}

/* The index scans below a bitmap operator have no figure of their own. */
static void fill_bitmaps(const plangate_plan *plan, const struct node *node)
{
    FOR_EACH_CHILD (position, plan, node->position) {
        struct node *child = plan->nodes[position];
        if (isnan(child->op.rows) && !is_subplan(child) &&
            (text_starts_nocase(node->op.name, "bitmap") || (node->op.traits & PLANGATE_FETCHES)))
            child->op.rows = is_nested_loop(child) ? NAN : node->op.rows;
    }
}

static void read_scan(const plangate_plan *plan, struct node *scan)
{
    plangate_operator *op = &scan->op;
    bool is_filtered = op->traits & PLANGATE_FILTERED;
    bool is_full = op->access == PLANGATE_ACCESS_FULL;
    scan->reads = estimate_of(op->rows, !is_filtered ? PLANGATE_EXACT
                                        : is_full    ? PLANGATE_AT_LEAST
                                                     : PLANGATE_APPROXIMATE);
    scan->likely_reads = is_full && op->cost > 0 ? op->cost * ROWS_FOR_COST : 0;
    if (op->traits & PLANGATE_FETCHES)
        read_fetch(plan, scan);
}

/* A subquery without an outer value runs once. Any other may run for each row. */
static void derive_children(const struct oracle_reader *reader, struct node *node)
{
    const plangate_plan *plan = reader->builder->plan;
    struct oracle_facts *facts = oracle_facts_of(node);
    const struct node *input = first_input(plan, node);
    FOR_EACH_CHILD (position, plan, node->position) {
        struct node *child = plan->nodes[position];
        const struct oracle_facts *below = oracle_facts_of(child);
        if (child->op.role == PLANGATE_ROLE_SUBPLAN &&
            (isnan(child->op.actual_requests) ? reader->has_predicates && !below->uses_outer_value
                                              : child->op.actual_requests == 1))
            child->op.role = PLANGATE_ROLE_INITPLAN;
        child->is_kept = child->op.role >= PLANGATE_ROLE_INITPLAN;
        if (child->op.role == PLANGATE_ROLE_SUBPLAN)
            child->runs_per_request = (input ? input : node)->op.rows;
        if (child->op.role == PLANGATE_ROLE_CTE && child->op.kind == PLANGATE_KIND_INSERT) {
            child->op.kind = PLANGATE_KIND_MATERIALIZE;
            child->reads = UNKNOWN_ESTIMATE;
        }
        facts->uses_outer_value |= below->uses_outer_value;
        facts->is_restricted |= below->is_restricted;
        subtract_child_time(node, child);
    }
}

/* Only an inner side of whole tables, in a plan that stars or lists its predicates, shows a
 * product. */
static void read_join(const plangate_plan *plan, struct node *join, bool shows_predicates)
{
    const struct node *inner = plan_child(plan, join->position, PLANGATE_ROLE_INNER);
    if (!(join->op.traits & PLANGATE_PRODUCT) &&
        (!is_nested_loop(join) || !shows_predicates || oracle_facts_of(join)->is_starred ||
         oracle_facts_of(inner)->is_restricted))
        join->op.traits |= PLANGATE_HAS_CONDITION;
    if (is_nested_loop(join))
        merge_stacked_loops(plan, join);
}

static bool read_exchange(const struct oracle_reader *reader, struct node *node)
{
    struct builder *builder = reader->builder;
    plangate_operator *op = &node->op;
    if (node->opens == PLANGATE_FRAGMENT_PARALLEL) {
        op->senders = oracle_facts_of(node)->is_serial ? 1 : reader->degree;
        op->receivers = text_starts_nocase(op->name, "px send qc") ? 1 : reader->degree;
        return true;
    }
    const plangate_token *sql = plangate_operator_token(op, "remote sql");
    if (!build_remote(builder, node))
        return false;
    node->remote->server = oracle_facts_of(node)->instance;
    node->remote->statement = sql ? sql->value : NO_TEXT;
    build_cancel_reason(builder, PLANGATE_MAYBE_CANCELLABLE,
                        "the plan does not say what is behind its database link");
    return true;
}

/* A cursor's first rows have neither a time nor, in some formats, a cost. */
static void read_whole_plan(const struct oracle_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    const struct node *node = plan->nodes[0];
    while (node && isnan(oracle_facts_of(node)->seconds))
        node = first_input(plan, node);
    if (node) {
        const struct oracle_facts *facts = oracle_facts_of(node);
        plan->seconds = estimate_of(facts->seconds, PLANGATE_APPROXIMATE);
        plan->cpu_seconds =
            estimate_of(facts->seconds * facts->cpu_percent / 100, PLANGATE_APPROXIMATE);
    }
    /* However many fragments there are, two sets of servers run them. */
    plan->max_instances = 2 * reader->degree;
}

/* Predicates name a table by its alias, which the table leaves out. Only findings on large scans
 * ask for it. */
static void find_aliases(const plangate_plan *plan)
{
    const double large = 500;
    struct references list;
    bool has_searched = false;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *scan = plan->nodes[i];
        if (scan->op.access != PLANGATE_ACCESS_FULL ||
            fmax(scan->op.rows, scan->likely_reads) < large)
            continue;
        if (!has_searched)
            find_references(&list, plan);
        has_searched = true;
        plangate_text alias = alias_for(&list, scan->op.table);
        scan->op.alias = text_equal_nocase(alias, scan->op.table) ? NO_TEXT : alias;
    }
}

bool oracle_interpret(struct builder *builder)
{
    const struct oracle_reader *reader = builder->facts;
    plangate_plan *plan = builder->plan;
    uint32_t count = plan->summary.operator_count;
    bool has_rows = false;
    bool has_stars = false;
    for (uint32_t i = 0; i < count; i++) {
        has_rows |= !isnan(plan->nodes[i]->op.rows);
        has_stars |= oracle_facts_of(plan->nodes[i])->is_starred;
        if (plan->nodes[i]->op.kind == PLANGATE_KIND_LIMIT)
            cap_below_stop_key(plan, plan->nodes[i]);
        fill_bitmaps(plan, plan->nodes[i]);
        if (i)
            note_estimate_above(plan, plan->nodes[i]);
    }
    /* A format without predicates has no stars either. */
    bool is_described = has_stars || !text_contains_nocase(plan->summary.statement, "where");
    for (uint32_t i = count; i-- > 0;) {
        struct node *node = plan->nodes[i];
        plangate_operator *op = &node->op;
        op->id = oracle_facts_of(node)->id;
        node->described = is_described;
        op->traits |= !is_described && op->access == PLANGATE_ACCESS_FULL ? PLANGATE_FILTERED : 0;
        read_predicates(node, reader->has_predicates);
        if (op->kind == PLANGATE_KIND_JOIN)
            read_join(plan, node, has_stars || reader->has_predicates);
        if (isnan(op->rows) && has_rows) {
            op->rows = implied_rows(plan, node);
            plan->row_quality = PLANGATE_APPROXIMATE;
        }
        if (isnan(op->cost) && first_input(plan, node))
            op->cost = first_input(plan, node)->op.cost;
        if (op->kind == PLANGATE_KIND_SCAN)
            read_scan(plan, node);
        if (is_write(op->kind))
            node->reads = estimate_of(op->rows, PLANGATE_APPROXIMATE);
        if (node->opens && !read_exchange(reader, node))
            return false;
        derive_children(reader, node);
    }
    /* Its notes come last, so they may have been lost with its predicates or its trailer. */
    bool is_cut = (has_stars && !reader->has_predicates) || !builder->piece->origin.is_closed;
    if (is_cut && !reader->has_notes && plan->missing_statistics.value == 0)
        plan->missing_statistics = UNKNOWN_ESTIMATE;
    plan->row_quality = has_rows ? plan->row_quality : PLANGATE_UNKNOWN;
    read_whole_plan(reader);
    find_aliases(plan);
    return builder->status == PLANGATE_OK;
}
