/* Checks on the predicates by which a scan finds its rows. They look at the figures first, so that
 * a healthy scan has none parsed. */
#include "findings/search.h"

#include "plan/names.h"

/* Rows read for each row that is kept. */
#define WASTEFUL 20
#define VERY_WASTEFUL 100

struct search {
    double read;
    double kept;
    bool is_guess;           /* `read` comes from the scan's cost. */
    const struct node *join; /* It, and not the scan's own filter, discards the rows. */
};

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
    const struct node *side = probe->node;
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

static struct search search_of(const struct probe *probe)
{
    const struct node *node = probe->node;
    const plangate_operator *op = probe->op;
    plangate_estimate reads = reads_of(probe->plan, node);
    struct search search = {.read = reads.value, .kept = rows_of(probe->plan, node).value};
    double guess = node->likely_reads * op->requests * node->copies * node->share;
    if (reads.quality >= PLANGATE_AT_LEAST && reads_all_rows(op) && guess > search.read) {
        search.read = guess;
        search.is_guess = true;
    }
    if (op->access == PLANGATE_ACCESS_FULL && search.kept >= SOME_ROWS)
        find_selective_join(&search, probe);
    return search;
}

static plangate_result is_wasteful(const struct probe *probe, struct search search, double ratio)
{
    const double least_per_run = 500;
    const plangate_operator *op = probe->op;
    if ((!(op->traits & PLANGATE_FILTERED) && !search.join) ||
        (op->traits & PLANGATE_FEEDS_FETCH) || probe->node->remote)
        return PLANGATE_RESULT_FALSE;
    if (isnan(search.kept))
        return PLANGATE_RESULT_UNKNOWN;
    return figure_reaches(search.read,
                          fmax(fmax(SOME_ROWS, least_per_run * runs_of(probe->plan, probe->node)),
                               ratio * search.kept));
}

static void list_predicates(struct predicates *predicates, const struct probe *probe,
                            struct search search)
{
    predicates->count = 0;
    if (search.join)
        add_predicates(predicates, probe->plan, &search.join->op, CLAUSE_JOIN, probe->op);
    add_predicates(predicates, probe->plan, probe->op, CLAUSE_KEY | CLAUSE_FILTER, probe->op);
}

/* Why an index on the plain columns would not serve. */
enum cause {
    CAUSE_NONE,
    CAUSE_WRAPPER,
    CAUSE_WILDCARD,
    CAUSE_DISJUNCTION,
};

#define UNWRAP "compare the bare column, as with a range of values, or index the expression itself"
#define ANCHOR "anchor the pattern at its start, or use a trigram or full-text index"
#define SPLIT "index each of the columns, or write the sides as a UNION"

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

/* CAUSE_NONE stands for any. */
static const struct predicate *find_cause(const struct predicates *predicates, enum cause wanted)
{
    for (uint32_t i = 0; i < predicates->count; i++) {
        enum cause cause = cause_in(&predicates->items[i]);
        if (cause && (!wanted || cause == wanted))
            return &predicates->items[i];
    }
    return NULL;
}

static void add_column(struct phrase *words, const plangate_operator *scan, plangate_text column)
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

static void add_cause(struct phrase *words, const plangate_operator *scan,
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
    if (!probe->remedy || !scan->table.size || (scan->traits & PLANGATE_NAME_CUT))
        return;
    struct phrase sql = phrase_in(probe->remedy->fix, sizeof probe->remedy->fix);
    if (!probe->plan->engine->predicates->write_index(probe->plan, scan, design, &sql) ||
        sql.is_altered)
        probe->remedy->fix[0] = '\0';
}

/* If the engine cannot index an expression, the plain columns beside it may still serve. */
static void propose_search_index(const struct probe *probe, struct predicates *predicates)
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

static bool names_columns(const struct predicates *predicates)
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
    struct search search = search_of(probe);
    struct predicates predicates;
    list_predicates(&predicates, probe, search);
    bool would_gain = search.read >= WASTEFUL * search.kept;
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

