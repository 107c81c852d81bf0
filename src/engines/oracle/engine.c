/* Oracle Database. */
#include "engines/oracle/reader.h"

#define FILTER_HIDES_SIZE "a full scan with a filter hides what it reads: give --table-sizes FILE"
#define NO_DEGREE \
    "only the note \"Degree of Parallelism is N\" gives it; put CERTAIN before the test"
#define NOT_RUN \
    "dump the plan with DISPLAY_CURSOR's format ALLSTATS LAST, or guard the rule with KNOWN"

static const struct plan_mark marks[] = {
    {TEXT_OF("Plan hash value"), ':', "%b%d", NULL, NULL},
    {TEXT_OF(""), '|', "%{ \t}Id%{ \t}|%{ \t}Operation", NULL, NULL},
    {TEXT_OF(""), '|', "%bTABLE ACCESS ", NULL, NULL},
    {TEXT_OF(""), '|', "%bINDEX %w SCAN", NULL, NULL},
    {TEXT_OF("(cr"), '=', "%d pr=%d", "from tkprof or a SQL trace\nuse DBMS_XPLAN.DISPLAY_CURSOR",
     NULL},
    {TEXT_OF("STATEMENT Optimizer"), '=', "%w",
     "in the form of Oracle 9 and earlier\ndump it with DBMS_XPLAN.DISPLAY", NULL},
};

const struct engine oracle_engine = {
    .name = "oracle",
    .sql = {.has_q_quotes = true},
    .client = &oracle_client,
    .probe = oracle_probe,
    .marks = TABLE_OF(marks),
    .predicates = &oracle_predicates,
    .cost_unit = "cost units",
    .cost_floor = 200,
    .first_fragment_id = 1,
    .unsized_broadcast = PLANGATE_AT_LEAST,
    .usual_remedy =
        "dump the plan with EXPLAIN PLAN in the format TYPICAL; for a cursor, add +COST and +ROWS",
    .remedies =
        {
            [PLANGATE_EST_TOTAL_MEMORY] =
                "Oracle prints no estimate of memory; guard the rule with KNOWN",
            [PLANGATE_EST_ACCESSED_ROWS] = FILTER_HIDES_SIZE,
            [PLANGATE_EST_USED_ROWS] = FILTER_HIDES_SIZE,
            [PLANGATE_SCAN_SIZE] = FILTER_HIDES_SIZE,
            [PLANGATE_NUM_ESPS] = NO_DEGREE,
            [PLANGATE_MAX_DOP] = NO_DEGREE,
            [PLANGATE_ACTUAL_TIME] = NOT_RUN,
            [PLANGATE_ACTUAL_ROWS_READ] = NOT_RUN,
            [PLANGATE_ACTUAL_PAGES] = NOT_RUN,
        },
};
