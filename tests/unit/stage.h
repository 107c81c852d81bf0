/* A host for the governor's tests, with a clock that the test turns. */
#ifndef TESTS_STAGE_H
#define TESTS_STAGE_H

#include "support.h"

struct stage {
    plangate_rules *rules;
    plangate_governor *governor;
    plangate_connection *connection;
    plangate_time now;
    plangate_load load;
    double cpu_per_launch;
    plangate_cancel_reply reply;
    int suspend_refusal;
    unsigned cancels;
    unsigned segment_cancels;
    struct buffer totals; /* "xN " for each running total. */
    struct buffer log;    /* "STATE/SUBSTATE xN" for each final record. */
    void (*watch)(struct stage *stage, const plangate_record *record);
};

#define NOON (12 * PLANGATE_MINUTE * 60)

/* Starts at noon, with one connection for `client`, which may be NULL. */
void stage_open(struct stage *stage, const char *script, const plangate_client *client);
void stage_close(struct stage *stage);
void stage_wait(struct stage *stage, double minutes);

/* Prepares a non-unique SELECT with this EST_USED_ROWS, and executes it. */
plangate_query *stage_run(plangate_connection *connection, double used_rows);

/* As in "COMPLETED/WMS_EXEC_RULE high 8007"; parts that are absent are left out. */
void assert_record(const plangate_query *query, const char *expected);

#endif
