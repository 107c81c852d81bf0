/* All that the shared stages know of an engine. */
#ifndef ENGINES_ENGINE_H
#define ENGINES_ENGINE_H

#include <plangate/plan.h>

#include "sql/tokens.h"

struct engine {
    const char *name;
    struct sql_dialect sql;

    const char *cost_unit;
    double cost_floor; /* A change in cost below this is never material. */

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
