/* Checks on statements that want only a few rows. */
#include "findings/evidence.h"
#include "findings/search.h"
#include "findings/windows.h"

/* The row limit that takes this node's rows as they come, or NULL. */
static const struct node *limit_above(const plangate_plan *plan, const struct node *node,
                                      bool past_joins)
{
    for (int i = 0; i <= 2 * MAX_WRAPPERS && node->position && !is_subplan(node); i++) {
        node = parent_of(plan, node);
        if (node->op.kind == PLANGATE_KIND_LIMIT)
            return node;
        if (node->op.kind == PLANGATE_KIND_JOIN ? !past_joins : !passes_rows_on(node))
            break;
    }
    return NULL;
}

/* For each of its requests. */
static double rows_skipped(const plangate_plan *plan, const struct node *limit)
{
    const struct node *input = first_input(plan, limit);
    if (!input)
        return 0;
    if (has_run(plan, limit) && has_run(plan, input))
        return (input->op.actual_rows - limit->op.actual_rows) / fmax(1, runs_of(plan, limit));
    return fmax(limit->min_share * input->op.rows, limit->op.rows) - limit->op.rows;
}

static plangate_result large_offset(const struct target *target)
{
    /* Costs have two decimals, so an offset that comes from them may fall a little short. */
    double skipped = rows_skipped(target->plan, target->node);
    bool is_measured = has_run(target->plan, target->node);
    skipped = is_measured ? skipped : round(skipped / 100) * 100;
    double returned =
        rows_of(target->plan, target->node).value / fmax(1, runs_of(target->plan, target->node));
    return CONCLUDE(target, figure_reaches(skipped, SOME_ROWS),
                    "it reads and skips %s%s to return %s", is_measured ? "" : "about ",
                    ROWS(skipped), FIGURE(round(returned)));
}

static plangate_text order_of(const plangate_plan *plan, const plangate_operator *sort)
{
    for (uint32_t i = 0; i < sort->token_count; i++)
        if (clause_of(plan, &sort->tokens[i]) == CLAUSE_ORDER)
            return sort->tokens[i].value;
    return NO_TEXT;
}

static bool propose_ordered_index(const struct target *target, const plangate_operator *scan,
                                  plangate_text order)
{
    struct predicates predicates;
    struct index_design design;
    predicates.count = 0;
    add_predicates(&predicates, target->plan, scan, CLAUSE_KEY | CLAUSE_FILTER, scan);
    if (!design_for_order(&design, &predicates, target->plan, scan, order))
        return false;
    propose_index(target, scan, &design);
    return true;
}

/* Groups and windows must be complete before they can be ordered. */
static bool sorts_results(const plangate_plan *plan, const struct node *sort)
{
    const struct node *node = first_input(plan, sort);
    for (int i = 0; node && i < MAX_WRAPPERS && passes_rows_on(node); i++)
        node = first_input(plan, node);
    return node &&
           (node->op.kind == PLANGATE_KIND_AGGREGATE || (node->op.traits & PLANGATE_WINDOW));
}

static plangate_result sort_for_few_rows(const struct target *target)
{
    const uint32_t furthest = 32;
    const plangate_plan *plan = target->plan;
    const struct node *input = first_input(plan, target->node);
    const struct node *limit = limit_above(plan, target->node, false);
    if (!input || !limit || !(target->op->traits & PLANGATE_BLOCKING) ||
        sorts_results(plan, target->node))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate rows = rows_of(plan, input);
    double returned = rows_of(plan, limit).value;
    double wanted = returned + rows_skipped(plan, limit) * runs_of(plan, limit);
    plangate_result result =
        CONCLUDE(target, result_and(reaches(rows, SOME_ROWS), reaches(rows, 100 * wanted)),
                 "it sorts %s to return %s", ROWS(rows.value), FIGURE(round(returned)));
    if (result != PLANGATE_RESULT_TRUE)
        return result;
    plangate_text order = order_of(plan, target->op);
    if (target->finding)
        name_columns(target, "; the order is by ", order);
    for (uint32_t i = input->position;
         target->remedy && i < input->op.end && i < input->position + furthest; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if (op->kind == PLANGATE_KIND_SCAN && !plan->nodes[i]->remote &&
            propose_ordered_index(target, op, order))
            break;
    }
    return result;
}

/* The filter or the row limit that first thins out a window's rows, or NULL. */
static const struct node *window_reader(const plangate_plan *plan, const struct node *node)
{
    for (int i = 0; i < MAX_WRAPPERS && node->position && !is_subplan(node); i++) {
        node = parent_of(plan, node);
        if (node->op.kind == PLANGATE_KIND_LIMIT ||
            (node->op.kind == PLANGATE_KIND_OTHER && (node->op.traits & PLANGATE_FILTERED)))
            return node;
        if (!passes_rows_on(node))
            break;
    }
    return NULL;
}

/* A filter on a row's rank may be done by the window itself, and then shows in no estimate. */
static bool filters_by_rank(const struct target *target)
{
    for (uint32_t i = 0; i < target->op->token_count; i++)
        if (clause_of(target->plan, &target->op->tokens[i]) == CLAUSE_FILTER)
            return true;
    return false;
}

