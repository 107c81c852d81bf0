/* Time, connections and services. */
#include "governor/governor.h"

#include "base/error.h"

#include <stdlib.h>

enum {
    USUAL_MAX_QUERIES = 1000
};

plangate_governor *plangate_governor_new(const plangate_rules *rules, const plangate_host *host)
{
    const plangate_script *script = plangate_rules_script(rules);
    plangate_governor *governor =
        calloc(1, sizeof *governor + script->service_count * sizeof *governor->queues);
    if (!governor)
        return NULL;
    governor->rules = rules;
    governor->script = script;
    governor->host = *host;
    governor->host.max_queries = host->max_queries ? host->max_queries : USUAL_MAX_QUERIES;
    governor->state = script->state;
    for (uint32_t i = 0; i < script->service_count; i++)
        governor->queues[i] =
            (struct service_queue){script->services[i], script->services[i]->state, 0, NULL};
    return governor;
}

void plangate_governor_free(plangate_governor *governor)
{
    if (!governor)
        return;
    plangate_connection *connection;
    plangate_connection *next_connection;
    DL_FOREACH_SAFE (governor->connections, connection, next_connection) {
        plangate_query *query;
        plangate_query *next_query;
        DL_FOREACH_SAFE (connection->queries, query, next_query)
            free(query);
        free(connection);
    }
    heap_free(&governor->timers);
    free(governor);
}

/* Each timer fires at its own time, so a late call gives the same records as a punctual one. */
static void advance(plangate_governor *governor, bool with_present)
{
    plangate_time now = governor->host.now(governor->host.context);
    now = now > governor->now ? now : governor->now;
    for (struct timer *timer; (timer = heap_first(&governor->timers)) &&
                              (timer->due < now || (with_present && timer->due == now));) {
        governor->now = timer->due > governor->now ? timer->due : governor->now;
        query_fire(OWNER_OF(timer, plangate_query, timer));
    }
    governor->now = now;
}

/* What happens at the very instant of a deadline is in time: a limit has to be exceeded. */
void governor_catch_up(plangate_governor *governor)
{
    advance(governor, false);
}

plangate_time plangate_governor_tick(plangate_governor *governor)
{
    do {
        advance(governor, true);
        admission_launch_waiting(governor);
    } while (plangate_governor_next_due(governor) <= governor->now);
    return plangate_governor_next_due(governor);
}

plangate_time plangate_governor_next_due(const plangate_governor *governor)
{
    return heap_next_due(&governor->timers);
}

static void turn_away(plangate_query *query, plangate_substate why, bool immediate)
{
    if (!query->record.in_progress || !query->record.managed)
        return;
    if (query_is_kept_back(query))
        query_end(query, PLANGATE_REJECTED, why);
    else if (immediate)
        execution_cancel(query, PLANGATE_WMS_QUERY_CANCELLED);
}

void plangate_governor_set_state(plangate_governor *governor, const plangate_service *service,
                                 plangate_service_state state, bool immediate)
{
    governor_catch_up(governor);
    state = state == PLANGATE_SERVICE_STOPPING ? PLANGATE_SERVICE_STOPPED : state;
    *(service ? &governor->queues[service->position].state : &governor->state) = state;
    if (state == PLANGATE_SERVICE_ACTIVE)
        return;
    plangate_connection *connection;
    DL_FOREACH (governor->connections, connection) {
        plangate_query *query;
        DL_FOREACH (connection->queries, query)
            if (!service || connection->route.service == service)
                turn_away(query, service ? PLANGATE_WMS_SERVICE_ON_HOLD : PLANGATE_WMS_ON_HOLD,
                          immediate);
    }
}

plangate_service_state plangate_governor_state(const plangate_governor *governor,
                                               const plangate_service *service)
{
    plangate_service_state state =
        service ? governor->queues[service->position].state : governor->state;
    uint32_t executing =
        service ? governor->queues[service->position].executing : governor->executing;
    return state == PLANGATE_SERVICE_STOPPED && executing ? PLANGATE_SERVICE_STOPPING : state;
}

plangate_status plangate_connect(plangate_governor *governor, const plangate_client *client,
                                 plangate_connection **connection, plangate_error *error)
{
    *connection = NULL;
    plangate_route route;
    plangate_status status =
        plangate_rules_route(governor->rules, client, PLANGATE_RULE_EXEC, &route, error);
    if (status != PLANGATE_OK)
        return status;
    plangate_connection *made = calloc(1, sizeof *made);
    if (!made)
        return error_no_memory(error);
    made->governor = governor;
    made->route = route;
    if (route.rule)
        made->aggregation = route.rule->aggregation;
    DL_APPEND(governor->connections, made);
    *connection = made;
    return PLANGATE_OK;
}

const plangate_route *plangate_connection_route(const plangate_connection *connection)
{
    return &connection->route;
}

void plangate_disconnect(plangate_connection *connection, plangate_substate why)
{
    plangate_governor *governor = connection->governor;
    governor_catch_up(governor);
    plangate_query *query;
    plangate_query *next;
    DL_FOREACH_SAFE (connection->queries, query, next)
        query_close(query, why);
    DL_DELETE(governor->connections, connection);
    free(connection);
}

const char *plangate_state_name(plangate_state state)
{
    static const char *const names[] = {NULL,        "WAITING",  "EXECUTING", "HOLDING",
                                        "SUSPENDED", "REJECTED", "COMPLETED"};
    return names[state];
}

const char *plangate_substate_name(plangate_substate substate)
{
#define NAME_OF(name) #name,
    static const char *const names[] = {NULL, PLANGATE_SUBSTATES(NAME_OF)};
    return names[substate];
}
