/* A plan reduced to what makes its shape. */
#ifndef COMPARE_SHAPE_H
#define COMPARE_SHAPE_H

#include "plan/model.h"

/* What identifies an operator. Names are hashes; 0 stands for none. */
struct sketch {
    uint64_t table;
    uint64_t index;
    uint64_t alias;
    uint64_t work;    /* What it does, whatever it does it to. */
    uint64_t subtree; /* All of the above but the alias, with the access path and the inputs. */
    bool is_partition;
    bool is_folded; /* One more partition, or the operator that only strings partitions together. */
};

struct shape {
    const plangate_plan *plan;
    uint32_t count;
    struct sketch *sketches;
};

/* The traits that count in the operator's shape, as far as the plan's text shows them. */
static inline uint32_t shape_traits(const plangate_plan *plan, uint32_t position)
{
    return (plan->hides_broadcasts ? 0 : PLANGATE_BROADCAST) |
           (plan->nodes[position]->described ? PLANGATE_HAS_CONDITION : 0);
}

/* Only the first `name_bytes` of each name count. Returns false when memory runs out. */
bool shape_take(struct shape *shape, const plangate_plan *plan, size_t name_bytes,
                struct arena *arena);

#endif
