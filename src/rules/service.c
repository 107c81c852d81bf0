/* Services, and the system's settings. */
#include "rules/script.h"

enum {
    MEDIUM_PRIORITY = 3,
    MINUTES_A_DAY = 24 * 60,
};

static const char *const predefined_services[] = {"HP_DEFAULT_SERVICE", "HPS_MANAGEABILITY",
                                                  "HPS_TRANSPORTER"};

static struct service *enter_service(plangate_rules *rules, const char *name)
{
    struct service *service = ARENA_ARRAY(&rules->arena, struct service, 1);
    if (!service)
        return NULL;
    *service = (struct service){
        .view = {.name = name, .priority = MEDIUM_PRIORITY, .active_to = MINUTES_A_DAY - 1}};
    memcpy(service->view.thresholds, rules->view.thresholds, sizeof service->view.thresholds);
    HASH_ADD_KEYPTR(hh, rules->services, name, strlen(name), service);
    return service->hh.tbl ? service : NULL;
}

bool services_predefine(plangate_rules *rules)
{
    rules->view = (plangate_script){
        .thresholds = {[PLANGATE_MAX_CPU_BUSY] = PLANGATE_DEFAULT_MAX_CPU_BUSY,
                       [PLANGATE_MAX_MEM_USAGE] = PLANGATE_DEFAULT_MAX_MEM_USAGE},
        .statistics_seconds = 5,
        .rule_seconds = 60,
        .rule_delay_minutes = 5,
    };
    for (size_t i = 0; i < COUNT_OF(predefined_services); i++) {
        struct service *service = enter_service(rules, predefined_services[i]);
        if (!service)
            return false;
        service->view.predefined = service->exists = true;
    }
    return true;
}

struct service *service_named(struct script *script, plangate_text name)
{
    const char *folded = script_name(script, name);
    return folded ? service_called(script, folded, name) : NULL;
}

struct service *service_called(struct script *script, const char *folded, plangate_text name)
{
    plangate_rules *rules = script->run->rules;
    struct service *service;
    HASH_FIND_STR(rules->services, folded, service);
    if (service)
        return service;
    if (strcmp(folded, "SYSTEM") == 0)
        script_fail(script, name,
                    "SYSTEM only holds the system's settings\nchange them with ALTER WMS");
    else if (text_starts_nocase(text_of_string(folded), "HPS_"))
        script_fail(script, name,
                    "names that start with HPS_ are reserved for the system's services");
    else if (HASH_COUNT(rules->services) == PLANGATE_MAX_SERVICES)
        script_fail(script, name, "a script can have at most %zu services",
                    PLANGATE_MAX_SERVICES - COUNT_OF(predefined_services));
    else if (!(service = enter_service(rules, folded)))
        script_no_memory(script->run);
    return service;
}

static bool check_quoting(struct script *script, plangate_text name)
{
    for (size_t i = 0; i < name.size && name.data[0] != '"' && script->run->options.strict; i++)
        if (name.data[i] & 0x80)
            return script_fail(script, name,
                               "a real WMS wants a multibyte service name in double quotes");
    return true;
}

bool service_select(struct script *script, plangate_text name)
{
    struct service *service = script->service = service_named(script, name);
    if (!service || !check_quoting(script, name))
        return false;
    service->exists = true;
    return !text_starts_nocase(text_of_string(service->view.name), "HPS_") ||
           script_fail(script, name, "%s belongs to the system and cannot be changed",
                       service->view.name);
}

bool service_add(struct script *script, plangate_text name)
{
    const struct service *old = service_named(script, name);
    if (old && old->exists)
        return script_fail(script, name,
                           "service %s already exists\nuse ALTER SERVICE to change it",
                           old->view.name);
    return old && service_select(script, name);
}

bool service_delete(struct script *script, plangate_text name)
{
    plangate_rules *rules = script->run->rules;
    if (!service_select(script, name))
        return false;
    struct service *service = script->service;
    if (service->view.predefined)
        return script_fail(script, name, "%s cannot be deleted", service->view.name);
    associations_drop(rules, &service->view);
    HASH_DEL(rules->services, service);
    return true;
}

bool service_set_state(struct script *script, plangate_text name, plangate_service_state state)
{
    if (text_is_nocase(name, "ALL")) {
        for (struct service *each = script->run->rules->services; each; each = each->hh.next)
            each->view.state = state;
        return true;
    }
    if (!service_select(script, name))
        return false;
    script->service->view.state = state;
    return true;
}

bool service_threshold(struct script *script, struct service *service, struct word threshold,
                       struct word number)
{
    static const uint64_t most[PLANGATE_THRESHOLD_COUNT] = {
        100, 100, INT64_MAX, MINUTES_A_DAY, MINUTES_A_DAY, MINUTES_A_DAY};
    if (service) {
        service->view.thresholds[threshold.value] = number.value;
        service->own_thresholds |= 1U << threshold.value;
    } else {
        script->run->rules->view.thresholds[threshold.value] = number.value;
    }
    return script_in_range(script, number, threshold.text, 0, most[threshold.value]);
}

bool service_window(struct script *script, struct word from, struct word to)
{
    if (from.value > MINUTES_A_DAY || to.value > MINUTES_A_DAY)
        return script_fail(script, from.value > MINUTES_A_DAY ? from.text : to.text,
                           "a time must be from 00:00 to 24:00");
    if (from.value >= to.value)
        return script_fail(script, to.text,
                           "the ACTIVE window must end after it starts\nit cannot pass midnight");
    script->service->view.active_from = (unsigned)from.value;
    script->service->view.active_to = (unsigned)to.value;
    return true;
}

void service_flag(struct script *script, enum service_flag flag)
{
    plangate_service *service = &script->service->view;
    if (flag <= SERVICE_PLAN)
        service->keeps_plan = flag == SERVICE_PLAN;
    else
        service->keeps_text = flag == SERVICE_TEXT;
}

bool system_interval(struct script *script, struct word interval, struct word number)
{
    plangate_script *system = &script->run->rules->view;
    const struct {
        unsigned *setting;
        uint64_t least;
        uint64_t most;
    } settings[] = {
        [INTERVAL_STATISTICS] = {&system->statistics_seconds, 5, 300},
        [INTERVAL_RULES] = {&system->rule_seconds, 60, 3600},
        [INTERVAL_RULE_DELAY] = {&system->rule_delay_minutes, 1, 30},
    };
    *settings[interval.value].setting = (unsigned)number.value;
    return script_in_range(script, number, interval.text, settings[interval.value].least,
                           settings[interval.value].most);
}
