/* Checks on how rows are moved and ordered. */
#include "findings/check.h"

static plangate_estimate rows_sent(const struct probe *probe, uint32_t position)
{
    const struct node *node = probe->plan->nodes[position];
    plangate_estimate sent = part_in(probe, PLANGATE_EST_EXCHANGED_ROWS, position);
    bool is_measured =
        sent.value > 0 && has_run(probe->plan, node) && !(node->op.traits & PLANGATE_BROADCAST);
    return is_measured ? rows_of(probe->plan, node) : sent;
}

static plangate_result large_broadcast(const struct probe *probe)
{
    if (!(probe->op->traits & PLANGATE_BROADCAST))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate sent = rows_sent(probe, probe->node->position);
    double each = probe->op->rows * fmax(1, probe->node->copies / fmax(1, probe->op->receivers));
    plangate_result result = result_and(reaches(sent, HUGE_ROWS), figure_reaches(each, MANY_ROWS));
    return CONCLUDE(probe, result, "every receiver gets %s rows, %s in all", FIGURE(each),
                    FIGURE(round(sent.value)));
}

/* Whether the fragment sends this many rows on to another parallel one. */
static plangate_result repartitions(const struct probe *probe, uint32_t position, double least)
{
    const plangate_fragment *fragment = plangate_plan_fragment(probe->plan, position);
    if (!fragment || fragment->parent == PLANGATE_NONE || fragment->parent == 0 ||
        (probe->plan->nodes[fragment->top]->op.traits & PLANGATE_BROADCAST))
        return PLANGATE_RESULT_FALSE;
    return reaches(rows_sent(probe, fragment->top), least);
}

static bool opens_fragment(const struct probe *probe)
{
    return probe->plan->fragments[probe->op->fragment].top == probe->node->position;
}

static plangate_result large_exchange(const struct probe *probe)
{
    if (!opens_fragment(probe))
        return PLANGATE_RESULT_FALSE;
    plangate_result result = repartitions(probe, probe->op->fragment, 10 * HUGE_ROWS);
    return CONCLUDE(probe, result, "it repartitions %s rows",
                    FIGURE(round(rows_of(probe->plan, probe->node).value)));
}

/* Reported at the third exchange from the top of a run of them. */
static plangate_result repeated_repartitioning(const struct probe *probe)
{
    const int run = 3;
    plangate_result result = result_of(opens_fragment(probe));
    uint32_t position = probe->op->fragment;
    double rows = 0;
    for (int i = 0; i < run && result; i++) {
        result = result_and(result, repartitions(probe, position, LARGE_ROWS));
        rows += rows_sent(probe, probe->plan->fragments[position].top).value;
        position = probe->plan->fragments[position].parent;
    }
    if (result && repartitions(probe, position, LARGE_ROWS) == PLANGATE_RESULT_TRUE)
        return PLANGATE_RESULT_FALSE;
    return CONCLUDE(probe, result, "%d exchanges in a row repartition %s rows in all", run,
                    FIGURE(round(rows)));
}

static plangate_result master_funnel(const struct probe *probe)
{
    const plangate_fragment *fragment = &probe->plan->fragments[probe->op->fragment];
    if (!opens_fragment(probe) || fragment->parent != 0 ||
        fragment->type == PLANGATE_FRAGMENT_REMOTE)
        return PLANGATE_RESULT_FALSE;
    plangate_estimate sent = rows_sent(probe, probe->node->position);
    const struct node *root = probe->plan->nodes[0];
    double returned = has_run(probe->plan, root) && !is_write(root->op.kind)
                          ? root->op.actual_rows
                          : probe->plan->estimates[PLANGATE_EST_CARDINALITY].value;
    plangate_result result = result_and(reaches(sent, HUGE_ROWS), reaches(sent, 2 * returned));
    return CONCLUDE(probe, result, "%s rows go to the master, for a result of %s",
                    FIGURE(round(sent.value)), FIGURE(returned));
}

static plangate_result late_grouping(const struct probe *probe)
{
    const struct node *input = first_input(probe->plan, probe->node);
    if (input && input->op.kind == PLANGATE_KIND_SORT)
        input = first_input(probe->plan, input);
    const struct node *sender = input ? first_input(probe->plan, input) : NULL;
    if (!sender || sender->op.kind == PLANGATE_KIND_AGGREGATE ||
        (probe->op->traits & PLANGATE_PARTIAL))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate sent = rows_sent(probe, input->position);
    double groups = has_run(probe->plan, probe->node) ? probe->op->actual_rows : probe->op->rows;
    plangate_result result = result_and(reaches(sent, LARGE_ROWS), reaches(sent, 100 * groups));
    return CONCLUDE(probe, result, "%s rows are exchanged before they are grouped into %s",
                    FIGURE(round(sent.value)), FIGURE(groups));
}

/* An engine may put operators that only hold or filter the rows between the two. */
static bool feeds_merge_join(const struct probe *probe)
{
    const struct node *reader = parent_of(probe->plan, probe->node);
    for (int i = 0; reader && i < 2; i++)
        if (reader->op.kind == PLANGATE_KIND_MATERIALIZE || reader->op.kind == PLANGATE_KIND_OTHER)
            reader = parent_of(probe->plan, reader);
    return reader && reader->op.join_method == PLANGATE_JOIN_MERGE;
}

static plangate_result sort_reaches(const struct probe *probe, bool for_merge_join, double least)
{
    const struct node *input = first_input(probe->plan, probe->node);
    if (!input || feeds_merge_join(probe) != for_merge_join)
        return PLANGATE_RESULT_FALSE;
    plangate_estimate rows = rows_of(probe->plan, input);
    return CONCLUDE(probe, reaches(rows, least), "it sorts %s rows%s", FIGURE(round(rows.value)),
                    for_merge_join ? ", only for a merge join" : "");
}

static plangate_result large_sort(const struct probe *probe)
{
    return sort_reaches(probe, false, HUGE_ROWS);
}

static plangate_result sort_for_merge_join(const struct probe *probe)
{
    return sort_reaches(probe, true, LARGE_ROWS);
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
