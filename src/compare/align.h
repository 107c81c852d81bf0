/* Finds each operator's counterpart in another plan.
 *
 * Tree edit distance is cubic, and its edits mean nothing to a DBA. Instead, scans are paired by
 * their tables, and every other operator by its kind and the set of paired scans below it. */
#ifndef COMPARE_ALIGN_H
#define COMPARE_ALIGN_H

#include "compare/shape.h"

struct side {
    struct shape shape;
    uint32_t *partners; /* Positions in the other plan, or PLANGATE_NONE. */
    uint64_t *sources;  /* A sum over the paired scans below, which is alike on both sides. */
};

struct alignment {
    struct side before;
    struct side after;
    bool is_same; /* If so, nothing else is filled in. */
};

/* Returns false when memory runs out. */
bool align(struct alignment *alignment, const plangate_plan *before, const plangate_plan *after,
           struct arena *arena);

static inline const plangate_operator *side_operator(const struct side *side, uint32_t position)
{
    return &side->shape.plan->nodes[position]->op;
}

static inline bool reads_table(const plangate_operator *op)
{
    return op->kind == PLANGATE_KIND_SCAN && !(op->traits & PLANGATE_FEEDS_FETCH);
}

/* The counterpart of an operator of `side`, or PLANGATE_NONE. */
static inline uint32_t partner_in(const struct alignment *alignment, const struct side *side,
                                  uint32_t position)
{
    if (!alignment->is_same)
        return side->partners[position];
    return alignment->before.shape.count == alignment->after.shape.count ? position : PLANGATE_NONE;
}

/* Whether two operators do the same to the same object, as far as both texts tell. */
bool are_alike(const struct alignment *alignment, uint32_t before, uint32_t after);

#endif
