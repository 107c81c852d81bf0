/* Follows the statements of one session that bear on the plans of the statements after them: its
 * SETs, and the transactions that undo those. */
#ifndef CAPTURE_SETTINGS_H
#define CAPTURE_SETTINGS_H

#include "capture/name_index.h"
#include "sql/tokens.h"

enum {
    MAX_SETTINGS = 100 /* In force at once. Each is sent again for every statement. */
};

struct setting {
    const char *name; /* "use" for a USE statement. */
    const char *sql;
    bool is_local;
};

/* In the order in which they were made. The array never changes, so statements can share one. */
struct settings {
    const struct setting *items;
    uint32_t count;
    /* Tells apart those that may give a statement different plans; 0 for none. It leaves out names
     * with a dot, as their values differ from call to call, like a statement's parameters. */
    uint64_t key;
};

struct savepoint {
    uint64_t name; /* As a hash. */
    struct settings settings;
};

/* Set the first three fields, and leave the rest zero. */
struct session_state {
    const struct sql_dialect *dialect;
    const char *const *wanted; /* Globs for the names of the settings, which end with NULL. */
    struct name_index *pool;   /* Keeps each text and array once, however often a log repeats it. */
    struct settings settings;
    LIST_OF(struct savepoint) savepoints; /* The first is the start of the transaction. */
};

enum settings_effect {
    NO_EFFECT,
    FOLLOWED,
    UNKNOWN_VALUE,
    TOO_MANY_SETTINGS,
};

/* For a statement that has no plan. */
enum settings_effect settings_follow(struct session_state *session, plangate_text sql);

/* For the calls of set_config in a query. `values` are those of its parameters. */
enum settings_effect settings_follow_calls(struct session_state *session, plangate_text sql,
                                           plangate_text values);

/* Drops the settings that last only to the end of a transaction. */
void settings_drop_local(struct session_state *session);

/* A message and a hint; NULL if the effect is no failure. */
const char *settings_failure(enum settings_effect effect);

#endif
