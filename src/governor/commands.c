/* What the host asks of a query. */
#include "governor/governor.h"

#include "base/error.h"
#include "rules/judge.h"
#include "rules/keywords.h"

#include <stdlib.h>

/* Keeps what judging the statement takes, as a change of script has it judged again. */
static plangate_query *query_new(plangate_connection *connection,
                                 const plangate_statement *statement)
{
    size_t given_size = statement->given ? sizeof *statement->given : 0;
    plangate_text server = text_of_string(connection->passthru_server);
    plangate_query *query = calloc(1, sizeof *query + given_size + server.size);
    plangate_ruling *rulings = calloc(count_rules(connection->route.service) + 1, sizeof *rulings);
    if (!query || !rulings) {
        free(query);
        free(rulings);
        return NULL;
    }
    query->governor = connection->governor;
    query->connection = connection;
    query->rulings = rulings;
    query->type = statement->type;
    query->unique = statement->unique;
    query->record.user = statement->user;
    query->subject = (plangate_case){
        .plan = statement->plan,
        .given = given_size ? memcpy(query->copies, statement->given, given_size) : NULL,
        .trust_bounds = connection->governor->host.trust_bounds,
        .type = &query->type};
    for (plangate_counter counter = 0; counter < PLANGATE_COUNTER_COUNT; counter++)
        query->estimates[counter] = case_estimate(&query->subject, counter_partner(counter));
    if (statement->plan)
        query->cancelling = plangate_plan_summary(statement->plan)->cancelling;
    if (connection->passthru_server) {
        query->record.passthru = true;
        query->cancelling = connection->passthru_cancelling;
        query->passthru_segment = (plangate_fragment){
            .type = PLANGATE_FRAGMENT_REMOTE,
            .server = {memcpy(query->copies + given_size, server.data, server.size), server.size}};
    }
    return query;
}

plangate_query *plangate_prepare(plangate_connection *connection,
                                 const plangate_statement *statement)
{
    plangate_governor *governor = connection->governor;
    governor_catch_up(governor);
    plangate_query *query = heap_reserve(&governor->timers, governor->query_count + 1)
                                ? query_new(connection, statement)
                                : NULL;
    if (!query)
        return NULL;
    admission_judge(query);
    query_reset_record(query);
    query->record.ruling_count = 0; /* They say nothing until it asks to execute. */
    DL_APPEND(connection->queries, query);
    governor->query_count++;
    return query;
}

const plangate_record *plangate_query_record(const plangate_query *query)
{
    return &query->record;
}

plangate_status plangate_query_execute(plangate_query *query)
{
    plangate_governor *governor = query->governor;
    governor_catch_up(governor);
    if (query->record.in_progress || query->connection->is_closing)
        return PLANGATE_REFUSED;
    /* An execution at the very end of a cycle opens the next one. */
    while (query->timer.slot && query->timer.due <= governor->now)
        query_fire(query);
    if (query_in_cycle(query)) {
        execution_start(query);
    } else {
        if (query->is_stale)
            admission_judge(query);
        query->record.ruling_count = count_rules(query->queue->service);
        admission_request(query);
    }
    return PLANGATE_OK;
}

plangate_status plangate_query_update(plangate_query *query, const plangate_counters *counters)
{
    governor_catch_up(query->governor);
    if (!query_has_started(query))
        return PLANGATE_REFUSED;
    query->current = *counters;
    execution_total(query);
    return PLANGATE_OK;
}

uint64_t plangate_query_fetch(plangate_query *query, uint64_t rows)
{
    governor_catch_up(query->governor);
    plangate_record *record = &query->record;
    if (!query_is_running(query))
        return 0;
    uint64_t most =
        record->managed ? query->queue->service->thresholds[PLANGATE_MAX_ROWS_FETCHED] : 0;
    uint64_t fetched = record->rows_fetched - query->finished_rows;
    uint64_t left = rows;
    if (most) /* A new script may have lowered the limit below what has been fetched. */
        left = most > fetched ? most - fetched : 0;
    uint64_t allowed = rows < left ? rows : left;
    record->rows_fetched += allowed;
    if (rows && !allowed) {
        record->rows_limited = true;
        execution_sample(query);
        execution_finish(query);
        return 0;
    }
    execution_check_fetch(query);
    if (query_is_running(query) && !query->cancellation.has_started)
        return allowed;
    record->rows_fetched -= allowed;
    return 0;
}

plangate_status plangate_query_complete(plangate_query *query, const plangate_counters *counters)
{
    governor_catch_up(query->governor);
    if (!query_is_running(query) && !(query_has_started(query) && query->cancellation.has_started))
        return PLANGATE_REFUSED;
    if (counters)
        query->current = *counters;
    execution_finish(query);
    return PLANGATE_OK;
}

static plangate_status refuse(const plangate_query *query, const char *verb, plangate_error *error)
{
    const plangate_record *record = &query->record;
    if (!record->managed)
        return error_set(error, PLANGATE_REFUSED, 0, "cannot %s a query that WMS does not manage",
                         verb);
    return error_set(error, PLANGATE_REFUSED, 0, "cannot %s a query that is %s", verb,
                     record->in_progress ? plangate_state_name(record->state) : "not in progress");
}

/* The state in which an administrator finds the query; PREPARED if there is nothing to act on. */
static plangate_state state_for_admin(plangate_query *query)
{
    governor_catch_up(query->governor);
    return query->record.managed && query->record.in_progress ? query->record.state
                                                              : PLANGATE_PREPARED;
}

