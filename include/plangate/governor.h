/* The life of queries under a workload manager. Include <plangate.h>.
 *
 * The governor decides and the host acts. It starts no threads and never sleeps: the host calls it
 * when something happens, and calls plangate_governor_tick when it asks for that. A governor and
 * its connections and queries belong to one thread at a time.
 *
 * A call that the query's state does not allow returns PLANGATE_REFUSED and changes nothing.
 *
 * Only the host ends an object's life, and no callback, time-out, cancellation or force does:
 *
 *   a governor                   lives until plangate_governor_free;
 *   a connection                 until that, or until plangate_disconnect returns PLANGATE_OK;
 *   a query, with its record     until either, or until plangate_query_close returns PLANGATE_OK.
 *
 * Work that still runs is never forgotten, so those two calls cancel it first. They are refused,
 * and free nothing, until it has stopped. */
#ifndef PLANGATE_GOVERNOR_H
#define PLANGATE_GOVERNOR_H

#include "catalog.h"
#include "verdict.h"

/* Microseconds on a clock whose days start at local midnight, as ACTIVE windows do. */
typedef int64_t plangate_time;

#define PLANGATE_SECOND INT64_C(1000000)
#define PLANGATE_MINUTE (60 * PLANGATE_SECOND)
#define PLANGATE_NEVER INT64_MAX

/* The SQL error of a query that was cancelled while it ran. Its connection lives on. */
enum {
    PLANGATE_ERROR_CANCELLED = 8007
};

typedef enum plangate_state {
    PLANGATE_PREPARED, /* It has not asked to execute. WMS itself has no such state. */
    PLANGATE_WAITING,
    PLANGATE_EXECUTING,
    PLANGATE_HOLDING,
    PLANGATE_SUSPENDED,
    PLANGATE_REJECTED,  /* Stopped before it ran. */
    PLANGATE_COMPLETED, /* Ended, or stopped while it ran. */
} plangate_state;

/* Spelt as WMS spells them. */
// clang-format off
#define PLANGATE_SUBSTATES(X)                                                                        \
    X(WMS_MAX_CPU_BUSY) X(WMS_MAX_MEM_USAGE) X(WMS_QUERY_RELEASED_BY_ADMIN) X(CANCEL_IN_PROGRESS)    \
    X(CANCEL_FAILED) X(WMS_COMP_RULE) X(WMS_ADMIN) X(WMS_QUERY_CANCELED_BY_ADMIN)                    \
    X(WMS_QUERY_CANCELED_BY_TIMEOUT) X(WMS_ON_HOLD) X(WMS_SERVICE_ON_HOLD) X(WMS_SERVICE_NOT_ACTIVE) \
    X(WMS_MAXIMUM_QUERIES_REACHED) X(WMS_WAIT_TIMEOUT) X(WMS_HOLD_TIMEOUT) X(WMS_CLIENT_DISAPPEARED) \
    X(WMS_EXEC_TIMEOUT) X(WMS_QUERY_CANCELLED) X(WMS_EXEC_RULE) X(CLIENT_QUERY_CANCELLED)            \
    X(NDCS_REPOS_INTERVAL_SINGLE) X(NDCS_REPOS_INTERVAL_MULTI) X(NDCS_REPOS_INTERVAL_PARTIAL)        \
    X(NDCS_EXEC_INTERVAL_SINGLE) X(NDCS_QUERY_CANCELED) X(NDCS_QUERY_PREPARE)                        \
    X(NDCS_CONNECTION_CLOSED) X(NDCS_DIALOGUE_TERMINATED) X(NDCS_DIALOGUE_BREAK)                     \
    X(NDCS_CONNECTION_IDLE) X(NDCS_DIALOGUE_INIT) X(NDCS_SRVER_STOPPED) X(NDCS_CONN_RULE_CHANGED)    \
    X(NDCS_RMS_ERROR) X(NDCS_WMS_ERROR)

#define PLANGATE_SUBSTATE_(name) PLANGATE_##name,
typedef enum plangate_substate {
    PLANGATE_NO_SUBSTATE,
    PLANGATE_SUBSTATES(PLANGATE_SUBSTATE_)
    PLANGATE_SUBSTATE_COUNT,
} plangate_substate;
#undef PLANGATE_SUBSTATE_
// clang-format on

/* An execution's figures so far. What is not known is NAN: start from plangate_unknown_counters. */
typedef struct plangate_counters {
    /* The governor sets PLANGATE_ELAPSED_TIME, and PLANGATE_ROWS_RETURNED from the fetches. */
    double values[PLANGATE_MAX_COUNTERS];
    unsigned lower_bounds; /* A bit for each value that is only a lower bound. */
    /* plangate_unknown_counters sets it. Without it a 0 may be a counter that nobody has filled in,
     * and counts only as a lower bound. */
    bool zeros_are_known;
} plangate_counters;

