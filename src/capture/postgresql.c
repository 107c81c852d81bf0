#include "capture/postgresql.h"

#include "engines/postgresql/quoting.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define PREPARED "plangate_statement"

static PGcancel *canceller;

/* The server would notice the closed connection only once the statement has run. */
static void cancel_and_end(int number)
{
    char ignored[256];
    PQcancel(canceller, ignored,
             sizeof ignored); // NOLINT(bugprone-signal-handler,cert-sig30-c): libpq makes it safe
    (void)raise(number);      /* SA_RESETHAND has put the default action back. */
}

static void handle_signals(void (*handler)(int))
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction old;
        struct sigaction action = {.sa_handler = handler, .sa_flags = (int)SA_RESETHAND};
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

static bool is_good(const PGresult *result)
{
    return PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK;
}

PGresult *postgresql_query(struct connection *connection, const char *format, ...)
{
    char *sql;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&sql, format, arguments);
    va_end(arguments);
    PGresult *result = PQexec(connection->server, allocated(size < 0 ? NULL : sql));
    free(sql);
    if (is_good(result))
        return result;
    PQclear(result);
    return NULL;
}

plangate_text postgresql_failure(const struct connection *connection)
{
    plangate_text message = text_of_string(PQerrorMessage(connection->server));
    message = text_take_until(&message, '\n');
    size_t label = text_find_nocase(message, ":  ");
    return label < message.size ? text_drop(message, label + strlen(":  ")) : message;
}

bool postgresql_complain(const struct connection *connection, const char *what)
{
    return complain("cannot %s: %.*s", what, TEXT_ARGS(postgresql_failure(connection)));
}

/* A notice may quote a value. */
static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

static void close_connection(struct connection *connection)
{
    handle_signals(SIG_DFL);
    PQfreeCancel(canceller);
    PQfinish(connection->server); /* It never commits. */
    free(connection);
}

/* libpq's own complaint would quote the text. */
static bool check_syntax(const char *database)
{
    if (!database || !strpbrk(database, "=:"))
        return true;
    PQconninfoOption *parsed = PQconninfoParse(database, NULL);
    bool is_valid = parsed;
    /* In a URL that has lost its host, the password stands where a port would. */
    for (const PQconninfoOption *option = parsed; option && option->keyword; option++)
        if (strcmp(option->keyword, "port") == 0)
            is_valid = !text_skip(text_of_string(option->val), "0123456789, ").size;
    PQconninfoFree(parsed);
    return is_valid ||
           complain("--db is no valid connection string\nlibpq's manual has their syntax");
}

static struct connection *connect_to(const struct options *options)
{
    const struct capture_options *capture = &options->capture;
    const char *const keys[] = {"dbname", "fallback_application_name", "client_encoding", NULL};
    const char *const values[] = {capture->database, "plangate", "UTF8", NULL};
    if (!check_syntax(capture->database))
        return NULL;
    struct connection *connection = allocated(malloc(sizeof *connection));
    *connection =
        (struct connection){allocated(PQconnectdbParams(keys, values, true)), options, false};
    PQsetNoticeProcessor(connection->server, ignore_notice, NULL);
    canceller = PQgetCancel(connection->server);
    handle_signals(cancel_and_end);
    if (PQstatus(connection->server) != CONNECTION_OK)
        complain_of_connection(PQerrorMessage(connection->server), PQpass(connection->server));
    else if (succeeded(postgresql_query(
                 connection,
                 "BEGIN %s; SET LOCAL statement_timeout = '%us'; SET LOCAL lock_timeout = '%us';"
                 "SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off",
                 capture->lists_sizes ? "READ ONLY" : "", capture->timeout_seconds,
                 lock_timeout(capture))) ||
             postgresql_complain(connection, "start a transaction"))
        return connection;
    close_connection(connection);
    return NULL;
}

/* These are about names, and so quote no value. */
static bool is_safe_code(const char *code)
{
    return strstr("42P01 42883 42703 42501 42702 42P18 42P02 57014 55P03", code);
}

static void take_error(const PGresult *result, struct answer *answer)
{
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    plangate_text lines = text_of_string(message ? message : "the server gave no plan");
    buffer_add_text(&answer->error, text_take_until(&lines, '\n'));
    (void)snprintf(answer->code, sizeof answer->code, "%s", code ? code : "08000");
    answer->error_is_safe = !code || is_safe_code(code);
}

/* The extended protocol takes one statement only, so no text can add a COMMIT. */
static void send_statement(struct connection *connection, const char *sql)
{
    PQsendQueryParams(connection->server, sql, 0, NULL, NULL, NULL, NULL, 0);
}

/* Takes the results up to the next sync: rows, or the first error. Returns how many statements
 * succeeded. */
static uint32_t take_results(struct connection *connection, struct answer *answer)
{
    uint32_t count = 0;
    /* NULL ends each statement's results, so two in a row say that no more will come. */
    for (int nulls = 0; nulls < 2;) {
        PGresult *result = PQgetResult(connection->server);
        bool is_sync = PQresultStatus(result) == PGRES_PIPELINE_SYNC;
        nulls = result ? 0 : nulls + 1;
        count += is_good(result);
        if (PQntuples(result)) /* Any earlier ones came from a call of set_config. */
            answer->plan.size = 0;
        for (int row = 0; row < PQntuples(result); row++) {
            buffer_add(&answer->plan, PQgetvalue(result, row, 0));
            buffer_add_char(&answer->plan, '\n');
        }
        if (result && !is_sync && !is_good(result) && !answer->error.size)
            take_error(result, answer);
        PQclear(result);
        if (is_sync)
            break;
    }
    return count;
}