static plangate_status change(plangate_query *query, plangate_state state,
                              plangate_substate substate)
{
    query_announce(query, state, substate);
    return PLANGATE_OK;
}

plangate_status plangate_query_hold(plangate_query *query, plangate_error *error)
{
    plangate_state state = state_for_admin(query);
    if (state == PLANGATE_WAITING)
        return change(query, PLANGATE_HOLDING, PLANGATE_WMS_ADMIN);
    if (state != PLANGATE_EXECUTING)
        return refuse(query, "hold", error);
    if (query->aggregation.query_types)
        return error_set(error, PLANGATE_REFUSED, 0,
                         "cannot suspend a query while aggregation is on");
    if (query->cancellation.has_started)
        return error_set(error, PLANGATE_REFUSED, 0,
                         "cannot suspend a query that is being cancelled");
    const plangate_host *host = &query->governor->host;
    int refusal = host->may_suspend ? host->may_suspend(host->context, &query->record) : 0;
    if (refusal)
        return error_set(error, PLANGATE_REFUSED, 0, "cannot suspend the query: error %d", refusal);
    query->suspended_at = query->governor->now;
    return change(query, PLANGATE_SUSPENDED, PLANGATE_WMS_ADMIN);
}

plangate_status plangate_query_release(plangate_query *query, plangate_error *error)
{
    plangate_state state = state_for_admin(query);
    if (state == PLANGATE_SUSPENDED && query->cancellation.has_started)
        return error_set(error, PLANGATE_REFUSED, 0,
                         "cannot release a query that is being cancelled");
    if (state == PLANGATE_SUSPENDED) {
        query->next_check += query->governor->now - query->suspended_at;
        return change(query, PLANGATE_EXECUTING, PLANGATE_NO_SUBSTATE);
    }
    if (state != PLANGATE_HOLDING)
        return refuse(query, "release", error);
    query_announce(query, PLANGATE_WAITING, PLANGATE_WMS_QUERY_RELEASED_BY_ADMIN);
    admission_launch_waiting(query->governor);
    return PLANGATE_OK;
}

static plangate_status stop(plangate_query *query, plangate_substate cause, plangate_error *error)
{
    if (query_is_kept_back(query)) {
        query_end(query, PLANGATE_REJECTED,
                  cause == PLANGATE_CLIENT_QUERY_CANCELLED ? PLANGATE_WMS_CLIENT_DISAPPEARED
                                                           : PLANGATE_WMS_ADMIN);
        return PLANGATE_OK;
    }
    if (cancellation_request(query, cause))
        return PLANGATE_OK;
    const char *reason = "";
    if (query->cancelling == PLANGATE_NOT_CANCELLABLE)
        reason = query->record.passthru
                     ? "a statement cannot be cancelled at this pass-through session's server"
                     : plangate_plan_summary(query->subject.plan)->cancel_reasons[0];
    return error_set(error, PLANGATE_REFUSED, 0,
                     "the cancellation failed, and the query goes on until it can be stopped\n%s",
                     reason);
}

plangate_status plangate_query_cancel(plangate_query *query, plangate_error *error)
{
    if (state_for_admin(query) == PLANGATE_PREPARED && !query_in_cycle(query))
        return refuse(query, "cancel", error);
    return stop(query, PLANGATE_WMS_QUERY_CANCELLED, error);
}

plangate_status plangate_query_set_remote_pending(plangate_query *query, bool pending)
{
    governor_catch_up(query->governor);
    if (!query_is_running(query))
        return PLANGATE_REFUSED;
    query->record.remote_pending = pending;
    /* What could not stop it at the remote source can now. */
    if (query->cancellation.next_attempt < query->governor->now)
        query->cancellation.next_attempt = query->governor->now;
    query_schedule(query);
    return PLANGATE_OK;
}

plangate_status plangate_query_interrupt(plangate_query *query, plangate_error *error)
{
    governor_catch_up(query->governor);
    if (!query->record.in_progress)
        return error_set(error, PLANGATE_REFUSED, 0,
                         "cannot interrupt a query that is not in progress");
    return stop(query, PLANGATE_CLIENT_QUERY_CANCELLED, error);
}

plangate_status plangate_force(plangate_connection *connection, plangate_error *error)
{
    governor_catch_up(connection->governor);
    plangate_status status = PLANGATE_OK;
    plangate_query *query;
    DL_FOREACH (connection->queries, query) {
        if (!query->record.in_progress)
            continue;
        query->record.forced = true;
        if (stop(query, PLANGATE_WMS_QUERY_CANCELLED, error) != PLANGATE_OK)
            status = PLANGATE_REFUSED;
    }
    if (status != PLANGATE_OK)
        return status;
    connection->is_closing = true;
    DL_FOREACH (connection->queries, query)
        query_abandon(query, PLANGATE_NDCS_DIALOGUE_BREAK);
    return PLANGATE_OK;
}

plangate_status plangate_query_end_cycle(plangate_query *query, plangate_substate why)
{
    governor_catch_up(query->governor);
    if (!query_in_cycle(query) || query->record.in_progress)
        return PLANGATE_REFUSED;
    execution_end_cycle(query, why);
    return PLANGATE_OK;
}

plangate_status plangate_query_close(plangate_query *query, plangate_substate why)
{
    governor_catch_up(query->governor);
    if (!query_abandon(query, why))
        return PLANGATE_REFUSED;
    query_free(query);
    return PLANGATE_OK;
}