/* What one rule has said of a query. */
typedef struct plangate_ruling {
    const plangate_rule *rule;
    plangate_result result; /* Once true, it stays so. Skipped if it was never evaluated. */
    bool too_early;     /* It would have been true, but the query ended before the first check. */
    const char *reason; /* If true or too early: the expression, or "ALL EXPRESSIONS = TRUE". */
    plangate_time time; /* When that was. */
    plangate_counters counters; /* What an execution rule saw then. */
    PLANGATE_RESERVED(1);
} plangate_ruling;

/* A query as WMS shows it: one execution or, under aggregation, one cycle of them. */
typedef struct plangate_record {
    void *user; /* From its plangate_statement. */
    plangate_route route;
    plangate_state state;
    plangate_substate substate;
    bool in_progress; /* An execution has been asked for, and has not ended. */
    bool is_final;
    bool managed; /* False if it bypasses WMS, as unique queries do without aggregation. */
    bool aggregated;
    bool was_held;
    bool cancel_failed;  /* A cancellation was refused, or did not take effect in time. */
    bool remote_pending; /* Db2's "federated request pending". */
    bool forced;         /* Its connection was closed with it. */
    bool undecided;      /* A rule that would have stopped it could not be decided. */
    bool rows_limited;   /* MAX_ROWS_FETCHED closed its cursor; the SQLSTATE for that is HY000. */
    int error;           /* PLANGATE_ERROR_CANCELLED or 0. */
    plangate_level warning;
    /* The latest rule whose action was taken. For SQL_CMD, run its `sql`. */
    const plangate_rule *stopped_by;

    uint64_t executions; /* That have started. */
    plangate_time requested_at;
    plangate_time started_at; /* PLANGATE_NEVER until then, as is `ended_at`. */
    plangate_time ended_at;
    plangate_time waited; /* These four run up to the latest change of state. */
    plangate_time held;
    plangate_time executed;
    plangate_time suspended;
    plangate_counters counters; /* Summed over its executions. */
    uint64_t rows_fetched;
    plangate_estimate estimates[PLANGATE_MAX_COUNTERS]; /* What each counter is compared with. */

    uint32_t ruling_count;
    const plangate_ruling *rulings; /* The service's compilation rules, then its execution rules. */

    bool passthru; /* It was prepared in a pass-through session. */
    /* It was cancelled while it waited for a remote source, of which it is not known whether a
     * cancellation reaches it. */
    bool cancel_uncertain;
    uint32_t cancel_attempts;
} plangate_record;

typedef struct plangate_governor plangate_governor;
typedef struct plangate_connection plangate_connection;
typedef struct plangate_query plangate_query;

/* In percent, averaged over the machine. */
typedef struct plangate_load {
    double cpu_busy;
    double memory_used;
} plangate_load;

/* After either of the last two, the host is asked again at each `cancel_interval`. */
typedef enum plangate_cancel_reply {
    PLANGATE_CANCEL_DONE,
    PLANGATE_CANCEL_STARTED, /* Once the query has stopped, call plangate_query_complete. */
    PLANGATE_CANCEL_REFUSED, /* The query goes on. */
} plangate_cancel_reply;

/* The host gets one for each remote segment of the plan, and then one for the query itself. */
typedef struct plangate_cancellation {
    const plangate_record *query;
    plangate_substate cause;
    const plangate_fragment *segment; /* NULL for the query itself. */
    bool closes_connection; /* The outbound one of a segment, or the inbound one of the query. */
} plangate_cancellation;

/* No callback may call the governor. All but `now` and `cancel` may be NULL. */
typedef struct plangate_host {
    void *context;
    plangate_time (*now)(void *context); /* If it runs backwards, time stands still. */
    plangate_cancel_reply (*cancel)(void *context, const plangate_cancellation *request);
    /* Asked before each launch. NULL stands for an idle machine. A reading may lag, so waiting
     * queries are launched only as fast as the room below the limit allows in a STATS_INTERVAL. */
    plangate_load (*load)(void *context);
    /* The state has changed: start, suspend or resume the work, or keep a record that is final. */
    void (*changed)(void *context, const plangate_record *query);
    /* Brings the counters of the running execution up to `time`, before they are used. */
    void (*sample)(void *context, const plangate_record *query, plangate_time time,
                   plangate_counters *counters);
    /* Returns 0, or the error with which suspending is refused, such as 8670 or 8671. */
    int (*may_suspend)(void *context, const plangate_record *query);

    uint32_t max_queries; /* Executing and waiting; 0 means 1000. */
    bool admit_undecided; /* Otherwise a query whose verdict is undecided is held. */
    bool trust_bounds;
    /* If not 0, execution rules are checked this often from a query's start, whatever the script's
     * intervals, which are a minute at least. */
    plangate_time check_interval;
    /* How long a cancellation may take before it counts as failed, and how soon one that has failed
     * is tried again; 0 means 10 seconds. */
    plangate_time cancel_interval;
    /* Gives an open cycle's running totals, at each WMS_INTERVAL. */
    void (*totals)(void *context, const plangate_record *query);
    PLANGATE_RESERVED(8);
} plangate_host;

