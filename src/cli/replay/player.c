#include "cli/replay/player.h"

#include "cli/replay/listing.h"
#include "cli/replay/outcomes.h"

#include <math.h>
#include <stdlib.h>
#include <utlist.h>

bool player_check_memory(struct player *player, bool succeeded)
{
    if (!succeeded)
        writer_no_memory(player->writer);
    return succeeded;
}

static plangate_time time_executed(const struct played_query *query, plangate_time now)
{
    return query->ran + (query->running_since == PLANGATE_NEVER ? 0 : now - query->running_since);
}

static plangate_counters counters_of(const struct played_query *query, plangate_time now)
{
    return execution_counters(query->first, time_executed(query, now));
}

plangate_counters player_counters(const struct player *player, const struct played_query *query)
{
    return counters_of(query, player->clock);
}

static plangate_time host_now(void *player)
{
    return ((const struct player *)player)->clock;
}

static plangate_load host_load(void *player)
{
    return ((const struct player *)player)->load;
}

static plangate_cancel_reply host_cancel(void *player, const plangate_cancellation *request)
{
    (void)player;
    ((struct played_query *)request->query->user)->segments_cancelled += request->segment != NULL;
    return PLANGATE_CANCEL_DONE;
}

static void host_sample(void *player, const plangate_record *record, plangate_time time,
                        plangate_counters *counters)
{
    (void)player;
    *counters = counters_of(record->user, time);
}

/* A callback may not call the governor, so the query is looked at straight afterwards. */
static void host_changed(void *context, const plangate_record *record)
{
    struct player *player = context;
    struct played_query *query = record->user;
    outcome_track(query, record, player->clock);
    if (record->is_final) {
        outcome_note(player, query, record);
        query->phase_count = 0;
    }
    heap_schedule(&player->timers, &query->timer, player->clock);
}

static void host_totals(void *player, const plangate_record *record)
{
    (void)record;
    ((struct player *)player)->replayed->totals_sent++;
}

bool player_start(struct player *player, const plangate_rules *rules)
{
    /* These queries did run, so one that cannot be judged runs here too, marked undecided. */
    plangate_host host = {.context = player,
                          .now = host_now,
                          .cancel = host_cancel,
                          .load = host_load,
                          .changed = host_changed,
                          .sample = host_sample,
                          .totals = host_totals,
                          .admit_undecided = true,
                          .trust_bounds = player->writer->options->gate.trust_bounds,
                          .check_interval = player->writer->options->check_interval};
    player->rules = rules;
    player->governor = plangate_governor_new(rules, &host);
    return player_check_memory(player, player->governor);
}

static void drop_first_execution(struct played_query *query)
{
    struct execution *execution = query->first;
    query->first = execution->next;
    query->last = query->first ? query->last : NULL;
    query->has_asked = false;
    free(execution);
}

static void end_connection_if_done(struct player *player, struct played_connection *connection)
{
    if (!connection->closing || connection->queries)
        return;
    plangate_disconnect(connection->handle, connection->closing);
    DL_DELETE(player->connections, connection);
    free(connection);
}

static void free_query(struct player *player, struct played_query *query)
{
    plangate_substate why = query->closing ? query->closing : PLANGATE_NDCS_CONNECTION_CLOSED;
    if (plangate_query_close(query->handle, why) != PLANGATE_OK) {
        /* It is stuck at a remote source, and no later event can name it. */
        outcome_note(player, query, plangate_query_record(query->handle));
        query->is_silent = true;
        plangate_query_set_remote_pending(query->handle, false);
        plangate_query_close(query->handle, why);
    }
    outcome_conclude(player, query);
    heap_schedule(&player->timers, &query->timer, PLANGATE_NEVER);
    while (query->first)
        drop_first_execution(query);
    DL_DELETE(query->connection->queries, query);
    player->query_count--;
    plangate_plan_free(query->owned_plan);
    free(query);
}

