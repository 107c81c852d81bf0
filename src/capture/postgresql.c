#include "capture/postgresql.h"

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
    PQconninfoFree(parsed);
    return parsed ||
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

/* Takes the result's rows or its error, and clears it. Returns whether it was no error. */
static bool take_result(struct connection *connection, PGresult *result, struct answer *answer)
{
    bool is_fine = is_good(result);
    for (int row = 0; is_fine && row < PQntuples(result); row++)
        buffer_printf(&answer->plan, "%s\n", PQgetvalue(result, row, 0));
    if (!is_fine) {
        const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
        buffer_add_text(&answer->error, postgresql_failure(connection));
        buffer_add(&answer->error, answer->error.size ? "" : "the server gave no plan");
        (void)snprintf(answer->code, sizeof answer->code, "%s", code ? code : "08000");
        answer->error_is_safe = !code || is_safe_code(code);
    }
    PQclear(result);
    return is_fine;
}

/* The extended protocol takes one statement only, so no text can add a COMMIT. Nor can it add an
 * option, as those are already in brackets. */
static bool ask_for_plan(struct connection *connection, const char *options, plangate_text sql,
                         struct answer *answer)
{
    struct buffer text = {0};
    buffer_printf(&text, "EXPLAIN (SETTINGS%s) %.*s", options, TEXT_ARGS(sql));
    answer->plan.size = 0;
    PGresult *result =
        PQexecParams(connection->server, string_of(&text), 0, NULL, NULL, NULL, NULL, 0);
    buffer_free(&text);
    return take_result(connection, result, answer);
}

static bool needs_verbose(plangate_text text)
{
    plangate_plan *plan;
    plangate_error error;
    bool is_needed = plangate_plan_read(text.data, text.size, &plan, &error) == PLANGATE_OK &&
                     strstr(plangate_plan_remedy(plan, PLANGATE_EST_PEAK_ROWS), "VERBOSE");
    plangate_plan_free(plan);
    return is_needed;
}

/* VERBOSE lists every column at every node, which would bury the changes that a baseline is
 * reviewed for. So it is asked for only where the gate cannot decide without it. */
static void run_explain(struct connection *connection, plangate_text sql, struct answer *answer)
{
    if (connection->options->capture.analyzes)
        ask_for_plan(connection, ", ANALYZE, BUFFERS", sql, answer);
    else if (ask_for_plan(connection, "", sql, answer) && needs_verbose(buffer_text(&answer->plan)))
        ask_for_plan(connection, ", VERBOSE", sql, answer);
}

/* Returns whether a statement was prepared. A generic plan does not depend on the values that it is
 * executed with, except in the partitions that it shows. */
static bool explain_generic(struct connection *connection, struct request request, bool prunes,
                            struct answer *answer)
{
    struct buffer text = {0};
    buffer_add_text(&text, request.sql);
    PQclear(postgresql_query(connection, "SET LOCAL plan_cache_mode = force_generic_plan%s",
                             prunes ? "" : "; SET LOCAL enable_partition_pruning = off"));
    bool is_prepared = take_result(
        connection, PQprepare(connection->server, PREPARED, string_of(&text), 0, NULL), answer);
    text.size = 0;
    for (uint32_t i = 0; i < request.unbound; i++)
        buffer_add(&text, i ? ", NULL" : "EXECUTE " PREPARED "(NULL");
    buffer_add_char(&text, ')');
    if (is_prepared)
        run_explain(connection, text_of_string(string_of(&text)), answer);
    buffer_free(&text);
    return is_prepared;
}

static void explain_once(struct connection *connection, struct request request, bool prunes,
                         struct answer *answer)
{
    bool is_prepared = false;
    answer->plan.size = 0;
    if (request.unbound)
        is_prepared = explain_generic(connection, request, prunes, answer);
    else
        run_explain(connection, request.sql, answer);
    answer->is_fatal = !succeeded(postgresql_query(connection, "ROLLBACK TO statement_start%s",
                                                   is_prepared ? "; DEALLOCATE " PREPARED : ""));
}

static void explain(struct connection *connection, struct request request, struct answer *answer)
{
    /* Planning calls immutable functions, and one may be that in name only. */
    if (!connection->is_explaining)
        PQclear(postgresql_query(
            connection, "%s SAVEPOINT statement_start",
            connection->options->capture.analyzes ? "" : "SET LOCAL transaction_read_only = on;"));
    connection->is_explaining = true;
    explain_once(connection, request, true, answer);
    if (request.unbound && text_contains_nocase(buffer_text(&answer->plan), "Subplans Removed:")) {
        explain_once(connection, request, false, answer);
        answer->warning = "without sample values, it is planned for all partitions\n"
                          "give them in a comment: -- params: 42, '2027-01-01'";
    }
}

const struct driver postgresql_driver = {
    .sql = {.nests_comments = true, .has_dollar_quotes = true, .has_escape_strings = true},
    .has_generic_plans = true,
    .connect = connect_to,
    .list_tables = postgresql_list_tables,
    .impose_sizes = postgresql_impose_sizes,
    .explain = explain,
    .mask_plan = postgresql_mask_plan,
    .close = close_connection,
};
