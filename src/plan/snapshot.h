/* Run-time statistics, and how they meet the plan of the same statement. */
#ifndef PLAN_SNAPSHOT_H
#define PLAN_SNAPSHOT_H

#include <plangate/statistics.h>

#include "plan/builder.h"

/* The rows that an operator really returned. */
struct actual {
    double id;
    double rows;
};

/* It lives in the arena of a plan without operators, so that its reader can use a builder. */
struct snapshot {
    plangate_snapshot view; /* First, so that a pointer to it is a pointer to this. */
    plangate_estimate estimates[PLANGATE_OPERAND_COUNT];
    LIST_OF(struct actual) actuals; /* Root first. The first for an id counts. */
    plangate_plan *home;
    plangate_plan *plan;
};

/* read.c: gives the builder a new, empty plan for the piece. */
bool builder_start(struct builder *builder, const plangate_piece *piece, plangate_error *error);

/* Copies actual rows from the piece's companion, if that fits the plan. Fails only for memory. */
bool add_actual_rows(struct builder *builder);

#endif
