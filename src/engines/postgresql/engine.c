/* PostgreSQL, and Greenplum with its forks. */
#include "engines/postgresql/extents.h"
#include "engines/postgresql/quoting.h"
#include "engines/postgresql/reader.h"

#define NO_TIME "PostgreSQL prints no estimate of time; test EST_COST, which is in its cost units"
#define FILTER_HIDES_SIZE \
    "a scan with a filter hides what it reads: give --table-sizes FILE, or use EXPLAIN ANALYZE"
#define NOT_RUN "dump the plan with EXPLAIN (ANALYZE, BUFFERS), or guard the rule with KNOWN"

/* A cost unit of a sequential scan takes about 3 microseconds. */
static const struct prices prices = {
    .statement = 30,
    .scanned_row = 0.025,
    .lookup = 0.5,
    .fetched_row = 0.25,
    .cold_row = 4.5,
    .returned_row = 0.25,
    .written_row = 1,
    .pruned_key = "Subplans Removed",
};

#define REFUSAL(format) "in " format "\nuse EXPLAIN's default format, or FORMAT JSON"
#define PARSED_JSON "JSON as a program prints its own values\nhave the program write it as JSON"

static const struct plan_mark marks[] = {
    {TEXT_OF("(cost"), '=', "%d.%{0123456789}.", NULL, NULL},
    {TEXT_OF("(actual time"), '=', "%d", NULL, NULL},
    {TEXT_OF("(actual rows"), '=', "%d", NULL, NULL},
    {TEXT_OF(" width"), '=', "%d)", NULL, NULL},
    {TEXT_OF(" Cond"), ':', " (", NULL, NULL},
    {TEXT_OF("Node Type\""), ':', "", NULL, NULL},
    {TEXT_OF("Node Type\\\""), ':', "", NULL, NULL},
    {TEXT_OF("Node Type'"), ':', "", PARSED_JSON, NULL},
    {TEXT_OF("Node Type\""), '=', ">", PARSED_JSON, NULL},
    {TEXT_OF("Node Type\" "), '=', ">", PARSED_JSON, NULL},
    {TEXT_OF("Node Type] "), '=', ">", PARSED_JSON, NULL},
    {TEXT_OF("Node Type"), ':', "%w", PARSED_JSON, NULL},
    {TEXT_OF("-"), '>', "  %*Scan on ", NULL, NULL},
    {TEXT_OF("-"), '>', "  %*Scan using ", NULL, NULL},
    {TEXT_OF("ms  plan"), ':', "", NULL, NULL},
    {TEXT_OF("Node Type"), ':', " %[\"']", REFUSAL("YAML"), NULL},
    {TEXT_OF(""), '<', "explain xmlns", REFUSAL("XML"), NULL},
    {TEXT_OF(""), '<', "Node-Type>", REFUSAL("XML"), NULL},
};

const struct engine postgresql_engine = {
    .name = "postgresql",
    .sql = POSTGRESQL_QUOTING,
    .client = &postgresql_client,
    .probe = postgresql_probe,
    .marks = TABLE_OF(marks),
    .predicates = &postgresql_predicates,
    .cost_unit = "cost units",
    .cost_floor = 2000,
    .prices = &prices,
    .parent_table = postgresql_parent_table,
    .first_fragment_id = 1,
    .unsized_broadcast = PLANGATE_APPROXIMATE,
    .usual_remedy = "dump the whole plan, without COSTS OFF",
    .remedies =
        {
            [PLANGATE_EST_TOTAL_TIME] = NO_TIME,
            [PLANGATE_EST_CPU_TIME] = NO_TIME,
            [PLANGATE_EST_TOTAL_MEMORY] =
                "PostgreSQL prints no estimate of memory; guard the rule with KNOWN",
            [PLANGATE_UPDATE_STATS_WARNING] =
                "PostgreSQL does not warn of missing statistics; guard the rule with KNOWN",
            [PLANGATE_EST_ACCESSED_ROWS] = FILTER_HIDES_SIZE,
            [PLANGATE_EST_USED_ROWS] = FILTER_HIDES_SIZE,
            [PLANGATE_SCAN_SIZE] = FILTER_HIDES_SIZE,
            [PLANGATE_ACTUAL_TIME] = NOT_RUN,
            [PLANGATE_ACTUAL_ROWS_READ] = NOT_RUN,
            [PLANGATE_ACTUAL_PAGES] = NOT_RUN,
        },
};