static plangate_result window_for_few_rows(const struct target *target)
{
    const plangate_plan *plan = target->plan;
    const struct node *input = first_input(plan, target->node);
    if (!(target->op->traits & PLANGATE_WINDOW) || !input)
        return PLANGATE_RESULT_FALSE;
    const struct node *sort = input;
    if (sort->op.kind == PLANGATE_KIND_EXCHANGE && first_input(plan, sort))
        sort = first_input(plan, sort);
    bool is_sorted = sort->op.kind == PLANGATE_KIND_SORT && first_input(plan, sort);
    plangate_estimate rows = rows_of(plan, is_sorted ? first_input(plan, sort) : input);
    if (defeats_limit(plan, target->node)) {
        if (!has_run(plan, input) && !is_sorted)
            rows.value /= input->share;
        if (target->remedy)
            target->remedy->advice = "a window over all rows defeats the row limit; get the total "
                                     "from a statement of its own, or do without it";
    }
    plangate_result result = reaches(rows, SOME_ROWS);
    const struct node *reader = result ? window_reader(plan, target->node) : NULL;
    double kept = rows_of(plan, reader ? reader : target->node).value;
    if (result && !(rows.value >= 100 * kept) && !has_run(plan, target->node) &&
        filters_by_rank(target))
        result = CONCLUDE(target, result, "it ranks %s to keep only the first", ROWS(rows.value));
    else
        result = CONCLUDE(target, result_and(result, reaches(rows, 100 * kept)),
                          "it reads %s, of which %s %s kept", ROWS(rows.value), FIGURE(round(kept)),
                          round(kept) == 1 ? "is" : "are");
    if (result == PLANGATE_RESULT_TRUE && target->finding && is_sorted)
        name_columns(target, "; the order is by ", order_of(plan, &sort->op));
    return result;
}

/* An index scan does not print its order. This finds the keys of the statement's last ORDER BY. */
static plangate_text stated_order(const plangate_plan *plan)
{
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    plangate_text order = NO_TEXT;
    const char *start = NULL;
    for (plangate_text sql = searchable_statement(plan); sql.size;) {
        plangate_text word = sql_take(&lexer, &sql).text;
        plangate_text rest = text_trim_start(sql);
        if (text_is_nocase(word, "order") && text_take_keyword(&rest, "by")) {
            start = rest.data;
        } else if (start && (text_is_nocase(word, "limit") || text_is_nocase(word, "offset") ||
                             text_is_nocase(word, "fetch"))) {
            order = text_between(start, word.data);
            start = NULL;
        }
    }
    return order;
}

/* The planner takes the rows that pass to be spread evenly, and so expects to stop early. */
static plangate_result limit_gamble(const struct target *target)
{
    const plangate_plan *plan = target->plan;
    const struct node *node = target->node;
    const plangate_operator *op = target->op;
    if (!(op->traits & PLANGATE_FILTERED) || (op->traits & PLANGATE_FETCHES) ||
        !(node->share < 1) || node->remote || !limit_above(plan, node, true))
        return PLANGATE_RESULT_FALSE;
    double all = fmax(node->likely_reads, node->reads.value);
    plangate_result result =
        has_run(plan, node)
            ? CONCLUDE(target, result_of(op->removed_rows >= fmax(SOME_ROWS, 9 * op->actual_rows)),
                       "it was to stop early, but discarded %s to find %s", ROWS(op->removed_rows),
                       FIGURE(round(op->actual_rows)))
            : CONCLUDE(target,
                       result_of(reads_all_rows(op) && all >= fmax(MANY_ROWS, 20 * op->rows)),
                       "it expects to stop early, and costs %s if matches are rare or come last",
                       FIGURE(round(op->cost)));
    if (result != PLANGATE_RESULT_TRUE || (!target->finding && !target->remedy))
        return result;
    struct predicates predicates;
    struct index_design design;
    predicates.count = 0;
    add_predicates(&predicates, plan, op, CLAUSE_KEY | CLAUSE_FILTER, op);
    if (target->finding && names_columns(&predicates)) {
        struct phrase words = evidence_of(target);
        phrase_add(&words, "; it filters ");
        add_searched_columns(&words, table_name(op), &predicates);
    }
    if (!design_for_search(&design, &predicates))
        return result;
    bool keeps_order = (op->traits & PLANGATE_VIA_INDEX) && design.keys[0].form < FORM_LIST;
    if (!keeps_order || !propose_ordered_index(target, op, stated_order(plan)))
        propose_index(target, op, &design);
    return result;
}

// clang-format off
const struct check limit_checks[] = {
    {{"large-offset", PLANGATE_WARNING, "An OFFSET skips many rows",
      "page by the last key that was seen, as in WHERE id > ? ORDER BY id"},
     KIND_BIT(LIMIT), large_offset},
    {{"sort-for-few-rows", PLANGATE_NOTE, "Everything is sorted for a few rows",
      "an index in that order lets the scan stop early"},
     KIND_BIT(SORT), sort_for_few_rows},
    {{"window-for-few-rows", PLANGATE_NOTE, "A window reads everything for a few rows",
      "fetch each group's first rows with a lateral subquery that has a row limit and an index"},
     KIND_BIT(OTHER), window_for_few_rows},
    {{"limit-gamble", PLANGATE_NOTE, "A row limit gambles on a filter",
      "index the filtered columns, and then those of the order"},
     KIND_BIT(SCAN), limit_gamble},
    {{0}, 0, NULL},
};
// clang-format on
