#include "findings/search.h"

#include "findings/evidence.h"

static bool has_subquery_test(const plangate_plan *plan, plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    while (sql.size) {
        plangate_text word = sql_take(&lexer, &sql).text;
        if (text_is_nocase(word, "in") || text_is_nocase(word, "exists") ||
            text_is_nocase(word, "any"))
            return true;
    }
    return false;
}

/* A planner may group the rows of IN or EXISTS to join them. With an index it would have no need
 * to. Any other grouping that the statement does not ask for is a view's. */
static bool removes_duplicates(const plangate_plan *plan, const struct node *node)
{
    plangate_text statement = searchable_statement(plan);
    return node->op.kind == PLANGATE_KIND_AGGREGATE && node->op.rows > 1 &&
           has_subquery_test(plan, statement) && !text_contains_nocase(statement, "group") &&
           !text_contains_nocase(statement, "distinct");
}

/* A join that needs few of a table's rows reads them all if no index leads to them. */
static void find_selective_join(struct search *search, const struct target *target)
{
    const plangate_plan *plan = target->plan;
    const struct node *side = after_filter(target->node);
    const struct node *join = parent_of(plan, side);
    for (int i = 0; i < MAX_WRAPPERS && join && !is_subplan(side) &&
                    (passes_rows_on(join) || removes_duplicates(plan, join));
         i++) {
        side = join;
        join = parent_of(plan, side);
    }
    if (!join || join->op.kind != PLANGATE_KIND_JOIN || is_subplan(side))
        return;
    const struct node *other = plan_child(
        plan, join->position,
        side->op.role == PLANGATE_ROLE_INNER ? PLANGATE_ROLE_OUTER : PLANGATE_ROLE_INNER);
    double needed = other ? fmax(rows_of(plan, other).value, rows_of(plan, join).value) : NAN;
    if (needed * VERY_WASTEFUL <= search->kept) {
        search->kept = rows_of(plan, join).value;
        search->join = join;
    }
}

struct search search_of(const struct target *target)
{
    const struct node *node = target->node;
    const plangate_operator *op = target->op;
    plangate_estimate reads = reads_of(target->plan, node);
    struct search search = {.read = reads.value,
                            .kept = rows_of(target->plan, after_filter(node)).value};
    double guess = node->likely_reads * op->requests * node->copies * node->share;
    if (reads.quality >= PLANGATE_AT_LEAST && reads_all_rows(op) && guess > search.read) {
        search.read = guess;
        search.is_guess = true;
    }
    if (op->access == PLANGATE_ACCESS_FULL && search.kept >= SOME_ROWS)
        find_selective_join(&search, target);
    search.lacks_statistics = node->has_guessed_filter && reads_all_rows(op) && !search.join &&
                              !has_run(target->plan, node);
    search.kept = search.lacks_statistics ? 0 : search.kept;
    return search;
}

void list_search_predicates(struct predicates *predicates, const struct target *target,
                            struct search search)
{
    predicates->count = 0;
    if (search.join)
        add_predicates(predicates, target->plan, &search.join->op, CLAUSE_JOIN, target->op);
    add_predicates(predicates, target->plan, target->op, CLAUSE_KEY | CLAUSE_FILTER, target->op);
}

bool is_selective(struct search search, const struct predicates *predicates)
{
    for (uint32_t i = 0; i < predicates->count && search.lacks_statistics; i++) {
        enum predicate_form form = predicates->items[i].form;
        if (form == FORM_EQUALITY || form == FORM_LIST || form == FORM_PREFIX)
            return true;
    }
    return !search.lacks_statistics;
}

enum cause cause_in(const struct predicate *predicate)
{
    if (predicate->clause == CLAUSE_KEY)
        return CAUSE_NONE;
    if (predicate->form == FORM_WILDCARD)
        return CAUSE_WILDCARD;
    if (predicate->form == FORM_DISJUNCTION)
        return CAUSE_DISJUNCTION;
    return predicate->wrapper.size && predicate->form <= FORM_PREFIX ? CAUSE_WRAPPER : CAUSE_NONE;
}

const struct predicate *find_cause(const struct predicates *predicates, enum cause wanted)
{
    for (uint32_t i = 0; i < predicates->count; i++) {
        enum cause cause = cause_in(&predicates->items[i]);
        if (cause && (!wanted || cause == wanted))
            return &predicates->items[i];
    }
    return NULL;
}

void propose_index(const struct target *target, const plangate_operator *scan,
                   const struct index_design *design)
{
    if (!target->remedy || !scan->table.size || (scan->traits & PLANGATE_NAME_CUT) ||
        !has_indexes(target->plan))
        return;
    struct phrase sql = phrase_in(target->remedy->fix, sizeof target->remedy->fix);
    if (!target->plan->engine->predicates->write_index(target->plan, scan, design, &sql) ||
        sql.is_altered)
        target->remedy->fix[0] = '\0';
}

void propose_search_index(const struct target *target, struct predicates *predicates)
{
    struct index_design design;
    if (!target->remedy || !design_for_search(&design, predicates))
        return;
    propose_index(target, target->op, &design);
    if (target->remedy->fix[0])
        return;
    for (uint32_t i = 0; i < predicates->count; i++)
        if (predicates->items[i].wrapper.size)
            predicates->items[i].form = FORM_OTHER;
    if (design_for_search(&design, predicates) && design.keys[0].form == FORM_EQUALITY)
        propose_index(target, target->op, &design);
}

bool names_columns(const struct predicates *predicates)
{
    for (uint32_t i = 0; i < predicates->count; i++)
        if (predicates->items[i].clause != CLAUSE_KEY && predicates->items[i].column.size)
            return !has_unknown_predicates(predicates);
    return false;
}

plangate_result explain_search(const struct target *target, plangate_result result)
{
    static const char *const advice[] = {NULL, UNWRAP, ANCHOR, SPLIT};
    if (result != PLANGATE_RESULT_TRUE || (!target->finding && !target->remedy) ||
        target->op->kind != PLANGATE_KIND_SCAN)
        return result;
    if (!has_indexes(target->plan)) {
        if (target->remedy)
            target->remedy->advice =
                "if few of its rows are needed, partition or sort the table by "
                "the columns that it is searched by";
        return result;
    }
    struct search search = search_of(target);
    struct predicates predicates;
    list_search_predicates(&predicates, target, search);
    bool would_gain = search.read >= WASTEFUL * search.kept && is_selective(search, &predicates);
    const struct predicate *cause = would_gain ? find_cause(&predicates, CAUSE_NONE) : NULL;
    if (target->finding && names_columns(&predicates)) {
        struct phrase words = evidence_of(target);
        plangate_text table = table_name(target->op);
        phrase_add(&words, cause         ? "; "
                           : search.join ? "; no index is used to join "
                                         : "; no index is used to search ");
        if (cause)
            describe_cause(&words, target->op, cause);
        else
            add_searched_columns(&words, table.size ? table : target->op->index, &predicates);
    }
    if (target->remedy && would_gain && !target->node->remote) {
        target->remedy->advice = cause ? advice[cause_in(cause)] : NULL;
        propose_search_index(target, &predicates);
    }
    return result;
}
