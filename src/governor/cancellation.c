/* Stopping a query that runs. The host is asked again and again until it has. */
#include "governor/governor.h"

static bool is_stuck(const plangate_query *query)
{
    return query->record.remote_pending && query->cancelling == PLANGATE_NOT_CANCELLABLE;
}

/* NULL past the last. */
static const plangate_fragment *fragment_at(const plangate_query *query, uint32_t position)
{
    if (query->record.passthru)
        return position ? NULL : &query->passthru_segment;
    return query->subject.plan ? plangate_plan_fragment(query->subject.plan, position) : NULL;
}

/* Every remote segment is told, even after one has refused. */
static plangate_cancel_reply ask_host(const plangate_query *query)
{
    const plangate_host *host = &query->governor->host;
    if (is_stuck(query))
        return PLANGATE_CANCEL_REFUSED;
    plangate_cancellation request = {&query->record, query->cancellation.cause, NULL,
                                     query->record.forced};
    plangate_cancel_reply worst = PLANGATE_CANCEL_DONE;
    for (uint32_t i = 0; (request.segment = fragment_at(query, i)); i++) {
        plangate_cancel_reply reply = request.segment->type == PLANGATE_FRAGMENT_REMOTE
                                          ? host->cancel(host->context, &request)
                                          : worst;
        worst = reply > worst ? reply : worst;
    }
    if (worst == PLANGATE_CANCEL_REFUSED)
        return worst;
    plangate_cancel_reply reply = host->cancel(host->context, &request);
    return reply > worst ? reply : worst;
}

void cancellation_end(plangate_query *query)
{
    plangate_record *record = &query->record;
    plangate_substate cause = query->cancellation.cause;
    bool has_client = cause != PLANGATE_WMS_CLIENT_DISAPPEARED;
    record->error = has_client ? PLANGATE_ERROR_CANCELLED : 0;
    record->cancel_uncertain =
        record->remote_pending && query->cancelling == PLANGATE_MAYBE_CANCELLABLE;
    query->next_check = 0;
    if (record->state == PLANGATE_SUSPENDED && has_client)
        query_end(query, PLANGATE_SUSPENDED,
                  cause == PLANGATE_WMS_EXEC_TIMEOUT ? PLANGATE_WMS_QUERY_CANCELED_BY_TIMEOUT
                                                     : PLANGATE_WMS_QUERY_CANCELED_BY_ADMIN);
    else
        query_end(query, PLANGATE_COMPLETED,
                  record->aggregated && has_client ? PLANGATE_NDCS_QUERY_CANCELED : cause);
}

static bool attempt(plangate_query *query)
{
    plangate_record *record = &query->record;
    const plangate_governor *governor = query->governor;
    execution_sample(query);
    record->cancel_attempts++;
    /* Between executions there is nothing to stop. */
    plangate_cancel_reply reply = record->in_progress ? ask_host(query) : PLANGATE_CANCEL_DONE;
    if (reply == PLANGATE_CANCEL_DONE) {
        cancellation_end(query);
        return true;
    }
    bool has_started = reply == PLANGATE_CANCEL_STARTED;
    /* From the present, so that a late tick makes one attempt, and not all that it has missed. */
    query->cancellation.next_attempt =
        is_stuck(query) ? governor->present : governor->present + governor->host.cancel_interval;
    query->cancellation.has_started |= has_started;
    record->forced &= query->cancellation.has_started;
    record->cancel_failed |= !has_started;
    plangate_substate substate = has_started ? PLANGATE_CANCEL_IN_PROGRESS : PLANGATE_CANCEL_FAILED;
    query_announce(query, record->state,
                   record->state == PLANGATE_SUSPENDED ? record->substate : substate);
    return has_started;
}

bool cancellation_request(plangate_query *query, plangate_substate cause)
{
    struct cancellation *cancellation = &query->cancellation;
    /* A force also has connections to close, which the host has not been told yet. */
    if (cancellation->has_started && !query->record.forced)
        return true;
    if (!cancellation->has_started)
        cancellation->cause = cause;
    return attempt(query) || cancellation->has_started;
}

/* Nothing reaches a query that is stuck, so its next attempt waits until the source answers. */
plangate_time cancellation_due(const plangate_query *query)
{
    bool is_pending = query->cancellation.cause && query->record.in_progress && !is_stuck(query);
    return is_pending ? query->cancellation.next_attempt : PLANGATE_NEVER;
}

void cancellation_retry(plangate_query *query)
{
    query->record.cancel_failed = true;
    attempt(query);
}
