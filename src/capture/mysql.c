#include "capture/mysql.h"

#include "base/number.h"
#include "engines/mysql/quoting.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_mariadb(const struct connection *connection)
{
    return mariadb_connection(connection->server);
}

static bool complain_of(const struct connection *connection, const char *what)
{
    return complain("cannot %s: %s", what, mysql_error(connection->server));
}

static void close_connection(struct connection *connection)
{
    mysql_close(connection->server);
    mysql_library_end();
    name_index_free(&connection->probes.by_name);
    free(connection);
}

/* MySQL's own limit holds only for SELECT, so the client has one too. */
static bool open_session(struct connection *connection, const struct mysql_address *address)
{
    MYSQL *server = connection->server;
    unsigned patience = connection->options->capture.timeout_seconds + LOCK_TIMEOUT_SECONDS;
    if (address->defaults_file)
        mysql_options(server, MYSQL_READ_DEFAULT_FILE, address->defaults_file);
    mysql_options(server, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    mysql_options(server, MYSQL_OPT_LOCAL_INFILE, &(unsigned){false});
    mysql_options(server, MYSQL_OPT_CONNECT_TIMEOUT, &patience);
    mysql_options(server, MYSQL_OPT_READ_TIMEOUT, &patience);
    if (mysql_real_connect(server, address->host, address->user, address->password,
                           address->database, address->port, address->socket, 0))
        return true;
    complain_of_connection(mysql_error(server), address->password);
    return false;
}

/* An option file could have allowed several statements in one. Version 2 of MySQL's JSON has no
 * plan for a write to one table. */
static bool set_up_session(struct connection *connection)
{
    const struct capture_options *capture = &connection->options->capture;
    char sql[256];
    (void)snprintf(sql, sizeof sql,
                   "SET autocommit = 0, completion_type = 0, lock_wait_timeout = %u, "
                   "innodb_lock_wait_timeout = %u, %s = %u%s "
                   "/*!80300 , explain_json_format_version = 1 */",
                   lock_timeout(capture), lock_timeout(capture),
                   is_mariadb(connection) ? "max_statement_time" : "max_execution_time",
                   capture->timeout_seconds, is_mariadb(connection) ? "" : " * 1000");
    return (mysql_set_server_option(connection->server, MYSQL_OPTION_MULTI_STATEMENTS_OFF) == 0 &&
            mysql_run(connection, sql)) ||
           complain_of(connection, "set the session up");
}

static struct connection *connect_to(const struct options *options)
{
    struct mysql_address address;
    struct connection *connection = allocated(malloc(sizeof *connection));
    *connection = (struct connection){.server = allocated(mysql_init(NULL)), .options = options};
    bool is_open = mysql_address_parse(&address, text_of_string(options->capture.database)) &&
                   open_session(connection, &address) && set_up_session(connection);
    arena_free(&address.arena);
    if (is_open)
        return connection;
    close_connection(connection);
    return NULL;
}

/* A database's name is left out, as plans have none and CI's is not production's. */
static bool list_tables(struct connection *connection, struct tables *tables)
{
    MYSQL_RES *result = mysql_ask(
        connection, "SELECT table_name, table_rows FROM information_schema.tables "
                    "WHERE table_schema = DATABASE() AND table_type <> 'VIEW' ORDER BY 1");
    if (!result)
        return complain_of(connection, "list the tables");
    for (MYSQL_ROW row; (row = mysql_fetch_row(result));) {
        const char *name = keep_text(&tables->arena, text_of_string(row[0]));
        struct table table = {
            .name = name,
            .bare_name = text_of_string(name),
            .parent = PLANGATE_NONE,
            .rows = number_parse(text_of_string(row[1])),
            .wanted = NAN,
        };
        tables_add(tables, table);
    }
    mysql_free_result(result);
    return true;
}

/* The classic table has no costs and no conditions, and so no literals. */
static const char *explain_verb(const struct connection *connection, bool runs, bool masks)
{
    if (runs && is_mariadb(connection))
        return masks ? "ANALYZE FORMAT=TRADITIONAL" : "ANALYZE FORMAT=JSON";
    if (runs)
        return "EXPLAIN ANALYZE FORMAT=TREE";
    return masks ? "EXPLAIN FORMAT=TRADITIONAL" : "EXPLAIN FORMAT=JSON";
}

/* A table is written as the client writes it in batch mode. */
static void take_rows(MYSQL_RES *result, struct buffer *plan)
{
    unsigned count = mysql_num_fields(result);
    for (unsigned i = 0; count > 1 && i < count; i++)
        buffer_printf(plan, "%s%c", mysql_fetch_field_direct(result, i)->name,
                      i + 1 < count ? '\t' : '\n');
    for (MYSQL_ROW row; (row = mysql_fetch_row(result));)
        for (unsigned i = 0; i < count; i++)
            buffer_printf(plan, "%s%c", row[i] ? row[i] : "NULL", i + 1 < count ? '\t' : '\n');
    mysql_free_result(result);
}

static void take_error(const struct connection *connection, struct answer *answer)
{
    unsigned number = mysql_errno(connection->server);
    buffer_add(&answer->error,
               number ? mysql_error(connection->server) : "the server gave no plan");
    (void)snprintf(answer->code, sizeof answer->code, "%s", mysql_sqlstate(connection->server));
    answer->error_is_safe = number == ER_NO_SUCH_TABLE || number == ER_LOCK_WAIT_TIMEOUT ||
                            (number >= CR_MIN_ERROR && number <= CR_MAX_ERROR);
}

/* A setting could not be rolled back, and without it the plan would be another. */
static bool check_settings(const struct connection *connection, struct settings settings,
                           struct answer *answer)
{
    const char *database = NULL;
    mariadb_get_infov(connection->server, MARIADB_CONNECTION_SCHEMA, &database);
    for (uint32_t i = 0; i < settings.count && !answer->error.size; i++) {
        plangate_text sql = text_of_string(settings.items[i].sql);
        if (!text_take_keyword(&sql, "use"))
            buffer_printf(&answer->error,
                          "it follows a SET of %s, which is not applied\nset that on the server",
                          settings.items[i].name);
        else if (!text_equal(mysql_unquote(sql), text_of_string(database)))
            buffer_add(&answer->error, "it follows a USE of another database\nname that in --db");
    }
    return !answer->error.size;
}

static bool check_write(struct connection *connection, plangate_text sql, struct answer *answer)
{
    plangate_text writer;
    if (!mysql_find_writer(connection, sql, &writer))
        take_error(connection, answer);
    else if (writer.size)
        buffer_printf(&answer->error,
                      "it is not explained, as the planner could use %.*s, which writes\n"
                      "put a parameter in its place",
                      TEXT_ARGS(writer));
    return !answer->error.size;
}

static void ask_for_plan(struct connection *connection, struct request request, const char *verb,
                         bool writes, struct answer *answer)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s %.*s", verb, TEXT_ARGS(request.sql));
    MYSQL_RES *result =
        mysql_run(connection, writes ? "START TRANSACTION" : "START TRANSACTION READ ONLY")
            ? mysql_ask(connection, string_of(&text))
            : NULL;
    buffer_free(&text);
    if (result)
        take_rows(result, &answer->plan);
    else
        take_error(connection, answer);
}

