#include "compare/tolerance.h"

#include "plan/model.h"

plangate_operand plangate_watched_operand(size_t position)
{
    static const plangate_operand watched[PLANGATE_WATCHED_COUNT] = {
        PLANGATE_EST_COST, PLANGATE_EST_ACCESSED_ROWS, PLANGATE_EST_PEAK_ROWS,
        PLANGATE_EST_EXCHANGED_ROWS, PLANGATE_EST_TOTAL_MEMORY};
    return position < COUNT_OF(watched) ? watched[position] : PLANGATE_OPERAND_COUNT;
}

plangate_tolerance plangate_default_tolerance(void)
{
    plangate_tolerance tolerance = {.ratio = 2,
                                    .floors = {[PLANGATE_EST_COST] = NAN,
                                               [PLANGATE_EST_TOTAL_TIME] = 1.0 / 60,
                                               [PLANGATE_EST_CPU_TIME] = 1,
                                               [PLANGATE_EST_TOTAL_MEMORY] = 64 << 10}};
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        if (strcmp(plangate_operand_describe(operand)->unit, "rows") == 0)
            tolerance.floors[operand] = 100000;
    return tolerance;
}

enum trend trend_of(const plangate_plan *before, const plangate_plan *after,
                    plangate_operand operand, const plangate_tolerance *tolerance)
{
    plangate_estimate was = before->estimates[operand];
    plangate_estimate now = after->estimates[operand];
    if (was.quality == PLANGATE_UNKNOWN || now.quality == PLANGATE_UNKNOWN ||
        before->engine != after->engine ||
        (operand == PLANGATE_EST_EXCHANGED_ROWS &&
         before->hides_broadcasts != after->hides_broadcasts))
        return TREND_UNKNOWN;
    plangate_tolerance limits = tolerance ? *tolerance : plangate_default_tolerance();
    double floor =
        isnan(limits.floors[operand]) ? after->engine->cost_floor : limits.floors[operand];
    bool was_bound = was.quality == PLANGATE_AT_LEAST;
    bool is_bound = now.quality == PLANGATE_AT_LEAST;
    /* Two bounds from one layout leave out the same things, so they compare like values. */
    if (was_bound && is_bound && strcmp(before->summary.layout, after->summary.layout) == 0)
        was_bound = is_bound = false;
    if (!was_bound && now.value > was.value * limits.ratio && now.value - was.value >= floor)
        return TREND_UP;
    if (!is_bound && was.value > now.value * limits.ratio && was.value - now.value >= floor)
        return TREND_DOWN;
    return was_bound || is_bound ? TREND_UNKNOWN : TREND_STEADY;
}

bool has_regressed(const plangate_plan *before, const plangate_plan *after,
                   const plangate_tolerance *tolerance)
{
    for (size_t i = 0; i < PLANGATE_WATCHED_COUNT; i++)
        if (trend_of(before, after, plangate_watched_operand(i), tolerance) == TREND_UP)
            return true;
    return false;
}
