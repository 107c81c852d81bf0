/* A rule script as JSON. */
#include "cli/report/inquiry.h"
#include "cli/report/json_model.h"

static json_t *json_aggregation(const plangate_aggregation *aggregation)
{
    if (!aggregation->query_types)
        return json_null();
    json_t *types = json_array();
    for (plangate_query_type type = 0; type < PLANGATE_OTHER_STATEMENT; type++)
        if (aggregation->query_types & 1U << type)
            json_push(types, json_cstring(plangate_query_type_name(type)));
    return JSON_OBJECT({"query_types", types},
                       {"WMS_INTERVAL", json_count(aggregation->wms_minutes)},
                       {"REPOS_INTERVAL", json_count(aggregation->repository_minutes)},
                       {"EXEC_INTERVAL", json_count(aggregation->execution_minutes)});
}

static json_t *json_rule(const plangate_rule *rule)
{
    json_t *conditions = json_array();
    for (uint32_t i = 0; i < rule->condition_count; i++)
        json_push(conditions, json_cstring(rule->conditions[i].text));
    return JSON_OBJECT(
        {"name", json_cstring(rule->name)},
        {"type", json_cstring(plangate_rule_type_name(rule->type))},
        {"file", json_cstring(rule->file)}, {"line", json_count(rule->line)},
        {"logic", json_cstring(rule->any ? "OR" : "AND")}, {"conditions", conditions},
        {"warning", json_cstring(plangate_level_name(rule->level))},
        {"action", json_cstring(rule->action ? plangate_action_name(rule->action) : NULL)},
        {"sql", json_cstring(rule->sql)}, {"aggregate", json_aggregation(&rule->aggregation)},
        {"comment", json_cstring(rule->comment)});
}

static json_t *json_names(plangate_rule_list list)
{
    json_t *names = json_array();
    for (uint32_t i = 0; i < list.count; i++)
        json_push(names, json_cstring(list.items[i]->name));
    return names;
}

static json_t *add_thresholds(json_t *object, const uint64_t *thresholds)
{
    for (plangate_threshold i = 0; i < PLANGATE_THRESHOLD_COUNT; i++)
        JSON_ADD(object, {plangate_threshold_name(i), json_count(thresholds[i])});
    return object;
}

static json_t *json_time_of_day(unsigned minutes)
{
    struct buffer text = {0};
    buffer_printf(&text, "%02u:%02u", minutes / 60, minutes % 60);
    return json_take(&text);
}

static json_t *json_service(const plangate_service *service)
{
    json_t *object = JSON_OBJECT(
        {"name", json_cstring(service->name)},
        {"state", json_cstring(plangate_service_state_name(service->state))},
        {"priority", json_cstring(plangate_priority_name(service->priority))},
        {"active_from", json_time_of_day(service->active_from)},
        {"active_to", json_time_of_day(service->active_to)},
        {"plan", json_boolean(service->keeps_plan)}, {"text", json_boolean(service->keeps_text)},
        {"sql_defaults", json_cstring(service->sql_defaults)},
        {"comment", json_cstring(service->comment)}, {"comp", json_names(service->compilation)},
        {"exec", json_names(service->execution)});
    return add_thresholds(object, service->thresholds);
}

static void add_warning(void *warnings, const plangate_rule *rule, const plangate_error *warning)
{
    json_push(warnings, JSON_ADD(json_fault(NULL, warning), {"rule", json_cstring(rule->name)}));
}

static json_t *json_waivers(const plangate_script *script)
{
    json_t *waivers = json_array();
    for (uint32_t i = 0; i < script->waiver_count; i++) {
        const plangate_waiver *waiver = script->waivers[i];
        json_push(waivers, JSON_OBJECT({"rule", json_cstring(waiver->rule->name)},
                                       {"for", json_cstring(waiver->glob)},
                                       {"until", json_cstring(waiver->until)},
                                       {"comment", json_cstring(waiver->comment)},
                                       {"line", json_count(waiver->line)}));
    }
    return waivers;
}

json_t *json_inquiry(const plangate_inquiry *inquiry)
{
    json_t *services = json_array();
    for (uint32_t i = 0; i < inquiry->service_count; i++)
        json_push(services, json_cstring(inquiry->services[i]));
    /* One that no script asks for is a whole report. */
    return JSON_OBJECT(
        {"version", inquiry->line ? NULL : json_count(1)}, {"name", json_cstring(inquiry->name)},
        {"line", inquiry->line ? json_count(inquiry->line) : NULL},
        {"rule", inquiry->rule ? json_rule(inquiry->rule) : json_null()}, {"services", services});
}

static json_t *json_inquiries(const plangate_script *script)
{
    json_t *inquiries = json_array();
    for (uint32_t i = 0; i < script->inquiry_count; i++)
        json_push(inquiries, json_inquiry(script->inquiries[i]));
    return inquiries;
}

static json_t *json_omissions(const plangate_script *script)
{
    json_t *omissions = json_array();
    for (uint32_t i = 0; i < script->omission_count; i++) {
        const plangate_omission *omission = script->omissions[i];
        json_push(omissions, JSON_OBJECT({"file", json_cstring(omission->file)},
                                         {"line", json_count(omission->line)},
                                         {"message", json_cstring(omission->message)}));
    }
    return omissions;
}

json_t *json_rules(const plangate_rules *rules)
{
    const plangate_script *script = plangate_rules_script(rules);
    json_t *listed = json_array();
    json_t *services = json_array();
    json_t *connections = json_array();
    json_t *warnings = json_array();
    for (uint32_t i = 0; i < script->rules.count; i++)
        json_push(listed, json_rule(script->rules.items[i]));
    for (uint32_t i = 0; i < script->service_count; i++)
        if (!i || !script->services[i]->predefined)
            json_push(services, json_service(script->services[i]));
    for (uint32_t i = 0; i < script->association_count; i++)
        json_push(connections,
                  JSON_OBJECT({"rule", json_cstring(script->associations[i].rule->name)},
                              {"service", json_cstring(script->associations[i].service->name)}));
    plangate_rules_review(rules, add_warning, warnings);
    json_t *system =
        JSON_OBJECT({"state", json_cstring(plangate_service_state_name(script->state))},
                    {"STATS_INTERVAL", json_count(script->statistics_seconds)},
                    {"RULE_INTERVAL", json_count(script->rule_seconds)},
                    {"RULE_INTERVAL_QUERY_EXEC_TIME", json_count(script->rule_delay_minutes)});
    return JSON_OBJECT(
        {"version", json_count(1)}, {"rules", listed}, {"services", services},
        {"connections", connections}, {"system", add_thresholds(system, script->thresholds)},
        {"in_file_order", json_boolean(script->in_file_order)}, {"waivers", json_waivers(script)},
        {"warnings", warnings}, {"inquiries", json_inquiries(script)},
        {"omissions", json_omissions(script)});
}
