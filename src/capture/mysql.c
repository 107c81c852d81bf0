#include "capture/mysql.h"

#include "base/number.h"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <stdio.h>
#include <stdlib.h>

struct connection {
    MYSQL *server;
    const struct options *options;
};

static bool is_mariadb(const struct connection *connection)
{
    return mariadb_connection(connection->server);
}

/* The connection takes one statement at a time, so no text can add a COMMIT. */
static bool run(struct connection *connection, const char *sql)
{
    return mysql_query(connection->server, sql) == 0;
}

static bool complain_of(const struct connection *connection, const char *what)
{
    return complain("cannot %s: %s", what, mysql_error(connection->server));
}

static void close_connection(struct connection *connection)
{
    mysql_close(connection->server);
    mysql_library_end();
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
            run(connection, sql)) ||
           complain_of(connection, "set the session up");
}

static struct connection *connect_to(const struct options *options)
{
    struct mysql_address address;
    struct connection *connection = allocated(malloc(sizeof *connection));
    *connection = (struct connection){allocated(mysql_init(NULL)), options};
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
    MYSQL_RES *result =
        run(connection, "SELECT table_name, table_rows FROM information_schema.tables "
                        "WHERE table_schema = DATABASE() AND table_type <> 'VIEW' ORDER BY 1")
            ? mysql_store_result(connection->server)
            : NULL;
    if (!result)
        return complain_of(connection, "list the tables");
    for (MYSQL_ROW row; (row = mysql_fetch_row(result));) {
        const char *name = keep_text(&tables->arena, text_of_string(row[0]));
        struct table *table = allocated(LIST_ADD(&tables->arena, tables->all));
        *table = (struct table){
            .name = name,
            .bare_name = text_of_string(name),
            .parent = PLANGATE_NONE,
            .rows = number_parse(text_of_string(row[1])),
            .wanted = NAN,
        };
    }
    mysql_free_result(result);
    return true;
}

/* FOR UPDATE counts, and REPLACE(...) does not. */
static bool is_write(plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = &mysql_driver.sql};
    for (bool is_first = true; sql.size; is_first = false) {
        plangate_text word = sql_take(&lexer, &sql).text;
        if (text_is_nocase(word, "update") || text_is_nocase(word, "delete") ||
            (is_first && (text_is_nocase(word, "insert") || text_is_nocase(word, "replace"))))
            return true;
    }
    return false;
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

/* Not every table can roll back, so a write is never run. A read-only transaction refuses even to
 * explain one. */
static void explain(struct connection *connection, struct request request, struct answer *answer)
{
    bool analyzes = connection->options->capture.analyzes;
    bool writes = is_write(request.sql);
    bool runs = analyzes && !writes && (is_mariadb(connection) || !request.masks);
    struct buffer text = {0};
    buffer_printf(&text, "%s %.*s", explain_verb(connection, runs, request.masks),
                  TEXT_ARGS(request.sql));
    MYSQL_RES *result =
        run(connection, writes ? "START TRANSACTION" : "START TRANSACTION READ ONLY") &&
                run(connection, string_of(&text))
            ? mysql_store_result(connection->server)
            : NULL;
    buffer_free(&text);
    if (result)
        take_rows(result, &answer->plan);
    else
        take_error(connection, answer);
    answer->is_fatal = !run(connection, "ROLLBACK");
    if (text_contains_nocase(buffer_text(&answer->plan), " const table"))
        answer->warning = "no row has its key, so the server has planned nothing else\n"
                          "give sample values that the database holds";
    else if (analyzes && !runs)
        answer->warning = writes ? "it is explained without running, as it may write"
                                 : "it is explained without running, as that would show literals";
}

const struct driver mysql_driver = {
    .sql = {.has_hash_comments = true, .escapes_always = true, .has_double_strings = true},
    .connect = connect_to,
    .list_tables = list_tables,
    .explain = explain,
    .close = close_connection,
};