/* Reports a query as it stands where the record of it ends. */
static void abandon(struct player *player, struct played_query *query)
{
    if (query->first && query->has_asked) {
        plangate_counters counters = counters_of(query, player->clock);
        plangate_query_update(query->handle, &counters);
        outcome_note(player, query, plangate_query_record(query->handle));
        query->is_silent = true;
    }
    free_query(player, query);
}

static void finish_execution(struct player *player, struct played_query *query)
{
    plangate_counters counters = counters_of(query, player->clock);
    double returned = query->first->rows_returned;
    if (!isnan(returned)) {
        uint64_t rows = (uint64_t)fmin(returned, 1e18);
        rows -= plangate_query_fetch(query->handle, rows);
        plangate_query_fetch(query->handle, rows); /* Only a fetch past the limit is refused. */
    }
    plangate_query_complete(query->handle, &counters);
}

/* Brings the query's executions in line with its state. Returns when its next one ends. */
static plangate_time step(struct player *player, struct played_query *query)
{
    const plangate_record *record = plangate_query_record(query->handle);
    while (query->first) {
        if (!query->has_asked) {
            query->has_asked = true;
            query->ran = query->segments_cancelled = 0;
            query->running_since = PLANGATE_NEVER;
            query->line = query->first->line;
            plangate_query_execute(query->handle);
        }
        query->ran = time_executed(query, player->clock);
        bool runs = record->in_progress && record->state == PLANGATE_EXECUTING;
        query->running_since = runs ? player->clock : PLANGATE_NEVER;
        plangate_time duration = query->first->duration;
        if (!record->in_progress)
            drop_first_execution(query);
        else if (!runs || duration == PLANGATE_NEVER)
            return PLANGATE_NEVER;
        else if (query->ran < duration || query->first->is_cut_off)
            return player->clock + duration - query->ran;
        else
            finish_execution(player, query);
    }
    return PLANGATE_NEVER;
}

static void look_at(struct player *player, struct played_query *query)
{
    struct played_connection *connection = query->connection;
    plangate_time due = step(player, query);
    heap_schedule(&player->timers, &query->timer, due);
    if (due <= player->clock)
        abandon(player, query);
    else if (query->closing && !query->first)
        free_query(player, query);
    end_connection_if_done(player, connection);
}

static plangate_text copy_to(char *room, plangate_text text)
{
    return (plangate_text){text.size ? memcpy(room, text.data, text.size) : room, text.size};
}

static void play_until(struct player *player, plangate_time time)
{
    /* At any one instant, executions end first, then events happen, then deadlines pass. */
    for (;;) {
        if (heap_next_due(&player->timers) <= player->clock) {
            look_at(player, OWNER_OF(heap_first(&player->timers), struct played_query, timer));
            continue;
        }
        if (player->clock >= time)
            return;
        plangate_time next = plangate_governor_tick(player->governor);
        next = heap_next_due(&player->timers) < next ? heap_next_due(&player->timers) : next;
        if (next == PLANGATE_NEVER && time == PLANGATE_NEVER)
            return;
        player->clock = next < time ? next : time;
    }
}

void player_advance(struct player *player, plangate_time time)
{
    plangate_time listing_time = player->writer->options->listing_time;
    /* The listing comes after all that happens at its instant. */
    if (!player->has_listed && listing_time < time) {
        player->has_listed = true;
        play_until(player, listing_time);
        plangate_governor_tick(player->governor);
        play_until(player, listing_time);
        list_activity(player);
    }
    play_until(player, time);
}

struct played_connection *player_connect(struct player *player, plangate_text id,
                                         const plangate_client *client, plangate_error *error)
{
    /* The governor would take the default service, where a replay would pass without any rule. */
    plangate_route route;
    if (plangate_rules_route(player->rules, client, PLANGATE_RULE_EXEC, &route, error) !=
        PLANGATE_OK)
        return NULL;
    plangate_client own = *client;
    struct played_connection *connection = own.user = calloc(1, sizeof *connection + id.size + 1);
    if (!connection ||
        plangate_connect(player->governor, &own, &connection->handle, error) != PLANGATE_OK) {
        free(connection);
        player_check_memory(player, false);
        *error = (plangate_error){.message = "out of memory"};
        return NULL;
    }
    copy_to(connection->id, id);
    DL_APPEND(player->connections, connection);
    return connection;
}

