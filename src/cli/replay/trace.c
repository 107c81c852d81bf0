#include "cli/replay/trace.h"

#include "base/error.h"
#include "base/nearest.h"
#include "cli/replay/event.h"
#include "cli/replay/open_handles.h"

#include <math.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define COUNTERS "used_rows accessed_rows memory_kb cpu_seconds"
#define LONGEST_EXECUTION 1e7 /* seconds */

struct trace {
    struct player *player;
    const plangate_rules *rules;
    const char *file;
    struct open_handles handles;
    struct event event;
};

/* A log can hold both words too, as quoted names in a statement. */
bool is_trace(plangate_text head)
{
    text_take_nocase(&head, BYTE_ORDER_MARK);
    while (head.size) {
        plangate_text line = text_trim_start(text_take_until(&head, '\n'));
        if (text_starts_nocase(line, "{") && text_contains_nocase(line, "\"event\"") &&
            text_contains_nocase(line, "\"time\""))
            return true;
    }
    return false;
}

static void fail_unknown(struct trace *trace, const char *what, plangate_text id,
                         const char *opener)
{
    event_fail(
        &trace->event,
        "unknown %s \"%.*s\"\nit needs a %s event before this one, and must not have been closed",
        what, TEXT_ARGS(id), opener);
}

/* These two return NULL once the event has failed, for whatever reason. */
static struct open_connection *named_connection(struct trace *trace)
{
    plangate_text id = event_id(&trace->event, "connection", true);
    struct open_connection *connection = handles_connection(&trace->handles, id);
    if (!connection)
        fail_unknown(trace, "connection", id, "connect");
    return trace->event.failed ? NULL : connection;
}

static struct open_query *named_query(struct trace *trace, const char *field)
{
    plangate_text id = event_id(&trace->event, field, true);
    struct open_query *query = handles_query(&trace->handles, id);
    if (!query)
        fail_unknown(trace, "query", id, "prepare");
    return trace->event.failed ? NULL : query;
}

static struct open_connection *connect_client(struct trace *trace, plangate_text id,
                                              plangate_client client)
{
    plangate_error error;
    client.attributes[PLANGATE_FILE] = trace->file;
    struct played_connection *played = player_connect(trace->player, id, &client, &error);
    if (!played) {
        event_fail(&trace->event, "%s\n%s", error.message, error.hint);
        return NULL;
    }
    struct open_connection *connection = handles_add_connection(&trace->handles, id, played);
    player_check_memory(trace->player, connection);
    return connection;
}

static void on_connect(struct trace *trace)
{
    static const char *const fields[] = {"session", "login", "appl", "dsn"};
    struct event *event = &trace->event;
    plangate_client client = trace->player->writer->options->client;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *value = event_string(event, fields[i], false);
        client.attributes[i] = value ? value : client.attributes[i];
    }
    const char *service = event_string(event, "service", false);
    client.service = client.service ? client.service : service;
    plangate_text id = event_id(event, "connection", true);
    if (handles_connection(&trace->handles, id))
        event_fail(event, "connection \"%.*s\" is already open", TEXT_ARGS(id));
    if (!event->failed)
        connect_client(trace, id, client);
}

static void on_disconnect(struct trace *trace)
{
    static const plangate_substate reasons[] = {
        PLANGATE_NDCS_DIALOGUE_TERMINATED, PLANGATE_NDCS_DIALOGUE_BREAK,
        PLANGATE_NDCS_CONNECTION_IDLE, PLANGATE_NDCS_DIALOGUE_INIT, PLANGATE_NDCS_SRVER_STOPPED};
    unsigned reason =
        event_choice(&trace->event, "reason", "normal|break|idle|new_dialogue|server_stopped", 0);
    struct open_connection *connection = named_connection(trace);
    if (!connection)
        return;
    player_disconnect(trace->player, connection->played, reasons[reason]);
    handles_drop_connection(&trace->handles, connection);
}

static void close_query(struct trace *trace, struct open_query *query, plangate_substate why)
{
    player_close(trace->player, query->played, why);
    handles_drop_query(&trace->handles, query);
}

