/* The governor's own state.
 *
 *   governor.c   time, connections and services        admission.c   from a request to a launch
 *   query.c      changes of state, and their records    execution.c   checks, cycles and cancelling
 *   commands.c   what the host asks of a query */
#ifndef GOVERNOR_GOVERNOR_H
#define GOVERNOR_GOVERNOR_H

#include <plangate/governor.h>

#include "base/heap.h"

#include <utlist.h>

struct service_queue {
    const plangate_service *service;
    plangate_service_state state;
    uint32_t executing; /* Suspended ones included. */
    plangate_query *waiting;
};

struct plangate_governor {
    const plangate_rules *rules;
    const plangate_script *script;
    plangate_host host;
    plangate_time now; /* While timers are caught up with, the time at which each fell due. */
    plangate_service_state state;
    uint32_t executing;
    uint32_t waiting;
    size_t query_count;
    struct heap timers;
    plangate_connection *connections;
    struct service_queue queues[]; /* One for each service. */
};

struct plangate_connection {
    plangate_governor *governor;
    plangate_route route;
    plangate_aggregation aggregation;
    plangate_query *queries;
    plangate_connection *prev, *next;
};

struct plangate_query {
    plangate_record record;
    plangate_governor *governor;
    plangate_connection *connection;
    struct service_queue *queue;
    const plangate_plan *plan;
    plangate_estimate estimates[PLANGATE_COUNTER_COUNT]; /* For one execution. */

    /* The compilation rules' verdict, which is the same for every execution. */
    plangate_outcome outcome;
    plangate_level compile_warning;
    const plangate_rule *compile_rule;

    plangate_time since; /* When the state last changed. */
    plangate_time execution_started;
    plangate_time suspended_at;
    plangate_counters current;  /* The running execution's. */
    plangate_counters finished; /* The sum of the cycle's earlier ones. */
    uint64_t finished_rows;
    plangate_substate cancel_cause; /* Once a cancellation has been tried. */

    plangate_time next_check; /* Under aggregation it runs on from cycle to cycle. */
    bool was_checked;
    bool runs_long; /* An aggregated execution that gets a record of its own. */

    struct timer timer;
    plangate_query *prev, *next; /* In its connection. */
    plangate_query *queue_prev, *queue_next;
    plangate_ruling rulings[];
};

/* governor.c: every public call starts here. It does what fell due before the present. */
void governor_catch_up(plangate_governor *governor);

/* query.c */
void query_reset_record(plangate_query *query);
void query_enter(plangate_query *query, plangate_state state, plangate_substate substate);
/* The same, and tells the host. */
void query_announce(plangate_query *query, plangate_state state, plangate_substate substate);
void query_end(plangate_query *query, plangate_state state, plangate_substate substate);
void query_schedule(plangate_query *query);
void query_fire(plangate_query *query); /* Does the first thing that is due. */
void query_notify(const plangate_query *query);
void query_close(plangate_query *query, plangate_substate why);

static inline bool query_is_running(const plangate_query *query)
{
    return query->record.in_progress && query->record.state == PLANGATE_EXECUTING;
}

/* It has asked to execute, and waits or is held. */
static inline bool query_is_kept_back(const plangate_query *query)
{
    return query->record.state == PLANGATE_WAITING || query->record.state == PLANGATE_HOLDING;
}

static inline bool query_in_cycle(const plangate_query *query)
{
    return query->record.aggregated && query->record.state == PLANGATE_EXECUTING;
}

/* admission.c */
void admission_judge(plangate_query *query, const plangate_statement *statement);
void admission_request(plangate_query *query);
void admission_launch_waiting(plangate_governor *governor);

/* execution.c */
void execution_start(plangate_query *query);
void execution_total(plangate_query *query);
void execution_sample(plangate_query *query);
void execution_check(plangate_query *query);
void execution_outlast(plangate_query *query);
void execution_finish(plangate_query *query);
void execution_end_cycle(plangate_query *query, plangate_substate why);

/* Stops a query that executes or is suspended. False if it goes on. */
bool execution_cancel(plangate_query *query, plangate_substate cause);

#endif
