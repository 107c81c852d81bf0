/* Plays recorded queries against the governor, as its host, on a clock of its own.
 *
 * Rules change when things happen. So an execution is recorded by how long it takes, starts when
 * the governor lets it, and makes its statement's later executions, and its closing, wait for
 * it. */
#ifndef CLI_REPLAY_PLAYER_H
#define CLI_REPLAY_PLAYER_H

#include "base/heap.h"
#include "cli/replay/recording.h"
#include "cli/report/outcome.h"
#include "cli/report_writer.h"

enum {
    MAX_PHASES = 12 /* Kept of one execution: the first ones, and the latest. */
};

struct played_connection {
    plangate_connection *handle;
    struct played_query *queries;
    plangate_substate closing; /* Why it is to close once its queries have. */
    struct played_connection *prev, *next;
    char id[];
};

struct played_query {
    struct played_connection *connection;
    plangate_query *handle;
    const char *file;
    uint64_t line;
    plangate_text id;
    plangate_text statement;
    plangate_plan *owned_plan;

    struct execution *first; /* The one in progress, then those that wait for it. */
    struct execution *last;
    bool has_asked;              /* The first has been given to the governor. */
    plangate_time ran;           /* How long it has executed, up to `running_since`. */
    plangate_time running_since; /* PLANGATE_NEVER unless it is executing. */
    bool grew_evenly;
    plangate_substate closing;
    uint32_t segments_cancelled;
    struct phase phases[MAX_PHASES];
    size_t phase_count;
    bool is_silent; /* It has been reported. */

    /* Reported once, by its most serious execution, and not for each. */
    bool merges;
    plangate_record merged;
    plangate_ruling *merged_rulings;

    struct timer timer;
    struct played_query *prev, *next;
    char text[];
};

struct player {
    struct report_writer *writer;
    struct report_batch *batch;
    struct replay_totals *replayed;
    struct listing *listing;
    const plangate_rules *rules;
    plangate_governor *governor;
    bool has_listed; /* It has passed the time that --at names. */
    plangate_time clock;
    plangate_load load;
    struct heap timers;
    size_t query_count;
    struct played_connection *connections;
};

/* Set the first four fields. Running out of memory, here or later, stops the writer. */
bool player_start(struct player *player, const plangate_rules *rules);

/* Plays out what can still happen, reports the queries that are left, and frees everything. */
void player_finish(struct player *player);

/* Plays what happens before `time`, which must not be in the past. */
void player_advance(struct player *player, plangate_time time);

struct played_connection *player_connect(struct player *player, plangate_text id,
                                         const plangate_client *client, plangate_error *error);

/* `query` gives the file, line, id and statement, which are copied, but for the file. */
struct played_query *player_prepare(struct player *player, struct played_connection *connection,
                                    const struct played_query *query, plangate_statement statement);

/* Takes the execution over. */
void player_execute(struct player *player, struct played_query *query, struct execution *execution);

/* Gives the query's last execution, which has no end yet, this one. */
void player_complete(struct player *player, struct played_query *query, plangate_time duration);

/* After these the caller must not use the query, or the connection and its queries. */
void player_close(struct player *player, struct played_query *query, plangate_substate why);
void player_disconnect(struct player *player, struct played_connection *connection,
                       plangate_substate why);

/* As plangate_force. On PLANGATE_OK the connection and its queries are gone. */
plangate_status player_force(struct player *player, struct played_connection *connection,
                             plangate_error *error);

/* The counters of the query's execution in progress, as they stand. */
plangate_counters player_counters(const struct player *player, const struct played_query *query);

/* Passes on whether an allocation succeeded. */
bool player_check_memory(struct player *player, bool succeeded);

#endif
