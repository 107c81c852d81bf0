/* Checks on conditions. They look at the figures first, so that a healthy plan has none parsed. */
#include "findings/evidence.h"
#include "findings/search.h"
#include "plan/names.h"

static plangate_result is_wasteful(const struct target *target, struct search search, double ratio)
{
    const double least_per_run = 500;
    const plangate_operator *op = target->op;
    if ((!(op->traits & PLANGATE_FILTERED) && !search.join) ||
        (op->traits & PLANGATE_FEEDS_FETCH) || target->node->remote || !has_indexes(target->plan))
        return PLANGATE_RESULT_FALSE;
    if (isnan(search.kept))
        return PLANGATE_RESULT_UNKNOWN;
    return figure_reaches(search.read,
                          fmax(fmax(SOME_ROWS, least_per_run * runs_of(target->plan, target->node)),
                               ratio * search.kept));
}

static plangate_result conclude_waste(const struct target *target, plangate_result result,
                                      struct search search)
{
    double kept = round(search.kept);
    if (search.lacks_statistics)
        return CONCLUDE(target, result, "it reads %s to filter them", ROWS(search.read));
    if (search.is_guess)
        return CONCLUDE(target, result, "a scan that costs %s keeps %s",
                        FIGURE(round(target->op->cost)),
                        ROWS(search.join ? kept : round(target->op->rows * target->node->copies)));
    return CONCLUDE(target, result, "it reads %s to keep %s", ROWS(search.read), FIGURE(kept));
}

static plangate_result has_cause(const struct target *target, enum cause wanted)
{
    struct search search = search_of(target);
    plangate_result result = is_wasteful(target, search, WASTEFUL);
    if (!result)
        return result;
    struct predicates predicates;
    list_search_predicates(&predicates, target, search);
    const struct predicate *cause = find_cause(&predicates, wanted);
    if (!cause && has_unknown_predicates(&predicates))
        return PLANGATE_RESULT_UNKNOWN;
    result = conclude_waste(target, result_and(result, result_of(cause)), search);
    if (!cause || result != PLANGATE_RESULT_TRUE)
        return result;
    if (target->finding) {
        struct phrase words = evidence_of(target);
        phrase_add(&words, "; ");
        describe_cause(&words, target->op, cause);
    }
    if (wanted == CAUSE_WILDCARD)
        propose_index(target, target->op, &(struct index_design){1, {key_for(cause)}});
    else if (wanted == CAUSE_WRAPPER)
        propose_search_index(target, &predicates);
    return result;
}

static plangate_result defeated_index(const struct target *target)
{
    return has_cause(target, CAUSE_WRAPPER);
}

static plangate_result leading_wildcard(const struct target *target)
{
    return has_cause(target, CAUSE_WILDCARD);
}

static plangate_result or_across_columns(const struct target *target)
{
    return has_cause(target, CAUSE_DISJUNCTION);
}

/* It leaves larger scans, and those with a cause of their own, to the warnings. */
static plangate_result selective_filter(const struct target *target)
{
    struct search search = search_of(target);
    plangate_result result = is_wasteful(target, search, VERY_WASTEFUL);
    if (!result || after_filter(target->node)->op.removed_rows >= MANY_ROWS ||
        reads_of(target->plan, target->node).value >= LARGE_ROWS)
        return PLANGATE_RESULT_FALSE;
    struct predicates predicates;
    list_search_predicates(&predicates, target, search);
    if (find_cause(&predicates, CAUSE_NONE))
        return PLANGATE_RESULT_FALSE;
    if ((search.join && !names_columns(&predicates)) || !is_selective(search, &predicates))
        return has_unknown_predicates(&predicates) ? PLANGATE_RESULT_UNKNOWN
                                                   : PLANGATE_RESULT_FALSE;
    return explain_search(target, conclude_waste(target, result, search));
}

