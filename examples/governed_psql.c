/* Runs statements on PostgreSQL under a WMS script, one after another on one connection. Each is
 * explained, judged, and run if it is admitted; a time-out or an execution rule cancels it.
 *
 *     cc governed_psql.c -o governed_psql $(pkg-config --cflags --libs plangate libpq)
 *     PGDATABASE=shop ./governed_psql RULES STATEMENT...
 *
 * It exits with 1 if a statement was stopped, and with 2 on an error. */
#include <libpq-fe.h>
#include <plangate.h>

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* WMS counts in minutes. A test that will not wait so long builds with a faster clock. */
#ifndef CLOCK_SPEED
#define CLOCK_SPEED 1
#endif

enum status {
    RAN,
    STOPPED,
    FAILED,
};

struct client {
    PGconn *server;
    plangate_governor *governor;
    plangate_connection *connection;
};

static plangate_time now(void *context)
{
    (void)context;
    struct timespec time;
    struct tm local;
    clock_gettime(CLOCK_REALTIME, &time);
    localtime_r(&time.tv_sec, &local);
    return ((time.tv_sec + local.tm_gmtoff) * PLANGATE_SECOND + time.tv_nsec / 1000) * CLOCK_SPEED;
}

/* The request travels on a connection of its own; the statement's result says when it has ended. */
static plangate_cancel_reply cancel(void *context, const plangate_cancellation *request)
{
    const struct client *client = context;
    if (request->segment)
        return PLANGATE_CANCEL_STARTED; /* postgres_fdw passes on the statement's own. */
    char reason[256];
    PGcancel *handle = PQgetCancel(client->server);
    bool was_sent = handle && PQcancel(handle, reason, sizeof reason);
    PQfreeCancel(handle);
    return was_sent ? PLANGATE_CANCEL_STARTED : PLANGATE_CANCEL_REFUSED;
}

static enum status fail(const char *message)
{
    (void)fprintf(stderr, "error: %s\n", message);
    return FAILED;
}

/* Unlike PQexec, PQexecParams takes one statement only, so none can run behind the EXPLAIN. The
 * options in brackets keep the statement from adding ANALYZE. */
static plangate_plan *explain(PGconn *server, const char *sql)
{
    const char format[] = "EXPLAIN (FORMAT JSON, VERBOSE, SETTINGS) %s";
    size_t size = (size_t)snprintf(NULL, 0, format, sql) + 1;
    char *command = malloc(size);
    if (!command) {
        fail("out of memory");
        return NULL;
    }
    (void)snprintf(command, size, format, sql);
    PGresult *result = PQexecParams(server, command, 0, NULL, NULL, NULL, NULL, 0);
    free(command);

    plangate_plan *plan = NULL;
    plangate_error error;
    if (PQresultStatus(result) != PGRES_TUPLES_OK)
        fail(PQerrorMessage(server));
    else if (plangate_plan_read(PQgetvalue(result, 0, 0), (size_t)PQgetlength(result, 0, 0), &plan,
                                &error) != PLANGATE_OK)
        fail(error.message);
    PQclear(result);
    return plan;
}

/* Sleeps until the server has something to say, or the governor something to do. */
static bool wait_for_either(const struct client *client)
{
    const plangate_time longest_ms = 1000;
    plangate_time due = plangate_governor_tick(client->governor);
    plangate_time ms = (due - now(NULL)) / CLOCK_SPEED / 1000;
    struct pollfd socket = {.fd = PQsocket(client->server), .events = POLLIN};
    poll(&socket, 1, (int)(ms < 1 ? 1 : ms < longest_ms ? ms : longest_ms));
    return PQconsumeInput(client->server);
}

/* Returns the statement's result, or NULL if it could not be sent. */
static PGresult *run(const struct client *client, const char *sql)
{
    if (!PQsendQueryParams(client->server, sql, 0, NULL, NULL, NULL, NULL, 0))
        return NULL;
    while (PQisBusy(client->server) && wait_for_either(client))
        continue;
    PGresult *result = PQgetResult(client->server);
    PQclear(PQgetResult(client->server)); /* The NULL that readies the connection for more. */
    return result;
}