static plangate_plan *read_plan(struct trace *trace, const char *path)
{
    const char *slash = strrchr(trace->file, '/');
    struct buffer full = {0};
    struct buffer text = {0};
    if (path[0] != '/') /* "./" keeps a plan called "-" from being standard input. */
        buffer_add_text(&full, slash ? text_between(trace->file, slash + 1) : TEXT("./"));
    buffer_add(&full, path);
    plangate_plan *plan = NULL;
    plangate_error error;
    if (input_read_all(buffer_string(&full), NULL, PLANGATE_MAX_PLAN_BYTES, &text, &error))
        plangate_plan_read_with(text.data, text.size, trace->player->writer->options->catalog,
                                &plan, &error);
    if (!plan)
        event_fail(&trace->event, "the plan %s, line %llu: %s\n%s", path,
                   (unsigned long long)error.line, error.message, error.hint);
    buffer_free(&full);
    buffer_free(&text);
    return plan;
}

/* Without a connection of its own, a query uses one for the client on the command line. */
static struct open_connection *connection_for(struct trace *trace)
{
    if (event_id(&trace->event, "connection", false).size)
        return named_connection(trace);
    struct open_connection *shared = handles_connection(&trace->handles, NO_TEXT);
    return shared ? shared : connect_client(trace, NO_TEXT, trace->player->writer->options->client);
}

static void on_prepare(struct trace *trace)
{
    struct event *event = &trace->event;
    plangate_estimates estimates;
    struct played_query names = {.file = trace->file,
                                 .line = event->line,
                                 .id = event_id(event, "query", true),
                                 .statement = text_of_string(event_string(event, "sql", false))};
    plangate_statement statement = {
        .type = event_choice(event, "type", "select|insert|update|delete|other", PLANGATE_SELECT),
        .unique = event_flag(event, "unique"),
        .given = event_estimates(event, &estimates) ? &estimates : NULL};
    struct open_connection *connection = connection_for(trace);
    struct open_query *replaced =
        event_id(event, "replaces", false).size ? named_query(trace, "replaces") : NULL;
    struct open_query *same = handles_query(&trace->handles, names.id);
    if (same && same != replaced)
        event_fail(event,
                   "query \"%.*s\" is already prepared\nclose it first, or name it in \"replaces\"",
                   TEXT_ARGS(names.id));
    const char *path = event_string(event, "plan", false);
    statement.plan = names.owned_plan = path && !event->failed ? read_plan(trace, path) : NULL;
    if (event->failed || !connection)
        return;
    if (replaced)
        close_query(trace, replaced, PLANGATE_NDCS_QUERY_PREPARE);
    struct played_query *query =
        player_prepare(trace->player, connection->played, &names, statement);
    if (query)
        player_check_memory(trace->player,
                            handles_add_query(&trace->handles, connection, names.id, query));
    else
        plangate_plan_free(names.owned_plan);
}

static void on_close(struct trace *trace)
{
    struct open_query *query = named_query(trace, "query");
    if (query)
        close_query(trace, query, PLANGATE_NDCS_CONNECTION_CLOSED);
}

static void on_execute(struct trace *trace)
{
    struct event *event = &trace->event;
    double seconds = event_number(event, "seconds", LONGEST_EXECUTION);
    double rows_returned = event_number(event, "rows_returned", LARGEST_COUNTER);
    plangate_counters counters = plangate_unknown_counters();
    event_counters(event, &counters);
    struct open_query *query = named_query(trace, "query");
    /* An execution that the replay has stopped needs no `complete`. */
    if (query && query->executing_since != PLANGATE_NEVER && query->played->last)
        event_fail(event, "this query is still executing\ngive its complete event first, or give "
                          "each execute its \"seconds\"");
    if (!query || event->failed)
        return;
    struct execution *execution = execution_new(event->line, 1);
    if (!player_check_memory(trace->player, execution))
        return;
    execution->duration = isnan(seconds) ? PLANGATE_NEVER : llround(seconds * PLANGATE_SECOND);
    execution->points[0] = (struct point){execution->duration, counters};
    execution->rows_returned = rows_returned;
    query->executing_since = isnan(seconds) ? trace->player->clock : PLANGATE_NEVER;
    player_execute(trace->player, query->played, execution);
}

