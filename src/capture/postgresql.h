/* A connection to PostgreSQL, which is in one transaction from its start to its end. */
#ifndef CAPTURE_POSTGRESQL_H
#define CAPTURE_POSTGRESQL_H

#include "capture/driver.h"

#include <libpq-fe.h>

struct connection {
    PGconn *server;
    const struct options *options;
    bool is_explaining; /* The transaction has been readied for that. */
};

/* Runs statements of our own. Returns the last result, which the caller clears; NULL on failure. */
PGresult *postgresql_query(struct connection *connection, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Clears a result of that, and returns whether there was one. */
static inline bool succeeded(PGresult *result)
{
    PQclear(result);
    return result;
}

/* The first line of why the latest call failed. */
plangate_text postgresql_failure(const struct connection *connection);

/* Complains that `what` failed, and returns false. */
bool postgresql_complain(const struct connection *connection, const char *what);

/* postgresql_sizes.c */
bool postgresql_list_tables(struct connection *connection, struct tables *tables);
bool postgresql_impose_sizes(struct connection *connection, struct tables *tables);

/* postgresql_statistics.c */
bool postgresql_impose_statistics(struct connection *connection, const struct tables *tables);

/* postgresql_mask.c */
void postgresql_mask_plan(plangate_text plan, struct buffer *out);

#endif
