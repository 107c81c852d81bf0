/* An operator's inputs, in a tree that is in preorder with inputs before subplans. */
#ifndef ENGINES_INPUTS_H
#define ENGINES_INPUTS_H

#include "plan/builder.h"

/* NULL if it has none. */
static inline struct node *first_input(const plangate_plan *plan, const struct node *node)
{
    struct node *child = node->op.end > node->position + 1 ? plan->nodes[node->position + 1] : NULL;
    return child && !is_subplan(child) ? child : NULL;
}

/* Of an operator that has two. */
static inline struct node *second_input(const plangate_plan *plan, const struct node *node)
{
    return plan->nodes[plan->nodes[node->position + 1]->op.end];
}

/* The rows of all its inputs, or `limit` if that is less. A limit of NAN is none. */
static inline double input_rows(const plangate_plan *plan, const struct node *node, double limit)
{
    double rows = 0;
    FOR_EACH_CHILD (child, plan, node->position)
        rows += is_subplan(plan->nodes[child]) ? 0 : plan->nodes[child]->op.rows;
    return limit < rows ? limit : rows;
}

/* A printed time includes those of the children. Rounding can make theirs the larger. */
static inline void subtract_child_time(struct node *node, const struct node *child)
{
    if (child->op.actual_ms > 0 && !isnan(node->op.own_ms))
        node->op.own_ms = fmax(0, node->op.own_ms - child->op.actual_ms);
}

/* Fails on too few inputs, and on a join with too many. An unknown leaf may read anything. */
static inline bool check_inputs(struct builder *builder, struct node *node, uint32_t count,
                                uint32_t min_count)
{
    plangate_operator *op = &node->op;
    if (op->kind == PLANGATE_KIND_UNKNOWN && !count)
        op->traits |= PLANGATE_HIDES_WORK;
    if (count < min_count)
        return build_fail_at(builder, node, "incomplete plan: %.*s lacks an input" DUMP_AGAIN,
                             TEXT_ARGS(op->name));
    return op->kind != PLANGATE_KIND_JOIN || count <= 2 ||
           build_fail_at(builder, node, "damaged plan: this join has %u inputs" DUMP_AGAIN, count);
}

#endif
