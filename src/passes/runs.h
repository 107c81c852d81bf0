/* How the runs of a node follow from its parent's. Readers that derive runs go by this too. */
#ifndef PASSES_RUNS_H
#define PASSES_RUNS_H

#include "plan/model.h"

/* Whether it is asked anew for each outer row. */
static inline bool is_probed(const struct node *node, const struct node *parent)
{
    return node->op.role == PLANGATE_ROLE_INNER && parent->op.join_method == PLANGATE_JOIN_NESTED;
}

/* Whether its rows outlast a request of its parent. */
static inline bool is_kept(const struct node *node, const struct node *parent)
{
    return node->is_kept || ((parent->op.traits & PLANGATE_KEEPS_ROWS) && !is_subplan(node));
}

/* How often the node runs for each time that its parent does. */
static inline double runs_per_request(const plangate_plan *plan, const struct node *node,
                                      const struct node *parent)
{
    if (is_probed(node, parent))
        return plan->row_quality == PLANGATE_UNKNOWN ? NAN
                                                     : plan->nodes[parent->position + 1]->op.rows;
    return node->runs_per_request;
}

#endif
