/* A verdict, with its reasons, as JSON. */
#include "cli/report/json_model.h"
#include "cli/report/reasons.h"

static json_t *json_value(const plangate_plan *plan, plangate_operand operand)
{
    return json_estimate_value(operand, plangate_plan_summary(plan)->estimates[operand]);
}

static json_t *json_threshold(const plangate_condition *condition)
{
    return condition->threshold > (double)condition->number ? json_figure(condition->threshold)
                                                            : json_count(condition->number);
}

static json_t *json_condition(const struct entry *entry, const plangate_condition *condition)
{
    plangate_result result = plangate_condition_test(condition, entry->subject);
    uint32_t positions[MAX_BLAMED];
    size_t count =
        result ? plangate_condition_blame(condition, entry->plan, positions, MAX_BLAMED) : 0;
    json_t *blamed = json_array();
    for (size_t i = 0; i < count && i < MAX_BLAMED; i++)
        json_push(blamed, json_operator_id(entry->plan, positions[i]));
    bool compares = condition->test == PLANGATE_TEST_ESTIMATE;
    return JSON_OBJECT({"text", json_cstring(condition->text)},
                       {"result", json_cstring(plangate_result_name(result))},
                       {"value", compares ? json_value(entry->plan, condition->operand) : NULL},
                       {"threshold", compares ? json_threshold(condition) : NULL},
                       {"operators", blamed});
}

json_t *json_verdict(struct page *page, const struct entry *entry)
{
    const plangate_diff *diff = entry->subject->diff;
    const plangate_verdict *verdict = entry->verdict;
    const plangate_service *service = verdict->route.service;
    json_t *rules = json_array();
    json_t *reasons = json_array();
    for (uint32_t i = 0; i < service->compilation.count; i++) {
        const plangate_rule *rule = service->compilation.items[i];
        json_push(rules,
                  JSON_OBJECT({"name", json_cstring(rule->name)},
                              {"result", json_cstring(plangate_result_name(verdict->results[i]))}));
        for (uint32_t j = 0; j < rule->condition_count && rule_matters(entry, i); j++)
            json_push(reasons, JSON_ADD(json_condition(entry, &rule->conditions[j]),
                                        {"rule", json_cstring(rule->name)}));
    }
    return JSON_OBJECT(
        {"outcome", json_cstring(plangate_outcome_name(verdict->outcome))},
        {"worst", json_cstring(plangate_outcome_name(verdict->worst))},
        {"warning", json_cstring(plangate_level_name(verdict->warning))},
        {"worst_warning", json_cstring(plangate_level_name(verdict->worst_warning))},
        {"fails", json_boolean(verdict->fails)},
        {"may_outlive_cancel", json_boolean(verdict->may_outlive_cancel)},
        {"service", json_cstring(service->name)},
        {"connection_rule", json_cstring(verdict->route.rule ? verdict->route.rule->name : NULL)},
        {"rules", rules}, {"reasons", reasons},
        {"baseline", diff ? json_diff(page, json_object(), diff, entry->plan) : NULL});
}
