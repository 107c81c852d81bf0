/* The lists that tie rules to services: ALTER SERVICE ... COMP and EXEC, and ALTER WMS CONN. */
#include "rules/script.h"

enum {
    MAX_LISTED_RULES = 100
};

static void release_list(plangate_rule_list list)
{
    for (uint32_t i = 0; i < list.count; i++)
        ((struct rule *)list.items[i])->uses--;
}

/* Drops the connection rules of one service, or of all. */
static void drop_connections(plangate_rules *rules, const plangate_service *service)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rules->associations.count; i++) {
        plangate_association association = rules->associations.items[i];
        if (service && association.service != service)
            rules->associations.items[kept++] = association;
        else
            ((struct rule *)association.rule)->uses--;
    }
    rules->associations.count = kept;
}

void associations_drop(plangate_rules *rules, const plangate_service *service)
{
    release_list(service->compilation);
    release_list(service->execution);
    drop_connections(rules, service);
}

bool list_rule(struct script *script, plangate_rule_type type, plangate_text name)
{
    struct rule *rule = rule_named(script, name);
    if (!rule)
        return false;
    if (rule->view.type != type)
        return script_fail(script, name, "%s is a %s rule, and this list takes %s rules",
                           rule->view.name, plangate_rule_type_name(rule->view.type),
                           plangate_rule_type_name(type));
    if (type == PLANGATE_RULE_CONN && rule->uses)
        return script_fail(script, name,
                           "%s is listed twice: a connection rule leads to one service",
                           rule->view.name);
    if (type != PLANGATE_RULE_CONN && script->listed.count == MAX_LISTED_RULES)
        return script_fail(script, name, "a service can have at most %d %s rules", MAX_LISTED_RULES,
                           plangate_rule_type_name(type));
    for (uint32_t i = 0; i < script->listed.count; i++)
        if (script->listed.items[i] == &rule->view)
            return script_fail(script, name, "%s is listed twice", rule->view.name);
    const plangate_rule **slot = LIST_ADD(&script->run->rules->arena, script->listed);
    if (!slot)
        return script_no_memory(script->run);
    *slot = &rule->view;
    rule->uses++;
    return true;
}

void list_end(struct script *script, plangate_rule_type type)
{
    plangate_service *service = &script->service->view;
    plangate_rule_list *list =
        type == PLANGATE_RULE_COMP ? &service->compilation : &service->execution;
    release_list(*list);
    *list = (plangate_rule_list){script->listed.count, script->listed.items};
    memset(&script->listed, 0, sizeof script->listed);
    script->run->rules->associates = true;
}

void connections_begin(struct script *script)
{
    drop_connections(script->run->rules, NULL);
    script->run->rules->associates = true;
}

bool connections_add(struct script *script, plangate_text service_name)
{
    plangate_rules *rules = script->run->rules;
    struct service *service = service_named(script, service_name);
    if (!service)
        return false;
    service->named_in = script->path;
    service->named_at = script_line(script, service_name);
    for (uint32_t i = 0; i < script->listed.count; i++) {
        plangate_association *slot = LIST_ADD(&rules->arena, rules->associations);
        if (!slot)
            return script_no_memory(script->run);
        *slot = (plangate_association){script->listed.items[i], &service->view};
    }
    script->listed.count = 0;
    return true;
}
