#include "replay/trace.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/nearest.h"
#include "replay/event.h"

#include <math.h>
#include <utlist.h>

#define COUNTERS "used_rows accessed_rows memory_kb cpu_seconds"
#define LONGEST_EXECUTION 1e7 /* seconds */

/* A query or a connection that the trace has opened and not closed. */
struct named {
    UT_hash_handle hh;
    struct played_connection *connection;
    struct played_query *query;
    plangate_time
        executing_since; /* As recorded; PLANGATE_NEVER unless its `complete` is awaited. */
    struct named *owner;
    struct named *queries;
    struct named *prev, *next;
    char id[];
};

struct trace {
    struct player *player;
    const plangate_rules *rules;
    const char *file;
    struct named *connections;
    struct named *queries;
    struct event event;
};

bool is_trace(plangate_text head)
{
    return text_contains(head, "\"event\"") && text_contains(head, "\"time\"");
}

static struct named *find(struct named *table, plangate_text id)
{
    struct named *named;
    HASH_FIND(hh, table, id.data, id.size, named);
    return named;
}

static struct named *enter(struct trace *trace, struct named **table, plangate_text id)
{
    struct named *named = calloc(1, sizeof *named + id.size);
    if (named) {
        memcpy(named->id, id.data, id.size);
        named->executing_since = PLANGATE_NEVER;
        HASH_ADD(hh, *table, id[0], id.size, named);
    }
    if (player_check_memory(trace->player, named && named->hh.tbl))
        return named;
    free(named);
    return NULL;
}

static void forget_query(struct trace *trace, struct named *query)
{
    DL_DELETE(query->owner->queries, query);
    HASH_DEL(trace->queries, query); // NOLINT(clang-analyzer-*): it is in the table
    free(query);
}

static void forget_connection(struct trace *trace, struct named *connection)
{
    struct named *query;
    struct named *next;
    DL_FOREACH_SAFE (connection->queries, query, next)
        forget_query(trace, query);
    HASH_DEL(trace->connections, connection); // NOLINT(clang-analyzer-*): it is in the table
    free(connection);
}

/* `field` is "query", "replaces" or "connection". NULL on failure. */
static struct named *known(struct trace *trace, const char *field)
{
    bool is_connection = field[0] == 'c';
    plangate_text id = event_id(&trace->event, field, true);
    struct named *named = find(is_connection ? trace->connections : trace->queries, id);
    if (!named)
        event_fail(&trace->event,
                   "unknown %s \"%.*s\"\nit needs a %s event before this one, and must not have "
                   "been closed",
                   is_connection ? "connection" : "query", TEXT_ARGS(id),
                   is_connection ? "connect" : "prepare");
    return trace->event.failed ? NULL : named;
}

static struct named *open_connection(struct trace *trace, plangate_text id, plangate_client client)
{
    plangate_error error;
    client.attributes[PLANGATE_FILE] = trace->file;
    struct played_connection *connection = player_connect(trace->player, &client, &error);
    struct named *named = connection ? enter(trace, &trace->connections, id) : NULL;
    if (named)
        named->connection = connection;
    if (!connection)
        event_fail(&trace->event, "%s\n%s", error.message, error.hint);
    return named;
}

static void on_connect(struct trace *trace)
{
    static const char *const fields[] = {"session", "login", "appl", "dsn"};
    struct event *event = &trace->event;
    plangate_client client = trace->player->press->options->client;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *value = event_string(event, fields[i], false);
        client.attributes[i] = value ? value : client.attributes[i];
    }
    const char *service = event_string(event, "service", false);
    client.service = client.service ? client.service : service;
    plangate_text id = event_id(event, "connection", true);
    if (find(trace->connections, id))
        event_fail(event, "connection \"%.*s\" is already open", TEXT_ARGS(id));
    if (!event->failed)
        open_connection(trace, id, client);
}

