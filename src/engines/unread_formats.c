/* The plans of other engines, which must not pass unseen beside those that are read. */
#include "engines/engine.h"

#define FROM(engine) "from " engine "\nkeep it out of the files that are checked"

static const struct plan_mark rows[] = {
    {TEXT_OF(""), '<', "ShowPlanXML", FROM("SQL Server")},
    {TEXT_OF(""), '<', "RelOp ", FROM("SQL Server")},
    {TEXT_OF(""), '|', "--%w%{ }%*(OBJECT:(", FROM("SQL Server")},
    {TEXT_OF(""), '|', "--Nested Loops(", FROM("SQL Server")},
    {TEXT_OF(""), '|', "--Hash Match(", FROM("SQL Server")},
    {TEXT_OF(""), '|', "--SCAN ", FROM("SQLite")},
    {TEXT_OF(""), '|', "--SEARCH ", FROM("SQLite")},
    {TEXT_OF("(cost"), '=', "%d%{.0123456789e+-} rows=%d%{.0123456789e+-})", FROM("MySQL")},
    {TEXT_OF("\"query_block\""), ':', "", FROM("MySQL or MariaDB")},
    {TEXT_OF("\"query_plan\""), ':', "", FROM("MySQL")},
    {TEXT_OF(""), '|', " select_type ", FROM("MySQL or MariaDB")},
    {TEXT_OF("select_type"), ':', " ", FROM("MySQL or MariaDB")},
    {TEXT_OF("Plan hash value"), ':', "%b%d", FROM("Oracle")},
    {TEXT_OF(""), '|', "%bId%b|%bOperation", FROM("Oracle")},
    {TEXT_OF("0"), ':', "SCAN ", FROM("Impala")},
    {TEXT_OF("row-size"), '=', "%d", FROM("Impala")},
    {TEXT_OF(""), '=', "= Physical Plan ==", FROM("Spark")},
    {TEXT_OF("STAGE PLANS"), ':', "", FROM("Hive")},
    {TEXT_OF("\"winningPlan\""), ':', "", FROM("MongoDB")},
    {TEXT_OF("estimated row count"), ':', "%b%d", FROM("CockroachDB")},
};

const struct plan_marks unread_formats = TABLE_OF(rows);
