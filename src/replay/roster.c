#include "replay/roster.h"

#include <utlist.h>

struct open_connection *roster_connection(const struct roster *roster, plangate_text id)
{
    struct open_connection *connection;
    HASH_FIND(hh, roster->connections, id.data, id.size, connection);
    return connection;
}

struct open_query *roster_query(const struct roster *roster, plangate_text id)
{
    struct open_query *query;
    HASH_FIND(hh, roster->queries, id.data, id.size, query);
    return query;
}

struct open_connection *roster_add_connection(struct roster *roster, plangate_text id,
                                              struct played_connection *played)
{
    struct open_connection *connection = malloc(sizeof *connection + id.size);
    if (!connection)
        return NULL;
    *connection = (struct open_connection){.played = played};
    memcpy(connection->id, id.data, id.size);
    HASH_ADD(hh, roster->connections, id[0], id.size, connection);
    if (connection->hh.tbl)
        return connection;
    free(connection);
    return NULL;
}

struct open_query *roster_add_query(struct roster *roster, struct open_connection *connection,
                                    plangate_text id, struct played_query *played)
{
    struct open_query *query = malloc(sizeof *query + id.size);
    if (!query)
        return NULL;
    *query = (struct open_query){
        .played = played, .executing_since = PLANGATE_NEVER, .connection = connection};
    memcpy(query->id, id.data, id.size);
    HASH_ADD(hh, roster->queries, id[0], id.size, query);
    if (!query->hh.tbl) {
        free(query);
        return NULL;
    }
    DL_APPEND(connection->queries, query);
    return query;
}

void roster_drop_query(struct roster *roster, struct open_query *query)
{
    DL_DELETE(query->connection->queries, query);
    HASH_DEL(roster->queries, query); // NOLINT(clang-analyzer-*): it is in the table
    free(query);
}

void roster_drop_connection(struct roster *roster, struct open_connection *connection)
{
    struct open_query *query;
    struct open_query *next;
    DL_FOREACH_SAFE (connection->queries, query, next)
        roster_drop_query(roster, query);
    HASH_DEL(roster->connections, connection); // NOLINT(clang-analyzer-*): it is in the table
    free(connection);
}

void roster_free(struct roster *roster)
{
    struct open_connection *connection;
    struct open_connection *next;
    HASH_ITER (hh, roster->connections, connection, next)
        roster_drop_connection(roster, connection);
}
