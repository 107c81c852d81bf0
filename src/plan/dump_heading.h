/* What the heading of a dump adds to its plan. */
#ifndef PLAN_DUMP_HEADING_H
#define PLAN_DUMP_HEADING_H

#include "plan/builder.h"

/* The sizes that the dump lists, which the caller then owns; NULL if it lists none. */
plangate_catalog *dump_table_sizes(struct builder *builder);

/* Gives the operators those sizes, for a comparison with another dump. */
void dump_note_sizes(plangate_plan *plan, const plangate_catalog *listed);

/* Sets the executions, and moves the finished plan to its statement's place in the SQL file. */
bool dump_apply_heading(struct builder *builder);

#endif
