/* Connections: their service, their pass-through session, their listing and their end. */
#include "governor/governor.h"

#include "base/error.h"
#include "rules/judge.h"

#include <stdlib.h>

static size_t room_for(const char *string)
{
    return string ? strlen(string) + 1 : 0;
}

static void move_string(const char **string, char **room)
{
    size_t size = room_for(*string);
    if (size)
        *string = memcpy(*room, *string, size);
    *room += size;
}

/* A change of script routes the client again, so its strings are kept. */
static plangate_connection *connection_new(const plangate_client *client)
{
    size_t size = room_for(client->service);
    for (size_t i = 0; i < PLANGATE_ATTRIBUTE_COUNT; i++)
        size += room_for(client->attributes[i]);
    plangate_connection *connection = calloc(1, sizeof *connection + size);
    if (!connection)
        return NULL;
    char *room = connection->strings;
    connection->client = *client;
    move_string(&connection->client.service, &room);
    for (size_t i = 0; i < PLANGATE_ATTRIBUTE_COUNT; i++)
        move_string(&connection->client.attributes[i], &room);
    return connection;
}

plangate_status plangate_connect(plangate_governor *governor, const plangate_client *client,
                                 plangate_connection **connection, plangate_error *error)
{
    static const plangate_client anonymous;
    client = client ? client : &anonymous;
    *connection = NULL;
    plangate_route route;
    if (client->service && !plangate_rules_service(governor->rules, client->service))
        return plangate_rules_route(governor->rules, client, PLANGATE_RULE_EXEC, &route, error);
    plangate_connection *made = connection_new(client);
    if (!made)
        return error_no_memory(error);
    made->governor = governor;
    made->route = route_or_default(governor->rules, client);
    DL_APPEND(governor->connections, made);
    *connection = made;
    return PLANGATE_OK;
}

void connection_free(plangate_connection *connection)
{
    plangate_query *query;
    plangate_query *next;
    DL_FOREACH_SAFE (connection->queries, query, next)
        query_free(query);
    DL_DELETE(connection->governor->connections, connection);
    free(connection->passthru_server);
    free(connection);
}

plangate_status plangate_disconnect(plangate_connection *connection, plangate_substate why)
{
    governor_catch_up(connection->governor);
    connection->is_closing = true;
    bool has_stopped = true;
    plangate_query *query;
    DL_FOREACH (connection->queries, query)
        has_stopped &= query_abandon(query, why);
    if (!has_stopped)
        return PLANGATE_REFUSED;
    connection_free(connection);
    return PLANGATE_OK;
}

plangate_status plangate_connection_set_passthru(plangate_connection *connection,
                                                 const char *server, plangate_cancelling cancelling)
{
    char *copy = server ? strdup(server) : NULL;
    if (server && !copy)
        return PLANGATE_NO_MEMORY;
    free(connection->passthru_server);
    connection->passthru_server = copy;
    connection->passthru_cancelling = cancelling ? cancelling : PLANGATE_MAYBE_CANCELLABLE;
    return PLANGATE_OK;
}

const char *plangate_connection_passthru(const plangate_connection *connection)
{
    return connection->passthru_server;
}

const plangate_route *plangate_connection_route(const plangate_connection *connection)
{
    return &connection->route;
}

const plangate_client *plangate_connection_client(const plangate_connection *connection)
{
    return &connection->client;
}

plangate_connection *plangate_governor_next_connection(plangate_governor *governor,
                                                       plangate_connection *previous)
{
    return previous ? previous->next : governor->connections;
}

plangate_query *plangate_connection_next_query(plangate_connection *connection,
                                               plangate_query *previous)
{
    return previous ? previous->next : connection->queries;
}

plangate_query *next_query(const plangate_governor *governor, const plangate_query *previous)
{
    if (previous && previous->next)
        return previous->next;
    const plangate_connection *connection =
        previous ? previous->connection->next : governor->connections;
    while (connection && !connection->queries)
        connection = connection->next;
    return connection ? connection->queries : NULL;
}

static plangate_activity activity_of(const plangate_query *query)
{
    if (query_is_running(query))
        return query->record.remote_pending ? PLANGATE_ACTIVITY_REMOTE
                                            : PLANGATE_ACTIVITY_EXECUTING;
    return query->record.in_progress ? PLANGATE_ACTIVITY_QUEUED : PLANGATE_ACTIVITY_IDLE;
}

plangate_activity plangate_connection_activity(const plangate_connection *connection)
{
    plangate_activity busiest =
        connection->is_closing ? PLANGATE_ACTIVITY_CLOSING : PLANGATE_ACTIVITY_IDLE;
    const plangate_query *query;
    DL_FOREACH (connection->queries, query)
        busiest = activity_of(query) > busiest ? activity_of(query) : busiest;
    return busiest;
}

const char *plangate_activity_name(plangate_activity activity)
{
    static const char *const names[] = {"idle", "queued", "executing", "federated request pending",
                                        "disconnect pending"};
    return names[activity];
}
