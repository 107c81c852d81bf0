/* Compares two plans: their SQL, their shapes and their figures. */
#include "compare/diff.h"

#include "compare/changes.h"

#include <stdlib.h>

/* Lost pruning explains all else that changes with it. */
static uint32_t rank_of(plangate_change_kind kind)
{
    return kind == PLANGATE_CHANGE_PARTITIONS ? 0 : kind + 1;
}

static int by_kind_and_place(const void *a, const void *b)
{
    const plangate_change *first = a;
    const plangate_change *second = b;
    const uint32_t keys[][2] = {{rank_of(first->kind), rank_of(second->kind)},
                                {first->after, second->after},
                                {first->before, second->before},
                                {first->operand, second->operand}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return strcmp(second->message, first->message);
}

static void sort_changes(struct diff *diff)
{
    if (diff->changes.count && !diff->failed)
        qsort(diff->changes.items, diff->changes.count, sizeof(plangate_change), by_kind_and_place);
    diff->view.changes = diff->changes.items;
    diff->view.change_count = diff->changes.count;
}

/* `cause` may be NULL. */
static void summarize(struct diff *diff, const char *cause, const char *figure)
{
    const char *parts[] = {diff->view.sql_change, cause, figure};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            buffer_printf(&diff->words, "%s%s", diff->words.size ? "; " : "", parts[i]);
    diff->view.summary = keep_words(diff);
}

/* On a small table every plan is cheap, so a dump that has lost its size would hide any harm. */
static bool note_lost_size(struct diff *diff)
{
    const double least_rows = 1000;
    const double shrinkage = 10;
    const struct alignment *alignment = &diff->alignment;
    const plangate_plan *before = alignment->before.shape.plan;
    const plangate_plan *after = alignment->after.shape.plan;
    for (uint32_t i = 0; after->is_dump && i < before->summary.operator_count; i++) {
        const struct node *old = before->nodes[i];
        uint32_t partner = partner_in(alignment, &alignment->before, i);
        if (old->dumped_rows < least_rows || partner == PLANGATE_NONE ||
            after->nodes[partner]->dumped_rows * shrinkage >= old->dumped_rows)
            continue;
        buffer_printf(&diff->words,
                      "%.*s is planned far smaller than in the baseline: capture with "
                      "--table-sizes, or accept the new dump",
                      TEXT_ARGS(old->op.table));
        diff->view.summary = keep_words(diff);
        return true;
    }
    return false;
}

static void compare_plans(struct diff *diff, const plangate_plan *before,
                          const plangate_plan *after, const plangate_tolerance *tolerance,
                          struct traffic traffic)
{
    struct alignment *alignment = &diff->alignment;
    diff->failed = !align(alignment, before, after, &diff->arena);
    if (diff->failed)
        return;
    list_process_changes(diff);
    list_partition_changes(diff);
    list_parallel_join_changes(diff);
    if (!alignment->is_same)
        list_shape_changes(diff);
    describe_edit(diff, before, after);
    sort_changes(diff);
    const char *cause = diff->changes.count ? diff->changes.items[0].message : NULL;

    enum edit edit = edit_between(before, after);
    struct circumstances forward = circumstances_of(alignment, edit, false, tolerance, traffic);
    struct weighing worse = weigh(before, after, tolerance, &forward);
    if (worse.is_worse) {
        diff->view.drift = PLANGATE_DRIFT_REGRESSED;
        if (worse.decisive == PLANGATE_ACTUAL_TIME && is_write(after->nodes[0]->op.kind) &&
            is_slow_outside_plan(after))
            cause = "spent most of its time in triggers or foreign-key checks";
        summarize(diff, cause, list_figures(diff, before, after, &worse, PLANGATE_CHANGE_WORSE));
        return;
    }
    if (note_lost_size(diff)) {
        diff->view.drift = PLANGATE_DRIFT_UNDECIDED;
        return;
    }
    struct circumstances reverse = circumstances_of(alignment, edit, true, tolerance, traffic);
    struct weighing better = weigh(after, before, tolerance, &reverse);
    if (better.is_worse) {
        diff->view.drift = PLANGATE_DRIFT_IMPROVED;
        list_figures(diff, before, after, &better, PLANGATE_CHANGE_BETTER);
    } else if (worse.is_compared) {
        diff->view.drift = cause ? PLANGATE_DRIFT_CHANGED : PLANGATE_DRIFT_SAME;
    } else {
        diff->view.drift = PLANGATE_DRIFT_UNDECIDED;
    }
}

static void judge_new(struct diff *diff, const plangate_plan *plan,
                      const plangate_tolerance *tolerance, struct traffic traffic)
{
    diff->view.drift = PLANGATE_DRIFT_ADDED;
    struct weighing weighing = weigh_new(plan, tolerance, traffic);
    diff->view.is_wasteful = weighing.is_worse;
    if (weighing.is_worse)
        summarize(diff, NULL, list_figures(diff, NULL, plan, &weighing, PLANGATE_CHANGE_WASTEFUL));
}

plangate_status compare_in_traffic(const plangate_plan *before, const plangate_plan *after,
                                   const plangate_tolerance *tolerance, struct traffic traffic,
                                   plangate_diff **diff)
{
    *diff = NULL;
    if (!before && !after)
        return PLANGATE_REFUSED;
    struct diff *made = calloc(1, sizeof *made);
    if (!made)
        return PLANGATE_NO_MEMORY;
    if (before && after)
        compare_plans(made, before, after, tolerance, traffic);
    else if (after)
        judge_new(made, after, tolerance, traffic);
    else
        made->view.drift = PLANGATE_DRIFT_MISSING;
    sort_changes(made);
    buffer_free(&made->words);
    if (made->failed) {
        plangate_diff_free(&made->view);
        return PLANGATE_NO_MEMORY;
    }
    *diff = &made->view;
    return PLANGATE_OK;
}

plangate_status plangate_plan_compare(const plangate_plan *before, const plangate_plan *after,
                                      const plangate_tolerance *tolerance, plangate_diff **diff)
{
    return compare_in_traffic(before, after, tolerance, traffic_of(after), diff);
}

void plangate_diff_free(plangate_diff *diff)
{
    if (diff)
        arena_free(&((struct diff *)diff)->arena);
    free(diff);
}

const char *plangate_drift_name(plangate_drift drift)
{
    static const char *const names[] = {"same",  "changed", "improved", "regressed",
                                        "added", "missing", "undecided"};
    return names[drift];
}

const char *plangate_change_kind_name(plangate_change_kind kind)
{
    static const char *const names[] = {"lost_index",    "full_scan",   "access_path", "table",
                                        "cross_product", "join_method", "join_order",  "sort",
                                        "broadcast",     "parallelism", "fragments",   "operators",
                                        "worse",         "better",      "partitions",  "wasteful"};
    return names[kind];
}
