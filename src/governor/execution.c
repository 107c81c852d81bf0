/* A query that runs: its counters, the checks on them, and cycles of aggregation. */
#include "governor/governor.h"
#include "rules/logic.h"

#include <math.h>

/* The shortest interval that the host or one of the service's rules asks for; 0 if none does. */
static plangate_time own_interval(const plangate_query *query)
{
    if (query->governor->host.check_interval > 0)
        return query->governor->host.check_interval;
    const plangate_rule_list *rules = &query->queue->service->execution;
    unsigned shortest = 0;
    for (uint32_t i = 0; i < rules->count; i++) {
        unsigned seconds = rules->items[i]->check_seconds;
        shortest = seconds && (!shortest || seconds < shortest) ? seconds : shortest;
    }
    return shortest * PLANGATE_SECOND;
}

static plangate_time rule_interval(const plangate_query *query)
{
    plangate_time own = own_interval(query);
    return own ? own : query->governor->script->rule_seconds * PLANGATE_SECOND;
}

static plangate_time rule_delay(const plangate_query *query)
{
    plangate_time own = own_interval(query);
    return own ? own : query->governor->script->rule_delay_minutes * PLANGATE_MINUTE;
}

/* After a change of script, a query that is past the new delay is checked at once. */
void execution_plan_checks(plangate_query *query)
{
    plangate_time first = query->record.started_at + rule_delay(query);
    plangate_time now = query_is_running(query) ? query->governor->now : query->suspended_at;
    query->next_check = first > now ? first : now;
}

