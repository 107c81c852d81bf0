/* The governor's own state.
 *
 *   governor.c     time and services                     admission.c     from a request to a launch
 *   connection.c   connections, and their listing        execution.c     checks and cycles
 *   query.c        changes of state, and their records   cancellation.c  stopping what runs
 *   commands.c     what the host asks of a query         reload.c        a change of script */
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
    plangate_time now;     /* While timers are caught up with, the time at which each fell due. */
    plangate_time present; /* The clock's latest reading. */
    plangate_service_state state;
    uint32_t executing;
    uint32_t waiting;
    size_t query_count;
    struct heap timers;
    plangate_connection *connections;
    struct service_queue *queues; /* One for each service. */

    /* What the latest launches from the queues are expected to add to the load, and until when a
     * reading may not show it. */
    plangate_load unseen_load;
    plangate_time unseen_until;
};

struct plangate_connection {
    plangate_governor *governor;
    plangate_client client; /* Its strings are in `strings`. */
    plangate_route route;
    bool is_closing;
    char *passthru_server;
    plangate_cancelling passthru_cancelling;
    plangate_query *queries;
    plangate_connection *prev, *next;
    char strings[];
};

/* All zeros is one that nobody has asked for. */
struct cancellation {
    plangate_substate cause;
    plangate_time next_attempt;
    bool has_started; /* The host has said so, so the execution's end is put down to it. */
};

struct plangate_query {
    plangate_record record; /* Its route is the query's, which may lag behind the connection's. */
    plangate_governor *governor;
    plangate_connection *connection;
    struct service_queue *queue;
    plangate_aggregation aggregation;
    bool is_stale; /* The script has changed since it was routed and judged. */

    plangate_query_type type;
    bool unique;
    plangate_case subject;
    plangate_estimate estimates[PLANGATE_COUNTER_COUNT]; /* For one execution. */
    plangate_cancelling cancelling;
    plangate_fragment passthru_segment;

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
    bool has_fetched;
    struct cancellation cancellation;

    plangate_time next_check; /* Under aggregation it runs on from cycle to cycle. */
    plangate_time next_totals;
    bool was_checked;
    bool runs_long; /* An aggregated execution that gets a record of its own. */

    plangate_ruling *rulings;
    plangate_ruling *spare_rulings; /* Only during a change of script. */
    struct timer timer;
    plangate_query *prev, *next; /* In its connection. */
    plangate_query *queue_prev, *queue_next;
    _Alignas(plangate_estimates) char copies[]; /* The host's estimates, then a server's name. */
};

static inline uint32_t count_rules(const plangate_service *service)
{
    return service->compilation.count + service->execution.count;
}

/* governor.c: every public call starts here. It does what fell due before the present. */
void governor_catch_up(plangate_governor *governor);

/* The script's own, with no query in them; NULL when memory runs out. */
struct service_queue *queues_new(const plangate_script *script);

/* Rejects the queries that wait or are held where the service, or WMS for NULL, is not active. */
void governor_turn_away(plangate_governor *governor, const plangate_service *service,
                        bool immediate);

/* connection.c */
/* Goes through the queries of all connections, from NULL to NULL. */
plangate_query *next_query(const plangate_governor *governor, const plangate_query *previous);
void connection_free(plangate_connection *connection);

/* query.c */
void query_reset_record(plangate_query *query);
void query_enter(plangate_query *query, plangate_state state, plangate_substate substate);
/* The same, and tells the host. */
void query_announce(plangate_query *query, plangate_state state, plangate_substate substate);
void query_end(plangate_query *query, plangate_state state, plangate_substate substate);
void query_schedule(plangate_query *query);
void query_fire(plangate_query *query); /* Does the first thing that is due. */
void query_notify(const plangate_query *query);
/* Ends what the query is doing. False if it has not stopped yet. */
bool query_abandon(plangate_query *query, plangate_substate why);
void query_free(plangate_query *query);

static inline bool query_is_running(const plangate_query *query)
{
    return query->record.in_progress && query->record.state == PLANGATE_EXECUTING;
}

static inline bool query_has_started(const plangate_query *query)
{
    return query_is_running(query) ||
           (query->record.in_progress && query->record.state == PLANGATE_SUSPENDED);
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
/* Gives a query that is not in progress its connection's route, and that service's verdict. */
void admission_judge(plangate_query *query);
void admission_request(plangate_query *query);
void admission_launch_waiting(plangate_governor *governor);

/* execution.c */
void execution_start(plangate_query *query);
void execution_total(plangate_query *query);
void execution_sample(plangate_query *query);
void execution_check(plangate_query *query);
void execution_check_fetch(plangate_query *query);
void execution_plan_checks(plangate_query *query);
void execution_send_totals(plangate_query *query);
void execution_outlast(plangate_query *query);
void execution_finish(plangate_query *query);
void execution_end_cycle(plangate_query *query, plangate_substate why);

/* cancellation.c */
/* Stops a query that executes or is suspended. False if it goes on for now. */
bool cancellation_request(plangate_query *query, plangate_substate cause);
plangate_time cancellation_due(const plangate_query *query);
void cancellation_retry(plangate_query *query);
void cancellation_end(plangate_query *query);

#endif