static void on_disconnect(struct trace *trace)
{
    static const plangate_substate reasons[] = {
        PLANGATE_NDCS_DIALOGUE_TERMINATED, PLANGATE_NDCS_DIALOGUE_BREAK,
        PLANGATE_NDCS_CONNECTION_IDLE, PLANGATE_NDCS_DIALOGUE_INIT, PLANGATE_NDCS_SRVER_STOPPED};
    unsigned reason =
        event_choice(&trace->event, "reason", "normal|break|idle|new_dialogue|server_stopped", 0);
    struct named *connection = known(trace, "connection");
    if (!connection)
        return;
    player_disconnect(trace->player, connection->connection, reasons[reason]);
    forget_connection(trace, connection);
}

static void close_query(struct trace *trace, struct named *query, plangate_substate why)
{
    player_close(trace->player, query->query, why);
    forget_query(trace, query);
}

static plangate_plan *read_plan(struct trace *trace, const char *path)
{
    const char *slash = path[0] == '/' ? NULL : strrchr(trace->file, '/');
    struct buffer full = {0};
    struct buffer text = {0};
    buffer_printf(&full, "%.*s/%s", slash ? (int)(slash - trace->file) : path[0] != '/',
                  slash ? trace->file : ".", path);
    plangate_plan *plan = NULL;
    plangate_error error;
    if (input_read_all(buffer_string(&full), NULL, PLANGATE_MAX_PLAN_BYTES, &text, &error))
        plangate_plan_read_with(text.data, text.size, trace->player->press->options->catalog, &plan,
                                &error);
    if (!plan)
        event_fail(&trace->event, "the plan %s, line %llu: %s\n%s", path,
                   (unsigned long long)error.line, error.message, error.hint);
    buffer_free(&full);
    buffer_free(&text);
    return plan;
}

/* Without a connection of its own, a query uses one for the client on the command line. */
static struct named *connection_for(struct trace *trace)
{
    if (event_id(&trace->event, "connection", false).size)
        return known(trace, "connection");
    struct named *shared = find(trace->connections, NO_TEXT);
    return shared ? shared : open_connection(trace, NO_TEXT, trace->player->press->options->client);
}

static void on_prepare(struct trace *trace)
{
    struct event *event = &trace->event;
    plangate_estimate estimates[PLANGATE_OPERAND_COUNT];
    struct played_query names = {.file = trace->file,
                                 .line = event->line,
                                 .id = event_id(event, "query", true),
                                 .statement = text_of_string(event_string(event, "sql", false))};
    plangate_statement statement = {
        .type = event_choice(event, "type", "select|insert|update|delete|other", PLANGATE_SELECT),
        .unique = event_flag(event, "unique"),
        .estimates = event_estimates(event, estimates) ? estimates : NULL};
    struct named *connection = connection_for(trace);
    struct named *replaced =
        event_id(event, "replaces", false).size ? known(trace, "replaces") : NULL;
    struct named *same = find(trace->queries, names.id);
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
        player_prepare(trace->player, connection->connection, &names, statement);
    struct named *named = query ? enter(trace, &trace->queries, names.id) : NULL;
    if (!query)
        plangate_plan_free(names.owned_plan);
    if (!named)
        return;
    named->query = query;
    named->owner = connection;
    DL_APPEND(connection->queries, named);
}

static void on_close(struct trace *trace)
{
    struct named *query = known(trace, "query");
    if (query)
        close_query(trace, query, PLANGATE_NDCS_CONNECTION_CLOSED);
}

