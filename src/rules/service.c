/* Services, the system's settings, and the lists that tie rules to them. */
#include "base/error.h"
#include "rules/script.h"

#define DEFAULT_SERVICE "HP_DEFAULT_SERVICE"

enum {
    MOST_LISTED_RULES = 100,
    MEDIUM_PRIORITY = 3,
    MINUTES_A_DAY = 24 * 60,
};

static const char *const predefined_services[] = {DEFAULT_SERVICE, "HPS_MANAGEABILITY",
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
        .thresholds = {[PLANGATE_MAX_CPU_BUSY] = 100, [PLANGATE_MAX_MEM_USAGE] = 85},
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

/* Finds the service, or enters it: it may exist on the server. */
static struct service *service_named(struct script *script, plangate_text name)
{
    plangate_rules *rules = script->run->rules;
    const char *folded = script_name(script, name);
    if (!folded)
        return NULL;
    struct service *service;
    HASH_FIND_STR(rules->services, folded, service);
    if (service)
        return service;
    if (strcmp(folded, "SYSTEM") == 0)
        script_fail(script, name,
                    "SYSTEM only holds the system's settings\nchange them with ALTER WMS");
    else if (text_starts(text_of_string(folded), "HPS_"))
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
    return !text_starts(text_of_string(service->view.name), "HPS_") ||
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

static void count_uses(plangate_rule_list list, int change)
{
    for (uint32_t i = 0; i < list.count; i++)
        ((struct rule *)list.items[i])->uses += (uint32_t)change;
}

/* Drops the connection rules of one service, or of all. */
static void drop_associations(plangate_rules *rules, const plangate_service *service)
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

bool service_delete(struct script *script, plangate_text name)
{
    plangate_rules *rules = script->run->rules;
    if (!service_select(script, name))
        return false;
    struct service *service = script->service;
    if (service->view.predefined)
        return script_fail(script, name, "%s cannot be deleted", service->view.name);
    count_uses(service->view.compilation, -1);
    count_uses(service->view.execution, -1);
    drop_associations(rules, &service->view);
    HASH_DEL(rules->services, service);
    return true;
}

bool service_set_state(struct script *script, plangate_text name, plangate_service_state state)
{
    if (text_is(name, "ALL")) {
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
    if (type != PLANGATE_RULE_CONN && script->listed.count == MOST_LISTED_RULES)
        return script_fail(script, name, "a service can have at most %d %s rules",
                           MOST_LISTED_RULES, plangate_rule_type_name(type));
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
    count_uses(*list, -1);
    *list = (plangate_rule_list){script->listed.count, script->listed.items};
    memset(&script->listed, 0, sizeof script->listed);
    script->run->rules->associates = true;
}

void connections_begin(struct script *script)
{
    drop_associations(script->run->rules, NULL);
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

/* The user's rules, in the order in which they were added; of one type, if `type` is not NULL. */
static bool gather_rules(plangate_rules *rules, const plangate_rule_type *type,
                         plangate_rule_list *list)
{
    const plangate_rule **items =
        ARENA_ARRAY(&rules->arena, const plangate_rule *, HASH_COUNT(rules->rules));
    uint32_t count = 0;
    for (const struct rule *rule = rules->rules; items && rule; rule = rule->hh.next)
        if (!rule->predefined && (!type || rule->view.type == *type))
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
}

bool services_finish(struct script_run *run)
{
    plangate_rules *rules = run->rules;
    plangate_script *view = &rules->view;
    const plangate_service **services =
        ARENA_ARRAY(&rules->arena, const plangate_service *, HASH_COUNT(rules->services));
    plangate_rule_list compilation;
    plangate_rule_list execution;
    if (!services || !gather_rules(rules, NULL, &view->rules) ||
        !gather_rules(rules, &(plangate_rule_type){PLANGATE_RULE_COMP}, &compilation) ||
        !gather_rules(rules, &(plangate_rule_type){PLANGATE_RULE_EXEC}, &execution))
        return script_no_memory(run);
    for (uint32_t i = 0; i < view->rules.count; i++)
        ((struct rule *)view->rules.items[i])->view.position = i;
    view->services = services;
    view->in_file_order = !rules->associates;
    for (struct service *service = rules->services; service; service = service->hh.next) {
        if (!service->exists) {
            /* A misspelt name would otherwise send queries to a service without rules. */
            run->status = error_set(run->error, PLANGATE_BAD_INPUT, service->named_at,
                                    "service %s is neither added nor altered in this script\n"
                                    "check its spelling, or add it with ADD SERVICE",
                                    service->view.name);
            error_name_file(run->error, service->named_in);
            return false;
        }
        for (int i = 0; i < PLANGATE_THRESHOLD_COUNT && service->view.predefined; i++)
            if (!(service->own_thresholds & 1U << i))
                service->view.thresholds[i] = view->thresholds[i];
        if (view->in_file_order) {
            service->view.compilation = compilation;
            service->view.execution = execution;
        }
        service->view.position = view->service_count;
        services[view->service_count++] = &service->view;
    }
    publish_associations(rules);
    return true;
}
