/* A workload as JSON. */
#include "cli/report/json_model.h"
#include "cli/report/workload.h"

static json_t *json_measures(const plangate_plan *plan, const plangate_estimate *estimates)
{
    json_t *measures = json_object();
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        JSON_ADD(measures, {plangate_operand_describe(operand)->name,
                            json_measure(plan, operand, estimates[operand])});
    return measures;
}

json_t *json_group(struct page *page, const struct group *group)
{
    const plangate_plan *plan = group->worst.plan;
    return JSON_ADD(json_heading(page, &group->worst), {"shape", json_key(group->figures->shape)},
                    {"count", json_count(group->figures->executions)},
                    {"shapes", json_count(group->figures->shapes)},
                    {"flips", json_boolean(group->figures->shapes > 1)},
                    {"actual_ms", json_figure(group->figures->totals[PLANGATE_ACTUAL_TIME].value)},
                    {"total", json_measures(plan, group->figures->totals)},
                    {"worst", json_measures(plan, group->figures->largest)});
}

json_t *json_workload(json_t *summary, const struct workload *workload)
{
    json_t *tables = json_array();
    for (size_t i = 0; i < workload->census->table_count && i < workload->limit; i++) {
        const plangate_scanned_table *table = workload->census->tables[i];
        json_push(
            tables,
            JSON_OBJECT({"table", json_cstring(table->name)}, {"scans", json_count(table->scans)},
                        {"full_scans", json_figure(full_scans_of(table))},
                        {"unknown_scans", json_count(table->unknown_scans)},
                        {"rows", json_measure(NULL, PLANGATE_EST_ACCESSED_ROWS, table->rows)}));
    }
    return JSON_ADD(summary,
                    {"by", json_cstring(plangate_operand_describe(workload->census->by)->name)},
                    {"statements", json_count(workload->census->statement_count)},
                    {"groups", json_count(workload->census->group_count)},
                    {"flipping", json_count(workload->census->flipping_count)}, {"tables", tables});
}
