/* Changes of state, the record that shows them, and the deadlines that follow from them. */
#include "governor/governor.h"

#include <math.h>
#include <stdlib.h>

plangate_counters plangate_unknown_counters(void)
{
    plangate_counters counters = {.zeros_are_known = true};
    for (size_t i = 0; i < PLANGATE_MAX_COUNTERS; i++)
        counters.values[i] = NAN;
    return counters;
}

void query_notify(const plangate_query *query)
{
    const plangate_host *host = &query->governor->host;
    if (host->changed)
        host->changed(host->context, &query->record);
}

void query_reset_record(plangate_query *query)
{
    plangate_record *record = &query->record;
    const plangate_route route = record->route;
    *record = (plangate_record){
        .user = record->user,
        .route = route,
        .passthru = record->passthru,
        .managed = record->managed,
        .aggregated = record->aggregated,
        .warning = record->managed ? route.warning : PLANGATE_WARN_NONE,
        .requested_at = query->governor->now,
        .started_at = PLANGATE_NEVER,
        .ended_at = PLANGATE_NEVER,
        .counters = plangate_unknown_counters(),
        .ruling_count = record->ruling_count,
        .rulings = query->rulings,
    };
    for (size_t i = 0; i < PLANGATE_COUNTER_COUNT; i++)
        record->estimates[i] = query->estimates[i];
    const plangate_service *service = route.service;
    for (uint32_t i = 0; i < service->execution.count; i++)
        query->rulings[service->compilation.count + i] = (plangate_ruling){
            .rule = service->execution.items[i], .result = PLANGATE_RESULT_SKIPPED};
    query->finished = (plangate_counters){.zeros_are_known = true};
    query->finished_rows = 0;
    query->has_fetched = false;
    query->cancellation = (struct cancellation){0};
    query->runs_long = false;
}

static void account_for_time(plangate_query *query)
{
    plangate_record *record = &query->record;
    plangate_time spent = query->governor->now - query->since;
    query->since = query->governor->now;
    if (!record->in_progress)
        return;
    if (record->state == PLANGATE_WAITING)
        record->waited += spent;
    else if (record->state == PLANGATE_HOLDING)
        record->held += spent;
    else if (record->state == PLANGATE_EXECUTING)
        record->executed += spent;
    else if (record->state == PLANGATE_SUSPENDED)
        record->suspended += spent;
}

/* Adds the query to the counts and the queue of its state, or takes it out of them. */
static void update_queues(plangate_query *query, bool joins)
{
    const plangate_record *record = &query->record;
    struct service_queue *queue = query->queue;
    uint32_t change = joins ? 1 : UINT32_MAX;
    if (!record->managed || record->is_final)
        return;
    if (record->state == PLANGATE_EXECUTING || record->state == PLANGATE_SUSPENDED) {
        queue->executing += change;
        query->governor->executing += change;
    } else if (record->state == PLANGATE_WAITING) {
        query->governor->waiting += change;
        if (joins)
            DL_APPEND2(queue->waiting, query, queue_prev, queue_next);
        else
            DL_DELETE2(queue->waiting, query, queue_prev, queue_next);
    }
}

static void move(plangate_query *query, plangate_state state, plangate_substate substate,
                 bool is_final)
{
    plangate_record *record = &query->record;
    account_for_time(query);
    update_queues(query, false);
    record->state = state;
    record->substate = substate;
    record->is_final = is_final;
    record->was_held |= state == PLANGATE_HOLDING;
    update_queues(query, true);
}

void query_enter(plangate_query *query, plangate_state state, plangate_substate substate)
{
    move(query, state, substate, false);
    query_schedule(query);
}

void query_announce(plangate_query *query, plangate_state state, plangate_substate substate)
{
    query_enter(query, state, substate);
    query_notify(query);
}

void query_end(plangate_query *query, plangate_state state, plangate_substate substate)
{
    move(query, state, substate, true);
    query->record.in_progress = query->record.remote_pending = false;
    query->record.ended_at = query->governor->now;
    query_schedule(query);
    query_notify(query);
}

static plangate_time limit_after(const plangate_query *query, plangate_threshold timeout,
                                 plangate_time start)
{
    uint64_t minutes = query->queue->service->thresholds[timeout];
    return minutes ? start + (plangate_time)minutes * PLANGATE_MINUTE : PLANGATE_NEVER;
}