static plangate_result conclude_waste(const struct probe *probe, plangate_result result,
                                      struct search search)
{
    double kept = round(search.kept);
    if (search.is_guess)
        return CONCLUDE(probe, result, "a scan that costs %s keeps %s",
                        FIGURE(round(probe->op->cost)),
                        ROWS(search.join ? kept : round(probe->op->rows * probe->node->copies)));
    return CONCLUDE(probe, result, "it reads %s to keep %s", ROWS(search.read), FIGURE(kept));
}

static plangate_result has_cause(const struct probe *probe, enum cause wanted)
{
    struct search search = search_of(probe);
    plangate_result result = is_wasteful(probe, search, WASTEFUL);
    if (!result)
        return result;
    struct predicates predicates;
    list_predicates(&predicates, probe, search);
    const struct predicate *cause = find_cause(&predicates, wanted);
    for (uint32_t i = 0; i < predicates.count && !cause; i++)
        if (predicates.items[i].form == FORM_UNKNOWN)
            return PLANGATE_RESULT_UNKNOWN;
    result = conclude_waste(probe, result_and(result, result_of(cause)), search);
    if (!cause || result != PLANGATE_RESULT_TRUE)
        return result;
    if (probe->finding) {
        struct phrase words = evidence_of(probe);
        phrase_add(&words, "; ");
        add_cause(&words, probe->op, cause);
    }
    if (wanted == CAUSE_WILDCARD)
        propose_index(probe, probe->op, &(struct index_design){1, {key_for(cause)}});
    else if (wanted == CAUSE_WRAPPER)
        propose_search_index(probe, &predicates);
    return result;
}

static plangate_result defeated_index(const struct probe *probe)
{
    return has_cause(probe, CAUSE_WRAPPER);
}

static plangate_result leading_wildcard(const struct probe *probe)
{
    return has_cause(probe, CAUSE_WILDCARD);
}

static plangate_result or_across_columns(const struct probe *probe)
{
    return has_cause(probe, CAUSE_DISJUNCTION);
}

/* It leaves larger scans, and those with a cause of their own, to the warnings. */
static plangate_result selective_filter(const struct probe *probe)
{
    struct search search = search_of(probe);
    plangate_result result = is_wasteful(probe, search, VERY_WASTEFUL);
    if (!result || probe->op->removed_rows >= MANY_ROWS ||
        reads_of(probe->plan, probe->node).value >= LARGE_ROWS)
        return PLANGATE_RESULT_FALSE;
    struct predicates predicates;
    list_predicates(&predicates, probe, search);
    if (find_cause(&predicates, CAUSE_NONE) || (search.join && !names_columns(&predicates)))
        return PLANGATE_RESULT_FALSE;
    return explain_search(probe, conclude_waste(probe, result, search));
}

bool has_not_in(const plangate_plan *plan, const struct node *node, plangate_text *column)
{
    struct predicates predicates;
    predicates.count = 0;
    add_predicates(&predicates, plan, &node->op, CLAUSE_FILTER | CLAUSE_JOIN, NULL);
    for (uint32_t i = 0; i < predicates.count; i++) {
        *column = predicates.items[i].column;
        if (predicates.items[i].form == FORM_NOT_IN)
            return true;
    }
    return false;
}

static plangate_result not_in_subquery(const struct probe *probe)
{
    const plangate_plan *plan = probe->plan;
    plangate_result result = PLANGATE_RESULT_FALSE;
    double most = 0;
    bool is_hashed = false;
    FOR_EACH_CHILD (child, plan, probe->node->position) {
        const struct node *subplan = plan->nodes[child];
        if (subplan->op.role != PLANGATE_ROLE_SUBPLAN)
            continue;
        double rows = rows_held_by(plan, subplan);
        result = result_or(result, figure_reaches(rows, SOME_ROWS));
        is_hashed = rows > most ? subplan->is_kept : is_hashed;
        most = fmax(most, rows);
    }
    plangate_text column;
    if (!result || !has_not_in(plan, probe->node, &column))
        return PLANGATE_RESULT_FALSE;
    result = CONCLUDE(probe, result,
                      is_hashed ? "NOT IN hashes a subquery of %s, until that outgrows memory"
                                : "NOT IN searches a subquery of %s again for each row",
                      ROWS(most));
    if (result == PLANGATE_RESULT_TRUE && probe->finding && column.size) {
        struct phrase words = evidence_of(probe);
        phrase_add(&words, "; it tests ");
        add_column(&words, probe->op, column);
    }
    return result;
}

