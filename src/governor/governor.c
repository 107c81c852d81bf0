/* Time and services. */
#include "governor/governor.h"

#include <stdlib.h>

enum {
    USUAL_MAX_QUERIES = 1000,
    USUAL_CANCEL_SECONDS = 10,
};

struct service_queue *queues_new(const plangate_script *script)
{
    struct service_queue *queues = calloc(script->service_count, sizeof *queues);
    for (uint32_t i = 0; queues && i < script->service_count; i++)
        queues[i] =
            (struct service_queue){script->services[i], script->services[i]->state, 0, NULL};
    return queues;
}

plangate_governor *plangate_governor_new(const plangate_rules *rules, const plangate_host *host)
{
    const plangate_script *script = plangate_rules_script(rules);
    plangate_governor *governor = calloc(1, sizeof *governor);
    if (!governor || !(governor->queues = queues_new(script))) {
        free(governor);
        return NULL;
    }
    governor->rules = rules;
    governor->script = script;
    governor->host = *host;
    governor->host.max_queries = host->max_queries ? host->max_queries : USUAL_MAX_QUERIES;
    if (host->cancel_interval <= 0)
        governor->host.cancel_interval = USUAL_CANCEL_SECONDS * PLANGATE_SECOND;
    governor->state = script->state;
    return governor;
}

void plangate_governor_free(plangate_governor *governor)
{
    if (!governor)
        return;
    plangate_connection *connection;
    plangate_connection *next;
    DL_FOREACH_SAFE (governor->connections, connection, next)
        connection_free(connection);
    heap_free(&governor->timers);
    free(governor->queues);
    free(governor);
}

/* Each timer fires at its own time, so a late call gives the same records as a punctual one. */
static void advance(plangate_governor *governor, bool with_present)
{
    plangate_time now = governor->host.now(governor->host.context);
    governor->present = now = now > governor->now ? now : governor->now;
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
    plangate_time due = heap_next_due(&governor->timers);
    bool is_pacing = governor->waiting && governor->unseen_until;
    return is_pacing && governor->unseen_until < due ? governor->unseen_until : due;
}

static void turn_away(plangate_query *query, plangate_substate why, bool immediate)
{
    if (!query->record.in_progress || !query->record.managed)
        return;
    if (query_is_kept_back(query))
        query_end(query, PLANGATE_REJECTED, why);
    else if (immediate)
        cancellation_request(query, PLANGATE_WMS_QUERY_CANCELLED);
}

void governor_turn_away(plangate_governor *governor, const plangate_service *service,
                        bool immediate)
{
    if (plangate_governor_state(governor, service) == PLANGATE_SERVICE_ACTIVE)
        return;
    for (plangate_query *query = NULL; (query = next_query(governor, query));)
        if (!service || query->queue->service == service)
            turn_away(query, service ? PLANGATE_WMS_SERVICE_ON_HOLD : PLANGATE_WMS_ON_HOLD,
                      immediate);
}

void plangate_governor_set_state(plangate_governor *governor, const plangate_service *service,
                                 plangate_service_state state, bool immediate)
{
    governor_catch_up(governor);
    state = state == PLANGATE_SERVICE_STOPPING ? PLANGATE_SERVICE_STOPPED : state;
    *(service ? &governor->queues[service->position].state : &governor->state) = state;
    governor_turn_away(governor, service, immediate);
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
