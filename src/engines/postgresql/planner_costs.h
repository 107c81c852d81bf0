/* The planner's constants, as most sites leave them. */
#ifndef ENGINES_POSTGRESQL_PLANNER_COSTS_H
#define ENGINES_POSTGRESQL_PLANNER_COSTS_H

#define ROW_COST 0.01
#define OPERATOR_COST 0.0025
#define RANDOM_PAGE_COST 4

/* Before version 18, a node that a setting forbids carries this in its start-up cost. */
#define DISABLED_COST 1e10

#endif