/* Returns the query, whose last execution is gone if the replay has stopped it. */
static struct open_query *take_statistics(struct trace *trace)
{
    struct open_query *query = named_query(trace, "query");
    if (query && query->executing_since == PLANGATE_NEVER)
        event_fail(&trace->event, "this query is not executing\nit needs an execute event without "
                                  "\"seconds\" before this one");
    struct execution *execution = query && !trace->event.failed ? query->played->last : NULL;
    plangate_counters counters =
        execution ? execution->points[0].counters : plangate_unknown_counters();
    event_counters(&trace->event, &counters);
    double rows_returned = event_number(&trace->event, "rows_returned", LARGEST_COUNTER);
    if (execution && !trace->event.failed) {
        execution->points[0].counters = counters;
        execution->rows_returned = isnan(rows_returned) ? execution->rows_returned : rows_returned;
    }
    return trace->event.failed ? NULL : query;
}

static void on_statistics(struct trace *trace)
{
    take_statistics(trace);
}

static void on_complete(struct trace *trace)
{
    struct open_query *query = take_statistics(trace);
    if (!query)
        return;
    if (query->played->last)
        player_complete(trace->player, query->played,
                        trace->player->clock - query->executing_since);
    query->executing_since = PLANGATE_NEVER;
}

static void on_load(struct trace *trace)
{
    struct player *player = trace->player;
    double cpu = event_number(&trace->event, "cpu", 100);
    double memory = event_number(&trace->event, "memory", 100);
    if (trace->event.failed)
        return;
    player->load.cpu_busy = isnan(cpu) ? player->load.cpu_busy : cpu;
    player->load.memory_used = isnan(memory) ? player->load.memory_used : memory;
    plangate_governor_tick(player->governor);
}

/* Under other rules the query may be in another state than it was, so a refusal is no error. */
static void warn(struct trace *trace, plangate_error *refusal)
{
    refusal->line = trace->event.line;
    refusal->column = 1;
    add_diagnostic(&trace->player->batch->diagnostics, trace->file, "warning", refusal);
}

static void command(struct trace *trace,
                    plangate_status (*call)(plangate_query *query, plangate_error *error))
{
    struct open_query *query = named_query(trace, "query");
    plangate_error refusal;
    if (query && call(query->played->handle, &refusal) != PLANGATE_OK)
        warn(trace, &refusal);
}

static void on_hold(struct trace *trace)
{
    command(trace, plangate_query_hold);
}

static void on_release(struct trace *trace)
{
    command(trace, plangate_query_release);
}

static void on_cancel(struct trace *trace)
{
    command(trace, plangate_query_cancel);
}

static void on_interrupt(struct trace *trace)
{
    command(trace, plangate_query_interrupt);
}

static void on_force(struct trace *trace)
{
    struct open_connection *connection = named_connection(trace);
    plangate_error refusal;
    if (connection && player_force(trace->player, connection->played, &refusal) == PLANGATE_OK)
        handles_drop_connection(&trace->handles, connection);
    else if (connection)
        warn(trace, &refusal);
}

static void on_remote(struct trace *trace)
{
    bool is_pending = event_flag(&trace->event, "pending");
    struct open_query *query = named_query(trace, "query");
    if (query) /* The replay may not have let it run. */
        plangate_query_set_remote_pending(query->played->handle, is_pending);
}

static void on_passthru(struct trace *trace)
{
    const char *server = event_string(&trace->event, "server", false);
    const char *type = event_string(&trace->event, "server_type", false);
    struct open_connection *connection = connection_for(trace);
    if (!connection || trace->event.failed)
        return;
    plangate_cancelling cancelling = plangate_server_cancelling(
        trace->player->writer->options->catalog, text_of_string(server), text_of_string(type));
    player_check_memory(trace->player,
                        plangate_connection_set_passthru(connection->played->handle, server,
                                                         cancelling) == PLANGATE_OK);
}

