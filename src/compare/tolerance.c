#include "compare/tolerance.h"

#include "plan/model.h"

plangate_operand plangate_watched_operand(size_t position)
{
    static const plangate_operand watched[PLANGATE_WATCHED_COUNT] = {
        PLANGATE_EST_COST, PLANGATE_EST_ACCESSED_ROWS, PLANGATE_EST_PEAK_ROWS,
        PLANGATE_EST_EXCHANGED_ROWS, PLANGATE_EST_TOTAL_MEMORY};
    return position < COUNT_OF(watched) ? watched[position] : PLANGATE_OPERAND_COUNT;
}

_Static_assert((int)PLANGATE_OPERAND_COUNT <= (int)PLANGATE_MAX_OPERANDS, "the floors must fit");

static const plangate_tolerance default_tolerance = {
    .ratio = 3,
    .growth_ratio = 12,
    .floors = {[PLANGATE_EST_CARDINALITY] = 100000,
               [PLANGATE_EST_TOTAL_TIME] = 1.0 / 60,
               [PLANGATE_EST_CPU_TIME] = 1,
               [PLANGATE_EST_TOTAL_MEMORY] = 64 << 10,
               [PLANGATE_EST_ACCESSED_ROWS] = 100000,
               [PLANGATE_EST_USED_ROWS] = 100000,
               [PLANGATE_SCAN_SIZE] = 100000,
               [PLANGATE_EST_COST] = NAN,
               [PLANGATE_EST_SCAN_OUTPUT_ROWS] = 100000,
               [PLANGATE_EST_PEAK_ROWS] = 100000,
               [PLANGATE_EST_EXCHANGED_ROWS] = 100000,
               [PLANGATE_EST_CROSS_PRODUCT_ROWS] = 100000,
               [PLANGATE_EST_RESCANNED_ROWS] = 100000,
               [PLANGATE_ACTUAL_TIME] = 15,
               [PLANGATE_ACTUAL_ROWS_READ] = 50000,
               [PLANGATE_ACTUAL_PAGES] = 5000,
               [PLANGATE_EXECUTIONS] = 25},
};

plangate_tolerance plangate_default_tolerance(void)
{
    return default_tolerance;
}

const plangate_tolerance *tolerance_or_default(const plangate_tolerance *tolerance)
{
    return tolerance ? tolerance : &default_tolerance;
}

double floor_of(const plangate_tolerance *tolerance, const plangate_plan *plan,
                plangate_operand operand)
{
    double floor = tolerance->floors[operand];
    return isnan(floor) ? plan->engine->cost_floor : floor;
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
    tolerance = tolerance_or_default(tolerance);
    struct margin margin = {tolerance->ratio, floor_of(tolerance, after, operand)};
    bool was_bound = was.quality == PLANGATE_AT_LEAST;
    bool is_bound = now.quality == PLANGATE_AT_LEAST;
    /* Two bounds from one layout leave out the same things, so they compare like values. */
    if (was_bound && is_bound && strcmp(before->summary.layout, after->summary.layout) == 0)
        was_bound = is_bound = false;
    if (!was_bound && exceeds(was.value, now.value, margin))
        return TREND_UP;
    if (!is_bound && exceeds(now.value, was.value, margin))
        return TREND_DOWN;
    return was_bound || is_bound ? TREND_UNKNOWN : TREND_STEADY;
}
