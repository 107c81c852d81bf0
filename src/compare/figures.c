/* Words for the figures that changed. */
#include "base/number.h"
#include "compare/changes.h"

static plangate_change about(plangate_change_kind kind, plangate_operand operand)
{
    return (plangate_change){
        .kind = kind, .before = PLANGATE_NONE, .after = PLANGATE_NONE, .operand = operand};
}

/* After minus before; 0 unless both texts give the count. */
static double growth_in(const struct diff *diff, plangate_operand operand)
{
    plangate_estimate was = diff->alignment.before.shape.plan->estimates[operand];
    plangate_estimate now = diff->alignment.after.shape.plan->estimates[operand];
    return worse_quality(was.quality, now.quality) < PLANGATE_AT_LEAST ? now.value - was.value : 0;
}

static void add_counts(struct diff *diff, plangate_change change, const char *unit)
{
    const struct alignment *alignment = &diff->alignment;
    buffer_printf(change_details(diff), ": %s → %s%s",
                  number_format(alignment->before.shape.plan->estimates[change.operand].value).text,
                  number_format(alignment->after.shape.plan->estimates[change.operand].value).text,
                  unit);
    change_add(diff, change);
}

void list_process_changes(struct diff *diff)
{
    double growth = growth_in(diff, PLANGATE_MAX_DOP);
    if (growth != 0) {
        buffer_add(&diff->words, growth < 0 ? "lost parallelism" : "gained parallelism");
        add_counts(diff, about(PLANGATE_CHANGE_PARALLELISM, PLANGATE_MAX_DOP),
                   " parallel instances");
    }
    if (!diff->alignment.is_same && growth_in(diff, PLANGATE_NUM_FRAGMENTS) != 0) {
        buffer_add(&diff->words, "changed the number of fragments");
        add_counts(diff, about(PLANGATE_CHANGE_FRAGMENTS, PLANGATE_NUM_FRAGMENTS), "");
    }
}

/* The figures that are no operands, each with the one that it is closest to. */
static const struct {
    const char *name;
    plangate_operand operand;
} derived[FIGURE_COUNT - FIGURE_WORK] = {
    {"adjusted cost", PLANGATE_EST_COST},
    {"cost if no row matches before the limit", PLANGATE_EST_COST},
    {"rows returned", PLANGATE_EST_CARDINALITY},
};

static void add_value(struct buffer *out, const plangate_plan *plan, unsigned figure, double value)
{
    bool is_bound =
        figure < PLANGATE_EXECUTIONS && plan->estimates[figure].quality == PLANGATE_AT_LEAST;
    buffer_printf(out, "%s%s", is_bound ? "at least " : "", number_format(value).text);
}

static const char *unit_of(const plangate_plan *plan, plangate_operand operand)
{
    if (operand == PLANGATE_EXECUTIONS)
        return "times";
    return operand == PLANGATE_EST_COST ? plan->summary.cost_unit
                                        : plangate_operand_describe(operand)->unit;
}

static const char *add_figure(struct diff *diff, const plangate_plan *before,
                              const plangate_plan *after, unsigned figure, struct rise rise,
                              plangate_change_kind kind)
{
    bool is_operand = figure < FIGURE_WORK;
    plangate_operand operand =
        is_operand ? (plangate_operand)figure : derived[figure - FIGURE_WORK].operand;
    bool is_better = kind == PLANGATE_CHANGE_BETTER;
    const char *verb = is_better ? "got a lower" : "got a higher";
    buffer_printf(&diff->words, "%s %s", before ? verb : "came with a high",
                  is_operand ? plangate_operand_describe(operand)->name
                             : derived[figure - FIGURE_WORK].name);
    struct buffer *out = change_details(diff);
    buffer_add(out, ": ");
    if (before) {
        add_value(out, before, figure, is_better ? rise.now : rise.was);
        buffer_add(out, " → ");
    }
    add_value(out, after, figure, is_better ? rise.was : rise.now);
    buffer_printf(out, " %s", unit_of(after, operand));
    return change_add(diff, about(kind, operand));
}

const char *list_figures(struct diff *diff, const plangate_plan *before, const plangate_plan *after,
                         const struct weighing *weighing, plangate_change_kind kind)
{
    if (weighing->finding) {
        buffer_printf(&diff->words, "came with the finding %s", weighing->finding->id);
        return change_add(diff, about(kind, PLANGATE_OPERAND_COUNT));
    }
    const char *decisive = NULL;
    for (unsigned figure = 0; figure < FIGURE_COUNT; figure++) {
        if (!weighing->rises[figure].is_material)
            continue;
        const char *message =
            add_figure(diff, before, after, figure, weighing->rises[figure], kind);
        decisive = figure == weighing->decisive ? message : decisive;
    }
    return decisive;
}
