/* All that the shared stages know of an engine. */
#ifndef ENGINES_ENGINE_H
#define ENGINES_ENGINE_H

#include <plangate/plan.h>

#include "sql/tokens.h"

/* What work is worth in an engine's cost unit, with the data in memory. */
struct prices {
    double statement;   /* A round trip to the server. */
    double scanned_row; /* In a full scan. */
    double lookup;      /* One descent of an index. */
    double fetched_row; /* Through an index. */
    double cold_row;    /* The most that the planner charges for that, as a page from disk. */
    double returned_row;
    double written_row;
    const char *pruned_key; /* The token of a union whose cost includes inputs that do not run. */
};

struct engine {
    const char *name;
    struct sql_dialect sql;

    const char *cost_unit;
    double cost_floor;           /* A change in cost below this is never material. */
    const struct prices *prices; /* NULL where costs are compared as they are printed. */
    bool names_are_handles;      /* A plan's name is the client's, and says nothing of the SQL. */

    uint32_t first_fragment_id; /* After the master's 0. Those between are reserved. */
    bool ignores_limits;        /* A scan's rows count even where a row limit stops it early. */

    /* The name of the table that an operator's table is a partition of; empty if it is none. NULL
     * for an engine whose plans name whole tables only. */
    plangate_text (*parent_table)(const plangate_plan *plan, const plangate_operator *op);

    /* What to dump to learn an estimate. */
    const char *remedies[PLANGATE_OPERAND_COUNT];
    const char *usual_remedy;
};

#endif
