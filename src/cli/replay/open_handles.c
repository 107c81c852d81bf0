#include "cli/replay/open_handles.h"

#include <utlist.h>

struct open_connection *handles_connection(const struct open_handles *handles, plangate_text id)
{
    struct open_connection *connection;
    HASH_FIND(hh, handles->connections, id.data, id.size, connection);
    return connection;
}

struct open_query *handles_query(const struct open_handles *handles, plangate_text id)
{
    struct open_query *query;
    HASH_FIND(hh, handles->queries, id.data, id.size, query);
    return query;
}

struct open_connection *handles_add_connection(struct open_handles *handles, plangate_text id,
                                               struct played_connection *played)
{
    struct open_connection *connection = malloc(sizeof *connection + id.size);
    if (!connection)
        return NULL;
    *connection = (struct open_connection){.played = played};
    memcpy(connection->id, id.data, id.size);
    HASH_ADD(hh, handles->connections, id[0], id.size, connection);
    if (connection->hh.tbl)
        return connection;
    free(connection);
    return NULL;
}

struct open_query *handles_add_query(struct open_handles *handles,
                                     struct open_connection *connection, plangate_text id,
                                     struct played_query *played)
{
    struct open_query *query = malloc(sizeof *query + id.size);
    if (!query)
        return NULL;
    *query = (struct open_query){
        .played = played, .executing_since = PLANGATE_NEVER, .connection = connection};
    memcpy(query->id, id.data, id.size);
    HASH_ADD(hh, handles->queries, id[0], id.size, query);
    if (!query->hh.tbl) {
        free(query);
        return NULL;
    }
    DL_APPEND(connection->queries, query);
    return query;
}

void handles_drop_query(struct open_handles *handles, struct open_query *query)
{
    DL_DELETE(query->connection->queries, query);
    HASH_DEL(handles->queries, query); // NOLINT(clang-analyzer-*): it is in the table
    free(query);
}

void handles_drop_connection(struct open_handles *handles, struct open_connection *connection)
{
    struct open_query *query;
    struct open_query *next;
    DL_FOREACH_SAFE (connection->queries, query, next)
        handles_drop_query(handles, query);
    HASH_DEL(handles->connections, connection); // NOLINT(clang-analyzer-*): it is in the table
    free(connection);
}

void handles_free(struct open_handles *handles)
{
    struct open_connection *connection;
    struct open_connection *next;
    HASH_ITER (hh, handles->connections, connection, next)
        handles_drop_connection(handles, connection);
}
