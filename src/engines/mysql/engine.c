/* MySQL and MariaDB. */
#include "engines/mysql/quoting.h"
#include "engines/mysql/reader.h"

#define NO_TIME "MySQL and MariaDB print no estimate of time; guard the rule with KNOWN"
#define COUNT_HIDES_SIZE \
    "\"Count rows in\" has no estimate: give --table-sizes FILE, or use FORMAT=TRADITIONAL"
#define NOT_RUN "dump the plan with EXPLAIN ANALYZE, or guard the rule with KNOWN"

static const struct plan_mark marks[] = {
    {TEXT_OF("\"operation\""), ':', "%{ }\"<not executable", NULL, NULL},
    {TEXT_OF("\"estimated_rows\""), ':', "", NULL, NULL},
    {TEXT_OF("(cost"), '=', "%d%{.0123456789e+-} rows=%d%{.0123456789e+-})", NULL, NULL},
    {TEXT_OF("\"query_block\""), ':', "", NULL, NULL},
    {TEXT_OF("\"query_plan\""), ':', "", NULL, NULL},
    {TEXT_OF("\"access_type\""), ':', "", NULL, NULL},
    {TEXT_OF("\\\"access_type\\\""), ':', "", NULL, NULL},
    {TEXT_OF("'select_type'"), ':', "", NULL, NULL},
    {TEXT_OF("\"select_type\""), ':', "", NULL, NULL},
    {TEXT_OF(""), '|', " select_type %{ }| table", NULL, NULL},
    {TEXT_OF("possible_keys"), ':', " ", NULL, NULL},
    {TEXT_OF("<field name"), '=', "\"select_type\"",
     "in the client's XML\nleave out the option --xml", NULL},
    {TEXT_OF(""), '<', "TH>select_type<", "in the client's HTML\nleave out the option --html",
     NULL},
};

/* A cost unit of a table scan takes about 2 microseconds. */
static const struct prices prices = {
    .statement = 40,
    .scanned_row = 0.1,
    .lookup = 0.5,
    .fetched_row = 0.45,
    .cold_row = 1.2,
    .returned_row = 0.3,
    .written_row = 2,
    .pruned_key = "",
};

const struct engine mysql_engine = {
    .name = "mysql",
    .sql = MYSQL_QUOTING,
    .client = &mysql_client,
    .probe = mysql_probe,
    .resembles_others = true,
    .json = {&mysql_json_shape, .has_common_keys = true, .has_raw_strings = true},
    .marks = TABLE_OF(marks),
    .predicates = &mysql_predicates,
    .cost_unit = "cost units",
    .cost_floor = 3000,
    .prices = &prices,
    .first_fragment_id = 1,
    .usual_remedy = "dump the whole plan, with FORMAT=TREE or FORMAT=TRADITIONAL",
    .remedies =
        {
            [PLANGATE_EST_TOTAL_TIME] = NO_TIME,
            [PLANGATE_EST_CPU_TIME] = NO_TIME,
            [PLANGATE_EST_COST] =
                "only MySQL's tree and JSON have costs; guard the rule with KNOWN",
            [PLANGATE_EST_TOTAL_MEMORY] =
                "MySQL and MariaDB print no estimate of memory; guard the rule with KNOWN",
            [PLANGATE_UPDATE_STATS_WARNING] =
                "MySQL and MariaDB do not warn of missing statistics; guard the rule with KNOWN",
            [PLANGATE_EST_ACCESSED_ROWS] = COUNT_HIDES_SIZE,
            [PLANGATE_EST_USED_ROWS] = COUNT_HIDES_SIZE,
            [PLANGATE_SCAN_SIZE] = COUNT_HIDES_SIZE,
            [PLANGATE_ACTUAL_TIME] = NOT_RUN,
            [PLANGATE_ACTUAL_ROWS_READ] = NOT_RUN,
            [PLANGATE_ACTUAL_PAGES] = "MySQL and MariaDB count no pages; guard the rule with KNOWN",
        },
};
