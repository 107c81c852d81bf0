/* One rule and the services that use it: INFO RULE, STATUS RULE, and the same for a host. */
#include "rules/script.h"

const plangate_rule *plangate_rules_rule(const plangate_rules *rules, const char *name)
{
    const struct rule *exact = rule_find(rules, name);
    if (exact && !exact->predefined)
        return &exact->view;
    for (uint32_t i = 0; i < rules->view.rules.count; i++)
        if (text_is_nocase(text_of_string(name), rules->view.rules.items[i]->name))
            return rules->view.rules.items[i];
    return NULL;
}

static bool is_listed(plangate_rule_list list, const plangate_rule *rule)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i] == rule)
            return true;
    return false;
}

bool plangate_service_uses(const plangate_rules *rules, const plangate_service *service,
                           const plangate_rule *rule)
{
    for (uint32_t i = 0; rule->type == PLANGATE_RULE_CONN && i < rules->associations.count; i++)
        if (rules->associations.items[i].rule == rule)
            return rules->associations.items[i].service == service;
    return is_listed(service->compilation, rule) || is_listed(service->execution, rule);
}

/* Later commands may alter the rule and its lists, so the answer is a copy. */
static bool answer(plangate_rules *rules, const struct rule *rule, plangate_inquiry *inquiry)
{
    const char **names = ARENA_ARRAY(&rules->arena, const char *, rule->uses);
    inquiry->rule = arena_copy(&rules->arena, rule, sizeof *rule);
    inquiry->services = names;
    for (const struct service *service = rules->services;
         names && service && inquiry->service_count < rule->uses; service = service->hh.next)
        if (plangate_service_uses(rules, &service->view, &rule->view))
            names[inquiry->service_count++] = service->view.name;
    return names && inquiry->rule;
}

bool inquiry_add(struct script *script, plangate_text command)
{
    plangate_text rest = text_take_until(&command, ';');
    plangate_text verb = text_take_word(&rest);
    text_take_keyword(&rest, "SERVICE"); /* STATUS SERVICE RULE asks for the services alone. */
    if (!text_is_nocase(text_take_word(&rest), "RULE"))
        return true;
    text_take_nocase(&rest, "+>");
    plangate_text name = text_unquote(text_take_word(&rest));
    /* The listing of the whole script answers for all rules. */
    if (!name.size || text_is_nocase(name, "ALL"))
        return true;
    plangate_rules *rules = script->run->rules;
    char *folded = arena_string(&rules->arena, name);
    plangate_inquiry *inquiry = ARENA_ARRAY(&rules->arena, plangate_inquiry, 1);
    const plangate_inquiry **slot = LIST_ADD(&rules->arena, rules->inquiries);
    if (!folded || !inquiry || !slot)
        return script_no_memory(script->run);
    for (char *p = folded; *p; p++)
        *p = to_upper(*p);
    *inquiry =
        (plangate_inquiry){.name = folded, .file = script->path, .line = script_line(script, verb)};
    *slot = inquiry;
    rules->view.inquiries = rules->inquiries.items;
    rules->view.inquiry_count = rules->inquiries.count;
    const struct rule *rule = rule_find(rules, folded);
    return !rule || rule->predefined || answer(rules, rule, inquiry) ||
           script_no_memory(script->run);
}
