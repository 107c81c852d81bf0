#include "workload/figures.h"

#include <plangate/workload.h>

bool plangate_operand_adds_up(plangate_operand operand)
{
    switch (operand) {
    case PLANGATE_EST_CARDINALITY:
    case PLANGATE_EST_TOTAL_TIME:
    case PLANGATE_EST_CPU_TIME:
    case PLANGATE_EST_COST:
    case PLANGATE_EST_ACCESSED_ROWS:
    case PLANGATE_EST_USED_ROWS:
    case PLANGATE_EST_SCAN_OUTPUT_ROWS:
    case PLANGATE_EST_EXCHANGED_ROWS:
    case PLANGATE_ACTUAL_TIME:
    case PLANGATE_ACTUAL_ROWS_READ:
    case PLANGATE_ACTUAL_PAGES:
        return true;
    default:
        return false;
    }
}

void fold_estimate(plangate_estimate *whole, plangate_estimate part, bool is_sum)
{
    if (whole->quality == PLANGATE_UNKNOWN && part.quality == PLANGATE_UNKNOWN)
        return;
    whole->value =
        is_sum ? fmax(0, whole->value) + fmax(0, part.value) : fmax(whole->value, part.value);
    whole->quality = worse_quality(whole->quality, part.quality);
    whole->quality = whole->quality == PLANGATE_UNKNOWN ? PLANGATE_AT_LEAST : whole->quality;
}

void figures_of_plan(struct figures *figures, const plangate_plan *plan, plangate_estimate *totals)
{
    double executions = (double)plan->summary.executions;
    figures->cost_unit = plan->summary.cost_unit;
    memcpy(figures->largest, plan->estimates, sizeof figures->largest);
    figures->total_ms = plan->estimates[PLANGATE_ACTUAL_TIME];
    figures->total_ms.value *= executions;
    figures->totals = totals && executions == 1 ? figures->largest : totals;
    for (plangate_operand operand = 0;
         totals && executions != 1 && operand < PLANGATE_OPERAND_COUNT; operand++) {
        totals[operand] = plan->estimates[operand];
        totals[operand].value *= plangate_operand_adds_up(operand) ? executions : 1;
    }
}

struct figures *figures_copy(const struct figures *figures, struct arena *arena)
{
    struct figures *copy = arena_copy(arena, figures, sizeof *figures);
    if (!copy || !figures->totals)
        return copy;
    copy->totals = figures->totals == figures->largest
                       ? copy->largest
                       : arena_copy(arena, figures->totals, sizeof figures->largest);
    return copy->totals ? copy : NULL;
}

bool figures_fold(struct figures *whole, const struct figures *part, struct arena *arena)
{
    if (whole->totals == whole->largest &&
        !(whole->totals = arena_copy(arena, whole->largest, sizeof whole->largest)))
        return false;
    fold_estimate(&whole->total_ms, part->total_ms, true);
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        if (whole->totals)
            fold_estimate(&whole->totals[operand], part->totals[operand],
                          plangate_operand_adds_up(operand));
        fold_estimate(&whole->largest[operand], part->largest[operand], false);
    }
    return true;
}
