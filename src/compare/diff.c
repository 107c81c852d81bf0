/* Compares two plans: their shapes, their processes and their estimates. */
#include "base/number.h"
#include "compare/changes.h"
#include "compare/tolerance.h"

#include <stdlib.h>

/* Ends a change with an estimate's two values. */
static void add_figures(struct diff *diff, plangate_change_kind kind, plangate_operand operand)
{
    const plangate_plan *plans[] = {diff->alignment.before.shape.plan,
                                    diff->alignment.after.shape.plan};
    struct buffer *out = change_details(diff);
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        plangate_estimate estimate = plans[i]->estimates[operand];
        buffer_printf(out, "%s%s%s", i ? " → " : ": ",
                      estimate.quality == PLANGATE_AT_LEAST ? "at least " : "",
                      number_format(estimate.value).text);
    }
    if (operand == PLANGATE_MAX_DOP)
        buffer_add(out, " parallel instances");
    else if (operand != PLANGATE_NUM_FRAGMENTS)
        buffer_printf(out, " %s",
                      operand == PLANGATE_EST_COST ? plans[1]->summary.cost_unit
                                                   : plangate_operand_describe(operand)->unit);
    change_add(diff, (plangate_change){kind, PLANGATE_NONE, PLANGATE_NONE, operand, NULL, NULL});
}

/* After minus before; 0 unless both texts give the count. */
static double growth_in(const struct diff *diff, plangate_operand operand)
{
    plangate_estimate was = diff->alignment.before.shape.plan->estimates[operand];
    plangate_estimate now = diff->alignment.after.shape.plan->estimates[operand];
    return worse_quality(was.quality, now.quality) < PLANGATE_AT_LEAST ? now.value - was.value : 0;
}

static void list_process_changes(struct diff *diff)
{
    double growth = growth_in(diff, PLANGATE_MAX_DOP);
    if (growth != 0) {
        buffer_add(&diff->words, growth < 0 ? "lost parallelism" : "gained parallelism");
        add_figures(diff, PLANGATE_CHANGE_PARALLELISM, PLANGATE_MAX_DOP);
    }
    if (!diff->alignment.is_same && growth_in(diff, PLANGATE_NUM_FRAGMENTS) != 0) {
        buffer_add(&diff->words, "changed the number of fragments");
        add_figures(diff, PLANGATE_CHANGE_FRAGMENTS, PLANGATE_NUM_FRAGMENTS);
    }
}

static plangate_drift weigh(struct diff *diff, const plangate_tolerance *tolerance)
{
    const plangate_plan *before = diff->alignment.before.shape.plan;
    const plangate_plan *after = diff->alignment.after.shape.plan;
    bool has_changed = diff->changes.count;
    bool trends[TREND_DOWN + 1] = {false};
    for (size_t i = 0; i < PLANGATE_WATCHED_COUNT; i++) {
        plangate_operand operand = plangate_watched_operand(i);
        enum trend trend = trend_of(before, after, operand, tolerance);
        /* That neither plan exchanges any rows says nothing of their size. */
        trends[trend] |=
            before->estimates[operand].value > 0 || after->estimates[operand].value > 0;
        if (trend < TREND_UP)
            continue;
        buffer_printf(&diff->words, "%s %s", trend == TREND_UP ? "rose in" : "fell in",
                      plangate_operand_describe(operand)->name);
        add_figures(diff, trend == TREND_UP ? PLANGATE_CHANGE_WORSE : PLANGATE_CHANGE_BETTER,
                    operand);
    }
    if (trends[TREND_UP] || trends[TREND_DOWN])
        return trends[TREND_UP] ? PLANGATE_DRIFT_REGRESSED : PLANGATE_DRIFT_IMPROVED;
    if (!has_changed)
        return PLANGATE_DRIFT_SAME;
    return trends[TREND_STEADY] ? PLANGATE_DRIFT_CHANGED : PLANGATE_DRIFT_UNDECIDED;
}

static int by_kind_and_place(const void *a, const void *b)
{
    const plangate_change *first = a;
    const plangate_change *second = b;
    const uint32_t keys[][2] = {{first->kind, second->kind},
                                {first->after, second->after},
                                {first->before, second->before},
                                {first->operand, second->operand}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return strcmp(second->message, first->message);
}

static void compare_plans(struct diff *diff, const plangate_plan *before,
                          const plangate_plan *after, const plangate_tolerance *tolerance)
{
    diff->failed = !align(&diff->alignment, before, after, &diff->arena);
    if (diff->failed)
        return;
    list_process_changes(diff);
    if (!diff->alignment.is_same)
        list_shape_changes(diff);
    diff->view.drift = weigh(diff, tolerance);
    if (diff->changes.count && !diff->failed)
        qsort(diff->changes.items, diff->changes.count, sizeof(plangate_change), by_kind_and_place);
    diff->view.changes = diff->changes.items;
    diff->view.change_count = diff->changes.count;
    buffer_free(&diff->words);
}

plangate_status plangate_plan_compare(const plangate_plan *before, const plangate_plan *after,
                                      const plangate_tolerance *tolerance, plangate_diff **diff)
{
    *diff = NULL;
    if (!before && !after)
        return PLANGATE_REFUSED;
    struct diff *made = calloc(1, sizeof *made);
    if (!made)
        return PLANGATE_NO_MEMORY;
    if (before && after)
        compare_plans(made, before, after, tolerance);
    else
        made->view.drift = before ? PLANGATE_DRIFT_MISSING : PLANGATE_DRIFT_ADDED;
    if (made->failed) {
        plangate_diff_free(&made->view);
        return PLANGATE_NO_MEMORY;
    }
    *diff = &made->view;
    return PLANGATE_OK;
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
                                        "worse",         "better"};
    return names[kind];
}