plangate_result has_not_in(const plangate_plan *plan, const struct node *node,
                           plangate_text *column)
{
    struct predicates predicates;
    predicates.count = 0;
    add_predicates(&predicates, plan, &node->op, CLAUSE_FILTER | CLAUSE_JOIN, NULL);
    for (uint32_t i = 0; i < predicates.count; i++) {
        *column = predicates.items[i].column;
        if (predicates.items[i].form == FORM_NOT_IN)
            return PLANGATE_RESULT_TRUE;
    }
    return has_unknown_predicates(&predicates) ? PLANGATE_RESULT_UNKNOWN : PLANGATE_RESULT_FALSE;
}

static plangate_result not_in_subquery(const struct target *target)
{
    const plangate_plan *plan = target->plan;
    plangate_result result = PLANGATE_RESULT_FALSE;
    double most = 0;
    bool is_hashed = false;
    FOR_EACH_CHILD (child, plan, target->node->position) {
        const struct node *subplan = plan->nodes[child];
        if (subplan->op.role != PLANGATE_ROLE_SUBPLAN)
            continue;
        double rows = rows_held_by(plan, subplan);
        result = result_or(result, figure_reaches(rows, SOME_ROWS));
        is_hashed = rows > most ? subplan->is_kept : is_hashed;
        most = fmax(most, rows);
    }
    if (!result)
        return result;
    plangate_text column = NO_TEXT;
    result = result_and(result, has_not_in(plan, target->node, &column));
    result = CONCLUDE(target, result,
                      is_hashed ? "NOT IN hashes a subquery of %s, until that outgrows memory"
                                : "NOT IN searches a subquery of %s again for each row",
                      ROWS(most));
    if (result == PLANGATE_RESULT_TRUE && target->finding && column.size) {
        struct phrase words = evidence_of(target);
        phrase_add(&words, "; it tests ");
        add_column(&words, target->op, column);
    }
    return result;
}

/* Only a range or a list on a plain column can leave several partitions and prune the rest. */
static bool may_have_pruned(const struct predicates *predicates)
{
    for (uint32_t i = 0; i < predicates->count; i++) {
        const struct predicate *predicate = &predicates->items[i];
        if (!predicate->wrapper.size &&
            (predicate->form == FORM_RANGE || predicate->form == FORM_LIST))
            return true;
    }
    return false;
}

/* No plan says how many partitions a table has. It shows that none was pruned by conditions that
 * cannot have pruned any, or by scans of partitions that hold nothing of what is sought. */
static plangate_result unpruned_partitions(const struct target *target)
{
    const double few = 4;
    const double very_many = 50;
    const plangate_plan *plan = target->plan;
    const struct node *first = NULL;
    double count = 0;
    double empty = 0;
    double read = 0;
    FOR_EACH_CHILD (child, plan, target->node->position) {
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
        read += search_of(&(struct target){.plan = plan, .node = scan, .op = &scan->op}).read;
    }
    /* With outer values or parameters, the executor may still prune. */
    if (!first || count < few || (read < SOME_ROWS && count < very_many) ||
        (!has_run(plan, first) && first->op.requests > 1) ||
        plangate_operator_token(target->op, "Subplans Removed"))
        return PLANGATE_RESULT_FALSE;
    struct predicates predicates;
    predicates.count = 0;
    add_predicates(&predicates, plan, &first->op, CLAUSE_KEY | CLAUSE_FILTER, &first->op);
    for (uint32_t i = 0; i < predicates.count; i++)
        predicates.items[i].clause = CLAUSE_FILTER; /* Keys, too, have failed to prune. */
    if (has_unknown_predicates(&predicates))
        return PLANGATE_RESULT_UNKNOWN;
    if (!names_columns(&predicates) || (may_have_pruned(&predicates) && empty < count * 0.75))
        return PLANGATE_RESULT_FALSE;
    if (target->finding) {
        write_evidence(target->finding, "it reads %s partitions, as the condition on ",
                       FIGURE(count));
        struct phrase words = evidence_of(target);
        add_searched_columns(&words, parent_table_of(plan, &first->op), &predicates);
        phrase_add(&words, " rules out none of them");
    }
    return PLANGATE_RESULT_TRUE;
}

// clang-format off
const struct check condition_checks[] = {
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
