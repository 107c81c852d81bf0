/* The connections and queries that a trace has opened and not closed, by their ids. */
#ifndef CLI_REPLAY_OPEN_HANDLES_H
#define CLI_REPLAY_OPEN_HANDLES_H

#include "base/hash.h"
#include "cli/replay/player.h"

struct open_connection {
    UT_hash_handle hh;
    struct played_connection *played;
    struct open_query *queries;
    char id[];
};

struct open_query {
    UT_hash_handle hh;
    struct played_query *played;
    /* As recorded; PLANGATE_NEVER unless its `complete` is awaited. */
    plangate_time executing_since;
    struct open_connection *connection;
    struct open_query *prev, *next;
    char id[];
};

/* All zeros is an empty one. It does not own what is `played`. */
struct open_handles {
    struct open_connection *connections;
    struct open_query *queries;
};

/* NULL if there is none. */
struct open_connection *handles_connection(const struct open_handles *handles, plangate_text id);
struct open_query *handles_query(const struct open_handles *handles, plangate_text id);

/* NULL when memory runs out. */
struct open_connection *handles_add_connection(struct open_handles *handles, plangate_text id,
                                               struct played_connection *played);
struct open_query *handles_add_query(struct open_handles *handles,
                                     struct open_connection *connection, plangate_text id,
                                     struct played_query *played);

void handles_drop_query(struct open_handles *handles, struct open_query *query);

/* With its queries. */
void handles_drop_connection(struct open_handles *handles, struct open_connection *connection);

void handles_free(struct open_handles *handles);

#endif