/* Each time-out counts only the time in its own state; EXEC_TIMEOUT also that spent suspended. */
static plangate_time timeout_due(const plangate_query *query)
{
    const plangate_record *record = &query->record;
    if (!record->in_progress || query->cancellation.cause)
        return PLANGATE_NEVER;
    if (record->state == PLANGATE_WAITING)
        return limit_after(query, PLANGATE_WAIT_TIMEOUT, query->since - record->waited);
    if (record->state == PLANGATE_HOLDING)
        return limit_after(query, PLANGATE_HOLD_TIMEOUT, query->since - record->held);
    return limit_after(query, PLANGATE_EXEC_TIMEOUT, query->execution_started);
}

static plangate_time check_due(const plangate_query *query)
{
    bool is_checked = query->record.state == PLANGATE_EXECUTING &&
                      query->queue->service->execution.count &&
                      query->record.substate != PLANGATE_CANCEL_IN_PROGRESS;
    return is_checked ? query->next_check : PLANGATE_NEVER;
}

/* A cycle that expires during an execution waits to see whether that one is short or long. */
static plangate_time cycle_due(const plangate_query *query)
{
    const plangate_aggregation *aggregation = &query->aggregation;
    if (!query_in_cycle(query) || query->runs_long)
        return PLANGATE_NEVER;
    if (query->record.in_progress)
        return query->execution_started + aggregation->execution_minutes * PLANGATE_MINUTE + 1;
    return query->record.started_at + aggregation->repository_minutes * PLANGATE_MINUTE;
}

static plangate_time totals_due(const plangate_query *query)
{
    return query_in_cycle(query) && query->governor->host.totals ? query->next_totals
                                                                 : PLANGATE_NEVER;
}

static plangate_time earlier(plangate_time a, plangate_time b)
{
    return a < b ? a : b;
}

void query_schedule(plangate_query *query)
{
    plangate_time due = cancellation_due(query);
    if (query->record.managed && !query->record.is_final)
        due = earlier(earlier(due, timeout_due(query)),
                      earlier(check_due(query), earlier(cycle_due(query), totals_due(query))));
    heap_schedule(&query->governor->timers, &query->timer, due);
}

static void time_out(plangate_query *query)
{
    if (query->record.state == PLANGATE_WAITING)
        query_end(query, PLANGATE_REJECTED, PLANGATE_WMS_WAIT_TIMEOUT);
    else if (query->record.state == PLANGATE_HOLDING)
        query_end(query, PLANGATE_REJECTED, PLANGATE_WMS_HOLD_TIMEOUT);
    else
        cancellation_request(query, PLANGATE_WMS_EXEC_TIMEOUT);
}

void query_fire(plangate_query *query)
{
    plangate_time now = query->governor->now;
    if (cancellation_due(query) <= now)
        cancellation_retry(query);
    else if (timeout_due(query) <= now)
        time_out(query);
    else if (check_due(query) <= now)
        execution_check(query);
    else if (cycle_due(query) > now) /* A cycle that ends now brings its totals in its record. */
        execution_send_totals(query);
    else if (query->record.in_progress)
        execution_outlast(query);
    else
        execution_end_cycle(query, query->record.executions == 1
                                       ? PLANGATE_NDCS_REPOS_INTERVAL_SINGLE
                                       : PLANGATE_NDCS_REPOS_INTERVAL_MULTI);
    query_schedule(query);
}

bool query_abandon(plangate_query *query, plangate_substate why)
{
    if (query_is_kept_back(query))
        query_end(query, PLANGATE_REJECTED, PLANGATE_WMS_CLIENT_DISAPPEARED);
    else if (query->record.in_progress && !query->cancellation.has_started)
        cancellation_request(query, PLANGATE_WMS_CLIENT_DISAPPEARED);
    else if (query_in_cycle(query) && !query->record.in_progress)
        execution_end_cycle(query, why);
    return !query->record.in_progress;
}

void query_free(plangate_query *query)
{
    heap_schedule(&query->governor->timers, &query->timer, PLANGATE_NEVER);
    DL_DELETE(query->connection->queries, query);
    query->governor->query_count--;
    free(query->rulings);
    free(query);
}
