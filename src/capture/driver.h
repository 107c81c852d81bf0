/* How `capture` talks to one kind of server. All that a connection does is rolled back. */
#ifndef CAPTURE_DRIVER_H
#define CAPTURE_DRIVER_H

#include "capture/settings.h"
#include "capture/tables.h"
#include "cli/options.h"
#include "sql/tokens.h"

struct connection;

struct request {
    plangate_text sql; /* With a terminator. */
    struct settings settings;
    uint32_t unbound; /* Parameters without a value: $1 and so on. */
    bool masks;       /* The dump is to hold no literal. */
};

struct answer {
    struct buffer plan;
    struct buffer error; /* The server's message; empty on success. */
    char code[8];        /* Its SQLSTATE. */
    bool error_is_safe;  /* It can hold names, but no value. */
    const char *warning; /* A message and a hint; may be NULL. */
    bool is_fatal;       /* The connection is lost. */
};

struct driver {
    struct sql_dialect sql;
    bool has_generic_plans; /* It explains a statement whose parameters have no values. */
    const char *const *planner_settings; /* Globs for the names of those that bear on plans. */

    /* Each of these complains of its own failure, and never shows a password. */
    struct connection *(*connect)(const struct options *options);
    bool (*list_tables)(struct connection *connection, struct tables *tables);

    /* Makes the planner take each table that is far smaller to have its wanted size. Returns false
     * if nothing can be captured. NULL where the server has no way to do that and roll it back. */
    bool (*impose_sizes)(struct connection *connection, struct tables *tables);

    void (*explain)(struct connection *connection, struct request request, struct answer *answer);

    /* Adds the plan without its literals, in a form that reads as the same plan. NULL where
     * `explain` asks for a layout that has none. */
    void (*mask_plan)(plangate_text plan, struct buffer *out);

    void (*close)(struct connection *connection);
};

extern const struct driver postgresql_driver;
extern const struct driver mysql_driver;

enum {
    LOCK_TIMEOUT_SECONDS = 5
};

static inline uint32_t lock_timeout(const struct capture_options *options)
{
    return options->timeout_seconds < LOCK_TIMEOUT_SECONDS ? options->timeout_seconds
                                                           : LOCK_TIMEOUT_SECONDS;
}

/* The one for --db, which may be NULL. Complains and returns NULL if there is none. */
const struct driver *driver_for(const char *database);

/* Whether the advice on what the plan lacks has this word, so that another form would show more. */
bool remedy_mentions(const struct buffer *plan, const char *word);

/* Complains of a failure to connect, with the password taken out of the message. */
void complain_of_connection(const char *message, const char *password);

#endif
