/* A verdict, with its reasons, as JSON. */
#include "json/objects.h"
#include "json/shown.h"

static plangate_estimate estimate_of(const plangate_case *subject, plangate_operand operand)
{
    if (subject->given && subject->given->are_set >> operand & 1)
        return subject->given->values[operand];
    if (!subject->given && subject->plan)
        return plangate_plan_summary(subject->plan)->estimates[operand];
    return (plangate_estimate){0, PLANGATE_UNKNOWN};
}

static void put_comparison(struct buffer *out, const plangate_case *subject,
                           const plangate_condition *condition)
{
    put_estimate_value(out, condition->operand, estimate_of(subject, condition->operand));
    if (condition->threshold > (double)condition->number)
        json_put_figure(out, "threshold", condition->threshold);
    else
        json_put_count(out, "threshold", condition->number);
}

static void put_reason(struct buffer *out, const plangate_case *subject, const plangate_rule *rule,
                       const plangate_condition *condition)
{
    plangate_result result = plangate_condition_test(condition, subject);
    json_begin(out, NULL, '{');
    json_put_string(out, "text", condition->text);
    json_put_string(out, "result", plangate_result_name(result));
    if (condition->test == PLANGATE_TEST_ESTIMATE)
        put_comparison(out, subject, condition);
    uint32_t positions[MAX_BLAMED];
    size_t count =
        result && subject->plan
            ? plangate_condition_blame(condition, subject->plan, positions, COUNT_OF(positions))
            : 0;
    json_begin(out, "operators", '[');
    for (size_t i = 0; i < count && i < COUNT_OF(positions); i++)
        put_operator_id(out, subject->plan, positions[i]);
    json_end(out, ']');
    json_put_string(out, "rule", rule->name);
    json_end(out, '}');
}

static void put_rules(struct buffer *out, const plangate_verdict *verdict,
                      const plangate_case *subject)
{
    const plangate_rule_list *rules = &verdict->route.service->compilation;
    json_begin(out, "rules", '[');
    for (uint32_t i = 0; i < rules->count; i++) {
        json_begin(out, NULL, '{');
        json_put_string(out, "name", rules->items[i]->name);
        json_put_string(out, "result", plangate_result_name(verdict->results[i]));
        json_end(out, '}');
    }
    json_end(out, ']');
    json_begin(out, "reasons", '[');
    for (uint32_t i = 0; i < rules->count; i++) {
        const plangate_rule *rule = rules->items[i];
        for (uint32_t j = 0; j < rule->condition_count && rule_explains(verdict, subject, i); j++)
            put_reason(out, subject, rule, &rule->conditions[j]);
    }
    json_end(out, ']');
}

void put_diff_members(const struct json_output *to, const plangate_diff *diff,
                      const plangate_plan *plan)
{
    struct buffer *out = to->out;
    char fix[PLANGATE_FIX_SIZE];
    json_put_string(out, "status", plangate_drift_name(diff->drift));
    json_put_flag(out, "wasteful", diff->is_wasteful);
    json_put_string(out, "sql_change", diff->sql_change);
    json_put_string(out, "summary", diff->summary);
    json_put_string(out, "fix", fix_for_diff(diff, plan, to->mask_literals, fix) ? fix : NULL);
}

void put_verdict(const struct json_output *to, const char *key, const plangate_verdict *verdict,
                 const plangate_case *subject)
{
    struct buffer *out = to->out;
    json_begin(out, key, '{');
    json_put_string(out, "outcome", plangate_outcome_name(verdict->outcome));
    json_put_string(out, "worst", plangate_outcome_name(verdict->worst));
    json_put_string(out, "warning", plangate_level_name(verdict->warning));
    json_put_string(out, "worst_warning", plangate_level_name(verdict->worst_warning));
    json_put_flag(out, "fails", verdict->fails);
    json_put_flag(out, "may_outlive_cancel", verdict->may_outlive_cancel);
    json_put_string(out, "service", verdict->route.service->name);
    json_put_string(out, "connection_rule", verdict->route.rule ? verdict->route.rule->name : NULL);
    put_rules(out, verdict, subject);
    if (subject->diff) {
        json_begin(out, "baseline", '{');
        put_diff_members(to, subject->diff, subject->plan);
        json_end(out, '}');
    }
    json_end(out, '}');
}