static void print_state(const plangate_record *record)
{
    printf("%s", plangate_state_name(record->state));
    if (record->substate)
        printf(" %s", plangate_substate_name(record->substate));
    if (record->stopped_by)
        printf(" by %s", record->stopped_by->name);
}

static enum status report(const struct client *client, const plangate_record *record,
                          PGresult *result)
{
    bool has_succeeded =
        PQresultStatus(result) == PGRES_TUPLES_OK || PQresultStatus(result) == PGRES_COMMAND_OK;
    const char *sqlstate = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!has_succeeded && !(record->error && sqlstate))
        return fail(PQerrorMessage(client->server));
    print_state(record);
    /* A statement can succeed while the request to cancel it is on its way. */
    if (has_succeeded)
        printf(": %s\n", PQcmdStatus(result));
    else
        printf(": error %d, SQLSTATE %s\n", record->error, sqlstate);
    return has_succeeded ? RAN : STOPPED;
}

/* Nobody is there to release a query that is held, so it is given up like one that is rejected. */
static enum status execute(const struct client *client, plangate_query *query, const char *sql)
{
    const plangate_record *record = plangate_query_record(query);
    plangate_query_execute(query);
    plangate_governor_tick(client->governor);
    if (record->state != PLANGATE_EXECUTING) {
        print_state(record);
        printf(": not run\n");
        return STOPPED;
    }
    PGresult *result = run(client, sql);
    plangate_query_complete(query, NULL);
    enum status status = report(client, record, result);
    PQclear(result);
    return status;
}

static enum status govern(const struct client *client, const char *sql)
{
    plangate_plan *plan = explain(client->server, sql);
    if (!plan)
        return FAILED;
    plangate_query *query =
        plangate_prepare(client->connection, &(plangate_statement){.plan = plan});
    enum status status = query ? execute(client, query, sql) : fail("out of memory");
    if (query) /* It has ended, so this is not refused. */
        plangate_query_close(query, PLANGATE_NDCS_QUERY_PREPARE);
    plangate_plan_free(plan);
    return status;
}

static enum status govern_all(const plangate_rules *rules, char **statements)
{
    struct client client = {.server = PQconnectdb("client_encoding=UTF8")};
    plangate_host host = {.context = &client, .now = now, .cancel = cancel};
    client.governor = plangate_governor_new(rules, &host);
    plangate_client who = {.attributes[PLANGATE_LOGIN] = PQuser(client.server)};
    plangate_error error;
    enum status worst = RAN;
    if (PQstatus(client.server) != CONNECTION_OK)
        worst = fail(PQerrorMessage(client.server));
    else if (!client.governor)
        worst = fail("out of memory");
    else if (plangate_connect(client.governor, &who, &client.connection, &error) != PLANGATE_OK)
        worst = fail(error.message);
    for (; client.connection && *statements; statements++) {
        enum status status = govern(&client, *statements);
        worst = status > worst ? status : worst;
        (void)fflush(stdout);
    }
    plangate_governor_free(client.governor);
    PQfinish(client.server);
    return worst;
}

static enum status obey(const char *rules_path, char **statements)
{
    static char script[1 << 20];
    FILE *file = fopen(rules_path, "r");
    if (!file)
        return fail("the rules cannot be opened");
    size_t size = fread(script, 1, sizeof script, file);
    bool is_whole = feof(file);
    (void)fclose(file);
    if (!is_whole)
        return fail("the rules cannot be read, or are over 1 MiB");

    plangate_rules *rules;
    plangate_error error;
    if (plangate_rules_parse(script, size, NULL, &rules, &error) != PLANGATE_OK)
        return fail(error.message);
    enum status status = govern_all(rules, statements);
    plangate_rules_free(rules);
    return status;
}

int main(int argc, char **argv)
{
    return (int)(argc > 2 ? obey(argv[1], argv + 2)
                          : fail("usage: governed_psql RULES STATEMENT..."));
}
