#include "findings/search.h"

#include "plan/names.h"

/* A planner may group the rows of IN or EXISTS to join them. With an index it would have no need
 * to. */
static bool removes_duplicates(const plangate_plan *plan, const struct node *node)
{
    plangate_text statement = text_head(plan->summary.statement, LONGEST_SEARCHED_SQL);
    return node->op.kind == PLANGATE_KIND_AGGREGATE && node->op.rows > 1 && statement.size &&
           !text_contains_nocase(statement, "group") &&
           !text_contains_nocase(statement, "distinct");
}

/* A join that needs few of a table's rows reads them all if no index leads to them. */
static void find_selective_join(struct search *search, const struct probe *probe)
{
    const plangate_plan *plan = probe->plan;
    const struct node *side = after_filter(probe->node);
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

struct search search_of(const struct probe *probe)
{
    const struct node *node = probe->node;
    const plangate_operator *op = probe->op;
    plangate_estimate reads = reads_of(probe->plan, node);
    struct search search = {.read = reads.value,
                            .kept = rows_of(probe->plan, after_filter(node)).value};
    double guess = node->likely_reads * op->requests * node->copies * node->share;
    if (reads.quality >= PLANGATE_AT_LEAST && reads_all_rows(op) && guess > search.read) {
        search.read = guess;
        search.is_guess = true;
    }
    if (op->access == PLANGATE_ACCESS_FULL && search.kept >= SOME_ROWS)
        find_selective_join(&search, probe);
    search.is_blind = node->has_guessed_filter && reads_all_rows(op) && !search.join &&
                      !has_run(probe->plan, node);
    search.kept = search.is_blind ? 0 : search.kept;
    return search;
}

void list_search_predicates(struct predicates *predicates, const struct probe *probe,
                            struct search search)
{
    predicates->count = 0;
    if (search.join)
        add_predicates(predicates, probe->plan, &search.join->op, CLAUSE_JOIN, probe->op);
    add_predicates(predicates, probe->plan, probe->op, CLAUSE_KEY | CLAUSE_FILTER, probe->op);
}

bool is_selective(struct search search, const struct predicates *predicates)
{
    for (uint32_t i = 0; i < predicates->count && search.is_blind; i++) {
        enum predicate_form form = predicates->items[i].form;
        if (form == FORM_EQUALITY || form == FORM_LIST || form == FORM_PREFIX)
            return true;
    }
    return !search.is_blind;
}

static enum cause cause_in(const struct predicate *predicate)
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

void add_column(struct phrase *words, const plangate_operator *scan, plangate_text column)
{
    phrase_add_text(words, table_name(scan));
    phrase_add(words, table_name(scan).size ? "." : "");
    phrase_add_text(words, column);
}

void name_columns(const struct probe *probe, const char *opening, plangate_text list)
{
    const struct node *scan = scan_under(probe->plan, probe->node);
    struct phrase words = evidence_of(probe);
    struct expression expression;
    while (list.size && !words.is_full) {
        const struct term *top = expression_take(&expression, &probe->plan->engine->sql, &list);
        for (const struct term *term = top ? first_part(top) : NULL; top && term <= top; term++) {
            if (term->kind != TERM_COLUMN)
                continue;
            phrase_add(&words, opening);
            opening = ", ";
            if (scan && is_column_of(term, &scan->op) &&
                !parent_table_of(probe->plan, &scan->op).size)
                add_column(&words, &scan->op, term->name);
            else
                phrase_add_text(&words, term->text);
        }
    }
}

void add_searched_columns(struct phrase *words, plangate_text table,
                          const struct predicates *predicates)
{
    bool is_first = true;
    phrase_add_text(words, table);
    for (uint32_t i = 0; i < predicates->count; i++) {
        plangate_text column = predicates->items[i].column;
        bool is_new = column.size && predicates->items[i].clause != CLAUSE_KEY;
        for (uint32_t j = 0; j < i; j++)
            is_new &= predicates->items[j].clause == CLAUSE_KEY ||
                      !text_equal(column, predicates->items[j].column);
        if (!is_new)
            continue;
        phrase_add(words, is_first ? " (" : ", ");
        phrase_add_text(words, column);
        is_first = false;
    }
    phrase_add(words, is_first ? "" : ")");
}

void add_cause(struct phrase *words, const plangate_operator *scan,
               const struct predicate *predicate)
{
    switch (cause_in(predicate)) {
    case CAUSE_WILDCARD:
        phrase_add(words, "the pattern for ");
        add_column(words, scan, predicate->column);
        phrase_add(words, " starts with a wildcard, which an ordered index cannot serve");
        break;
    case CAUSE_DISJUNCTION:
        phrase_add(words, "an OR spans ");
        add_column(words, scan, predicate->column);
        phrase_add(words, " and ");
        phrase_add_text(words, predicate->other_column);
        phrase_add(words, ", so no one index can serve it");
        break;
    default:
        phrase_add(words, predicate->wrapper_kind == TERM_CAST   ? "a cast to "
                          : predicate->wrapper_kind == TERM_CALL ? "the function "
                                                                 : "the operator ");
        phrase_add_text(words, predicate->wrapper);
        phrase_add(words, " hides ");
        add_column(words, scan, predicate->column);
        phrase_add(words, " from any index on that column");
        phrase_add(words, predicate->is_doubtful ? ", unless it is a string" : "");
    }
}

void propose_index(const struct probe *probe, const plangate_operator *scan,
                   const struct index_design *design)
{
    if (!probe->remedy || !scan->table.size || (scan->traits & PLANGATE_NAME_CUT) ||
        !has_indexes(probe->plan))
        return;
    struct phrase sql = phrase_in(probe->remedy->fix, sizeof probe->remedy->fix);
    if (!probe->plan->engine->predicates->write_index(probe->plan, scan, design, &sql) ||
        sql.is_altered)
        probe->remedy->fix[0] = '\0';
}

void propose_search_index(const struct probe *probe, struct predicates *predicates)
{
    struct index_design design;
    if (!probe->remedy || !design_for_search(&design, predicates))
        return;
    propose_index(probe, probe->op, &design);
    if (probe->remedy->fix[0])
        return;
    for (uint32_t i = 0; i < predicates->count; i++)
        if (predicates->items[i].wrapper.size)
            predicates->items[i].form = FORM_OTHER;
    if (design_for_search(&design, predicates) && design.keys[0].form == FORM_EQUALITY)
        propose_index(probe, probe->op, &design);
}

bool names_columns(const struct predicates *predicates)
{
    for (uint32_t i = 0; i < predicates->count; i++)
        if (predicates->items[i].clause != CLAUSE_KEY && predicates->items[i].column.size)
            return true;
    return false;
}

plangate_result explain_search(const struct probe *probe, plangate_result result)
{
    static const char *const advice[] = {NULL, UNWRAP, ANCHOR, SPLIT};
    if (result != PLANGATE_RESULT_TRUE || (!probe->finding && !probe->remedy) ||
        probe->op->kind != PLANGATE_KIND_SCAN)
        return result;
    if (!has_indexes(probe->plan)) {
        if (probe->remedy)
            probe->remedy->advice = "if few of its rows are needed, partition or sort the table by "
                                    "the columns that it is searched by";
        return result;
    }
    struct search search = search_of(probe);
    struct predicates predicates;
    list_search_predicates(&predicates, probe, search);
    bool would_gain = search.read >= WASTEFUL * search.kept && is_selective(search, &predicates);
    const struct predicate *cause = would_gain ? find_cause(&predicates, CAUSE_NONE) : NULL;
    if (probe->finding && names_columns(&predicates)) {
        struct phrase words = evidence_of(probe);
        phrase_add(&words, cause         ? "; "
                           : search.join ? "; no index is used to join "
                                         : "; no index is used to search ");
        if (cause)
            add_cause(&words, probe->op, cause);
        else
            add_searched_columns(&words, table_name(probe->op), &predicates);
    }
    if (probe->remedy && would_gain && !probe->node->remote) {
        probe->remedy->advice = cause ? advice[cause_in(cause)] : NULL;
        propose_search_index(probe, &predicates);
    }
    return result;
}