static void on_service(struct trace *trace)
{
    static const plangate_service_state states[] = {PLANGATE_SERVICE_ACTIVE, PLANGATE_SERVICE_HOLD,
                                                    PLANGATE_SERVICE_STOPPED};
    struct event *event = &trace->event;
    const char *name = event_string(event, "service", false);
    const plangate_service *service = name ? plangate_rules_service(trace->rules, name) : NULL;
    event_string(event, "state", true);
    unsigned state = event_choice(event, "state", "active|hold|stopped", 0);
    bool immediate = event_flag(event, "immediate");
    if (name && !service)
        event_fail(event, "the script has no service %s", name);
    if (!event->failed)
        plangate_governor_set_state(trace->player->governor, service, states[state], immediate);
}

static const struct handler {
    const char *name;
    const char *fields;
    void (*handle)(struct trace *trace);
} handlers[] = {
    {"execute", "query seconds rows_returned " COUNTERS, on_execute},
    {"statistics", "query rows_returned " COUNTERS, on_statistics},
    {"complete", "query rows_returned " COUNTERS, on_complete},
    {"prepare", "query connection type unique sql estimates plan replaces", on_prepare},
    {"close", "query", on_close},
    {"connect", "connection session login appl dsn service", on_connect},
    {"disconnect", "connection reason", on_disconnect},
    {"load", "cpu memory", on_load},
    {"hold", "query", on_hold},
    {"release", "query", on_release},
    {"cancel", "query", on_cancel},
    {"remote", "query pending", on_remote},
    {"passthru", "connection server server_type", on_passthru},
    {"interrupt", "query", on_interrupt},
    {"force", "connection", on_force},
    {"service", "service state immediate", on_service},
};

static const struct handler *handler_for(struct event *event)
{
    const char *name = event_string(event, "event", true);
    for (size_t i = 0; name && i < COUNT_OF(handlers); i++)
        if (text_is_nocase(text_of_string(name), handlers[i].name))
            return &handlers[i];
    struct nearest nearest = nearest_to(text_of_string(name));
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        nearest_offer(&nearest, handlers[i].name);
    event_fail(event, "unknown event \"%.*s\"\n%s%s", TEXT_ARGS(nearest.typed),
               nearest.word ? "did you mean " : "docs/replay.md lists the events",
               nearest.word ? nearest.word : "");
    return NULL;
}

static void play_line(struct trace *trace, plangate_text text, uint64_t line)
{
    struct event *event = &trace->event;
    struct player *player = trace->player;
    const struct handler *handler = event_parse(event, text, line) ? handler_for(event) : NULL;
    plangate_time time =
        handler && event_check_fields(event, handler->fields) ? event_time(event) : 0;
    if (!event->failed && time < player->clock)
        event_fail(event, "time runs backwards: this event is older than the one before it\nsort "
                          "the trace by time");
    if (handler && !event->failed) {
        player_advance(player, time);
        handler->handle(trace);
    }
    if (event->failed)
        batch_error(player->batch, trace->file, &event->error);
    if (player->batch->diagnostics.out.size)
        writer_take(player->writer, player->batch);
}

void trace_play(struct player *player, const plangate_rules *rules, const char *file,
                struct input *input)
{
    struct trace trace = {.player = player, .rules = rules, .file = file};
    uint64_t number = 0;
    plangate_text line;
    plangate_status status = PLANGATE_END;
    while (!player->writer->broken && (status = input_line(input, &line)) == PLANGATE_OK) {
        if (!number++)
            text_take_nocase(&line, BYTE_ORDER_MARK);
        if (text_trim(line).size)
            play_line(&trace, line, number);
        event_free(&trace.event);
    }
    if (status > PLANGATE_END) {
        input->error.line = number + 1;
        input->error.column = 1;
        batch_error(player->batch, file, &input->error);
    }
    handles_free(&trace.handles);
    player_finish(player);
}
