/* The figures that checks go by: what happened if the statement ran, and else what is expected. */
#ifndef FINDINGS_FIGURES_H
#define FINDINGS_FIGURES_H

#include "plan/model.h"

static inline bool has_run(const plangate_plan *plan, const struct node *node)
{
    return !isnan(node->op.actual_rows) && !plan->has_partial_actuals;
}

/* That it returns, over all its requests. */
static inline plangate_estimate rows_of(const plangate_plan *plan, const struct node *node)
{
    return has_run(plan, node) ? estimate_of(node->op.actual_rows, PLANGATE_EXACT)
                               : node->op.total_rows;
}

/* Workers that share the reading of a table make one run together. */
static inline double runs_of(const plangate_plan *plan, const struct node *node)
{
    if (!has_run(plan, node) || isnan(node->op.actual_requests))
        return node->op.requests;
    return node->op.actual_requests / (node->shared_by > 1 ? fmax(1, node->actual_copies) : 1);
}

/* That a scan reads, over all its requests. */
static inline plangate_estimate reads_of(const plangate_plan *plan, const struct node *node)
{
    plangate_estimate reads = node->op.accessed;
    if (node->has_actual_reads)
        return estimate_of(node->actual_reads, PLANGATE_APPROXIMATE);
    if (has_run(plan, node) && node->op.requests > 0)
        reads.value *= runs_of(plan, node) / node->op.requests;
    return reads;
}

/* That it has at one time. One that keeps its rows may return them again and again. */
static inline double rows_held_by(const plangate_plan *plan, const struct node *node)
{
    if ((node->op.traits & PLANGATE_KEEPS_ROWS) && node->op.kind != PLANGATE_KIND_AGGREGATE &&
        node->op.end > node->position + 1)
        node = plan->nodes[node->position + 1];
    return has_run(plan, node) ? node->op.actual_rows / fmax(1, runs_of(plan, node))
                               : node->op.rows * (node->shared_by > 1 ? node->copies : 1);
}

#endif
