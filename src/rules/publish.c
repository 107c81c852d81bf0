/* Builds the public view of a script, once its last command has run. */
#include "base/error.h"
#include "rules/script.h"

/* The user's rules, in the order in which they were added; if `type` is not NULL, WMS's of that
 * type. */
static bool collect_rules(plangate_rules *rules, const plangate_rule_type *type,
                          plangate_rule_list *list)
{
    const plangate_rule **items =
        ARENA_ARRAY(&rules->arena, const plangate_rule *, HASH_COUNT(rules->rules));
    uint32_t count = 0;
    for (const struct rule *rule = rules->rules; items && rule; rule = rule->hh.next)
        if (!rule->predefined && (!type || (rule->view.type == *type && !rule->scope)))
            items[count++] = &rule->view;
    *list = (plangate_rule_list){count, items};
    return items;
}

static void publish_associations(plangate_rules *rules)
{
    plangate_association *items = rules->associations.items;
    for (uint32_t i = 0; i < rules->associations.count; i++)
        if (!((const struct rule *)items[i].rule)->predefined)
            items[rules->view.association_count++] = items[i];
    rules->view.associations = items;
    rules->associations.count = rules->view.association_count;
}

/* A misspelt name would otherwise send queries to a service without rules. */
static bool check_services_exist(struct script_run *run)
{
    const struct service *service = run->rules->services;
    while (service && service->exists)
        service = service->hh.next;
    if (!service)
        return true;
    run->status = error_set(run->error, PLANGATE_BAD_INPUT, service->named_at,
                            "service %s is neither added nor altered in this script\n"
                            "check its spelling, or add it with ADD SERVICE",
                            service->view.name);
    error_name_file(run->error, service->named_in);
    return false;
}

static bool publish_rules(plangate_rules *rules)
{
    plangate_rule_list *list = &rules->view.rules;
    if (!collect_rules(rules, NULL, list))
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        ((struct rule *)list->items[i])->view.position = i;
    return true;
}

static bool has_scoped_rule(const plangate_rules *rules)
{
    const struct rule *rule = rules->rules;
    while (rule && !(rule->scope && rule->scope->service))
        rule = rule->hh.next;
    return rule;
}

static bool publish_services(plangate_rules *rules)
{
    plangate_script *view = &rules->view;
    const plangate_service **services =
        ARENA_ARRAY(&rules->arena, const plangate_service *, HASH_COUNT(rules->services));
    plangate_rule_list compilation;
    plangate_rule_list execution;
    if (!services ||
        !collect_rules(rules, &(plangate_rule_type){PLANGATE_RULE_COMP}, &compilation) ||
        !collect_rules(rules, &(plangate_rule_type){PLANGATE_RULE_EXEC}, &execution))
        return false;
    view->services = services;
    view->in_file_order = !rules->associates && !has_scoped_rule(rules);
    for (struct service *service = rules->services; service; service = service->hh.next) {
        /* An added service took its copy of the system's thresholds when it was added. */
        for (int i = 0; i < PLANGATE_THRESHOLD_COUNT && service->view.predefined; i++)
            if (!(service->own_thresholds & 1U << i))
                service->view.thresholds[i] = view->thresholds[i];
        /* The system's own services are no choice for a user's plans. */
        bool takes_rules = view->in_file_order || !view->service_count || !service->view.predefined;
        if (!rules->associates && takes_rules) {
            service->view.compilation = compilation;
            service->view.execution = execution;
        }
        if (takes_rules && !ddl_publish(rules, service))
            return false;
        service->view.position = view->service_count;
        services[view->service_count++] = &service->view;
    }
    return true;
}

void script_publish(struct script_run *run)
{
    if (!check_services_exist(run))
        return;
    publish_associations(run->rules);
    if (!publish_rules(run->rules) || !publish_services(run->rules) || !waivers_publish(run->rules))
        script_no_memory(run);
}