static void on_execute(struct trace *trace)
{
    struct event *event = &trace->event;
    double seconds = event_number(event, "seconds", LONGEST_EXECUTION);
    double rows_returned = event_number(event, "rows_returned", 1e32);
    plangate_counters counters = plangate_unknown_counters();
    event_counters(event, &counters);
    struct named *query = known(trace, "query");
    /* An execution that the replay has stopped needs no `complete`. */
    if (query && query->executing_since != PLANGATE_NEVER && query->query->last)
        event_fail(event, "this query is still executing\ngive its complete event first, or give "
                          "each execute its \"seconds\"");
    struct execution *execution =
        query && !event->failed ? execution_new(trace->player, event->line, 1) : NULL;
    if (!execution)
        return;
    execution->duration = isnan(seconds) ? PLANGATE_NEVER : llround(seconds * PLANGATE_SECOND);
    execution->points[0] = (struct point){execution->duration, counters};
    execution->rows_returned = rows_returned;
    query->executing_since = isnan(seconds) ? trace->player->clock : PLANGATE_NEVER;
    player_execute(trace->player, query->query, execution);
}

/* Returns the query, whose last execution is gone if the replay has stopped it. */
static struct named *take_statistics(struct trace *trace)
{
    struct named *query = known(trace, "query");
    if (query && query->executing_since == PLANGATE_NEVER)
        event_fail(&trace->event, "this query is not executing\nit needs an execute event without "
                                  "\"seconds\" before this one");
    struct execution *execution = query && !trace->event.failed ? query->query->last : NULL;
    plangate_counters counters =
        execution ? execution->points[0].counters : plangate_unknown_counters();
    event_counters(&trace->event, &counters);
    double rows_returned = event_number(&trace->event, "rows_returned", 1e32);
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
    struct named *query = take_statistics(trace);
    if (!query)
        return;
    if (query->query->last)
        player_complete(trace->player, query->query, trace->player->clock - query->executing_since);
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
    add_diagnostic(&trace->player->sheet->diagnostics, trace->file, "warning", refusal);
}

static void command(struct trace *trace,
                    plangate_status (*call)(plangate_query *query, plangate_error *error))
{
    struct named *query = known(trace, "query");
    plangate_error refusal;
    if (query && call(query->query->handle, &refusal) != PLANGATE_OK)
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
    struct named *connection = known(trace, "connection");
    plangate_error refusal;
    if (connection && player_force(trace->player, connection->connection, &refusal) == PLANGATE_OK)
        forget_connection(trace, connection);
    else if (connection)
        warn(trace, &refusal);
}

static void on_remote(struct trace *trace)
{
    bool is_pending = event_flag(&trace->event, "pending");
    struct named *query = known(trace, "query");
    if (query) /* The replay may not have let it run. */
        plangate_query_set_remote_pending(query->query->handle, is_pending);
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
    {"interrupt", "query", on_interrupt},
    {"force", "connection", on_force},
    {"service", "service state immediate", on_service},
};

static const struct handler *handler_for(struct event *event)
{
    const char *name = event_string(event, "event", true);
    for (size_t i = 0; name && i < COUNT_OF(handlers); i++)
        if (text_is(text_of_string(name), handlers[i].name))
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
        sheet_error(player->sheet, trace->file, &event->error);
    if (player->sheet->diagnostics.out.size)
        press_take(player->press, player->sheet);
}

void trace_play(struct player *player, const plangate_rules *rules, const char *file,
                struct input *input)
{
    struct trace trace = {.player = player, .rules = rules, .file = file};
    uint64_t number = 0;
    plangate_text line;
    plangate_status status = PLANGATE_END;
    while (!player->press->broken && (status = input_line(input, &line)) == PLANGATE_OK) {
        if (!number++)
            text_take(&line, "\xEF\xBB\xBF");
        json_keep_values(true);
        if (text_trim(line).size)
            play_line(&trace, line, number);
        json_keep_values(false);
    }
    if (status > PLANGATE_END) {
        input->error.line = number + 1;
        input->error.column = 1;
        sheet_error(player->sheet, file, &input->error);
    }
    struct named *connection;
    struct named *next;
    HASH_ITER (hh, trace.connections, connection, next)
        forget_connection(&trace, connection);
    player_finish(player);
}