/* Borrows `rules` until it is freed or given others, and copies `host`. NULL when memory runs
 * out. */
PLANGATE_API plangate_governor *plangate_governor_new(const plangate_rules *rules,
                                                      const plangate_host *host);

/* Frees its connections and queries too, without a callback. */
PLANGATE_API void plangate_governor_free(plangate_governor *governor);

/* Changes the script. On PLANGATE_OK the old one may be freed, and otherwise nothing has changed.
 *
 * A query in progress keeps its state and its service, if the new script has one of that name, and
 * is under that service's new limits and execution rules at once. Its next execution is routed and
 * judged anew. Cycles end with PLANGATE_NDCS_CONN_RULE_CHANGED. A service keeps its state, unless
 * the two scripts differ on it. */
PLANGATE_API plangate_status plangate_governor_set_rules(plangate_governor *governor,
                                                         const plangate_rules *rules);

/* Does what has fallen due, and launches waiting queries. Returns when to call it next at the
 * latest. Call it also after any other call, and whenever the load has changed. */
PLANGATE_API plangate_time plangate_governor_tick(plangate_governor *governor);

/* What plangate_governor_tick would return, without doing anything. */
PLANGATE_API plangate_time plangate_governor_next_due(const plangate_governor *governor);

/* HOLD, RELEASE, STOP or START of one service or, with NULL, of WMS. A hold or a stop rejects the
 * queries that wait or are held; `immediate` also cancels those that execute. */
PLANGATE_API void plangate_governor_set_state(plangate_governor *governor,
                                              const plangate_service *service,
                                              plangate_service_state state, bool immediate);
PLANGATE_API plangate_service_state plangate_governor_state(const plangate_governor *governor,
                                                            const plangate_service *service);

/* The share of executing queries, from 0 to 1, that a service's priority gives it among the
 * services that have queries now. */
PLANGATE_API double plangate_governor_share(const plangate_governor *governor,
                                            const plangate_service *service);

/* Chooses the service as plangate_rules_route does, but takes the default service where that would
 * be ambiguous. The host should then run the `sql_defaults` of the route's service, and the `sql`
 * of its rule. `client` may be NULL, and is copied. */
PLANGATE_API plangate_status plangate_connect(plangate_governor *governor,
                                              const plangate_client *client,
                                              plangate_connection **connection,
                                              plangate_error *error);
PLANGATE_API const plangate_route *plangate_connection_route(const plangate_connection *connection);

/* Closes its queries and frees it. `why` is as for plangate_query_close; the usual one is
 * PLANGATE_NDCS_DIALOGUE_TERMINATED. PLANGATE_REFUSED says that a query has not stopped yet: the
 * connection takes no more work, and the host calls again once that query's record is final. */
PLANGATE_API plangate_status plangate_disconnect(plangate_connection *connection,
                                                 plangate_substate why);

/* As in LIST APPLICATIONS, from the least busy to the most. */
typedef enum plangate_activity {
    PLANGATE_ACTIVITY_IDLE,
    PLANGATE_ACTIVITY_QUEUED, /* A query waits, is held or is suspended. */
    PLANGATE_ACTIVITY_EXECUTING,
    PLANGATE_ACTIVITY_REMOTE, /* "federated request pending" */
    PLANGATE_ACTIVITY_CLOSING,
} plangate_activity;

/* These two list a governor's connections, and a connection's queries, oldest first. Give NULL for
 * the first; they return NULL after the last. */
PLANGATE_API plangate_connection *plangate_governor_next_connection(plangate_governor *governor,
                                                                    plangate_connection *previous);
PLANGATE_API plangate_query *plangate_connection_next_query(plangate_connection *connection,
                                                            plangate_query *previous);

PLANGATE_API const plangate_client *
plangate_connection_client(const plangate_connection *connection);
PLANGATE_API plangate_activity plangate_connection_activity(const plangate_connection *connection);

