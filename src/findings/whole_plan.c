/* Checks on the plan as a whole, and on what its estimates are worth. */
#include "findings/check.h"
#include "findings/index_design.h"

/* Where each warning is the name of a table, as many of them as fit. */
static void propose_statistics(const struct probe *probe)
{
    const plangate_summary *summary = &probe->plan->summary;
    struct phrase sql = phrase_in(probe->remedy->fix, sizeof probe->remedy->fix);
    for (uint32_t i = 0; i < summary->warning_count; i++) {
        size_t whole = sql.size;
        plangate_text table = summary->warnings[i].message;
        phrase_add(&sql, i ? " " : "");
        phrase_add(&sql, probe->plan->engine->statistics_command);
        phrase_add(&sql, " ");
        phrase_add_text(&sql, table);
        phrase_add(&sql, ";");
        if (sql.is_altered || !is_plain_name(table)) {
            probe->remedy->fix[whole] = '\0';
            return;
        }
    }
}

static plangate_result missing_statistics(const struct probe *probe)
{
    plangate_estimate flag = probe->plan->estimates[PLANGATE_UPDATE_STATS_WARNING];
    unsigned warnings = 0;
    for (uint32_t i = 0; i < probe->plan->summary.warning_count; i++)
        warnings += probe->plan->summary.warnings[i].missing_statistics;
    plangate_result result = reaches(flag, 1);
    if (probe->remedy && probe->plan->engine->statistics_command)
        propose_statistics(probe);
    return warnings
               ? CONCLUDE(probe, result, "the compiler gave %u warning%s of missing statistics",
                          warnings, warnings == 1 ? "" : "s")
               : CONCLUDE(probe, result, "the plan shows signs of tables without statistics");
}

static plangate_result serial_plan(const struct probe *probe)
{
    const plangate_plan *plan = probe->plan;
    plangate_result busy = PLANGATE_RESULT_FALSE;
    double most = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        if (plan->nodes[i]->op.fragment == 0) {
            plangate_estimate rows = rows_of(plan, plan->nodes[i]);
            busy = result_or(busy, reaches(rows, HUGE_ROWS));
            most = fmax(most, round(rows.value));
        }
    }
    plangate_result result =
        result_and(busy, result_not(reaches(plan->estimates[PLANGATE_NUM_ESPS], 1)));
    return CONCLUDE(probe, result, "one process handles %s rows", FIGURE(most));
}

static plangate_result too_many_esps(const struct probe *probe)
{
    const double most = 500;
    const plangate_estimate *estimates = probe->plan->estimates;
    plangate_result result = reaches(estimates[PLANGATE_NUM_ESPS], most);
    return CONCLUDE(probe, result, "the plan needs %s parallel instances, up to %s to a fragment",
                    FIGURE(estimates[PLANGATE_NUM_ESPS].value),
                    FIGURE(estimates[PLANGATE_MAX_DOP].value));
}

static plangate_result forced_shape(const struct probe *probe)
{
    plangate_estimate peak = probe->plan->estimates[PLANGATE_EST_PEAK_ROWS];
    plangate_result result =
        result_and(result_of(probe->op->traits & PLANGATE_STEERED), reaches(peak, MANY_ROWS));
    return CONCLUDE(probe, result, "a plan of up to %s rows has a shape that was set by hand",
                    FIGURE(peak.value));
}

static bool may_be_far_larger(const plangate_operator *op)
{
    return op->max_rows >= 10 * HUGE_ROWS &&
           op->max_rows >= 1000 * fmax(1, op->rows * op->requests);
}

static plangate_result uncertain_estimate(const struct probe *probe)
{
    const plangate_operator *op = probe->op;
    bool starts_here = may_be_far_larger(op);
    FOR_EACH_CHILD (child, probe->plan, probe->node->position)
        starts_here &= !may_be_far_larger(&probe->plan->nodes[child]->op);
    return CONCLUDE(probe, result_of(starts_here), "the estimate is %s, but there may be %s",
                    ROWS(op->rows * op->requests), FIGURE(op->max_rows));
}

static plangate_result disabled_node(const struct probe *probe)
{
    return CONCLUDE(probe, result_of(probe->op->traits & PLANGATE_DISABLED),
                    "a setting forbids this operator, but the planner found no other way");
}

// clang-format off
const struct check plan_checks[] = {
    {{"missing-statistics", PLANGATE_WARNING, "The compiler lacked statistics",
      "update the statistics first: every other estimate depends on them"},
     WHOLE_PLAN, missing_statistics},
    {{"serial-plan", PLANGATE_NOTE, "A big plan runs in one process",
      "allow parallel execution, or look for the function or setting that prevents it"},
     WHOLE_PLAN, serial_plan},
    {{"too-many-esps", PLANGATE_WARNING, "The plan needs very many processes",
      "lower the degree of parallelism, or split the statement"},
     WHOLE_PLAN, too_many_esps},
    {{"forced-shape", PLANGATE_NOTE, "The shape was forced by hand",
      "check that the forced shape still beats the optimizer's own"},
     WHOLE_PLAN, forced_shape},
    {{"uncertain-estimate", PLANGATE_NOTE, "The optimizer's upper bound is far above its estimate",
      "gather statistics on the columns in this operator's predicates"},
     ANY_KIND, uncertain_estimate},
    {{"disabled-node", PLANGATE_WARNING, "A disabled operator is used",
      "reset the setting, or add the index that would give the planner a choice"},
     ANY_KIND, disabled_node},
    {{0}, 0, NULL},
};
// clang-format on