/* Not every table can roll back, so a write is never run. */
static void explain(struct connection *connection, struct request request, struct answer *answer)
{
    bool analyzes = connection->options->capture.analyzes;
    enum mysql_effect effect = mysql_effect_of(request.sql);
    bool runs = analyzes && effect == ONLY_READS && (is_mariadb(connection) || !request.masks);
    answer->error_is_safe = true;
    if (check_settings(connection, request.settings, answer) &&
        (effect != WRITES || check_write(connection, request.sql, answer)))
        ask_for_plan(connection, request, explain_verb(connection, runs, request.masks),
                     effect == WRITES, answer);
    /* Version 2 of JSON leaves out some subqueries, as the tree does. */
    if (!runs && remedy_mentions(&answer->plan, "subqueries")) {
        answer->plan.size = 0;
        ask_for_plan(connection, request, "EXPLAIN FORMAT=TRADITIONAL", effect == WRITES, answer);
    }
    answer->is_fatal = !mysql_run(connection, "ROLLBACK");
    if (text_contains_nocase(buffer_text(&answer->plan), " const table"))
        answer->warning = "no row has its key, so the server has planned nothing else\n"
                          "give sample values that the database holds";
    else if (analyzes && !runs)
        answer->warning = effect != ONLY_READS
                              ? "it is explained without running, as it may write or lock"
                              : "it is explained without running, as that would show literals";
}

const struct driver mysql_driver = {
    .sql = MYSQL_QUOTING,
    .planner_settings = (const char *const[]){"use", "optimizer_*", "join_*", NULL},
    .connect = connect_to,
    .list_tables = list_tables,
    .explain = explain,
    .close = close_connection,
};