/* SET PASSTHRU or, with NULL, SET PASSTHRU RESET. A statement that is prepared in the session goes
 * straight to `server`: it has that one remote segment, and waits for it whenever it executes.
 * `cancelling` says whether it can be cancelled there. */
PLANGATE_API plangate_status plangate_connection_set_passthru(plangate_connection *connection,
                                                              const char *server,
                                                              plangate_cancelling cancelling);

/* The server of its pass-through session, or NULL. */
PLANGATE_API const char *plangate_connection_passthru(const plangate_connection *connection);

/* Whether Db2 can cancel a statement at a federated server, from release 9.7 on. Without a `type`,
 * the catalog's counts. `catalog` may be NULL. */
PLANGATE_API plangate_cancelling plangate_server_cancelling(const plangate_catalog *catalog,
                                                            plangate_text server,
                                                            plangate_text type);

typedef struct plangate_statement {
    void *user;
    plangate_query_type type;
    bool unique;                     /* It accesses exactly one row. */
    const plangate_plan *plan;       /* Borrowed while the query lives. May be NULL. */
    const plangate_estimates *given; /* As in plangate_case. May be NULL, and is copied. */
    PLANGATE_RESERVED(4);
} plangate_statement;

/* Returns NULL when memory runs out. The query can then execute any number of times. */
PLANGATE_API plangate_query *plangate_prepare(plangate_connection *connection,
                                              const plangate_statement *statement);

PLANGATE_API const plangate_record *plangate_query_record(const plangate_query *query);

/* Asks to execute. The host may start the work once the state is PLANGATE_EXECUTING. */
PLANGATE_API plangate_status plangate_query_execute(plangate_query *query);

/* Gives the running execution's counters. */
PLANGATE_API plangate_status plangate_query_update(plangate_query *query,
                                                   const plangate_counters *counters);

/* Returns how many of `rows` may be delivered. Asking for more once MAX_ROWS_FETCHED have been
 * delivered ends the execution. Rules on ROWS_RETURNED are checked here. */
PLANGATE_API uint64_t plangate_query_fetch(plangate_query *query, uint64_t rows);

/* The execution has ended by itself, or a cancellation has taken effect. `counters` may be NULL. */
PLANGATE_API plangate_status plangate_query_complete(plangate_query *query,
                                                     const plangate_counters *counters);

/* An administrator's commands. Holding a query that executes suspends it. */
PLANGATE_API plangate_status plangate_query_hold(plangate_query *query, plangate_error *error);
PLANGATE_API plangate_status plangate_query_release(plangate_query *query, plangate_error *error);
PLANGATE_API plangate_status plangate_query_cancel(plangate_query *query, plangate_error *error);

/* Says that the running execution now waits for a remote source, or no longer does. While it waits,
 * a plan that is PLANGATE_NOT_CANCELLABLE goes on whatever tries to stop it. */
PLANGATE_API plangate_status plangate_query_set_remote_pending(plangate_query *query, bool pending);

/* The client's Ctrl-C. It cancels the statement and keeps every connection. */
PLANGATE_API plangate_status plangate_query_interrupt(plangate_query *query, plangate_error *error);

/* FORCE APPLICATION. It cancels the connection's statements and has the host close their inbound
 * and outbound connections. On PLANGATE_OK each has stopped or is stopping, and the connection
 * takes no more work; the host still disconnects it. Otherwise the connection stays open, as a
 * statement could not be cancelled yet. */
PLANGATE_API plangate_status plangate_force(plangate_connection *connection, plangate_error *error);

/* Ends a cycle of aggregation between two executions, for a reason that only the host knows, such
 * as PLANGATE_NDCS_RMS_ERROR. */
PLANGATE_API plangate_status plangate_query_end_cycle(plangate_query *query, plangate_substate why);

/* Frees it. An open cycle ends with `why`, usually PLANGATE_NDCS_CONNECTION_CLOSED or
 * PLANGATE_NDCS_QUERY_PREPARE. An execution in progress is cancelled, and ends with
 * PLANGATE_WMS_CLIENT_DISAPPEARED. PLANGATE_REFUSED says that it has not stopped yet: call again
 * once its record is final. */
PLANGATE_API plangate_status plangate_query_close(plangate_query *query, plangate_substate why);

PLANGATE_API plangate_counters plangate_unknown_counters(void);

/* NULL for PLANGATE_PREPARED and for PLANGATE_NO_SUBSTATE. */
PLANGATE_API const char *plangate_state_name(plangate_state state);
PLANGATE_API const char *plangate_substate_name(plangate_substate substate);
PLANGATE_API const char *plangate_activity_name(plangate_activity activity);

#endif