/* The delay does not start again with each cycle, or short cycles would never be checked. */
static void plan_checks(plangate_query *query)
{
    plangate_time now = query->governor->now;
    if (!query->record.aggregated || !query->next_check) {
        query->next_check = now + rule_delay(query);
        query->was_checked = false;
    } else if (query->next_check < now) {
        plangate_time interval = rule_interval(query);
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
    record->remote_pending = record->passthru;
    if (!record->executions) {
        record->started_at = query->governor->now;
        query->next_totals = record->started_at + query->aggregation.wms_minutes * PLANGATE_MINUTE;
        plan_checks(query);
    }
    bool was_released = record->substate == PLANGATE_WMS_QUERY_RELEASED_BY_ADMIN;
    query_enter(query, PLANGATE_EXECUTING, was_released ? record->substate : PLANGATE_NO_SUBSTATE);
    count_execution(query);
    query_schedule(query);
    query_notify(query);
}

static void add_counter(plangate_counters *total, const plangate_counters *own, plangate_counter i)
{
    bool is_bound = own->lower_bounds & 1U << i || (own->values[i] == 0 && !own->zeros_are_known);
    double sum = total->values[i] + own->values[i];
    total->values[i] = isnan(sum) ? fmax(total->values[i], own->values[i]) : sum;
    total->lower_bounds |= is_bound || (isnan(sum) && !isnan(total->values[i])) ? 1U << i : 0;
}

/* An execution that does not report leaves its cycle's totals a lower bound. */
void execution_total(plangate_query *query)
{
    plangate_record *record = &query->record;
    plangate_counters *total = &record->counters;
    *total = query->finished;
    for (plangate_counter i = 0; i < PLANGATE_ELAPSED_TIME && record->in_progress; i++) {
        if (record->executions > 1 || !isnan(query->current.values[i]))
            add_counter(total, &query->current, i);
        else
            total->values[i] = NAN;
    }
    total->values[PLANGATE_ELAPSED_TIME] =
        (double)(query->governor->now - record->requested_at) / PLANGATE_MINUTE;
    total->values[PLANGATE_ROWS_RETURNED] = query->has_fetched ? (double)record->rows_fetched : NAN;
}

void execution_sample(plangate_query *query)
{
    const plangate_host *host = &query->governor->host;
    if (host->sample && query->record.in_progress)
        host->sample(host->context, &query->record, query->governor->now, &query->current);
    execution_total(query);
}

void execution_send_totals(plangate_query *query)
{
    const plangate_host *host = &query->governor->host;
    query->next_totals += query->aggregation.wms_minutes * PLANGATE_MINUTE;
    execution_sample(query);
    host->totals(host->context, &query->record);
}

static plangate_result test_counter(const plangate_condition *condition, const void *subject)
{
    const plangate_query *query = subject;
    if (condition->test == PLANGATE_TEST_WORK_CLASS)
        return plangate_condition_test(condition, &query->subject);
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

/* Such a rule is checked as rows are fetched, and the others by the clock. */
static bool counts_fetches(const plangate_rule *rule)
{
    for (uint32_t i = 0; i < rule->condition_count; i++)
        if (rule->conditions[i].counter == PLANGATE_ROWS_RETURNED)
            return true;
    return false;
}

static void walk_rules(plangate_query *query, bool is_fetch)
{
    plangate_record *record = &query->record;
    for (plangate_ruling *ruling = first_execution_ruling(query);
         ruling < query->rulings + record->ruling_count; ruling++) {
        const plangate_rule *rule = ruling->rule;
        if (counts_fetches(rule) ? !query->has_fetched : is_fetch)
            continue;
        plangate_result result = evaluate(query, ruling);
        if (ruling->result != PLANGATE_RESULT_TRUE)
            ruling->result = result;
        record->undecided |= result == PLANGATE_RESULT_UNKNOWN && rule->action;
        if (result != PLANGATE_RESULT_TRUE)
            continue;
        record->warning = rule->level > record->warning ? rule->level : record->warning;
        if (!rule->action)
            continue;
        if (!query->cancellation.cause) { /* One that is pending has its own timer. */
            record->stopped_by = rule;
            cancellation_request(query, PLANGATE_WMS_EXEC_RULE);
        }
        return;
    }
}

void execution_check(plangate_query *query)
{
    query->next_check += rule_interval(query);
    query->was_checked = true;
    execution_sample(query);
    query->record.undecided = query->outcome == PLANGATE_UNDECIDED;
    walk_rules(query, false);
}

void execution_check_fetch(plangate_query *query)
{
    query->has_fetched = true;
    if (!query->record.managed)
        return;
    execution_total(query);
    walk_rules(query, true);
}

static void end_normally(plangate_query *query, plangate_substate why)
{
    plangate_record *record = &query->record;
    for (plangate_ruling *ruling = first_execution_ruling(query);
         ruling < query->rulings + record->ruling_count && record->managed; ruling++) {
        if (counts_fetches(ruling->rule) && !query->has_fetched) {
            ruling->result = evaluate(query, ruling);
            record->undecided |= ruling->result == PLANGATE_RESULT_UNKNOWN && ruling->rule->action;
        } else if (!counts_fetches(ruling->rule) && !query->was_checked) {
            ruling->too_early = evaluate(query, ruling) == PLANGATE_RESULT_TRUE;
        }
    }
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
        struct cancellation cancellation = query->cancellation;
        bool remote_pending = record->remote_pending;
        bool forced = record->forced;
        bool has_fetched = query->has_fetched;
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
        record->remote_pending = remote_pending;
        record->forced = forced;
        query->has_fetched = has_fetched;
        query->cancellation = cancellation;
    }
    query->runs_long = true;
}

void execution_finish(plangate_query *query)
{
    plangate_record *record = &query->record;
    execution_total(query);
    if (query->cancellation.has_started) {
        cancellation_end(query);
    } else if (!record->aggregated || query->runs_long) {
        end_normally(query,
                     query->runs_long ? PLANGATE_NDCS_EXEC_INTERVAL_SINGLE : PLANGATE_NO_SUBSTATE);
    } else if (query->is_stale) {
        end_normally(query, PLANGATE_NDCS_CONN_RULE_CHANGED);
    } else {
        query_enter(query, PLANGATE_EXECUTING, PLANGATE_NO_SUBSTATE);
        record->in_progress = record->remote_pending = false;
        query->finished = record->counters;
        query->finished_rows = record->rows_fetched;
        query->cancellation = (struct cancellation){0};
        query_schedule(query);
    }
}
