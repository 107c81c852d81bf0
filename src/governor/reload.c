/* A change of script. All memory is got first, so that the change itself cannot fail. */
#include "governor/governor.h"

#include "rules/judge.h"

#include <stdlib.h>
#include <string.h>

static const plangate_rule *namesake(const plangate_rules *rules, const plangate_rule *rule)
{
    const plangate_rule *found = rule ? plangate_rules_rule(rules, rule->name) : NULL;
    return found && found->type == rule->type ? found : NULL;
}

/* Where the query's record belongs under the new script. */
static plangate_route route_of_record(const plangate_rules *rules, const plangate_query *query)
{
    plangate_route route = query->record.route;
    route.service = plangate_rules_service(rules, route.service->name);
    route.rule = namesake(rules, route.rule);
    return route.service ? route : route_or_default(rules, &query->connection->client);
}

/* A query needs room for its record's rules now, and for its connection's at the next execution. */
static bool reserve_rulings(plangate_governor *governor, const plangate_rules *rules)
{
    bool has_room = true;
    for (plangate_query *query = NULL; (query = next_query(governor, query));) {
        uint32_t now = count_rules(route_of_record(rules, query).service);
        uint32_t next = count_rules(route_or_default(rules, &query->connection->client).service);
        query->spare_rulings = calloc((now > next ? now : next) + 1, sizeof(plangate_ruling));
        has_room &= query->spare_rulings != NULL;
    }
    if (!has_room)
        for (plangate_query *query = NULL; (query = next_query(governor, query));)
            free(query->spare_rulings);
    return has_room;
}

static bool have_same_conditions(const plangate_rule *a, const plangate_rule *b)
{
    bool same = a->condition_count == b->condition_count && a->any == b->any;
    for (uint32_t i = 0; same && i < a->condition_count; i++)
        same = strcmp(a->conditions[i].text, b->conditions[i].text) == 0;
    return same;
}

/* What a rule has said of the query stands if the rule is unchanged. */
static plangate_ruling carry_over(const plangate_record *record, const plangate_rule *rule)
{
    for (uint32_t i = 0; i < record->ruling_count; i++) {
        plangate_ruling ruling = record->rulings[i];
        if (strcmp(ruling.rule->name, rule->name) != 0 || !have_same_conditions(ruling.rule, rule))
            continue;
        for (uint32_t j = 0; j < rule->condition_count; j++)
            if (ruling.reason == ruling.rule->conditions[j].text)
                ruling.reason = rule->conditions[j].text;
        ruling.rule = rule;
        return ruling;
    }
    return (plangate_ruling){.rule = rule, .result = PLANGATE_RESULT_SKIPPED};
}

static void rebind(plangate_query *query, const plangate_rules *rules, struct service_queue *queues)
{
    plangate_record *record = &query->record;
    record->route = route_of_record(rules, query);
    const plangate_service *service = record->route.service;
    plangate_ruling *ruling = query->spare_rulings;
    for (uint32_t i = 0; i < service->compilation.count; i++)
        *ruling++ = carry_over(record, service->compilation.items[i]);
    for (uint32_t i = 0; i < service->execution.count; i++)
        *ruling++ = carry_over(record, service->execution.items[i]);
    free(query->rulings);
    record->rulings = query->rulings = query->spare_rulings;
    record->ruling_count = record->in_progress || record->ruling_count ? count_rules(service) : 0;
    record->stopped_by = namesake(rules, record->stopped_by);
    query->compile_rule = NULL;
    query->is_stale = true;
    query->queue = &queues[service->position];
    query->queue->executing += record->managed && query_has_started(query);
}

static void move_queue(const struct service_queue *old, const plangate_rules *rules,
                       struct service_queue *queues)
{
    const plangate_service *service = plangate_rules_service(rules, old->service->name);
    if (service && service->state == old->service->state)
        queues[service->position].state = old->state;
    for (plangate_query *next, *query = old->waiting; query; query = next) {
        next = query->queue_next;
        DL_APPEND2(query->queue->waiting, query, queue_prev, queue_next);
    }
}

static void take_script(plangate_governor *governor, const plangate_rules *rules,
                        struct service_queue *queues)
{
    const plangate_script *script = plangate_rules_script(rules);
    plangate_connection *connection;
    DL_FOREACH (governor->connections, connection)
        connection->route = route_or_default(rules, &connection->client);
    for (plangate_query *query = NULL; (query = next_query(governor, query));)
        rebind(query, rules, queues);
    for (uint32_t i = 0; i < governor->script->service_count; i++)
        move_queue(&governor->queues[i], rules, queues);
    if (script->state != governor->script->state)
        governor->state = script->state;
    free(governor->queues);
    governor->queues = queues;
    governor->rules = rules;
    governor->script = script;
}

plangate_status plangate_governor_set_rules(plangate_governor *governor,
                                            const plangate_rules *rules)
{
    governor_catch_up(governor);
    struct service_queue *queues = queues_new(plangate_rules_script(rules));
    if (!queues || !reserve_rulings(governor, rules)) {
        free(queues);
        return PLANGATE_NO_MEMORY;
    }
    for (plangate_query *query = NULL; (query = next_query(governor, query));)
        if (query_in_cycle(query) && !query->record.in_progress)
            execution_end_cycle(query, PLANGATE_NDCS_CONN_RULE_CHANGED);
    take_script(governor, rules, queues);
    for (plangate_query *query = NULL; (query = next_query(governor, query));) {
        if (query_has_started(query))
            execution_plan_checks(query);
        query_schedule(query);
    }
    governor_turn_away(governor, NULL, false);
    for (uint32_t i = 0; i < governor->script->service_count; i++)
        governor_turn_away(governor, governor->script->services[i], false);
    return PLANGATE_OK;
}
