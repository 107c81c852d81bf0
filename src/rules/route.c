/* Which service a client's queries go to. */
#include <plangate/verdict.h>

#include "base/error.h"
#include "rules/judge.h"
#include "rules/script.h"

#include <stdio.h>

const plangate_service *plangate_rules_service(const plangate_rules *rules, const char *name)
{
    const plangate_service *found = NULL;
    for (uint32_t i = 0; i < rules->view.service_count; i++) {
        const plangate_service *service = rules->view.services[i];
        if (strcmp(service->name, name) == 0)
            return service;
        if (!found && text_is_nocase(text_of_string(service->name), name))
            found = service;
    }
    return found;
}

static bool client_matches(const plangate_condition *condition, const plangate_client *client)
{
    const char *value = client->attributes[condition->attribute];
    if (!value)
        return false;
    plangate_text text = text_of_string(value);
    if (condition->attribute == PLANGATE_FILE)
        return path_matches(text, condition->value, condition->any_case);
    return condition->any_case ? text_is_nocase(text, condition->value)
                               : strcmp(value, condition->value) == 0;
}

static void follow_connection_rules(const plangate_script *script, const plangate_client *client,
                                    plangate_route *route)
{
    for (uint32_t i = 0; i < script->association_count; i++) {
        const plangate_rule *rule = script->associations[i].rule;
        uint32_t matched = 0;
        while (matched < rule->condition_count &&
               client_matches(&rule->conditions[matched], client))
            matched++;
        if (matched == rule->condition_count) {
            *route = (plangate_route){
                .service = script->associations[i].service, .rule = rule, .warning = rule->level};
            return;
        }
    }
    *route = (plangate_route){
        .service = script->services[0], .fell_through = true, .warning = PLANGATE_WARN_LOW};
}

typedef bool service_test(const plangate_service *service);

static bool has_compilation_rules(const plangate_service *service)
{
    return service->compilation.count;
}

static bool has_rules(const plangate_service *service)
{
    return service->compilation.count || service->execution.count;
}

static bool is_users(const plangate_service *service)
{
    return !service->predefined;
}

struct candidates {
    uint32_t count;
    const plangate_service *first;
    char names[160];
};

static struct candidates find_candidates(const plangate_script *script, service_test *test)
{
    struct candidates candidates = {0};
    for (uint32_t i = 0; i < script->service_count; i++) {
        const plangate_service *service = script->services[i];
        if (!test(service))
            continue;
        size_t used = strlen(candidates.names);
        (void)snprintf(candidates.names + used, sizeof candidates.names - used, "%s%s",
                       used ? ", " : "", service->name);
        candidates.first = candidates.count++ ? candidates.first : service;
    }
    return candidates;
}

static plangate_status choose_only_service(const plangate_script *script, plangate_rule_type wanted,
                                           plangate_route *route, plangate_error *error)
{
    struct candidates candidates = {0};
    if (!script->in_file_order)
        candidates = find_candidates(script, wanted == PLANGATE_RULE_COMP ? has_compilation_rules
                                                                          : has_rules);
    if (!candidates.count)
        candidates = find_candidates(script, is_users);
    /* In file order every service has the same compilation rules, so any would do. */
    bool matters = !script->in_file_order || wanted != PLANGATE_RULE_COMP;
    if (candidates.count > 1 && matters)
        return error_set(error, PLANGATE_REFUSED, 0,
                         "the script has several services: %s\n"
                         "choose one with --service, or add connection rules",
                         candidates.names);
    route->service = candidates.count == 1 ? candidates.first : script->services[0];
    return PLANGATE_OK;
}

static plangate_status choose_by_name(const plangate_rules *rules, const char *name,
                                      plangate_rule_type wanted, plangate_route *route,
                                      plangate_error *error)
{
    route->service = plangate_rules_service(rules, name);
    if (!route->service)
        return error_set(error, PLANGATE_REFUSED, 0,
                         "the script has no service %s\nservices with rules: %s", name,
                         find_candidates(&rules->view, has_rules).names);
    if (wanted == PLANGATE_RULE_COMP && !has_compilation_rules(route->service))
        return error_set(error, PLANGATE_REFUSED, 0,
                         "service %s has no compilation rules, so it would admit anything\n"
                         "services that have some: %s",
                         route->service->name,
                         find_candidates(&rules->view, has_compilation_rules).names);
    return PLANGATE_OK;
}

plangate_status plangate_rules_route(const plangate_rules *rules, const plangate_client *client,
                                     plangate_rule_type wanted, plangate_route *route,
                                     plangate_error *error)
{
    static const plangate_client anonymous;
    const plangate_script *script = &rules->view;
    client = client ? client : &anonymous;
    *route = (plangate_route){0};
    uint32_t first_ruled = 0;
    while (first_ruled < script->service_count &&
           !has_compilation_rules(script->services[first_ruled]))
        first_ruled++;
    if (wanted == PLANGATE_RULE_COMP && first_ruled == script->service_count)
        return error_set(
            error, PLANGATE_REFUSED, 0,
            "the script gives no service a compilation rule, so it would admit anything\n"
            "add one with ADD RULE COMP, and list it in ALTER SERVICE name COMP (...)");
    if (client->service)
        return choose_by_name(rules, client->service, wanted, route, error);
    if (!script->association_count)
        return choose_only_service(script, wanted, route, error);
    follow_connection_rules(script, client, route);
    return PLANGATE_OK;
}

plangate_route route_or_default(const plangate_rules *rules, const plangate_client *client)
{
    plangate_route route;
    if (plangate_rules_route(rules, client, PLANGATE_RULE_EXEC, &route, NULL) == PLANGATE_OK)
        return route;
    return (plangate_route){.service = rules->view.services[0]};
}
