/* Db2 for Linux, UNIX and Windows. */
#include "engines/db2/reader.h"

#define NO_TIME "Db2 prints no time; test EST_COST, which is in timerons"

#define NOT_MEASURED "db2exfmt prints no measured time or pages; guard the rule with KNOWN"

static const struct plan_mark marks[] = {
    {TEXT_OF("Cumulative Total Cost"), ':', "", NULL, NULL},
    {TEXT_OF("Estimated number of rows"), ':', "%b%d", NULL, NULL},
    {TEXT_OF("Estimated Cardinality "), '=', "%b%d", NULL, NULL},
    {TEXT_OF("Access Table Name "), '=', "", NULL, NULL},
};

const struct engine db2_engine = {
    .name = "db2",
    .sql = {.nests_comments = true},
    .client = &db2_client,
    .probe = db2_probe,
    .marks = TABLE_OF(marks),
    .predicates = &db2_predicates,
    .cost_unit = "timerons",
    .cost_floor = 500,
    .names_are_handles = true,
    .first_fragment_id = 1,
    .unsized_broadcast = PLANGATE_APPROXIMATE,
    .usual_remedy =
        "dump the plan with EXPLAIN PLAN FOR and db2exfmt, which prints each operator's rows",
    .remedies =
        {
            [PLANGATE_EST_TOTAL_TIME] = NO_TIME,
            [PLANGATE_EST_CPU_TIME] = NO_TIME,
            [PLANGATE_EST_TOTAL_MEMORY] =
                "Db2 prints the size of sorts only; use KNOWN or --trust-bounds",
            [PLANGATE_NUM_ESPS] =
                "Db2 prints no count of database partitions; guard the rule with KNOWN",
            [PLANGATE_MAX_DOP] =
                "Db2 prints no count of database partitions; guard the rule with KNOWN",
            [PLANGATE_ACTUAL_TIME] = NOT_MEASURED,
            [PLANGATE_ACTUAL_ROWS_READ] = "dump section actuals, or guard the rule with KNOWN",
            [PLANGATE_ACTUAL_PAGES] = NOT_MEASURED,
        },
};
