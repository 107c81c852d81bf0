/* The connections and queries that a trace has opened and not closed, by their ids. */
#ifndef REPLAY_ROSTER_H
#define REPLAY_ROSTER_H

#include "base/hash.h"
#include "replay/player.h"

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
struct roster {
    struct open_connection *connections;
    struct open_query *queries;
};

/* NULL if there is none. */
struct open_connection *roster_connection(const struct roster *roster, plangate_text id);
struct open_query *roster_query(const struct roster *roster, plangate_text id);

/* NULL when memory runs out. */
struct open_connection *roster_add_connection(struct roster *roster, plangate_text id,
                                              struct played_connection *played);
struct open_query *roster_add_query(struct roster *roster, struct open_connection *connection,
                                    plangate_text id, struct played_query *played);

void roster_drop_query(struct roster *roster, struct open_query *query);

/* With its queries. */
void roster_drop_connection(struct roster *roster, struct open_connection *connection);

void roster_free(struct roster *roster);

#endif
