/* Loops, and the outer values that they pass to their nodes.
 *
 * A loop is a subtree that is run again and again with new values: the inner side of a Nested Loop,
 * a SubPlan, or a recursive term. Loops nest. Each node gets a bit for every loop around it whose
 * values it, or a node below it, uses. */
#ifndef ENGINES_POSTGRESQL_CORRELATION_H
#define ENGINES_POSTGRESQL_CORRELATION_H

#include "engines/postgresql/reader.h"

static inline uint64_t bit_of(const struct node *loop)
{
    return UINT64_C(1) << facts_of(loop)->depth;
}

/* NULL for an outermost one. */
static inline const struct node *loop_around(const plangate_plan *plan, const struct node *loop)
{
    return facts_of(plan->nodes[loop->op.parent])->loop;
}

static inline bool passes_values(const struct node *loop)
{
    return facts_of(loop)->has_values || facts_of(loop)->hides_values;
}

/* Whether it can be the top of a subquery that the planner has not merged with its parent. */
static inline bool may_top_subquery(const struct node *node)
{
    return node->op.kind == PLANGATE_KIND_LIMIT || node->op.kind == PLANGATE_KIND_AGGREGATE ||
           (node->op.kind == PLANGATE_KIND_OTHER && facts_of(node)->inputs);
}

/* Gives each node's `outer_bits` to those that depend on its rows. */
void spread_outer_bits(const plangate_plan *plan);

/* hidden_values.c: needs to know which loops pass values, and which nodes keep their rows. */
void postgresql_allow_for_hidden_values(plangate_plan *plan);

/* arithmetic.c: sets each node's `max_runs`. */
void postgresql_derive_max_runs(const plangate_plan *plan);

#endif
