/* A query that runs: its counters, the checks on them, cycles of aggregation, and cancelling. */
#include "governor/governor.h"
#include "rules/logic.h"

#include <math.h>

static plangate_time rule_interval(const plangate_governor *governor)
{
    plangate_time interval = governor->host.check_interval;
    return interval > 0 ? interval : governor->script->rule_seconds * PLANGATE_SECOND;
}

static plangate_time rule_delay(const plangate_governor *governor)
{
    plangate_time interval = governor->host.check_interval;
    return interval > 0 ? interval : governor->script->rule_delay_minutes * PLANGATE_MINUTE;
}

/* The delay does not start again with each cycle, or short cycles would never be checked. */
static void plan_checks(plangate_query *query)
{
    const plangate_governor *governor = query->governor;
    plangate_time now = governor->now;
    if (!query->record.aggregated || !query->next_check) {
        query->next_check = now + rule_delay(governor);
        query->was_checked = false;
    } else if (query->next_check < now) {
        plangate_time interval = rule_interval(governor);
        query->next_check += (now - query->next_check + interval - 1) / interval * interval;
    }
}

/* A cycle's estimates of rows are the sum of its executions'. */
static void set_executions(plangate_query *query, uint64_t count)
{
    query->record.executions = count;
    for (plangate_counter counter = PLANGATE_USED_ROWS; counter <= PLANGATE_ACCESSED_ROWS;
         counter++)
        query->record.estimates[counter].value = query->estimates[counter].value * (double)count;
}

static void count_execution(plangate_query *query)
{
    query->record.in_progress = true;
    set_executions(query, query->record.executions + 1);
}

void execution_start(plangate_query *query)
{
    plangate_record *record = &query->record;
    query->execution_started = query->governor->now;
    query->current = plangate_unknown_counters();
    record->remote_pending = false;
    if (!record->executions) {
        record->started_at = query->governor->now;
        plan_checks(query);
    }
    bool was_released = record->substate == PLANGATE_WMS_QUERY_RELEASED_BY_ADMIN;
    query_enter(query, PLANGATE_EXECUTING, was_released ? record->substate : PLANGATE_NO_SUBSTATE);
    count_execution(query);
    query_schedule(query);
    query_notify(query);
}

/* An execution that has not reported yet leaves the cycle's totals a lower bound. */
void execution_total(plangate_query *query)
{
    plangate_record *record = &query->record;
    plangate_counters *total = &record->counters;
    *total = query->finished;
    for (plangate_counter i = 0; i < PLANGATE_ELAPSED_TIME && record->in_progress; i++) {
        bool is_silent = isnan(query->current.values[i]) && record->executions > 1;
        total->values[i] += is_silent ? 0 : query->current.values[i];
        total->lower_bounds |= (is_silent ? 1U << i : 0) | (query->current.lower_bounds & 1U << i);
    }
    total->values[PLANGATE_ELAPSED_TIME] =
        (double)(query->governor->now - record->requested_at) / PLANGATE_MINUTE;
}

void execution_sample(plangate_query *query)
{
    const plangate_host *host = &query->governor->host;
    if (host->sample && query->record.in_progress)
        host->sample(host->context, &query->record, query->governor->now, &query->current);
    execution_total(query);
}

static plangate_result test_counter(const plangate_condition *condition, const void *subject)
{
    const plangate_query *query = subject;
    const plangate_counters *counters = &query->record.counters;
    bool trusts = query->governor->host.trust_bounds;
    plangate_estimate estimate = query->record.estimates[condition->counter];
    bool has_estimate = condition->test == PLANGATE_TEST_COUNTER_ESTIMATE;
    if (isnan(counters->values[condition->counter]) ||
        (has_estimate && estimate.quality == PLANGATE_UNKNOWN))
        return PLANGATE_RESULT_UNKNOWN;
    long double right = has_estimate ? estimate.value : constant_in(condition);
    return compare(
        order_of(counters->values[condition->counter] * 100.0L, right * condition->percent),
        !trusts && (counters->lower_bounds & 1U << condition->counter), condition->comparison,
        !trusts && has_estimate && estimate.quality == PLANGATE_AT_LEAST);
}

static plangate_ruling *first_execution_ruling(plangate_query *query)
{
    return query->rulings + query->queue->service->compilation.count;
}

static plangate_result evaluate(plangate_query *query, plangate_ruling *ruling)
{
    const char *reason;
    plangate_result result = test_rule(ruling->rule, test_counter, query, &reason);
    if (result == PLANGATE_RESULT_TRUE && ruling->result != PLANGATE_RESULT_TRUE) {
        ruling->reason = reason;
        ruling->time = query->governor->now;
        ruling->counters = query->record.counters;
    }
    return result;
}

void execution_check(plangate_query *query)
{
    plangate_record *record = &query->record;
    query->next_check += rule_interval(query->governor);
    query->was_checked = true;
    execution_sample(query);
    record->undecided = query->outcome == PLANGATE_UNDECIDED;
    for (plangate_ruling *ruling = first_execution_ruling(query);
         ruling < query->rulings + record->ruling_count; ruling++) {
        const plangate_rule *rule = ruling->rule;
        plangate_result result = evaluate(query, ruling);
        if (ruling->result != PLANGATE_RESULT_TRUE)
            ruling->result = result;
        record->undecided |= result == PLANGATE_RESULT_UNKNOWN && rule->action;
        if (result != PLANGATE_RESULT_TRUE)
            continue;
        record->warning = rule->level > record->warning ? rule->level : record->warning;
        if (!rule->action)
            continue;
        record->stopped_by = rule;
        if (!query->cancel_cause) /* What has failed once is not tried every minute. */
            execution_cancel(query, PLANGATE_WMS_EXEC_RULE);
        return;
    }
}

