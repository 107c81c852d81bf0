/* Checks on joins. */
#include "findings/check.h"

struct sides {
    const struct node *outer;
    const struct node *inner;
};

/* False unless the join has both sides, and this method; NO_METHOD stands for any. */
static bool find_sides(const struct target *target, plangate_join_method method,
                       struct sides *sides)
{
    sides->outer = plan_child(target->plan, target->node->position, PLANGATE_ROLE_OUTER);
    sides->inner = plan_child(target->plan, target->node->position, PLANGATE_ROLE_INNER);
    return sides->outer && sides->inner && (!method || target->op->join_method == method);
}

static bool joins_index_to_table(const plangate_plan *plan, struct sides sides)
{
    const struct node *outer = scan_under(plan, sides.outer);
    const struct node *inner = scan_under(plan, sides.inner);
    if (!outer || !inner)
        return false;
    const plangate_operator *index = &outer->op;
    const plangate_operator *table = &inner->op;
    return (index->traits & ~table->traits & PLANGATE_VIA_INDEX) &&
           table->access == PLANGATE_ACCESS_UNIQUE &&
           (!index->table.size ||
            text_equal_nocase(text_bare_name(index->table), text_bare_name(table->table)));
}

static plangate_result probes_reach(const struct target *target, bool is_index_join, double least)
{
    struct sides sides;
    if (!find_sides(target, PLANGATE_JOIN_NESTED, &sides) ||
        joins_index_to_table(target->plan, sides) != is_index_join)
        return PLANGATE_RESULT_FALSE;
    double probes = runs_of(target->plan, sides.inner) *
                    (has_run(target->plan, sides.inner) ? 1 : sides.inner->share);
    plangate_result result = figure_reaches(probes, least);
    return CONCLUDE(target, result, "%s %s times",
                    is_index_join ? "the index sends it to the table" : "it probes its inner side",
                    FIGURE(round(probes)));
}

static plangate_result many_probes(const struct target *target)
{
    return probes_reach(target, false, LARGE_ROWS);
}

static plangate_result index_join(const struct target *target)
{
    return probes_reach(target, true, MANY_ROWS);
}

static plangate_result large_hash_table(const struct target *target)
{
    const plangate_operator *op = target->op;
    struct sides sides;
    if (!find_sides(target, PLANGATE_JOIN_HASH, &sides) || (op->traits & PLANGATE_KEEPS_ORDER))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate rows = rows_of(target->plan, sides.inner);
    if (op->memory_quota_kb > 0 && op->memory_kb > op->memory_quota_kb)
        return CONCLUDE(target, PLANGATE_RESULT_TRUE, "it needs %s KB, and its quota is %s KB",
                        FIGURE(op->memory_kb), FIGURE(op->memory_quota_kb));
    return CONCLUDE(target, reaches(rows, HUGE_ROWS), "it builds a hash table of %s rows",
                    FIGURE(round(rows.value)));
}

/* Only an inner join is free to choose its sides. */
static plangate_result hashes_larger_side(const struct target *target)
{
    struct sides sides;
    if (!find_sides(target, PLANGATE_JOIN_HASH, &sides) ||
        target->op->join_type != PLANGATE_JOIN_INNER || sides.outer->share < 1)
        return PLANGATE_RESULT_FALSE;
    plangate_estimate inner = rows_of(target->plan, sides.inner);
    double outer = rows_of(target->plan, sides.outer).value;
    plangate_result result = result_and(reaches(inner, LARGE_ROWS), reaches(inner, 2 * outer));
    return CONCLUDE(target, result, "it hashes %s rows to probe them with %s",
                    FIGURE(round(inner.value)), FIGURE(round(outer)));
}

static plangate_result ordered_hash_join(const struct target *target)
{
    struct sides sides;
    if (!find_sides(target, PLANGATE_JOIN_HASH, &sides) ||
        !(target->op->traits & PLANGATE_KEEPS_ORDER))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate rows = rows_of(target->plan, sides.inner);
    return CONCLUDE(target, reaches(rows, LARGE_ROWS),
                    "it keeps %s rows in memory, and cannot spill", FIGURE(round(rows.value)));
}

static plangate_result cross_product(const struct target *target)
{
    struct sides sides;
    if (!find_sides(target, PLANGATE_JOIN_NO_METHOD, &sides))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate rows =
        part_in(target, PLANGATE_EST_CROSS_PRODUCT_ROWS, target->node->position);
    bool is_measured =
        (target->op->traits & PLANGATE_PRODUCT) && has_run(target->plan, target->node);
    rows = is_measured ? rows_of(target->plan, target->node) : rows;
    return CONCLUDE(target, reaches(rows, MANY_ROWS), "it pairs %s with %s, and returns %s",
                    ROWS(rows_held_by(target->plan, sides.outer)),
                    FIGURE(round(rows_held_by(target->plan, sides.inner))),
                    FIGURE(round(rows.value)));
}

static plangate_result multiplying_join(const struct target *target)
{
    struct sides sides;
    if (!find_sides(target, PLANGATE_JOIN_NO_METHOD, &sides) ||
        (target->op->traits & PLANGATE_PRODUCT))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate rows = rows_of(target->plan, target->node);
    double larger =
        fmax(rows_of(target->plan, sides.outer).value, rows_of(target->plan, sides.inner).value);
    plangate_result result = result_and(reaches(rows, LARGE_ROWS), reaches(rows, 10 * larger));
    return CONCLUDE(target, result, "it returns %s rows from inputs of %s and %s",
                    FIGURE(round(rows.value)),
                    FIGURE(round(rows_of(target->plan, sides.outer).value)),
                    FIGURE(round(rows_of(target->plan, sides.inner).value)));
}

// clang-format off
const struct check join_checks[] = {
    {{"cross-product", PLANGATE_WARNING, "A join has no condition",
      "add the join predicate that is missing"},
     KIND_BIT(JOIN), cross_product},
    {{"multiplying-join", PLANGATE_WARNING, "A join multiplies rows",
      "join on the whole key, or remove duplicates from one side first"},
     KIND_BIT(JOIN), multiplying_join},
    {{"many-probes", PLANGATE_WARNING, "A nested join probes very often",
      "check the outer side's estimate; a hash or merge join reads each side once"},
     KIND_BIT(JOIN), many_probes},
    {{"index-join", PLANGATE_WARNING, "An index is joined back to its table for many rows",
      "add the missing columns to the index, or let the table be scanned"},
     KIND_BIT(JOIN), index_join},
    {{"large-hash-table", PLANGATE_WARNING, "A hash join is likely to spill",
      "filter or narrow its inner side, or give it more memory"},
     KIND_BIT(JOIN), large_hash_table},
    {{"hashes-larger-side", PLANGATE_NOTE, "A hash join builds on its larger side",
      "check both sides' statistics, and any forced join order"},
     KIND_BIT(JOIN), hashes_larger_side},
    {{"ordered-hash-join", PLANGATE_WARNING, "An ordered hash join has a large inner side",
      "let the optimizer use a hybrid hash join, and sort afterwards"},
     KIND_BIT(JOIN), ordered_hash_join},
    {{0}, 0, NULL},
};
// clang-format on