struct played_query *player_prepare(struct player *player, struct played_connection *connection,
                                    const struct played_query *query, plangate_statement statement)
{
    struct played_query *made = statement.user =
        malloc(sizeof *made + query->id.size + query->statement.size);
    plangate_query *handle = made && heap_reserve(&player->timers, player->query_count + 1)
                                 ? plangate_prepare(connection->handle, &statement)
                                 : NULL;
    if (!player_check_memory(player, handle)) {
        free(made);
        return NULL;
    }
    *made = *query;
    made->connection = connection;
    made->handle = handle;
    made->id = copy_to(made->text, query->id);
    made->statement = copy_to(made->text + query->id.size, query->statement);
    DL_APPEND(connection->queries, made);
    player->query_count++;
    return made;
}

void player_execute(struct player *player, struct played_query *query, struct execution *execution)
{
    *(query->first ? &query->last->next : &query->first) = execution;
    query->last = execution;
    query->grew_evenly |= execution->duration != PLANGATE_NEVER;
    look_at(player, query);
}

void player_complete(struct player *player, struct played_query *query, plangate_time duration)
{
    struct execution *execution = query->last;
    if (execution == query->first && query->running_since != PLANGATE_NEVER)
        duration = time_executed(query, player->clock);
    else
        query->grew_evenly = true;
    execution->duration = execution->points[execution->point_count - 1].offset = duration;
    look_at(player, query);
}

static bool has_open_end(const struct played_query *query)
{
    return query->last && query->last->duration == PLANGATE_NEVER;
}

void player_close(struct player *player, struct played_query *query, plangate_substate why)
{
    query->closing = why;
    /* Nothing can end an execution whose end was not recorded before its statement was closed. */
    if (why == PLANGATE_NDCS_DIALOGUE_BREAK || has_open_end(query))
        free_query(player, query);
    else
        look_at(player, query);
}

void player_disconnect(struct player *player, struct played_connection *connection,
                       plangate_substate why)
{
    struct played_query *query;
    struct played_query *next;
    DL_FOREACH_SAFE (connection->queries, query, next)
        if (!query->closing || why == PLANGATE_NDCS_DIALOGUE_BREAK)
            player_close(player, query, why);
    connection->closing = why;
    end_connection_if_done(player, connection);
}

plangate_status player_force(struct player *player, struct played_connection *connection,
                             plangate_error *error)
{
    plangate_status status = plangate_force(connection->handle, error);
    if (status != PLANGATE_OK)
        return status;
    player_disconnect(player, connection, PLANGATE_NDCS_DIALOGUE_BREAK);
    return PLANGATE_OK;
}

/* An execution whose end was not recorded is followed as far as it has come, and no further. */
static void cut_off(struct player *player, struct played_query *query)
{
    if (!has_open_end(query))
        return;
    query->last->is_cut_off = true;
    player_complete(player, query, 0);
}

static void for_each_query(struct player *player,
                           void (*visit)(struct player *player, struct played_query *query))
{
    struct played_connection *connection;
    DL_FOREACH (player->connections, connection) {
        struct played_query *query;
        struct played_query *next;
        DL_FOREACH_SAFE (connection->queries, query, next)
            visit(player, query);
    }
}

void player_finish(struct player *player)
{
    if (!player->governor)
        return;
    player_advance(player, player->clock);
    plangate_governor_tick(player->governor);
    player_advance(player, player->clock);
    for_each_query(player, cut_off);
    player_advance(player, PLANGATE_NEVER);
    for_each_query(player, abandon);
    struct played_connection *connection;
    struct played_connection *next;
    DL_FOREACH_SAFE (player->connections, connection, next)
        free(connection);
    plangate_governor_free(player->governor);
    heap_free(&player->timers);
}