static void end_normally(plangate_query *query, plangate_substate why)
{
    const plangate_record *record = &query->record;
    for (plangate_ruling *ruling = first_execution_ruling(query);
         ruling < query->rulings + record->ruling_count && record->managed && !query->was_checked;
         ruling++)
        ruling->too_early = evaluate(query, ruling) == PLANGATE_RESULT_TRUE;
    query_end(query, PLANGATE_COMPLETED, why);
}

void execution_end_cycle(plangate_query *query, plangate_substate why)
{
    execution_sample(query);
    end_normally(query, why);
}

/* The earlier executions of the cycle get their record, and this one goes on under a new one. */
void execution_outlast(plangate_query *query)
{
    plangate_record *record = &query->record;
    if (record->executions > 1) {
        uint64_t own_rows = record->rows_fetched - query->finished_rows;
        plangate_substate substate = record->substate;
        plangate_substate cancel_cause = query->cancel_cause;
        set_executions(query, record->executions - 1);
        record->in_progress = false;
        record->rows_fetched = query->finished_rows;
        execution_end_cycle(query, PLANGATE_NDCS_REPOS_INTERVAL_PARTIAL);

        query_reset_record(query);
        record->requested_at = record->started_at = query->execution_started;
        query_enter(query, PLANGATE_EXECUTING, substate);
        count_execution(query);
        query->since = query->execution_started;
        record->rows_fetched = own_rows;
        query->cancel_cause = cancel_cause;
    }
    query->runs_long = true;
}

static void end_cancelled(plangate_query *query)
{
    plangate_record *record = &query->record;
    plangate_substate cause = query->cancel_cause;
    record->error = PLANGATE_ERROR_CANCELLED;
    query->next_check = 0;
    if (record->state == PLANGATE_SUSPENDED)
        query_end(query, PLANGATE_SUSPENDED,
                  cause == PLANGATE_WMS_EXEC_TIMEOUT ? PLANGATE_WMS_QUERY_CANCELED_BY_TIMEOUT
                                                     : PLANGATE_WMS_QUERY_CANCELED_BY_ADMIN);
    else
        query_end(query, PLANGATE_COMPLETED,
                  record->aggregated ? PLANGATE_NDCS_QUERY_CANCELED : cause);
}

void execution_finish(plangate_query *query)
{
    plangate_record *record = &query->record;
    execution_total(query);
    if (record->substate == PLANGATE_CANCEL_IN_PROGRESS) {
        end_cancelled(query);
    } else if (!record->aggregated || query->runs_long) {
        end_normally(query,
                     query->runs_long ? PLANGATE_NDCS_EXEC_INTERVAL_SINGLE : PLANGATE_NO_SUBSTATE);
    } else {
        query_enter(query, PLANGATE_EXECUTING, PLANGATE_NO_SUBSTATE);
        record->in_progress = false;
        query->finished = record->counters;
        query->finished_rows = record->rows_fetched;
        query->cancel_cause = PLANGATE_NO_SUBSTATE;
        query_schedule(query);
    }
}

static bool is_stuck(const plangate_query *query)
{
    return query->record.remote_pending && query->plan &&
           plangate_plan_summary(query->plan)->cancelling == PLANGATE_NOT_CANCELLABLE;
}

/* Every remote segment is told, even after one has refused. */
static plangate_cancel_reply ask_host_to_cancel(const plangate_query *query)
{
    const plangate_host *host = &query->governor->host;
    if (is_stuck(query))
        return PLANGATE_CANCEL_REFUSED;
    plangate_cancellation request = {&query->record, query->cancel_cause, NULL,
                                     query->record.forced};
    plangate_cancel_reply worst = PLANGATE_CANCEL_DONE;
    for (uint32_t i = 0; query->plan && (request.segment = plangate_plan_fragment(query->plan, i));
         i++) {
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

bool execution_cancel(plangate_query *query, plangate_substate cause)
{
    plangate_record *record = &query->record;
    if (record->substate == PLANGATE_CANCEL_IN_PROGRESS)
        return true;
    execution_sample(query);
    plangate_substate earlier_cause = query->cancel_cause;
    query->cancel_cause = cause;
    /* Between executions there is nothing to stop. */
    plangate_cancel_reply reply =
        record->in_progress ? ask_host_to_cancel(query) : PLANGATE_CANCEL_DONE;
    bool is_suspended = record->state == PLANGATE_SUSPENDED;
    if (reply == PLANGATE_CANCEL_DONE || (reply == PLANGATE_CANCEL_STARTED && is_suspended)) {
        end_cancelled(query);
        return true;
    }
    /* Somebody's failed attempt leaves the time-out and the rules their own. */
    if (reply == PLANGATE_CANCEL_REFUSED && cause != PLANGATE_WMS_EXEC_TIMEOUT &&
        cause != PLANGATE_WMS_EXEC_RULE)
        query->cancel_cause = earlier_cause;
    record->forced &= reply != PLANGATE_CANCEL_REFUSED;
    record->cancel_failed |= reply == PLANGATE_CANCEL_REFUSED;
    plangate_substate substate =
        reply == PLANGATE_CANCEL_STARTED ? PLANGATE_CANCEL_IN_PROGRESS : PLANGATE_CANCEL_FAILED;
    query_announce(query, record->state, is_suspended ? record->substate : substate);
    return reply == PLANGATE_CANCEL_STARTED;
}
