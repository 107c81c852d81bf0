/* MySQL and MariaDB. Each statement has a transaction of its own, which is rolled back. */
#ifndef CAPTURE_MYSQL_H
#define CAPTURE_MYSQL_H

#include "capture/driver.h"

#include <mysql.h>

/* A query that asks whether a function, a view or a sequence could write. */
struct probe {
    const char *sql;
    unsigned place; /* Where its name must stand to be used by the planner. */
};

struct probes {
    LIST_OF(struct probe) all;
    struct name_index by_name; /* In lower case. */
    bool are_listed;
};

struct connection {
    MYSQL *server;
    const struct options *options;
    struct probes probes;
};

/* The connection takes one statement at a time, so no text can add a COMMIT. */
static inline bool mysql_run(struct connection *connection, const char *sql)
{
    return mysql_query(connection->server, sql) == 0;
}

/* Its rows, which the caller frees; NULL on failure. */
static inline MYSQL_RES *mysql_ask(struct connection *connection, const char *sql)
{
    return mysql_run(connection, sql) ? mysql_store_result(connection->server) : NULL;
}

static inline plangate_text mysql_unquote(plangate_text name)
{
    if (text_take_nocase(&name, "`"))
        text_take_end_nocase(&name, "`");
    return name;
}

/* mysql_writes.c */
enum mysql_effect {
    ONLY_READS,
    LOCKS_OR_EXPORTS, /* It must not run, but a read-only transaction can explain it. */
    WRITES,
};

enum mysql_effect mysql_effect_of(plangate_text sql);

/* Finds a name in a write through which planning it could change the database. `*writer` is empty
 * if there is none. Returns false if the server could not be asked. */
bool mysql_find_writer(struct connection *connection, plangate_text sql, plangate_text *writer);

/* mysql_address.c: the parts of
 * mysql://user:password@host:port/database?socket=PATH&defaults-file=PATH. Each that is left out is
 * NULL or 0. */
struct mysql_address {
    const char *user, *password, *host, *database, *socket, *defaults_file;
    uint32_t port;
    struct arena arena;
};

/* Complains and returns false if it is no such URL. Free the arena either way. */
bool mysql_address_parse(struct mysql_address *address, plangate_text url);

#endif