/* Only a range or a list on a plain column can leave several partitions and prune the rest. */
static bool may_have_pruned(const struct predicates *predicates)
{
    for (uint32_t i = 0; i < predicates->count; i++) {
        const struct predicate *predicate = &predicates->items[i];
        if (predicate->form == FORM_UNKNOWN ||
            (!predicate->wrapper.size &&
             (predicate->form == FORM_RANGE || predicate->form == FORM_LIST)))
            return true;
    }
    return false;
}

/* No plan says how many partitions a table has. It shows that none was pruned by conditions that
 * cannot have pruned any, or by scans of partitions that hold nothing of what is sought. */
static plangate_result unpruned_partitions(const struct probe *probe)
{
    const double few = 4;
    const double very_many = 50;
    const plangate_plan *plan = probe->plan;
    const struct node *first = NULL;
    double count = 0;
    double empty = 0;
    double read = 0;
    FOR_EACH_CHILD (child, plan, probe->node->position) {
        const struct node *scan = scan_under(plan, plan->nodes[child]);
        if (is_subplan(plan->nodes[child]) || (scan && scan->op.actual_requests == 0))
            continue;
        if (!scan || (reads_all_rows(&scan->op) && !(scan->op.traits & PLANGATE_FILTERED)))
            return PLANGATE_RESULT_FALSE;
        first = first ? first : scan;
        plangate_text table = parent_table_of(plan, &scan->op);
        if (!table.size || !text_equal(table, parent_table_of(plan, &first->op)))
            return PLANGATE_RESULT_FALSE;
        count++;
        empty += scan->op.rows <= 1;
        read += search_of(&(struct probe){.plan = plan, .node = scan, .op = &scan->op}).read;
    }
    /* With outer values or parameters, the executor may still prune. */
    if (!first || count < few || (read < SOME_ROWS && count < very_many) ||
        (!has_run(plan, first) && first->op.requests > 1) ||
        plangate_operator_token(probe->op, "Subplans Removed"))
        return PLANGATE_RESULT_FALSE;
    struct predicates predicates;
    predicates.count = 0;
    add_predicates(&predicates, plan, &first->op, CLAUSE_KEY | CLAUSE_FILTER, &first->op);
    for (uint32_t i = 0; i < predicates.count; i++)
        predicates.items[i].clause = CLAUSE_FILTER; /* Keys, too, have failed to prune. */
    if (!names_columns(&predicates) || (may_have_pruned(&predicates) && empty < count * 0.75))
        return PLANGATE_RESULT_FALSE;
    if (probe->finding) {
        write_evidence(probe->finding, "it reads %s partitions, as the condition on ",
                       FIGURE(count));
        struct phrase words = evidence_of(probe);
        add_searched_columns(&words, parent_table_of(plan, &first->op), &predicates);
        phrase_add(&words, " rules out none of them");
    }
    return PLANGATE_RESULT_TRUE;
}

// clang-format off
const struct check search_checks[] = {
    {{"selective-filter", PLANGATE_NOTE, "A scan discards nearly all that it reads",
      "index the columns that it searches by"},
     KIND_BIT(SCAN), selective_filter},
    {{"defeated-index", PLANGATE_WARNING, "A function or a cast keeps an index from being used",
      UNWRAP},
     KIND_BIT(SCAN), defeated_index},
    {{"leading-wildcard", PLANGATE_WARNING, "A pattern starts with a wildcard", ANCHOR},
     KIND_BIT(SCAN), leading_wildcard},
    {{"or-across-columns", PLANGATE_WARNING, "An OR spans several columns", SPLIT},
     KIND_BIT(SCAN), or_across_columns},
    {{"not-in-subquery", PLANGATE_WARNING, "NOT IN tests a large subquery", USE_NOT_EXISTS},
     ANY_KIND, not_in_subquery},
    {{"unpruned-partitions", PLANGATE_WARNING, "A condition prunes no partitions",
      "add a condition on the bare partition key"},
     KIND_BIT(UNION), unpruned_partitions},
    {{0}, 0, NULL},
};
// clang-format on
