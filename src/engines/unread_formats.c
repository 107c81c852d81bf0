/* The plans of other engines, which must not pass unseen beside those that are read. */
#include "engines/engine.h"

static const struct plan_mark rows[] = {
    {TEXT_OF(""), '<', "ShowPlanXML", FROM_OTHER_ENGINE("SQL Server"), NULL},
    {TEXT_OF(""), '<', "RelOp ", FROM_OTHER_ENGINE("SQL Server"), NULL},
    {TEXT_OF(""), '|', "--%w%{ }%*(OBJECT:(", FROM_OTHER_ENGINE("SQL Server"), NULL},
    {TEXT_OF(""), '|', "--Nested Loops(", FROM_OTHER_ENGINE("SQL Server"), NULL},
    {TEXT_OF(""), '|', "--Hash Match(", FROM_OTHER_ENGINE("SQL Server"), NULL},
    {TEXT_OF(""), '|', "--SCAN ", FROM_OTHER_ENGINE("SQLite"), NULL},
    {TEXT_OF(""), '|', "--SEARCH ", FROM_OTHER_ENGINE("SQLite"), NULL},
    {TEXT_OF(""), '=', "= Physical Plan ==", FROM_OTHER_ENGINE("Spark"), NULL},
    {TEXT_OF("STAGE PLANS"), ':', "", FROM_OTHER_ENGINE("Hive"), NULL},
    {TEXT_OF("\"winningPlan\""), ':', "", FROM_OTHER_ENGINE("MongoDB"), NULL},
    {TEXT_OF("estimated row count"), ':', "%b%d", FROM_OTHER_ENGINE("CockroachDB"), NULL},
};

const struct plan_marks unread_formats = TABLE_OF(rows);
