#include "cli/replay/recording.h"

#include <math.h>
#include <stdlib.h>

struct execution *execution_new(uint64_t line, size_t point_count)
{
    struct execution *execution =
        malloc(sizeof *execution + point_count * sizeof *execution->points);
    if (execution)
        *execution = (struct execution){
            .line = line, .duration = PLANGATE_NEVER, .point_count = point_count};
    return execution;
}

/* A counter grows evenly from zero to the first point that has it, and from each to the next. */
static void interpolate(const struct execution *execution, plangate_time offset,
                        plangate_counter counter, plangate_counters *counters)
{
    struct point before = {0};
    bool is_known = false;
    for (const struct point *point = execution->points;
         point < execution->points + execution->point_count; point++) {
        double value = point->counters.values[counter];
        if (isnan(value))
            continue;
        if (point->offset >= offset) {
            double progress = point->offset > offset ? (double)(offset - before.offset) /
                                                           (double)(point->offset - before.offset)
                                                     : 1;
            counters->values[counter] =
                before.counters.values[counter] * (1 - progress) + value * progress;
            counters->lower_bounds |= point->counters.lower_bounds & 1U << counter;
            return;
        }
        before = *point;
        is_known = true;
    }
    counters->values[counter] = is_known ? before.counters.values[counter] : NAN;
    counters->lower_bounds |= 1U << counter;
}

plangate_counters execution_counters(const struct execution *execution, plangate_time offset)
{
    if (execution->duration == PLANGATE_NEVER)
        return execution->points[execution->point_count - 1].counters;
    plangate_counters counters = plangate_unknown_counters();
    for (plangate_counter counter = 0; counter < PLANGATE_ELAPSED_TIME; counter++)
        interpolate(execution, offset, counter, &counters);
    return counters;
}
