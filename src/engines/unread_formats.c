/* The plans of other engines, which must not pass unseen beside those that are read. */
#include "engines/engine.h"

#define FROM(engine) "from " engine "\nkeep it out of the files that are checked"

static const struct plan_mark rows[] = {
    {TEXT_OF(""), '<', "ShowPlanXML", FROM("SQL Server"), NULL},
    {TEXT_OF(""), '<', "RelOp ", FROM("SQL Server"), NULL},
    {TEXT_OF(""), '|', "--%w%{ }%*(OBJECT:(", FROM("SQL Server"), NULL},
    {TEXT_OF(""), '|', "--Nested Loops(", FROM("SQL Server"), NULL},
    {TEXT_OF(""), '|', "--Hash Match(", FROM("SQL Server"), NULL},
    {TEXT_OF(""), '|', "--SCAN ", FROM("SQLite"), NULL},
    {TEXT_OF(""), '|', "--SEARCH ", FROM("SQLite"), NULL},
    {TEXT_OF(""), '=', "= Physical Plan ==", FROM("Spark"), NULL},
    {TEXT_OF("STAGE PLANS"), ':', "", FROM("Hive"), NULL},
    {TEXT_OF("\"winningPlan\""), ':', "", FROM("MongoDB"), NULL},
    {TEXT_OF("estimated row count"), ':', "%b%d", FROM("CockroachDB"), NULL},
};

const struct plan_marks unread_formats = TABLE_OF(rows);
