/* A diff and a workload as JSON. */
#include "report/drift.h"
#include "report/json_model.h"
#include "report/phrases.h"
#include "report/workload.h"

static json_t *json_measure(const plangate_plan *plan, plangate_operand operand,
                            plangate_estimate estimate)
{
    return JSON_OBJECT({"value", json_estimate_value(operand, estimate)},
                       {"quality", json_cstring(plangate_quality_name(estimate.quality))},
                       {"unit", json_cstring(unit_of(plan, operand))});
}

static json_t *json_measures(const plangate_plan *plan, const plangate_estimate *estimates)
{
    json_t *measures = json_object();
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        JSON_ADD(measures, {plangate_operand_describe(operand)->name,
                            json_measure(plan, operand, estimates[operand])});
    return measures;
}

static json_t *json_side(struct page *page, const struct entry *entry)
{
    if (!entry->plan)
        return json_null();
    const plangate_summary *summary = plangate_plan_summary(entry->plan);
    uint64_t shape;
    page->out.failed |= plangate_plan_shape(entry->plan, &shape) != PLANGATE_OK;
    json_t *watched = json_object();
    for (size_t i = 0; i < PLANGATE_WATCHED_COUNT; i++) {
        plangate_operand operand = plangate_watched_operand(i);
        JSON_ADD(watched, {plangate_operand_describe(operand)->name,
                           json_measure(entry->plan, operand, summary->estimates[operand])});
    }
    return JSON_ADD(json_heading(page, entry), {"shape", json_key(shape)}, {"estimates", watched});
}

static json_t *json_operator_id(const plangate_plan *plan, uint32_t position)
{
    const plangate_operator *op = plangate_plan_operator(plan, position);
    return op ? json_count(op->id) : json_null();
}

json_t *json_pair(struct page *page, const struct pair *pair)
{
    json_t *changes = json_array();
    for (uint32_t i = 0; i < pair->diff->change_count; i++) {
        const plangate_change *change = &pair->diff->changes[i];
        const plangate_operand_info *operand = plangate_operand_describe(change->operand);
        json_push(changes,
                  JSON_OBJECT({"kind", json_cstring(plangate_change_kind_name(change->kind))},
                              {"cause", json_cstring(change->cause)},
                              {"message", json_cstring(change->message)},
                              {"old_operator", json_operator_id(pair->before.plan, change->before)},
                              {"new_operator", json_operator_id(pair->after.plan, change->after)},
                              {"operand", operand ? json_cstring(operand->name) : NULL}));
    }
    return JSON_OBJECT({"key", json_key(pair->key)},
                       {"status", json_cstring(plangate_drift_name(pair->diff->drift))},
                       {"old", json_side(page, &pair->before)},
                       {"new", json_side(page, &pair->after)}, {"changes", changes});
}

json_t *json_causes(const struct causes *causes)
{
    json_t *list = json_array();
    for (const struct cause *cause = causes->first; cause; cause = cause->hh.next)
        json_push(list, JSON_OBJECT({"cause", json_cstring(cause->words)},
                                    {"plans", json_count(cause->plans)},
                                    {"regressed", json_count(cause->regressed)}));
    return list;
}

json_t *json_group(struct page *page, const struct group *group)
{
    const plangate_plan *plan = group->worst.plan;
    return JSON_ADD(json_heading(page, &group->worst), {"shape", json_key(group->shape)},
                    {"count", json_count(group->count)}, {"shapes", json_count(group->shapes)},
                    {"flips", json_boolean(group->shapes > 1)},
                    {"actual_ms", json_figure(group->actual_ms)},
                    {"total", json_measures(plan, group->totals)},
                    {"worst", json_measures(plan, group->largest)});
}

json_t *json_workload(json_t *summary, const struct workload *workload)
{
    json_t *tables = json_array();
    for (size_t i = 0; i < workload->table_count && i < workload->limit; i++) {
        const struct scanned_table *table = workload->tables[i];
        json_push(
            tables,
            JSON_OBJECT({"table", json_cstring(table->name)}, {"scans", json_count(table->scans)},
                        {"full_scans", json_count(table->full_scans)},
                        {"rows", json_measure(NULL, PLANGATE_EST_ACCESSED_ROWS, table->rows)}));
    }
    return JSON_ADD(summary, {"by", json_cstring(plangate_operand_describe(workload->by)->name)},
                    {"statements", json_count(workload->statement_count)},
                    {"groups", json_count(workload->group_count)},
                    {"flipping", json_count(workload->flipping_count)}, {"tables", tables});
}
