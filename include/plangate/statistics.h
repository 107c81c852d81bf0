/* What the text says of a query that ran. Include <plangate.h>. */
#ifndef PLANGATE_STATISTICS_H
#define PLANGATE_STATISTICS_H

#include "governor.h"
#include "read.h"

/* One look at a query: the output of one GET STATISTICS, or a plan that was logged as it ended. */
typedef struct plangate_snapshot {
    plangate_text id;        /* Empty for a plan, which is all that is known of its execution. */
    plangate_text statement; /* May be cut short. */
    uint64_t line;
    plangate_query_type type;
    bool unique;
    plangate_time started_at; /* Of its latest execution; PLANGATE_NEVER if there has been none. */
    plangate_time elapsed;
    bool ended;
    plangate_counters counters;
    double rows_returned;
    const plangate_plan *plan; /* Where the text has that too; otherwise NULL. */
    const plangate_estimate
        *estimates; /* One for each operand: the plan's, or the snapshot's own. */
} plangate_snapshot;

typedef enum plangate_quarry {
    PLANGATE_FIND_PLANS,
    /* The same, with actual rows from operator statistics further on. Plans come up to 256 late. */
    PLANGATE_FIND_PLANS_WITH_ACTUALS,
    /* Pieces for plangate_piece_read_snapshot. */
    PLANGATE_FIND_SNAPSHOTS,
    /* Plans, and the statements that a server has logged without one, for
     * plangate_piece_statement. */
    PLANGATE_FIND_STATEMENTS,
} plangate_quarry;

/* Says what to look for, before the first plangate_finder_next. The default is plans. */
PLANGATE_API void plangate_finder_seek(plangate_finder *finder, plangate_quarry quarry);

/* On PLANGATE_OK the caller owns *snapshot, which does not depend on the piece; otherwise it is
 * NULL. */
PLANGATE_API plangate_status plangate_piece_read_snapshot(const plangate_piece *piece,
                                                          const plangate_catalog *catalog,
                                                          plangate_snapshot **snapshot,
                                                          plangate_error *error);

PLANGATE_API void plangate_snapshot_free(plangate_snapshot *snapshot);

/* What a client sent, as a server has logged it. Its text is borrowed from the piece. */
typedef struct plangate_logged_statement {
    plangate_text sql;        /* It may be several statements. */
    plangate_text parameters; /* As in "$1 = '42', $2 = NULL"; may be empty. */
    uint64_t line;
    bool is_timed; /* It was logged as it ended, which a server may do besides logging its start. */
} plangate_logged_statement;

/* Returns whether the piece is such a statement, and neither a plan nor a fault. */
PLANGATE_API bool plangate_piece_statement(const plangate_piece *piece,
                                           plangate_logged_statement *statement);

#endif
