#include "compare/circumstances.h"

#include "compare/predicates.h"
#include "compare/tolerance.h"
#include "compare/work.h"
#include "plan/predicates.h"

struct traffic traffic_of(const plangate_plan *plan)
{
    return (struct traffic){.usual_growth = 1,
                            .loop = plan ? (double)plan->summary.executions : 0,
                            .old_loop = NAN,
                            .is_counted = true};
}

/* Without SQL, and for a prepared statement's parameters, only the predicates tell. */
enum edit edit_between(const plangate_plan *before, const plangate_plan *after)
{
    bool has_sql = before->summary.statement.size && after->summary.statement.size;
    bool is_edited = has_sql && !text_equal(before->summary.statement, after->summary.statement);
    if (is_edited && plangate_plan_key(before) != plangate_plan_key(after))
        return EDIT_OTHER;
    if (is_edited && literals_key(before) != literals_key(after))
        return EDIT_LITERALS;
    if (predicates_key(before) == predicates_key(after))
        return EDIT_NONE;
    if (masked_predicates_key(before) == masked_predicates_key(after))
        return EDIT_LITERALS;
    return has_sql ? EDIT_NONE : EDIT_OTHER;
}

/* The scan stops early only if a match comes early. That is safe to hope for where statistics say
 * that matches are common, but a planner that suddenly expects far more of them is guessing. */
static bool is_unsafe_hope(const plangate_plan *plan, const plangate_operator *was,
                           const plangate_operator *now, double ratio)
{
    bool had_key = was->access == PLANGATE_ACCESS_RANGE || was->access == PLANGATE_ACCESS_UNIQUE;
    return had_key && now->cost > was->cost * ratio &&
           (keeps_few_rows(plan, now) || now->rows > was->rows * ratio * ratio);
}

/* Whether the scan casts a column, or has a pattern that starts with a wildcard. */
static bool hides_column(const plangate_plan *plan, const plangate_operator *scan)
{
    struct predicates predicates;
    predicates.count = 0;
    add_predicates(&predicates, plan, scan, CLAUSE_KEY | CLAUSE_FILTER, scan);
    for (uint32_t i = 0; i < predicates.count; i++) {
        const struct predicate *predicate = &predicates.items[i];
        bool is_cast = predicate->wrapper.size && predicate->wrapper_kind == TERM_CAST;
        if (predicate->form == FORM_WILDCARD || (is_cast && !predicate->is_doubtful))
            return true;
    }
    return false;
}

/* For other values, the planner is right to choose another path, unless they leave it no choice but
 * to read the table, as 7.0 for 7 or '%a' for 'a%' do. A scan that costs far less than its table's
 * rows would has a partial index left. */
static bool is_forced_by_literals(const plangate_plan *before, const plangate_operator *was,
                                  const plangate_plan *after, const struct node *now)
{
    const struct prices *prices = after->engine->prices;
    return prices && now->op.cost >= now->dumped_rows * prices->scanned_row / 2 &&
           hides_column(after, &now->op) && !hides_column(before, was);
}

/* More data gives a lookup more rows. One that costs more for each row has a worse index. */
static bool grew_with_data(const plangate_operator *was, const plangate_operator *now, double ratio)
{
    return now->access == PLANGATE_ACCESS_FULL ||
           !(now->cost > was->cost * ratio * fmax(1, now->rows / fmax(1, was->rows)));
}

struct circumstances circumstances_of(const struct alignment *alignment, enum edit edit,
                                      bool in_reverse, const plangate_tolerance *tolerance,
                                      struct traffic traffic)
{
    const struct side *older = in_reverse ? &alignment->after : &alignment->before;
    const struct side *newer = in_reverse ? &alignment->before : &alignment->after;
    const plangate_plan *before = older->shape.plan;
    const plangate_plan *after = newer->shape.plan;
    const double least_growth = 1.2;
    double ratio = tolerance_or_default(tolerance)->ratio;
    if (in_reverse)
        traffic = (struct traffic){1 / traffic.usual_growth, traffic.old_loop, traffic.loop,
                                   traffic.is_counted};
    struct circumstances found = {traffic, edit, .has_other_shape = !alignment->is_same};
    found.gained_join = edit == EDIT_OTHER && after->estimates[PLANGATE_NUM_JOINS].value >
                                                  before->estimates[PLANGATE_NUM_JOINS].value;
    found.is_growth =
        !in_reverse && edit == EDIT_NONE && alignment->is_same &&
        older->shape.count == newer->shape.count &&
        predicates_key(before) == predicates_key(after) &&
        !(side_operator(newer, 0)->cost < side_operator(older, 0)->cost * least_growth);
    for (uint32_t i = 0; i < newer->shape.count; i++) {
        const plangate_operator *now = side_operator(newer, i);
        uint32_t partner = partner_in(alignment, newer, i);
        if (now->kind != PLANGATE_KIND_SCAN || partner == PLANGATE_NONE)
            continue;
        const plangate_operator *was = side_operator(older, partner);
        found.is_growth &= grew_with_data(was, now, ratio);
        found.lost_index |= uses_index(was) && now->access == PLANGATE_ACCESS_FULL;
        if (is_unsafe_hope(after, was, now, ratio) &&
            (edit != EDIT_LITERALS || is_forced_by_literals(before, was, after, after->nodes[i])))
            found.gambled += cost_gambled(after, after->nodes[i]);
    }
    return found;
}
