/* Checks on how rows are moved and ordered. */
#include "findings/check.h"

static plangate_estimate rows_sent(const struct target *target, uint32_t position)
{
    const struct node *node = target->plan->nodes[position];
    plangate_estimate sent = part_in(target, PLANGATE_EST_EXCHANGED_ROWS, position);
    bool is_measured =
        sent.value > 0 && has_run(target->plan, node) && !(node->op.traits & PLANGATE_BROADCAST);
    return is_measured ? rows_of(target->plan, node) : sent;
}

static plangate_result large_broadcast(const struct target *target)
{
    if (!(target->op->traits & PLANGATE_BROADCAST))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate sent = rows_sent(target, target->node->position);
    double each = target->op->rows * fmax(1, target->node->copies / fmax(1, target->op->receivers));
    plangate_result result = result_and(reaches(sent, HUGE_ROWS), figure_reaches(each, MANY_ROWS));
    return CONCLUDE(target, result, "every receiver gets %s rows, %s in all", FIGURE(each),
                    FIGURE(round(sent.value)));
}

/* Whether the fragment sends this many rows on to another parallel one. */
static plangate_result repartitions(const struct target *target, uint32_t position, double least)
{
    const plangate_fragment *fragment = plangate_plan_fragment(target->plan, position);
    if (!fragment || fragment->parent == PLANGATE_NONE || fragment->parent == 0 ||
        (target->plan->nodes[fragment->top]->op.traits & PLANGATE_BROADCAST))
        return PLANGATE_RESULT_FALSE;
    return reaches(rows_sent(target, fragment->top), least);
}

static bool opens_fragment(const struct target *target)
{
    return target->plan->fragments[target->op->fragment].top == target->node->position;
}

static plangate_result large_exchange(const struct target *target)
{
    if (!opens_fragment(target))
        return PLANGATE_RESULT_FALSE;
    plangate_result result = repartitions(target, target->op->fragment, 10 * HUGE_ROWS);
    return CONCLUDE(target, result, "it repartitions %s rows",
                    FIGURE(round(rows_of(target->plan, target->node).value)));
}

/* Reported at the third exchange from the top of a run of them. */
static plangate_result repeated_repartitioning(const struct target *target)
{
    const int run = 3;
    plangate_result result = result_of(opens_fragment(target));
    uint32_t position = target->op->fragment;
    double rows = 0;
    for (int i = 0; i < run && result; i++) {
        result = result_and(result, repartitions(target, position, LARGE_ROWS));
        rows += rows_sent(target, target->plan->fragments[position].top).value;
        position = target->plan->fragments[position].parent;
    }
    if (result && repartitions(target, position, LARGE_ROWS) == PLANGATE_RESULT_TRUE)
        return PLANGATE_RESULT_FALSE;
    return CONCLUDE(target, result, "%d exchanges in a row repartition %s rows in all", run,
                    FIGURE(round(rows)));
}

static plangate_result master_funnel(const struct target *target)
{
    const plangate_fragment *fragment = &target->plan->fragments[target->op->fragment];
    if (!opens_fragment(target) || fragment->parent != 0 ||
        fragment->type == PLANGATE_FRAGMENT_REMOTE)
        return PLANGATE_RESULT_FALSE;
    plangate_estimate sent = rows_sent(target, target->node->position);
    const struct node *root = target->plan->nodes[0];
    double returned = has_run(target->plan, root) && !is_write(root->op.kind)
                          ? root->op.actual_rows
                          : target->plan->estimates[PLANGATE_EST_CARDINALITY].value;
    plangate_result result = result_and(reaches(sent, HUGE_ROWS), reaches(sent, 2 * returned));
    return CONCLUDE(target, result, "%s rows go to the master, for a result of %s",
                    FIGURE(round(sent.value)), FIGURE(returned));
}

static plangate_result late_grouping(const struct target *target)
{
    const struct node *input = first_input(target->plan, target->node);
    if (input && input->op.kind == PLANGATE_KIND_SORT)
        input = first_input(target->plan, input);
    const struct node *sender = input ? first_input(target->plan, input) : NULL;
    if (!sender || sender->op.kind == PLANGATE_KIND_AGGREGATE ||
        (target->op->traits & PLANGATE_PARTIAL))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate sent = rows_sent(target, input->position);
    double groups =
        has_run(target->plan, target->node) ? target->op->actual_rows : target->op->rows;
    plangate_result result = result_and(reaches(sent, LARGE_ROWS), reaches(sent, 100 * groups));
    return CONCLUDE(target, result, "%s rows are exchanged before they are grouped into %s",
                    FIGURE(round(sent.value)), FIGURE(groups));
}

/* An engine may put operators that only hold or filter the rows between the two. */
static bool feeds_merge_join(const struct target *target)
{
    const struct node *reader = parent_of(target->plan, target->node);
    for (int i = 0; reader && i < 2; i++)
        if (reader->op.kind == PLANGATE_KIND_MATERIALIZE || reader->op.kind == PLANGATE_KIND_OTHER)
            reader = parent_of(target->plan, reader);
    return reader && reader->op.join_method == PLANGATE_JOIN_MERGE;
}

static plangate_result sort_reaches(const struct target *target, bool for_merge_join, double least)
{
    const struct node *input = first_input(target->plan, target->node);
    if (!input || feeds_merge_join(target) != for_merge_join)
        return PLANGATE_RESULT_FALSE;
    plangate_estimate rows = rows_of(target->plan, input);
    return CONCLUDE(target, reaches(rows, least), "it sorts %s rows%s", FIGURE(round(rows.value)),
                    for_merge_join ? ", only for a merge join" : "");
}

static plangate_result large_sort(const struct target *target)
{
    return sort_reaches(target, false, HUGE_ROWS);
}

static plangate_result sort_for_merge_join(const struct target *target)
{
    return sort_reaches(target, true, LARGE_ROWS);
}

// clang-format off
const struct check flow_checks[] = {
    {{"large-broadcast", PLANGATE_WARNING, "Many rows are broadcast",
      "check the broadcast side's estimate, or partition both tables on the join key"},
     ANY_KIND, large_broadcast},
    {{"large-exchange", PLANGATE_NOTE, "Very many rows are repartitioned",
      "partition the table on the key that it is joined or grouped by"},
     ANY_KIND, large_exchange},
    {{"repeated-repartitioning", PLANGATE_NOTE, "Rows are repartitioned again and again",
      "join and group on the same key where possible, or filter earlier"},
     ANY_KIND, repeated_repartitioning},
    {{"master-funnel", PLANGATE_WARNING, "Many rows funnel into the master",
      "look for the function, order or limit that keeps the work above from running in parallel"},
     ANY_KIND, master_funnel},
    {{"late-grouping", PLANGATE_NOTE, "Grouping is not pushed down",
      "check the grouping columns' statistics; DISTINCT in an aggregate prevents partial grouping"},
     KIND_BIT(AGGREGATE), late_grouping},
    {{"large-sort", PLANGATE_NOTE, "Very many rows are sorted",
      "sort fewer rows, or read them in order from an index"},
     KIND_BIT(SORT), large_sort},
    {{"sort-for-merge-join", PLANGATE_NOTE, "A sort only feeds a merge join",
      "a hash join needs no sort, and neither does an index on the join key"},
     KIND_BIT(SORT), sort_for_merge_join},
    {{0}, 0, NULL},
};
// clang-format on