/* A generic plan does not depend on the values that it is executed with, except in the partitions
 * that it shows. Adds its EXECUTE to `text`. */
static void send_prepare(struct connection *connection, struct request request, bool prunes,
                         struct buffer *text)
{
    send_statement(connection, "SET LOCAL plan_cache_mode = force_generic_plan");
    if (!prunes)
        send_statement(connection, "SET LOCAL enable_partition_pruning = off");
    PQsendPrepare(connection->server, PREPARED, request.sql.data, 0, NULL);
    for (uint32_t i = 0; i < request.unbound; i++)
        buffer_add(text, i ? ", NULL" : "EXECUTE " PREPARED "(NULL");
    buffer_add_char(text, ')');
}

/* The server's message quotes the value. */
static void blame_setting(const struct setting *setting, bool masks, struct answer *answer)
{
    struct buffer message = {0};
    buffer_printf(&message, "the SET of %s before it is refused", setting->name);
    if (masks)
        buffer_printf(&message, " with SQLSTATE %s\n--literals keep shows the message",
                      answer->code);
    else
        buffer_printf(&message, ": %s", string_of(&answer->error));
    string_of(&message);
    buffer_free(&answer->error);
    answer->error = message;
    answer->error_is_safe = true;
}

/* All of it goes out at once, so a statement costs one round trip. No text can add an option, as
 * those are already in brackets. */
static void explain_once(struct connection *connection, struct request request, bool prunes,
                         const char *options, struct answer *answer)
{
    PGconn *server = connection->server;
    struct buffer text = {0};
    buffer_printf(&text, "EXPLAIN (SETTINGS%s) ", options);
    PQenterPipelineMode(server);
    for (uint32_t i = 0; i < request.settings.count; i++)
        send_statement(connection, request.settings.items[i].sql);
    if (request.unbound)
        send_prepare(connection, request, prunes, &text);
    else
        buffer_add_text(&text, request.sql);
    send_statement(connection, string_of(&text));
    PQpipelineSync(server);
    send_statement(connection, "ROLLBACK TO statement_start");
    PQpipelineSync(server);
    buffer_free(&text);

    answer->plan.size = 0;
    uint32_t up_to_prepare = request.settings.count + 2 + !prunes;
    uint32_t done = take_results(connection, answer);
    bool is_prepared = done >= up_to_prepare && request.unbound;
    if (done < request.settings.count)
        blame_setting(&request.settings.items[done], request.masks, answer);
    answer->is_fatal =
        !take_results(connection, answer) || !PQexitPipelineMode(server) ||
        (is_prepared && !succeeded(postgresql_query(connection, "DEALLOCATE " PREPARED)));
    if (answer->is_fatal && !answer->error.size)
        take_error(NULL, answer);
}

static void explain(struct connection *connection, struct request request, struct answer *answer)
{
    bool analyzes = connection->options->capture.analyzes;
    /* Planning calls immutable functions, and one may be that in name only. */
    if (!connection->is_explaining)
        PQclear(postgresql_query(connection, "%s SAVEPOINT statement_start",
                                 analyzes ? "" : "SET LOCAL transaction_read_only = on;"));
    connection->is_explaining = true;
    explain_once(connection, request, true, analyzes ? ", ANALYZE, BUFFERS" : "", answer);
    if (analyzes || answer->error.size)
        return;
    bool prunes =
        !request.unbound || !text_contains_nocase(buffer_text(&answer->plan), "Subplans Removed:");
    if (!prunes) {
        explain_once(connection, request, prunes, "", answer);
        answer->warning = "without sample values, it is planned for all partitions\n"
                          "give them in a comment: -- params: 42, '2027-01-01'";
    }
    /* VERBOSE lists every column at every node, which would bury the changes that a baseline is
     * reviewed for. So it is asked for only where the gate cannot decide without it. */
    if (!answer->error.size && remedy_mentions(&answer->plan, "VERBOSE"))
        explain_once(connection, request, prunes, ", VERBOSE", answer);
}

/* A name with a dot is an extension's, or one that a policy may read. None of these can lift a
 * time-out, or let the transaction write. */
static const char *const planner_settings[] = {"search_path",
                                               "role",
                                               "authorization",
                                               "row_security",
                                               "enable_*",
                                               "*_cost",
                                               "*_mem",
                                               "*_multiplier",
                                               "*parallel*",
                                               "*_collapse_limit",
                                               "effective_cache_size",
                                               "geqo*",
                                               "constraint_exclusion",
                                               "*.*",
                                               NULL};

const struct driver postgresql_driver = {
    .sql = POSTGRESQL_QUOTING,
    .has_generic_plans = true,
    .planner_settings = planner_settings,
    .connect = connect_to,
    .list_tables = postgresql_list_tables,
    .impose_sizes = postgresql_impose_sizes,
    .explain = explain,
    .mask_plan = postgresql_mask_plan,
    .close = close_connection,
};
